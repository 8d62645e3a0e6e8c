"""Rows and cells of a file that may be a plain list or a spreadsheet's export."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from subreg.core.errors import InputError, located
from subreg.core.limits import MAX_LINE_LENGTH
from subreg.core.messages import Option, Sentence
from subreg.core.reading import SEPARATORS, Reading
from subreg.core.text.spelling import NUMBER
from subreg.formats.table import WORKBOOK_SUFFIXES

Row = tuple[int, list[str]]

_QUOTED_CELL = re.compile(r'"((?:[^"]|"")+)"')
# In `" p a "`, the quotes are symbols.
_TAB_CELL = re.compile(
    r'(?:"(?! [^\t\n]* "(?:\t|$))((?:[^"]|"")++)"(?=\t|$)|([^\t\n]*))(\t?)', re.M
)
_LONGEST_CELL = 20  # lines
_EXCEL_HINT = re.compile(r"sep=([,;\t|])\s*", re.IGNORECASE)
_LONGEST_SAMPLED = 10_000
_PLAIN_LIST = Option("separator", "none")
_WIDE_GAP = re.compile(r"\s\s+|\t")
# Comments, exact words and transcriptions with variants say nothing of the separator.
_NO_ROW = re.compile(r'#|\["[^\t]*\]\s*$|[/\[][^\t]*[/\]], ?[/\[][^\t]*[/\]]\s*$')


def excel_hint(line: str) -> str | None:
    """The separator, if this is the line `sep=;` that Excel reads and hides."""
    match = _EXCEL_HINT.fullmatch(line)
    return match[1] if match else None


def find_separator(head: Sequence[str], suffix: str, reading: Reading, source: str) -> str | None:
    """What stands between the cells of a file that begins with `head`; None for a plain list."""
    if reading.separator or suffix in WORKBOOK_SUFFIXES:
        return SEPARATORS[reading.separator or "tab"]
    if head and (hint := excel_hint(head[0])):
        return hint
    lines = [line[:_LONGEST_SAMPLED] for line in head if line.strip()]
    lines = [line for line in lines if not _NO_ROW.match(line)] or [
        line for line in lines if line[0] == "#"
    ]
    tabbed = sum("\t" in line.strip() or line[0] == "\t" for line in lines)
    if 2 * tabbed > len(lines) or (tabbed and suffix != ".csv"):
        return "\t"
    shares = {separator: _regularity(lines, separator) for separator in ",;|"}
    # The mark between stretches is inside the words.
    shares |= {separator: 0.0 for separator in shares if separator == reading.within}
    best = max(shares, key=shares.__getitem__)
    if suffix == ".csv":
        if best != ";" and shares[";"] == shares[best] > 0.5:
            raise InputError(
                f"{source}: both `;` and `{best}` could separate the columns.",
                Sentence("Say which with %s.", Option("separator")),
            )
        return best if shares[best] > 0.5 else ","
    if (suffix == ".tsv" or reading.column) and shares[best] > 0.5:
        return best
    if reading.count_column:
        return " "
    # In a plain list these may be symbols, and one with spaces around it surely is.
    unspaced = [line for line in lines if f" {best} " not in f" {line} "]
    if best != "|" and shares[best] >= 0.8 and len(unspaced) > 1 and not reading.segment:
        raise InputError(
            f"{source}: most lines hold `{best}`.",
            Sentence(
                "If it separates columns, add %s; if it is a symbol, add %s.",
                Option("separator", best),
                _PLAIN_LIST,
            ),
        )
    return "\t" if suffix == ".tsv" else None


def split_rows(lines: Iterable[str], separator: str, source: str) -> Iterator[Row]:
    """Each row that is not empty, with its line."""
    if separator == " ":
        split: Iterator[Row] = enumerate(map(_spaced_cells, lines), 1)
    else:
        split = _tab_rows(lines) if separator == "\t" else _csv_rows(lines, separator, source)
    return (row for row in split if any(row[1]))


def _spaced_cells(line: str) -> list[str]:
    """Cut at wide gaps; else before a number that ends the line; else at the first space."""
    if len(cells := _WIDE_GAP.split(line.strip())) > 1:
        return cells
    cells = line.rsplit(None, 1)
    return cells if cells and NUMBER.fullmatch(cells[-1]) else line.strip().split(None, 1)


def _regularity(lines: list[str], separator: str) -> float:
    """The share of lines that `separator` cuts into the commonest number of cells, above one."""
    cut = (line for line in lines if separator in line)
    widths = Counter(_QUOTED_CELL.sub("", line).count(separator) for line in cut)
    del widths[0]
    return max(widths.values()) / len(lines) if widths else 0.0


def _tab_rows(lines: Iterable[str]) -> Iterator[Row]:
    """Not by the csv module, since X-SAMPA marks stress with a quote that is never closed."""
    stream = iter(lines)
    ahead: deque[str] = deque()
    number = 1
    while (line := ahead.popleft() if ahead else next(stream, None)) is not None:
        if '"' in line:
            ahead.extend(islice(stream, _LONGEST_CELL - len(ahead)))
            cells, extra_lines = _quoted_cells(line, ahead)
        else:
            cells, extra_lines = line.split("\t"), 0
        yield number, [cell.strip() for cell in cells]
        number += 1 + extra_lines


def _quoted_cells(line: str, ahead: deque[str]) -> tuple[list[str], int]:
    """A row's cells, and how many lines it took from `ahead` for cells with line breaks."""
    text = "\n".join([line, *ahead])
    cells, position = [], 0
    while cell := _TAB_CELL.match(text, position):
        cells.append(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
        position = cell.end()
        if not cell[3]:
            break
    extra_lines = text.count("\n", 0, position)
    for _ in range(extra_lines):
        ahead.popleft()
    return cells, extra_lines


def _csv_rows(lines: Iterable[str], separator: str, source: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, [cell.strip() for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{located(source, number)}: this row is not valid CSV ({error}).",
            Sentence("Check its quotes; for a plain list, add %s.", _PLAIN_LIST),
        ) from None
