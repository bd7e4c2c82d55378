"""A record of a JSON, CSV or Parquet file as a document: which field is which, and what passes through."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

from dateline.errors import DocumentError
from dateline.events.document import Document, as_document
from dateline.sources.dates import timestamp
from dateline.sources.options import ReadOptions

FIELDS = frozenset(Document.__struct_fields__)
TEXT_NAMES = ("text", "full_text", "body", "content", "article")
# These are guesses, so the column also stays in the metadata, and a value that does not fit is no error.
SYNONYMS = {
    "title": ("headline",),
    "url": ("link",),
    "language": ("lang",),
    "published": ("published_at", "publishedat", "pubdate", "date", "created_at"),
}
_STRUCTURED = {"metadata": dict, "sentences": list, "mentions": list, "links": list}
_BOOLEANS = {"true": True, "yes": True, "y": True, "1": True, "false": False, "no": False, "n": False, "0": False}


def column_key(name: str) -> str:
    """Names that differ only in case, spacing or hyphens name the same column."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def text_names(options: ReadOptions) -> tuple[str, ...]:
    return (options.text_column,) if options.text_column else TEXT_NAMES


def record_document(record: dict[str, Any], options: ReadOptions, *, cells: bool = False) -> Document:
    """`cells` says that the values come from a table, where numbers, truth and lists may be written as text."""
    if not cells and record.keys() <= FIELDS and not (options.text_column or options.id_column):
        fields = record
    else:
        fields = _rename(record, options, cells)
    if (published := fields.get("published")) is not None:
        fields["published"] = timestamp(published, options.date_order) if published != "" else None
    if type(fields.get("revision", 0)) is not int:
        fields["revision"] = _whole(fields["revision"])
    if type(fields.get("id")) is float:
        fields["id"] = _whole(fields["id"])
    return as_document(fields)


def _whole(value: object) -> object:
    """pandas and spreadsheets write 3 as 3.0. What may be 1.200 for twelve hundred, or was rounded, is left to fail."""
    if isinstance(value, str) and (match := re.fullmatch(r"(-?\d{1,19})(?:[.,]00?)?", value)):
        return int(match[1])
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


@lru_cache(maxsize=256)
def layout(
    names: tuple[str, ...], text_column: str | None, id_column: str | None
) -> tuple[dict[str, str], dict[str, str], list[str]]:
    """The column of each field, the column guessed for each field that has none, and the columns that pass through."""
    by_key = {column_key(name): name for name in reversed(names)} | {name: name for name in names}
    named = {
        field: column if column in names else by_key.get(column_key(column))
        for field, column in (("text", text_column), ("id", id_column))
        if column
    }
    if id_column and named["id"] is None:
        raise DocumentError(f"there is no `{id_column}` for --id-column; the fields are {listed(names)}")
    if not text_column:
        named["text"] = next((by_key[name] for name in TEXT_NAMES if name in by_key), None)
    columns = {field: by_key[field] for field in FIELDS - named.keys() if field in by_key}
    columns = {field: name for field, name in columns.items() if name != named["text"]}
    columns |= {field: name for field, name in named.items() if name is not None}
    guesses = {
        field: by_key[name]
        for field, synonyms in SYNONYMS.items()
        for name in reversed(synonyms)
        if name in by_key and field not in columns
    }
    taken = set(columns.values())
    return columns, guesses, [name for name in names if name not in taken]


def listed(names: tuple[str, ...]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:12]) + (", ..." if len(names) > 12 else "")


def no_text(names: tuple[str, ...], options: ReadOptions) -> str:
    return f"there is no `{options.text_column or 'text'}` among {listed(names)}; name the text with --text-column"


def _rename(record: dict[str, Any], options: ReadOptions, cells: bool) -> dict[str, Any]:
    columns, guesses, others = layout(tuple(record), options.text_column, options.id_column)
    fields = {field: record[name] for field, name in columns.items()}
    passed = {name: record[name] for name in others}
    if cells:
        _read_cells(fields, passed)
    if "text" not in fields and not fields.get("deleted"):
        raise DocumentError(no_text(tuple(record), options))
    for field, name in guesses.items():
        if field == "published":
            with suppress(DocumentError):
                fields[field] = timestamp(record[name], options.date_order) if record[name] else None
        elif isinstance(record[name], str):
            fields[field] = record[name] or None
    given = fields.get("metadata") or {}
    if passed and isinstance(given, dict):
        fields["metadata"] = passed | given
    return fields


def _read_cells(fields: dict[str, Any], passed: dict[str, Any]) -> None:
    for field, cell in list(fields.items()):
        if field == "text" or not isinstance(cell, str):
            continue
        value: Any = cell.strip()
        if not value:
            value = None
        elif field == "deleted":
            value = _BOOLEANS.get(value.lower(), value)
        elif field in _STRUCTURED:
            try:
                value = msgspec.json.decode(value, type=_STRUCTURED[field])
            except (msgspec.DecodeError, RecursionError):
                # A count of "mentions" or a list of web "links" only shares the name.
                passed[field], value = cell, None
        fields[field] = value
