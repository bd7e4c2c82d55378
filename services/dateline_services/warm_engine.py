"""The engine with its kernels compiled and loaded, so that a service that says it is ready answers at once."""

import gc
from typing import Any

from dateline import Geoparser

_SAMPLE = "Mayor Ann Lee of Paris, Texas, told the Red Cross that Canadian crews had left Elm Street for Springfield."


def warm_engine(settings: dict[str, Any]) -> Geoparser:
    geoparser = Geoparser(**settings)
    geoparser.resolve(_SAMPLE)
    gc.freeze()  # Or every full collection would walk all that the imports and models hold.
    return geoparser
