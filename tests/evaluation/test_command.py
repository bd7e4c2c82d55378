import json
import lzma
import subprocess
import sys

import pytest
from click.testing import CliRunner

from dateline_services.cli import main

GOLD = {
    "id": "n1",
    "text": "The fair opened in Paris, Texas, on Monday, with guests from Zzyzzyx.",
    "toponyms": [
        {"start": 19, "end": 24, "geonames_id": 4717560},
        {"start": 26, "end": 31, "lat": 31.25, "lon": -99.25},
        {"start": 61, "end": 68, "lat": -60, "lon": 0},
    ],
}


def dateline(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == status, result.output
    return result


@pytest.fixture
def gold(tmp_path):
    (tmp_path / "gold.jsonl.xz").write_bytes(lzma.compress(json.dumps(GOLD).encode()))
    return tmp_path / "gold.jsonl.xz"


def test_it_prints_a_table_and_writes_errors_and_plots(gold, tmp_path):
    table = dateline("evaluate", gold, "--spans", "--errors", tmp_path / "errors", "--plots", tmp_path / "plots").stdout
    assert "Accuracy within 161 km 0.667" in " ".join(table.split())
    error = json.loads((tmp_path / "errors").read_text())
    assert (error["text"], error["cause"]) == ("Zzyzzyx", "place_not_in_gazetteer")
    assert [file.read_bytes()[:4] for file in (tmp_path / "plots").iterdir()] == [b"\x89PNG"] * 4


def test_a_bad_line_is_reported_and_the_rest_is_scored(gold, tmp_path):
    (tmp_path / "more.jsonl").write_text("{oops\n" + json.dumps(GOLD))
    result = dateline("evaluate", gold, tmp_path / "more.jsonl", "--json", "--method", "population", status=1)
    figures = json.loads(result.stdout)
    assert (figures["toponyms"], figures["corpora"]["more.jsonl"]["toponyms"]) == (6, 3)
    assert "more.jsonl:1" in result.stderr


def test_errors_never_overwrite_a_corpus(gold):
    assert "would overwrite" in dateline("evaluate", gold, "--errors", gold, status=1).stderr


@pytest.mark.parametrize(("corpus", "flags"), [("lgl", []), ("geowebnews", ["--spans"])])
def test_figures_agree_with_the_independent_scorer(shared, tmp_path, corpus, flags):
    def scorer(*arguments):
        return subprocess.run(
            [sys.executable, shared / "tools/score.py", *arguments], capture_output=True, check=True
        ).stdout

    labels = shared / "data" / "corpora" / f"{corpus}.dev.jsonl"
    (tmp_path / "in.jsonl").write_bytes(scorer("input", labels, *flags))
    (tmp_path / "out.jsonl").write_bytes(dateline("resolve", tmp_path / "in.jsonl").stdout_bytes)
    expected = json.loads(scorer("score", labels, tmp_path / "out.jsonl"))
    for how in (flags, ["--resolutions", tmp_path / "out.jsonl"]):
        figures = json.loads(dateline("evaluate", labels, "--json", *how).stdout)
        assert {key: round(figures[key], 3) for key in expected} == expected
