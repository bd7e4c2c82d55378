"""What a publisher's domain name says about where it writes from, before the stream has shown that."""

from functools import lru_cache

import numpy as np

from dateline.arrays import Array, starts_of
from dateline.features import Features
from dateline.gazetteer import Gazetteer
from dateline.gazetteer.layout import NameKind, PlaceType
from dateline.resolution.field import Field
from dateline.resolution.learned.beliefs import nearness
from dateline.text.keys import name_keys

# Sold to anyone, so they say nothing about the publisher.
_VANITY_DOMAINS = frozenset(("ai", "cc", "co", "fm", "io", "ly", "me", "tv", "ws"))
_LONGEST_DOMAIN = 60
_NAME_LENGTHS = range(20, 4, -1)
_SMALLEST_SEAT = 8000
_MOST_SEATS = 12


def publisher_features(field: Field, sites: Array) -> Features:
    """ "theparisnews.com" is in some Paris, probably a small one; "abc.net.au" is in Australia."""
    sources = [(document.source or "")[-_LONGEST_DOMAIN:].lower() for document in field.documents]
    names = ("publisher_country", "in_publisher", "near_publisher")
    if not any(sources):
        return Features(names, np.zeros((len(names), len(sites))))
    countries, seats = zip(*(_home(field.gazetteer, source) for source in sources), strict=True)
    country = np.array(countries)[field.document_of[field.name_of]]
    owned = zip(field.names, field.document_of.tolist(), strict=True)
    named = np.array([len(name.text) > 3 and name.text.replace(" ", "").lower() in sources[at] for name, at in owned])
    rows = np.concatenate(seats)
    starts, others = starts_of([len(found) for found in seats]), np.flatnonzero(~named[field.name_of])
    near = nearness(field, sites, others, starts, rows, np.sqrt(field.gazetteer.places["population"][rows]), 1)
    same_country = np.where(country == field.places["country"], 1, -1) * (country >= 0)
    return Features(names, np.array((same_country, named[field.name_of], near)))


@lru_cache(maxsize=20_000)
def _home(gazetteer: Gazetteer, source: str) -> tuple[int, Array]:
    """The row of the domain's country, or -1, and the rows of the towns and states that its name starts with."""
    *labels, top = source.split(".")
    country = -1 if top in _VANITY_DOMAINS else gazetteer.country_row("gb" if top == "uk" else top)
    words = [label.removeprefix("the") for label in labels]
    starts = [word[:length] for length in _NAME_LENGTHS for word in words if length <= len(word)]
    positions = gazetteer.name_index.positions(name_keys(starts))
    for position in positions[positions >= 0]:
        postings = gazetteer.postings[gazetteer.name_starts[position] : gazetteer.name_starts[position + 1]]
        rows = postings["row"][postings["kind"] == NameKind.PRIMARY]
        places = gazetteer.places[rows]
        fitting = (places["population"] >= _SMALLEST_SEAT) & (places["type"] > PlaceType.COUNTRY)
        if len(rows := rows[fitting & ((country < 0) | (places["country"] == country))]):
            return country, rows[:_MOST_SEATS].astype(np.int64)
    return country, np.zeros(0, np.int64)
