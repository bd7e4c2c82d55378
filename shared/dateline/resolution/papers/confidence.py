"""Turns a method's scores into probabilities, without changing its choices. Neither paper gives any."""

from typing import NamedTuple

import numpy as np

from dateline.arrays import Array, weighted_sum
from dateline.gazetteer.layout import NameKind
from dateline.logistic import sigmoid
from dateline.resolution.field import Field, Ranking

_TINY = 1e-300
_SUREST_SHARE = 0.999


class Scores(NamedTuple):
    """One value for each candidate of `field`. The method chooses the highest of a name's `weights`, unless it is 0.

    `strength` is whatever else the method knows about how far to trust that candidate.
    """

    field: Field
    weights: Array
    strength: Array
    evidence: dict[str, Array]


def shares(field: Field, weights: Array) -> Array:
    """Each candidate's part of its name's total."""
    return np.asarray(weights / np.maximum(field.totals(weights), _TINY)[field.name_of])


def confidence_features(scores: Scores) -> tuple[Array, Array]:
    """The candidates that the method chooses, and for each a row of what foretells whether it is right."""
    field = scores.field
    chosen = field.best(scores.weights)
    chosen = chosen[chosen >= 0]
    chosen = chosen[scores.weights[chosen] > 0]
    rivals = np.diff(field.candidate_starts)[field.name_of[chosen]] - 1
    share = np.minimum(shares(field, scores.weights)[chosen], _SUREST_SHARE)
    population = np.maximum(field.places["population"], 0) + 1.0
    return chosen, np.column_stack(
        (
            np.ones(len(chosen)),
            rivals == 0,
            np.log1p(rivals),
            np.where(rivals, np.log(share / (1 - share)), 0),
            scores.strength[chosen],
            np.log10(population[chosen]),
            shares(field, population)[chosen],
            field.candidates["kind"][chosen] == NameKind.PRIMARY,
        )
    )


def calibrated(scores: Scores, calibration: Array) -> Ranking:
    field = scores.field
    chosen, features = confidence_features(scores)
    names = field.name_of[chosen]
    settled = np.array([name.geonames_id != 0 for name in field.names], bool)
    confidence = np.where(settled[names], 1.0, sigmoid(weighted_sum(calibration, features.T)))

    # The rivals keep their order, stay below the chosen candidate, and share no more than the doubt about it.
    share, scale = shares(field, scores.weights), np.zeros(len(field.names))
    scale[names] = np.minimum(confidence / share[chosen], (1 - confidence) / np.maximum(1 - share[chosen], _TINY))
    probability = share * scale[field.name_of] * _SUREST_SHARE
    probability[chosen] = confidence
    return Ranking.by_probability(field, probability, scores.evidence)
