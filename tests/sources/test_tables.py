import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dateline.events.document import Document, GivenMention
from dateline.sources.tables import Row, read_table

CLEAN = 'id,text,published,desk\n1,"Floods in São Paulo, again",2026-03-01,city\n2,Oslo,2026-03-14,world\n'
EXPECTED = [
    Document(id="1", text="Floods in São Paulo, again", published="2026-03-01T00:00:00Z", metadata={"desk": "city"}),
    Document(id="2", text="Oslo", published="2026-03-14T00:00:00Z", metadata={"desk": "world"}),
]
SEMICOLONS = CLEAN.replace(",", ";").replace("Paulo;", "Paulo,")
SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": SEMICOLONS.replace(";", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": SEMICOLONS.encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "sep line": "sep=;\n" + SEMICOLONS,
    "header case": CLEAN.replace("id,text,published", "ID, Text ,PUBLISHED"),
    "title": "Text,,,\nExported today; all desks\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,\n\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "spaces": CLEAN.replace(",", ", ").replace(",  ", ", "),
    "repeated header": CLEAN.replace("2,Oslo", "id,text,published,desk\n2,Oslo"),
    "month first": CLEAN.replace("2026-03-01", "3/1/2026").replace("2026-03-14", "3/14/2026"),
    "day first": CLEAN.replace("2026-03-01", "01/03/26").replace("2026-03-14", "14/03/26"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_alike_however_it_was_saved(read, way):
    assert read("a.csv", SAVED[way]) == (EXPECTED, [])


def test_a_table_without_a_suffix_is_known_by_its_header(read):
    assert read("unnamed", CLEAN) == (EXPECTED, [])


def test_dates_that_could_be_either_way_need_the_option(read):
    table = "text,published\nOslo,01/02/2026\n"
    assert "--date-order" in read("a.csv", table)[1][0]
    assert read("a.csv", table, date_order="dmy")[0][0].published == "2026-02-01T00:00:00Z"


def test_a_missing_text_column_names_the_columns_and_the_option(read):
    assert read("a.csv", "key;story\n1;Oslo\n") == (
        [],
        ["a.csv: there is no `text` among 'key', 'story'; name the text with --text-column"],
    )
    (document,), _ = read("a.csv", "key;story\n1;Oslo\n", text_column="story", id_column="key")
    assert document == Document(id="1", text="Oslo")


@pytest.mark.parametrize("row", ["2", '2,"never closed,x', "2,Paris, Texas,x", '2,"a "quote" inside",x'])
def test_a_bad_row_is_reported_by_line_and_swallows_no_other(read, row):
    documents, (error,) = read("a.csv", f'id,text,desk\n1,"two\nlines",x\n{row}\n3,Oslo,x\n4,"Bern",x\n')
    assert [document.id for document in documents] == ["1", "3", "4"]
    assert error.startswith("a.csv:4: ")


def test_tsv_may_have_bare_quotation_marks(read):
    documents, errors = read("a.tsv", 'id\ttext\n1\t"Stay home," Oslo says\n2\t"Unclosed\n3\tBern\n')
    assert ([document.text for document in documents], errors) == (['"Stay home," Oslo says', '"Unclosed', "Bern"], [])


def test_a_single_column_keeps_its_commas(read):
    assert read("a.csv", "text\nParis, Texas\n")[0][0].text == "Paris, Texas"


def test_cells_give_numbers_truth_and_lists(read):
    table = 'id,text,revision,deleted,mentions,links\na,Oslo,3.0,FALSE,"[{""start"":0,""end"":4}]",12\n'
    expected = Document(id="a", text="Oslo", revision=3, mentions=[GivenMention(0, 4)], metadata={"links": "12"})
    assert read("a.csv", table) == ([expected], [])


def test_other_tables_are_read_by_header(tmp_path):
    (tmp_path / "places.csv").write_text("My places\nName;Alternate Names\n Oslo ;Christiania\n")
    rows = list(read_table(tmp_path / "places.csv", ["name"]))
    assert rows == [Row(3, {"name": "Oslo", "alternate_names": "Christiania"})]


@given(st.lists(st.text(st.characters(codec="utf-8")), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_whatever_the_csv_module_writes_is_read_back(read, texts, delimiter):
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    assert [document.text for document in read("a.csv", table.getvalue())[0]] == texts
