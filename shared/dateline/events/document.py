"""A document as users send it, and the checks that every way in shares."""

import hashlib
from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Any

import msgspec

from dateline.errors import DocumentError

MAX_DOCUMENT_BYTES = 8 * 2**20
MAX_TEXT_CHARACTERS = 4_000_000
MAX_ID_CHARACTERS = 2048
MAX_METADATA_DEPTH = 32
MAX_GEONAMES_ID = 2**32 - 1
# The revision of a deletion that names none, such as a Kafka tombstone: it removes whichever revision is current.
CURRENT_REVISION = -1

GeonamesId = Annotated[int, msgspec.Meta(ge=1, le=MAX_GEONAMES_ID)]


class GivenMention(msgspec.Struct, omit_defaults=True, gc=False):
    start: int
    end: int
    geonames_id: GeonamesId | None = None


class Link(msgspec.Struct, omit_defaults=True, gc=False):
    """A wiki link. `target` is a page title, and `via` the title as written where a redirect led there."""

    start: int
    end: int
    target: str
    via: str | None = None


class Document(msgspec.Struct, kw_only=True, omit_defaults=True):
    """Offsets are Unicode code points into `text`, end exclusive."""

    id: str = ""
    text: str = ""
    title: str | None = None
    source: str | None = None
    url: str | None = None
    language: str | None = None
    published: str | None = None
    revision: Annotated[int, msgspec.Meta(ge=CURRENT_REVISION, le=2**63 - 1)] = 0
    deleted: bool = False
    metadata: dict[str, Any] = {}
    sentences: list[int] | None = None
    mentions: list[GivenMention] | None = None
    links: list[Link] | None = None


def parse_document(line: bytes | str) -> Document:
    """A checked document from one JSON object."""
    return as_document(parse_fields(line))


def parse_fields(line: bytes | str) -> dict[str, Any]:
    """One JSON object, not yet checked as a document."""
    if len(line) > MAX_DOCUMENT_BYTES:
        raise DocumentError(f"the document has {len(line):,} bytes; the limit is {MAX_DOCUMENT_BYTES:,}")
    try:
        return msgspec.json.decode(line, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise DocumentError(f"not a JSON object: {error}") from None
    except RecursionError:
        raise DocumentError(f"nested too deeply; the limit is {MAX_METADATA_DEPTH} levels") from None


def as_document(value: str | Mapping[str, Any] | Document) -> Document:
    """A checked document, with an id, from a text or from fields. Unknown and null fields are ignored."""
    if isinstance(value, str):
        document = Document(text=value)
    elif isinstance(value, Document):
        document = value
    elif isinstance(value, Mapping):
        document = _from_fields(value)
    else:
        raise DocumentError(f"a document is a text or a mapping with `text`, not {type(value).__name__}")
    _check(document)
    return document if document.id else msgspec.structs.replace(document, id=_derived_id(document))


def _from_fields(given: Mapping[str, Any]) -> Document:
    fields = {name: value for name, value in given.items() if value is not None}
    if type(fields.get("id")) is int:
        fields["id"] = str(fields["id"])
    if "text" not in fields and not fields.get("deleted"):
        raise DocumentError("the document has no `text`")
    try:
        return msgspec.convert(fields, Document)
    except msgspec.ValidationError as error:
        raise DocumentError(str(error)) from None


def _derived_id(document: Document) -> str:
    content = "\0".join((document.source or "", document.url or "", document.title or "", document.text))
    return hashlib.sha256(content.encode(errors="surrogatepass")).hexdigest()[:24]


def _check(document: Document) -> None:
    length = len(document.text)
    if length > MAX_TEXT_CHARACTERS:
        raise DocumentError(f"`text` has {length:,} characters; the limit is {MAX_TEXT_CHARACTERS:,}")
    if len(document.id) > MAX_ID_CHARACTERS:
        raise DocumentError(f"`id` has {len(document.id):,} characters; the limit is {MAX_ID_CHARACTERS:,}")
    if document.deleted and not document.id:
        raise DocumentError("a deletion needs the `id` of the document to delete")
    if document.revision == CURRENT_REVISION and not document.deleted:
        raise DocumentError("`revision` must not be negative")
    if document.metadata:
        _check_depth(document.metadata)
    if document.deleted or not (document.mentions or document.links or document.sentences):
        return
    for field, spans in (("mentions", document.mentions), ("links", document.links)):
        for span in spans or ():
            if not 0 <= span.start < span.end <= length:
                raise DocumentError(
                    f"`{field}` has {span.start}-{span.end}, which is not a span of the {length} characters of `text`; "
                    "offsets count Unicode code points, end exclusive"
                )
    starts = document.sentences
    if starts and (starts[0] < 0 or starts[-1] > length or any(a > b for a, b in pairwise(starts))):
        raise DocumentError(f"`sentences` must be ascending offsets into the {length} characters of `text`")


def _check_depth(metadata: dict[str, Any]) -> None:
    level: list[Any] = [metadata]
    for _ in range(MAX_METADATA_DEPTH):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        level = [child for child in children if isinstance(child, dict | list)]
        if not level:
            return
    raise DocumentError(f"`metadata` is nested too deeply; the limit is {MAX_METADATA_DEPTH} levels")
