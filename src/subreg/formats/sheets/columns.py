"""A word list or a sheet, without its comments, as columns of text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress, islice, zip_longest
from operator import not_
from typing import NamedTuple

from subreg.core.errors import InputError, located
from subreg.core.reading import ReaderHints, Reading
from subreg.core.symbols import normalised, shortened
from subreg.core.text.spelling import chunked
from subreg.formats.sheets.rows import excel_hint, find_separator, split_rows
from subreg.formats.text import note_lines

_CHUNK_ROWS, _MAX_CELLS = 5_000, 20_000_000
_WRAPPED = re.compile(r"#(?!#*$)(?: ?[^\s#]+ ?|(?: \S{1,3})* )#|#\S*[^\s#]\S*#")
# What a spreadsheet saves for a cell that it cannot compute, in any of its languages.
ERROR_VALUE = re.compile(r"#[¿¡]?[A-ZÀ-ÖØ-ÞА-Я][A-ZÀ-ÖØ-ÞА-Я/0_]+[!?]|#N/[ABD]|#NV|Err:[0-9]{3}")
_PROSE = re.compile(r"(?:#+|//|%+|;+|/\*)\s.*[^\W\d]{3}|;;;|/\*.*\*/$")


class Table(NamedTuple):
    """Some rows of a file: the line of each, and their cells by column."""

    lines: Sequence[int]
    columns: Sequence[Sequence[str]]

    def row(self, place: int) -> list[str]:
        return [column[place] for column in self.columns]

    def shown(self, place: int) -> str:
        return shortened(" | ".join(self.row(place)).strip(" |"), 100)

    def where(self, kept: Sequence[object]) -> "Table":
        columns = [list(compress(column, kept)) for column in self.columns]
        return Table(list(compress(self.lines, kept)), columns)

    def widened(self, width: int) -> "Table":
        blank = [""] * len(self.lines)
        return Table(self.lines, [*self.columns, *[blank] * (width - len(self.columns))])

    def below(self, rows: int) -> "Table":
        return Table(self.lines[rows:], [column[rows:] for column in self.columns])


class TableReader:
    """`columns` are those asked for, by number or name. A row with such a name is no comment."""

    def __init__(
        self, source: str, suffix: str, given: Reading, known: ReaderHints, columns: list[str]
    ) -> None:
        self._source, self._suffix, self._given, self._known = source, suffix, given, known
        self._columns = columns
        names = filter(None, [*columns, known.reading.column])
        self._names = {heading(name) for name in names if not name.isdigit()}
        self.separator: str | None = None
        # How many cells each of the first rows has.
        self.widths: list[int] = []
        self._hash_is_symbol: bool | None = None
        self._first_wide_row = 0
        self._comments: list[int] = []

    def tables(self, lines: Iterable[str]) -> Iterator[Table]:
        chunks = chunked(lines)
        head = next(chunks, [""])
        # A model's separator may have been for another kind of file.
        hints, usual = self._given, self._known.reading.separator
        if usual == "none" or (usual and any(usual in line for line in head)):
            hints = hints.over(self._known.reading)
        hints = replace(hints, column=max(self._columns, default=None))
        of_model = self._known.reading
        hints = replace(
            hints, segment=hints.segment or of_model.segment, within=hints.within or of_model.within
        )
        self.separator = find_separator(head[:_CHUNK_ROWS], self._suffix, hints, self._source)
        if excel_hint(head[0]):
            head[0] = ""
        chunks = chain([head], chunks)
        tables = self._rows(chunks, len(head)) if self.separator else self._plain(chunks)
        for table in tables:
            whole = "\n" + "\n".join(table.columns[0])
            if any(mark in whole and "\n" + mark in whole for mark in "#%;/"):
                table = self._uncommented(table)
            if not (self.separator or hints.separator) and "\t" in whole:
                for line in table.where(["\t" in text for text in table.columns[0]]).lines:
                    raise extra_cells(self._source, line)
            if table.lines:
                yield table
        note_lines(self._source, "skipped %s", "comment line", self._comments)

    def _plain(self, chunks: Iterator[list[str]]) -> Iterator[Table]:
        done = 0
        for chunk in chunks:
            texts = list(map(str.strip, chunk))
            table = Table(range(done + 1, done + 1 + len(chunk)), [texts])
            yield table if all(texts) else table.where(texts)
            done += len(chunk)

    def _rows(self, chunks: Iterator[list[str]], size: int) -> Iterator[Table]:
        rows = split_rows(chain.from_iterable(chunks), self.separator or "", self._source)
        while chunk := list(islice(rows, size)):
            lines, cells = zip(*chunk, strict=True)
            if len(widest := max(cells, key=len)) * len(cells) > _MAX_CELLS + sum(map(len, cells)):
                raise extra_cells(self._source, lines[cells.index(widest)])
            if not self.widths:
                self.widths = list(map(len, cells))
                self._first_wide_row = next((line for line, row in chunk if any(row[1:])), 0)
            yield Table(lines, list(zip_longest(*cells, fillvalue="")))
            size = _CHUNK_ROWS

    def _uncommented(self, table: Table) -> Table:
        texts = table.columns[0]
        if self._hash_is_symbol is None:
            plain = [t for t in texts if t.strip("#") and not _PROSE.match(t)]
            plain = [t for t in plain if not ERROR_VALUE.fullmatch(t)]
            opening = sum(t[0] == "#" and not _WRAPPED.fullmatch(t) for t in plain)
            self._hash_is_symbol = 2 * opening > len(plain) or any(
                "#" in text for text in plain if text[0] != "#" and not _PROSE.search(text)
            )
            self._hash_is_symbol |= "#" in self._known.symbols
        kept = [not self._is_comment(table, place) for place in range(len(texts))]
        self._comments += compress(table.lines, map(not_, kept))
        return table.where(kept)

    def _is_comment(self, table: Table, place: int) -> bool:
        text = table.columns[0][place]
        if not (_PROSE.match(text) or (text[:1] == "#" and not self._hash_is_symbol)):
            return False
        if ERROR_VALUE.fullmatch(text):
            return False
        row = table.row(place)
        header = self._given.header and table.lines[place] == self._first_wide_row
        named = not self._names.isdisjoint(map(heading, row))
        return not (header or named or text in self._known.symbols or _WRAPPED.fullmatch(text))


def heading(text: str) -> str:
    """A header's name, however it was typed."""
    return normalised(text).strip().lstrip("#").strip().casefold()


def extra_cells(source: str, line: int) -> InputError:
    return InputError(
        f"{located(source, line)}: this row has more cells than the others. Remove the extra one, "
        "or put quotes around a cell that holds the separator."
    )
