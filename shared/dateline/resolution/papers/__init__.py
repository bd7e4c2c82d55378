"""The methods and baselines of Spitz, Geiß and Gertz (2016) and of Roberts, Bejan and Harabagiu (2010)."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dateline.gazetteer import Gazetteer
    from dateline.resolution.field import Method
    from dateline.resolution.ties import Ties

NAMES = ("wlnd", "wlnd-prior", "seed-distance", "lowest-id", "population", "h1", "h2", "h3", "h4")


def _open(name: str, gazetteer: "Gazetteer", models: Path | None, ties: "Ties") -> "Method":
    from dateline.resolution.papers.methods import open_method

    return open_method(name, gazetteer, models, ties)


# Nothing of a method is imported until it is chosen.
METHODS: dict[str, Callable[["Gazetteer", Path | None, "Ties"], "Method"]] = {
    name: partial(_open, name) for name in NAMES
}
