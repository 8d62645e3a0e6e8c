"""The filled cells of a workbook's sheets.

Calamine reads every format, and quickly. But it holds a cell for each place up to the farthest, and
takes a formula that was never computed for an empty cell. openpyxl reads such .xlsx files instead.
"""

import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from enum import Enum
from functools import cache, partial
from typing import Any, NamedTuple

from subreg.core.errors import InputError, SubregError
from subreg.core.symbols import shortened

# A row's number from 1, and its values by their column from 0.
FilledRow = tuple[int, dict[int, Any]]

_REFERENCE = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,7})"')
_NO_VALUE = re.compile(rb"(?:</f>|<f\b[^<>]*/>)\s*(?:<v\s*/>|<v></v>|</c>)")
# Calamine is given a sheet with up to so many empty places.
_MAX_EMPTY_PLACES = 3_000_000


class Unreadable(Enum):
    """Why a cell has no value, as a note says it."""

    ERROR = "an error such as #N/A."
    FORMULA = "a formula with no saved value. Open the file in a spreadsheet, and save it."


class Worksheet(NamedTuple):
    name: str
    visible: bool
    rows: Callable[[], Iterator[FilledRow]]


def worksheets(path: str) -> AbstractContextManager[list[Worksheet]]:
    return _by_calamine(path) if _suits_calamine(path) else _by_openpyxl(path)


def _suits_calamine(path: str) -> bool:
    """Also true of a damaged file, since calamine says what is wrong with it."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
            return all(_is_compact_and_computed(archive.read(name)) for name in names)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError):
        return True


def _is_compact_and_computed(xml: bytes) -> bool:
    if b"<f" in xml and _NO_VALUE.search(xml):
        return False
    if not (references := _REFERENCE.findall(xml)):
        return True
    width = max(map(_column_number, {letters for letters, _ in references}))
    height = max(int(row) for _, row in references)
    return width * height - len(references) <= _MAX_EMPTY_PLACES


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


@contextmanager
def _by_calamine(path: str) -> Iterator[list[Worksheet]]:
    from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

    @cache
    def loaded(name: str) -> Any:
        return book.get_sheet_by_name(name, load_merged_cells=False)

    def rows(name: str) -> Iterator[FilledRow]:
        if not (sheet := loaded(name)).height:
            return
        for number, row in enumerate(sheet.iter_rows(preserve_errors=True), 1):
            if row.count("") < len(row):
                values = {
                    column: Unreadable.ERROR if isinstance(value, CellError) else value
                    for column, value in enumerate(row, sheet.start[1])
                    if _is_filled(value)
                }
                if values:
                    yield number, values

    try:
        with CalamineWorkbook.from_path(path) as book:
            yield [
                Worksheet(s.name, s.visible == SheetVisibleEnum.Visible, partial(rows, s.name))
                for s in book.sheets_metadata
            ]
    except (CalamineError, OSError) as error:
        raise _not_a_workbook(path, error) from None


@contextmanager
def _by_openpyxl(path: str) -> Iterator[list[Worksheet]]:
    from openpyxl import load_workbook

    def rows(name: str) -> Iterator[FilledRow]:
        for sheet in (computed[name], typed[name]):
            # Or each row would be filled out to the last column.
            sheet.reset_dimensions()
        both = zip(computed[name].iter_rows(), typed[name].iter_rows(), strict=True)
        for number, (cells, formulas) in enumerate(both, 1):
            if not cells:
                continue
            values = {
                column: value
                for column, pair in enumerate(zip(cells, formulas, strict=True))
                if _is_filled(value := _value(*pair))
            }
            if values:
                yield number, values

    try:
        with (
            # It warns of styles and extensions, which do not bear on the cells.
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(path, read_only=True, data_only=True)) as computed,
            closing(load_workbook(path, read_only=True)) as typed,
        ):
            yield [
                Worksheet(s.title, s.sheet_state == "visible", partial(rows, s.title))
                for s in computed.worksheets
            ]
    # It has no error of its own for a damaged file.
    except (zipfile.BadZipFile, OSError, LookupError, SyntaxError, TypeError, ValueError) as error:
        if isinstance(error, SubregError):
            raise
        raise _not_a_workbook(path, error) from None


def _value(computed: Any, typed: Any) -> Any:
    if computed.data_type == "e":
        return Unreadable.ERROR
    # A formula that gives empty text has the type `str`.
    if typed.data_type == "f" and computed.value is None and computed.data_type != "str":
        return Unreadable.FORMULA
    return computed.value


def _is_filled(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value is not None


def _not_a_workbook(path: str, error: Exception) -> InputError:
    return InputError(f"{path}: cannot be read as a workbook: {shortened(str(error))}")
