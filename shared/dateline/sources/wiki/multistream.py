"""Cuts a multistream dump into pieces for several workers.

Such a file is a run of bzip2 streams: the <siteinfo>, then a hundred whole pages each, then the closing tag.
"""

import bz2
import io
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import pairwise
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import IO

from dateline.sources.compression import unpack
from dateline.sources.wiki.options import Part

PIECE_BYTES = 2**24
# A piece is held in memory.
_MAX_PIECE_BYTES = 2**27
_SEARCH_BYTES = 2**23
_BLOCK_BYTES = 2**20
_STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")
_CLOSING = bz2.compress(b"</mediawiki>")


def pieces(part: Part) -> list[tuple[Part, int]]:
    """Each with its stored size. Any other kind of file is one piece."""
    if part.path is None:
        return [(part, 0)]
    size = part.path.stat().st_size
    with part.path.open("rb") as file:
        is_large_bzip2 = size > PIECE_BYTES and _STREAM_START.match(file.read(10))
        header_end = _next_pages(file, 1) if is_large_bzip2 else None
        file.seek(0)
        header = file.read(header_end or 0)
        if not header or not _opening(header, _BLOCK_BYTES).rstrip().endswith(b"</siteinfo>"):
            return [(part, size)]
        cuts = {_next_pages(file, offset) or 0 for offset in range(PIECE_BYTES, size, PIECE_BYTES)}
    bounds = list(pairwise(sorted({0, *cuts, size})))
    if any(end - start > _MAX_PIECE_BYTES for start, end in bounds):
        return [(part, size)]
    found = []
    for start, end in bounds:
        name = f"{part.name} from byte {start:,}" if start else part.name
        around = (header if start else b"", _CLOSING if end < size else b"")
        found.append((Part(name, partial(_open, name, part.path, range(start, end), around), part.path), end - start))
    return found


def _next_pages(file: IO[bytes], offset: int) -> int | None:
    """Where the next stream starts, if that is near and it opens with a page."""
    with mmap(file.fileno(), 0, access=ACCESS_READ) as stored:
        stream = _STREAM_START.search(stored, offset, offset + _SEARCH_BYTES)
        start = stream.start() if stream else 0
        return start if start and _opening(stored[start : start + _BLOCK_BYTES], 64).lstrip()[:6] == b"<page>" else None


def _opening(packed: bytes, length: int) -> bytes:
    try:
        return bz2.BZ2Decompressor().decompress(packed, length)
    except OSError:
        return b""


@contextmanager
def _open(
    name: str, path: Path, span: range, around: tuple[bytes, bytes], on_read: Callable[[int], None]
) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        file.seek(span.start)
        whole = io.BytesIO(file.read(len(span)).join(around))
    with closing(unpack(name, whole, progress=on_read)) as members:
        yield next(members).stream
