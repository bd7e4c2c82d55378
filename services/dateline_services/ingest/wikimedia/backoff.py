"""Waiting after a failure."""

import asyncio
import logging
import random
from collections.abc import Mapping

from dateline_services.ingest.wikimedia.metrics import RETRIES

log = logging.getLogger(__name__)

_MAX_DOUBLINGS = 6
_MAX_RETRY_AFTER = 3600


class RetryError(Exception):
    """A reply that calls for another try, no sooner than its headers say."""

    def __init__(self, cause: str, headers: Mapping[str, str]) -> None:
        super().__init__(cause)
        seconds = headers.get("Retry-After", "")
        self.seconds = min(int(seconds), _MAX_RETRY_AFTER) if seconds.isdecimal() else 0


class Backoff:
    def __init__(self, service: str, first: float) -> None:
        self._service, self._first = service, first
        self.failures = 0

    async def wait(self, error: Exception) -> None:
        seconds = self._first * 2 ** min(self.failures, _MAX_DOUBLINGS) * random.uniform(1, 1.25)
        seconds = max(seconds, error.seconds if isinstance(error, RetryError) else 0)
        self.failures += 1
        RETRIES.labels(self._service).inc()
        log.warning("%s: %s; trying again in %.0f s", self._service, str(error) or type(error).__name__, seconds)
        await asyncio.sleep(seconds)
