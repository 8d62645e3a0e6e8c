"""Feature tables: symbols as rows or as columns, and a value in each cell."""

from collections.abc import Collection, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from subreg.constraints.features import FeatureTable, feature_name
from subreg.core.errors import InputError, LimitExceeded, located
from subreg.core.limits import MAX_FEATURES
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted, normalised, shortened, with_code_points
from subreg.core.text.ipa import plain_spelling
from subreg.formats.sheets.rows import Row, excel_hint, split_rows
from subreg.formats.text import read_lines, source_name

# Spreadsheets put ' before a sign, and word processors make dashes of a minus.
_SIGNS = {"+": "+", **dict.fromkeys(["0", "", "n", ".", "?"], ""), **dict.fromkeys("-−–—", "-")}
_SIGNS |= {f"'{cell}": sign for cell, sign in _SIGNS.items() if cell}
# A contour, such as PHOIBLE's `+,-`, has each of its values.
_SIGNS |= {
    ",".join(steps): "".join(sorted(set(steps) - {"0"}))
    for length in range(2, 6)
    for steps in product("+-0", repeat=length)
}
_MAX_LISTED = 5


class _Axis(NamedTuple):
    """The names along one side of a table; for each, its line and its signs."""

    names: list[str]
    lines: list[int]
    signs: list[Sequence[str]]


class FeatureSheet:
    """A table as it was read. Which side has the symbols shows only beside the data."""

    def __init__(self, path: str, encoding: str | None = None) -> None:
        self._source = source_name(path)
        (line, header), rows = self._parts(self._rows(list(read_lines(path, encoding))))
        gaps = any("" in cells[1 : _width(cells)] for _, cells in rows)
        signs = [self._signs(row, header, gaps) for row in rows]
        self._down = _Axis([normalised(row[1][0]) for row in rows], [row[0] for row in rows], signs)
        columns: list[Sequence[str]] = list(zip(*signs, strict=True))
        self._across = _Axis(list(map(normalised, header)), [line] * len(header), columns)

    @property
    def names(self) -> frozenset[str]:
        """The symbols, as far as the table alone shows: the side with the shorter names."""
        sides = (self._down.names, self._across.names)
        return frozenset(min(sides, key=lambda names: len("".join(names)) / max(len(names), 1)))

    def table(self, alphabet: Collection[str]) -> FeatureTable:
        """The values of these symbols, all of which the table must have."""
        return self._values(alphabet, others=False)

    def others(self, alphabet: Collection[str]) -> FeatureTable:
        """The values of the table's other symbols."""
        return self._values(alphabet, others=True)

    def _values(self, alphabet: Collection[str], others: bool) -> FeatureTable:
        symbols, features = sorted(
            (self._down, self._across), key=lambda axis: -len(set(axis.names) & set(alphabet))
        )
        signs = self._by_name(symbols, "symbol")
        if missing := [symbol for symbol in alphabet if symbol not in signs]:
            raise self._lacking(missing, [symbol for symbol in signs if symbol not in alphabet])
        features = features._replace(names=[feature_name(n.lstrip("±")) for n in features.names])
        if len(self._by_name(features, "feature")) > MAX_FEATURES:
            raise LimitExceeded(
                f"{self._source}: the table has over {MAX_FEATURES} features, which is the limit. "
                "Leave out those that do not matter."
            )
        wanted = [symbol for symbol in signs if symbol not in alphabet] if others else alphabet
        values = {
            sign + name: [symbol for symbol in wanted if sign in signs[symbol][place]]
            for place, name in enumerate(features.names)
            for sign in "+-"
        }
        return FeatureTable({value: having for value, having in values.items() if having})

    def _rows(self, lines: list[str]) -> list[Row]:
        """Cut at whichever separator leaves the most cells that are signs."""
        if lines and excel_hint(lines[0]):
            lines[0] = ""

        def signs_found(separator: str | None) -> int:
            cells = (cell.strip('" ') for line in lines[:50] for cell in line.split(separator))
            return sum(map(_is_sign, cells))

        if separator := max(("\t", ",", ";", "|", None), key=signs_found):
            return list(split_rows(lines, separator, self._source))
        return [(number, line.split()) for number, line in enumerate(lines, 1) if line.strip()]

    def _parts(self, rows: list[Row]) -> tuple[Row, list[Row]]:
        """The header without its corner, and the rows below it. Above it may be a title."""
        first = next((n for n, (_, cells) in enumerate(rows) if _has_signs(cells)), 0)
        if not first:
            raise InputError(
                f"{self._source}: this is not a feature table. That has a header, and then rows "
                "of a name and values, each +, - or 0. The symbols may be either rows or columns."
            )
        margin = min(next(n for n, cell in enumerate(cells) if cell) for _, cells in rows[first:])
        (line, header), *rows = ((n, cells[margin:] or [""]) for n, cells in rows[first - 1 :])
        while len(header) > 1 and not header[-1]:
            header.pop()
        widths = [_width(cells) for _, cells in rows]
        last = [cells[width - 1] for (_, cells), width in zip(rows, widths, strict=True)]
        if set(widths) == {len(header) + 1} and _are_names(last):
            # The names come last, and their corner is empty.
            header.append("")
        # R, and tables that are lined up with spaces, leave the corner out.
        cornerless = header[:1] != [""] and 2 * widths.count(len(header) + 1) > len(widths)
        header = ["", *header] if cornerless else header
        kept = self._useful_columns(header, rows)
        rows = [
            (n, [cells[c] for c in kept if c < len(cells)] + cells[len(header) :])
            for n, cells in rows
        ]
        return (line, [header[column] for column in kept[1:]]), rows

    def _useful_columns(self, header: list[str], rows: list[Row]) -> list[int]:
        """The column of names, and then all but those that hold remarks or row numbers."""
        columns = [["".join(cells[n : n + 1]) for _, cells in rows] for n in range(len(header))]
        texts = [
            n
            for n, cells in enumerate(columns)
            if set(cells) - {"", "?"} and not any(map(_is_sign, set(cells) - {"?"}))
        ]
        naming = [n for n, cells in enumerate(columns) if _are_names(cells)]
        names = 0
        if 0 in texts or not any(cell not in _SIGNS for cell in columns[0]):
            names = min(naming, key=lambda n: len("".join(columns[n])), default=0)
        for column in set(texts) - {names}:
            name = shortened(header[column])
            notes.warning("%s: skipped the column `%s`, which has no + or -.", self._source, name)
        return [names, *(n for n in range(len(header)) if n != names and n not in texts)]

    def _signs(self, row: Row, header: list[str], gaps: bool) -> Sequence[str]:
        """`gaps` says that the table leaves cells blank, so that a row may end early."""
        where, (name, *cells) = located(self._source, row[0]), row[1]
        if any(cells[len(header) :]) or (len(cells) < len(header) and not gaps):
            raise InputError(
                f"{where}: `{shortened(name)}` has {counted(_width(row[1]) - 1, 'value')}, "
                f"but the header has {len(header)} names. Give one for each, 0 where none applies."
            )
        cells += [""] * len(header)
        for cell, column in zip(cells, header, strict=False):
            if cell not in _SIGNS:
                raise InputError(
                    f"{where}: `{shortened(cell)}` under `{shortened(column)}` is not +, - or 0. "
                    "Change it, or remove what is not a feature."
                )
        return [_SIGNS[cell] for cell in cells[: len(header)]]

    def _by_name(self, axis: _Axis, noun: str) -> dict[str, Sequence[str]]:
        found: dict[str, Sequence[str]] = {}
        for name, line, signs in zip(*axis, strict=True):
            where = located(self._source, line)
            if not name and any(signs):
                raise InputError(f"{where}: a {noun} has values but no name. Give it one.")
            if name and found.setdefault(name, signs) != signs:
                raise InputError(
                    f"{where}: the {noun} `{shortened(name)}` comes twice, with different values. "
                    "Rename or remove one."
                )
        return found

    def _lacking(self, missing: list[str], unused: Iterable[str]) -> InputError:
        look_alikes = {_outline(symbol): symbol for symbol in unused}
        missing.sort(key=lambda symbol: _outline(symbol) not in look_alikes)
        names = [
            with_code_points(symbol)
            + (f" though it has {with_code_points(other)}" if other else "")
            for symbol in missing[:_MAX_LISTED]
            for other in [look_alikes.get(_outline(symbol))]
        ]
        more = f", and {len(missing) - _MAX_LISTED:,} more" if len(missing) > _MAX_LISTED else ""
        return InputError(
            f"{self._source}: the data has symbols that the feature table lacks: "
            f"{', '.join(names)}{more}. Add them, or spell them alike in both.",
            Sentence(
                "If they are parts of symbols or edge marks, see %s and %s.",
                Option("segment"),
                Option("edge"),
            ),
        )


def _outline(symbol: str) -> str:
    return plain_spelling(symbol.casefold())


def _width(cells: list[str]) -> int:
    """Without the empty cells at the end."""
    return max(n for n, cell in enumerate(cells, 1) if cell)


def _is_sign(text: str) -> bool:
    return bool(text) and text in _SIGNS


def _are_names(cells: list[str]) -> bool:
    """Whether a column may name the rows. `n` and `?` are symbols as well as signs."""
    names = [cell for cell in cells if not _is_sign(cell)]
    if not (all(cells) and names) or "".join(names).isdigit():
        return False
    # A column of values with a slip in it repeats its signs.
    signs = [cell for cell in cells if _is_sign(cell)]
    return len(set(signs)) == len(signs) < len(names)


def _has_signs(cells: list[str]) -> bool:
    return 2 * sum(map(_is_sign, cells)) >= max(sum(map(bool, cells)) - 1, 1)
