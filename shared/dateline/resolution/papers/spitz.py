"""Disambiguation by the location network (Spitz et al., section 5)."""

from collections.abc import Callable

import numpy as np

from dateline.arrays import Array
from dateline.network import Network
from dateline.network.contributions import ranges
from dateline.resolution.field import Field
from dateline.resolution.papers.confidence import Scores
from dateline.tagging.alternations import Alternation

# In a document with more seeds, a name is compared with those nearest to it, which keeps the work linear.
MAX_SEEDS = 128
_CANDIDATES_AT_ONCE = 2048
_SHORTENS = np.isin(np.arange(len(Alternation)), (Alternation.TYPE, Alternation.DIRECTION, Alternation.COMMA_SPLIT))


def wlnd(field: Field, network: Network) -> Scores:
    """A seed gets its one place. Another name gets none if it has no candidate, no seed, or no edge to any seed."""
    field = looked_up(field)
    seed = is_seed(field)
    score = tie_to_seeds(field, network, np.flatnonzero(~seed & (network.totals(field.ids) > 0)))
    return Scores(field, score + seed, np.log1p(1000 * score), {"seed": seed * 1.0, "network": score})


def tie_to_seeds(field: Field, network: Network, candidates: Array) -> Array:
    """Spitz et al., Equation 5: the sum of the edge weights between a candidate and the seeds."""
    return sum_over_seeds(field, candidates, lambda place, seed: network.dicos(field.ids[place], field.ids[seed]))


def looked_up(field: Field) -> Field:
    """Section 5.1. A part of a name matches only if the whole does not: "South Africa" is not "Africa"."""
    partial = _SHORTENS[field.candidates["alternation"]]
    return field.only(~partial | (field.totals(~partial) == 0)[field.name_of])


def is_seed(field: Field) -> Array:
    """Section 5.1. For each candidate, whether it is its name's only one."""
    return np.asarray((np.diff(field.candidate_starts) == 1)[field.name_of])


def sum_over_seeds(field: Field, candidates: Array, measure: Callable[[Array, Array], Array]) -> Array:
    """For each of the given candidates, the sum of a measure between it and its document's seeds; for others 0."""
    document_of = field.document_of[field.name_of]
    seeds = np.flatnonzero(is_seed(field))
    # The seeds are a set of places: "U.S." and "USA" count once.
    seeds = np.sort(seeds[np.unique(document_of[seeds] << 32 | field.rows[seeds], return_index=True)[1]])
    seed_starts = document_of[seeds].searchsorted(np.arange(len(field.documents) + 1))

    sums = np.zeros(len(field.rows))
    for start in range(0, len(candidates), _CANDIDATES_AT_ONCE):
        block = candidates[start : start + _CANDIDATES_AT_ONCE]
        low, high = seed_starts[document_of[block]], seed_starts[document_of[block] + 1]
        counts = np.minimum(high - low, MAX_SEEDS)
        firsts = np.clip(seeds.searchsorted(block) - MAX_SEEDS // 2, low, high - counts)
        positions = np.arange(len(block)).repeat(counts)
        sums[block] = np.bincount(positions, measure(block[positions], seeds[ranges(firsts, counts)]), len(block))
    return sums
