"""A sweep's table on disk: rows are added as they finish, so a killed sweep can go on."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from filelock import FileLock, Timeout

from subreg.core.errors import InputError
from subreg.core.messages import Option, Sentence
from subreg.formats.output import require_output, write_atomically
from subreg.formats.sheets.sweep_tables import HEADER, Run, parse_runs, run_lines
from subreg.formats.table import SWEEP_TABLE

Key = tuple[str, tuple[Any, ...], tuple[Any, ...], int | None]


class Journal:
    """The runs of the sweep with this `stamp`, kept in `path` if there is one."""

    def __init__(self, path: Path | None, stamp: str) -> None:
        self._path, self.stamp = path, stamp
        self.runs: dict[Key, Run] = {}
        self._lines: dict[Key, str] = {}
        if path is None:
            return
        require_output(path, kind=SWEEP_TABLE)
        if path.exists() and (saved := path.read_bytes()):
            self._resume(path, saved)
        else:
            write_atomically(path, [HEADER], SWEEP_TABLE)

    def add(self, runs: list[Run]) -> None:
        keys = list(map(_key, runs))
        self.runs.update(zip(keys, runs, strict=True))
        if self._path:
            lines = run_lines(runs)
            self._lines.update(zip(keys, lines, strict=True))
            with open(self._path, "a", encoding="utf-8", newline="") as table:
                table.write("".join(lines))

    def finish(self, order: Iterator[Key]) -> list[Run]:
        """Put the rows in order, so that the file does not depend on how the work went."""
        keys = [key for key in order if key in self.runs]
        if self._path:
            lines = chain([HEADER], map(self._lines.__getitem__, keys))
            write_atomically(self._path, lines, SWEEP_TABLE)
        return [self.runs[key] for key in keys]

    def _resume(self, path: Path, saved: bytes) -> None:
        # A kill may have torn the last row.
        whole = saved.rfind(b"\n") + 1
        lines = saved[:whole].decode("utf-8-sig", "replace").replace("\r\n", "\n").split("\n")
        # A table of release 0.1 has no column of divergences.
        if lines[0] + "\n" not in (HEADER, HEADER.replace(",divergence", "")):
            raise InputError(
                f"{path}: this file is not a table as a sweep wrote it, so it cannot be resumed.",
                Sentence("Give %s another name, or delete the file.", Option("output")),
            )
        for run in parse_runs(lines, ",", str(path)):
            if run.sweep != self.stamp:
                raise InputError(
                    f"{path}: this table was made with other settings or targets.",
                    Sentence(
                        "Repeat them to resume it, or give %s another name.", Option("output")
                    ),
                    "Note that stress:NAME and heinz:NAME are different targets.",
                )
            self.runs[_key(run)] = run
        self._lines = dict(zip(self.runs, run_lines(self.runs.values()), strict=True))
        write_atomically(path, chain([HEADER], self._lines.values()), SWEEP_TABLE)


@contextmanager
def opened_journal(path: Path | None, stamp: str) -> Iterator[Journal]:
    """Only one sweep at a time may write a table, or its rows would be doubled."""
    with ExitStack() as held:
        if path is not None:
            name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:20]
            try:
                held.enter_context(FileLock(Path(gettempdir(), f"subreg-{name}.lock"), timeout=0))
            except Timeout:
                message = f"{path}: another sweep is writing it. Wait, or stop that one."
                raise InputError(message) from None
        yield Journal(path, stamp)


def _key(run: Run) -> Key:
    # Plain tuples are quicker to make than a Setting and an Amount, and equal to them.
    return run.target, run[1:4], (run.size_asked, run.length), run.seed
