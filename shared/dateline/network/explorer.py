"""The network together with a gazetteer, so that questions and answers can use names."""

from functools import cached_property
from pathlib import Path
from typing import Any

from dateline.errors import DatelineError
from dateline.events.document import MAX_GEONAMES_ID
from dateline.gazetteer import Gazetteer
from dateline.gazetteer.layout import NO_ROW, PlaceType
from dateline.network import places
from dateline.network.centrality import MEASURES, Centralities
from dateline.network.graph import Graph
from dateline.network.reading import Network
from dateline.network.statistics import Statistics

Record = dict[str, Any]

_DESCRIPTION = ("name", "type", "admin1", "country", "lat", "lon")


class Explorer:
    """A place is a GeoNames id or a name such as "Paris, Texas". Edges with dicos up to `threshold` are left out.

    Places that the gazetteer lacks keep their ids and edges, and have no name.
    """

    def __init__(
        self, network: Network | str | Path, gazetteer: Gazetteer | str | Path | None = None, threshold: float = 0
    ) -> None:
        self.network = network if isinstance(network, Network) else Network.open(network)
        self.threshold = threshold
        self._gazetteer = gazetteer

    @cached_property
    def gazetteer(self) -> Gazetteer:
        return self._gazetteer if isinstance(self._gazetteer, Gazetteer) else Gazetteer.open(self._gazetteer)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.network, self.threshold)

    @cached_property
    def centralities(self) -> Centralities:
        return Centralities.of(self.graph, self.gazetteer)

    def identify(self, place: str | int) -> int:
        """A name means the likeliest of its places that has an edge, if any has."""
        text = str(place).strip()
        if not text.isdecimal():
            ids = self.gazetteer.ids[self.gazetteer.matches(text) or [self.gazetteer.find(text)]]
            return int(ids[(self.network.totals(ids) > 0).argmax()])
        if len(text) > len(str(MAX_GEONAMES_ID)) or not 1 <= int(text) <= MAX_GEONAMES_ID:
            raise DatelineError(f"a GeoNames id is between 1 and {MAX_GEONAMES_ID:,}")
        return int(text)

    def describe(self, geonames_id: int) -> Record:
        row = int(self.gazetteer.rows([geonames_id])[0])
        place: Record = {} if row == NO_ROW else dict(self.gazetteer.place(row))
        return {"geonames_id": geonames_id} | {field: place.get(field) for field in _DESCRIPTION}

    def similarity(self, first: str | int, second: str | int) -> places.Similarity:
        return places.similarity(self.network, self.identify(first), self.identify(second))

    def neighbours(self, place: str | int, count: int | None = 20) -> list[Record]:
        found = places.neighbours(self.network, self.identify(place), count, self.threshold)
        return [self.describe(neighbour.geonames_id) | neighbour._asdict() for neighbour in found]

    def ranking(self, by: str = "in_degree", type: str | None = None, count: int | None = 20) -> list[Record]:
        """The most central places, of one type such as "city" or of all: Table 1 of Spitz et al."""
        if by not in MEASURES:
            raise DatelineError(f"{by!r} is no centrality; there are {', '.join(MEASURES)}")
        if type and type.upper() not in PlaceType.__members__:
            raise DatelineError(f"{type!r} is no type of place; there are {', '.join(PlaceType.__members__).lower()}")
        ids, _, measures = self.centralities
        ranked = self.centralities.ranking(by, *([PlaceType[type.upper()]] if type else []))[:count]
        return [self.describe(ids.item(n)) | {name: measures[name].item(n) for name in MEASURES} for n in ranked]

    def statistics(self) -> Statistics:
        return Statistics.of(self.graph)
