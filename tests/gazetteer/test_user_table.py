import pytest
from hypothesis import given
from hypothesis import strategies as st

from dateline.errors import DatelineError
from dateline.gazetteer import Gazetteer
from dateline.gazetteer.build import build_gazetteer
from dateline.gazetteer.records import USER_IDS
from dateline.gazetteer.sources.user_table import read_user_table
from dateline.sources.options import fail
from tests.gazetteer import files
from tests.gazetteer.files import kinds, place

HEADER = "name,lat,lon,type,population,within,place,aliases\n"
ROWS = [
    "Camp Maxey,33.78,-95.54,facility,1200,,,The Camp|Maxey\n",
    'Love Center,,,facility,,"Paris, Texas",,\n',
    'Second Paris,,,,,,"Paris, Texas",Paris\n',
    "Hidden Cove,10,10,,,,5000,\n",
]


@pytest.fixture
def overlaid(world, tmp_path, monkeypatch):
    monkeypatch.setenv("DATELINE_CACHE", str(tmp_path / "cache"))

    def open_with(text):
        (tmp_path / "places.csv").write_text(text, encoding="utf-8")
        return Gazetteer.open(world.folder, [tmp_path / "places.csv"])

    return open_with


def test_new_places_join_the_tree_and_aliases_name_old_places(world, overlaid):
    gazetteer = overlaid(HEADER + "".join(ROWS))
    camp = place(gazetteer, "The Camp")
    assert (camp["name"], camp["type"], camp["admin2"]) == ("Camp Maxey", "facility", "Lamar County")
    assert USER_IDS <= camp["geonames_id"] < 2**32
    assert place(gazetteer, "Love Center")["lat"] == 33.66
    assert place(gazetteer, 5000)["name"] == "Hidden Cove"
    assert kinds(gazetteer, "Second Paris", files.PARIS_TEXAS) == {"USER"}
    assert kinds(gazetteer, "Paris", files.PARIS_TEXAS) == {"PRIMARY", "USER"}
    assert [gazetteer.place(row) for row in gazetteer.rows(world.ids)] == list(map(world.place, range(len(world))))
    assert gazetteer.titled(["Paris, Texas"])[0] == files.PARIS_TEXAS


def test_the_cache_follows_the_content_and_ids_outlast_edits(overlaid):
    first, edited = overlaid(HEADER + ROWS[0]), overlaid(HEADER + ROWS[1] + ROWS[0])
    assert first.version != edited.version
    assert place(first, "Maxey") == place(edited, "Maxey")
    assert overlaid(HEADER + ROWS[0]).folder == first.folder


def test_build_takes_the_same_table(world_files, overlaid, tmp_path):
    version = overlaid(HEADER + "".join(ROWS)).version
    assert build_gazetteer([tmp_path / "places.csv", world_files], tmp_path / "out").version == version


def entries(world, path, text, on_error=fail):
    path.write_text(text, encoding="utf-8")
    return list(read_user_table(path, world, on_error))


def test_a_european_spreadsheet_reads_like_a_clean_table(world, tmp_path):
    clean = entries(world, tmp_path / "a.csv", "name,lat,lon,population\nAby,33.78,-95.54,1200\n")
    saved = "Our sites\n\nName;Latitude;Longitude;Population\nAby ;33,78;95,54° W;1.200\n;;;\n"
    assert entries(world, tmp_path / "b.csv", saved) == clean


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Aby,95.5,33.7,,,,,", "`lat` is"),
        ("Aby,33.7,,,,,,", "`lon` is"),
        ("Aby,,,,,Texas,,", "needs `lat` and `lon`"),
        ("Aby,1,1,planet,,,,", "`type` is"),
        ("Aby,1,1,,many,,,", "`population` is"),
        ("Aby,,,,,,Atlantis,", 'no place "Atlantis"'),
        ("Aby,,,,,,Springfield,", "several places.*906.*907"),
        ("?,1,1,,,,,", "`name` has no"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(world, tmp_path, row, message):
    with pytest.raises(DatelineError, match=f"a.csv:2: .*{message}"):
        entries(world, tmp_path / "a.csv", HEADER + row)


@given(st.lists(st.text("01.-eN°²٣ a|", max_size=5), min_size=7, max_size=7))
def test_any_row_gives_a_place_or_an_error(world, tmp_path_factory, cells):
    errors = []
    read = entries(
        world, tmp_path_factory.getbasetemp() / "fuzz.csv", HEADER + ",".join(["Aby", *cells]), errors.append
    )
    assert len(read) + len(errors) == 1
