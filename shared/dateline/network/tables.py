"""Where each kind of sum stands in the one table that holds them all. The top three bits of a row say which kind.

| Kind       | Row                | Column                  | Value                  |
|------------|--------------------|-------------------------|------------------------|
| edges      | the lower place id | the higher place id     | S[v,w], in fixed point |
| totals     | high or low part   | place id                | S[v], in fixed point   |
| counts     | one                | DOCUMENTS or SIGHTINGS  | how many               |
| links      | text and voice     | place id, or ALL_PLACES | sightings              |
| publishers | publisher          | place id                | sightings              |
| subjects   | subject            | place id                | sightings              |
"""

import math

import numpy as np

from dateline.arrays import Array

SCALE = 2**32
# Equation 1 of Spitz et al., squared, for each distance in sentences at which it does not round to zero.
SQUARED_WEIGHTS = np.array([round(SCALE * math.exp(-distance)) for distance in range(23)])
# A hub's total is far larger than any one edge, so it is kept in two cells: the weights' high and low bits.
LOW_BITS = 16

LAST_EDGE_ROW = 2**32 - 1
TOTALS, COUNTS, LINKS, PUBLISHERS, SUBJECTS = (kind << 61 for kind in range(1, 6))
DOCUMENTS, SIGHTINGS = 0, 1
ALL_PLACES = 0
# Publishers are hashed to this many voices, which bounds the cost of reading a text that all of them use.
VOICES = 16


def keyed_rows(kind: int, keys: Array) -> Array:
    """Every key has VOICES consecutive rows to itself. This is the first."""
    return np.asarray(keys, np.uint64) & np.uint64(2**61 - VOICES) | np.uint64(kind)


def joined_totals(high: Array, low: Array) -> Array:
    return np.asarray(high * (2**LOW_BITS / SCALE) + low / SCALE)
