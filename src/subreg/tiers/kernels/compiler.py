"""Numba, behind one decorator."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from subreg.core.log import notes

Function = TypeVar("Function", bound=Callable[..., Any])

# A kernel returns after about this many steps, so that Python sees Ctrl-C and can show progress.
STEPS_PER_CALL = 5_000_000


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep the result on disk."""
    return cast(Function, numba.njit(cache=True, nogil=True)(function))


def inlined(function: Function) -> Function:
    """A part of a kernel. A real call would count references to each array that it is passed."""
    return cast(Function, numba.njit(inline="always")(function))


class _CompilingNote(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, started: Any) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("subreg.")
        if ours and not self.said:
            self.said = True
            notes.warning("Compiling for this machine. This takes a few seconds, and only once.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompilingNote())
