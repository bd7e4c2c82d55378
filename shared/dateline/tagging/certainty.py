"""What the gazetteer alone can tell about a name: which name contains it, and whether its place is beyond doubt."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dateline.arrays import Array, kernel, starts_of
from dateline.gazetteer import Gazetteer
from dateline.gazetteer.layout import NameKind, PlaceType
from dateline.tagging.alternations import Alternation
from dateline.tagging.retrieval import CANDIDATE

# How the next mention bears on this one.
UNRELATED, MAY_HOLD, HOLDS = range(3)
# A place is beyond doubt where it is this many times as populous as any namesake.
_DOMINANCE = 1000
_SMALLEST_NAMESAKE = 20
_PLAIN = (Alternation.NONE.value, Alternation.CASE.value, Alternation.ABBREVIATION.value)


class Certainty(NamedTuple):
    """For each mention, how the `next` one bears on it, and the GeoNames id of its `sure` place, or 0."""

    next: Array
    sure: Array


def certainty(gazetteer: Gazetteer, candidates: Sequence[bytes], adjoins_next: Array) -> Certainty:
    """For consecutive mentions, from their packed candidates and whether the next follows as in "Paris, Texas"."""
    records = np.frombuffer(bytearray().join(candidates), CANDIDATE)
    starts = starts_of([len(packed) for packed in candidates]) // CANDIDATE.itemsize
    rows = gazetteer.rows(np.ascontiguousarray(records["id"]))
    relation, sure = _certainty(records, rows, starts, adjoins_next, gazetteer.places)
    return Certainty(relation, sure)


@kernel
def _certainty(records: Array, rows: Array, starts: Array, adjoins_next: Array, places: Array) -> tuple[Array, Array]:
    relation = np.zeros(len(adjoins_next), np.uint8)
    sure = np.zeros(len(adjoins_next), np.int64)
    for mention in range(len(sure)):
        first, end = starts[mention], starts[mention + 1]
        is_division = first < end and places[rows[first]]["type"] <= PlaceType.STATE
        held = plainly_held = inner = outer = 0
        for container in range(end, starts[mention + 2] if adjoins_next[mention] else end):
            row = rows[container]
            kind = places[row]["type"]
            if (
                not PlaceType.COUNTRY <= kind <= PlaceType.COUNTY
                or records[container]["alternation"] > Alternation.REDIRECT
            ):
                continue
            if not is_division and container == end:
                relation[mention] = MAY_HOLD
            for candidate in range(first, end):
                place = places[rows[candidate]]
                inside = row in (place["country"], place["admin1"], place["admin2"]) and row != rows[candidate]
                if inside and records[candidate]["alternation"] <= Alternation.REDIRECT:
                    held += 1
                    if (
                        records[candidate]["kind"] == NameKind.PRIMARY
                        and records[candidate]["alternation"] != Alternation.TYPE
                    ):
                        plainly_held, inner, outer = plainly_held + 1, candidate, container
        if held:
            relation[mention] = HOLDS
        # "Wyoming, Michigan" may as well be two of a list of states.
        if plainly_held == 1 and (inner == first or not is_division):
            sure[mention], sure[mention + 1] = records[inner]["id"], records[outer]["id"]
        elif first < end and not sure[mention] and relation[mention] == UNRELATED:
            best, rival = records[first], _SMALLEST_NAMESAKE
            for candidate in range(first + 1, end):
                rival = max(rival, places[rows[candidate]]["population"])
            plain = best["kind"] <= NameKind.ABBREVIATION and best["alternation"] in _PLAIN
            if plain and places[rows[first]]["population"] >= _DOMINANCE * rival:
                sure[mention] = best["id"]
    return relation, sure
