"""One HTML file with a map of the places, which asks nothing of any network."""

import base64
import hashlib
from collections.abc import Sequence
from string import Template
from typing import IO

import msgspec

from dateline.events.document import Document
from dateline.events.resolution import Resolution
from dateline.output import ASSETS
from dateline.output.base import Writer, place_label

# The page grows with the number of places, and not with the number of documents.
QUOTES_PER_PLACE = 5
_CONTEXT_CHARACTERS = 70


class Quote(msgspec.Struct):
    before: str
    text: str
    after: str
    title: str
    confidence: float
    within: bool


class Spot(msgspec.Struct):
    label: str
    type: str
    lat: float
    lon: float
    exact: int = 0
    within: int = 0
    quotes: list[Quote] = []


class MapWriter(Writer):
    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(stream)
        self._spots: dict[int, Spot] = {}
        self._documents = self._unplaced = 0

    def render(self, documents: Sequence[Document], resolutions: Sequence[Resolution]) -> bytes:
        for document, resolution in zip(documents, resolutions, strict=True):
            self._add(document, resolution)
        return b""

    def _add(self, document: Document, resolution: Resolution) -> None:
        self._documents += not resolution["deleted"]
        for toponym in resolution["toponyms"]:
            if (place := toponym["place"]) is None:
                self._unplaced += 1
                continue
            if (spot := self._spots.get(place["geonames_id"])) is None:
                spot = Spot(place_label(place), place["type"], place["lat"], place["lon"])
                self._spots[place["geonames_id"]] = spot
            within = toponym["match"] == "within"
            spot.within += within
            spot.exact += not within
            if len(spot.quotes) < QUOTES_PER_PLACE:
                start, end = toponym["start"], toponym["end"]
                before = document.text[max(start - _CONTEXT_CHARACTERS, 0) : start]
                after = document.text[end : end + _CONTEXT_CHARACTERS]
                if start > _CONTEXT_CHARACTERS:
                    before = "… " + before.split(" ", 1)[-1]
                if end + _CONTEXT_CHARACTERS < len(document.text):
                    after = after.rsplit(" ", 1)[0] + " …"
                title = str(document.title or document.metadata.get("file") or document.id)[:200]
                spot.quotes.append(Quote(before, toponym["text"][:200], after, title, toponym["confidence"], within))

    def closing(self) -> bytes:
        spots = sorted(self._spots.values(), key=lambda spot: -(spot.exact + spot.within))
        data = msgspec.json.encode({"documents": self._documents, "unplaced": self._unplaced, "spots": spots})
        script = f"/*\n{_asset('leaflet.LICENSE')}*/\n{_asset('leaflet.js')}\n{_asset('map.js')}"
        page = Template(_asset("map.html")).substitute(
            style=_asset("leaflet.css") + _asset("map.css"),
            world=_asset("world.geojson"),
            # Without "<", users' text cannot close the element that holds it.
            data=data.decode().replace("<", "\\u003c"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        return page.encode()


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
