"""The time of each query and export of `dateline network`, on generated networks of two sizes."""

import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.faults.workers import DATELINE
from benchmarks.network import building, stream
from benchmarks.tables import print_table
from dateline.network import Network
from dateline.network.sizes import Sizes

SHARES = (0.005, 0.05)
PARIS, LONDON = "2988507", "2643743"
COMMANDS = (
    ("similarity", PARIS, LONDON),
    ("neighbours", PARIS),
    ("centrality", "--type", "city"),
    ("stats",),
    ("map", "--out", "map.png"),
    ("precision-recall", "--out", "plot.png"),
    *(("export", "--format", name) for name in ("csv", "graphml", "geojson", "npz")),
)


def seconds_of_each(share, scratch):
    world, documents, network = stream.World(share), scratch / "pages.jsonl", scratch / "network"
    world.compile_gazetteer(scratch / "gazetteer")
    building.write_documents(world, share, documents)
    building.build(documents, scratch / "gazetteer", network)
    column = [f"{Sizes.of(Network.open(network)).edges:,} edges"]
    for name, *options in COMMANDS:
        started = time.perf_counter()
        subprocess.run(
            [*DATELINE, "network", name, network, *options], stdout=subprocess.DEVNULL, cwd=scratch, check=True
        )
        column.append(f"{time.perf_counter() - started:.1f}")
    return column


def main():
    columns = [["Command", *(f"`{name} {rest[-1]}`" if name == "export" else f"`{name}`" for name, *rest in COMMANDS)]]
    for share in SHARES:
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(seconds_of_each(share, Path(scratch)))
    header, *rows = zip(*columns, strict=True)
    print_table("Queries and exports", "Seconds from start to exit.", header, rows)


if __name__ == "__main__":
    main()
