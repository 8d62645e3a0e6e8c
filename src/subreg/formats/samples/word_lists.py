"""Word lists: a word a line, or a word a row in one column of a sheet."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, pairwise
from statistics import mode

from subreg.core.errors import InputError, errors_in, located
from subreg.core.items import Item, WordItems
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import ReaderHints, Reading
from subreg.core.symbols import shortened
from subreg.core.text.brackets import parse_tree, without_surplus_brackets
from subreg.core.text.spelling import Spelling
from subreg.core.text.treebank_marks import TreeNotes
from subreg.formats.samples.labels import MAX_LABELS, note_binary_columns, refuse_labels
from subreg.formats.samples.layout import Layout, find_layout, is_numeric, refuse_total
from subreg.formats.sheets.columns import ERROR_VALUE, Table, TableReader, extra_cells
from subreg.formats.sheets.workbooks import SheetLines
from subreg.formats.text import note_lines

_COUNTS, GROUPS = "count_column", "group_column"
_NO_ROWS = Table([], [])
# Above this, sums of counts would no longer be exact.
MAX_COUNT = 10**12
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,.\s'])[0-9]{3}(\1[0-9]{3})*")
_DECIMAL = re.compile(r"\+?([0-9]+[.,]?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")


class WordList:
    """One file's words. Once they are read, `reading` holds the options that the file settled.

    `beside` has the other columns that options name, by option.
    """

    def __init__(
        self,
        lines: Iterable[str],
        suffix: str,
        given: Reading,
        known: ReaderHints,
        source: str,
        beside: Mapping[str, str] | None = None,
    ) -> None:
        if beside:
            # The layout of the training file says nothing of a sheet that has a column more.
            unset = dict.fromkeys(("separator", "column", "header", "header_text"))
            known = known._replace(reading=replace(known.reading, **unset))
        self._lines, self._given, self.known, self.source = lines, given, known, source
        self._beside = dict(beside or {})
        if given.count_column:
            self._beside[_COUNTS] = given.count_column
        columns = filter(None, (given.column, *self._beside.values()))
        self._reader = TableReader(source, suffix, given, known, list(columns))
        self.reading = given.over(known.reading)
        self.spelling = Spelling(given, known, source)
        self.layout = Layout(0, 0, None, {}, False)
        self.header: list[str] = []
        # By line, the cells of the column of groups, if there is one.
        self.groups: dict[int, str] = {}
        # For each reason, the lines that were left out.
        self._skipped: dict[str, list[int]] = {}

    def __iter__(self) -> Iterator[WordItems]:
        return map(self.words, self.tables())

    def words(self, table: Table) -> WordItems:
        words = self.spelling.words(table.columns[self.layout.column], table.lines)
        self.reading = replace(self.reading, segment=self.spelling.segment)
        if counts := self.counts(table):
            words.weights = [counts[line] for line in words.lines]
        return words

    def items(self, table: Table) -> Iterable[Item]:
        """The words of some rows, or their bracketed trees."""
        return self._trees(table) if self.known.kind == "trees" else self.words(table)

    def labelled_items(self, option: str) -> Iterator[tuple[Item, str]]:
        """Each item, with its cell in the column that the option names."""
        for table in self.tables():
            cells = self._cells(table, option)
            if GROUPS in self.layout.beside:
                self.groups |= self._cells(table, GROUPS)
            yield from ((item, cells[item.line]) for item in self.items(table))

    def _cells(self, table: Table, option: str) -> dict[int, str]:
        return dict(zip(table.lines, table.columns[self.layout.beside[option]], strict=True))

    def _trees(self, table: Table) -> Iterator[Item]:
        counts, remarks = self.counts(table), TreeNotes()
        for text, line in zip(table.columns[self.layout.column], table.lines, strict=True):
            text = without_surplus_brackets(text, remarks)
            with errors_in(located(self.source, line)):
                tree = parse_tree(text, self.reading, remarks=remarks)
            yield tree._replace(source=self.source, line=line, weight=counts.get(line, 1))
        remarks.report(self.source)

    def counts(self, table: Table) -> dict[int, float]:
        """By line; none without --count-column."""
        if _COUNTS not in self.layout.beside:
            return {}
        cells = self._cells(table, _COUNTS)
        if not isinstance(self._lines, SheetLines):
            self._refuse_doubtful_points(cells)
        return {line: parse_count(text, self.source, line) for line, text in cells.items()}

    def _refuse_doubtful_points(self, cells: Mapping[int, str]) -> None:
        """Beside `8` and `41`, or between semicolons, `1.200` may be twelve hundred."""
        pointed = {line: text for line, text in cells.items() if "." in text}
        may_be_whole = len(pointed) < len(cells) or self._reader.separator == ";"
        if may_be_whole and all(map(_GROUPED.fullmatch, pointed.values())):
            for line, text in pointed.items():
                if text.count(".") == 1:
                    raise InputError(
                        f"{located(self.source, line)}: `{text}` may have thousands or decimals. "
                        f"Write it as {text.replace('.', '')} or as {text}0."
                    )

    def tables(self) -> Iterator[Table]:
        """The rows that hold words."""
        tables = self._reader.tables(self._lines)
        if (head := next(tables, None)) is None:
            return
        layout = find_layout(head, self._given, self.known, self._beside, self.source)
        self.layout, max_cells = layout, self._max_cells(head, layout)
        self.reading = self.reading.over(Reading(header_text=layout.header_text))
        header, head = head.row(layout.skip - 1) if layout.skip else [], head.below(layout.skip)
        used = {layout.column, *layout.beside.values()}
        unused = [n for n in range(len(head.columns)) if n not in used]
        self.header, numbers = header, self._note_choices(head, unused)
        tallies = {n: Counter[str]() for n in unused if self.known.assumed_label}
        if isinstance(self._lines, SheetLines) and head.lines:
            self._lines.require_text(layout.column, head.lines[0])
        for table, following in pairwise(chain([head], tables, [_NO_ROWS])):
            table = self._word_rows(table.widened(len(head.columns)), header, max_cells)
            words = table.columns[layout.column]
            if words and following is _NO_ROWS and self.reading.header is not False:
                others = [*head.columns[layout.column][:-1][:1_000], *words[-1_000:-1]]
                if not self.known.symbols.issuperset(words[-1].replace(" ", "")):
                    where = located(self.source, table.lines[-1])
                    refuse_total(words[-1], others, numbers, where)
            for place, cells in tallies.items():
                if len(cells) <= MAX_LABELS:
                    cells.update(table.columns[place])
            if words:
                yield table
        for reason, lines in self._skipped.items():
            note_lines(self.source, f"skipped %s {reason}", "row", lines)
        # In a sheet that is sorted by label, the other kind comes only at the end.
        refuse_labels(tallies, self.known.assumed_label, self.source)
        note_binary_columns(tallies, self.source)

    def _max_cells(self, head: Table, layout: Layout) -> int | None:
        """More are a sign that a word may not be all there, or not in its column."""
        if not self._given.column and not any(map(any, head.columns[1:])):
            return 1
        if max([layout.column, *layout.beside.values()]) == 0 or self._reader.separator == "\t":
            return None
        return mode(self._reader.widths[max(layout.skip - 1, 0) :])

    def _note_choices(self, head: Table, unused: list[int]) -> bool:
        """Say which column was chosen, and which have unused numbers. True if any has numbers."""
        column = self.layout.column
        if self.layout.chosen and self.known.judging:
            notes.warning("%s: the words were taken from column %d.", self.source, column + 1)
        numeric = [str(n + 1) for n in unused if is_numeric(head.columns[n][:1_000])]
        if numeric and not self._given.count_column:
            advice = Sentence(" If they are counts, add %s.", Option(_COUNTS))
            notes.warning(
                "%s: the numbers in %s %s are not used.%s",
                self.source,
                "columns" if len(numeric) > 1 else "column",
                shortened(", ".join(numeric)),
                "" if self.known.ignores_counts else advice,
            )
        return bool(numeric or self._given.count_column)

    def _word_rows(self, table: Table, header: list[str], max_cells: int | None) -> Table:
        column = self.layout.column
        for cells in table.columns[max_cells:] if max_cells else ():
            for line in table.where(cells).lines:
                raise extra_cells(self.source, line)
        if self._reader.separator:
            for text, line in zip(table.columns[column], table.lines, strict=True):
                if "\n" in text:
                    raise InputError(
                        f"{located(self.source, line)}: the word `{shortened(text)}` runs over "
                        "several lines. Check its quotes."
                    )
        if not all(table.columns[column]):
            labels = [table.columns[n] for f, n in self.layout.beside.items() if f != _COUNTS]
            for line, text, *label in zip(table.lines, table.columns[column], *labels, strict=True):
                if any(label) and not text:
                    raise InputError(
                        f"{located(self.source, line)}: there is no item in column {column + 1}. "
                        "Add one, or remove the row."
                    )
            table = self._keeping(
                table, table.columns[column], f"with nothing in column {column + 1}"
            )
        if ERROR_VALUE.search("\n".join(table.columns[column])):
            computed = [not ERROR_VALUE.fullmatch(text) for text in table.columns[column]]
            table = self._keeping(table, computed, "with a spreadsheet's error, such as #NAME?")
        if sum(map(bool, header)) > 1 and header[column] in table.columns[column]:
            rows = (table.row(n)[: len(header)] for n in range(len(table.lines)))
            table = self._keeping(table, [row != header for row in rows], "like the header")
        counts = list(self.counts(table).values())
        if 0 in counts and not self.known.keeps_zero_counts:
            table = self._keeping(table, counts, "with a count of 0")
        return table

    def _keeping(self, table: Table, kept: Iterable[object], reason: str) -> Table:
        kept = list(kept)
        if lost := [line for line, keep in zip(table.lines, kept, strict=True) if not keep]:
            self._skipped.setdefault(reason, []).extend(lost)
        return table.where(kept)


def parse_count(text: str, source: str, line: int) -> float:
    """A count as people and spreadsheets write it; a whole number where it is one.

    >>> [parse_count(text, "list", 1) for text in ("8.0", "0,5", "1,234,567", "1 234", "1e3")]
    [8, 0.5, 1234567, 1234, 1000]
    """
    number, fault = text, "is not a count. Give a number from 0 to a trillion"
    if (grouped := _GROUPED.fullmatch(text)) and (grouped[2] or grouped[1] not in ",."):
        number = text.replace(grouped[1], "")
    elif grouped and grouped[1] == ",":
        number, fault = "", "may have thousands or decimals. Drop the comma, or make it a point"
    if _DECIMAL.fullmatch(number) and (count := float(number.replace(",", "."))) <= MAX_COUNT:
        return int(count) if count.is_integer() else count
    cell = f"`{shortened(text)}`" if text else "an empty cell"
    raise InputError(f"{located(source, line)}: {cell} {fault}.")
