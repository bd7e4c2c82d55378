"""A table that changes: large runs on disk under ever smaller runs of recent changes, all to be added up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from dateline.arrays import Array
from dateline.network.runs import Run, total

LAST_ROW = 2**64 - 1
# A run is merged with those above it once they reach this share of its size. Reads then visit few runs, and a cell
# is rewritten few times: both grow with the logarithm of the table's size.
_MERGE_SHARE = 1 / 4
_PIECE_CELLS = 2**20


@dataclass(frozen=True)
class Layers:
    """Immutable, so a reader keeps a consistent view while changes arrive. The oldest run comes first."""

    runs: tuple[Run, ...] = ()

    @property
    def cells(self) -> int:
        return sum(map(len, self.runs))

    @property
    def stored(self) -> tuple[Run, ...]:
        return tuple(run for run in self.runs if run.file)

    @property
    def unsaved(self) -> "Layers":
        return Layers(tuple(run for run in self.runs if not run.file))

    def plus(self, change: Run) -> "Layers":
        if not len(change):
            return self
        runs = (*self.unsaved.runs, change)
        kept = unmerged_count(runs, len(runs) - 1)
        return Layers(tuple(filter(len, (*self.stored, *runs[:kept], total(runs[kept:])))))

    def get(self, rows: Array, columns: Array, width: int = 1) -> Array:
        """A matrix with the cell at row `rows[i] + k` and column `columns[i]` in place `[i, k]`."""
        if len(rows) != len(columns):
            raise ValueError(f"the arrays must be equally long, not {len(rows)} and {len(columns)}")
        out = np.zeros((len(rows), width), np.int64)
        rows, columns = np.array(rows, np.uint64), np.array(columns, np.uint32)
        for run in self.runs:
            run.add_cells_to(out, rows, columns)
        return out

    def between(self, first: int, last: int) -> "Layers":
        return Layers(tuple(filter(len, (run.between(first, last) for run in self.runs))))

    def pieces(self) -> Iterator[Run]:
        """The whole table, added up, in order, a few rows at a time."""
        cuts = {int(run.rows[row]) for run in self.runs for row in _cuts(run)}
        firsts = sorted(cuts | {0})
        for first, following in zip(firsts, [*firsts[1:], LAST_ROW + 1], strict=True):
            if len(piece := total(self.between(first, following - 1).runs)):
                yield piece


def unmerged_count(runs: Sequence[Run], at_most: int) -> int:
    """How many of the oldest runs stay as they are, when those from `at_most` on are merged in any case."""
    kept, above = at_most, sum(map(len, runs[at_most:]))
    while kept and above >= _MERGE_SHARE * len(runs[kept - 1]):
        kept -= 1
        above += len(runs[kept])
    return kept


def _cuts(run: Run) -> Array:
    return run.starts.searchsorted(np.arange(_PIECE_CELLS, len(run), _PIECE_CELLS), "right") - 1
