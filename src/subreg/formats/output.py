"""Files that are written whole or not at all, and the one rule for what they may replace.

An output replaces only an empty file, or one that subreg wrote, that nobody has changed since, and
that the command does not read.
"""

import codecs
import os
import re
import secrets
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from subreg.core.errors import InputError, errors_in
from subreg.core.messages import Option, Sentence
from subreg.formats.checksums import is_unchanged, keep_checksum, with_checksum
from subreg.formats.inputs import ANOTHER_NAME, record_output
from subreg.formats.models.saved_models import examples_path
from subreg.formats.table import SAVED_MODEL, Format, output_format

Pieces = Iterable[str | bytes]

_OUTPUT = Option("output")
_ADVICE = Sentence("Give %s another name, or move the file away.", _OUTPUT)
_SAMPLED_BYTES = 1 << 20
_ENDING_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def require_output(output: Path, kind: Format | None = None) -> None:
    """Refuse, before any work is done, an output or its side file that must not be written.

    Its `kind` by default follows from the extension.
    """
    kind = kind or output_format(output.suffix)
    _require_replaceable(output, kind)
    if kind.beside:
        beside = examples_path(output) if kind is SAVED_MODEL else output.with_suffix(kind.beside)
        _require_replaceable(beside, output_format(kind.beside))


def _require_replaceable(output: Path, kind: Format) -> None:
    if not os.path.isdir(output.parent):
        raise InputError(f"{output}: there is no folder {output.parent}. Make it first.")
    record_output(output)
    with errors_in(str(output)):
        if os.path.exists(output):
            _require_writable_file(output)
            if output.stat().st_size and not kind.is_resumed:
                _require_written_by_subreg(output, kind)
        if not os.access(os.path.dirname(os.path.realpath(output)), os.W_OK):
            advice = Sentence("Give %s another place.", _OUTPUT)
            raise InputError("its folder cannot be written to.", advice)


def _require_writable_file(output: Path) -> None:
    if not output.is_file():
        advice = Sentence("Give %s a file's name.", _OUTPUT)
        raise InputError("this is a folder or a device, so it cannot be written.", advice)
    status = output.stat()
    is_input = False
    # Standard input may be closed, or no file at all.
    with suppress(OSError, ValueError, AttributeError):
        is_input = os.path.samestat(status, os.fstat(sys.stdin.fileno()))
    if is_input:
        raise InputError("saving would overwrite the file on standard input.", ANOTHER_NAME)
    # The system lets root write anything, and lets anyone rename a file over a protected one.
    if not status.st_mode & 0o200 or not os.access(output, os.W_OK):
        advice = Sentence("Give %s another name, or make the file writable.", _OUTPUT)
        raise InputError("this file is write-protected.", advice)


def _require_written_by_subreg(output: Path, kind: Format) -> None:
    if not os.access(output, os.R_OK):
        raise InputError("this file cannot be read, so it may be anybody's.", _ADVICE)
    unchanged = is_unchanged(output, kind)
    if unchanged is False:
        raise InputError("this file was edited or replaced since subreg wrote it.", _ADVICE)
    if not (unchanged or (kind.signature and _has_signature(output, kind))):
        doubt = "" if kind.signature else ", as far as can be told"
        cause = f"this file is not {kind.noun}{doubt}, and saving would overwrite it."
        raise InputError(cause, _ADVICE)


def _has_signature(path: Path, kind: Format) -> bool:
    """Of a large file, only the first and the last whole lines are looked at."""
    with open(path, "rb") as stream:
        text = stream.read(_SAMPLED_BYTES)
        if (size := os.path.getsize(path)) > _SAMPLED_BYTES:
            stream.seek(size - _SAMPLED_BYTES)
            text = text[: text.rfind(b"\n") + 1 or None] + stream.read().partition(b"\n")[2]
    return bool(re.match(kind.signature, text.removeprefix(codecs.BOM_UTF8), re.DOTALL))


def write_atomically(path: Path, pieces: Pieces, kind: Format | None = None) -> None:
    """Replace the file only when all of the new content is on disk."""
    write_together({path: pieces}, kind)


def write_together(files: Mapping[Path, Pieces | None], kind: Format | None = None) -> None:
    """Replace all of the files or none. Their pieces are taken in order; None removes a file.

    The first must have content. A new file gets its permissions, since it may hold part of what
    that one held.
    """
    changes = {path: _Change(path, kind or output_format(path.suffix)) for path in files}
    for path, change in changes.items():
        _require_replaceable(path, change.kind)
    first, *others = changes.values()

    def settle() -> None:
        # Renaming the first file's draft is the one step that makes all of the changes count.
        if first.draft.exists():
            for change in others:
                change.undo()
        for change in changes.values():
            change.draft.unlink(missing_ok=True)
            change.backup.unlink(missing_ok=True)

    with _finally_even_if_signalled(settle):
        try:
            for path, pieces in files.items():
                if pieces is not None:
                    changes[path].write(pieces, first.target)
            for change in others:
                change.make()
            os.replace(first.draft, first.target)
        except OSError as error:
            names = " and ".join(map(str, files))
            raise InputError(f"{names}: cannot be written: {error.strerror}.") from None
        for path, change in changes.items():
            keep_checksum(path, change.kind)


class _Change:
    def __init__(self, path: Path, kind: Format) -> None:
        self.kind = kind
        self.target = Path(os.path.realpath(path))
        self.draft = self.target.with_name(f".subreg-{secrets.token_hex(6)}.tmp")
        self.backup = self.draft.with_suffix(".old")
        self._is_new = not self.target.exists()

    def write(self, pieces: Pieces, like: Path) -> None:
        with open(self.draft, "xb") as stream:
            with suppress(FileNotFoundError):
                shutil.copymode(like if self._is_new else self.target, self.draft)
            encoded = (p.encode() if isinstance(p, str) else p for p in pieces)
            stream.writelines(with_checksum(encoded, self.kind))
            stream.flush()
            os.fsync(stream.fileno())

    def make(self) -> None:
        if not self._is_new:
            os.replace(self.target, self.backup)
        if self.draft.exists():
            os.replace(self.draft, self.target)

    def undo(self) -> None:
        if self.backup.exists():
            os.replace(self.backup, self.target)
        elif self._is_new:
            self.target.unlink(missing_ok=True)


@contextmanager
def _finally_even_if_signalled(clean_up: Callable[[], None]) -> Iterator[None]:
    """A signal that would end the process at once still does, but after `clean_up`."""

    def end(number: int, frame: object) -> None:
        clean_up()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    # Only the main thread may handle signals.
    handled = _ENDING_SIGNALS if threading.current_thread() is threading.main_thread() else []
    fatal = [number for number in handled if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, end)
    try:
        yield
    finally:
        clean_up()
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
