"""The places of the default gazetteer."""

from collections.abc import Iterator

from dateline.gazetteer.records import PlaceRecord
from dateline.gazetteer.sources import bundled, packages


def default_records() -> Iterator[PlaceRecord]:
    yield from packages.continents()
    for place, name, lat, lon, feature, codes in bundled.rows("features.tsv"):
        feature_class, feature_code = feature.split(".")
        country, _, admin1 = codes.strip("-").partition(".")
        yield PlaceRecord(int(place), name, float(lat), float(lon), feature_class, feature_code, country, admin1)
    yield from (country.record for country in packages.countries().values())
    yield from (division.record for division in packages.divisions())
    yield from packages.towns()
