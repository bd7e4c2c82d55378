"""Tables that give each code point its class and its folded form."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from dateline.arrays import Array, starts_of

SYMBOL, SPACE, MARK, DIGIT, UNCASED, LOWER, UPPER = range(7)
# Code points from here on are rare ideographs, and share the last entry of the tables.
TABLE_SIZE = 0x20001

_ACCENTED = range(0x80, 0x2000)
_LIGATURES_AND_WIDE_FORMS = (*range(0xFB00, 0xFB07), *range(0xFF10, 0xFF5B))
_MODIFIER_LETTERS = slice(0x2B0, 0x300)
_INVISIBLE_INSIDE_WORDS = [0xAD, 0x200C, 0x200D, 0x2060]
_UNDECOMPOSED = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ħ": "h", "ə": "a"}
)


def _tables() -> tuple[Array, Array]:
    points = np.arange(TABLE_SIZE, dtype=np.uint32)
    characters = points.view("U1")
    classes = np.full(TABLE_SIZE, SYMBOL, np.uint8)
    classes[np.strings.isalpha(characters)] = UNCASED
    for test, found in ((np.strings.islower, LOWER), (np.strings.isupper, UPPER)):
        classes[test(characters) & (classes == UNCASED)] = found
    classes[np.strings.isdecimal(characters)] = DIGIT
    classes[np.strings.isspace(characters)] = SPACE
    classes[[0, 0x200B, 0x200E, 0x200F, 0xFEFF]] = SPACE
    classes[_MODIFIER_LETTERS] = MARK
    classes[_INVISIBLE_INSIDE_WORDS] = MARK

    folded = np.where(classes >= DIGIT, points, 0).astype(np.uint64)
    folded[ord("A") : ord("Z") + 1] += 32
    for point in (*_ACCENTED, *_LIGATURES_AND_WIDE_FORMS):
        character = chr(point)
        if unicodedata.category(character)[0] == "M":
            classes[point] = MARK
        elif classes[point] >= DIGIT:
            plain = unicodedata.normalize("NFKD", character).casefold().translate(_UNDECOMPOSED)
            letters = [ord(letter) for letter in plain if letter.isalnum()][:3]
            folded[point] = sum(letter << 21 * position for position, letter in enumerate(letters))
    return classes, folded


# A folded form is up to three code points of 21 bits ("ß" gives "ss"); 0 where the character does not count.
CLASSES, FOLDED = _tables()


def code_points(texts: Sequence[str]) -> tuple[Array, Array]:
    """All the texts as one array, and where each starts."""
    points = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    return points, starts_of(list(map(len, texts)))
