"""Takes records in any order, and keeps them on disk as arrays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from dateline.arrays import Array, starts_of
from dateline.gazetteer.compiler.features import DEPTH_OF_CODE, SEAT_OF_CODE, place_type
from dateline.gazetteer.compiler.postings import NAME, PostingSorter, hashed_names
from dateline.gazetteer.compiler.spellings import TRIGGERS, is_code, shortened, variants
from dateline.gazetteer.compiler.spill import Spill
from dateline.gazetteer.keys import title_keys
from dateline.gazetteer.layout import NameKind
from dateline.gazetteer.records import (
    WIKIDATA_IDS,
    CapitalRecord,
    FactRecord,
    NameRecord,
    PlaceRecord,
    Record,
    TitleRecord,
)

MAX_NAME_CHARACTERS = 400
_BATCH = 50_000
_PLACE_COLUMNS = {
    "id": "u4",
    "lat": "f8",
    "lon": "f8",
    "population": "i8",
    "wikidata": "u4",
    "area": "u4",
    "feature": "u2",
    "type": "u1",
    "seat": "u1",
    "fallback": "?",
    "start": "u4",
    "length": "u2",
}
_FACT = np.dtype([("place", "u4"), ("value", "u4")])
_TITLE = np.dtype([("key", "u8"), ("place", "u4")])
# `page` is the title key of the page that a name points to, and `title` that of a redirect itself.
_PAGE_NAME = np.dtype([("page", "u8"), ("title", "u8"), ("name", NAME)])
# Looking up a member of an enumeration is slow in a loop over tens of millions of names.
_PRIMARY, _ALTERNATE, _CODE = NameKind.PRIMARY, NameKind.ALTERNATE, NameKind.CODE

Codes = tuple[str, ...]


class Staging:
    """`areas` numbers each distinct (country, admin1, admin2), and `divisions` gives the id that such codes name."""

    def __init__(self, scratch: Path) -> None:
        self.columns = {name: Spill(scratch / name, np.dtype(dtype)) for name, dtype in _PLACE_COLUMNS.items()}
        self.text = Spill(scratch / "text", np.dtype("u1"))
        self.facts = {fact: Spill(scratch / f"{fact}-facts", _FACT) for fact in ("wikidata", "parent")}
        self.titles = Spill(scratch / "titles", _TITLE)
        self.page_names = Spill(scratch / "page-names", _PAGE_NAME)
        self.names = PostingSorter(scratch)
        self.areas: dict[Codes, int] = {("", "", ""): 0}
        self.features: dict[str, int] = {"": 0}
        self.divisions: dict[Codes, int] = {}
        self.display_names: dict[int, str] = {}
        self.capitals: list[CapitalRecord] = []

    def add(self, records: Iterable[Record]) -> None:
        remaining = iter(records)
        while batch := list(islice(remaining, _BATCH)):
            by_type: dict[type, list[Any]] = defaultdict(list)
            for record in batch:
                by_type[type(record)].append(record)
            self._add_places(by_type[PlaceRecord])
            self._add_names([record for record in by_type[NameRecord] if not isinstance(record.place, str)])
            self._add_page_names([record for record in by_type[NameRecord] if isinstance(record.place, str)])
            self._add_titles(by_type[TitleRecord])
            self.capitals += by_type[CapitalRecord]
            for fact, spill in self.facts.items():
                spill.append(np.array([(r.place, r.value) for r in by_type[FactRecord] if r.fact == fact], _FACT))

    def add_text(self, names: Iterable[str]) -> tuple[Array, Array]:
        """Stores display names, and gives the start and length of each."""
        encoded = list(map(encoded_name, names))
        starts = starts_of([len(name) for name in encoded]) + self.text.length
        self.text.append(np.frombuffer(b"".join(encoded), np.uint8))
        return starts[:-1], np.diff(starts)

    def _add_places(self, places: list[PlaceRecord]) -> None:
        areas, features = self.areas, self.features
        starts, lengths = self.add_text(place.name for place in places)
        columns: dict[str, Any] = {
            field: [getattr(place, field) for place in places]
            for field in ("id", "lat", "lon", "population", "wikidata", "fallback")
        }
        columns |= {
            "area": [areas.setdefault((p.country, p.admin1, p.admin2), len(areas)) for p in places],
            "feature": [features.setdefault(place.feature_code, len(features)) for place in places],
            "type": [place_type(p.feature_class, p.feature_code, p.name) for p in places],
            "seat": [place.seat or SEAT_OF_CODE.get(place.feature_code, 0) for place in places],
            "start": starts,
            "length": lengths,
        }
        for name, dtype in _PLACE_COLUMNS.items():
            self.columns[name].append(np.array(columns[name], dtype))

        names: list[tuple[str, int, NameKind]] = []
        for place in places:
            if place.feature_code in DEPTH_OF_CODE:
                self._add_division(place)
            names.append((place.name, place.id, _PRIMARY))
            if place.alternates:
                # Sources list "Lamar" among Lamar County's names. It must stay the weaker, shortened kind.
                known = (place.name, None if TRIGGERS.isdisjoint(place.name.split()) else shortened(place.name))
                names += [(name, place.id, _ALTERNATE) for name in place.alternates if name not in known]
        self._add_spellings(names)

    def _add_division(self, place: PlaceRecord) -> None:
        codes = (place.country, place.admin1, place.admin2)[: DEPTH_OF_CODE[place.feature_code]]
        # GeoNames' lists of codes yield fallbacks, and are the authority on which division a code names.
        if all(codes) and (codes not in self.divisions or (place.fallback and place.id < WIKIDATA_IDS)):
            self.divisions[codes] = place.id

    def _add_names(self, records: list[Any]) -> None:
        self.display_names.update((record.place, record.name) for record in records if record.display)
        self._add_spellings([(record.name, record.place, record.kind) for record in records])
        self._add_titles([TitleRecord(r.place, r.name, r.language) for r in records if r.kind == NameKind.REDIRECT])

    def _add_spellings(self, names: list[tuple[str, int, NameKind]]) -> None:
        spellings = []
        for entry in names:
            name, place, kind = entry
            if kind is _ALTERNATE:
                # GeoNames' machine transliterations, such as "bryn mwr", would only collide with ordinary words.
                if name.islower() and name.isascii():
                    continue
                if is_code(name):
                    entry = (name, place, _CODE)
            spellings.append(entry)
            if kind <= _ALTERNATE and len(name) <= MAX_NAME_CHARACTERS and _may_vary(name):
                spellings += [(variant, place, its_kind) for variant, its_kind in variants(name, kind)]
        self.names.add(hashed_names(spellings))

    def _add_titles(self, records: list[TitleRecord]) -> None:
        for language, group in _by_language(records).items():
            self.titles.append_columns(title_keys([r.title for r in group], language), [r.place for r in group])

    def _add_page_names(self, records: list[NameRecord]) -> None:
        for language, group in _by_language(records).items():
            names = [record.name for record in group]
            self.page_names.append_columns(
                title_keys([record.place for record in group], language),
                title_keys(names, language),
                hashed_names([(record.name, 0, record.kind) for record in group]),
            )


def encoded_name(name: str) -> bytes:
    return name[:MAX_NAME_CHARACTERS].encode(errors="replace")


def _may_vary(name: str) -> bool:
    return not TRIGGERS.isdisjoint(name.split()) or "Saint" in name


def _by_language(records: Sequence[NameRecord | TitleRecord]) -> dict[str, list[Any]]:
    groups = defaultdict(list)
    for record in records:
        groups[record.language].append(record)
    return groups
