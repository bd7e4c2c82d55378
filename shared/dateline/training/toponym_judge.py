"""Trains the trees that decide which spans are toponyms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dateline.arrays import Array
from dateline.evaluation.corpus import LabelledDocument
from dateline.features import Features
from dateline.gazetteer import Gazetteer
from dateline.tagging.judging import judged_features
from dateline.tagging.lexicon import Lexicon
from dateline.tagging.reading import read
from dateline.tagging.roles import RoleModel
from dateline.tagging.spans import propose
from dateline.training.boosting import grow, logistic_loss, seedling
from dateline.training.marked_text import MarkedText
from dateline.training.role_network import marks_over
from dateline.trees import Trees

TOPONYM = "toponym"
# The corpora mark a place inside another name and most demonyms; the teacher's labels cannot tell.
_UNDECIDED = ("ORG", "FAC", "EVENT", "LAW", "NORP", "LANGUAGE")
_MONOTONE = {"is_place": 1, "is_placelike": 1, "is_person": -1, "is_in_person": -1, "is_none": -1, "elsewhere_place": 1}


class SpanExamples(NamedTuple):
    """`text` is the index of the text that each example came from."""

    features: Features
    labels: Array
    weights: Array
    text: Array

    def only(self, keep: Array) -> "SpanExamples":
        features = self.features.take(keep.nonzero()[0])
        return SpanExamples(features, self.labels[keep], self.weights[keep], self.text[keep])


def marked_toponyms(labelled: LabelledDocument) -> MarkedText:
    return MarkedText(labelled.document.text, [(toponym.start, toponym.end, TOPONYM) for toponym in labelled.toponyms])


def span_examples(
    texts: Sequence[MarkedText], lexicon: Lexicon, roles: RoleModel, gazetteer: Gazetteer, weight: float
) -> SpanExamples:
    reading = read([marked.text for marked in texts], lexicon)
    spans = propose(reading, gazetteer)
    judged, features = judged_features(reading, spans, roles.probabilities(reading, spans), gazetteer)
    labels, whole = marks_over(reading, spans.take(judged), texts)
    examples = SpanExamples(
        features, whole & np.isin(labels, (TOPONYM, "GPE", "LOC")), np.full(len(judged), weight), spans["text"][judged]
    )
    return examples.only(~np.isin(labels, _UNDECIDED) | (whole & (labels == "ORG")))


def train_judge(parts: Sequence[SpanExamples], base: Trees | None = None) -> Trees:
    """From nothing, or as a few corrections to `base`."""
    objective = logistic_loss(np.concatenate([p.labels for p in parts]), np.concatenate([p.weights for p in parts]))
    features = Features.stacked([part.features for part in parts])
    return grow(base or seedling(features, 6, {}), features, objective, 60 if base else 400, _MONOTONE)
