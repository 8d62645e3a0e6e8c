"""Sheets of forms: pairs of an underlying and a surface form, and paradigms."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from subreg.alternations.rules import BOUNDARIES, MORPHEME_BOUNDARY, Form, Pair, with_boundaries
from subreg.core.errors import InputError, LimitExceeded, located
from subreg.core.limits import MAX_FORM_SIZE, MAX_PARADIGM_CELLS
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
_GAPS = frozenset(["", '""', "-", "–", "—", "?", "NA", "N/A", "n/a"])
_COLUMNS = Option("columns")
# A header is looked for in this many rows.
_TOP_ROWS = 10


class ParadigmTable(NamedTuple):
    source: str
    separator: str
    # As they were typed; the header is empty if there was none.
    header: list[str]
    cells: list[list[str]]
    lines: Sequence[int]
    # The columns that hold forms: their places, and their names.
    places: list[int]
    names: list[str]
    # By row and such column. None is a gap.
    forms: list[tuple[Form | None, ...]]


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
        self._separator = reader.separator or "\t"
        self._widths = {
            line: len(cells) for line, cells in split_rows(lines, self._separator, source)
        }

    def pairs(self, columns: Sequence[str] = ()) -> list[Pair]:
        if columns and len(columns) != 2:
            raise InputError(Sentence("%s takes two: the underlying, then the surface.", _COLUMNS))
        if len(self._table.columns) < 2:
            raise InputError(
                f"{self.source}: there is only one column.",
                Sentence(
                    "Put a tab between the forms of a row, or name the %s.", Option("separator")
                ),
            )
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

    def paradigms(self, columns: Sequence[str] = ()) -> ParadigmTable:
        """A table to learn from."""
        header, rows = self._split(columns, None)
        places = self._chosen(columns, header) or self._with_forms(header, rows)
        if not header:
            self._refuse_header(rows, places)
        self._require_shape(header, rows, max(places, default=0) + 1)
        names = [(header and header[p]) or f"column {n}" for n, p in enumerate(places, 1)]
        table = self._paradigms(header, rows, places, names)
        for place, name in enumerate(names):
            if heading(name) in map(heading, names[:place]):
                raise InputError(
                    f"{self.source}: two columns are named `{shortened(name)}`. Rename one."
                )
            if not any(row[place] for row in table.forms):
                raise InputError(
                    f"{self.source}: `{shortened(name)}` has no form, so its affix is unknown.",
                    Sentence("Add one, or pick the other columns with %s.", _COLUMNS),
                )
        if not places:
            raise InputError(f"{self.source}: no column holds forms.")
        if not any(sum(map(bool, row)) > 1 for row in table.forms):
            notes.warning("%s: no row has two forms, so no stem is seen to alternate.", self.source)
        return table

    def paradigms_in(self, names: Sequence[str], columns: Sequence[str] = ()) -> ParadigmTable:
        """A table to fill. Columns are found by these names, or else in order; others are added."""
        header, rows = self._split(columns, self._row_having(names, 1))
        self._require_shape(header, rows, 0)
        headings, places = list(map(heading, header)), self._chosen(columns, header)
        if not places and set(headings).intersection(map(heading, names)):
            header = header + [name for name in names if heading(name) not in headings]
            places = [list(map(heading, header)).index(heading(name)) for name in names]
        elif not places:
            places = self._with_forms(header, rows, len(names))
            if not header:
                self._refuse_header(rows, places)
                places += range(len(rows.columns), len(rows.columns) + len(names) - len(places))
        if len(places) != len(names):
            raise InputError(
                f"{self.source}: forms stand in {counted(len(places), 'column')}, and the rules "
                f"have {len(names)}: {shortened(', '.join(names), 200)}.",
                Sentence("Give the table these headers, or pick as many with %s.", _COLUMNS),
            )
        return self._paradigms(header, rows.widened(max(places) + 1), places, list(names))

    def _paradigms(
        self, header: list[str], rows: Table, places: list[int], names: list[str]
    ) -> ParadigmTable:
        cells = [rows.row(row) for row in range(len(rows.lines))]
        if len(cells) * len(places) > MAX_PARADIGM_CELLS:
            raise LimitExceeded(
                f"{self.source}: the table has over {MAX_PARADIGM_CELLS:,} cells, which is the "
                "limit. Split its rows."
            )
        given = [
            (texts[place], line)
            for texts, line in zip(cells, rows.lines, strict=True)
            for place in places
            if texts[place] not in _GAPS
        ]
        words = self._cut([text for text, _ in given], [line for _, line in given])
        for (text, line), (_, own_line) in zip(given, words, strict=False):
            if own_line != line or (len(words) > len(given) and (text, line) == given[-1]):
                raise InputError(
                    f"{located(self.source, own_line)}: a cell has several forms. Give each a row."
                )
        if any(MORPHEME_BOUNDARY in form for form, _ in words):
            notes.warning("%s: the morpheme boundaries in the cells are not used.", self.source)
        found = (tuple(s for s in form if s != MORPHEME_BOUNDARY) or None for form, _ in words)
        forms = [tuple(None if row[p] in _GAPS else next(found) for p in places) for row in cells]
        return ParadigmTable(
            self.source, self._separator, header, cells, rows.lines, places, names, forms
        )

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

    def _with_forms(self, header: list[str], rows: Table, least: int = 0) -> list[int]:
        """All columns but those of numbers and of glosses."""
        places = []
        for place, cells in enumerate(rows.columns):
            name = header[place] if header else ""
            if is_numeric(cells[:1_000]) or _REMARKS.fullmatch(heading(name)):
                notes.warning(
                    "%s: column %d holds no forms, and is not used.", self.source, place + 1
                )
            elif any(cells) or name or place < least:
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
