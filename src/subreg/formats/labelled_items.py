"""A sheet of test items, with a column that says which are good."""

from collections import Counter
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from subreg.core.brackets import parse_tree
from subreg.core.errors import InputError, errors_in, located
from subreg.core.items import Item, Kind
from subreg.core.reading import Reading
from subreg.core.symbols import normalised, shortened
from subreg.formats.columns import cell, find_layout, is_number, named_column
from subreg.formats.sheets import Row, excel_hint, find_separator, split_rows, trimmed
from subreg.formats.text import read_lines, source_name
from subreg.formats.word_lists import WordList

_HEAD = 5_000
_NAMED = 8


class Labelled(NamedTuple):
    good: list[Item]
    bad: list[Item]
    # How many items have each label.
    labels: Counter[str]
    reading: Reading


def read_labelled(
    path: str, label_column: str, good_label: str, given: Reading, remembered: Reading, kind: Kind
) -> Labelled:
    """An item is good if its whole label is `good_label`, in any letter case."""
    source, suffix = source_name(path), PurePath(path).suffix.lower()
    # The layout of the training file says nothing of this one, which has a column more.
    remembered = replace(remembered, separator=None, column=None, header=None, header_text=None)
    lines = list(read_lines(path, given.over(remembered).encoding))
    separator = find_separator(lines[:_HEAD], suffix, replace(given, column=label_column), source)
    if lines and excel_hint(lines[0]):
        lines[0] = ""
    rows = list(map(trimmed, split_rows(lines, separator or "\t", source)))
    column, top = _label_place(rows, label_column, source)
    if top:
        # The header is known by the label's name, so it and any title can go.
        header_line = rows[top - 1][0]
        lines[: header_line - 1] = [""] * (header_line - 1)
        rows, given = rows[top - 1 :], replace(given, header=True)
    filled = {n for _, cells in rows[:_HEAD] for n, text in enumerate(cells) if text} - {column}
    if given.column is None and len(filled) == 1:
        given = replace(given, column=str(filled.pop() + 1))
    layout = find_layout(rows[:_HEAD], given, remembered, source)
    if layout.column == column:
        raise InputError(
            f"{source}: column {column + 1} cannot hold both the items and the labels."
        )
    by_line = {row[0]: row for row in rows[layout.skip :]}
    for line, cells in by_line.values():
        for place, noun in ((column, "label"), (layout.column, "item")):
            if not cell((line, cells), place):
                raise InputError(
                    f"{located(source, line)}: there is no {noun} in column {place + 1}. "
                    "Add one, or remove the row."
                )
    reading = given.over(remembered)
    if kind == "trees":
        items = [_tree(row, layout.column, reading, source) for row in by_line.values()]
    else:
        named = "tab" if separator in (None, "\t") else separator
        words = WordList(lines, suffix, replace(given, separator=named), remembered, source)
        items, reading = list(words), words.reading
    found = Labelled([], [], Counter(), reading)
    wanted = _folded(good_label)
    for item in items:
        label = cell(by_line[item.line], column)
        found.labels[label] += 1
        (found.good if _folded(label) == wanted else found.bad).append(item)
    if not found.good:
        raise InputError(
            f"{source}: no label is `{shortened(good_label)}`. Column {column + 1} has: "
            f"{labels_text(found.labels) or 'nothing'}. Give --good-label one of its labels, whole."
        )
    return found


def labels_text(labels: Counter[str]) -> str:
    common = [f"{shortened(label)} ({count:,})" for label, count in labels.most_common(_NAMED)]
    return ", ".join(common) + f" and {len(labels) - _NAMED:,} more" * (len(labels) > _NAMED)


def _label_place(rows: list[Row], choice: str, source: str) -> tuple[int, int]:
    """The column and, if it is given by name, how many rows the header ends."""
    width = max((len(cells) for _, cells in rows), default=0)
    if width < 2:
        raise InputError(
            f"{source}: there is no column of labels beside the items. Put a tab between each "
            "item and its label, or name the --separator."
        )
    if is_number(choice) and 0 < int(choice) <= width:
        return int(choice) - 1, 0
    if not is_number(choice) and (layout := named_column(rows, choice, source)):
        return layout.column, layout.skip
    raise InputError(
        f"{source}: there is no column `{shortened(choice)}`. Give --label-column a header, or a "
        f"number from 1 to {width}."
    )


def _tree(row: Row, column: int, reading: Reading, source: str) -> Item:
    with errors_in(located(source, row[0])):
        return parse_tree(cell(row, column), reading)._replace(source=source, line=row[0])


def _folded(label: str) -> str:
    return normalised(label).strip().casefold()
