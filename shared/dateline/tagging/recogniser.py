"""The learned recogniser: proposes spans, gives each a role, and lets trees judge those that may be toponyms."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from dateline.arrays import Array, kernel
from dateline.gazetteer import Gazetteer
from dateline.gazetteer.layout import NameKind
from dateline.logistic import sigmoid
from dateline.model_files import load_model
from dateline.tagging.judging import judged_features
from dateline.tagging.reading import Reading
from dateline.tagging.roles import Role, RoleModel
from dateline.tagging.spans import propose
from dateline.text.tokens import DOTTED, GLUED, UPPER, word_index
from dateline.trees import Trees

# Offsets are into the batch's code points. `role` is a Role.
FOUND = np.dtype([("start", "i8"), ("end", "i8"), ("probability", "f8"), ("role", "u1")], align=True)

TOPONYM_THRESHOLD = 0.45
_ENTITY_THRESHOLD = 0.5
_TOPONYM_ROLES = slice(Role.PLACE, Role.NATIONALITY + 1)
_LONGEST_ABBREVIATION = 5


class Recognition(NamedTuple):
    """FOUND records in text order. Toponyms never overlap each other, but may lie inside an organisation."""

    toponyms: Array
    entities: Array


class Recogniser(NamedTuple):
    gazetteer: Gazetteer
    roles: RoleModel
    judge: Trees

    @classmethod
    def load(cls, gazetteer: Gazetteer, models: Path | None) -> "Recogniser":
        return cls(gazetteer, RoleModel(**load_model(models, "roles")), Trees(**load_model(models, "toponyms")))

    def __call__(self, reading: Reading) -> Recognition:
        spans = propose(reading, self.gazetteer)
        roles = self.roles.probabilities(reading, spans)
        judged, features = judged_features(reading, spans, roles, self.gazetteer)
        probability = np.zeros(len(spans))
        probability[judged] = sigmoid(self.judge.score(features))
        # Users who list a name mean it to be found, unless it is plainly a person's or a word in small letters.
        own = np.flatnonzero((spans["kind"] == NameKind.USER) & (roles[Role.PERSON] + roles[Role.IN_PERSON] < 0.9))
        own = own[reading.namelike[spans["first"][own]] | (spans["spelled"][own] > 0)]
        probability[own] = 1 - 1e-4 / (1 + spans["last"][own] - spans["first"][own])

        kept = _likeliest(reading, spans, probability, TOPONYM_THRESHOLD)
        role = Role.PLACE + roles[_TOPONYM_ROLES, kept].argmax(axis=0)
        toponyms = _found(reading, spans.take(kept), probability[kept], role)

        person, organisation = roles[Role.PERSON], roles[Role.ORGANISATION]
        probability = np.maximum(person, organisation, dtype=np.float64)
        probability[kept] = 0
        kept = _likeliest(reading, spans, probability, _ENTITY_THRESHOLD)
        role = np.where(person[kept] > organisation[kept], Role.PERSON, Role.ORGANISATION)
        return Recognition(toponyms, _found(reading, spans.take(kept), probability[kept], role))


def character_offsets(reading: Reading, spans: Array) -> tuple[Array, Array]:
    """Where spans start and end. An abbreviation takes its stop with it: "Ky.", "Main St."."""
    items = reading.tokens.items
    last, following = items.take(spans["last"]), items.take(spans["last"] + 1, mode="clip")
    abbreviated = (spans["kind"] == NameKind.ABBREVIATION) & (last["end"] - last["start"] <= _LONGEST_ABBREVIATION)
    abbreviated &= (last["shape"] != UPPER) & (last["shape"] != DOTTED)
    abbreviated |= word_index("St Ave Blvd Rd Dr Hwy Twp Co").positions(last["key"].copy()) >= 0
    stop = (following["gap"] == GLUED) & (reading.tokens.points[following["start"]] == ord("."))
    return items["start"][spans["first"]], last["end"] + (abbreviated & stop)


def _found(reading: Reading, spans: Array, probability: Array, role: Array) -> Array:
    found = np.empty(len(spans), FOUND)
    found["start"], found["end"] = character_offsets(reading, spans)
    found["probability"], found["role"] = probability, role
    return found


def _likeliest(reading: Reading, spans: Array, probability: Array, threshold: float) -> Array:
    likely = np.flatnonzero(probability > threshold)
    order = likely[np.argsort(-probability[likely], kind="stable")]
    return np.sort(order[_claim(spans, order, np.zeros(len(reading.opens), np.bool_))])


@kernel
def _claim(spans: Array, order: Array, taken: Array) -> Array:
    """Whether each span, in turn, finds its tokens still free."""
    kept = np.ones(len(order), np.bool_)
    for turn in range(len(order)):
        span = spans[order[turn]]
        for token in range(span["first"], span["last"] + 1):
            kept[turn] &= not taken[token]
        for token in range(span["first"], span["last"] + 1):
            taken[token] |= kept[turn]
    return kept
