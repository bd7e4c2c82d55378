"""Chooses the sources of a gazetteer and compiles them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from dateline.errors import DatelineError
from dateline.gazetteer.compiler.compile import compile_gazetteer
from dateline.gazetteer.gazetteer import Gazetteer
from dateline.gazetteer.records import Record
from dateline.gazetteer.sources.default import default_records
from dateline.gazetteer.sources.geonames import PASSED_OVER, OnError, geonames_records


def _stop(error: DatelineError) -> None:
    raise error


def build_gazetteer(paths: Sequence[Path], out: Path, on_error: OnError = _stop) -> Gazetteer:
    """Compile files, and folders of them. Rows and files that cannot be used go to `on_error`."""
    files = [file for path in paths for file in _files(path, out)]
    compile_gazetteer((record for file in files for record in _records(file, on_error)), out)
    return Gazetteer(out)


def build_default(out: Path) -> None:
    compile_gazetteer(default_records(), out)


def build_overlay(base: Gazetteer, tables: Sequence[Path], out: Path) -> None:
    raise DatelineError("tables of places cannot be read yet")


def _files(path: Path, out: Path) -> list[Path]:
    if not path.exists():
        raise DatelineError(f"{path} does not exist")
    if not path.is_dir():
        return [] if PASSED_OVER.match(path.name) else [path]
    inside = (child for child in sorted(path.iterdir()) if child.resolve() != out.resolve())
    return [file for child in inside if not PASSED_OVER.match(child.name) for file in _files(child, out)]


def _records(file: Path, on_error: OnError) -> Iterator[Record]:
    return geonames_records(file, on_error)
