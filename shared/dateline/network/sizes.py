"""How large a network is, at a cost that suits a gauge."""

from typing import NamedTuple

import numpy as np

from dateline.network import tables
from dateline.network.reading import Network
from dateline.network.runs import total

_EXACT_CELLS = 2**20


class Sizes(NamedTuple):
    """`documents` are those with a sighting. In a large network, `edges` counts one that changed lately twice."""

    documents: int
    places: int
    edges: int

    @classmethod
    def of(cls, network: Network) -> "Sizes":
        edges = network.layers.between(0, tables.LAST_EDGE_ROW)
        return cls(
            network.layers.get(np.array([tables.COUNTS]), np.array([tables.DOCUMENTS])).item(),
            len(network.places()),
            len(total(edges.runs)) if edges.cells <= _EXACT_CELLS else edges.cells,
        )
