"""Lines into CSV records, going on past a broken one."""

import csv
from collections import deque
from collections.abc import Iterator

from dateline.events.document import MAX_DOCUMENT_BYTES

# After an unclosed quote the lines that it swallowed are read again, but only this often, to keep the time linear.
_MAX_REREADS = 10

csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))


class Records:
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
