"""Texts with labelled spans, and the other ways in which people might have written them."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from dateline.text.sentences import sentence_starts

Mark = tuple[int, int, str]

_WORD_START = re.compile(r"(?<![\w'’])[a-z]")
_LONG_WORD_START = re.compile(r"(?<![\w'’])[a-z](?=\w{3})")
_WORD = re.compile(r"\S+")


class MarkedText(NamedTuple):
    text: str
    marks: Sequence[Mark]

    def recased(self, recase: Callable[[str], str]) -> "MarkedText":
        text = recase(self.text)
        return self._replace(text=text) if len(text) == len(self.text) else self

    def replaced(self, start: int, end: int, words: str) -> "MarkedText":
        shift = len(words) - (end - start)
        marks = [
            (first + shift * (first >= end), last + shift * (last >= end), label) for first, last, label in self.marks
        ]
        return MarkedText(self.text[:start] + words + self.text[end:], marks)

    def cut(self, start: int, end: int) -> "MarkedText":
        """The part from `start` to `end`, widened so that it splits no mark."""
        for first, last, _ in self.marks:
            if first < end and last > start:
                start, end = min(start, first), max(end, last)
        marks = [(first - start, last - start, label) for first, last, label in self.marks if start <= first < end]
        return MarkedText(self.text[start:end], marks)


def some_sentences(marked: MarkedText, share: float, chance: random.Random) -> Iterator[MarkedText]:
    starts = sentence_starts(marked.text)
    for start, end in zip(starts, [*starts[1:], len(marked.text)], strict=False):
        if chance.random() < share:
            yield marked.cut(start, end)


def restyled(marked: MarkedText, share: float, chance: random.Random) -> Iterator[MarkedText]:
    """About `share` of the sentences again, each alone: as a post in small letters, a headline, or a fragment."""
    for sentence in some_sentences(marked, share, chance):
        if chance.random() < 0.25:
            sentence = _without_commas(sentence)
        if chance.random() < 0.4:
            sentence = _fragment(sentence, chance)
        elif chance.random() < 0.15 and (words := [word.start() for word in _LONG_WORD_START.finditer(sentence.text)]):
            # Any word may open a sentence.
            yield sentence.cut(chance.choice(words), len(sentence.text)).recased(
                lambda text: text[0].upper() + text[1:]
            )
            continue
        styles: list[Callable[[str], str]] = [str.lower, _sentence_case, str.upper, _every_word, _long_words, str]
        yield sentence.recased(chance.choices(styles, (4, 1, 2, 1, 1, 3))[0])


def _without_commas(sentence: MarkedText) -> MarkedText:
    for _, end, _ in sorted(sentence.marks, reverse=True):
        if sentence.text.startswith(", ", end):
            sentence = sentence.replaced(end, end + 1, "")
    return sentence


def _fragment(sentence: MarkedText, chance: random.Random) -> MarkedText:
    words = [word.span() for word in _WORD.finditer(sentence.text)]
    if not sentence.marks or not words:
        return sentence
    start, end, _ = chance.choice(sentence.marks)
    before = [start, *(first for first, _ in reversed(words) if first < start)]
    after = [end, *(last for _, last in words if last > end)]
    return sentence.cut(
        chance.choice(before[: chance.choice((1, 3, 7))]), chance.choice(after[: chance.choice((1, 3, 7))])
    )


def _sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:].lower()


def _every_word(text: str) -> str:
    return _WORD_START.sub(lambda letter: letter[0].upper(), text)


def _long_words(text: str) -> str:
    return _LONG_WORD_START.sub(lambda letter: letter[0].upper(), text)
