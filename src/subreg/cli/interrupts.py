"""What Ctrl-C does.

Python's own handler waits for calls into C to return, and the compiler's callbacks swallow its
exception. So Ctrl-C simply ends the process, except while there is a draft file to remove.
"""

import signal
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any


def ending_at_once() -> AbstractContextManager[None]:
    return _replacing(signal.default_int_handler, signal.SIG_DFL)


def cleaning_up_first() -> AbstractContextManager[None]:
    return _replacing(signal.SIG_DFL, signal.default_int_handler)


@contextmanager
def _replacing(usual: Any, replacement: Any) -> Iterator[None]:
    # A job in the background is told to ignore Ctrl-C, and should go on doing so.
    if signal.getsignal(signal.SIGINT) != usual:
        yield
        return
    signal.signal(signal.SIGINT, replacement)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
