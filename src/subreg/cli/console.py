"""Results to standard output; notes, progress and errors to standard error."""

import io
import logging
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from subreg.core.log import notes, progress
from subreg.core.messages import Sentence
from subreg.core.symbols import json_line, printable

_QUIET_SECONDS = 1.5
_SECONDS_BETWEEN = {True: 0.2, False: 5.0}
_MAX_NOTES = 20
_BAR_WIDTH = 24


class _Status(logging.Handler):
    """Progress: on a terminal one line that is rewritten, elsewhere a line now and then."""

    _live: Any = None
    began, next_time, notes = 0.0, 0.0, 0

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == notes.name:
            self.notes += 1
            if self.notes <= _MAX_NOTES:
                say(Sentence(str(record.msg), *record.args or ()).on_command_line)
        elif (now := time.monotonic()) >= self.next_time:
            terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
            self.next_time = now + _SECONDS_BETWEEN[terminal]
            text = f"[{now - self.began:.0f} s] {printable(record.getMessage())[-68:]}"
            if terminal:
                self._draw(text, vars(record).get("share"))
            else:
                say(text)

    def _draw(self, text: str, share: float | None) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        if self._live is None:
            screen = Console(stderr=True)
            # Rich would otherwise pass the results through this console, to standard error.
            self._live = Live(
                console=screen, auto_refresh=False, transient=True, redirect_stdout=False
            )
            self._live.start()
            # Ctrl-C ends the process at once, which would leave the cursor hidden.
            screen.show_cursor()
        line = Table.grid(padding=(0, 1))
        bar = [] if share is None else [ProgressBar(1, share, _BAR_WIDTH)]
        line.add_row(*bar, Text(text, no_wrap=True, overflow="ellipsis"))
        self._live.update(line, refresh=True)

    def clear(self) -> None:
        if self._live is not None:
            self._live.stop()
            self._live = None


_status = _Status()


@contextmanager
def showing_status() -> Iterator[None]:
    # Windows would otherwise write a pipe or a file in a code page that has no IPA.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    _status.began, _status.notes = time.monotonic(), 0
    _status.next_time = _status.began + _QUIET_SECONDS
    for logger in (notes, progress):
        logger.setLevel(logging.INFO)
        logger.addHandler(_status)
    try:
        yield
    finally:
        _status.clear()
        if _status.notes > _MAX_NOTES:
            say(f"… and {_status.notes - _MAX_NOTES:,} more notes.")
        for logger in (notes, progress):
            logger.removeHandler(_status)


def say(message: str) -> None:
    _status.clear()
    print(printable(message), file=sys.stderr, flush=True)


def write_result(
    result: Any, json: bool, as_json: Callable[[Any], Any], as_lines: Callable[[Any], Iterable[str]]
) -> None:
    write_lines([json_line(as_json(result))] if json else as_lines(result))


def write_lines(lines: Iterable[str]) -> None:
    stream = iter(lines)
    while chunk := list(islice(stream, 200)):
        if sys.stdout.isatty():
            _status.clear()
        print("\n".join(chunk))
    sys.stdout.flush()
