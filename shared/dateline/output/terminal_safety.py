"""Users' text must not act on the terminal that shows it."""

import re

# Control characters, direction overrides, which reorder what follows, and surrogates, which cannot be printed.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text on one line and at the same length, so that offsets into it still hold."""
    return _ACTIVE.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)
