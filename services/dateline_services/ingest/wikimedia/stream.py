"""EventStreams: one connection, made again whenever it ends, from the last event that was read."""

import asyncio
import logging
import re
from collections.abc import AsyncIterable, AsyncIterator, Callable
from datetime import datetime, timedelta

import aiohttp
import msgspec

from dateline_services.ingest.wikimedia.backoff import Backoff, RetryError
from dateline_services.ingest.wikimedia.changes import Change, Envelope
from dateline_services.ingest.wikimedia.metrics import LOST
from dateline_services.ingest.wikimedia.settings import WikiSettings

log = logging.getLogger(__name__)

MAX_EVENT_BYTES = 4 * 2**20
# The stream carries the changes of every wiki, several a second, so a quiet minute is a missing one.
_LONGEST_SILENCE = timedelta(minutes=1)
_TIMEOUT = aiohttp.ClientTimeout(total=None, connect=30, sock_read=_LONGEST_SILENCE.total_seconds())


class Position(msgspec.Struct, frozen=True):
    time: datetime
    event_id: str | None = None


async def read_changes(
    session: aiohttp.ClientSession,
    settings: WikiSettings,
    position: Position,
    on_gap: Callable[[datetime, datetime], None],
) -> AsyncIterator[tuple[Position, Change | None]]:
    """For ever: the position after each event, and the event if it concerns an article of a chosen wiki."""
    backoff = Backoff("EventStreams", settings.pause)
    while True:
        resumed = True
        try:
            async for event_id, data in _connection(session, settings, position):
                try:
                    meta = msgspec.json.decode(data, type=Envelope).meta
                    change = msgspec.json.decode(data, type=Change) if meta.domain in settings.wikis else None
                except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
                    LOST.inc()
                    log.error("an event cannot be read (%s): %r", error, data[:200])
                    continue
                if meta.domain == "canary":
                    continue
                # Asked for a time that it no longer has, the stream starts later and does not say so.
                if resumed and meta.dt - position.time > _LONGEST_SILENCE:
                    on_gap(position.time, meta.dt)
                resumed, backoff.failures = False, 0
                position = Position(meta.dt, event_id or position.event_id)
                yield position, change if change and change.touches_articles else None
            if resumed:
                raise RetryError("the stream ended without an event", {})
        except (aiohttp.ClientError, TimeoutError, RetryError) as error:
            await backoff.wait(error)
        else:
            await asyncio.sleep(settings.pause)


async def _connection(
    session: aiohttp.ClientSession, settings: WikiSettings, position: Position
) -> AsyncIterator[tuple[str, bytes]]:
    headers, query = {"Accept": "text/event-stream"}, {}
    if position.event_id:
        # The idle data centre's topic is given as "the newest", which would skip a switch to it in the meantime.
        since = f'"timestamp":{int(position.time.timestamp() * 1000)}'
        headers["Last-Event-ID"] = re.sub(r'"offset": ?-1\b', since, position.event_id)
    else:
        query["since"] = position.time.isoformat(timespec="seconds").replace("+00:00", "Z")
    async with session.get(settings.stream_url, headers=headers, params=query, timeout=_TIMEOUT) as response:
        if response.status != 200:
            raise RetryError(f"HTTP {response.status}", response.headers)
        async for event in server_sent_events(response.content.iter_any()):
            yield event


async def server_sent_events(chunks: AsyncIterable[bytes]) -> AsyncIterator[tuple[str, bytes]]:
    """The id and data of each whole event. Data past the limit is cut off."""
    event_id, data, line = "", bytearray(), bytearray()
    async for chunk in chunks:
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            field, colon, value = bytes(line + end).removesuffix(b"\r").partition(b":")
            line.clear()
            if field == b"data":
                data += (value.removeprefix(b" ") + b"\n")[: MAX_EVENT_BYTES - len(data)]
            elif field == b"id" and re.fullmatch(rb"[ -~]{0,4096}", value):
                event_id = value.decode().strip()
            elif data and not (field or colon):
                yield event_id, bytes(data[:-1])
                data.clear()
        line += rest[: MAX_EVENT_BYTES - len(line)]
