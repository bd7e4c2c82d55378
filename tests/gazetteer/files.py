"""A small world in GeoNames' formats."""

from dateline.gazetteer.layout import NameKind

PARIS, PARIS_TEXAS, TEXAS, LAMAR, USA, FRANCE = 2988507, 4717560, 4736286, 4705086, 6252001, 3017382
SAINT_LOUIS, PHOENIX, MUNICH, BAVARIA, TAVEUNI = 4407066, 5308655, 2867714, 2951839, 900


def row(place, name, lat, lon, feature="P.PPL", area="", population=0, alternates=""):
    feature_class, _, feature_code = feature.partition(".")
    country, admin1, admin2 = [*area.split("."), "", ""][:3]
    cells = [place, name, name, alternates, lat, lon, feature_class, feature_code, country, "", admin1, admin2, "", ""]
    return "\t".join(map(str, [*cells, population, "", 0, "UTC", "2026-01-01"])) + "\n"


PLACES = "".join(
    [
        row(PARIS, "Paris", 48.85, 2.35, "P.PPLC", "FR.11", 2_100_000, "Lutetia,PAR,prys,Париж"),
        row(PARIS_TEXAS, "Paris", 33.66, -95.56, "P.PPLA2", "US.TX.277", 24_782),
        row(4671654, "Austin", 30.27, -97.74, "P", "US.TX", 960_000),
        row(SAINT_LOUIS, "St. Louis", 38.63, -90.2, area="US.MO", population=300_000),
        row(PHOENIX, "Phoenix", 33.45, -112.07, "P.PPLA", "US.AZ", 1_600_000),
        row(MUNICH, "München", 48.14, 11.58, "P.PPLA", "DE.02", 1_500_000),
        row(BAVARIA, "Freistaat Bayern", 49, 11.5, "A.ADM1", "DE.02", 13_000_000),
        row(3522509, "Estado de Oaxaca", 17, -96.5, "A.ADM1", "MX.20", 4_000_000),
        row(2639577, "Reading", 51.46, -0.97, area="GB.ENG", population=318_000),
        row(2073124, "Darwin", -12.46, 130.84, "P.PPLA", "AU.03", 140_000),
        row(901, "Eastby", -16.8, 179.8, area="FJ.03.X", population=300),
        row(902, "Westby", -16.8, -179.6, area="FJ.03.X", population=400),
        row(903, "Township of Holt", 33.7, -95.6, "A.ADM3", "US.TX"),
        row(904, "Landkreis Moos", 48.5, 11, "", "DE.02"),
        row(905, "Moosdorf", 48.5, 11.1, "", "DE.02"),
        row(906, "Springfield", 37.2, -93.3, area="US.MO", population=170_000),
        row(907, "Springfield", 39.8, -89.6, area="US.IL", population=115_000),
        row(908, "Munich", 10.5, 123.9, area="PH", population=900),
    ]
)
ALTERNATE_NAMES = [
    (PARIS_TEXAS, "wkdt", "Q830149"),
    (PARIS_TEXAS, "post", "75460"),
    (PARIS_TEXAS, "iata", "PRX"),
    (PARIS, "link", "https://ru.wikipedia.org/wiki/%D0%9F%D0%B0%D1%80%D0%B8%D0%B6"),
    (905, "link", "https://en.wikipedia.org/wiki/Moosdorf_(Bavaria)"),
    (904, "link", "https://en.wikipedia.org/wiki/Moss#Places"),
    (908, "link", "https://en.wikipedia.org/wiki/Munich"),
    (SAINT_LOUIS, "abbr", "StL"),
    (905, "en", "Mossthorpe\t1"),
    (901, "en", "Oldby\t1\t\t\t1"),
    (777777, "en", "Nowhere"),
]


def write_world(folder):
    files = {
        "allCountries.txt": PLACES,
        "alternateNamesV2.txt": "".join(
            f"{number}\t{place}\t{language}\t{name}\n" for number, (place, language, name) in enumerate(ALTERNATE_NAMES)
        ),
        "admin1CodesASCII.txt": f"US.TX\tTexas\tTexas\t{TEXAS}\nDE.02\tBavaria\tBavaria\t{BAVARIA}\n",
        "admin2Codes.txt": f"US.TX.277\tLamar County\tLamar County\t{LAMAR}\nFJ.03.X\tTaveuni\tTaveuni\t{TAVEUNI}\n",
        "countryInfo.txt": f"#ISO\tISO3\nFR\tFRA\t250\tFR\tFrance\tParis\t1\t67000000{chr(9) * 9}{FRANCE}\t\t\n",
        "hierarchy.txt": f"{LAMAR}\t903\tADM\n{LAMAR}\t4671654\ttourism\n{LAMAR}\t906\tADM\n",
        "readme.txt": "Readme for GeoNames\n",
        "featureCodes_en.txt": "A.ADM1\tfirst-order administrative division\t\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def place(gazetteer, query):
    return gazetteer.place(gazetteer.find(str(query)))


def kinds(gazetteer, name, geonames_id):
    return {
        NameKind(posting["kind"]).name
        for posting in gazetteer.named(name)
        if gazetteer.ids[posting["row"]] == geonames_id
    }
