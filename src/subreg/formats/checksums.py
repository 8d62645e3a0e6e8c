"""Whether a file is still as subreg wrote it.

In some formats the file's last line holds a checksum of the lines above. That of a picture, or of a
format without comments, is kept among the user's cached files, under the file's full path. Line
ends and a byte order mark do not count as edits.
"""

import codecs
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir

from subreg.core.log import notes
from subreg.formats.table import Format

_DIGITS = 16


def with_checksum(pieces: Iterable[bytes], kind: Format) -> Iterator[bytes]:
    """The content of a file of this kind."""
    above, last = hashlib.sha256(), b"\n"
    for last in filter(None, pieces):
        above.update(last.replace(b"\r", b""))
        yield last
    if kind.checksum_line:
        if not last.endswith(b"\n"):
            above.update(b"\n")
            yield b"\n"
        yield kind.checksum_line % above.hexdigest()[:_DIGITS].encode() + b"\n"


def keep_checksum(path: Path, kind: Format) -> None:
    """Of a file that was just written, if it cannot hold its own."""
    if kind.checksum_line or kind.is_resumed:
        return
    for record in _records(path):
        with suppress(OSError):
            record.parent.mkdir(0o700, parents=True, exist_ok=True)
            record.write_bytes(_checksum(_content(path).rstrip()))
            return
    notes.warning(
        "The checksum of %s cannot be kept, so subreg will not know the file again. Set "
        "XDG_CACHE_HOME to a folder that can be written to.", path,
    )  # fmt: skip


def is_unchanged(path: Path, kind: Format) -> bool | None:
    """None if there is no checksum to tell by."""
    if not kind.checksum_line:
        for record in _records(path):
            with suppress(OSError):
                return record.read_bytes() == _checksum(_content(path).rstrip())
        return None
    content = _content(path)
    above, line_end, last = content.rstrip().rpartition(b"\n")
    if last == kind.checksum_line % _checksum(above + line_end):
        return True
    return False if re.search(rb'subreg.checksum"?: ?"?[0-9a-f]{%d}' % _DIGITS, content) else None


def _content(path: Path) -> bytes:
    return path.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r", b"")


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest()[:_DIGITS].encode()


def _records(path: Path) -> list[Path]:
    """Where a file's checksum is kept; the second place is for a home that is read-only."""
    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()
    folders = Path(_cache_folder(), "subreg", "checksums"), Path(gettempdir(), "subreg-checksums")
    return [folder / name for folder in folders]


def _cache_folder() -> str:
    return os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
