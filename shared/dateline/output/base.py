"""What all writers share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import IO, Self

from dateline.events.document import Document
from dateline.events.resolution import Place, Resolution

TOPONYM_FIELDS = ("start", "end", "text", "kind", "match", "confidence", "method")
PLACE_FIELDS = tuple(Place.__annotations__)


class Writer(ABC):
    """Each batch is flushed, so that a reader at the other end of a pipe does not wait for the next."""

    opening = b""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream

    def __enter__(self) -> Self:
        self.stream.write(self.opening)
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        # An interrupted run, the usual end of a live stream, still leaves a whole file.
        if failure is None or not issubclass(failure, OSError):
            self.stream.write(self.closing())
            self.stream.flush()

    def write(self, documents: Sequence[Document], resolutions: Sequence[Resolution]) -> None:
        self.stream.write(self.render(documents, resolutions))
        self.stream.flush()

    @abstractmethod
    def render(self, documents: Sequence[Document], resolutions: Sequence[Resolution]) -> bytes: ...

    def closing(self) -> bytes:
        return b""


def place_label(place: Place) -> str:
    """Such as "Paris, Texas, US"."""
    division = place["admin1"] if place["admin1"] != place["name"] else None
    return ", ".join(filter(None, (place["name"], division, place["country"])))
