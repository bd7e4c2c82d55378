"""What one revision of a page means for the network: an article's prose, or a deletion."""

import re
from collections.abc import Iterable, Mapping

import msgspec

from dateline.events.document import Document
from dateline.sources.wiki.site import Site
from dateline.sources.wiki.wikitext import scan

# The keyword differs by language, and no article opens with a numbered item.
_REDIRECT = re.compile(r"\s*+[#＃][^\s\[\]]{2,30}+\s*+:?\s*+\[\[([^\[\]|\n]++)")
_LIST_TITLE = re.compile(
    r"(?:Lists? of|Liste (?:d[eu']|von|over)|Lista (?:d[ei]|över)|Llista d|Lijst van|Elenco d|Seznam |Daftar "
    r"|Danh sách |Список |قائمة |فهرست )|.*(?:一覧|列表| 목록| listesi)$"
)
_ENGLISH_LIST_TITLE = re.compile(r"(?:Index|Outline|Glossary) of [a-zA-Z].* (?:articles|terms)$|Outline of ")
_DISAMBIGUATION_TITLE = re.compile(
    r"\((?:disambiguation|Begriffsklärung|homonymie|desambiguación|desambiguação|disambigua|значения)\)$"
)
_DISAMBIGUATION_TEMPLATE = re.compile(
    r"\{\{\s*+(?:template:)?(?:(?:[\w-]+ ){0,3}disambiguation(?: cleanup)?|disambig|disamb|dab|geodis|hndis|numberdis"
    r"|roaddis|schooldis|mathdab|(?:[\w-]+ )?set index(?: article)?|sia|(?:mountain|lake|river|ship|road) ?index"
    r"|surname|given name|begriffsklärung|homonymie|desambiguación|desambiguação|desambig|disambigua|dp"
    r"|förgrening|rozcestník|täsmennyssivu|неоднозначность|многозначность|aimai|曖昧さ回避|消歧义|동음이의|توضيح"
    r"|ujednoznacznienie|zeimeibu škiršona)\s*+[|}]",
    re.IGNORECASE,
)


class Revision(msgspec.Struct, array_like=True, gc=False):
    """`wikitext` is None where the page is known to be no article: deleted, hidden, or in another namespace."""

    page_id: int
    title: str
    id: int
    timestamp: str
    wikitext: str | None


def redirect_target(wikitext: str) -> str | None:
    """As written, with any section."""
    redirect = _REDIRECT.match(wikitext)
    return redirect[1] if redirect else None


def is_list(title: str) -> bool:
    return bool(_LIST_TITLE.match(title) or _ENGLISH_LIST_TITLE.match(title))


def is_disambiguation(title: str, wikitext: str, templates: Iterable[str]) -> bool:
    is_marked = bool(_DISAMBIGUATION_TITLE.search(title)) or "__DISAMBIG__" in wikitext
    return is_marked or any(map(_DISAMBIGUATION_TEMPLATE.match, templates))


def page_document(revision: Revision, site: Site) -> Document:
    """A page that is no article gives a deletion, which takes back whatever an earlier revision added."""
    document = Document(
        id=site.document_id(revision.page_id),
        revision=revision.id,
        source=site.host,
        language=site.language,
        published=revision.timestamp or None,
        deleted=True,
    )
    wikitext, title = revision.wikitext, revision.title
    if wikitext is None or redirect_target(wikitext) or is_list(title):
        return document
    prose = scan(wikitext, site)
    if not is_disambiguation(title, wikitext, prose.templates):
        document.deleted = False
        document.title, document.url, document.text, document.links = title, site.url(title), prose.text, prose.links
    return document


def link_targets(documents: Iterable[Document]) -> set[str]:
    return {link.target for document in documents for link in document.links or ()}


def follow_redirects(documents: Iterable[Document], targets: Mapping[str, str]) -> None:
    for document in documents:
        for link in document.links or ():
            if link.target in targets:
                link.via, link.target = link.target, targets[link.target]
