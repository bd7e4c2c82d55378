"""Chooses among the candidate places."""

from typing import TYPE_CHECKING, Any

from dateline.resolution.papers import NAMES

if TYPE_CHECKING:
    from dateline.resolution.resolver import Resolver

__all__ = ["DEFAULT_METHOD", "METHOD_NAMES", "Resolver"]

DEFAULT_METHOD = "learned"
METHOD_NAMES = (DEFAULT_METHOD, *NAMES)


def __getattr__(name: str) -> Any:
    """The command line reads the methods' names without the wait for Numba."""
    if name != "Resolver":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from dateline.resolution.resolver import Resolver

    return Resolver
