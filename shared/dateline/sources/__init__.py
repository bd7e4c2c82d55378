"""Documents from files, folders, archives and pipes."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from dateline.events.document import Document
from dateline.sources.batches import batched
from dateline.sources.compression import Member, is_hidden, members
from dateline.sources.dump_files import is_dump, read_dump_files
from dateline.sources.expansion import Progress
from dateline.sources.formats import read_member
from dateline.sources.options import FileError, OnError, ReadOptions, fail

__all__ = ["ReadOptions", "batched", "is_dump", "list_files", "read_batches", "read_documents"]

_DEFAULTS = ReadOptions()


def read_documents(
    paths: Sequence[Path], options: ReadOptions = _DEFAULTS, on_error: OnError = fail, progress: Progress | None = None
) -> Iterator[Document]:
    """No paths, or "-", is standard input. `progress` is told how many bytes of the files each read took."""
    return filter(None, _read(paths, options, on_error, progress))


def read_batches(
    paths: Sequence[Path], options: ReadOptions = _DEFAULTS, on_error: OnError = fail, progress: Progress | None = None
) -> Iterator[list[Document]]:
    """As `batched(read_documents(...))`, but a batch also ends where a pipe has nothing more for the moment."""
    return batched(_read(paths, options, on_error, progress))


def list_files(paths: Sequence[Path], on_error: OnError = fail) -> list[Path]:
    """The paths, with each folder replaced by the visible files under it, in the order of their names."""
    files = []
    for path in [Path(path) for path in paths] or [Path("-")]:
        if str(path) == "-" or not path.is_dir():
            files.append(path)
            continue
        found = []
        for folder, folders, names in os.walk(path, onerror=lambda e: on_error(FileError(e.filename, e.strerror))):
            folders[:] = [name for name in folders if not is_hidden(name)]
            found += [Path(folder, name) for name in names if not is_hidden(name)]
        files += sorted(file for file in found if file.is_file())
    return files


def _read(
    paths: Sequence[Path], options: ReadOptions, on_error: OnError, progress: Progress | None
) -> Iterator[Document | None]:
    listed = list_files(paths, on_error)
    dumps = [path for path in listed if is_dump(path, options)]
    others = set(listed) - set(dumps)
    for path in listed:
        if path not in others:
            if dumps:
                yield from read_dump_files(dumps, options, on_error)
                dumps = []
            continue
        with closing(members(path, options.max_expansion, progress)) as files:
            while member := _next_member(files, on_error):
                try:
                    yield from read_member(member, options, on_error)
                except FileError as error:
                    on_error(error)


def _next_member(files: Iterator[Member], on_error: OnError) -> Member | None:
    try:
        return next(files, None)
    except FileError as error:
        on_error(error)
        return None
