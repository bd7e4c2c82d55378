from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dateline.network import layers
from dateline.network.layers import Layers
from dateline.network.runs import Run, total

ROWS, COLUMNS = [0, 1, 2, 7, 2**63, 2**64 - 2], [0, 1, 5, 2**32 - 1]
tables = st.lists(st.tuples(st.sampled_from(ROWS), st.sampled_from(COLUMNS), st.integers(-2, 2)), max_size=20)


def run_of(cells):
    return Run.of(*(np.array([cell[n] for cell in cells], kind) for n, kind in enumerate(("u8", "u4", "i8"))))


def listed(run):
    rows = run.rows.repeat(np.diff(run.starts))
    return list(zip(rows.tolist(), run.columns.tolist(), run.values.tolist(), strict=True))


@given(st.lists(tables, max_size=6))
def test_layers_hold_the_sum_of_their_changes(changes):
    table, expected = Layers(), Counter()
    for change in changes:
        table = table.plus(run_of(change))
        for row, column, value in change:
            expected[row, column] += value
    in_order = sorted((*key, value) for key, value in expected.items() if value)

    assert listed(total(table.runs)) == in_order
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layers, "_PIECE_CELLS", 2)
        assert [cell for piece in table.pieces() for cell in listed(piece)] == in_order
    asked = [(row, column) for row in ROWS for column in COLUMNS]
    found = table.get([row for row, _ in asked], [column for _, column in asked], width=2)
    assert found.tolist() == [[expected[row, column], expected[row + 1, column]] for row, column in asked]


@given(tables, tables)
def test_fingerprints_add_as_runs_do(first, second):
    a, b = run_of(first), run_of(second)
    assert (a.fingerprint() + b.fingerprint()) % 2**64 == (a + b).fingerprint()
    assert (a.fingerprint() == b.fingerprint()) == (listed(a) == listed(b))


def test_many_small_changes_leave_few_runs():
    table = Layers()
    for row in range(1000):
        table = table.plus(run_of([(row, 0, 1)]))
        assert len(table.runs) <= 6
