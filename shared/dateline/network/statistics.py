"""Counts, density and the clustering coefficient."""

from typing import NamedTuple

import numpy as np

from dateline.network import tables
from dateline.network.graph import Graph, sums_to_shared_neighbours

# Counting triangles takes about as many steps as the sum of the squared degrees.
MAX_EXACT_STEPS = 10**10


class Statistics(NamedTuple):
    """`documents` are those with a sighting, and `places` those with an edge.

    `clustering` is the mean over the places of the share of a place's pairs of neighbours that have an edge, taken as
    0 where there is no pair. `clustering_error` is its standard error: 0 unless it had to be estimated.
    """

    documents: int
    sightings: int
    places: int
    edges: int
    density: float
    clustering: float
    clustering_error: float

    @classmethod
    def of(cls, graph: Graph, max_exact_steps: int = MAX_EXACT_STEPS) -> "Statistics":
        columns = np.array([tables.DOCUMENTS, tables.SIGHTINGS])
        documents, sightings = graph.network.layers.get(np.full(2, tables.COUNTS), columns)[:, 0].tolist()
        places, edges = int(np.count_nonzero(graph.degrees)), int(graph.degrees.sum()) // 2
        if not edges:
            return cls(documents, sightings, 0, 0, 0, 0, 0)
        is_exact = (graph.degrees.astype(float) ** 2).sum() <= max_exact_steps
        clustering, error = (_local_clustering_sum(graph), 0) if is_exact else _sampled_clustering_sum(graph)
        density = 2 * edges / (places * (places - 1))
        return cls(documents, sightings, places, edges, density, clustering / places, error / places)


def _local_clustering_sum(graph: Graph) -> float:
    matrix = graph.matrix()
    matrix.data[:] = 0.5  # Each shared neighbour then counts 1.
    share = 1 / np.maximum(graph.degrees * (graph.degrees - 1), 1)
    return sum(float(sums_to_shared_neighbours(matrix, v, w) @ (share[v] + share[w])) for v, w, _, _ in graph.edges())


def _sampled_clustering_sum(graph: Graph) -> tuple[float, float]:
    """Draws two neighbours of every place, in one pass, and asks whether they have an edge."""
    random = np.random.default_rng(0)
    # Of a place's neighbours, the one that gets the highest random number is drawn.
    draws = np.zeros((2, len(graph.ids)), np.int64)
    for edges in graph.edges():
        for draw in draws:
            for place, neighbour in (edges.v, edges.w), (edges.w, edges.v):
                np.maximum.at(draw, place, random.integers(0, 2**31, len(place)) << 32 | neighbour)
    paired = graph.degrees > 1
    first, second = graph.ids[draws[:, paired] & 2**32 - 1]
    degrees = graph.degrees[paired]
    # The factor makes up for the draws that gave the same neighbour twice.
    closed = (graph.network.dicos(first, second) > graph.threshold) * degrees / (degrees - 1)
    return float(closed.sum()), float(closed.std() * len(closed) ** 0.5) if len(closed) else 0
