"""The evidence on which trees decide whether a span is a toponym: its roles, its rivals and the rest of its text."""

import math

import numpy as np

from dateline.arrays import Array, kernel
from dateline.gazetteer import Gazetteer
from dateline.gazetteer.layout import NameKind, PlaceType
from dateline.tagging.cues import cue_features, cues_of
from dateline.tagging.lexicon import USAGE
from dateline.tagging.reading import Reading
from dateline.tagging.roles import Role
from dateline.text.tokens import LOWER, PARAGRAPH
from dateline.trees import Features

_WORTH_JUDGING = 0.02
_SURE = 0.7
_ANCHORS_EACH_WAY = 6
_CANDIDATES_READ = 40
_FAR_DEGREES = 180.0
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_RIVALS = (
    "outer_place",
    "outer_known",
    "outer_facility",
    "outer_person",
    "outer_organisation",
    "inner_place",
    "crossing",
)


def judged_features(reading: Reading, spans: Array, roles: Array, gazetteer: Gazetteer) -> tuple[Array, Features]:
    """The indexes of the spans that could be toponyms, and their features."""
    placelike = roles[Role.PLACE] + roles[Role.FACILITY] + roles[Role.NATIONALITY] * (spans["row"] >= 0)
    known = (spans["row"] >= 0) & (roles[Role.NONE] < 1 - _WORTH_JUDGING / 4)
    judged = np.flatnonzero(known | (placelike + roles[Role.NATIONALITY] / 8 > _WORTH_JUDGING))
    chosen = spans.take(judged)
    features = {f"is_{role.name.lower()}": values for role, values in zip(Role, roles[:, judged], strict=True)}
    features["is_placelike"] = placelike[judged]
    features |= {name: chosen[name] for name in ("prominence", "population", "type", "kind", "spelled", "namesakes")}
    features |= _form(reading, chosen)
    features |= cue_features(cues_of(reading, chosen["first"], chosen["last"]))
    features |= zip(_RIVALS, _rivals(spans, roles, judged), strict=True)
    features |= _other_mentions(reading, spans, roles, placelike, judged)
    anchors = chosen[(roles[Role.PLACE, judged] > _SURE) & (chosen["row"] >= 0)]
    support = _support(chosen, anchors, gazetteer.name_starts, gazetteer.postings, gazetteer.places)
    features |= zip(("degrees_to_sure", "states_shared", "held_by_next", "holds_previous"), support, strict=True)
    return judged, features


def _form(reading: Reading, spans: Array) -> Features:
    items, first, last = reading.tokens.items, spans["first"], spans["last"]
    following = np.minimum(last + 1, len(items) - 1)
    ends_text = last + 1 == reading.tokens.starts[spans["text"] + 1]
    features = {
        "tokens": last - first,
        "characters": items["end"][last] - items["start"][first],
        "shape": items["shape"][first],
        "casing": reading.casing[first],
        "opens": reading.opens[first],
        "glued": items["gap"][first] == 0,
        "run_before": first - spans["run_first"],
        "run_after": spans["run_last"] - last,
        "shape_before": items["shape"][first - 1] * ~reading.opens[first],
        "shape_after": items["shape"][following] * ~ends_text,
        "gap_after": items["gap"][following] | ends_text * PARAGRAPH,
        "position": np.minimum(first - reading.tokens.starts[spans["text"]], 60),
        "careless": reading.careless[spans["text"]],
        "foreign": reading.foreign[spans["text"]],
    }
    words = {"first": reading.usage.take(first), "last": reading.usage.take(last)}
    features |= {f"{which}_{name}": usage[name] for which, usage in words.items() for name in (USAGE.names or ())[:-1]}
    for name in ("small", "given_name", "surname"):
        features[f"before_{name}"] = reading.usage[name][first - 1] * (first > spans["run_first"])
        features[f"after_{name}"] = reading.usage[name][following] * (last < spans["run_last"])
    return features


def _other_mentions(reading: Reading, spans: Array, roles: Array, placelike: Array, judged: Array) -> Features:
    """One sense per document: what the same words are elsewhere in the text."""
    _, group = np.unique(spans["key"] + spans["text"].astype(np.uint64) * _SPREAD, return_inverse=True)
    own = group[judged]
    others = np.bincount(group)[own] - 1
    features = {"other_mentions": others}
    for name, values in {
        "place": placelike,
        "person": roles[Role.PERSON] + roles[Role.IN_PERSON],
        "organisation": roles[Role.ORGANISATION],
        "in_place": roles[Role.IN_PLACE],
        "none": roles[Role.NONE],
    }.items():
        elsewhere = np.bincount(group, values)[own] - values[judged]
        features[f"elsewhere_{name}"] = np.where(others > 0, elsewhere / np.maximum(others, 1), -1)
    for name, values in {
        "place": placelike,
        "surname": roles[Role.IN_PERSON] * (spans["last"] == spans["run_last"]),
        "given_name": roles[Role.IN_PERSON] * (spans["last"] < spans["run_last"]),
        "small": (reading.tokens.items["shape"][spans["first"]] == LOWER).astype(np.float32),
    }.items():
        highest: Array = np.zeros(len(spans), np.float32)
        np.maximum.at(highest, group, values)
        features[f"highest_{name}"] = highest[own]
    return features


@kernel
def _rivals(spans: Array, roles: Array, judged: Array) -> Array:
    rivals = np.zeros((len(_RIVALS), len(judged)), np.float32)
    for column in range(len(judged)):
        span = spans[judged[column]]
        other = judged[column]
        while other > 0 and spans[other - 1]["first"] > span["first"] - 6:
            other -= 1
        while other < len(spans) and spans[other]["first"] <= span["last"]:
            rival, place = spans[other], roles[Role.PLACE.value, other] + roles[Role.NATIONALITY.value, other]
            if other == judged[column] or rival["last"] < span["first"]:
                pass
            elif rival["first"] <= span["first"] and rival["last"] >= span["last"]:
                rivals[0, column] = max(rivals[0, column], place)
                rivals[1, column] = max(rivals[1, column], rival["prominence"] + 9)
                rivals[2, column] = max(rivals[2, column], roles[Role.FACILITY.value, other])
                rivals[3, column] = max(rivals[3, column], roles[Role.PERSON.value, other])
                rivals[4, column] = max(rivals[4, column], roles[Role.ORGANISATION.value, other])
            elif rival["first"] >= span["first"] and rival["last"] <= span["last"]:
                rivals[5, column] = max(rivals[5, column], place)
            else:
                rivals[6, column] = max(rivals[6, column], place)
            other += 1
    return rivals


@kernel
def _support(spans: Array, anchors: Array, name_starts: Array, postings: Array, places: Array) -> Array:
    """How each span's candidates lie towards the most prominent place of each sure toponym around it."""
    support = np.zeros((4, len(spans)), np.float32)
    following = 0
    for column in range(len(spans)):
        span = spans[column]
        while following < len(anchors) and anchors[following]["first"] <= span["first"]:
            following += 1
        nearest = _FAR_DEGREES**2
        for index in range(max(following - _ANCHORS_EACH_WAY, 0), min(following + _ANCHORS_EACH_WAY, len(anchors))):
            anchor = anchors[index]
            apart = anchor["first"] > span["last"] or anchor["last"] < span["first"]
            if span["row"] < 0 or anchor["text"] != span["text"] or anchor["key"] == span["key"] or not apart:
                continue
            sure, shared = places[anchor["row"]], False
            squeeze = math.cos(math.radians(sure["lat"]))
            start = np.int64(name_starts[span["entry"]])
            for posting in range(start, start + min(span["namesakes"], _CANDIDATES_READ)):
                if postings[posting]["kind"] == NameKind.DISAMBIGUATION:
                    continue
                row = postings[posting]["row"]
                place = places[row]
                if sure["type"] > PlaceType.COUNTRY:
                    north, east = place["lat"] - sure["lat"], (place["lon"] - sure["lon"]) * squeeze
                    nearest = min(nearest, north * north + east * east)
                    shared |= place["admin1"] == sure["admin1"]
                if 0 < anchor["first"] - span["last"] <= 2 and anchor["row"] in (place["admin1"], place["country"]):
                    support[2, column] = 1
                if 0 < span["first"] - anchor["last"] <= 2 and row in (sure["admin1"], sure["country"]):
                    support[3, column] = 1
            support[1, column] += shared
        support[0, column] = math.sqrt(nearest)
    return support
