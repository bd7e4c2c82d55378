"""A generated Wikipedia: places along a line that keeps neighbours together, and pages that link to them.

The places are those of the default gazetteer, each followed by made-up hamlets until there are enough. A place is
linked with a frequency that falls with its rank by population. A page has a home place; its links go either to places
near that on the line, or anywhere by frequency. The number of links on a page is log-normal, and most pages have few.
"""

from functools import cached_property
from itertools import pairwise

import msgspec
import numpy as np

from dateline.arrays import owners, starts_of
from dateline.events.document import Document, Link
from dateline.events.tagged import Sighting, TaggedDocument
from dateline.gazetteer import Gazetteer
from dateline.gazetteer.compiler.compile import compile_gazetteer
from dateline.gazetteer.records import PlaceRecord, TitleRecord

PAPER_PAGES, PAPER_LINKS, PAPER_PLACES, PAPER_EDGES = 4_800_000, 20_600_000, 723_779, 178_900_000
PAGES_PER_PART = 20_000

_SPREAD = 1.55  # of the logarithm of a page's number of links
_MOST_LINKS = 1500
_LOCAL_SHARE = 0.4
_SKEW = 0.92
_HAMLET_IDS = 100_000_000
_DRAWS = 2**24


class World:
    def __init__(self, share):
        self.pages = round(PAPER_PAGES * share)
        self.parts = range(-(-self.pages // PAGES_PER_PART))
        known = Gazetteer.open()
        count = round(PAPER_PLACES * share**0.5)
        rows = np.argsort(-known.places["population"], kind="stable")[:count]
        hosts = np.concatenate((rows, np.random.default_rng(0).choice(rows, count - len(rows))))
        places = known.places[hosts]
        line = np.lexsort((places["lon"], places["admin2"], places["admin1"], places["country"]))
        self.ids = np.concatenate((known.ids[rows], _HAMLET_IDS + np.arange(count - len(rows))))[line]
        names = [known.name(row) for row in rows.tolist()] + [f"Hamlet {n}" for n in range(count - len(rows))]
        self.names = [names[rank] for rank in line.tolist()]
        self._points, self._ranks = places[["lat", "lon"]][line], line

    def compile_gazetteer(self, folder):
        def records():
            for place, name, (lat, lon) in zip(self.ids.tolist(), self.names, self._points.tolist(), strict=True):
                yield PlaceRecord(place, name, lat, lon, "P", "PPL")
                yield TitleRecord(place, f"Place {place}")

        compile_gazetteer(records(), folder)

    def links(self, part, revision=0):
        """The page numbers of a part, where each page's links start, and each link's place and sentence."""
        random = np.random.default_rng([part, revision])
        pages = np.arange(part * PAGES_PER_PART, min((part + 1) * PAGES_PER_PART, self.pages))
        # A little over the mean, to make up for the longest pages being cut short.
        mean = np.log(1.004 * PAPER_LINKS / PAPER_PAGES) - _SPREAD**2 / 2
        counts = np.minimum(random.lognormal(mean, _SPREAD, len(pages)) + random.random(len(pages)), _MOST_LINKS)
        counts = counts.astype(np.int64)
        starts = starts_of(counts)
        page, total = owners(starts), starts[-1]
        homes = self._popular[random.integers(_DRAWS, size=len(pages))]
        steps = (np.exp(random.uniform(0, 8, total)) * random.choice([-1, 1], total)).astype(np.int64)
        anywhere = self._popular[random.integers(_DRAWS, size=total)]
        places = np.where(random.random(total) < _LOCAL_SHARE, (homes[page] + steps) % len(self.ids), anywhere)
        # The more links a page has, the closer they stand.
        gaps = np.cumsum(random.poisson(6.42 / np.sqrt(counts[page])))
        return pages, starts, places, gaps - gaps[starts[page]]

    def tagged(self, part, revision=0):
        """The pages as the tagger would sight them."""
        pages, starts, places, sentences = self.links(part, revision)
        names = [self.names[place] for place in places.tolist()]
        sightings = list(map(Sighting, self.ids[places].tolist(), (sentences + 1).tolist(), names))
        return [
            TaggedDocument(id=f"p{n}", revision=revision, source="wiki", subject=f"Page {n}", sightings=sightings[a:b])
            for n, (a, b) in zip(pages.tolist(), pairwise(starts.tolist()), strict=True)
        ]

    def documents(self, part, revision=0):
        """The same pages as linked documents. A text has only its links, and a full stop for each sentence."""
        documents = []
        for page in self.tagged(part, revision):
            text, sentences, links = "", [0], []
            for sighting in page.sightings:
                while len(sentences) < sighting.sentence:
                    text += ". "
                    sentences.append(len(text))
                links.append(Link(len(text), len(text) + len(sighting.text), f"Place {sighting.geonames_id}"))
                text += sighting.text + " "
            documents.append(
                Document(
                    id=page.id,
                    text=text + ".",
                    title=page.subject,
                    source=page.source,
                    revision=revision,
                    sentences=sentences,
                    links=links,
                )
            )
        return documents

    def lines(self, part):
        return msgspec.json.Encoder().encode_lines(self.documents(part))

    @cached_property
    def _popular(self):
        """Positions on the line, each as often as it is linked."""
        shares = np.cumsum((self._ranks + 1.5) ** -_SKEW)
        return np.arange(len(shares), dtype=np.int32).repeat(
            np.diff(np.rint(shares / shares[-1] * _DRAWS), prepend=0).astype(int)
        )
