"""The Action API, one request at a time and within its rate limit."""

import asyncio
import time
from collections.abc import Sequence
from typing import Any

import aiohttp
import msgspec

from dateline.errors import DatelineError
from dateline.sources.wiki.site import Site
from dateline_services.ingest.wikimedia.backoff import Backoff, RetryError
from dateline_services.ingest.wikimedia.settings import WikiSettings

BATCH = 50
# MediaWiki ends a reply at 12 MB of content, and JSON's escapes can triple that.
_MAX_REPLY_BYTES = 64 * 2**20
_MAX_LAG_SECONDS = 5
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly")
_TIMEOUT = aiohttp.ClientTimeout(total=120)


class RefusedError(DatelineError):
    """The API would not answer this request, though it may answer others."""


class _Slot(msgspec.Struct):
    """A flag is set by being there."""

    content: str | None = msgspec.field(default=None, name="*")
    contentmodel: str = "wikitext"
    texthidden: str | None = None


class _Revision(msgspec.Struct):
    revid: int
    slots: dict[str, _Slot] = {}
    texthidden: str | None = None


class _Page(msgspec.Struct):
    revisions: list[_Revision] = []


class _Redirect(msgspec.Struct):
    title: str = msgspec.field(name="from")
    to: str


class _Namespace(msgspec.Struct):
    id: int
    name: str = msgspec.field(default="", name="*")


class _General(msgspec.Struct):
    lang: str = "en"
    case: str = ""


class _Query(msgspec.Struct):
    pages: dict[str, _Page] = {}
    redirects: list[_Redirect] = []
    namespaces: dict[str, _Namespace] = {}
    general: _General = msgspec.field(default_factory=_General)


class _Reply(msgspec.Struct):
    query: _Query = msgspec.field(default_factory=_Query)
    error: dict[str, Any] | None = None
    continuation: dict[str, str | int] | None = msgspec.field(default=None, name="continue")


class ActionApi:
    """The limit is on the client, so all wikis share one of these."""

    def __init__(self, session: aiohttp.ClientSession, settings: WikiSettings) -> None:
        self._session, self._settings = session, settings
        self._next_request = 0.0

    async def site(self, host: str) -> Site:
        query = (await self._request(host, {"meta": "siteinfo", "siprop": "general|namespaces"})).query
        names = {namespace.name: namespace.id for namespace in query.namespaces.values()}
        return Site.of(host, query.general.lang, names, query.general.case)

    async def texts(self, host: str, revision_ids: Sequence[int]) -> dict[int, str | None]:
        """None for a revision that is hidden or is not wikitext. One that is unknown or mislaid is left out."""
        ids = "|".join(map(str, revision_ids))
        request = {"prop": "revisions", "revids": ids, "rvprop": "ids|content", "rvslots": "main"}
        texts: dict[int, str | None] = {}
        continuation: dict[str, str | int] = {}
        for _ in range(len(revision_ids) + 1):
            reply = await self._request(host, request | continuation)
            for revision in (revision for page in reply.query.pages.values() for revision in page.revisions):
                main = revision.slots.get("main", _Slot())
                if revision.texthidden is not None or main.texthidden is not None or main.contentmodel != "wikitext":
                    texts[revision.revid] = None
                elif main.content is not None:
                    texts[revision.revid] = main.content
            if not reply.continuation:
                break
            continuation = reply.continuation
        return texts

    async def redirects(self, host: str, titles: Sequence[str]) -> dict[str, str]:
        """Where each title leads: to itself, unless it is a redirect."""
        reply = await self._request(host, {"titles": "|".join(titles), "redirects": 1})
        return {title: title for title in titles} | {each.title: each.to for each in reply.query.redirects}

    async def _request(self, host: str, parameters: dict[str, Any]) -> _Reply:
        backoff = Backoff("Action API", self._settings.pause)
        while True:
            await asyncio.sleep(self._next_request - time.monotonic())
            self._next_request = time.monotonic() + 60 / self._settings.requests_per_minute
            try:
                return await self._attempt(self._settings.api_url.replace("{wiki}", host), parameters)
            except (aiohttp.ClientError, TimeoutError, RetryError, msgspec.DecodeError, UnicodeError) as error:
                await backoff.wait(error)

    async def _attempt(self, url: str, parameters: dict[str, Any]) -> _Reply:
        parameters = {"action": "query", "format": "json", "maxlag": _MAX_LAG_SECONDS} | parameters
        # Fifty titles can be too long for an address.
        method, placement = ("POST", "data") if "titles" in parameters else ("GET", "params")
        options: dict[str, Any] = {placement: parameters, "timeout": _TIMEOUT, "allow_redirects": False}
        async with self._session.request(method, url, **options) as response:
            if response.status in (403, 408, 429) or response.status >= 500:
                raise RetryError(f"HTTP {response.status} from {url}", response.headers)
            if response.status != 200:
                raise RefusedError(f"{url} answers HTTP {response.status}; is that a wiki's API?")
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > _MAX_REPLY_BYTES:
                    raise RefusedError(f"a reply from {url} is longer than {_MAX_REPLY_BYTES:,} bytes")
        reply = msgspec.json.decode(body, type=_Reply)
        if reply.error is None:
            return reply
        cause = f"{url} answers {reply.error.get('code')!r}: {reply.error.get('info')!r:.200}"
        raise RetryError(cause, response.headers) if reply.error.get("code") in _PASSING_ERRORS else RefusedError(cause)
