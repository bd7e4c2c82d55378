"""What the models are trained from, besides the fully labelled corpora."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from dateline.evaluation.corpus import LabelledDocument, read_corpus
from dateline.events.document import Document
from dateline.sources import read_documents
from dateline.sources.compression import open_file
from dateline.sources.options import at_line
from dateline.sources.tables import read_table
from dateline.tagging.events.teacher import Parse


class Taught(Parse):
    """A line of the teacher's file."""

    id: str


@dataclass(frozen=True)
class Material:
    """`text` gives word statistics and, where it has links, the starter network. `partial` marks only some toponyms.

    A translation has the id of a taught text up to its last colon, as "story:deu" has that of "story:eng".
    """

    taught: Sequence[Taught]
    text: Sequence[Document]
    translations: Sequence[Document]
    partial: Sequence[Sequence[LabelledDocument]]
    entities: Path
    people: Sequence[str]

    @classmethod
    def read(
        cls, teacher: Path, text: Sequence[Path], translations: Sequence[Path], partial: Sequence[Path], entities: Path
    ) -> "Material":
        rows = (cells for _, cells in read_table(entities, ["name", "type"]))
        return cls(
            list(_taught(teacher)),
            list(read_documents(text)),
            list(read_documents(translations)) if translations else [],
            [list(read_corpus(path)) for path in partial],
            entities,
            [cells["name"] for cells in rows if cells.get("type", "").upper().startswith("PER") and cells["name"]],
        )


def part_of(key: str, parts: int) -> int:
    """The same part on every run and machine."""
    return zlib.crc32(key.encode(errors="replace")) % parts


def fold_of(labelled: LabelledDocument, folds: int) -> int:
    """Each publisher lies within one fold."""
    return part_of(labelled.document.source or labelled.document.id, folds)


def _taught(path: Path) -> Iterator[Taught]:
    with open_file(path) as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield msgspec.json.decode(line, type=Taught)
            except msgspec.DecodeError as error:
                raise at_line(str(path), number, f"not a teacher's parse: {error}") from None
