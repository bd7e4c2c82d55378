import csv
import io
import json
import os
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dateline.events.document import Document, as_document
from dateline.output import FORMATS, writer

PARIS = {
    "geonames_id": 4717560,
    "wikidata_id": "Q830149",
    "name": "Paris",
    "type": "city",
    "lat": 33.66,
    "lon": -95.56,
    "country": "US",
    "admin1": "Texas",
    "admin2": "Lamar County",
    "population": 24782,
}
TEXT = "PARIS: Pine Creek flooded Xanadu."


class Terminal(io.BytesIO):
    def isatty(self):
        return True


def resolved(text=TEXT, id="n1", title=None):
    def toponym(start, end, match):
        found = {"start": start, "end": end, "text": text[start:end], "kind": "name", "match": match}
        found["alternatives"] = []
        return found | {"confidence": 0.9, "method": "learned", "place": match and PARIS, "evidence": None}

    toponyms = [toponym(0, 5, "exact"), toponym(7, 17, "within"), toponym(26, 32, None)] if text else []
    resolution = {"id": id, "revision": 0, "deleted": False, "metadata": {"desk": "city"}, "toponyms": toponyms}
    return [Document(id=id, text=text, title=title)], [resolution | {"focus": {"place": PARIS, "share": 1.0}}]


def written(format, *batches, stream=None):
    with writer(format, stream := stream or io.BytesIO()) as out:
        for batch in batches:
            out.write(*batch)
    return stream.getvalue().decode()


def test_the_default_is_json_lines_but_readable_on_a_terminal():
    assert json.loads(written(None, resolved())) == resolved()[1][0]
    assert "Paris, Texas, US" in written(None, resolved(), stream=Terminal())


def test_text_marks_each_kind_of_answer_differently():
    lines = [" ".join(line.split()) for line in written("text", resolved()).splitlines()]
    assert lines[1:6] == [
        "[PARIS]: [~Pine Creek] flooded [Xanadu?].",
        "",
        "PARIS → Paris, Texas, US city 33.66°N 95.56°W ●●●●○ 90%",
        "Pine Creek ~ within Paris, Texas, US city 33.66°N 95.56°W ●●●●○ 90%",
        "Xanadu ? not known",
    ]


def test_text_shows_the_evidence_that_counts_and_likely_alternatives():
    documents, resolutions = resolved()
    others = [{"confidence": 0.08, "place": PARIS | {"admin1": "Maine"}}, {"confidence": 0.01, "place": PARIS}]
    resolutions[0]["toponyms"][0] |= {"evidence": {"prior": 1.5, "network": 0.0}, "alternatives": others}
    assert "      why: prior +1.50\n      or: Paris, Maine, US 8%\n" in written("text", (documents, resolutions))


@given(st.text(st.sampled_from("a \n\r\x07\x1b[]\x9b\u202e北"), min_size=40))
def test_no_text_can_act_on_the_terminal(text):
    shown = written("text", resolved(text, text, text), stream=Terminal())
    assert not re.search("[\r\x07\x1b\x9b\u202e]", re.sub(r"\x1b\[[\d;]+m", "", shown))


def test_csv_has_a_row_for_each_toponym_and_for_a_document_without_any():
    rows = list(csv.DictReader(io.StringIO(written("csv", resolved(), resolved("", "n2")).removeprefix("\ufeff"))))
    assert [(row["id"], row["text"], row["match"], row["lon"]) for row in rows] == [
        ("n1", "PARIS", "exact", "-95.56"),
        ("n1", "Pine Creek", "within", "-95.56"),
        ("n1", "Xanadu", "", ""),
        ("n2", "", "", ""),
    ]


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "a;=1", "a\n=1", 'a;"=1'])
@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_runs_as_a_formula(formula, delimiter):
    table = written("csv", resolved(formula.ljust(40, "x"), formula, formula))
    cells = [cell for row in csv.reader(io.StringIO(table), delimiter=delimiter) for cell in row]
    assert [cell for cell in cells if cell.strip().startswith(tuple("=+-@")) and cell != "-95.56"] == []


@pytest.mark.parametrize("batches", [0, 1, 3])
def test_geojson_is_one_collection_with_longitude_first(batches):
    features = json.loads(written("geojson", resolved(""), *[resolved()] * batches))["features"]
    assert [feature["properties"]["match"] for feature in features] == ["exact", "within"] * batches
    assert all(feature["geometry"] == {"type": "Point", "coordinates": [-95.56, 33.66]} for feature in features)


@pytest.mark.parametrize("format", FORMATS)
def test_an_interrupted_run_leaves_a_whole_file(format):
    with pytest.raises(KeyboardInterrupt), writer(format, stream := io.BytesIO()) as out:
        out.write(*resolved())
        raise KeyboardInterrupt
    assert stream.getvalue().decode() == written(format, resolved())


@pytest.mark.browser
def test_the_map_works_offline_and_shows_text_as_text(tmp_path):
    if not (chromium := shutil.which("chromium")) and not os.environ.get("CI"):
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    markup = "</script><img src=x onerror=document.title=1><!--"
    (tmp_path / "map.html").write_text(written("html", resolved(TEXT + markup, title=markup)), encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((tmp_path / "map.html").as_uri())
        page.get_by_role("button", name="Paris, Texas, US").click()
        assert page.inner_text("#summary") == "2 mentions of 1 place in 1 document. 1 more mention could not be placed."
        assert markup in page.inner_text(".leaflet-popup-content")
        assert page.locator("mark.within").inner_text() == "Pine Creek"
        assert (page.title(), len(requests), errors) == ("Dateline map", 1, [])


def test_an_alternative_with_the_answers_label_is_told_apart(geoparser):
    documents = [as_document("A storm hit Reno, Texas.")]
    shown = written("text", (documents, list(geoparser.resolve(documents))))
    assert re.search(r"or: Reno, Texas, US \(city in \w+ County\)", shown)
