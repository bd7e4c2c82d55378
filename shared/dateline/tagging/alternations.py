"""Roberts, Table 2: the ways in which a name may differ from the gazetteer's, and the strategies that allow them."""

import re
from collections.abc import Iterator
from enum import IntEnum


class Alternation(IntEnum):
    NONE = 0
    CASE = 1
    TYPE = 2
    DIRECTION = 3
    ABBREVIATION = 4
    REDIRECT = 5
    DEMONYM = 6
    SUGGEST = 7
    COMMA_SPLIT = 8
    DISAMBIGUATION = 9
    # Not the paper's: a known name inside an unknown one, such as "Duluth" in "Duluth Public Library".
    PART = 10


class Strategy(IntEnum):
    """Each allows the alternations up to its value."""

    BASIC = Alternation.NONE
    CASELESS = Alternation.CASE
    SAFE = Alternation.REDIRECT
    MODERATE = Alternation.COMMA_SPLIT
    AGGRESSIVE = Alternation.DISAMBIGUATION


_TYPES = (
    "city|town|township|twp|village|borough|county|co|parish|state|province|prefecture|governorate|oblast|region|"
    "district|department|municipality|territory|canton|republic|kingdom|commonwealth|emirate|islands?|area|metro|"
    "local government area"
)
_DIRECTIONS = (
    r"(?:north|south)(?:[ -]?(?:east|west))?(?:ern)?|(?:east|west)(?:ern)?|central|upper|lower|greater|downtown"
)
_ARTICLE = re.compile(r"the\s+(.+)|(.+)['’]s?", re.IGNORECASE | re.DOTALL)
_TYPED = re.compile(rf"(?:{_TYPES})(?:\s+of)?\s+(.+)|(.+)\s(?:{_TYPES})\.?", re.IGNORECASE | re.DOTALL)
_DIRECTED = re.compile(rf"(?:{_DIRECTIONS})[\s-]+(.+)", re.IGNORECASE | re.DOTALL)
_INHABITANT = re.compile(r"(.{4,}?)(?:ians?|ans?|ites?|ers?|ese)")
_SHORT_DIRECTION = re.compile(r"([NSEW])\.\s*(\w{3}.*)", re.DOTALL)
_COMPASS = {"N": "North", "S": "South", "E": "East", "W": "West"}
_MOST_WORDS = 8


def alternatives(name: str) -> Iterator[tuple[str, Alternation]]:
    """Other names to look up. The remaining alternations are kinds of name that the gazetteer itself holds."""
    words = name.split()
    if len(words) > _MOST_WORDS:
        return
    if plain := _ARTICLE.fullmatch(name):
        yield plain[1] or plain[2], Alternation.TYPE
    if len(words) > 1:
        if typed := _TYPED.fullmatch(name):
            yield typed[1] or typed[2], Alternation.TYPE
        if directed := _DIRECTED.fullmatch(name):
            yield directed[1], Alternation.DIRECTION
    if short := _SHORT_DIRECTION.fullmatch(name):
        yield f"{_COMPASS[short[1]]} {short[2]}", Alternation.ABBREVIATION
    if "," in name:
        yield name.partition(",")[0], Alternation.COMMA_SPLIT


def last_resorts(name: str) -> Iterator[tuple[str, Alternation]]:
    """What to try for a name that is not in the gazetteer."""
    words = name.split()
    if len(words) > _MOST_WORDS:
        return
    if inhabitant := _INHABITANT.fullmatch(name):
        for ending in ("", "a", "e", "o", "ia"):
            yield inhabitant[1] + ending, Alternation.DEMONYM
    for cut in range(1, len(words)):
        if len(words[0]) > 3 or cut > 1:
            yield " ".join(words[:cut]), Alternation.PART
        if words[cut - 1] in ("of", "at", "in"):
            yield " ".join(words[cut:]), Alternation.PART
