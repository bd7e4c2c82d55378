"""The embedded geoparser, on the live network."""

from collections.abc import Callable
from typing import TypedDict

from dateline import Geoparser
from dateline.errors import DatelineError
from dateline.events.document import Document
from dateline.events.resolution import Place, Resolution
from dateline.network import Network
from dateline.network.places import neighbours
from dateline_services.web.guards import RefusalError


class Neighbour(TypedDict):
    place: Place
    sum: float
    dicos: float


class Neighbourhood(TypedDict):
    place: Place
    neighbours: list[Neighbour]


class Engine:
    """For one thread at a time. It only reads the network: a text that is resolved here teaches it nothing."""

    def __init__(self, geoparser: Geoparser, live_network: Callable[[], Network]) -> None:
        self._geoparser = geoparser
        self._live_network = live_network

    def resolve(self, document: Document) -> Resolution:
        self._geoparser.resolver.network = self._live_network()
        return self._geoparser.resolve(document)

    def neighbourhood(self, name: str, count: int) -> Neighbourhood:
        gazetteer = self._geoparser.gazetteer
        try:
            place = gazetteer.place(gazetteer.find(name))
        except DatelineError as error:
            raise RefusalError(404, str(error)) from None
        found = neighbours(self._live_network() + self._geoparser.resolver.starter, place["geonames_id"], count)
        rows = gazetteer.rows([each.geonames_id for each in found]).tolist()
        return {
            "place": place,
            "neighbours": [
                {"place": gazetteer.place(row), "sum": each.sum, "dicos": each.dicos}
                for each, row in zip(found, rows, strict=True)
                if row >= 0
            ],
        }
