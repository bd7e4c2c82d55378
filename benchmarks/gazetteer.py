"""Compiles a generated gazetteer of the size of all GeoNames, and resolves real news on it.

    python -m benchmarks.gazetteer [--scale 1.0] [--keep DIR]

The files hold the default gazetteer's places, and made-up ones around its towns up to 13 million rows and 19 million
alternate names, times the scale. A third of the made-up places take the name of a real town, by Zipf's law, so that
the commonest names are shared by a thousand places and more.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections import Counter
from itertools import accumulate, count
from pathlib import Path

import numpy as np

from benchmarks.public_data import NEWS
from benchmarks.speed import embedded, texts
from dateline import Geoparser
from dateline.gazetteer import Gazetteer
from dateline.gazetteer.layout import Seat
from dateline.gazetteer.records import WIKIDATA_IDS, PlaceRecord
from dateline.gazetteer.sources.default import default_records

ROWS, ALTERNATE_NAMES = 13_000_000, 19_000_000
SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvz" for vowel in ("a", "e", "i", "o", "u", "ar", "én")]
CYRILLIC = str.maketrans("abdefghiklmnoprstuvz", "абдефгхиклмнопрстувз")
# A feature class and code, the pattern of such a place's name, and how many in a hundred rows are like it.
FEATURES = [
    ("P\tPPL", "{}", 38),
    ("P\tPPL", "Saint {}", 1),
    ("H\tSTM", "{} Creek", 18),
    ("T\tMT", "Mount {}", 3),
    ("T\tHLL", "{} Hill", 11),
    ("S\tSCH", "{} School", 20),
    ("L\tLCTY", "{}", 5),
    ("A\tADM3", "{} Township", 4),
]
SEAT_CODES = {Seat.COUNTRY: "PPLC", Seat.STATE: "PPLA"}
BLOCK = 10_000


def place_row(place, name, alternates, lat, lon, feature, area, population):
    codes = f"{area.country}\t\t{area.admin1}\t{area.admin2}\t\t"
    return (
        f"{place}\t{name}\t{name}\t{','.join(alternates)}\t{lat}\t{lon}\t{feature}\t{codes}\t{population}\t\t0\tUTC\t\n"
    )


def write_files(folder, scale):
    """Gives the numbers of rows and of alternate names."""
    default, generator = Gazetteer.open(), random.Random(1)
    real = {r.id: r for r in default_records() if isinstance(r, PlaceRecord) and r.id < WIKIDATA_IDS}
    towns = [record for record in real.values() if record.feature_class == "P"]
    shared_names = [name for name, _ in Counter(town.name for town in towns).most_common()]
    zipf = list(accumulate(1 / (rank + 50) for rank in range(len(shared_names))))
    features = [feature[:2] for feature in FEATURES for _ in range(feature[2])]
    free_ids, numbers = (place for place in count(1) if place not in real), count(1)
    blocks = max(round(ROWS * scale) - len(real), 0) // BLOCK
    with (
        (folder / "allCountries.txt").open("w", encoding="utf-8") as rows,
        (folder / "alternateNamesV2.txt").open("w", encoding="utf-8") as names,
    ):
        for record, row in zip(real.values(), default.rows(list(real)), strict=True):
            lat, lon, population, seat = default.places[["lat", "lon", "population", "seat"]][row].item()
            feature = f"{record.feature_class}\t{record.feature_code or SEAT_CODES.get(seat, 'PPL')}"
            rows.write(place_row(record.id, record.name, record.alternates, lat, lon, feature, record, population))
        for _ in range(blocks):
            borrowed = generator.choices(shared_names, cum_weights=zipf, k=BLOCK)
            for town, (feature, pattern), name in zip(
                generator.choices(towns, k=BLOCK), generator.choices(features, k=BLOCK), borrowed, strict=True
            ):
                place, word = next(free_ids), "".join(generator.choices(SYLLABLES, k=4))
                name = pattern.format(name if generator.random() < 1 / 3 else word.title())
                others = [("", f"{word.title()}a"), ("ru", word.translate(CYRILLIC).title())]
                others = others[: 1 + (generator.random() < ALTERNATE_NAMES / ROWS - 1.1)]
                alternates = [other for _, other in others]
                if generator.random() < 0.07:
                    others += [("link", f"https://en.wikipedia.org/wiki/{word}"), ("wkdt", f"Q{place}")]
                lat = round(min(max(town.lat + generator.uniform(-0.2, 0.2), -90), 90), 5)
                population = generator.randrange(500) if feature[0] == "P" and generator.random() < 0.1 else 0
                rows.write(place_row(place, name, alternates, lat, town.lon, feature, town, population))
                names.writelines(f"{next(numbers)}\t{place}\t{kind}\t{other}\t\t\t\t\t\t\n" for kind, other in others)
    return len(real) + blocks * BLOCK, next(numbers) - 1


def run(*arguments, **variables):
    """The seconds and peak gigabytes of a `dateline` command."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "dateline_services", *map(str, arguments)]
    process = subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def seconds_to_open(folder):
    return statistics.median(timeit.repeat(lambda: Gazetteer.open(folder), repeat=3, number=1))


def words_per_cpu_second(gazetteer, documents):
    list(Geoparser(gazetteer).resolve(documents))  # Maps the pages that the documents need.
    return texts.words_in(documents) / embedded.batch_seconds(documents, gazetteer=gazetteer)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scale", type=float, default=1.0, help="share of the full size")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the compiled gazetteer here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        seconds, _ = run("gazetteer", "info", DATELINE_CACHE=str(folder / ".cache"))
        print(f"default gazetteer: compiled in {seconds:.0f} s (target 60 s)", flush=True)

        rows, names = write_files(folder, options.scale)
        out = options.keep or folder / ".compiled"
        seconds, gigabytes = run("gazetteer", "build", folder, "--out", out)
        large = Gazetteer.open(out)
        crowded = np.diff(large.name_starts)
        print(f"{rows:,} rows and {names:,} alternate names; {np.sum(crowded >= 1000):,} names of 1,000 places or more")
        print(f"compiled in {seconds:.0f} s and {gigabytes:.2f} GB (targets at full size: 600 s, 4 GB)")
        print(f"size on disk: {sum(file.stat().st_size for file in out.iterdir()) / 1e9:.2f} GB")
        print(f"opens in {seconds_to_open(out) * 1e3:.1f} ms (target 100 ms)")

        if not NEWS.exists():
            sys.exit(f"the speed of resolving needs {NEWS}")
        documents = texts.news()
        usual, slowed = (words_per_cpu_second(gazetteer, documents) for gazetteer in (Gazetteer.open(), large))
        print(f"resolves {slowed:,.0f} words a CPU-second, {slowed / usual:.2f} of the default's (target 0.50)")


if __name__ == "__main__":
    main()
