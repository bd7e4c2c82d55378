"""What a learned model knows of each of its examples."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from dateline.arrays import Array


class Features:
    """The named rows of one matrix, which has a column for each example.

    Whole blocks are joined and picked at once, because for a short text the number of NumPy calls is the cost.
    """

    def __init__(self, names: tuple[str, ...], matrix: Array) -> None:
        self.names, self.matrix = names, matrix

    @classmethod
    def of(cls, **rows: Array) -> "Features":
        return cls(tuple(rows), np.array(list(rows.values()), np.float32))

    @classmethod
    def of_records(cls, records: Array) -> "Features":
        """From an array with the type that `record_of` gives."""
        names = records.dtype.names or ()
        return cls(names, records.view(np.float32).reshape(-1, len(names)).T)

    @classmethod
    def joined(cls, *blocks: "Features") -> "Features":
        """More features of the same examples."""
        names = sum([block.names for block in blocks], ())
        return cls(names, np.concatenate([block.matrix for block in blocks], dtype=np.float32))

    @classmethod
    def stacked(cls, parts: Sequence["Features"]) -> "Features":
        """More examples with the same features."""
        return cls(parts[0].names, np.concatenate([part.matrix for part in parts], axis=1))

    def __getitem__(self, name: str) -> Array:
        row: Array = self.matrix[self.names.index(name)]
        return row

    def positions(self, names: tuple[str, ...]) -> Array:
        return _positions(self.names, names)

    def rows(self, names: tuple[str, ...]) -> Array:
        return self.matrix.take(self.positions(names), axis=0)

    def take(self, examples: Array) -> "Features":
        return Features(self.names, self.matrix.take(examples, axis=1))


def record_of(*names: str) -> np.dtype[np.void]:
    """The type in which a kernel writes features by name."""
    return np.dtype([(name, np.float32) for name in names])


@lru_cache
def _positions(names: tuple[str, ...], wanted: tuple[str, ...]) -> Array:
    position = {name: index for index, name in enumerate(names)}
    return np.array([position[name] for name in wanted])
