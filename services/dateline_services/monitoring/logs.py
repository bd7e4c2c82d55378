"""A log that holds no document text."""

import logging
import traceback
from typing import Any


class _Formatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:  # noqa: N802
        """Where and what kind, without the exception's message, which may quote a document."""
        return "".join(traceback.format_tb(ei[2])) + getattr(ei[0], "__name__", "")


def configure_logging(service: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(f"%(asctime)s {service} %(levelname)s %(message)s"))
    # The libraries print whole messages, and parts of the SASL exchange, at their lower levels.
    logging.basicConfig(level=max(logging.WARNING, logging.getLevelNamesMapping()[level]), handlers=[handler])
    for name in ("dateline", "dateline_services"):
        logging.getLogger(name).setLevel(level)
