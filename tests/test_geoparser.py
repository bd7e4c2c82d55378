import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dateline.errors import DocumentError
from dateline.geometry import distance_km

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()]
PIECES = [
    "Paris",
    "Texas",
    ", ",
    " ",
    ".",
    "\n\n",
    "in ",
    "NEW YORK",
    "Ky.",
    "Obama met ",
    "Elm Street",
    "😀",
    "#",
    "of ",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_faults_known_from_other_geoparsers_do_not_occur(geoparser, case):
    found = {t["text"]: t["place"] for t in geoparser.resolve(case["text"])["toponyms"] if t["place"]}
    assert not found.keys() & set(case["reject"])
    for expected in case["expect"]:
        place = found[expected["text"]]
        points = map(np.array, (place["lat"], place["lon"], expected["lat"], expected["lon"]))
        assert place["country"] == expected["country"]
        assert distance_km(*points) < 161


@settings(max_examples=150)
@given(st.lists(TEXTS, max_size=5))
def test_a_resolution_does_not_depend_on_its_batch_and_its_offsets_fit_its_text(geoparser, texts):
    together = list(geoparser.resolve(texts))
    assert together == [geoparser.resolve(text) for text in texts]
    for text, resolution in zip(texts, together, strict=True):
        for toponym in resolution["toponyms"]:
            assert text[toponym["start"] : toponym["end"]] == toponym["text"]
            assert 0 <= toponym["confidence"] <= 1 and (toponym["place"] is None) == (toponym["match"] is None)


@given(TEXTS.filter(bool), st.data())
def test_any_given_spans_come_back_exactly(geoparser, text, data):
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    spans = data.draw(st.sets(span, max_size=4))
    resolution = geoparser.resolve({"text": text, "mentions": [{"start": start, "end": end} for start, end in spans]})
    assert [(toponym["start"], toponym["end"]) for toponym in resolution["toponyms"]] == sorted(spans)


def test_every_document_gets_a_resolution_with_its_metadata(geoparser):
    documents = [{"id": "a", "text": "", "revision": 3, "metadata": {"k": [1]}}, {"id": "b", "deleted": True}]
    empty, deleted = geoparser.resolve(documents)
    assert (empty["id"], empty["revision"], empty["metadata"], empty["toponyms"]) == ("a", 3, {"k": [1]}, [])
    assert deleted["deleted"] and deleted["versions"].keys() == {"gazetteer", "model", "network"}


def test_a_bad_document_stops_an_iterable_only_after_those_before_it(geoparser):
    resolutions = geoparser.resolve(["Rain in Oslo.", {"title": "no text"}])
    assert next(resolutions)["toponyms"][0]["text"] == "Oslo"
    with pytest.raises(DocumentError, match="index 1"):
        next(resolutions)
