"""The part of a `mediawiki.page_change.v1` event that matters here. Other fields, present and future, are ignored."""

from datetime import datetime
from typing import Annotated

import msgspec

from dateline.sources.wiki.pages import is_list
from dateline.sources.wiki.site import ARTICLES

Time = Annotated[datetime, msgspec.Meta(tz=True)]
Id = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]


class Meta(msgspec.Struct):
    """`dt` is when Wikimedia took the event in, which is what the stream resumes by."""

    dt: Time
    domain: str = ""


class Envelope(msgspec.Struct):
    meta: Meta


class PageName(msgspec.Struct):
    page_title: str | None = None
    namespace_id: int | None = None

    @property
    def title(self) -> str:
        return (self.page_title or "").replace("_", " ")


class Page(PageName, kw_only=True):
    page_id: Id
    is_redirect: bool = False
    redirect_page_link: PageName | None = None


class RevisionState(msgspec.Struct):
    rev_id: Id
    rev_dt: str
    is_content_visible: bool = True


class PriorState(msgspec.Struct):
    page: PageName = msgspec.field(default_factory=PageName)


class Change(msgspec.Struct):
    meta: Meta
    dt: Time
    page_change_kind: str
    page: Page
    revision: RevisionState
    prior_state: PriorState = msgspec.field(default_factory=PriorState)

    @property
    def key(self) -> tuple[str, int]:
        return self.meta.domain, self.page.page_id

    @property
    def touches_articles(self) -> bool:
        return ARTICLES in (self.page.namespace_id, self.prior_state.page.namespace_id)

    @property
    def needs_text(self) -> bool:
        """False where the event alone shows that the page is now no article."""
        page = self.page
        is_there = self.page_change_kind != "delete" and self.revision.is_content_visible
        return is_there and page.namespace_id == ARTICLES and not page.is_redirect and not is_list(page.title)
