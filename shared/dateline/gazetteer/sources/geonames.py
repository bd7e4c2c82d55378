"""GeoNames' own files. Each is known by its rows, since US.zip may hold either places or alternate names."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

from dateline.gazetteer.layout import NameKind
from dateline.gazetteer.records import (
    MAX_POPULATION,
    WIKIDATA_IDS,
    CapitalRecord,
    FactRecord,
    NameRecord,
    PlaceRecord,
    Record,
    TitleRecord,
)
from dateline.sources.compression import Member, members
from dateline.sources.decoding import line_blocks, text_blocks
from dateline.sources.expansion import Progress
from dateline.sources.options import OnError, at_line

# The other files of GeoNames' download folder, and what file managers leave in archives.
PASSED_OVER = re.compile(
    r"readme|featureCodes|timeZones|iso-languagecodes|userTags|adminCode5|shapes_|"
    r"(alternateNames)?(deletes|modifications)-",
    re.IGNORECASE,
)
_HEADER = re.compile(r"(geoname|alternateName)_?id\t", re.IGNORECASE)
_LAYOUT_WITHIN_LINES = 10
_WIKIPEDIA_LINK = re.compile(r"https?://([a-z-]+)\.(?:m\.)?wikipedia\.org/wiki/([^#?]+)")
_NOT_NAMES = {"post", "unlc", "fr_1793", "phon", "piny", "geoid", "uicn", "nuts", "lauc"}
_CODE_LANGUAGES = {"iata", "icao", "faac", "tcid"}
_ALTERNATE = NameKind.ALTERNATE

_RowReader = Callable[[list[str]], Iterable[Record]]


def geonames_records(path: Path, progress: Progress | None, on_error: OnError) -> Iterator[Record]:
    """A bad row, or a file of no known kind, goes to `on_error`. A file that breaks off is an error."""
    for member in members(path, progress=progress):
        if not PASSED_OVER.match(Path(member.name).name):
            yield from _records(member, on_error)


def _records(member: Member, on_error: OnError) -> Iterator[Record]:
    read_row = None
    unplaced = []
    for number, line in enumerate(chain.from_iterable(line_blocks(text_blocks(member))), 1):
        if line[0] == "#" or line.isspace():
            continue
        if read_row is None:
            if _HEADER.match(line):
                continue
            if (read_row := _reader_of(line)) is None:
                unplaced.append(number)
                if len(unplaced) < _LAYOUT_WITHIN_LINES:
                    continue
                break
            for earlier in unplaced:
                on_error(at_line(member.name, earlier, "not a row like the others"))
        try:
            yield from read_row(line.rstrip("\r\n").split("\t"))
        except ValueError as error:
            on_error(at_line(member.name, number, str(error)))
    if read_row is None and unplaced:
        on_error(
            at_line(member.name, unplaced[0], "not a GeoNames file: its tab-separated columns fit no known layout")
        )


def _reader_of(line: str) -> _RowReader | None:
    layouts: list[tuple[str, _RowReader]] = [
        (r"\d+(\t[^\t]*){14,}", _place),
        (r"\d+\t\d+(\t[^\t]*)?", _hierarchy),
        (r"\d+\t\d+(\t[^\t]*){2,8}", _alternate_name),
        (r"[A-Z]{2}\.[^\t]+(\t[^\t]*){2}\t\d+", _division),
        (r"[A-Z]{2}\t[A-Z]{3}(\t[^\t]*){15,}", _country),
    ]
    return next((reader for layout, reader in layouts if re.fullmatch(layout, line.rstrip("\r\n "))), None)


def _place(cells: list[str]) -> Iterable[Record]:
    _require(cells, 15)
    try:
        lat, lon, population = float(cells[4]), float(cells[5]), int(cells[14] or 0)
    except ValueError:
        given = f"{cells[4]!r}, {cells[5]!r} and {cells[14]!r}"
        raise ValueError(f"the latitude, longitude and population are {given}, which are not all numbers") from None
    if not (-90 <= lat <= 90 and -180 <= lon <= 180):
        raise ValueError(f"{cells[4]}, {cells[5]} is not a latitude and longitude")
    if population > MAX_POPULATION:
        raise ValueError(f"{population} is not a population")
    name = cells[1].strip() or cells[2].strip()
    if not name:
        raise ValueError("the place has no name")
    alternates = cells[3].split(",") if cells[3] else []
    if cells[2] != name:
        alternates.append(cells[2])
    population = max(population, 0)
    return (
        PlaceRecord(
            _id(cells[0]), name, lat, lon, cells[6], cells[7], cells[8], cells[10], cells[11], population, alternates
        ),
    )


def _alternate_name(cells: list[str]) -> Iterable[Record]:
    _require(cells, 4)
    place, language, name = _id(cells[1]), cells[2], cells[3]
    if len(language) <= 3:
        # The flags say preferred, short, colloquial and historic.
        if language == "en" and cells[4:5] == ["1"] and "1" not in cells[6:8] and name:
            return (NameRecord(place, name, NameKind.PRIMARY, display=True),)
        return (NameRecord(place, name, _ALTERNATE),)
    if language == "link":
        link = _WIKIPEDIA_LINK.fullmatch(name)
        return (TitleRecord(place, unquote(link[2]), link[1]),) if link else ()
    if language == "wkdt":
        return (FactRecord(place, "wikidata", int(name[1:])),) if re.fullmatch(r"Q\d{1,9}", name) else ()
    if language == "abbr":
        # "TX" and "IN" are listed as abbreviations, and are safe only as codes.
        return (NameRecord(place, name, NameKind.CODE if len(name) <= 2 else NameKind.ABBREVIATION),)
    if language in _CODE_LANGUAGES:
        return (NameRecord(place, name, NameKind.CODE),)
    return () if language in _NOT_NAMES else (NameRecord(place, name),)


def _hierarchy(cells: list[str]) -> Iterable[Record]:
    _require(cells, 2)
    # The other kinds of row are users' groupings, such as tourist regions.
    return (FactRecord(_id(cells[1]), "parent", _id(cells[0])),) if cells[2:3] == ["ADM"] else ()


def _division(cells: list[str]) -> Iterable[Record]:
    _require(cells, 4)
    place, name = _id(cells[3]), cells[1]
    country, admin1, admin2 = [*cells[0].split(".", 2), "", ""][:3]
    feature_code = "ADM2" if admin2 else "ADM1"
    record = PlaceRecord(place, name, None, None, "A", feature_code, country, admin1, admin2, fallback=True)
    # The list of states has their English names, where the rows of places have the local ones.
    return (record,) if admin2 else (record, NameRecord(place, name, NameKind.PRIMARY, display=True))


def _country(cells: list[str]) -> Iterable[Record]:
    _require(cells, 17)
    place, population = _id(cells[16]), min(max(int(cells[7] or 0), 0), MAX_POPULATION)
    return (
        PlaceRecord(place, cells[4].strip(), None, None, "A", "PCL", cells[0], population=population, fallback=True),
        CapitalRecord(place, cells[5]),
    )


def _require(cells: list[str], count: int) -> None:
    if len(cells) < count:
        raise ValueError(f"{len(cells)} columns where at least {count} are expected")


def _id(cell: str) -> int:
    place = int(cell)
    if not 0 < place < WIKIDATA_IDS:
        raise ValueError(f"{cell} is not a GeoNames id")
    return place
