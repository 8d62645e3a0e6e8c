"""The files that one command reads and writes, so that no file is among both."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from subreg.core.errors import InputError
from subreg.core.messages import Option, Sentence

ANOTHER_NAME = Sentence("Give %s another name.", Option("output"))
# The inputs and the outputs.
_current: ContextVar[tuple[set[str], set[Path]] | None] = ContextVar("files", default=None)


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """Wraps a command, or decorates a function that both reads and writes files.

    Within it, a file is refused when it is named as an input and as an output, in either order.
    """
    token = _current.set(_current.get() or (set(), set()))
    try:
        yield
    finally:
        _current.reset(token)


def record_input(path: str) -> None:
    if files := _current.get():
        inputs, outputs = files
        inputs.add(path)
        for output in outputs:
            _require_different(output, path)


def record_output(path: Path) -> None:
    if files := _current.get():
        inputs, outputs = files
        outputs.add(path)
        for name in sorted(inputs):
            _require_different(path, name)


def _require_different(output: Path, name: str) -> None:
    same = False
    # Either may not exist, or have a name that no file can.
    with suppress(OSError, ValueError):
        same = os.path.samefile(output, name)
    if same:
        raise InputError(
            f"{output}: saving would overwrite the data that this command reads from {name}.",
            ANOTHER_NAME,
        )
