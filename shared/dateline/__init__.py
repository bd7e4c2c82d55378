"""Dateline finds the place names in text and says which place each one means."""

import importlib
from typing import TYPE_CHECKING, Any

from dateline.errors import DatelineError

if TYPE_CHECKING:
    from dateline.geoparser import Geoparser
    from dateline.resolution.preferences import Scope

__all__ = ["DatelineError", "Geoparser", "Scope"]

# Imported on first use, so that `dateline --help` need not wait for Numba.
_HOMES = {"Geoparser": "dateline.geoparser", "Scope": "dateline.resolution.preferences"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
