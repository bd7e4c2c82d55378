"""What the sender already knows: mentions, links and sentences."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dateline.events.document import Document
from dateline.events.tagged import Sighting
from dateline.gazetteer import Gazetteer


class Identified(NamedTuple):
    start: int
    end: int
    geonames_id: int


def identifies_places(document: Document) -> bool:
    """Whether the sender's own identifications are all that the network may learn from the document."""
    return document.links is not None or any(mention.geonames_id for mention in document.mentions or ())


def identified_places(documents: Sequence[Document], gazetteer: Gazetteer) -> list[list[Identified]]:
    """Each document's identified mentions and its links to places. Where they start together, the mention counts."""
    found = [
        [Identified(given.start, given.end, given.geonames_id) for given in document.mentions if given.geonames_id]
        if document.mentions
        else []
        for document in documents
    ]
    by_language = defaultdict(list)
    for index, document in enumerate(documents):
        if document.links:
            by_language[_edition(document)].append(index)
    for language, indexes in by_language.items():
        links = [link for index in indexes for link in documents[index].links or ()]
        ids = gazetteer.titled([link.target for link in links], language)
        if redirected := [number for number, link in enumerate(links) if link.via]:
            # GeoNames may still know a page by its former title.
            as_written = gazetteer.titled([links[number].via or "" for number in redirected], language)
            ids[redirected] = np.where(as_written, as_written, ids[redirected])
        owners = np.repeat(indexes, [len(documents[index].links or ()) for index in indexes])
        taken = {(index, given.start) for index in indexes for given in found[index]}
        places = np.flatnonzero(ids)
        for place, index, geonames_id in zip(
            places.tolist(), owners[places].tolist(), ids[places].tolist(), strict=True
        ):
            link = links[place]
            if (index, link.start) not in taken:
                found[index].append(Identified(link.start, link.end, geonames_id))
    return found


def _edition(document: Document) -> str:
    """Which Wikipedia's titles the links are: "en-GB" means "en", but "zh-yue" is an edition of its own."""
    language = (document.language or "en").lower()
    return language if document.source == f"{language}.wikipedia.org" else language.partition("-")[0]


def sightings(text: str, sentences: list[int], places: list[Identified]) -> list[Sighting]:
    """The text "Paris, Texas" teaches what "Paris" can mean."""
    return [
        Sighting(geonames_id, bisect_right(sentences, start), text[start:end].partition(",")[0])
        for start, end, geonames_id in places
    ]
