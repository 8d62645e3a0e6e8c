"""Numba, behind one decorator."""

import os
import pickle
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from subreg.core.errors import SubregError
from subreg.core.log import notes

Function = TypeVar("Function", bound=Callable[..., Any])

# A kernel returns after about this many steps, so that Python sees Ctrl-C and can show progress.
STEPS_PER_CALL = 5_000_000


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep the result on disk."""
    function.__qualname__ += _fingerprint(Path(function.__code__.co_filename).parent)
    try:
        compiled = numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:
        notes.warning("No folder for compiled code can be written. Set NUMBA_CACHE_DIR to one.")
        compiled = numba.njit(nogil=True)(function)
    else:
        _require_whole_files(compiled.stats.cache_path)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A part of a kernel. A real call would count references to each array that it is passed."""
    return cast(Function, numba.njit(inline="always")(function))


@inlined
def lower_bound(values: Any, low: int, high: int, wanted: int, slack: int) -> int:
    """By bisection, the first place in the sorted `values[low:high]` that is not below `wanted`.

    It may stop up to `slack` places before that.
    """
    while high - low > slack:
        middle = (low + high) // 2
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@cache
def _fingerprint(folder: Path) -> str:
    # Numba's cache watches only the kernel's own file, but parts of its neighbours and of their
    # `coding` are compiled in too. With the old constants, a kernel would overrun its arrays.
    sources = sorted([*folder.glob("*.py"), *folder.parent.glob("coding.py"), Path(__file__)])
    return f"_{zlib.crc32(b''.join(map(Path.read_bytes, sources))):08x}"


@cache
def _require_whole_files(folder: str) -> None:
    """Numba's files are pickles, and one that was cut short would end in a traceback."""
    for path in Path(folder).glob("*.nb[ic]"):
        # Another process may be clearing the folder.
        with suppress(FileNotFoundError), path.open("rb") as file:
            file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
            if file.read() != pickle.STOP:
                raise SubregError(
                    f"{folder}: the compiled code in this folder is damaged. Delete the "
                    "folder and try again; the code is then compiled anew."
                )


class _CompilingNote(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, started: Any) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("subreg.")
        if ours and not self.said:
            self.said = True
            notes.warning(
                "Compiling for this machine: a few seconds, once for each kind of job.",
                extra={"passing": True},
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompilingNote())


def one_thread() -> AbstractContextManager[Any]:
    """For many small products of matrices, which more threads only slow down."""
    import scipy.linalg  # noqa: F401  It brings a library of its own, which must be loaded by now.
    from threadpoolctl import threadpool_limits

    return cast(AbstractContextManager[Any], threadpool_limits(1))
