"""One resolution a line."""

from collections.abc import Sequence

import msgspec

from dateline.events.document import Document
from dateline.events.resolution import Resolution
from dateline.output.base import Writer

_ENCODER = msgspec.json.Encoder()


class JsonLinesWriter(Writer):
    def render(self, documents: Sequence[Document], resolutions: Sequence[Resolution]) -> bytes:
        return _ENCODER.encode_lines(resolutions)
