import json
from math import log1p

import pytest

from dateline.errors import DocumentError
from dateline.evaluation.corpus import GoldToponym, LabelledDocument, read_corpus
from dateline.evaluation.measures import measure
from dateline.evaluation.outcomes import Judge
from dateline.evaluation.report import as_text
from dateline.events.document import Document
from dateline.gazetteer import Gazetteer
from dateline.gazetteer.compiler.compile import compile_gazetteer
from dateline.gazetteer.records import PlaceRecord

DEGREE_KM = 111.195
# All on one meridian, so that distances are plain.
TOWNS = {1: ("Aby", 30, "TX"), 2: ("Aby", 31, "TX"), 3: ("Aby", 40, "KS"), 4: ("Beby", 35, "OK")}


@pytest.fixture(scope="module")
def gazetteer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("meridian")
    towns = [PlaceRecord(each, name, lat, -98, "P", "PPL", "US", state) for each, (name, lat, state) in TOWNS.items()]
    compile_gazetteer(towns, folder)
    return Gazetteer.open(folder)


def figures(gazetteer, *mentions, demonyms=True):
    """Each mention is its text, its gold id or None, and the ranked ids answered, or None if it was not found."""
    text, golds, toponyms = "", [], []
    for word, gold, ranked, *extra in mentions:
        span = {"start": len(text), "end": len(text) + len(word)}
        text += word + " "
        if gold:
            golds.append(GoldToponym(**span, geonames_id=gold, lat=TOWNS.get(gold, (0, 60))[1], lon=-98))
        if ranked is not None:
            first, *others = [gazetteer.place(row) for row in gazetteer.rows(ranked)] or [None]
            alternatives = [{"place": place} for place in others]
            toponyms.append(span | {"place": first, "confidence": 0.95, "alternatives": alternatives} | dict(*extra))
    labelled = LabelledDocument(Document(id="d", text=text), golds)
    return measure(Judge(gazetteer, demonyms=demonyms).outcomes(labelled, toponyms))


def test_both_papers_measures_match_an_example_worked_by_hand(gazetteer):
    found = figures(gazetteer, ("Beby", 4, [4]), ("Aby", 1, [2, 1]), ("Aby", 1, [3, 2, 1]), ("ABY", 1, []))
    assert (found["exact_id"], found["acc161"], found["answered_share"]) == (1 / 4, 2 / 4, 3 / 4)
    assert [group["precision"] for group in found["mentions"].values()] == [1 / 3, 1, 0]
    assert (found["mean_km"], found["median_km"]) == pytest.approx((11 * DEGREE_KM / 3, DEGREE_KM), rel=1e-4)
    assert found["auc"] == pytest.approx((log1p(DEGREE_KM) + log1p(10 * DEGREE_KM)) / 3 / log1p(20039), rel=1e-4)
    assert found["ontology_score"] == pytest.approx((1 + 0.66 + 0.33) / 4)
    assert [found["recall_at"][rank]["recall"] for rank in "123"] == [1 / 4, 2 / 4, 3 / 4]
    assert found["recall_at"]["2"]["ontology_recall"] == pytest.approx(2.66 / 4)
    assert found["retrieval"]["basic"] == {"candidates": 7, "precision": 3 / 7, "recall": 3 / 4, "f1": 6 / 11}
    assert (found["retrieval"]["caseless"]["candidates"], found["retrieval"]["caseless"]["recall"]) == (10, 1)
    assert found["calibration"]["0.9-1.0"] == pytest.approx({"answers": 3, "confidence": 0.95, "right": 2 / 3})
    assert found["calibration_error"] == pytest.approx(0.95 - 2 / 3)


def test_each_error_has_one_cause(gazetteer):
    found = figures(
        gazetteer,
        *[("Aby", 1, None), ("Ceby", 99, []), ("Deby", 4, [1]), ("Aby", 1, []), ("Aby", 1, [3]), ("Beby", None, [4])],
        *[("Aby Beby", 4, [4], {"end": 32}), ("Aby", 1, [2], {"match": "within"})],
    )
    assert found["errors"] == dict.fromkeys(found["errors"], 1) | {"wrong_boundary": 2}
    assert (found["recognition_precision"], found["recognition_recall"]) == (5 / 7, 5 / 7)
    assert (found["acc161"], found["acc161_named"], found["end_to_end_f1"]) == (1 / 7, 0, 2 / 12)


def test_demonyms_can_be_left_out_on_both_sides(gazetteer):
    found = figures(gazetteer, ("Texans", 1, None), ("AMERICAN", None, [1]), ("Beby", 4, [4]), demonyms=False)
    assert (found["toponyms"], found["end_to_end_f1"]) == (1, 1)


def test_nothing_to_count_gives_no_figure(gazetteer):
    found = figures(gazetteer)
    assert found["acc161"] is None
    assert ["Recognition", "F1", "-"] in [line.split() for line in as_text({"empty": found}).splitlines()]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"toponyms": [{"start": 1, "end": 3, "text": "Ab"}]}, "code points"),
        ({}, "needs `toponyms`"),
        ({"toponyms": [{"start": 0, "end": 9}]}, "0-9 is not a span"),
        ({"toponyms": [{"start": 0, "end": 3, "lat": 1}]}, "only one of"),
        ({"toponyms": [{"start": 0, "end": 3, "lat": 100, "lon": 0}]}, "lat"),
    ],
)
def test_a_bad_label_is_named_with_its_line(tmp_path, fields, message):
    (tmp_path / "gold.jsonl").write_text("\n" + json.dumps({"text": "Aby"} | fields))
    with pytest.raises(DocumentError, match=f"gold.jsonl:2: .*{message}"):
        list(read_corpus(tmp_path / "gold.jsonl"))
