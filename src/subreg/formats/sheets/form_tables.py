"""Sheets of forms: pairs of an underlying and a surface form, and paradigms."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from subreg.alternations.rules import BOUNDARIES, MORPHEME_BOUNDARY, Form, Pair, with_boundaries
from subreg.core.errors import InputError, LimitExceeded, located
from subreg.core.limits import MAX_FORM_SIZE
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import HEADER, NO_HEADER, ReaderHints, Reading
from subreg.core.symbols import counted, shortened
from subreg.core.text.spelling import Spelling
from subreg.formats.samples.layout import find_layout, is_numeric
from subreg.formats.sheets.columns import Table, TableReader, heading
from subreg.formats.sheets.rows import split_rows

_FORM = r"([ _-]?(form|representation)s?)?"
_UNDERLYING = re.compile(rf"(underlying|u\.?[fr]\.?|input|phonemic|lexical){_FORM}")
_SURFACE = re.compile(rf"(surface|s\.?[fr]\.?|output|phonetic){_FORM}")
_REMARKS = re.compile(r"(gloss|meaning|translation|english|note|comment|remark|source|id)(e?s)?")
_GAPS = frozenset(["", "-", "–", "—", "?", "NA", "N/A", "n/a"])
_COLUMNS = Option("columns")
# A header is looked for in this many rows.
_TOP_ROWS = 10


class ParadigmTable(NamedTuple):
    # As they were typed; the header is empty if there was none.
    header: list[str]
    cells: list[list[str]]
    lines: Sequence[int]
    # The columns that hold forms: their places, and their names.
    places: list[int]
    names: list[str]
    # By row and such column. None is a gap.
    forms: list[list[Form | None]]


class FormSheet:
    """`symbols` are those that are known beforehand, and show where forms are to be cut."""

    OPTIONS = frozenset(["encoding", "segment", "separator", "sheet", "header", "edge"])

    def __init__(
        self, lines: Iterable[str], suffix: str, source: str, given: Reading, symbols: Iterable[str]
    ) -> None:
        self.source, self._given, lines = source, given, list(lines)
        self._known = ReaderHints(Reading(within=MORPHEME_BOUNDARY), "words", frozenset(symbols))
        if self._known.symbols:
            self._known = self._known._replace(symbols=self._known.symbols.union(BOUNDARIES))
        # It has columns, so a comma that most lines have is a separator.
        reader = TableReader(source, suffix, given, self._known, ["1"])
        if not (tables := list(reader.tables(lines))):
            raise InputError(f"{source}: there are no forms in it.")
        width = max(len(table.columns) for table in tables)
        columns = zip(*(table.widened(width).columns for table in tables), strict=True)
        self._table = Table(
            [line for table in tables for line in table.lines],
            [list(chain.from_iterable(parts)) for parts in columns],
        )
        if sum(map(any, self._table.columns)) < 2 and not reader.separator:
            raise InputError(
                f"{source}: there is only one column.",
                Sentence(
                    "Put a tab between the forms of a row, or name the %s.", Option("separator")
                ),
            )
        self._widths = {
            line: len(cells) for line, cells in split_rows(lines, reader.separator or "\t", source)
        }

    def pairs(self, columns: Sequence[str] = ()) -> list[Pair]:
        if columns and len(columns) != 2:
            raise InputError(Sentence("%s takes two: the underlying, then the surface.", _COLUMNS))
        header, rows = self._split(columns, self._header_of_pairs())
        places = self._chosen(columns, header) or _named_pair(header)
        if not places and len(places := self._with_forms(header, rows)) != 2:
            raise InputError(
                f"{self.source}: forms stand in {counted(len(places), 'column')}, and pairs "
                "take two.",
                Sentence("Pick the underlying and the surface forms with %s.", _COLUMNS),
                Sentence("For a table of surface forms, add %s.", Option("paradigms")),
            )
        if not header:
            self._refuse_header(rows, places)
        self._require_shape(header, rows, max(places) + 1)
        sides = []
        for place, side in zip(places, ("underlying", "surface"), strict=True):
            for line in rows.where([not text for text in rows.columns[place]]).lines:
                raise InputError(
                    f"{located(self.source, line)}: this row has no {side} form. Add one, or "
                    "remove the row. For a form with no sounds, write ∅."
                )
            sides.append(self._forms(rows.columns[place], rows.lines))
        return [
            Pair(underlying, surface, line)
            for line in rows.lines
            for underlying in sides[0][line]
            for surface in sides[1][line]
        ]

    def paradigms(self, columns: Sequence[str] = (), known: Sequence[str] = ()) -> ParadigmTable:
        """`known` names the columns of some rules. A table for those may have short rows."""
        header, rows = self._split(columns, self._row_having(known, 1))
        named = [n for n, text in enumerate(header) if heading(text) in map(heading, known)]
        places = self._chosen(columns, header) or named or self._with_forms(header, rows, known)
        if not header and not known:
            self._refuse_header(rows, places)
        self._require_shape(header, rows, 0 if known else max(places, default=0) + 1)
        names = [header[place] if header else "" for place in places]
        names = [name or f"column {n}" for n, name in enumerate(names, 1)]
        for name in (name for name in names if list(map(heading, names)).count(heading(name)) > 1):
            raise InputError(
                f"{self.source}: two columns are named `{shortened(name)}`. Rename one."
            )
        cells = [rows.row(row) for row in range(len(rows.lines))]
        filled = [
            (row, column)
            for row, texts in enumerate(cells)
            for column, place in enumerate(places)
            if texts[place] not in _GAPS
        ]
        texts = [cells[row][places[column]] for row, column in filled]
        forms: list[list[Form | None]] = [[None] * len(places) for _ in cells]
        lines = [rows.lines[row] for row, _ in filled]
        words = self._cut(texts, lines)
        if len(words) > len(texts):
            raise InputError(
                f"{self.source}: a cell has several forms. Give each a row of its own."
            )
        for (row, column), (form, _) in zip(filled, words, strict=True):
            forms[row][column] = form
        return ParadigmTable(header, cells, rows.lines, places, names, forms)

    def _top_rows(self) -> list[list[str]]:
        return [self._table.row(n) for n in range(min(_TOP_ROWS, len(self._table.lines)))]

    def _header_of_pairs(self) -> int | None:
        return next((n for n, row in enumerate(self._top_rows()) if _named_pair(row)), None)

    def _row_having(self, names: Sequence[str], enough: int = 0) -> int | None:
        """The first that has all of these names, or `enough` of them."""
        wanted = {heading(name) for name in names if not name.isdigit()}
        for number, row in enumerate(self._top_rows() if wanted else ()):
            if len(wanted.intersection(map(heading, row))) >= (enough or len(wanted)):
                return number
        return None

    def _split(self, columns: Sequence[str], evident: int | None) -> tuple[list[str], Table]:
        """The header, and the rows below it. A title, which has one cell, may stand above."""
        place = self._row_having(columns)
        if place is None and self._given.header is not False:
            place = evident
        if place is None and self._given.header:
            rows = self._top_rows()
            place = next((n for n, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
        if place is None:
            return [], self._table
        if len(self._table.lines) == place + 1:
            raise InputError(f"{self.source}: there are no forms below the header.")
        return self._table.row(place), self._table.below(place + 1)

    def _chosen(self, columns: Sequence[str], header: list[str]) -> list[int]:
        places, names = [], list(map(heading, header))
        for column in columns:
            if (
                column.isascii()
                and column.isdigit()
                and 0 < int(column[:9]) <= len(self._table.columns)
            ):
                places.append(int(column) - 1)
            elif names.count(heading(column)) == 1:
                places.append(names.index(heading(column)))
            else:
                raise InputError(
                    f"{self.source}: `{shortened(column)}` does not name one column. The first "
                    f"row is: {self._table.shown(0)}.",
                    Sentence("Give %s headers, or numbers from 1.", _COLUMNS),
                )
        if len(set(places)) < len(places):
            raise InputError(Sentence("%s names a column twice.", _COLUMNS))
        return places

    def _with_forms(self, header: list[str], rows: Table, known: Sequence[str] = ()) -> list[int]:
        """All columns but those of numbers and of glosses."""
        places = []
        for place, cells in enumerate(rows.columns):
            name = header[place] if header else ""
            if is_numeric(cells[:1_000]) or _REMARKS.fullmatch(heading(name)):
                notes.warning(
                    "%s: column %d holds no forms, and is not used.", self.source, place + 1
                )
            elif any(cells) or name or place < len(known):
                places.append(place)
        return places

    def _refuse_header(self, rows: Table, places: list[int]) -> None:
        for place in places if self._given.header is None else ():
            try:
                reading = replace(self._given, column=str(place + 1))
                find_layout(rows, reading, self._known, {}, self.source)
            except InputError:
                raise InputError(
                    f"{located(self.source, rows.lines[0])}: `{rows.shown(0)}` looks like a "
                    "header or a title.",
                    Sentence("If it is, add %s; if it holds forms, add %s.", HEADER, NO_HEADER),
                ) from None

    def _require_shape(self, header: list[str], rows: Table, least: int) -> None:
        """A row with a cell more or less may have its forms in the wrong columns."""
        widths = [self._widths[line] for line in rows.lines]
        usual = max(set(widths), key=lambda width: (widths.count(width), width))
        if header:
            usual = self._widths[self._table.lines[-len(rows.lines) - 1]]
        for row, (line, width) in enumerate(zip(rows.lines, widths, strict=True)):
            is_long = width > usual and any(rows.row(row)[usual:])
            if width < min(least, usual) or (is_long and (least or header)):
                raise InputError(
                    f"{located(self.source, line)}: the table is ragged. This row has "
                    f"{counted(width, 'cell')}, and {'the header has' if header else 'most have'} "
                    f"{usual}. Give each row as many, with an empty cell for a gap."
                )

    def _forms(self, texts: Sequence[str], lines: Sequence[int]) -> dict[int, list[Form]]:
        """By line, since a cell may have variants."""
        forms: dict[int, list[Form]] = {}
        for form, line in self._cut(texts, lines):
            forms.setdefault(line, []).append(form)
        return forms

    def _cut(self, texts: Sequence[str], lines: Sequence[int]) -> list[tuple[Form, int]]:
        words = Spelling(self._given, self._known, self.source).words(texts, lines) if texts else ()
        found = []
        for word in words:
            if len(word.symbols) > MAX_FORM_SIZE:
                raise LimitExceeded(
                    f"{word.where}: this form has over {MAX_FORM_SIZE} symbols, which is the limit."
                )
            found.append((with_boundaries(word.symbols, self._known.symbols), word.line))
        return found


def _named_pair(header: Sequence[str]) -> list[int]:
    """The columns that the header calls underlying and surface, if it has one of each."""
    places = [
        [place for place, text in enumerate(header) if name.fullmatch(heading(text))]
        for name in (_UNDERLYING, _SURFACE)
    ]
    return [*places[0], *places[1]] if len(places[0]) == len(places[1]) == 1 else []
