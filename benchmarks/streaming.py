"""Words per CPU-second through Kafka, and the time from publishing a document to reading its resolution."""

import itertools
import json
import statistics
import tempfile
import threading
import time
from pathlib import Path

import click
import psutil

from benchmarks.faults.workers import has_consumed, wait_until
from benchmarks.public_data import NEWS
from benchmarks.streaming_stack import Up
from dateline.sources import read_documents
from dateline_services.kafka.cluster import Cluster
from dateline_services.kafka.reading import read_batches
from dateline_services.kafka.sender import Sender


class Load:
    """Plain JSON from a producer that is not counted. Every id is new, so the updater has its full work."""

    def __init__(self, up, texts):
        self.up = up
        self.cluster = Cluster(up.kafka)
        self._sender = Sender(self.cluster, {"linger.ms": 0})
        self._texts = itertools.cycle(texts)
        self._numbers = itertools.count()

    def send(self):
        key, text = b"n%d" % next(self._numbers), next(self._texts)
        self._sender.send(self.up.kafka.documents, key, json.dumps({"text": text}).encode())
        return key, text

    def settle(self):
        self._sender.confirm()
        wait_until(lambda: has_consumed(self.cluster, "tagger", self.up.kafka.documents), timeout=900)
        for service in ("resolver", "updater"):
            wait_until(lambda service=service: has_consumed(self.cluster, service, self.up.kafka.tagged), timeout=900)


def cpu_seconds(up):
    return {name: sum(psutil.Process(service["pid"]).cpu_times()[:2]) for name, service in up.services.items()}


def throughput(load, count):
    """The words sent, and each process's CPU time until all have been resolved and checkpointed."""
    before = cpu_seconds(load.up)
    words = sum(len(load.send()[1].split()) for _ in range(count))
    load.settle()
    return words, {name: seconds - before[name] for name, seconds in cpu_seconds(load.up).items()}


def latencies(load, rate, count):
    sent, arrived = {}, {}
    batches = read_batches(load.cluster, load.up.kafka.resolutions, from_beginning=False, follow=True)
    next(batches)

    def read():
        while len(arrived) < count:
            arrived.update({message.key(): time.perf_counter() for message in next(batches)})

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    start = time.perf_counter()
    for number in range(count):
        due = start + number / rate  # Timed from when it was due, so a late sender hides no delay.
        time.sleep(max(due - time.perf_counter(), 0))
        sent[load.send()[0]] = due
    reader.join()
    batches.close()
    return [arrived[key] - due for key, due in sent.items()]


def report(texts, baseline=None, documents=10_000, seconds=15, runs=3):
    """`baseline` is in words per CPU-second. Each run sends `documents` at once, and 100 a second for `seconds`."""
    with tempfile.TemporaryDirectory() as state, Up(Path(state)) as up:
        load = Load(up, texts)
        throughput(load, 1000)
        latencies(load, 100, 300)
        bursts = [throughput(load, documents) for _ in range(runs)]
        delays = [statistics.quantiles(latencies(load, 100, 100 * seconds), n=100) for _ in range(runs)]

    print(f"{documents:,} documents of {bursts[0][0] / documents:.0f} words; medians of {runs} runs")
    for name in bursts[0][1]:
        each = statistics.median(cpu[name] for _, cpu in bursts) / documents
        print(f"  {name:9}{each * 1e6:6.0f} µs of CPU a document{' (not counted)' if name == 'kafka' else ''}")
    speed = statistics.median(words / (sum(cpu.values()) - cpu["kafka"]) for words, cpu in bursts)
    ratio = f", {speed / baseline:.1f} times the baseline" if baseline else ""
    print(f"Through Kafka: {speed:,.0f} words per CPU-second{ratio} (target 15 times the baseline)")
    middle, tail = (1000 * statistics.median(run[at] for run in delays) for at in (49, 98))
    print(f"Publish to resolution at 100 a second: median {middle:.0f} ms, 99th percentile {tail:.0f} ms (target 100)")


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(files):
    """Measure `dateline up` on the articles in FILES, by default those of Wikinews."""
    report([document.text for document in read_documents(files or [NEWS])])


if __name__ == "__main__":
    main()
