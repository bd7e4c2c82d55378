"""Building the network, and checking what was built."""

import math
import os
import subprocess
import sys
import time
from collections import defaultdict
from functools import partial

import numpy as np

from benchmarks.faults.workers import DATELINE
from benchmarks.network.stream import World
from dateline.arrays import owners
from dateline.network import Network
from dateline.parallel import all_cores, ordered_map
from tests.network import oracle


def write_documents(world, share, path):
    with path.open("wb") as file:
        file.writelines(ordered_map(partial(World, share), World.lines, world.parts, all_cores()))


def build(documents, gazetteer, out):
    """Seconds, and the peak of resident memory in GB, mapped files included."""
    started = time.perf_counter()
    process = subprocess.Popen([*DATELINE, "network", "build", documents, "--gazetteer", gazetteer, "--out", out])
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def beside_dictionaries(documents, as_printed):
    """The CPU seconds of Dateline, and of Algorithm 1 with the cosine or with Equation 2 as printed."""

    def algorithm_1():
        similar = oracle.similarities(oracle.pair_sums(documents), as_printed)
        oracle.directed(oracle.subgraph(similar, lambda v, w, value: value > 0) if as_printed else similar)

    return min(_cpu_seconds(lambda: Network.of(documents)) for _ in range(3)), _cpu_seconds(algorithm_1)


def sample_errors(world, network, count=200):
    """Every edge of some places, by brute force: how many, and the largest errors in S[v,w] and in S[v]."""
    chosen = np.zeros(len(world.ids), bool)
    chosen[np.random.default_rng(1).choice(len(world.ids), count, replace=False)] = True
    sums = defaultdict(float)
    for part in world.parts:
        _, starts, places, sentences = world.links(part)
        for link, page in zip(np.flatnonzero(chosen[places]), owners(starts)[chosen[places]], strict=True):
            others = slice(starts[page], starts[page + 1])
            v, at = int(places[link]), int(sentences[link])
            for w, sentence in zip(places[others].tolist(), sentences[others].tolist(), strict=True):
                if v != w:
                    sums[v, w] += math.exp(-abs(at - sentence))
    v, w = world.ids[np.array(list(sums)).T]
    expected = np.array(list(sums.values()))
    places, positions = np.unique(v, return_inverse=True)
    totals = np.bincount(positions, expected)
    return len(sums), np.abs(network.sums(v, w) - expected).max(), np.abs(network.totals(places) - totals).max()


def _cpu_seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started
