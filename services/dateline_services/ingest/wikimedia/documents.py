"""From changes to documents: the latest change of each page, its text, and where its links lead."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from dateline.events.document import Document
from dateline.sources.wiki.pages import Revision, follow_redirects, link_targets, page_document
from dateline.sources.wiki.site import ARTICLES, Site
from dateline_services.ingest.wikimedia.api import BATCH, ActionApi, RefusedError
from dateline_services.ingest.wikimedia.changes import Change
from dateline_services.ingest.wikimedia.metrics import LOST, UNCHECKED_TITLES
from dateline_services.ingest.wikimedia.state import State

log = logging.getLogger(__name__)

Item = TypeVar("Item")

MAX_ATTEMPTS = 10
# From this attempt on a revision is asked for alone, in case another one makes the request fail.
_ALONE_FROM = 3
# With more pages waiting, every request goes to texts.
MAX_BACKLOG = 300


class _Job(NamedTuple):
    change: Change
    revision: int
    attempts: int


class DocumentMaker:
    def __init__(self, api: ActionApi, state: State, sites: dict[str, Site], pause: float) -> None:
        self._api, self._state, self._sites, self._pause = api, state, sites, pause

    async def documents(self, changes: Sequence[Change]) -> AsyncIterator[list[Document]]:
        """Batches for these changes, and for earlier ones whose text is due to be asked for again."""
        for change in changes:
            self._learn_redirect(change)
        jobs = self._latest([*self._state.take_due(), *((change, 0) for change in changes)])
        if removed := [self._document(job, None) for job in jobs if not job.change.needs_text]:
            yield removed
        wanted = [job for job in jobs if job.change.needs_text]
        for (host, alone), group in groupby(sorted(wanted, key=_request_kind), _request_kind):
            for batch in _chunks(list(group), 1 if alone else BATCH):
                if documents := await self._fetch(host, batch):
                    await self._follow_redirects(host, documents, may_ask=len(wanted) <= MAX_BACKLOG)
                    yield documents

    def _latest(self, changes: Sequence[tuple[Change, int]]) -> list[_Job]:
        latest: dict[tuple[str, int], _Job] = {}
        for change, attempts in changes:
            # A new redirect or list has added nothing that could be taken back.
            is_idle = change.page_change_kind == "create" and not change.needs_text
            if is_idle or change.meta.domain not in self._sites:
                continue
            revision, earlier = self._state.revision_of(change), latest.get(change.key)
            if revision is not None and (earlier is None or revision >= earlier.revision):
                latest[change.key] = _Job(change, revision, attempts)
        return list(latest.values())

    async def _fetch(self, host: str, jobs: Sequence[_Job]) -> list[Document]:
        try:
            texts = await self._api.texts(host, [job.change.revision.rev_id for job in jobs])
        except RefusedError as error:
            log.warning("%s", error)
            texts = {}
        fetched = [(job, texts[job.change.revision.rev_id]) for job in jobs if job.change.revision.rev_id in texts]
        for job in jobs:
            if job.change.revision.rev_id not in texts:
                self._postpone(job)
        return await asyncio.to_thread(lambda: [self._document(job, text) for job, text in fetched])

    def _postpone(self, job: _Job) -> None:
        """A replica may not have the revision yet, or the page's deletion may still be on its way."""
        change = job.change
        if job.attempts + 1 < MAX_ATTEMPTS:
            self._state.postpone(change, job.attempts + 1, self._pause * 2 ** (job.attempts + 1))
        else:
            LOST.inc()
            message = "%s gives no text for revision %d of %r; any earlier revision stays in the network"
            log.error(message, change.meta.domain, change.revision.rev_id, change.page.title)

    def _document(self, job: _Job, text: str | None) -> Document:
        change = job.change
        revision = Revision(change.page.page_id, change.page.title, job.revision, change.revision.rev_dt, text)
        return page_document(revision, self._sites[change.meta.domain])

    def _learn_redirect(self, change: Change) -> None:
        host, page, redirects = change.meta.domain, change.page, self._state.redirects
        redirects.forget(host, change.prior_state.page.title)
        redirects.forget(host, page.title)
        target = page.redirect_page_link if page.is_redirect else page
        if change.page_change_kind != "delete" and target and page.namespace_id == target.namespace_id == ARTICLES:
            redirects.add(host, [(page.title, target.title or page.title)])

    async def _follow_redirects(self, host: str, documents: list[Document], *, may_ask: bool) -> None:
        redirects = self._state.redirects
        unknown = sorted(_possible_places(documents) - redirects.known(host, link_targets(documents)).keys())
        for titles in _chunks(unknown, BATCH):
            try:
                if may_ask:
                    redirects.add(host, (await self._api.redirects(host, titles)).items())
                    continue
            except RefusedError as error:
                log.warning("%s", error)
            UNCHECKED_TITLES.inc(len(titles))
        follow_redirects(documents, redirects.targets(host, link_targets(documents)))


def _possible_places(documents: list[Document]) -> set[str]:
    """Requests are scarce, and a link written all in lower case, or as a number, seldom leads to a place."""
    return {
        link.target
        for document in documents
        for link in document.links or ()
        if not (document.text[link.start : link.end].islower() or link.target.isdecimal()) and len(link.target) < 256
    }


def _request_kind(job: _Job) -> tuple[str, bool]:
    return job.change.meta.domain, job.attempts >= _ALONE_FROM


def _chunks(items: list[Item], size: int) -> Iterator[list[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
