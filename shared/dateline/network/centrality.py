"""The four centralities of Spitz et al., section 4.2."""

from typing import NamedTuple

import numpy as np

from dateline.arrays import Array
from dateline.gazetteer import Gazetteer
from dateline.gazetteer.layout import NO_ROW, PlaceType
from dateline.network.graph import Graph

MEASURES = ("degree", "in_degree", "hierarchy_degree", "hierarchy_in_degree")
_UNKNOWN_TYPE = -1
_HIERARCHY = (
    PlaceType.CONTINENT,
    PlaceType.COUNTRY,
    PlaceType.STATE,
    PlaceType.COUNTY,
    PlaceType.DISTRICT,
    PlaceType.CITY,
    PlaceType.NEIGHBOURHOOD,
)


class Centralities(NamedTuple):
    """For each of `ids`, its PlaceType (or -1 where the gazetteer lacks it) and its MEASURES.

    The hierarchy's measures are those of the subgraph of continents, countries, divisions and towns.
    """

    ids: Array
    types: Array
    measures: dict[str, Array]

    @classmethod
    def of(cls, graph: Graph, gazetteer: Gazetteer) -> "Centralities":
        rows = gazetteer.rows(graph.ids)
        types = np.where(rows == NO_ROW, _UNKNOWN_TYPE, gazetteer.places["type"][rows].astype(int))
        hierarchy = Graph(graph.network, graph.threshold, among=graph.ids[np.isin(types, _HIERARCHY)])
        values = (graph.degrees, graph.in_degrees(), hierarchy.degrees, hierarchy.in_degrees())
        connected = graph.degrees > 0
        measures = {name: column[connected] for name, column in zip(MEASURES, values, strict=True)}
        return cls(graph.ids[connected], types[connected], measures)

    def ranking(self, measure: str, *types: PlaceType) -> Array:
        """Positions, most central first. With `types`, only those of such places."""
        order = np.argsort(-self.measures[measure], kind="stable")
        return order[np.isin(self.types[order], types)] if types else order

    def precision_and_recall(self, measure: str) -> tuple[Array, Array]:
        """Figure 2: how well each cut of the ranking of countries and cities finds the countries."""
        order = self.ranking(measure, PlaceType.COUNTRY, PlaceType.CITY)
        found = np.cumsum(self.types[order] == PlaceType.COUNTRY)
        # No cut can separate places with equal scores.
        cuts = np.flatnonzero(np.diff(self.measures[measure][order], append=-1))
        return found[cuts] / (cuts + 1), found[cuts] / max(found.max(initial=0), 1)
