"""One FeatureCollection, written as it grows, with a feature for each toponym."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from dateline.events.document import Document
from dateline.events.resolution import Resolution
from dateline.output.base import PLACE_FIELDS, TOPONYM_FIELDS, Writer


class GeoJsonWriter(Writer):
    opening = b'{"type":"FeatureCollection","features":['
    _separator = b"\n"

    def render(self, documents: Sequence[Document], resolutions: Sequence[Resolution]) -> bytes:
        features = (feature for pair in zip(documents, resolutions, strict=True) for feature in _features(*pair))
        items = b",\n".join(map(msgspec.json.encode, features))
        if not items:
            return b""
        separator, self._separator = self._separator, b",\n"
        return separator + items

    def closing(self) -> bytes:
        return b"\n]}\n"


def _features(document: Document, resolution: Resolution) -> Iterator[dict[str, Any]]:
    """The properties are flat, as GIS programs want them. A toponym without a place has nothing to draw."""
    toponyms: Sequence[Any] = resolution["toponyms"]
    for toponym in toponyms:
        if place := toponym["place"]:
            properties = {
                "document_id": resolution["id"],
                "revision": resolution["revision"],
                **{field: toponym[field] for field in TOPONYM_FIELDS},
                **{field: place[field] for field in PLACE_FIELDS},
                **{field: getattr(document, field) for field in ("title", "source", "url", "published")},
                "metadata": resolution["metadata"],
            }
            point = {"type": "Point", "coordinates": [place["lon"], place["lat"]]}
            yield {"type": "Feature", "geometry": point, "properties": properties}
