"""CSV with a row for each toponym, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from dateline.events.document import Document
from dateline.events.resolution import Resolution
from dateline.output.base import PLACE_FIELDS, TOPONYM_FIELDS, Writer

COLUMNS = ("id", "revision", *TOPONYM_FIELDS, *PLACE_FIELDS, "title", "source", "url", "published", "metadata")
# Where a semicolon separates cells, as in much of Europe, a spreadsheet also starts a cell after each of those.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]{0,100}+[=+\-@＝＋－＠]|[\s\"]{100})")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")


def _encode(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(errors="replace")


class CsvWriter(Writer):
    # Without the byte-order mark, Excel misreads every letter outside ASCII.
    opening = "\ufeff".encode() + _encode([COLUMNS])

    def render(self, documents: Sequence[Document], resolutions: Sequence[Resolution]) -> bytes:
        return _encode(row for pair in zip(documents, resolutions, strict=True) for row in _rows(*pair))


def _rows(document: Document, resolution: Resolution) -> Iterator[list[Any]]:
    """A document without toponyms still gets a row, so that none goes missing from a join."""
    metadata = msgspec.json.encode(resolution["metadata"]).decode() if resolution["metadata"] else None
    about = [inert_cell(cell) for cell in (document.title, document.source, document.url, document.published, metadata)]
    toponyms: Sequence[Any] = resolution["toponyms"] or [{}]
    for toponym in toponyms:
        place = toponym.get("place") or {}
        cells = (resolution["id"], resolution["revision"], *map(toponym.get, TOPONYM_FIELDS))
        yield [*map(inert_cell, (*cells, *map(place.get, PLACE_FIELDS))), *about]


def inert_cell(cell: Any) -> Any:
    """An apostrophe keeps text from running as a formula. Numbers, negative ones too, stay numbers."""
    return _FORMULA.sub("'", _CONTROL.sub(" ", cell)) if isinstance(cell, str) else cell
