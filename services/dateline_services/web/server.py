"""Listening, with a log that holds nothing that a client sent."""

import logging
import traceback
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from dateline.errors import DatelineError
from dateline_services.web.settings import WebSettings

log = logging.getLogger(__name__)


def _without_message(record: logging.LogRecord) -> bool:
    """aiohttp's exceptions quote the malformed line, which may be the one with the token."""
    if record.exc_info:
        kind, _, trace = record.exc_info
        record.exc_info, record.exc_text = None, "".join(traceback.format_tb(trace)) + getattr(kind, "__name__", "")
    return True


log.addFilter(_without_message)


@asynccontextmanager
async def serving(app: web.Application, settings: WebSettings, drain_seconds: float = 5) -> AsyncIterator[str]:
    """Gives the address, such as http://127.0.0.1:8090. On leaving, requests under way get `drain_seconds` to end."""
    # Bodies stay packed: a handler that takes packed ones unpacks them within its own limits.
    runner = web.AppRunner(app, access_log=None, logger=log, shutdown_timeout=drain_seconds, auto_decompress=False)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, settings.host, settings.port).start()
        except OSError as error:
            raise DatelineError(f"cannot listen on {settings.host}:{settings.port}: {error.strerror}") from None
        host, port = runner.addresses[0][:2]
        yield f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    finally:
        await runner.cleanup()
