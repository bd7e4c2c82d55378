"""The places of the default gazetteer."""

from collections.abc import Iterator

from dateline.gazetteer.layout import NameKind
from dateline.gazetteer.records import NameRecord, PlaceRecord, Record, TitleRecord, own_id
from dateline.gazetteer.sources import bundled, packages


def default_records() -> Iterator[Record]:
    yield from packages.continents()
    yield from _features()
    yield from (country.record for country in packages.countries().values())
    yield from (division.record for division in packages.divisions())
    yield from packages.towns()


def _features() -> Iterator[Record]:
    for identifier, names, lat, lon, feature, codes in bundled.rows("features.tsv"):
        name, *others = bundled.items(names)
        place = own_id(name) if identifier == "-" else int(identifier)
        feature_class, feature_code = feature.split(".")
        country, _, admin1 = codes.strip("-").partition(".")
        yield PlaceRecord(place, name, float(lat), float(lon), feature_class, feature_code, country, admin1)
        yield from (NameRecord(place, other, NameKind.PRIMARY) for other in others)
        if feature_code != "PCL":
            yield TitleRecord(place, name)
