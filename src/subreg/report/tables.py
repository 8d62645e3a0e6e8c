"""A table, before it is set as text, HTML or LaTeX."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple


class Table(NamedTuple):
    title: str
    header: Sequence[Any]
    rows: Sequence[Sequence[Any]]
    notes: Sequence[str] = ()
    # What the rows leave out, if anything.
    cut: str | None = None


def table_lines(table: Table) -> Iterator[str]:
    """The first column is set left, and the others right."""
    yield f"\n{table.title}"
    yield from table.notes
    texts = [list(map(cell_text, row)) for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for name, *cells in texts:
        aligned = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        yield "  ".join(["", name.ljust(widths[0]), *aligned]).rstrip()


def cell_text(value: Any) -> str:
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    return "" if value is None else str(value)
