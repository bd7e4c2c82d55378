import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dateline.gazetteer import Gazetteer
from dateline.gazetteer.compiler.compile import compile_gazetteer
from dateline.gazetteer.layout import NameKind, Seat
from dateline.gazetteer.records import WIKIDATA_IDS, FactRecord, NameRecord, PlaceRecord, TitleRecord
from dateline.text.keys import name_keys
from tests.gazetteer import files
from tests.gazetteer.files import kinds, place


def test_a_place_hangs_from_divisions_that_only_code_files_name(world):
    assert place(world, files.PARIS_TEXAS) == {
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


def test_divisions_that_no_file_names_are_supplied(world):
    assert place(world, files.PHOENIX)["admin1"] == "Arizona"
    assert place(world, "Earth")["type"] == "earth"
    assert world.country_row("JP") == -1


def test_a_county_on_the_date_line_gets_its_point_and_population_from_its_towns(world):
    county = place(world, files.TAVEUNI)
    assert (county["lat"], county["lon"], county["population"]) == pytest.approx((-16.8, -179.9, 700), abs=0.01)


def test_a_citys_quarters_do_not_swell_its_division(tmp_path):
    towns = [("Aby", 30, 2_000_000), ("Aby Centre", 30.03, 500_000), ("Beby", 31, 1000)]
    records = [
        PlaceRecord(n, name, lat, -98, "P", "", "US", "TX", "", size) for n, (name, lat, size) in enumerate(towns, 1)
    ]
    assert place(compiled(records, tmp_path), "Texas")["population"] == 2_001_000


def test_only_administrative_parents_that_agree_with_a_place_fill_its_county(world):
    assert [place(world, each)["admin2"] for each in (903, "Austin", 906)] == ["Lamar County", None, None]


def test_rows_without_a_feature_code_are_typed_by_name(world):
    assert [place(world, each)["type"] for each in (903, 904, 905)] == ["district", "district", "city"]


def test_capitals_are_known_by_feature_code_or_by_name(world):
    rows = [world.find(query) for query in ("Paris", "Paris, Texas", "Austin", "Eastby")]
    assert world.places["seat"][rows].tolist() == [Seat.COUNTRY, Seat.COUNTY, Seat.STATE, Seat.NONE]


def test_the_english_name_is_shown_unless_it_is_historic(world):
    shown = [place(world, each)["name"] for each in (files.BAVARIA, files.MUNICH, 905, 901)]
    assert shown == ["Bavaria", "Munich", "Mossthorpe", "Eastby"]


@pytest.mark.parametrize(
    ("name", "geonames_id", "expected"),
    [
        ("Lutetia", files.PARIS, {"ALTERNATE"}),
        ("PAR", files.PARIS, {"CODE"}),
        ("prys", files.PARIS, set()),
        ("PRX", files.PARIS_TEXAS, {"CODE"}),
        ("75460", files.PARIS_TEXAS, set()),
        ("Parisians", files.PARIS, {"DEMONYM"}),
        ("Texans", files.TEXAS, {"DEMONYM"}),
        ("Tex.", files.TEXAS, {"ABBREVIATION"}),
        ("TX", files.TEXAS, {"CODE"}),
        ("U.S.", files.USA, {"ABBREVIATION"}),
        ("America", files.USA, {"PRIMARY"}),
        ("Frankreich", files.FRANCE, {"ALTERNATE"}),
        ("FRA", files.FRANCE, {"CODE"}),
        ("Lamar", files.LAMAR, {"SHORTENED"}),
        ("Lamar Co.", files.LAMAR, {"PRIMARY"}),
        ("Oaxaca", 3522509, {"ALTERNATE"}),
        ("Holt", 903, {"SHORTENED"}),
        ("Holt Twp.", 903, {"PRIMARY"}),
        ("Saint Louis", files.SAINT_LOUIS, {"PRIMARY"}),
        ("StL", files.SAINT_LOUIS, {"ABBREVIATION"}),
        ("Lone Star", files.TEXAS, set()),
    ],
)
def test_each_name_has_its_kind(world, name, geonames_id, expected):
    assert kinds(world, name, geonames_id) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Paris", files.PARIS),
        ("paris,_Texas#History", files.PARIS_TEXAS),
        ("PARIS", 0),
        ("Lamar County, Texas", files.LAMAR),
        ("Phoenix, Arizona", files.PHOENIX),
        ("United States", files.USA),
        ("Oaxaca State", 3522509),
        ("Moosdorf (Bavaria)", 905),
        ("Munich", files.MUNICH),
        *[(title, 0) for title in ("Phoenix", "Reading", "Darwin", "Springfield", "Moss", "")],
    ],
)
def test_only_sure_titles_name_a_place(world, title, expected):
    assert world.titled([title]).tolist() == [expected]


def test_titles_belong_to_one_language(world):
    assert (world.titled(["Париж"], "ru").tolist(), world.titled(["Париж"]).tolist()) == ([files.PARIS], [0])


def compiled(records, folder):
    compile_gazetteer(records, folder)
    return Gazetteer.open(folder)


def test_names_reach_a_place_through_titles_and_redirects(tmp_path):
    records = [
        NameRecord("Old Aby", "Abe", NameKind.HATNOTE),
        NameRecord("Aby (town)", "Old Aby", NameKind.REDIRECT),
        NameRecord("Some band", "The Band", NameKind.REDIRECT),
        TitleRecord(1, "Aby (town)"),
        PlaceRecord(1, "Aby", 1, 1, "P", "PPL"),
    ]
    gazetteer = compiled(records, tmp_path)
    assert gazetteer.titled(["Old Aby", "Abe", "The Band"]).tolist() == [1, 0, 0]
    assert (kinds(gazetteer, "Old Aby", 1), kinds(gazetteer, "Abe", 1)) == ({"REDIRECT"}, {"HATNOTE"})


def test_wikidata_adds_only_the_places_that_geonames_lacks(tmp_path):
    records = [
        PlaceRecord(WIKIDATA_IDS + 5, "Abytown", 9, 9, "P", wikidata=5, fallback=True),
        TitleRecord(WIKIDATA_IDS + 5, "Abytown"),
        PlaceRecord(2, "Twin", 9, 9, "P", wikidata=5, fallback=True),
        NameRecord(2, "Twinby"),
        PlaceRecord(1, "Aby", 33.6, -95.5, "P", "PPL", "US", "TX"),
        FactRecord(1, "wikidata", 5),
        PlaceRecord(WIKIDATA_IDS + 6, "Near Mill", 33.61, -95.5, "S", wikidata=6, fallback=True),
        PlaceRecord(WIKIDATA_IDS + 7, "Far Mill", 30, -99, "S", wikidata=7, fallback=True),
        FactRecord(WIKIDATA_IDS + 7, "parent", WIKIDATA_IDS + 5),
    ]
    gazetteer = compiled(records, tmp_path)
    assert [place(gazetteer, name)["geonames_id"] for name in ("Abytown", "Twin", "Twinby")] == [1, 1, 1]
    assert (place(gazetteer, 1)["lat"], gazetteer.titled(["Abytown"])[0]) == (33.6, 1)
    assert [place(gazetteer, name)["admin1"] for name in ("Near Mill", "Far Mill")] == ["Texas", "Texas"]


@settings(max_examples=4)
@given(st.lists(st.text("abÉ -.я", min_size=1, max_size=4), min_size=20, max_size=40), st.integers(0, 99))
def test_the_index_agrees_with_a_plain_dictionary(tmp_path_factory, names, seed):
    generator = random.Random(seed)
    ids = generator.sample(range(10**8, WIKIDATA_IDS), 200)
    records = [PlaceRecord(each, generator.choice(names), 0, 0, population=generator.randrange(9)) for each in ids]
    gazetteer = compiled(records + records[::3], tmp_path_factory.mktemp("index"))
    assert gazetteer.ids[gazetteer.rows(ids)].tolist() == ids
    assert gazetteer.rows([0, -1, ids[0] + 2**32]).tolist() == [-1, -1, -1]
    keys = name_keys([record.name for record in records])
    for name, key in zip(names, name_keys(names), strict=True):
        rows = gazetteer.named(name)["row"]
        assert sorted(gazetteer.ids[rows]) == sorted(np.array(ids)[(keys == key) & (key != 0)])
        assert np.all(np.diff(gazetteer.places["population"][rows]) <= 0)
