"""A matrix of violations as a sheet, and the constraints of two grammars side by side."""

import csv
import io
from collections.abc import Iterable, Iterator

from subreg.core.displays import Table
from subreg.core.symbols import json_line, printable, spreadsheet_text
from subreg.core.text.item_text import item_cell, item_json
from subreg.experiments.tableaux import Match, Tableau
from subreg.formats.samples.labelled_items import NUMBER
from subreg.grammars.evidence import interval_text
from subreg.report.tables import table_lines

SEPARATORS = {"tsv": "\t", "csv": ","}


def sheet_line(cells: Iterable[str], format: str) -> str:
    safe = (c if NUMBER.fullmatch(c) else spreadsheet_text(printable(c)) for c in cells)
    text = io.StringIO()
    csv.writer(text, delimiter=SEPARATORS[format], lineterminator="").writerow(safe)
    return text.getvalue()


def tableau_lines(tableau: Tableau, format: str) -> Iterator[str]:
    """OTSoft's layout has names and short names, and then the items as one input's candidates."""
    if format == "json":
        for item, counts in zip(tableau.items, tableau.counts, strict=True):
            violations = dict(zip(tableau.constraints, counts, strict=True))
            yield json_line(item_json(item) | {"count": item.weight, "violations": violations})
        return
    if format not in SEPARATORS:
        # Two equal candidates would share the probability of one.
        tableau = tableau.without_repeats()
    rows = (
        [_text(item_cell(item)), f"{item.weight:.12g}", *map(str, counts)]
        for item, counts in zip(tableau.items, tableau.counts, strict=True)
    )
    if format in SEPARATORS:
        yield sheet_line(["item", "count", *tableau.constraints], format)
        yield from (sheet_line(row, format) for row in rows)
        return
    # Its readers split at tabs, and know no quotes.
    yield "\t".join(["", "", "", *map(printable, tableau.constraints)])
    yield "\t".join(["", "", "", *(f"C{n + 1}" for n in range(len(tableau.constraints)))])
    for number, (text, *cells) in enumerate(rows):
        yield "\t".join(["" if number else "input", spreadsheet_text(printable(text)), *cells])


def _text(cell: object) -> str:
    return (" ".join(cell) or "[]") if isinstance(cell, tuple) else str(cell)


def match_lines(matches: list[Match]) -> Iterator[str]:
    shared = [match for match in matches if match.first and match.second]
    alone = [match for match in matches if match not in shared]
    groups = {
        "In both": [match for match in shared if not match.differs],
        "Only in the first": [match for match in alone if match.differs and match.first],
        "Only in the second": [match for match in alone if match.differs and match.second],
    }
    header = ["first", "second", "constraint"]
    if any(match.first_interval for match in matches):
        header += ["O/E in the first", "in the second"]
        groups["In both, but stronger in one"] = [match for match in shared if match.differs]
        groups["Listed for one, with no sure difference"] = [m for m in alone if not m.differs]
    for number, (title, rows) in enumerate(groups.items()):
        if number:
            yield ""
        cells = [
            [m.first, m.second, m.name, *map(interval_text, m[-2:])][: len(header)] for m in rows
        ]
        table = Table(f"{title}: {len(rows):,}", header, cells)
        yield from table_lines(table, (2,)) if rows else [table.title]
