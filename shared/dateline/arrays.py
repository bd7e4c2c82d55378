"""Array types, and the decorator that compiles a loop over them."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

Array = NDArray[Any]

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _FirstCompilation(event.Listener):  # type: ignore[misc]
    """Tells someone at a terminal why the first run is slow."""

    told = False

    def on_start(self, started: Any) -> None:
        ours = str(started.data["dispatcher"].py_func.__module__).startswith("dateline.")
        if ours and not self.told and sys.stderr and sys.stderr.isatty():
            self.told = True
            print("Compiling Dateline's kernels, once. This can take half a minute.", file=sys.stderr)

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _FirstCompilation())


def kernel(function: _Function) -> _Function:
    """Compile with Numba on first use, and keep the machine code on disk."""
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def starts_of(lengths: Array | list[int]) -> Array:
    """Where each of several consecutive groups starts, and then where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    starts[1:] = lengths
    return starts.cumsum()


def owners(starts: Array) -> Array:
    """The group of each item: the inverse of `starts_of`."""
    return np.arange(len(starts) - 1).repeat(starts[1:] - starts[:-1])


def weighted_sum(weights: Array, rows: Array) -> Array:
    """`weights @ rows` without BLAS, whose idle threads would spin and double the CPU time of a program."""
    return np.asarray(np.einsum("i,i...", weights, rows))
