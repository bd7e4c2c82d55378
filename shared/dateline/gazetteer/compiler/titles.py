"""Which place each Wikipedia title names. Links teach the network as certain, so a doubtful title is left out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from dateline.arrays import Array
from dateline.gazetteer.compiler.places import PlaceTable
from dateline.gazetteer.compiler.spill import run_starts
from dateline.gazetteer.compiler.staging import Staging
from dateline.gazetteer.keys import title_keys
from dateline.gazetteer.layout import NO_ROW, NameKind, PlaceType, Seat
from dateline.gazetteer.sources.bundled import words
from dateline.text.key_index import KeyIndex

# English Wikipedia calls even the smallest town of these countries "Name, State".
_NAMED_BY_STATE = ("US", "CA", "AU")
_LARGE_CITY = 100_000
_LARGE_STATE = 500_000
# A title goes to the largest of its claimants only if that one is so many times larger than the next.
_DOMINANCE = 8


def index_titles(table: PlaceTable, staging: Staging, countries: Mapping[str, int]) -> dict[str, Array]:
    """The arrays of the title index. Also hands the names that point at a page on to the page's place."""
    given = staging.titles.take()
    rows = table.rows(given["place"])
    keys, rows = given["key"][rows != NO_ROW], rows[rows != NO_ROW]
    # A town and the division around it often cite the same page, which is about the town.
    types = table.places["type"][rows]
    order = np.lexsort((-table.places["population"][rows], types != PlaceType.CITY, types != PlaceType.COUNTRY))
    derived = _derived_titles(table, countries)
    keys, rows = _first_of_each(
        [keys[order], title_keys(list(derived), "en")], [rows[order], np.fromiter(derived.values(), np.int64)]
    )

    pages = KeyIndex.of(keys)
    all_keys, all_rows = [keys], [rows]
    for chunk in staging.page_names.chunks():
        positions = pages.positions(chunk["page"])
        chunk, targets = chunk[positions >= 0], rows[positions[positions >= 0]]
        chunk["name"]["place"] = table.ids[targets]
        staging.names.add(chunk["name"])
        is_redirect = chunk["name"]["kind"] == NameKind.REDIRECT
        all_keys.append(chunk["title"][is_redirect])
        all_rows.append(targets[is_redirect])
    keys, rows = _first_of_each(all_keys, all_rows)
    return {"title_keys": keys, "title_buckets": KeyIndex.of(keys).buckets, "title_ids": table.ids[rows]}


def _first_of_each(keys: list[Array], rows: list[Array]) -> tuple[Array, Array]:
    joined = np.concatenate(keys)
    order = np.argsort(joined, kind="stable")
    order = order[run_starts(joined[order])]
    return joined[order], np.concatenate(rows)[order]


def _derived_titles(table: PlaceTable, countries: Mapping[str, int]) -> dict[str, int]:
    claims: dict[str, list[tuple[int, int, bool]]] = defaultdict(list)
    for title, *claim in _claims(table, countries):
        claims[title].append(tuple(claim))  # type: ignore[arg-type]
    titles = {}
    for title, claimants in claims.items():
        (size, row, may_win), *rivals = sorted(claimants, reverse=True)
        if may_win and (not rivals or size > _DOMINANCE * rivals[0][0]):
            titles[title] = row
    for title in words("not_place_titles.txt"):
        titles.pop(title, None)
    return titles


def _claims(table: PlaceTable, countries: Mapping[str, int]) -> Iterator[tuple[str, int, int, bool]]:
    """A title, the size and row of a place that might bear it, and whether that place may win it or only contest it."""
    places, types = table.places, table.places["type"]
    by_state = table.rows(np.array([countries.get(code, 0) for code in _NAMED_BY_STATE], np.uint32)).tolist()
    united_states = by_state[0]
    is_town = (types == PlaceType.CITY) | (types == PlaceType.NEIGHBOURHOOD)
    is_division = (types >= PlaceType.COUNTRY) & (types <= PlaceType.COUNTY)
    is_notable = (places["population"] > 0) | np.isin(places["country"], by_state)
    rows = np.flatnonzero((is_division | (is_town & is_notable)) & (places["country"] != NO_ROW))
    names = dict(zip(rows.tolist(), table.names(rows), strict=True))
    fields = (places[field][rows].tolist() for field in ("type", "population", "seat", "country", "admin1", "admin2"))
    # A town shares its name with the divisions around it, and takes the title from them.
    towns_within = {
        (names[row], holder)
        for level in ("admin1", "admin2")
        for row, holder in zip(rows[is_town[rows]].tolist(), places[level][rows[is_town[rows]]].tolist(), strict=True)
        if names.get(holder) == names[row]
    }
    for (row, name), place_type, size, seat, country, state, county in zip(names.items(), *fields, strict=True):
        if place_type == PlaceType.COUNTRY:
            yield name, 2**62, row, True
            continue
        is_state = place_type == PlaceType.STATE
        if (name, row) in towns_within:
            continue
        if is_state:
            yield name, size, row, size >= _LARGE_STATE
        elif place_type == PlaceType.COUNTY:
            yield name, size, row, size >= _LARGE_STATE and country != united_states and " " in name
        else:
            is_large = seat == Seat.COUNTRY or (size >= _LARGE_CITY and place_type == PlaceType.CITY)
            yield name, size, row, is_large and country != united_states
        holders = {state} if country == united_states else {country, state, county}
        for holder in {names[holder] for holder in holders - {row} if holder in names}:
            yield f"{name}, {holder}", size, row, True
        if country == united_states and county != row and county in names and state in names:
            yield f"{name}, {names[county]}, {names[state]}", size, row, True
