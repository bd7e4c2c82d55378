"""What sources yield and the compiler consumes, in any order."""

import hashlib
from collections.abc import Sequence
from typing import Literal

import msgspec

from dateline.gazetteer.layout import NameKind, Seat

# GeoNames' ids are far below these ranges. A place that only Wikidata knows is WIKIDATA_IDS + its item number.
WIKIDATA_IDS = 2**31
USER_IDS = 2**32 - 2**30
MAX_POPULATION = 10**11


def own_id(identity: str) -> int:
    """A lasting id for a place that neither GeoNames nor Wikidata numbers."""
    return USER_IDS + int.from_bytes(hashlib.sha256(identity.encode(errors="replace")).digest()[:8]) % 2**30


class PlaceRecord(msgspec.Struct, gc=False):
    """One place. Of several records with one id, a full one wins over a `fallback`, and else the first.

    The others still lend it their names, and whichever fields it lacks.
    `country`, `admin1` and `admin2` are GeoNames' codes ("US", "TX", "277"). `wikidata` is the number after the Q.
    """

    id: int
    name: str
    lat: float | None = None
    lon: float | None = None
    feature_class: str = ""
    feature_code: str = ""
    country: str = ""
    admin1: str = ""
    admin2: str = ""
    population: int = 0
    alternates: Sequence[str] = ()
    wikidata: int = 0
    seat: Seat = Seat.NONE
    fallback: bool = False


class NameRecord(msgspec.Struct, gc=False):
    """A name for a place given by its id, or by its page title in `language`. Dropped if there is no such place.

    A REDIRECT name is also a title of that place. `display` offers the name as the one that results show.
    """

    place: int | str
    name: str
    kind: NameKind = NameKind.ALTERNATE
    language: str = "en"
    display: bool = False


class TitleRecord(msgspec.Struct, gc=False):
    """The title of a place's page on the Wikipedia in `language`."""

    place: int
    title: str
    language: str = "en"


class FactRecord(msgspec.Struct, gc=False):
    """A number that a place lacks: its Wikidata item, or the id of the place that holds it."""

    place: int
    fact: Literal["wikidata", "parent"]
    value: int


class CapitalRecord(msgspec.Struct, gc=False):
    """The capital of a country or state, by name, for towns that have no feature code to say so."""

    place: int
    name: str


Record = PlaceRecord | NameRecord | TitleRecord | FactRecord | CapitalRecord
