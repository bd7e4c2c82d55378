import itertools
import multiprocessing.connection
import operator
import os
import signal
import subprocess
import sys
import threading
from functools import partial

import pytest

from dateline.errors import DatelineError
from dateline.parallel import ordered_map

TEN = partial(int, 10)


@pytest.mark.parametrize("workers", [1, 2])
def test_results_keep_the_order_of_the_input(workers):
    assert list(ordered_map(TEN, operator.mul, range(50), workers)) == list(range(0, 500, 10))


def test_results_flow_while_the_input_waits():
    answered = threading.Event()

    def slow_pipe():
        yield 1
        assert answered.wait(120)
        yield 2

    results = ordered_map(TEN, operator.mul, slow_pipe(), 2)
    assert next(results) == 10
    answered.set()
    assert list(results) == [20]


def test_an_endless_input_is_read_only_a_little_ahead():
    numbers = itertools.count()
    results = ordered_map(TEN, operator.mul, numbers, 2)
    assert list(itertools.islice(results, 3)) == [0, 10, 20]
    results.close()
    assert next(numbers) < 15


def test_an_error_in_the_input_follows_the_results_before_it():
    results = ordered_map(TEN, operator.mul, map(int, "12x"), 2)
    assert [next(results), next(results)] == [10, 20]
    with pytest.raises(ValueError, match="'x'"):
        next(results)


def test_an_error_in_setup_keeps_its_cause():
    with pytest.raises(ValueError, match="'ten'"):
        list(ordered_map(partial(int, "ten"), operator.mul, [1], 2))


def test_a_dead_worker_is_reported():
    with pytest.raises(DatelineError, match="worker process died"):
        list(ordered_map(os.getpid, os.kill, [signal.SIGKILL], 2))


@pytest.mark.parametrize("stop", [lambda pid: os.killpg(pid, signal.SIGINT), lambda pid: os.kill(pid, signal.SIGKILL)])
def test_workers_end_quietly_with_their_parent(stop):
    program = """
import itertools, operator, signal
from dateline.parallel import ordered_map
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    for result in ordered_map(int, operator.add, itertools.count(), 2):
        print(result, flush=True)
except KeyboardInterrupt:
    pass
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    parent = subprocess.Popen([sys.executable, "-c", program], start_new_session=True, **pipes)
    assert parent.stdout.readline() == b"0\n"
    stop(parent.pid)
    # The pipes close only when the workers, which share them, have gone too.
    _, errors = parent.communicate(timeout=120)
    assert b"KeyboardInterrupt" not in errors


def test_closing_does_not_wait_for_a_long_batch():
    results = ordered_map(partial(str, "while endless: pass"), exec, [{"endless": False}, {"endless": True}], 2)
    next(results)
    results.close()
    assert not multiprocessing.active_children()


def test_closing_also_ends_a_pool_that_supplies_the_input():
    inner = ordered_map(partial(str, "while endless: pass"), exec, [{"endless": False}, {"endless": True}], 2)
    results = ordered_map(int, operator.eq, inner, 2)
    next(results)
    results.close()
    for worker in multiprocessing.active_children():
        assert multiprocessing.connection.wait([worker.sentinel], 120)
