"""Which reader a file gets: by the user's word, else by its name, else by its first bytes."""

import importlib
import json
import re
from collections.abc import Iterator
from pathlib import PurePath

from dateline.events.document import Document
from dateline.sources.compression import Member
from dateline.sources.options import FileError, OnError, ReadOptions

# Imported when first needed: some of their libraries take longer to load than a short input takes to resolve.
_READERS = {
    "jsonl": "json_files.read_json_lines",
    "json": "json_files.read_json",
    "csv": "tables.read_table_documents",
    "tsv": "tables.read_table_documents",
    "parquet": "parquet.read_parquet",
    "text": "plain_text.read_text",
    "lines": "plain_text.read_lines",
    "html": "articles.read_html",
    "warc": "warc.read_warc",
    "feed": "feeds.read_feed",
    "mediawiki": "dump_files.read_dump_stream",
}
_BY_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".parquet": "parquet",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".warc": "warc",
    ".wet": "warc",
    ".rss": "feed",
    ".atom": "feed",
}
_PACKED_SUFFIX = re.compile(r"\.(?:gz|bz2|xz|zst|zstd)$")
_PROSE_NAME = re.compile(r"\.(?:txt|md)$", re.IGNORECASE)
_NOT_TEXT = re.compile(r"[\x00-\x06\x0e-\x19]")
_PROLOGUE = r"\s*(?:(?:<\?[^>]*+>|<!--(?>.*?-->))\s*)*+"
_BY_CONTENT = [
    (kind, re.compile(pattern, re.DOTALL | re.IGNORECASE))
    for kind, pattern in (
        ("parquet", r"PAR1\x15"),
        ("warc", r"WARC/[01]\."),
        ("binary", r"%PDF-"),
        ("mediawiki", _PROLOGUE + r"<(?:!DOCTYPE\s+)?mediawiki\b"),
        ("feed", _PROLOGUE + r"<(?:!DOCTYPE\s+)?(?:rss|feed|rdf:RDF)\b"),
        ("html", _PROLOGUE + r"<(?:!DOCTYPE\s+)?(?:html|head|body|article|div|p|h1)[\s>]"),
        ("xml", r"\s*<(?:\?xml|!DOCTYPE)"),
        ("json", r'\s*(?:\{[ \t]*[\r\n]|\[\s*(?:[{\]]|"(?:[^"\\]|\\.)*+"\s*[,\]]|\Z))'),
        # Any sign of JSON on any line counts, so that a broken first line is reported and not taken for prose.
        ("jsonl", r'\s*\{|.*?[\r\n][ \t]*\{\s*"|(?>[^\r\n]*?" ?:)[^\r\n]*\} *+(?:[\r\n]|\Z)'),
        ("csv", r'(?:[^\r\n]{0,200}?(?:[,;](?! )|\t))?"?text"?(?:[,;](?! )|\t)|[^\r\n]{0,200}[,;\t]"?text"?[\r\n]'),
    )
]
_SNIFF_BYTES = 2**16


def read_member(member: Member, options: ReadOptions, on_error: OnError) -> Iterator[Document | None]:
    """A None stands for a pause in the input."""
    if not member.stream.peek():
        return iter(())
    module, _, function = _READERS[format_of(member, options)].rpartition(".")
    reader = getattr(importlib.import_module(f"dateline.sources.{module}"), function)
    documents: Iterator[Document | None] = reader(member, options, on_error)
    return documents


def format_by_name(name: str) -> str | None:
    return _BY_SUFFIX.get(PurePath(_PACKED_SUFFIX.sub("", name.lower())).suffix)


def format_of(member: Member, options: ReadOptions) -> str:
    named = format_by_name(member.name)
    if options.format or named not in (None, "jsonl"):
        return options.format or str(named)
    head = member.stream.peek()[:_SNIFF_BYTES]
    text = head.decode(options.encoding or json.detect_encoding(head[:4]), errors="replace")
    kind = next((kind for kind, pattern in _BY_CONTENT if pattern.match(text)), "text")
    if named:  # Arrays and indented objects are often misnamed.
        return "json" if kind == "json" else named
    if kind == "jsonl" and _PROSE_NAME.search(member.name) and not text.lstrip().startswith('{"'):
        kind = "text"
    if kind == "binary" or (kind == "text" and len(_NOT_TEXT.findall(text)) > 1 + len(text) // 200):
        raise FileError(member.name, "not text, nor any other format that Dateline reads")
    if kind == "xml":
        raise FileError(member.name, "XML, but not RSS, Atom, XHTML or a MediaWiki export")
    return "csv" if kind == "text" and options.text_column else kind
