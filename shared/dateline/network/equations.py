"""The measures of Spitz, Geiß and Gertz (2016), from the stored sums."""

import numpy as np

from dateline.arrays import Array


def dicos(sums: Array, totals_v: Array, totals_w: Array) -> Array:
    """The cosine that the text of Spitz et al. defines in section 3.1, where `sums` is S[v,w].

    Their Equation 2 as printed is the same with, in its place, the sums from v and w to the neighbours they share.
    """
    return np.asarray(sums / np.sqrt(totals_v * totals_w))


def directed_weights(dicos: Array, strengths: Array | float) -> Array:
    """Equation 3 of Spitz et al. The strength of an edge's source is the sum of dicos over its edges."""
    return np.asarray(dicos / strengths)
