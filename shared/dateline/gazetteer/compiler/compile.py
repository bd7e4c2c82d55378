"""The steps from records to a stored gazetteer."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from tqdm import tqdm

from dateline.arrays import Array
from dateline.errors import DatelineError
from dateline.gazetteer import storage
from dateline.gazetteer.compiler import tree
from dateline.gazetteer.compiler.places import PlaceTable, merge_places
from dateline.gazetteer.compiler.staging import Staging
from dateline.gazetteer.compiler.titles import index_titles
from dateline.gazetteer.layout import NO_ROW, NameKind, PlaceType, Seat
from dateline.gazetteer.records import CapitalRecord, Record
from dateline.gazetteer.sources import common_knowledge
from dateline.text.key_index import KeyIndex
from dateline.text.keys import name_keys


def compile_gazetteer(records: Iterable[Record], out: Path) -> None:
    """Compile the records, with the names that every gazetteer gets, and replace the gazetteer in `out`."""
    with storage.scratch_folder(out) as scratch:
        staging = Staging(scratch)
        staging.add(records)
        if not staging.columns["id"].length:
            raise DatelineError("the sources hold no places; add a file such as allCountries.zip or cities500.zip")
        with tqdm(desc="Indexing", total=5, unit="step", disable=None, leave=False) as progress:
            staging.add(common_knowledge.records(list(staging.areas), set(staging.divisions)))
            progress.update()
            table = _place_table(staging)
            progress.update()
            countries = {codes[0]: place for codes, place in sorted(staging.divisions.items()) if len(codes) == 1}
            country_rows = table.rows(np.array(list(countries.values()), np.uint32))
            countries = dict(zip(countries, table.ids[country_rows].tolist(), strict=True))
            titles = index_titles(table, staging, countries)
            progress.update()
            names = staging.names.index(table.places, table.rows)
            _seat_capitals(table, names, staging.capitals)
            progress.update()
            storage.write(out, scratch, table.arrays() | titles | names, list(staging.features), countries)


def _place_table(staging: Staging) -> PlaceTable:
    table, area_of_row, is_fallback = merge_places(staging)
    table.places["type"][table.ids == common_knowledge.EARTH] = PlaceType.EARTH
    tree.link_by_codes(table, list(staging.areas), area_of_row, staging.divisions)
    parents = staging.facts["parent"].take()
    tree.link_by_parents(table.places, table.rows(parents["place"]), table.rows(parents["value"]))
    tree.link_by_nearest_town(table.places, is_fallback)
    tree.fill_divisions(table)
    return table


def _seat_capitals(table: PlaceTable, names: dict[str, Array], capitals: list[CapitalRecord]) -> None:
    """Where no feature code marks a division's capital, it is the largest town of that name there."""
    places, starts = table.places, names["name_starts"]
    positions = KeyIndex(names["name_keys"], names["name_buckets"]).positions(name_keys([c.name for c in capitals]))
    divisions = table.rows(np.array([capital.place for capital in capitals], np.uint32))
    seats = places[places["seat"] >= Seat.STATE]
    for division, position in zip(divisions, positions, strict=True):
        if division == NO_ROW or position < 0:
            continue
        is_country = places["type"][division] == PlaceType.COUNTRY
        level, seat = ("country", Seat.COUNTRY) if is_country else ("admin1", Seat.STATE)
        postings = names["postings"][starts[position] : starts[position + 1]]
        rows = postings["row"][postings["kind"] <= NameKind.ALTERNATE]
        rows = rows[(places["type"][rows] == PlaceType.CITY) & (places[level][rows] == division)]
        if len(rows) and not np.any((seats[level] == division) & (seats["seat"] >= seat)):
            places["seat"][rows[0]] = max(seat, places["seat"][rows[0]])
