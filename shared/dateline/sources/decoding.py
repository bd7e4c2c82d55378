"""Bytes to text, a block at a time, with line ends left as they are."""

import codecs
import io
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Self

from dateline.events.document import MAX_DOCUMENT_BYTES
from dateline.sources.compression import Member
from dateline.sources.expansion import BLOCK_BYTES
from dateline.sources.options import FileError

PATIENCE_SECONDS = 0.5
# What the next block may complete: a character of several bytes, or a Windows line end.
_UNFINISHED = re.compile(rb"(?:[\xc0-\xff][\x80-\xbf]{0,2}|\r)\Z")


def decode(data: bytes) -> str:
    """UTF-8 where the bytes are valid as such, and otherwise what Windows writes."""
    if data.isascii():
        return data.decode()
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, ["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""


def encoding_name(name: str) -> str:
    """Python's name for a text encoding, or a LookupError."""
    try:
        "".encode(name)
    except ValueError:
        raise LookupError(name) from None
    return codecs.lookup(name).name


def text_blocks(member: Member, encoding: str | None = None) -> Iterator[str]:
    """Lines are decoded one by one, so that a damaged line does not change how the others read."""
    if encoding in (None, "utf-8"):
        encoding = json.detect_encoding(member.stream.peek()[:4])
    blocks = iter(lambda: member.stream.read1(BLOCK_BYTES), b"")
    if encoding == "utf-8-sig":
        member.stream.read(len(codecs.BOM_UTF8))
    elif encoding != "utf-8":
        try:
            yield from codecs.iterdecode(blocks, encoding)
        except UnicodeError as error:
            raise FileError(member.name, f"not valid text ({error}); name its encoding with --encoding") from None
        return
    held = b""
    for block in blocks:
        block = held + block
        unfinished = _UNFINISHED.search(block, max(len(block) - 3, 0))
        block, held = (block[: unfinished.start()], unfinished[0]) if unfinished else (block, b"")
        yield block.decode() if block.isascii() else "".join(map(decode, block.splitlines(keepends=True)))
    if held:
        yield decode(held)


def line_blocks(blocks: Iterable[str]) -> Iterator[list[str]]:
    """The lines that each block completes. One that is over the size limit is cut a little past the limit."""
    pieces: list[str] = []
    size = 0
    for block in blocks:
        lines = io.StringIO(block, newline="").readlines()
        rest = lines.pop() if lines and not block.endswith(("\n", "\r")) else ""
        if lines and pieces:
            lines[0] = "".join(pieces) + lines[0]
            pieces, size = [], 0
        if rest and size <= MAX_DOCUMENT_BYTES:
            pieces.append(rest)
            size += len(rest)
        yield lines
    if pieces:
        yield ["".join(pieces)]


class Lines:
    """A file's lines, one at a time, for a reader that looks ahead but must not keep a slow pipe waiting."""

    def __init__(self, member: Member, encoding: str | None = None) -> None:
        self._member = member
        self._blocks = line_blocks(text_blocks(member, encoding))
        self._ready: deque[str] = deque()

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        while not self._ready:
            self._ready += next(self._blocks)
        return self._ready.popleft()

    def head(self, count: int) -> list[str]:
        """The next lines, left in place. There are fewer where the file ends or a pipe pauses."""
        while len(self._ready) < count and not (len(self._ready) > 1 and self._member.stalls(PATIENCE_SECONDS)):
            if (block := next(self._blocks, None)) is None:
                break
            self._ready += block
        return list(islice(self._ready, count))

    def stalls(self, seconds: float = 0) -> bool:
        return not self._ready and self._member.stalls(seconds)
