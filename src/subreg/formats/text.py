"""Text from a file, which may be compressed or a workbook, or from standard input."""

import gzip
import io
import json
import os
import sys
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import PurePath
from typing import Any, TextIO

from subreg.core.errors import InputError, LimitExceeded, located
from subreg.core.limits import MAX_LINE_LENGTH
from subreg.core.log import notes, progress
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted
from subreg.formats.inputs import record_input
from subreg.formats.sheets.workbooks import workbook_lines
from subreg.formats.table import WORKBOOK_SUFFIXES

STDIN = "-"

_BLOCK_LENGTH = 1 << 18


def source_name(path: str) -> str:
    return "standard input" if path == STDIN else path


def suffix_of(path: str) -> str:
    """The extension that says what a file holds: `.tsv` for `words.TSV.gz`."""
    name = path.lower().removesuffix(".gz")
    # As the PAutomaC competition names its samples.
    if name.endswith((".pautomac.train", ".pautomac.test")):
        return ".pautomac"
    return PurePath(name).suffix


def read_lines(
    path: str, encoding: str | None = None, sheet: str | None = None, *, updatable: bool = False
) -> Iterator[str]:
    """The lines of a file, without their ends. Those of a workbook have tabs between cells.

    Every input is opened here, so that no output replaces it, unless it is `updatable`.
    """
    if path != STDIN and not updatable:
        record_input(path)
    if path.lower().endswith(WORKBOOK_SUFFIXES):
        return workbook_lines(path, sheet)
    return chain.from_iterable(_blocks(path, encoding or "utf-8-sig"))


def note_lines(source: str, template: str, noun: str, lines: Sequence[int]) -> None:
    """Say what was done with these lines, if any. `template` has a `%s` for their number."""
    if lines:
        done = Sentence(template, counted(len(lines), noun))
        notes.warning("%s: %s, the first on line %d.", source, done, lines[0])


def parse_json(text: str, source: str, advice: str, line: int = 1) -> Any:
    """`text` begins on `line` of `source`."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line += error.lineno - 1
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    except (RecursionError, ValueError):
        cause = "nested too deeply, or a number is too long"
    raise InputError(f"{located(source, line)}: this is not valid JSON ({cause}). {advice}")


@contextmanager
def _opened(path: str, encoding: str) -> Iterator[TextIO]:
    # Bad bytes come through as surrogates, so that the message can give their line.
    try:
        if path == STDIN:
            stream = io.TextIOWrapper(sys.stdin.buffer, encoding, "surrogateescape")
            try:
                yield stream
            finally:
                stream.detach()
        else:
            opener: Any = gzip.open if path.lower().endswith(".gz") else open
            with opener(path, "rt", encoding=encoding, errors="surrogateescape") as stream:
                yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(
            f"{path}: this is not gzip, or it is damaged or cut short. Compress it again."
        ) from None
    except OSError as error:
        hint = " Name the files in it." if os.path.isdir(path) else ""
        raise InputError(f"{path}: cannot be read: {error.strerror}.{hint}") from None
    except LookupError:
        option = Option("encoding", encoding)
        raise InputError(Sentence("%s: no text encoding has this name.", option)) from None
    except UnicodeError:
        raise _not_text(source_name(path), encoding) from None


def _blocks(path: str, encoding: str) -> Iterator[list[str]]:
    source = source_name(path)
    done = 0
    unfinished: list[str] = []
    with _opened(path, encoding) as stream:
        while block := stream.read(_BLOCK_LENGTH):
            if (bad := _end_of_text(block)) < len(block):
                line = done + block.count("\n", 0, bad) + 1
                raise _not_text(located(source, line), encoding)
            lines = block.split("\n")
            unfinished.append(lines[0])
            if len(unfinished) * _BLOCK_LENGTH > MAX_LINE_LENGTH + _BLOCK_LENGTH:
                raise LimitExceeded(
                    f"{located(source, done + 1)}: this line is over the limit of "
                    f"{MAX_LINE_LENGTH:,} characters. Put each item on its own line."
                )
            if len(lines) > 1:
                lines[0] = "".join(unfinished)
                unfinished = [lines.pop()]
                # Files that were joined with `cat` keep their byte order marks.
                if "\ufeff" in block or lines[0].startswith("\ufeff"):
                    lines = [line.removeprefix("\ufeff") for line in lines]
                done += len(lines)
                yield lines
                progress.info("%s: %s lines read", source, f"{done:,}")
    if last := "".join(unfinished).removeprefix("\ufeff"):
        yield [last]


def _end_of_text(block: str) -> int:
    """The place of the first NUL or surrogate. Encoding finds one sooner than a search does."""
    text = block.partition("\x00")[0]
    try:
        text.encode("utf-32-le")
    except UnicodeEncodeError as error:
        return error.start
    return len(text)


def _not_text(where: str, encoding: str) -> InputError:
    name = "UTF-8" if encoding == "utf-8-sig" else encoding
    examples = Option("encoding", "utf-16"), Option("encoding", "cp1252")
    advice = Sentence("Save it as UTF-8, or name its encoding, as in %s or %s.", *examples)
    return InputError(f"{where}: this is not {name} text.", advice)
