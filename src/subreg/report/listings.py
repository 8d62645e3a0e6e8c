"""A model's contents as text, JSON, TSV, LaTeX or requests of Grew."""

from collections.abc import Iterable, Iterator
from numbers import Number
from typing import Any

from subreg.core.displays import Bounds, Display, Table
from subreg.core.symbols import json_line, printable, spreadsheet_text
from subreg.report.latex import latex_lines
from subreg.report.tables import table_lines

LISTING_FORMATS = ("text", "json", "tsv", "latex")
# This one is for grammars of dependency trees alone.
GREW = "grew"


def listing_lines(display: Display, format_name: str) -> Iterable[str]:
    if format_name == GREW:
        # It knows grammars, which a listing of an automaton need not load.
        from subreg.report.grew import grew_lines

        return grew_lines(display)
    lines = None if format_name == "latex" else display.lines(format_name)
    return _table_lines(display, format_name) if lines is None else lines


def lines_in(table: Table, format_name: str) -> Iterable[str]:
    return listing_lines(Display(table, Bounds()), format_name)


def _table_lines(display: Display, format_name: str) -> Iterator[str]:
    (table, *others), cut = display.tables(), display.cut
    if format_name == "latex":
        titled = bool(others and not display.parts)
        yield from latex_lines(table, titled)
        for other in others:
            if not titled:
                yield r"\par A word must also be accepted by:\par"
            yield from latex_lines(other, titled)
    elif format_name == "text":
        cells = (cell for row in table.rows for cell in enumerate(row))
        text = {n for n, cell in cells if not (cell in (None, "") or isinstance(cell, Number))}
        yield from table_lines(table, text)
    elif format_name == "json":
        rows = [{str(n): _plain(cell) for n, cell in row.items()} for row in display.records()]
        yield json_line({"title": table.title, "complete": not cut, "cut": cut, "rows": rows})
    else:
        footer = [[f"incomplete: cut short, {cut}"]] if cut else []
        for row in (table.header, *table.rows, *footer):
            yield "\t".join(map(_sheet_cell, map(_plain, row)))


def _plain(cell: Any) -> Any:
    return cell if cell is None or isinstance(cell, str | int | float) else str(cell)


def _sheet_cell(cell: Any) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    # A spreadsheet would strip a leading quote, and might find a formula behind it.
    return "'" + cell if cell.startswith('"') else spreadsheet_text(printable(cell))
