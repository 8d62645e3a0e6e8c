"""A sweep's table on disk: rows are added as they finish, so a killed sweep can go on."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from subreg.core.errors import InputError
from subreg.formats.sweep_tables import HEADER, Run, parse_runs, run_lines
from subreg.formats.text import write_atomically
from subreg.study.plan import Amount, Setting

Key = tuple[str, Setting, Amount, int | None]


class Journal:
    """The runs of the sweep with this `stamp`, kept in `path` if there is one."""

    def __init__(self, path: Path | None, stamp: str) -> None:
        self._path, self._stamp = path, stamp
        self.runs: dict[Key, Run] = {}
        if path is None:
            return
        if path.exists() and (saved := path.read_bytes()):
            self._resume(path, saved)
        else:
            write_atomically(path, [HEADER])

    def add(self, runs: list[Run]) -> None:
        runs = [run._replace(sweep=self._stamp) for run in runs]
        self.runs.update((_key(run), run) for run in runs)
        if self._path:
            with open(self._path, "a", encoding="utf-8", newline="") as table:
                table.write(run_lines(runs))

    def finish(self, order: Iterator[Key]) -> list[Run]:
        """Put the rows in order, so that the file does not depend on how the work went."""
        runs = [self.runs[key] for key in order if key in self.runs]
        if self._path:
            pieces = (
                run_lines(runs[start : start + 5_000]) for start in range(0, len(runs), 5_000)
            )
            write_atomically(self._path, (text for part in ([HEADER], pieces) for text in part))
        return runs

    def _resume(self, path: Path, saved: bytes) -> None:
        # A kill may have torn the last row.
        whole = saved.rfind(b"\n") + 1
        lines = saved[:whole].decode("utf-8-sig", "replace").replace("\r\n", "\n").split("\n")
        if lines[0] + "\n" != HEADER:
            raise InputError(
                f"{path}: this file is not a table as a sweep wrote it, so it cannot be resumed. "
                "Give -o another name, or delete the file."
            )
        for run in parse_runs(lines, ",", str(path)):
            if run.sweep != self._stamp:
                raise InputError(
                    f"{path}: this table was made with other settings or targets. Repeat them to "
                    "resume it, or give -o another name."
                )
            self.runs[_key(run)] = run
        os.truncate(path, whole)


@contextmanager
def opened_journal(path: Path | None, stamp: str) -> Iterator[Journal]:
    """Only one sweep at a time may write a table, or its rows would be doubled."""
    if path is None:
        yield Journal(None, stamp)
        return
    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:20]
    lock = FileLock(Path(tempfile.gettempdir(), f"subreg-{name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"{path}: another sweep is writing it. Wait, or stop that one.") from None
    try:
        yield Journal(path, stamp)
    finally:
        lock.release()


def _key(run: Run) -> Key:
    return (
        run.target,
        Setting(run.learner, run.k, run.l),
        Amount(run.size_asked, run.length),
        run.seed,
    )
