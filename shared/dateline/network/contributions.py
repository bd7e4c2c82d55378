"""What the network keeps of a document, as flat arrays for a whole batch."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from dateline.arrays import Array, owners, starts_of
from dateline.events.tagged import TaggedDocument
from dateline.text.keys import name_keys

# `key` stands for the id. `publisher` and `subject` are 0 where there is none. A deletion has no sightings.
DOCUMENT = np.dtype([("key", "<u8"), ("revision", "<i8"), ("publisher", "<u8"), ("subject", "<u8"), ("count", "<i8")])
SIGHTING = np.dtype([("sentence", "<i4"), ("place", "<u4"), ("text", "<u8")])

# A document with more contributes nothing, since its contribution must fit a Kafka message.
MAX_SIGHTINGS = 2**21

_QUALIFIER = re.compile(r" \([^()]*\)$")


class Contributions(NamedTuple):
    """Each of `documents`, in order of arrival, owns the next `count` of `sightings`."""

    documents: Array
    sightings: Array

    @classmethod
    def of(cls, tagged: Sequence[TaggedDocument]) -> "Contributions":
        documents = np.zeros(len(tagged), DOCUMENT)
        documents["key"] = [_key(document.id) for document in tagged]
        documents["revision"] = [document.revision for document in tagged]
        documents["count"] = [0 if document.deleted else len(document.sightings) for document in tagged]
        documents["count"][documents["count"] > MAX_SIGHTINGS] = 0
        positions = np.flatnonzero(documents["count"])
        sighted = [tagged[position] for position in positions.tolist()]
        documents["publisher"][positions] = [publisher_key(document.source) for document in sighted]
        documents["subject"][positions] = name_keys([_unqualified(document.subject or "") for document in sighted])
        flat = [sighting for document in sighted for sighting in document.sightings]
        sightings = np.empty(len(flat), SIGHTING)
        sightings["sentence"] = [sighting.sentence for sighting in flat]
        # Any `long` that an event may hold wraps around here, rather than stop the stream.
        sightings["place"] = np.array([sighting.geonames_id for sighting in flat], np.int64)
        sightings["text"] = name_keys([sighting.text for sighting in flat])
        return cls(documents, sightings)

    @classmethod
    def joined(cls, parts: Sequence["Contributions"]) -> "Contributions":
        return cls(
            np.frombuffer(bytearray().join(part.documents.data for part in parts), DOCUMENT),
            np.frombuffer(bytearray().join(part.sightings.data for part in parts), SIGHTING),
        )

    @property
    def owners(self) -> Array:
        """The document of each sighting."""
        return owners(starts_of(self.documents["count"]))

    def take(self, positions: Array) -> "Contributions":
        documents = self.documents.take(positions)
        firsts = starts_of(self.documents["count"])[positions]
        return Contributions(documents, self.sightings.take(ranges(firsts, documents["count"])))


@lru_cache(maxsize=2**14)
def publisher_key(source: str | None) -> int:
    name = (source or "").strip().lower().removeprefix("www.")
    return _key(name) if name else 0


def ranges(firsts: Array | int, lengths: Array) -> Array:
    """`range(first, first + length)` for each pair, end to end."""
    starts = starts_of(lengths)
    return np.asarray(np.repeat(firsts - starts[:-1], lengths) + np.arange(starts[-1]))


def _key(text: str) -> int:
    return xxh3_64_intdigest(text.encode(errors="surrogatepass"))


def _unqualified(title: str) -> str:
    return _QUALIFIER.sub("", title) if title.endswith(")") else title
