"""CPU time per document of each reader and writer, at one size and at ten times that."""

import csv
import gzip
import html
import io
import json
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import click
import pyarrow
from pyarrow import parquet

from benchmarks.public_data import NEWS
from dateline import Geoparser
from dateline.output import FORMATS, writer
from dateline.sources import batched, read_documents


def as_json_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def as_csv(records):
    csv.writer(table := io.StringIO()).writerows([("id", "text"), *(record.values() for record in records)])
    return table.getvalue().encode()


def as_parquet(records):
    parquet.write_table(pyarrow.Table.from_pylist(records), file := io.BytesIO(), use_dictionary=False)
    return file.getvalue()


def as_feed(records):
    items = (f"<item><guid>{r['id']}</guid><description>{html.escape(r['text'])}</description></item>" for r in records)
    return f'<rss version="2.0"><channel>{"".join(items)}</channel></rss>'.encode()


def as_warc(records):
    archive = []
    for record in records:
        page = f"<html><body><article><p>{html.escape(record['text'])}</p></article></body></html>".encode()
        headers = f"WARC-Type: resource\r\nWARC-Target-URI: https://example.org/{record['id']}\r\n"
        archive.append(b"WARC/1.0\r\n%sContent-Length: %d\r\n\r\n%s\r\n\r\n" % (headers.encode(), len(page), page))
    return b"".join(archive)


FILES = {
    "tweets.jsonl": lambda records: as_json_lines({**record, "text": record["text"][:140]} for record in records),
    "news.jsonl": as_json_lines,
    "news.jsonl.gz": lambda records: gzip.compress(as_json_lines(records), 1),
    "news.json": lambda records: json.dumps(records).encode(),
    "news.csv": as_csv,
    "news.parquet": as_parquet,
    "news.rss": as_feed,
    "news.warc": as_warc,
}


def reading_seconds(name, documents):
    records = [{"id": str(number), "text": document.text} for number, document in enumerate(documents)]
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(FILES[name](records))
        start = time.process_time()
        assert sum(1 for _ in read_documents([path])) == len(records)
        return time.process_time() - start


def writing_seconds(format, documents, resolutions):
    batches = [(batch, [resolutions[document.id] for document in batch]) for batch in batched(documents)]
    start = time.process_time()
    with writer(format, io.BytesIO()) as output:
        for batch in batches:
            output.write(*batch)
    return time.process_time() - start


@click.command()
@click.option("--documents", "count", type=click.IntRange(1, 400), default=300, help="The smaller size.")
def main(count):
    news = list(islice(read_documents([NEWS]), count))
    resolutions = {resolution["id"]: resolution for resolution in Geoparser().resolve(news)}
    jobs = {f"read {name}": lambda documents, name=name: reading_seconds(name, documents) for name in FILES}
    jobs |= {f"write {f}": lambda documents, f=f: writing_seconds(f, documents, resolutions) for f in FORMATS}
    click.echo(f"{'µs per document':20}{count:>10,}{10 * count:>10,}   target: no more than 1.5 times as much")
    for name, job in jobs.items():
        job(news)  # Imports the format's library.
        small, large = (1e6 * job(list(islice(cycle(news), size))) / size for size in (count, 10 * count))
        click.echo(f"{name:20}{small:10.1f}{large:10.1f}   {large / small:.2f}")


if __name__ == "__main__":
    main()
