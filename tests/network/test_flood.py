"""What the stream may and may not do to "Paris", through the whole geoparser."""

import random
from itertools import combinations

import pytest

from dateline import Geoparser
from dateline.events.document import as_document
from dateline.network import Network
from tests.network.streams import PARIS, PARIS_TEXAS

FAMOUS = ["France", "United States", "London", "Tokyo", "Lyon", "Cannes"]
NEIGHBOURS = ["Texarkana, Texas", "Shreveport, Louisiana", "Tulsa, Oklahoma", "Little Rock, Arkansas"]


@pytest.fixture(scope="module")
def geoparser():
    return Geoparser()


def learn(geoparser, stories):
    """Each story is a source and the places that it names after Paris, Texas."""
    documents = []
    for number, (source, places) in enumerate(stories):
        text, mentions = f"Report number {number} names", []
        for place in "Paris, Texas", *places:
            name, geonames_id = place.partition(",")[0], int(geoparser.gazetteer.ids[geoparser.gazetteer.find(place)])
            mentions.append({"start": len(text) + 1, "end": len(text) + 1 + len(name), "geonames_id": geonames_id})
            text += f" {name} and"
        documents.append(
            as_document({"id": str(number), "text": text + " more.", "source": source, "mentions": mentions})
        )
    geoparser.resolver.network = Network.of(geoparser.tagger.sight(documents))


def paris_in(geoparser, text):
    toponyms = geoparser.resolve(text)["toponyms"]
    return next(each["place"]["geonames_id"] for each in toponyms if each["text"] == "Paris")


@pytest.mark.parametrize("source", ["flood.example", None])
@pytest.mark.parametrize("others", [FAMOUS, NEIGHBOURS])
def test_a_story_repeated_a_thousand_times_does_not_move_paris(geoparser, source, others):
    learn(geoparser, [(source, others)] * 1000)
    texts = ["The mayor of Paris resigned.", *(f"Envoys from {other} flew to Paris." for other in FAMOUS)]
    assert [paris_in(geoparser, text) for text in texts] == [PARIS] * len(texts)


@pytest.mark.parametrize("sources", [["local.example"], [f"paper{n}.example" for n in range(6)], [None]])
def test_a_few_dozen_stories_move_paris_beside_its_neighbours(geoparser, sources):
    pairs = combinations([place.partition(",")[0] for place in NEIGHBOURS], 2)
    texts = [f"Flights from Paris to {first} and {second} resumed." for first, second in pairs]
    learn(geoparser, [])
    assert PARIS in {paris_in(geoparser, text) for text in texts}
    chance = random.Random(0)
    learn(geoparser, [(chance.choice(sources), chance.sample(NEIGHBOURS, 2)) for _ in range(36)])
    assert {paris_in(geoparser, text) for text in texts} == {PARIS_TEXAS}
    assert paris_in(geoparser, "The mayor of Paris resigned.") == PARIS
