from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dateline.arrays import starts_of
from dateline.resolution.papers.assignments import best_assignments


def search(names, limit):
    """Each assignment as a tuple with one rank for each name."""
    scores = np.array([score for name in names for score in name], np.float64)
    found = best_assignments(scores, starts_of([len(name) for name in names]), limit)
    ranks = np.zeros((len(found.ranks), len(names)), int)
    ranks[:, found.varying] = found.ranks
    return [tuple(row) for row in ranks]


def test_assignments_come_best_first():
    # Sums: -1-2 = -3, -1-3 = -4, -4-2 = -6, -4-3 = -7, -1-9 = -10, -4-9 = -13.
    assert search([[-1, -4], [-5], [-2, -3, -9]], 5) == [(0, 0, 0), (0, 0, 1), (1, 0, 0), (1, 0, 1), (0, 0, 2)]


@given(
    st.lists(st.lists(st.integers(-30, 0), min_size=1, max_size=4).map(lambda s: sorted(s)[::-1]), max_size=6),
    st.integers(1, 60),
)
def test_the_search_agrees_with_brute_force(names, limit):
    found = search(names, limit)
    totals = [sum(name[rank] for name, rank in zip(names, ranks, strict=True)) for ranks in found]
    assert totals == sorted(map(sum, product(*names)), reverse=True)[:limit]
    assert len(set(found)) == len(found)


def test_a_hundred_thousand_names_need_a_table_no_wider_than_the_limit():
    scores = -np.sort(np.random.default_rng(1).random((100_000, 10))).ravel()
    assert best_assignments(scores, np.arange(100_001) * 10).ranks.shape == (500, 499)
