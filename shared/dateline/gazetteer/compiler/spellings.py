"""The other ways in which people write a name."""

import re

from dateline.gazetteer.layout import NameKind

_ENGLISH_TYPES = (
    "Autonomous Community|Autonomous Okrug|Autonomous Oblast|Autonomous Prefecture|Autonomous Province|"
    "Autonomous Region|Census Area|Charter Township|City and Borough|City and County|Federal District|Free State|"
    "London Borough|Metropolitan Borough|Metropolitan City|Regional District|Regional Municipality|Royal Borough|"
    "Rural Municipality|Special Region|Borough|Canton|County|Department|District|Division|Emirate|Governorate|Krai|"
    "Kray|Municipality|Oblast|Parish|Prefecture|Province|Raion|Rayon|Regency|Region|Republic|Shire|State|Territory|"
    "Township|Voivodeship"
)
_TRAILING_TYPES = (
    "Gun|Ken|Kommun|Kommune|Kraj|Län|Fylke|Megye|Oblast’|Oblast'|Sheng|Shi|Si|Viloyati|Wilayat|Xian|İlçesi|Novads"
)
# These stand before a connecting word: "Town of Cary", "Estado de Oaxaca".
_LEADING_TYPES = (
    "City|Town|Village|Wilaya|Cantón|Arrondissement|"
    "Città metropolitana|Comuna|Comunidad|Condado|Departamento|Département|"
    "Distrito|Estado|Gouvernorat|Municipio|Município|Partido|Provincia|Província|Préfecture|Regione|Región|Région"
)
# These need none: "County Cork", "Landkreis Celle".
_BARE_LEADING_TYPES = (
    "Amphoe|Arrondissement|Bezirk|Changwat|County|Departamento|Dimos|Freistaat|Gemeente|Gmina|Huyện|Kabupaten|Kanton|"
    "Kreis|Kreisfreie Stadt|Landkreis|Municipio|Nomos|Okres|Opština|Powiat|Provincia|Provincie|Provinsi|"
    "Regierungsbezirk|Tỉnh|Województwo"
)
_CONNECTOR = r"(?:(?:of the|of|de la|del|della|des|de|di|do|da|du) |d['’]|de l['’])"
_TYPE_FIRST = re.compile(
    rf"(?:(?P<type>{_ENGLISH_TYPES}|{_LEADING_TYPES}) {_CONNECTOR}|(?P<bare>{_BARE_LEADING_TYPES}) )(?P<name>.{{3,}})"
)
_TYPE_LAST = re.compile(rf"(?P<name>.{{3,}}?) (?i:{_ENGLISH_TYPES}|{_TRAILING_TYPES})")
_WRITTEN_EITHER_SIDE = {"Borough", "County", "District", "Governorate", "Parish", "Province", "State", "Township"}
# Alone, these name nothing: "Northern Territory" is never "Northern".
_MERE_QUALIFIERS = re.compile(
    r"(?:Far |Upper )?(?:North|South)?[ -]?(?i:east|west)?(?:ern)?|Central|Centre|Capital|National Capital|Federal|"
    r"Free|Upper|Lower|Middle|Coast|Coastal|Autonomous|United|The|New|Old|City|Dominican|Czech|Slovak|Central African"
)

_RESPELLINGS = {
    **dict.fromkeys(("St", "St."), "Saint"),
    **dict.fromkeys(("Ste", "Ste."), "Sainte"),
    **dict.fromkeys(("Mt", "Mt."), "Mount"),
    **dict.fromkeys(("Ft", "Ft."), "Fort"),
    **dict.fromkeys(("Twp", "Twp."), "Township"),
    "Saint": "St.",
    "Sainte": "Ste.",
    "Sankt": "St.",
    "Mount": "Mt.",
    "Fort": "Ft.",
    "Township": "Twp.",
    "County": "Co.",
    "Heights": "Hts.",
    "&": "and",
}
_TYPE_WORDS = frozenset(
    spelling
    for types in (_ENGLISH_TYPES, _TRAILING_TYPES, _LEADING_TYPES, _BARE_LEADING_TYPES)
    for phrase in types.split("|")
    for spelling in (phrase.split()[-1], phrase.split()[-1].lower())
)
# Most names hold none of these words, and one test of a set then saves the patterns above.
TRIGGERS = _TYPE_WORDS | _RESPELLINGS.keys()
_MAX_CODE_LENGTH = 5


def is_code(name: str) -> bool:
    """Such as an airport's "LAX"."""
    return len(name) <= _MAX_CODE_LENGTH and name.isupper() and name.isascii() and name.isalnum()


def is_mere_qualifier(name: str) -> bool:
    return bool(_MERE_QUALIFIERS.fullmatch(name))


def shortened(name: str) -> str | None:
    """The name without its type word, if it has one."""
    match = _TYPE_FIRST.fullmatch(name) or _TYPE_LAST.fullmatch(name)
    return match["name"] if match and not is_mere_qualifier(match["name"]) else None


def variants(name: str, kind: NameKind) -> list[tuple[str, NameKind]]:
    found = [(name, kind)]
    # Among alternate names, "Golden State" and the like are nicknames, which mean nothing when cut.
    is_nickname = kind == NameKind.ALTERNATE and name.endswith(" State")
    if not is_nickname and (short := shortened(name)):
        found.append((short, NameKind.SHORTENED))
        first = _TYPE_FIRST.fullmatch(name)
        type_word = (first["type"] or first["bare"]).split()[-1] if first else None
        if type_word in _WRITTEN_EITHER_SIDE:
            found.append((f"{short} {type_word}", kind))
    for spelling, its_kind in found[:]:
        words = spelling.replace("Saint-", "Saint ").replace("Sainte-", "Sainte ").split()
        if len(words) > 1 and not _RESPELLINGS.keys().isdisjoint(words):
            # Each word alone, then all: "St. Louis County", "Saint Louis Co.", "St. Louis Co."
            changed = [_RESPELLINGS.get(word, word) for word in words]
            found += [
                (" ".join([*words[:at], changed[at], *words[at + 1 :]]), its_kind)
                for at in range(len(words))
                if changed[at] != words[at]
            ]
            found.append((" ".join(changed), its_kind))
    return list(dict.fromkeys(found))[1:]
