"""Tagged documents for tests."""

import random

from hypothesis import strategies as st

from dateline.events.document import CURRENT_REVISION
from dateline.events.tagged import Sighting, TaggedDocument
from dateline.network.runs import total

PLACES = [1, 2, 3, 5, 8, 4717560, 2**32 - 1]
PARIS, PARIS_TEXAS, FRANCE, RIVER, UNKNOWN = 2988507, 4717560, 3017382, 900, 901
TEXTS = ["Paris", "Texas", "Lamar"]
SOURCES = [None, "a.example", "b.example"]
SUBJECTS = [None, "Ada", "Bo (singer)"]


def document(name, *places, **fields):
    """A place is an id in the first sentence, or (id, sentence), or (id, sentence, text)."""
    full = [(*place, "")[:3] if isinstance(place, tuple) else (place, 0, "") for place in places]
    return TaggedDocument(id=name, sightings=[Sighting(*place) for place in full], **fields)


def tombstone(name):
    return TaggedDocument(id=name, revision=CURRENT_REVISION, deleted=True)


def cells(layers):
    return [array.tolist() for array in total(layers.runs).arrays]


def edits(count, seed=0, ids=None, places=40):
    """New documents, revisions, late old revisions and deletions."""
    chance = random.Random(seed)
    return [
        document(
            f"d{chance.randrange(ids or count // 2 + 1)}",
            *[
                (chance.randint(1, places), chance.randrange(12), chance.choice(TEXTS))
                for _ in range(chance.randrange(6))
            ],
            revision=chance.randrange(5),
            deleted=chance.random() < 0.1,
            source=chance.choice(SOURCES),
            subject=chance.choice(SUBJECTS),
        )
        for _ in range(count)
    ]


_ids = st.sampled_from("abcde")
revisions = st.builds(
    TaggedDocument,
    id=_ids,
    revision=st.sampled_from([0, 1, 2, 3, 2**63 - 1]),
    deleted=st.sampled_from([False, False, False, True]),
    source=st.sampled_from(SOURCES),
    subject=st.sampled_from(SUBJECTS),
    sightings=st.lists(
        st.builds(Sighting, st.sampled_from(PLACES), st.integers(-1, 30), st.sampled_from(TEXTS)), max_size=7
    ),
)
streams = st.lists(st.one_of(revisions, revisions, revisions, _ids.map(tombstone)), max_size=14)
