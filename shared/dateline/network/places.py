"""Questions about one or two places, by GeoNames id."""

from typing import NamedTuple

import numpy as np

from dateline.arrays import Array
from dateline.network import equations
from dateline.network.reading import Network


class Neighbour(NamedTuple):
    """`weight` is that of the directed edge to this neighbour."""

    geonames_id: int
    sum: float
    dicos: float
    weight: float


class Similarity(NamedTuple):
    """`forward` and `backward` are the weights of the directed edges from the first place and from the second."""

    sum: float
    dicos: float
    shared_neighbourhood: float
    forward: float
    backward: float


class _Edges(NamedTuple):
    ids: Array
    sums: Array
    dicos: Array


def neighbours(network: Network, place: int, count: int | None = None, threshold: float = 0) -> list[Neighbour]:
    """The places whose dicos with this one is above the threshold, most similar first."""
    ids, sums, dicos = _edges(network, place)
    order = np.argsort(-dicos, kind="stable")[: np.count_nonzero(dicos > threshold)]
    weights = equations.directed_weights(dicos[order], dicos[order].sum())
    columns = (ids[order], sums[order], dicos[order], weights)
    return [Neighbour(*row) for row in zip(*(column[:count].tolist() for column in columns), strict=True)]


def similarity(network: Network, v: int, w: int) -> Similarity:
    of_v, of_w = _edges(network, v), _edges(network, w)
    dicos = of_v.dicos[of_v.ids == w]
    forward, backward = (equations.directed_weights(dicos, edges.dicos.sum()).sum() for edges in (of_v, of_w))
    values = (of_v.sums[of_v.ids == w].sum(), dicos.sum(), _shared_neighbourhood(of_v, of_w), forward, backward)
    return Similarity(*map(float, values))


def _shared_neighbourhood(of_v: _Edges, of_w: _Edges) -> float:
    """Equation 2 of Spitz et al. as printed, which unlike the cosine in their text can exceed 1."""
    shared, in_v, in_w = np.intersect1d(of_v.ids, of_w.ids, assume_unique=True, return_indices=True)
    if not len(shared):
        return 0
    return float(equations.dicos(of_v.sums[in_v].sum() + of_w.sums[in_w].sum(), of_v.sums.sum(), of_w.sums.sum()))


def _edges(network: Network, place: int) -> _Edges:
    # An edge is stored once, under its lower id, so every place has to be asked.
    ids = network.places()
    ids = ids[network.sums(np.full_like(ids, place), ids) > 0]
    same = np.full_like(ids, place)
    return _Edges(ids, network.sums(same, ids), network.dicos(same, ids))
