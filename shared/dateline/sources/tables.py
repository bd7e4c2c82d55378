"""CSV and TSV as people and spreadsheets save them."""

import csv
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from dateline.errors import DocumentError
from dateline.events.document import MAX_DOCUMENT_BYTES, Document
from dateline.sources.compression import Member, members
from dateline.sources.csv_records import Records
from dateline.sources.dates import evident_order
from dateline.sources.decoding import PATIENCE_SECONDS, Lines
from dateline.sources.options import FileError, OnError, ReadOptions, at_line, fail
from dateline.sources.records import column_key, layout, no_text, record_document, text_names

DELIMITERS = ",;\t|"
HEADER_WITHIN_LINES = 50
# How far to look for a date that shows whether day or month comes first.
_DATE_SAMPLE_ROWS = 1000


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


class MissingHeaderError(FileError):
    names: tuple[str, ...] = ()


def read_table(path: Path, expected: Collection[str], on_error: OnError = fail) -> Iterator[Row]:
    """Rows by header. The header is the line with one of the `expected` names; keys are as `column_key` gives them."""
    for member in members(path):
        for line, cells in _rows(member.name, Lines(member), expected, on_error):
            yield Row(line, {column_key(name): cell.strip() for name, cell in cells.items()})


def read_table_documents(member: Member, options: ReadOptions, on_error: OnError) -> Iterator[Document | None]:
    lines = Lines(member, options.encoding)
    rows = _rows(member.name, lines, text_names(options), on_error)
    try:
        first = next(rows, None)
    except MissingHeaderError as error:
        raise FileError(member.name, no_text(error.names, options)) from None
    if first is None:
        return
    try:
        columns, guesses, _ = layout(tuple(first.cells), options.text_column, options.id_column)
    except DocumentError as error:
        raise FileError(member.name, error) from None
    sample = [first]
    if (dates := (columns | guesses).get("published")) and options.date_order is None:
        size = 0
        while len(sample) < _DATE_SAMPLE_ROWS and size < MAX_DOCUMENT_BYTES and not lines.stalls(PATIENCE_SECONDS):
            if (row := next(rows, None)) is None:
                break
            sample.append(row)
            size += sum(map(len, row.cells.values()))
        options = replace(options, date_order=evident_order(row.cells[dates] for row in sample))
    for line, cells in chain(sample, rows):
        try:
            yield record_document(cells, options, cells=True)
        except DocumentError as error:
            on_error(at_line(member.name, line, error))
        if line >= sample[-1].line and lines.stalls():
            yield None


def _rows(file: str, lines: Lines, expected: Collection[str], on_error: OnError) -> Iterator[Row]:
    """Rows keyed by the header's own spelling. Empty rows and repeats of the header are left out."""
    head = lines.head(HEADER_WITHIN_LINES)
    if not any(line.strip() for line in head):
        return
    index, delimiter, header = _find_header(file, head, expected)
    names = [name.strip() for name in header]
    keys = [column_key(name) for name in names if name]
    if repeated := next((key for key in map(column_key, expected) if keys.count(key) > 1), None):
        raise FileError(f"{file}:{index + 1}", f"two columns are called `{repeated}`; rename one")
    columns = _distinct(names)
    places = {column_key(name): place for place, name in enumerate(names)}
    needed = next(places[key] for key in map(column_key, expected) if key in places)
    spaced = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
    for line, cells in Records(islice(lines, index + 1, None), index + 1, delimiter, len(names), spaced):
        if isinstance(cells, str):
            on_error(at_line(file, line, cells))
        elif any(map(str.strip, cells)) and [cell.strip("\ufeff ") for cell in cells] != names:
            if len(names) == 1:
                cells = [delimiter.join(cells)]
            if any(map(str.strip, cells[len(names) :])):
                cause = f"{len(cells)} cells under {len(names)} columns; quote any cell that has a {delimiter!r}"
                on_error(at_line(file, line, cause))
                continue
            if len(cells) <= needed:
                on_error(at_line(file, line, f"the row ends before the column `{names[needed]}`"))
                continue
            cells += [""] * (len(names) - len(cells))
            named = zip(columns, names, cells, strict=False)
            yield Row(line, {column: cell for column, name, cell in named if name or cell})


def _find_header(name: str, head: list[str], expected: Collection[str]) -> tuple[int, str, list[str]]:
    wanted = set(map(column_key, expected))
    splits = [
        (index, delimiter, next(csv.reader([line[: 2**16].rstrip("\r\n")], delimiter=delimiter), []))
        for index, line in enumerate(head)
        for delimiter in DELIMITERS
    ]
    splits = [(index, mark, [re.sub(r'^(\s+)"(.*)"\s*$', r"\1\2", c) for c in cells]) for index, mark, cells in splits]
    found = [split for split in splits if wanted.intersection(map(column_key, split[2]))]
    if found:
        # A title above the header may be the very word that is looked for, but it stands alone in its row.
        return next((split for split in found if _filled(split[2]) > 1 and split[0] <= found[0][0] + 3), found[0])
    first = next(index for index, line in enumerate(head) if line.strip())
    _, _, cells = max((split for split in splits if split[0] == first), key=lambda split: _filled(split[2]))
    choices = " or ".join(f"`{column}`" for column in list(expected)[:4])
    error = MissingHeaderError(name, f"no header with {choices} in the first {HEADER_WITHIN_LINES} lines")
    error.names = tuple(cells)
    raise error


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _distinct(names: list[str]) -> list[str]:
    columns: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        column = name or f"column_{number}"
        while column in columns:
            column += f"_{number}"
        columns[column] = None
    return list(columns)
