"""How fast the console's API resolves texts, beside the Python call that it wraps.

    python -m benchmarks.console [--requests N]

It starts a console of its own. The resolve call needs no Kafka, so there is none.
"""

import argparse
import http.client
import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.public_data import DATA
from dateline import Geoparser
from dateline_services.local.processes import LOOPBACK, ProcessGroup, free_port, last_line

CORPUS = DATA / "corpora/lgl.dev.jsonl"
TARGET_MS = 2


@contextmanager
def console() -> Iterator[Callable[[str], object]]:
    """Gives a function that resolves a text over one connection."""
    port = free_port()
    connection = http.client.HTTPConnection(LOOPBACK, port)

    def resolve(text: str) -> object:
        connection.request("POST", "/api/resolve", json.dumps({"text": text}).encode())
        reply = connection.getresponse()
        assert reply.status == 200, reply.read()
        return reply.read()

    with tempfile.TemporaryDirectory() as folder, ProcessGroup() as group:
        variables = {"CONSOLE_PORT": port, "BOOTSTRAP_SERVERS": f"{LOOPBACK}:{free_port()}", "SNAPSHOTS": folder}
        environment = os.environ | {f"DATELINE_{name}": str(value) for name, value in variables.items()}
        log = Path(folder, "console.log")
        process = group.start([sys.executable, "-m", "dateline_services", "serve", "console"], log, environment)
        while connection.sock is None:
            if process.poll() is not None:
                raise SystemExit(last_line(log))
            time.sleep(0.2)
            with suppress(ConnectionError):
                connection.connect()
        yield resolve


def milliseconds(resolve: Callable[[str], object], texts: list[str], count: int) -> list[float]:
    resolve(texts[0])
    times = []
    for number in range(count):
        started = time.perf_counter()
        resolve(texts[number % len(texts)])
        times.append(1000 * (time.perf_counter() - started))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--requests", type=int, default=1000, help="for each size but the longest")
    requests = parser.parse_args().requests
    articles = [json.loads(line)["text"] for line in CORPUS.read_bytes().splitlines()]
    sizes = {
        "280 characters": ([article[:280] for article in articles], requests),
        "an article": (articles, requests),
        "all articles as one": (["\n\n".join(articles)], max(requests // 100, 3)),
    }
    geoparser = Geoparser(explain=True)
    print(f"{'Text':20} {'words':>7} {'Python median':>14} {'HTTP median':>12} {'HTTP p99':>10} {'words/s':>9}")
    with console() as over_http:
        for name, (texts, count) in sizes.items():
            words = statistics.mean(len(text.split()) for text in texts)
            direct, served = milliseconds(geoparser.resolve, texts, count), milliseconds(over_http, texts, count)
            slowest = statistics.quantiles(served, n=100, method="inclusive")[-1]
            print(
                f"{name:20} {words:7,.0f} {statistics.median(direct):11.2f} ms {statistics.median(served):9.2f} ms "
                f"{slowest:7.1f} ms {1000 * words / statistics.mean(served):9,.0f}"
            )
    print(f"Both include evidence. The target for a short text, from Python and without evidence, is {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
