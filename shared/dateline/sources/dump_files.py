"""Hands MediaWiki dumps to their reader. The parts of a run go together, for redirects lead from one to another."""

from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path

from dateline.events.document import Document
from dateline.sources.compression import Member, members, open_file
from dateline.sources.formats import format_by_name, format_of
from dateline.sources.options import FileError, OnError, ReadOptions
from dateline.sources.wiki.options import Part


def is_dump(path: Path, options: ReadOptions | None = None) -> bool:
    """Whether the path is a file, and not a pipe, that holds MediaWiki XML."""
    options = options or ReadOptions()
    if (options.format or format_by_name(path.name)) not in (None, "mediawiki") or not path.is_file():
        return False
    try:
        with closing(members(path)) as files:
            return (member := next(files, None)) is not None and format_of(member, options) == "mediawiki"
    except FileError:
        return False


def read_dump_files(paths: Sequence[Path], options: ReadOptions, on_error: OnError) -> Iterator[Document]:
    from dateline.sources.wiki.dumps import read_dumps

    parts = [Part(str(path), partial(open_file, path, options.max_expansion), path) for path in paths]
    return read_dumps(parts, options.dumps, on_error)


def read_dump_stream(member: Member, options: ReadOptions, on_error: OnError) -> Iterator[Document]:
    from dateline.sources.wiki.dumps import read_dumps

    return read_dumps([Part(member.name, lambda on_read: nullcontext(member.stream))], options.dumps, on_error)
