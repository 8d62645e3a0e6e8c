"""Numba, behind one decorator."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from subreg.core.log import notes

Function = TypeVar("Function", bound=Callable[..., Any])

# A kernel returns after about this many steps, so that Python sees Ctrl-C and can show progress.
STEPS_PER_CALL = 5_000_000


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep the result on disk."""
    function.__qualname__ += _fingerprint(Path(function.__code__.co_filename).parent)
    try:
        return cast(Function, numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:
        notes.warning("No folder for compiled code can be written. Set NUMBA_CACHE_DIR to one.")
        return cast(Function, numba.njit(nogil=True)(function))


def inlined(function: Function) -> Function:
    """A part of a kernel. A real call would count references to each array that it is passed."""
    return cast(Function, numba.njit(inline="always")(function))


@cache
def _fingerprint(folder: Path) -> str:
    # Numba's cache watches only the kernel's own file, but parts of its neighbours and of their
    # `coding` are compiled in too. With the old constants, a kernel would overrun its arrays.
    sources = sorted([*folder.glob("*.py"), *folder.parent.glob("coding.py")])
    return f"_{zlib.crc32(b''.join(map(Path.read_bytes, sources))):08x}"


class _CompilingNote(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, started: Any) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("subreg.")
        if ours and not self.said:
            self.said = True
            notes.warning("Compiling for this machine: a few seconds, once for each kind of job.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompilingNote())
