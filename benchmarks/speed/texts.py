"""Real texts of several kinds and lengths."""

from functools import cache
from itertools import islice

from benchmarks.public_data import CORPORA, DATA, NEWS
from dateline.sources import read_documents


def words_in(texts):
    return sum(len(text.split()) for text in texts)


@cache
def news():
    corpora = sorted(path for name in CORPORA for path in (DATA / "corpora").glob(f"{name}.*.jsonl"))
    return [document.text for document in read_documents([NEWS, *corpora])]


@cache
def wikipedia():
    """Articles without their links, none of them twice."""
    files = [path for path in sorted((DATA / "wiki/linked").iterdir()) if "current-events" not in path.name]
    return [document.text for document in read_documents(files)]


@cache
def short_items():
    """Wikipedia's Current events, cut to the length of a tweet."""
    return [document.text[:280] for document in read_documents([DATA / "wiki/linked/current-events.jsonl.xz"])]


def joined(texts, count):
    remaining = iter(texts)
    return ["\n\n".join(islice(remaining, count)) for _ in range(-(-len(texts) // count))]
