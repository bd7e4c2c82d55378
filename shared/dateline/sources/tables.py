"""CSV and TSV as people and spreadsheets save them."""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from dateline.errors import DocumentError
from dateline.events.document import MAX_DOCUMENT_BYTES, Document
from dateline.sources.compression import Member, members
from dateline.sources.dates import evident_order
from dateline.sources.decoding import line_blocks, text_blocks
from dateline.sources.options import FileError, OnError, ReadOptions, at_line, fail
from dateline.sources.records import column_key, layout, no_text, record_document, text_names

DELIMITERS = ",;\t|"
HEADER_WITHIN_LINES = 50
# How far to look for a date that shows whether day or month comes first.
_DATE_SAMPLE_ROWS = 1000
# After an unclosed quote the lines that it swallowed are read again, but only this often, to keep the time linear.
_MAX_REREADS = 10

csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


class MissingHeaderError(FileError):
    names: tuple[str, ...] = ()


def read_table(path: Path, expected: Collection[str], on_error: OnError = fail) -> Iterator[Row]:
    """Rows by header. The header is the line with one of the `expected` names; keys are as `column_key` gives them."""
    for member in members(path):
        for line, cells in table_rows(member, expected, on_error):
            yield Row(line, {column_key(name): cell.strip() for name, cell in cells.items()})


def read_table_documents(member: Member, options: ReadOptions, on_error: OnError) -> Iterator[Document]:
    rows = table_rows(member, text_names(options), on_error, options.encoding)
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
        for row in islice(rows, _DATE_SAMPLE_ROWS):
            sample.append(row)
            if (size := size + sum(map(len, row.cells.values()))) > MAX_DOCUMENT_BYTES:
                break
        options = replace(options, date_order=evident_order(row.cells[dates] for row in sample))
    for line, cells in chain(sample, rows):
        try:
            yield record_document(cells, options, cells=True)
        except DocumentError as error:
            on_error(at_line(member.name, line, error))


def table_rows(
    member: Member, expected: Collection[str], on_error: OnError = fail, encoding: str | None = None
) -> Iterator[Row]:
    """Rows keyed by the header's own spelling. Empty rows and repeats of the header are left out."""
    lines = chain.from_iterable(line_blocks(text_blocks(member, encoding)))
    head = list(islice(lines, HEADER_WITHIN_LINES))
    if not any(line.strip() for line in head):
        return
    index, delimiter, header = _find_header(member.name, head, expected)
    names = [name.strip() for name in header]
    keys = [column_key(name) for name in names if name]
    if repeated := next((key for key in map(column_key, expected) if keys.count(key) > 1), None):
        raise FileError(f"{member.name}:{index + 1}", f"two columns are called `{repeated}`; rename one")
    columns = _distinct(names)
    spaced = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
    body = chain(head[index + 1 :], lines)
    for line, cells in _Records(body, index + 1, delimiter, len(names), spaced):
        if isinstance(cells, str):
            on_error(at_line(member.name, line, cells))
        elif any(map(str.strip, cells)) and [cell.strip("\ufeff ") for cell in cells] != names:
            if len(names) == 1:
                cells = [delimiter.join(cells)]
            if any(map(str.strip, cells[len(names) :])):
                cause = f"{len(cells)} cells under {len(names)} columns; quote any cell that has a {delimiter!r}"
                on_error(at_line(member.name, line, cause))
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


class _Records:
    """Each record's first line, with its cells or the reason why it has none."""

    def __init__(self, lines: Iterator[str], line: int, delimiter: str, width: int, spaced: bool) -> None:
        self._lines, self._line, self._delimiter, self._width, self._spaced = lines, line, delimiter, width, spaced
        self._again: deque[str] = deque()
        self._taken: list[str] = []
        self._size = self._reread = 0

    def __iter__(self) -> Iterator[tuple[int, list[str] | str]]:
        feed = iter(self._next_line, None)
        while True:
            try:
                for cells in csv.reader(feed, delimiter=self._delimiter, strict=True, skipinitialspace=self._spaced):
                    yield self._finish(), cells
                return
            except csv.Error:
                outcome = self._recover()
                yield self._finish(), outcome
                feed = iter(self._next_line, None)

    def _next_line(self) -> str | None:
        line = self._again.popleft() if self._again else next(self._lines, None)
        if line is not None:
            self._taken.append(line)
            self._size += len(line)
            if self._size > MAX_DOCUMENT_BYTES:
                raise csv.Error
        return line

    def _finish(self) -> int:
        first = self._line + 1
        self._line += len(self._taken)
        self._taken, self._size = [], 0
        return first

    def _recover(self) -> list[str] | str:
        first, *swallowed = self._taken
        self._reread += len(swallowed)
        if self._reread > _MAX_REREADS * (self._line + len(self._taken) + len(self._again)):
            return f"a quote is not closed, which spoils this line and the next {len(swallowed):,}"
        self._again.extendleft(reversed(swallowed))
        self._taken = [first]
        if len(first) > MAX_DOCUMENT_BYTES:
            return f"the row is over the limit of {MAX_DOCUMENT_BYTES:,} bytes"
        # Much TSV is written without any quoting, so that a quotation mark is only text.
        if self._delimiter == "\t" and first.count("\t") == self._width - 1:
            return first.rstrip("\r\n").split("\t")
        if self._size > MAX_DOCUMENT_BYTES:
            return f"a quote is not closed within the limit of {MAX_DOCUMENT_BYTES:,} bytes"
        return 'a quote is not closed, or one inside a quoted cell is not doubled ("")'
