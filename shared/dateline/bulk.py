"""Resolves a stream of batches into a writer, with any number of processes."""

import gc
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from io import BytesIO
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from dateline.events.document import Document
from dateline.events.resolution import Resolution
from dateline.output.base import Writer
from dateline.output.json_lines import JsonLinesWriter
from dateline.parallel import ordered_map

if TYPE_CHECKING:
    from dateline.geoparser import Geoparser


def resolve_into(output: Writer, batches: Iterable[list[Document]], options: Mapping[str, Any], workers: int) -> None:
    """`options` are those of `Geoparser`."""
    unwritten: deque[list[Document]] = deque()

    def remembered() -> Iterator[list[Document]]:
        for batch in batches:
            unwritten.append(batch)
            yield batch

    # JSON Lines need nothing but the resolutions, so workers render them, and bytes cross between processes.
    work = _json_lines if isinstance(output, JsonLinesWriter) else _resolutions
    with closing(ordered_map(partial(_geoparser, options), work, remembered(), workers)) as results:
        # A bad option fails here, before any output.
        first: list[Any] = list(islice(results, 1))
        with output:
            for result in chain(first, results):
                documents = unwritten.popleft()
                if isinstance(result, bytes):
                    output.stream.write(result)
                    output.stream.flush()
                else:
                    output.write(documents, result)


def _geoparser(options: Mapping[str, Any]) -> "Geoparser":
    # Only here, so that a process that merely feeds its workers need not load Numba first.
    from dateline.geoparser import Geoparser

    geoparser = Geoparser(**options)
    # Numba's many objects would otherwise be walked again by every full collection.
    gc.freeze()
    return geoparser


def _resolutions(geoparser: "Geoparser", documents: list[Document]) -> bytes | list[Resolution]:
    return geoparser.resolve_batch(documents)


def _json_lines(geoparser: "Geoparser", documents: list[Document]) -> bytes | list[Resolution]:
    return JsonLinesWriter(BytesIO()).render(documents, geoparser.resolve_batch(documents))
