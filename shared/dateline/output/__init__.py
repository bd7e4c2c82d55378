"""Resolutions as JSON Lines, readable text, CSV, GeoJSON or a map."""

import importlib
from pathlib import Path
from typing import IO, TYPE_CHECKING

from dateline.errors import DatelineError

if TYPE_CHECKING:
    from dateline.output.base import Writer

_WRITERS = {
    "jsonl": "json_lines.JsonLinesWriter",
    "text": "readable.ReadableWriter",
    "csv": "spreadsheet.CsvWriter",
    "geojson": "geojson.GeoJsonWriter",
    "html": "map_page.MapWriter",
}
FORMATS = tuple(_WRITERS)
ASSETS = Path(__file__).with_name("assets")


def writer(format: str | None, stream: IO[bytes]) -> "Writer":
    """A context manager that writes to a binary stream. Without a format: text on a terminal, else JSON Lines."""
    format = format or ("text" if stream.isatty() else "jsonl")
    if format not in _WRITERS:
        raise DatelineError(f"{format!r} is no output format; choose from {', '.join(FORMATS)}")
    module, _, name = _WRITERS[format].partition(".")
    made: Writer = getattr(importlib.import_module(f"{__name__}.{module}"), name)(stream)
    return made
