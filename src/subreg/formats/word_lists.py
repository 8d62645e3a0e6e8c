"""Word lists: a word a line, or a word a row in one column of a sheet."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from statistics import mode

from subreg.core.errors import InputError, located
from subreg.core.items import Item
from subreg.core.log import notes
from subreg.core.reading import Reading
from subreg.core.segmentation import SegmentGuess, word_items
from subreg.core.symbols import counted, shortened
from subreg.formats.columns import cell, find_layout
from subreg.formats.sheets import Row, excel_hint, find_separator, split_rows, trimmed

# The layout of a file is judged by its head, so that the rest can be streamed.
_CHUNK_LINES = 5_000
_CHUNK_LENGTH = 1 << 19

# Lines, and the text of the word on each.
_Chunk = tuple[list[int], list[str]]


class WordList:
    """One file's words. Once they are read, `reading` holds the options that the file settled."""

    def __init__(
        self,
        lines: Iterable[str],
        suffix: str,
        given: Reading,
        remembered: Reading | None,
        source: str,
    ) -> None:
        self._lines, self._suffix, self._source = iter(lines), suffix, source
        self._given, self._remembered = given, remembered
        self.reading = given.over(remembered or Reading())

    def __iter__(self) -> Iterator[Item]:
        guessing = self.reading.segment is None
        guess = SegmentGuess(self.reading.edge, self._source)
        for numbers, texts in self._chunks():
            if guessing:
                self.reading = replace(self.reading, segment=guess.after(texts))
            segment = self.reading.segment or ""
            yield from word_items(texts, segment, self.reading.edge, self._source, numbers)
        guess.confirm()

    def _chunks(self) -> Iterator[_Chunk]:
        head = _take(self._lines)
        # A model's separator and column may have been for another kind of file.
        hints = replace(self._given, segment=self.reading.segment)
        if self.reading.separator == "none" or (
            self.reading.separator and any(self.reading.separator in line for line in head)
        ):
            hints = self.reading
        separator = find_separator(head, self._suffix, hints, self._source)
        if head and excel_hint(head[0]):
            head[0] = ""
        lines = chain(head, self._lines)
        if separator is None:
            return self._plain_chunks(lines)
        return self._sheet_chunks(split_rows(lines, separator, self._source), separator)

    def _layout(self, head: list[Row]) -> tuple[int, int]:
        column, skip, header_text = find_layout(head, self._given, self._remembered, self._source)
        if header_text:
            self.reading = replace(self.reading, header_text=header_text)
        return column, skip

    def _plain_chunks(self, lines: Iterator[str]) -> Iterator[_Chunk]:
        done, started = 0, False
        while chunk := _take(lines):
            stripped = list(map(str.strip, chunk))
            numbers = [number for number, text in enumerate(stripped, done + 1) if text]
            texts = list(filter(None, stripped))
            done += len(chunk)
            if self.reading.separator != "none" and "\t" in "".join(texts):
                line = next(n for n, text in zip(numbers, texts, strict=True) if "\t" in text)
                raise self._extra_column(line)
            if texts and not started:
                started = True
                _, skip = self._layout([(n, [t]) for n, t in zip(numbers, texts, strict=True)])
                del numbers[:skip], texts[:skip]
            if texts:
                yield numbers, texts

    def _sheet_chunks(self, rows: Iterator[Row], separator: str) -> Iterator[_Chunk]:
        chunk = _take_rows(rows)
        if not chunk:
            return
        head = list(map(trimmed, chunk))
        column, skip = self._layout(head)
        # Cells past this many are a sign that the word may not be all there, or not in its column.
        most_cells = None
        if all(len(cells) == 1 for _, cells in head) and not self._given.column:
            most_cells = 1
        elif column > 0 and separator != "\t":
            most_cells = mode(len(cells) for _, cells in chunk[max(skip - 1, 0) :])
        chunk = chunk[skip:] or _take_rows(rows)
        empty, first_empty = 0, 0
        while chunk:
            numbers, texts = [], []
            for row in chunk:
                text = cell(row, column)
                if most_cells and any(row[1][most_cells:]):
                    raise self._extra_column(row[0])
                if "\n" in text:
                    raise InputError(
                        f"{located(self._source, row[0])}: the word `{shortened(text)}` runs over "
                        "several lines. Check its quotes."
                    )
                if text:
                    numbers.append(row[0])
                    texts.append(text)
                else:
                    empty, first_empty = empty + 1, first_empty or row[0]
            if texts:
                yield numbers, texts
            chunk = _take_rows(rows)
        if empty:
            notes.warning(
                "%s: skipped %s with nothing in column %d, the first on line %d.",
                self._source, counted(empty, "row"), column + 1, first_empty,
            )  # fmt: skip

    def _extra_column(self, line: int) -> InputError:
        return InputError(
            f"{located(self._source, line)}: this row has more cells than the others. Remove the "
            "extra one, or put quotes around a cell that holds the separator."
        )


def _take(lines: Iterator[str]) -> list[str]:
    chunk, length = [], 0
    for line in islice(lines, _CHUNK_LINES):
        chunk.append(line)
        length += len(line)
        if length > _CHUNK_LENGTH:
            break
    return chunk


def _take_rows(rows: Iterator[Row]) -> list[Row]:
    return list(islice(rows, _CHUNK_LINES))
