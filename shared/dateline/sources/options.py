"""How to read files, and how readers speak of what they cannot read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from dateline.errors import DocumentError
from dateline.sources.wiki.options import DumpOptions

FORMATS = ("jsonl", "json", "csv", "tsv", "parquet", "text", "lines", "html", "warc", "feed", "mediawiki")
# Prose shrinks about 4 times and markup about 20; a gzip bomb, the mildest kind, 1,000 times.
MAX_EXPANSION = 500

DateOrder = Literal["dmy", "mdy"]
OnError = Callable[[DocumentError], None]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Whatever is None is worked out from the file."""

    format: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    date_order: DateOrder | None = None
    encoding: str | None = None
    max_expansion: int = MAX_EXPANSION
    dumps: DumpOptions = field(default_factory=DumpOptions)


class FileError(DocumentError):
    """The rest of one file cannot be read. Other files are unaffected."""

    def __init__(self, name: str, cause: object) -> None:
        super().__init__(name, str(cause))

    def __str__(self) -> str:
        return ": ".join(self.args)


def at_line(name: str, line: int, cause: object) -> DocumentError:
    return DocumentError(f"{name}:{line}: {cause}")


def fail(error: DocumentError) -> None:
    raise error
