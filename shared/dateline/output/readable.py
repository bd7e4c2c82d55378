"""For a person at a terminal: the text with its toponyms marked, then a table of the places."""

import os
import re
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import IO

from wcwidth import wcswidth

from dateline.events.document import Document
from dateline.events.resolution import Place, Resolution, Toponym
from dateline.output.base import Writer, place_label
from dateline.output.terminal_safety import printable

MAX_WIDTH = 110
# Of a longer text only the start is shown. The table always has every place.
SHOWN_CHARACTERS = 3000
SHOWN_ALTERNATIVE = 0.05
_COLOURS = {"exact": "1;36", "within": "33", None: "4", "title": "1", "faint": "2"}
_BRACKETS = {"exact": "[{}]", "within": "[~{}]", None: "[{}?]"}
_BAR_CELLS = 5


class ReadableWriter(Writer):
    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(stream)
        self._coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        self._width = max(40, min(shutil.get_terminal_size((100, 24)).columns, MAX_WIDTH))

    def render(self, documents: Sequence[Document], resolutions: Sequence[Resolution]) -> bytes:
        pairs = zip(documents, resolutions, strict=True)
        return "".join(f"{line}\n" for pair in pairs for line in self._lines(*pair)).encode()

    def _lines(self, document: Document, resolution: Resolution) -> Iterator[str]:
        title = printable(str(document.title or document.metadata.get("file") or document.id))[: self._width - 8]
        source = f" · {printable(document.source)[:40]}" if document.source else ""
        rule = "─" * (self._width - _columns(title + source) - 4)
        yield f"{self._paint('──', 'faint')} {self._paint(title, 'title')}{self._paint(f'{source} {rule}', 'faint')}"
        if resolution["deleted"]:
            yield from (self._paint("  deleted", "faint"), "")
            return
        toponyms = resolution["toponyms"]
        yield from self._passage(document.text, toponyms)
        yield ""
        yield from self._table(toponyms) if toponyms else [self._paint("  no place names", "faint")]
        focus = resolution["focus"].get("place")
        if focus and len(toponyms) > 1:
            yield self._paint(f"  about {printable(place_label(focus))}", "faint")
        yield ""

    def _passage(self, text: str, toponyms: list[Toponym]) -> Iterator[str]:
        shown = text[:SHOWN_CHARACTERS]
        clean = printable(shown)
        marks: list[Toponym | None] = [None] * len(shown)
        for toponym in toponyms:
            for position in range(toponym["start"], min(toponym["end"], len(shown))):
                marks[position] = toponym
        for paragraph in re.finditer(r"[^\r\n]+", shown):
            line, used = " ", 1
            for word in re.compile(r"\S+").finditer(clean, *paragraph.span()):
                marked = self._word(clean, marks, *word.span())
                width = _columns(word[0] if self._coloured else marked)
                if used > 1 and used + 1 + width > self._width:
                    yield line
                    line, used = " ", 1
                line, used = f"{line} {marked}", used + 1 + width
            if used > 1:
                yield line
        if len(text) > len(shown):
            yield self._paint(f"  … and {len(text) - len(shown):,} more characters", "faint")

    def _word(self, text: str, marks: list[Toponym | None], start: int, end: int) -> str:
        cuts = [start, *(i for i in range(start + 1, end) if marks[i] is not marks[i - 1]), end]
        word = ""
        for left, right in pairwise(cuts):
            piece, toponym = text[left:right], marks[left]
            if toponym and self._coloured:
                piece = self._paint(piece, toponym["match"])
            elif toponym:
                before, after = _BRACKETS[toponym["match"]].split("{}")
                piece = before * (left == toponym["start"]) + piece + after * (right == toponym["end"])
            word += piece
        return word

    def _table(self, toponyms: list[Toponym]) -> Iterator[str]:
        groups: dict[object, list[Toponym]] = {}
        for toponym in toponyms:
            place = toponym["place"]
            key = (toponym["text"].casefold(), toponym["match"], place and place["geonames_id"])
            groups.setdefault(key, []).append(toponym)
        rows = [_cells(group) for group in groups.values()]
        widths = [max(map(_columns, column)) for column in zip(*rows, strict=True)]
        for group, row in zip(groups.values(), rows, strict=True):
            name, label, kind, position, confidence = (
                cell + " " * (width - _columns(cell)) for cell, width in zip(row, widths, strict=True)
            )
            match = group[0]["match"]
            details = self._paint(f"{kind}  {position}", "faint")
            yield f"  {self._paint(name, match or 'faint')}  {label}  {details}  {confidence}".rstrip()
            for note in _notes(group[0]):
                lines = textwrap.wrap(printable(note), self._width, initial_indent=" " * 6, subsequent_indent=" " * 8)
                yield from (self._paint(line, "faint") for line in lines)

    def _paint(self, text: str, style: str | None) -> str:
        return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if self._coloured else text


def _cells(group: list[Toponym]) -> tuple[str, str, str, str, str]:
    toponym, place = group[0], group[0]["place"]
    name = printable(toponym["text"])[:40] + (f" ×{len(group)}" if len(group) > 1 else "")
    if place is None:
        return name, "? not known", "", "", ""
    label = ("~ within " if toponym["match"] == "within" else "→ ") + printable(place_label(place))
    confidence = min(each["confidence"] for each in group)
    bar = ("●" * round(confidence * _BAR_CELLS)).ljust(_BAR_CELLS, "○")
    return name, label, printable(place["type"]), _position(place), f"{bar} {confidence:4.0%}"


def _notes(toponym: Toponym) -> Iterator[str]:
    if evidence := toponym["evidence"]:
        yield "why: " + ", ".join(f"{name} {weight:+.2f}" for name, weight in evidence.items() if round(weight, 2))
    if likely := [other for other in toponym["alternatives"] if other["confidence"] >= SHOWN_ALTERNATIVE]:
        labels = [place_label(each["place"]) for each in (*likely, toponym) if each["place"]]
        yield "or: " + "; ".join(f"{_told_apart(other['place'], labels)} {other['confidence']:.0%}" for other in likely)


def _told_apart(place: Place, labels: list[str]) -> str:
    """Texas has two Renos, and Salzburg is a city and a state."""
    label = place_label(place)
    if labels.count(label) == 1:
        return label
    county = f" in {place['admin2']}" if place["admin2"] not in (None, place["name"]) else ""
    return f"{label} ({place['type']}{county})"


def _position(place: Place) -> str:
    lat, lon = place["lat"], place["lon"]
    return f"{abs(lat):5.2f}°{'S' if lat < 0 else 'N'} {abs(lon):6.2f}°{'W' if lon < 0 else 'E'}"


def _columns(text: str) -> int:
    return len(text) if text.isascii() else max(int(wcswidth(text)), 0)
