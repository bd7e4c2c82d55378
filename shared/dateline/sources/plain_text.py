"""Plain text: a whole file as one document, or each line as one."""

import os
import time
from collections.abc import Iterable, Iterator
from itertools import chain

from dateline.errors import DocumentError
from dateline.events.document import MAX_TEXT_CHARACTERS, Document, as_document
from dateline.sources.compression import Member
from dateline.sources.decoding import line_blocks, text_blocks
from dateline.sources.json_files import json_documents
from dateline.sources.options import FileError, OnError, ReadOptions, at_line

# A pipe that stays open this long after its first text is a live stream, such as `tail -f`.
LIVE_AFTER_SECONDS = 2.0


def read_text(member: Member, options: ReadOptions, on_error: OnError) -> Iterator[Document | None]:
    may_be_live = options.format is None and member.pipe is not None
    typed = may_be_live and os.isatty(member.pipe or 0)
    deadline = time.monotonic() + (0 if typed else LIVE_AFTER_SECONDS)
    blocks = text_blocks(member, options.encoding)
    pieces, size = [], 0
    for block in blocks:
        pieces.append(block)
        size += len(block)
        if size > MAX_TEXT_CHARACTERS:
            raise FileError(
                member.name,
                f"the text is over the limit of {MAX_TEXT_CHARACTERS:,} characters; "
                "if each line is a document, give --input-format lines",
            )
        if may_be_live and member.stalls(deadline - time.monotonic()):
            yield from _lines(chain(pieces, blocks), member, options, on_error)
            return
    text = "".join(pieces)
    if text.strip():
        yield as_document(Document(text=text, metadata=file_metadata(member)))


def read_lines(member: Member, options: ReadOptions, on_error: OnError) -> Iterator[Document | None]:
    return _lines(text_blocks(member, options.encoding), member, options, on_error)


def file_metadata(member: Member) -> dict[str, str]:
    """A file's name is no id, for two folders may both have a story.txt, but it tells results apart."""
    return {"file": os.fsencode(member.name).decode(errors="replace")} if member.is_file else {}


def _lines(blocks: Iterable[str], member: Member, options: ReadOptions, on_error: OnError) -> Iterator[Document | None]:
    number = 0
    for lines in line_blocks(blocks):
        for line in lines:
            number += 1
            if options.format is None and line.lstrip().startswith("{"):
                yield from json_documents(line, member.name, number, options, on_error)
            elif not line.isspace():
                try:
                    yield as_document(Document(text=line.rstrip("\r\n"), metadata={"line": number}))
                except DocumentError as error:
                    on_error(at_line(member.name, number, error))
        if member.stalls():
            yield None
