"""A wiki, and how it spells the titles of its pages."""

from urllib.parse import quote, unquote

import msgspec

ARTICLES = 0
FILES = 6
CATEGORIES = 14

# Every wiki understands these besides its own.
_CANONICAL_NAMESPACES = {
    "media": -2,
    "special": -1,
    "talk": 1,
    "user": 2,
    "user talk": 3,
    "project": 4,
    "wikipedia": 4,
    "wp": 4,
    "file": FILES,
    "image": FILES,
    "mediawiki": 8,
    "template": 10,
    "help": 12,
    "category": CATEGORIES,
}
_WIKIMEDIA_FAMILIES = ("wikipedia.org", "wikinews.org", "wikivoyage.org", "wikisource.org", "wikiquote.org")


class Site(msgspec.Struct, frozen=True):
    """`namespaces` maps each lower-case prefix to its number."""

    host: str
    language: str
    namespaces: dict[str, int]
    capitalises: bool = True

    @classmethod
    def of(cls, host: str, language: str = "en", names: dict[str, int] | None = None, case: str = "") -> "Site":
        # Titles are listed by edition, whose code is not always that of its language: "no" is written in "nb".
        edition, _, family = host.partition(".")
        if family in _WIKIMEDIA_FAMILIES:
            language = "en" if edition == "simple" else edition
        own = {name.lower(): number for name, number in (names or {}).items() if name}
        return cls(host, language, _CANONICAL_NAMESPACES | own, case != "case-sensitive")

    def document_id(self, page_id: int) -> str:
        """The same in dumps and live edits, and unchanged by a move."""
        return f"{self.host}:{page_id}"

    def url(self, title: str) -> str:
        return f"https://{self.host}/wiki/{quote(title.replace(' ', '_'), safe='/:,()')}"

    def namespace(self, title: str) -> int:
        prefix, colon, _ = title.partition(":")
        return self.namespaces.get(prefix.replace("_", " ").strip().lower(), ARTICLES) if colon else ARTICLES

    def title(self, written: str) -> str:
        """The page that a link leads to: "new_York#History" is "New York"."""
        if "%" in written:
            written = unquote(written)
        title = " ".join(written.partition("#")[0].replace("_", " ").split()).strip("\u200e\u200f")
        # Unicode gives Georgian capitals, which its titles do not use, and "ß" two.
        if self.capitalises and title[:1].islower() and title[0] != "ß" and not "ა" <= title[0] <= "ჿ":
            return title[0].upper() + title[1:]
        return title


def without_qualifier(title: str) -> str:
    """The name in a title such as "Georgia (country)"."""
    return (title.endswith(")") and title.rpartition(" (")[0]) or title
