"""The user's own table of places and aliases."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dateline.errors import DatelineError
from dateline.gazetteer.gazetteer import Gazetteer
from dateline.gazetteer.layout import NO_ROW, PlaceType
from dateline.gazetteer.records import MAX_POPULATION, WIKIDATA_IDS
from dateline.sources.options import OnError, at_line
from dateline.sources.tables import read_table
from dateline.text.keys import name_keys

_HEADINGS = {
    "name": ("name", "place_name", "alias"),
    "aliases": ("aliases", "alias", "alternate_names", "alternatenames"),
    "place": ("place", "alias_of", "same_as", "geonames_id", "geonameid"),
    "lat": ("lat", "latitude"),
    "lon": ("lon", "lng", "long", "longitude"),
    "within": ("within", "parent", "country", "country_code"),
    "type": ("type",),
    "population": ("population",),
    "id": ("id",),
}
_TYPE_SYNONYMS = {"TOWN": "CITY", "VILLAGE": "CITY", "NEIGHBORHOOD": "NEIGHBOURHOOD", "BUILDING": "FACILITY"}
_BLANKS = {"", "-", "n/a", "#n/a", "null", "nan", "none"}
_DEGREES = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:E[+-]?\d+)?) ?°? ?([NSEW]?)")
_COUNT = re.compile(r"(\d{1,3}(?:[,.'’\s]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}|\d+)(?:[.,]00?)?")
# A name picks out one place if that one is so many times more populous than the next.
_DOMINANCE = 10


class Alias(NamedTuple):
    names: list[str]
    row: int


class NewPlace(NamedTuple):
    """`identity` is what its id is derived from, unless it has a `geonames_id`. `holder` is a row, or NO_ROW."""

    names: list[str]
    identity: str
    geonames_id: int
    lat: float
    lon: float
    type: PlaceType
    population: int
    holder: int


def read_user_table(path: Path, base: Gazetteer, on_error: OnError) -> Iterator[Alias | NewPlace]:
    for line, cells in read_table(path, _HEADINGS["name"], on_error):
        try:
            yield _entry(_fields(cells), base)
        except DatelineError as error:
            on_error(at_line(str(path), line, str(error)))


def _fields(cells: dict[str, str]) -> dict[str, str]:
    if "alias" in cells and "name" in cells and not {*_HEADINGS["place"], *_HEADINGS["lat"]} & cells.keys():
        return {**dict.fromkeys(_HEADINGS, ""), "name": cells["alias"], "place": cells["name"]}
    return {
        field: next((cells[heading] for heading in headings if cells.get(heading, "").lower() not in _BLANKS), "")
        for field, headings in _HEADINGS.items()
    }


def _entry(fields: dict[str, str], base: Gazetteer) -> Alias | NewPlace:
    names = [" ".join(name.strip("\0").split()) for name in (fields["name"], *re.split(r"[|;\n]", fields["aliases"]))]
    if not name_keys(names[:1])[0]:
        raise DatelineError("`name` has no letters or digits")
    names = list(dict.fromkeys(filter(None, names)))
    target = re.sub(r"^(\d+)[.,]0+$", r"\1", fields["place"])
    has_point = bool(fields["lat"] or fields["lon"])
    is_new_id = has_point and bool(re.fullmatch(r"\d{1,10}", target)) and 0 < int(target) < WIKIDATA_IDS
    if target and not (is_new_id and not base.matches(target)):
        return Alias(names, _one_place(target, base))

    holder = _one_place(fields["within"], base) if fields["within"] else NO_ROW
    if has_point:
        lat, lon = _degrees(fields, "lat", 90, "NS"), _degrees(fields, "lon", 180, "EW")
    elif holder != NO_ROW and base.places["type"][holder] > PlaceType.STATE:
        lat, lon = float(base.places["lat"][holder]), float(base.places["lon"][holder])
    else:
        raise DatelineError(
            f'"{names[0]}" needs `lat` and `lon`, or the town or county that it is `within`, '
            "or the `place` that it is another name for"
        )
    identity = fields["id"] or f"{names[0]} {lat:.3f} {lon:.3f}"
    place_type, population = _type(fields["type"]), _population(fields["population"])
    return NewPlace(names, identity, int(target or 0), lat, lon, place_type, population, holder)


def _one_place(query: str, base: Gazetteer) -> int:
    first = base.find(query)
    places = base.places
    # A town and the divisions around it that share its name count as one choice.
    around = {int(places[level][first]) for level in ("admin1", "admin2")}
    rivals = [row for row in base.matches(query)[1:] if row not in around and base.name(row) == base.name(first)]
    rivals = [row for row in rivals if places["population"][row] * _DOMINANCE >= places["population"][first]]
    if rivals and places["type"][first] != PlaceType.COUNTRY:
        choices = "; ".join(
            "{geonames_id} for the {type} in {admin1}, {country}".format_map(base.place(row))
            for row in [first, *rivals[:3]]
        )
        raise DatelineError(f'"{query}" names several places; add its state after a comma, or give an id: {choices}')
    return first


def _degrees(fields: dict[str, str], field: str, limit: int, hemispheres: str) -> float:
    match = _DEGREES.fullmatch(fields[field].upper().replace("−", "-"))
    if match and match[2] in hemispheres:
        degrees = float(match[1].replace(",", "."))
        if abs(degrees) <= limit:
            return -abs(degrees) if match[2] == hemispheres[1] else degrees
    raise DatelineError(f'`{field}` is "{fields[field]}", not decimal degrees from -{limit} to {limit}')


def _population(cell: str) -> int:
    match = _COUNT.fullmatch(cell[:30] or "0")
    if not match or (count := int(re.sub(r"\D", "", match[1]))) > MAX_POPULATION:
        raise DatelineError(f'`population` is "{cell}", not a number of people')
    return count


def _type(cell: str) -> PlaceType:
    name = _TYPE_SYNONYMS.get(cell.upper(), cell.upper() or "CITY")
    allowed = [
        place_type for place_type in PlaceType if place_type == PlaceType.REGION or place_type > PlaceType.COUNTY
    ]
    if PlaceType.__members__.get(name) not in allowed:
        raise DatelineError(f'`type` is "{cell}"; use one of {", ".join(kind.name.lower() for kind in allowed)}')
    return PlaceType[name]
