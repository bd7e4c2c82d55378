"""The keys under which ids and page titles are stored."""

from collections.abc import Sequence

import numpy as np

from dateline.arrays import Array
from dateline.text.keys import spelling_keys

_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def id_keys(ids: Array | Sequence[int]) -> Array:
    """Distinct for distinct ids, and spread evenly, as a KeyIndex needs."""
    return np.asarray(ids).astype(np.uint64) * _ODD_MULTIPLIER


def title_keys(titles: Sequence[str], language: str) -> Array:
    """As in MediaWiki, underscores are spaces, the first letter has no case, and a #fragment is no part of a title."""
    plain = (" ".join(title.partition("#")[0].replace("_", " ").split()) for title in titles)
    wiki = "en" if language == "simple" else language.lower().partition("-")[0]
    return spelling_keys([f"{wiki}:{title[:1].upper()}{title[1:]}" for title in plain])
