import csv
import io

import pytest
from click.testing import CliRunner

from dateline.gazetteer.compiler.compile import compile_gazetteer
from dateline.gazetteer.records import PlaceRecord, TitleRecord
from dateline_services.cli import main
from tests.sources.wiki.exports import article, export, page, revision

TITLES = {1: "Avon", 2: "Brill", 3: "Colne"}
OLD = export(article(1, "Trip", "[[Avon]] and [[Old Brill]]."), article(2, "Tour", "[[Avon]] and [[Colne]]."))
REDIRECTS = export(article(3, "Old Brill", "#REDIRECT [[Brill]]"))


@pytest.fixture
def edges(tmp_path):
    gazetteer, network = str(tmp_path / "gazetteer"), str(tmp_path / "network")
    places = [PlaceRecord(number, title, 50, number, "P", "PPL") for number, title in TITLES.items()]
    compile_gazetteer([*places, *(TitleRecord(*pair) for pair in TITLES.items())], tmp_path / "gazetteer")

    def run(*arguments):
        result = CliRunner().invoke(main, ["network", *arguments, "--gazetteer", gazetteer])
        assert result.exit_code == 0, result.output
        return result.stdout

    def build(*dumps):
        paths = [tmp_path / f"{number}.xml" for number in range(len(dumps))]
        for path, dump in zip(paths, dumps, strict=True):
            path.write_text(dump)
        run("build", *map(str, paths), "--out", network)
        rows = csv.DictReader(io.StringIO(run("export", network)))
        return {(int(row["source"]), int(row["target"])): float(row["sum"]) for row in rows}

    return build


def test_a_dump_becomes_a_network_and_reading_it_twice_changes_nothing(edges):
    assert edges(OLD, REDIRECTS) == edges(OLD, REDIRECTS, OLD) == {(1, 2): 1, (1, 3): 1}


def test_a_place_is_still_found_when_its_known_title_has_become_a_redirect(edges):
    moved = export(article(4, "Colne", "#REDIRECT [[Colne, Lancashire]]"))
    assert edges(OLD, moved) == {(1, 3): 1}


@pytest.mark.parametrize(
    "later",
    [
        page(2, "Tour", revision(21, "#REDIRECT [[Trip]]"), redirect="Trip"),
        page(2, "List of tours", revision(21, "[[Avon]] and [[Colne]].")),
        page(2, "Tour", revision(21, "[[Avon]] or [[Colne]]. {{dab}}")),
        page(2, "Draft:Tour", revision(21, "[[Avon]] and [[Colne]]."), namespace=118),
        page(2, "Tour", revision(21, None)),
    ],
    ids=["redirect", "list", "disambiguation", "draft", "hidden"],
)
def test_a_later_dump_takes_back_a_page_that_is_no_longer_an_article(edges, later):
    assert edges(OLD, REDIRECTS, export(later)) == edges(export(later), OLD, REDIRECTS) == {(1, 2): 1}
