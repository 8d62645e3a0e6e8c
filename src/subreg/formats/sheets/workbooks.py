"""Excel and LibreOffice workbooks."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from subreg.core.errors import InputError, LimitExceeded, located
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted, shortened
from subreg.formats.sheets.cells import Unreadable, Worksheet, worksheets

MAX_SHEET_CELLS = 100_000_000
# A spreadsheet keeps no more digits of a number.
_EXACT_DIGITS = 15
_NUMBER = "a number"


class SheetLines(Iterator[str]):
    """The rows of one sheet, as the spreadsheet would save them with tabs between the cells."""

    def __init__(self, sheet: Worksheet, source: str) -> None:
        self._source = source
        # For each column, and each row in which it holds no text: what it holds.
        self._converted: dict[int, dict[int, str]] = defaultdict(dict)
        unreadable: dict[Unreadable, list[int]] = defaultdict(list)
        rows: dict[int, list[str]] = {}
        for number, values in sheet.rows():
            cells = rows[number] = [""] * (max(values) + 1)
            for column, value in values.items():
                if isinstance(value, Unreadable):
                    unreadable[value].append(number)
                    continue
                cells[column] = _text(value)
                if not isinstance(value, str):
                    self._converted[column][number] = _conversion(value)
            _require_size(len(rows) * len(cells), source, number)
        widest = max(rows, key=lambda number: len(rows[number]), default=0)
        width = len(rows.get(widest, ()))
        _require_size(len(rows) * width, source, widest)
        for cause, numbers in unreadable.items():
            cells_taken = counted(len(numbers), "cell")
            notes.warning(
                "%s: took %s as empty, the first in row %d, for %s",
                source, cells_taken, numbers[0], cause.value,
            )  # fmt: skip
        self._lines = (
            "\t".join(rows[number]) + "\t" * (width - len(rows[number])) if number in rows else ""
            for number in range(1, max(rows, default=0) + 1)
        )

    def __next__(self) -> str:
        return next(self._lines)

    def require_text(self, column: int, first_row: int) -> None:
        """A spreadsheet turns the word `true` into a truth value, `1-2` into a date, and so on."""
        converted = {row: kind for row, kind in self._converted[column].items() if row >= first_row}
        advice = "Format the column as text, and type such words again."
        for row, kind in converted.items():
            if kind != _NUMBER:
                raise InputError(
                    f"{located(self._source, row)}: in column {column + 1}, the spreadsheet has "
                    f"{kind} in place of a word. {advice}"
                )
        if converted:
            notes.warning(
                "%s: column %d has %s, the first in row %d. A number is read without its format, "
                "so that `0011` becomes `11`. %s",
                self._source, column + 1, counted(len(converted), "number"), min(converted), advice,
            )  # fmt: skip


def workbook_lines(path: str, sheet: str | None) -> SheetLines:
    with worksheets(path) as sheets:
        return SheetLines(_chosen(sheets, sheet, path), path)


def _chosen(sheets: Sequence[Worksheet], name: str | None, path: str) -> Worksheet:
    """The named sheet; else the only one that is filled, and of several the only visible one."""
    if name:
        chosen = [sheet for sheet in sheets if sheet.name.casefold() == name.casefold()]
        chosen = chosen or [sheet for number, sheet in enumerate(sheets, 1) if str(number) == name]
        if len(chosen) == 1:
            return chosen[0]
    filled = [sheet for sheet in sheets if any(sheet.rows())]
    visible = [sheet for sheet in filled if sheet.visible]
    if not name and len(chosen := visible or filled or list(sheets[:1])) == 1:
        for sheet in filled:
            if sheet is not chosen[0]:
                notes.warning("%s: skipped the hidden sheet `%s`.", path, shortened(sheet.name))
        return chosen[0]
    names = ", ".join(sheet.name for sheet in visible or filled)
    raise InputError(
        f"{path}: the workbook has the sheets {shortened(names)}.",
        Sentence(
            "Name one with %s or, for a feature table, save it as a workbook of its own.",
            Option("sheet"),
        ),
    )


def _require_size(cells: int, source: str, row: int) -> None:
    if cells > MAX_SHEET_CELLS:
        raise LimitExceeded(
            f"{located(source, row)}: with this row's last cell, the sheet spans over "
            f"{MAX_SHEET_CELLS:,} cells, which is the limit. Remove the unused columns."
        )


def _conversion(value: Any) -> str:
    if isinstance(value, bool):
        return f"the truth value {_text(value)}"
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return f"the date or time {value}"
    return _NUMBER if abs(value) < 10**_EXACT_DIGITS else f"the rounded number {value:g}"


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # Lines within a cell are alternatives, and a row must stay one line.
    text = "; ".join(str(value).strip().replace("\t", " ").splitlines())
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text
