"""Gets a resolution for each labelled document: from a geoparser, or from a file of any geoparser's output."""

from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec

from dateline.errors import DocumentError
from dateline.evaluation.corpus import LabelledDocument, json_lines
from dateline.events.document import Document
from dateline.events.resolution import Toponym
from dateline.sources.options import OnError, fail

if TYPE_CHECKING:
    from dateline.geoparser import Geoparser


class _Place(msgspec.Struct):
    lat: float
    lon: float
    geonames_id: int | None = None
    name: str | None = None
    country: str | None = None
    admin1: str | None = None


class _Alternative(msgspec.Struct):
    place: _Place


class _Toponym(msgspec.Struct):
    start: Annotated[int, msgspec.Meta(ge=0)]
    end: Annotated[int, msgspec.Meta(ge=0)]
    place: _Place | None = None
    match: str | None = None
    confidence: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    alternatives: list[_Alternative] | None = None


class _Resolution(msgspec.Struct):
    """The least that another geoparser's output must have."""

    id: str | int
    toponyms: list[_Toponym]


def resolved(
    geoparser: "Geoparser", corpus: Iterable[LabelledDocument], *, given_spans: bool = False
) -> Iterator[tuple[LabelledDocument, list[Toponym]]]:
    to_resolve, to_pair = tee(corpus)
    documents = (_unlabelled(labelled.with_spans() if given_spans else labelled.document) for labelled in to_resolve)
    for labelled, resolution in zip(to_pair, geoparser.resolve(documents), strict=True):
        yield labelled, resolution["toponyms"]


def read_resolutions(path: Path, on_error: OnError = fail) -> dict[str, list[Toponym]]:
    """The toponyms of each document, by its id."""

    def parse(line: str) -> _Resolution:
        try:
            return msgspec.json.decode(line, type=_Resolution)
        except (msgspec.DecodeError, RecursionError) as error:
            raise DocumentError(f"not a resolution: {error}") from None

    return {str(each.id): msgspec.to_builtins(each.toponyms) for each in json_lines(path, parse, on_error)}


def _unlabelled(document: Document) -> Document:
    """A wiki page's title or links would give its places away."""
    return msgspec.structs.replace(document, title=None, url=None, links=None)
