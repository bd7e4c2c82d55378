import sys

import pytest

from benchmarks.faults import faults
from benchmarks.faults.trial import SHORT, run_trial

pytestmark = pytest.mark.kafka


def test_nothing_is_lost_repeated_or_miscounted_whatever_is_killed(tmp_path):
    verdict = run_trial(tmp_path, SHORT, documents=6000, brokers=1).verdict
    assert verdict.documents == 6000
    assert verdict.is_clean, verdict


def test_committing_too_early_is_caught(tmp_path):
    faulty = {"tagger": (sys.executable, "-m", "benchmarks.faults.early_commit", "serve")}
    plan = [(faults.kill_once_committed, "tagger")]
    verdict = run_trial(tmp_path, plan, documents=200, brokers=1, commands=faulty).verdict
    assert verdict.lost > 0
    assert not verdict.network_is_exact
