"""Each speed target beside its figure, as Markdown."""

import statistics

import click

from benchmarks import streaming
from benchmarks.speed import embedded, texts
from benchmarks.speed.texts import words_in
from benchmarks.tables import print_table
from dateline.resolution import METHOD_NAMES

_REPEATS = 20
_BASELINE_WORDS = 50_000
_HEADER = ["Work", "Target", "Measured"]


def throughput(python):
    """The baseline's speed on news, after a table of Dateline's."""
    rows, baselines = [], {}
    for kind, some, many in (
        ("News", texts.news(), texts.news() * _REPEATS),
        ("Wikipedia", texts.wikipedia()[::16], texts.wikipedia()),
    ):
        baseline = baselines[kind] = embedded.baseline_speed(python, some[:: words_in(some) // _BASELINE_WORDS])
        one, two = embedded.resolve_cost(many), embedded.resolve_cost(many, workers=2)
        rows.append([f"{kind}: the baseline", None, f"{baseline:,.0f} words per CPU-second"])
        for interface, words, seconds in (
            ("Python batch call", words_in(some), embedded.batch_seconds(some)),
            ("`dateline resolve`", words_in(many), one.cpu),
        ):
            figure = f"{words / seconds / baseline:.1f} times ({words / seconds:,.0f})"
            rows.append([f"{kind}: {interface}, {words / 1e6:.1f} million words", "25 times the baseline", figure])
        figure = f"{one.wall / two.wall:.2f} times ({two.wall:.1f} s against {one.wall:.1f} s)"
        rows.append([f"{kind}: two workers", "1.8 times one", figure])
    print_table("Throughput", "Commands are timed from start to exit.", _HEADER, rows)
    return baselines["News"]


def small_and_large():
    items, news = texts.short_items(), texts.news()
    calls = statistics.quantiles(embedded.call_seconds(items[::10]), n=100)
    line = embedded.command_cost("resolve", stdin=b"Floods closed roads in Paris, Texas.\n")
    usual = embedded.batch_seconds(news)
    longer = [embedded.batch_seconds(texts.joined(news, count)) / usual for count in (10, 100)]
    memory = embedded.own_megabytes(items + news + texts.wikipedia()[::30], 1_000_000)
    rows = [
        [
            f"Documents of {words_in(items) / len(items):.0f} words",
            "10,000 per CPU-second",
            f"{len(items) / embedded.batch_seconds(items):,.0f}",
        ],
        [
            "One of them per Python call",
            "2 ms",
            f"{calls[49] * 1e3:.2f} ms; 99th percentile {calls[98] * 1e3:.2f}",
        ],
        ["`dateline resolve` on one line", "1.5 s", f"{line.wall:.2f} s"],
        ["`dateline --help`", "0.3 s", f"{embedded.command_cost('--help').wall:.2f} s"],
        ["Time per word at 10 and 100 times the length", "1.5 times", "{:.2f} and {:.2f} times".format(*longer)],
        [
            "Own memory after 100,000 and a million documents",
            "400 MB, flat",
            f"{memory[0]:.0f} and {memory[-1]:.0f} MB; at most {max(memory):.0f}",
        ],
    ]
    print_table("Small and large inputs", "The default method and gazetteer.", _HEADER, rows)


def methods():
    news = texts.news()[::3]
    kinds = {"Short items": texts.short_items()[::4], "News": news, "100 times as long": texts.joined(news, 100)}
    # `lowest-id` needs Wikidata ids, which the default gazetteer lacks.
    settings = {f"`{method}`": {"method": method} for method in METHOD_NAMES if method != "lowest-id"}
    settings["`learned`, with `--explain`"] = {"explain": True}
    rows = [
        [name, *(f"{words_in(some) / embedded.batch_seconds(some, **options) / 1e3:,.0f}" for some in kinds.values())]
        for name, options in settings.items()
    ]
    print_table("Methods", "Thousands of words per CPU-second, from raw text.", ["Method", *kinds], rows)


@click.command()
@click.argument("baseline_python", type=click.Path(exists=True, dir_okay=False))
def main(baseline_python):
    """BASELINE_PYTHON is an interpreter that has spaCy and en_core_web_sm."""
    baseline = throughput(baseline_python)
    small_and_large()
    methods()
    streaming.report(texts.news(), baseline)


if __name__ == "__main__":
    main()
