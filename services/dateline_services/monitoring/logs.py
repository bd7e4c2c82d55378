"""A log that holds no document text."""

import logging
import traceback
from typing import Any

_CALM_SECONDS = 5


class _Formatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:  # noqa: N802
        """Where and what kind, without the exception's message, which may quote a document."""
        return "".join(traceback.format_tb(ei[2])) + getattr(ei[0], "__name__", "")


class Calm(logging.Filter):
    """While a broker is away, the clients would report it many times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._last: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        source = record.name, record.lineno
        if not record.name.startswith("dateline") and record.created - self._last.get(source, 0) < _CALM_SECONDS:
            return False
        self._last[source] = record.created
        return True


def configure_logging(service: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.addFilter(Calm())
    handler.setFormatter(_Formatter(f"%(asctime)s {service} %(levelname)s %(message)s"))
    # The libraries print whole messages, and parts of the SASL exchange, at their lower levels.
    logging.basicConfig(level=max(logging.WARNING, logging.getLevelNamesMapping()[level]), handlers=[handler])
    for name in ("dateline", "dateline_services"):
        logging.getLogger(name).setLevel(level)
