"""The place that a document is about."""

import numpy as np

from dateline.arrays import Array
from dateline.resolution.field import Field

_MAJORITY = 0.5


def focus_of(field: Field, chosen: Array, weights: Array) -> tuple[Array, Array]:
    """For each document, the row of the smallest place that holds most of its names' weight (or -1), and its share."""
    rows, shares = np.full(len(field.documents), -1), np.zeros(len(field.documents))
    names = np.flatnonzero((chosen >= 0) & (weights > 0))
    places, documents = field.places.take(chosen[names]), field.document_of[names]
    # From the largest to the smallest, each place once, so that the last to hold a majority is the focus.
    levels = np.array([places["country"], places["admin1"], places["admin2"], field.rows[chosen[names]]])
    levels[3, (levels[:3] == levels[3]).any(axis=0)] = -1
    level, item = np.nonzero(levels >= 0)
    _, group = np.unique(documents[item] << 32 | levels[level, item], return_inverse=True)
    share = np.bincount(group, weights[names][item])[group] / np.bincount(documents, weights[names])[documents[item]]
    most = share > _MAJORITY
    rows[documents[item[most]]], shares[documents[item[most]]] = levels[level, item][most], share[most]
    return rows, shares
