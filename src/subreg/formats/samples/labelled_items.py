"""A sheet of test items, with a column that says which are good, or how each was rated."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from subreg.core.errors import InputError, errors_in, located
from subreg.core.items import Item
from subreg.core.log import notes
from subreg.core.reading import Known, Reading
from subreg.core.symbols import counted, normalised, shortened
from subreg.core.text.brackets import parse_tree
from subreg.core.text.treebank_marks import TreeNotes
from subreg.formats.samples.word_lists import WordList
from subreg.formats.sheets.columns import Table
from subreg.formats.text import read_lines, source_name, suffix_of

# As spreadsheets, R and pandas write a missing value.
_NO_RATING = ("", "na", "n/a", "#n/a", "nan")
_LABELS = "--label-column"
NUMBER = re.compile(r"[-+]?([0-9]{1,30}([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?")
_NAMED = 8


class Labelled(NamedTuple):
    good: list[Item]
    bad: list[Item]
    # How many items have each label.
    labels: Counter[str]
    reading: Reading


def read_labelled(
    path: str, label_column: str, good_label: str, given: Reading, known: Known
) -> Labelled:
    """An item is good if its whole label is `good_label`, in any letter case."""
    source = source_name(path)
    rows, sheet = _rows(path, _LABELS, label_column, given, known)
    found = Labelled([], [], Counter(label for _, label in rows), sheet.reading)
    for item, label in rows:
        if not label:
            raise InputError(f"{item.where}: there is no label in this row. Add one, or remove it.")
        (found.good if _folded(label) == _folded(good_label) else found.bad).append(item)
    if not found.good:
        raise InputError(
            f"{source}: no label is `{shortened(good_label)}`. The column has: "
            f"{labels_text(found.labels) or 'nothing'}. Give --good-label one of its labels, whole."
        )
    first, label = rows[0]
    foreign = not known.symbols.union(*(item.symbols for item, _ in rows[1:])) >= set(first.symbols)
    unheaded = given.header is None and not sheet.layout.skip and found.bad[:1] == [first]
    if unheaded and foreign and found.labels[label] == 1 and len(found.labels) > 2:
        raise InputError(
            f"{first.where}: no other row has the label `{shortened(label)}`, so this looks like a "
            "header. If it is, add --header; if not, add --no-header."
        )
    return found


def read_rated(path: str, column: str, given: Reading, known: Known) -> list[tuple[Item, float]]:
    rated, unrated = [], []
    for item, text in _rows(path, "--rating-column", column, given, known)[0]:
        if text.strip().lower() in _NO_RATING:
            unrated.append(item)
            continue
        if not NUMBER.fullmatch(number := text.strip().replace("−", "-")):
            raise InputError(
                f"{item.where}: the rating `{shortened(text)}` is not a number. Mend or remove the "
                "row; if it is a header, add --header."
            )
        rated.append((item, float(number.replace(",", "."))))
    if not rated:
        raise InputError(f"{source_name(path)}: there are no rated items in it.")
    if unrated:
        rows = counted(len(unrated), "row")
        notes.warning("Left out %s with no rating, first %s.", rows, unrated[0].where)
    return rated


def _rows(
    path: str, option: str, column: str, given: Reading, known: Known
) -> tuple[list[tuple[Item, str]], WordList]:
    """Each item with its cell in the column that the option names."""
    source = source_name(path)
    # The layout of the training file says nothing of this one, which has a column more.
    usual = replace(known.reading, separator=None, column=None, header=None, header_text=None)
    sheet = WordList(
        read_lines(path, given.encoding, given.sheet),
        suffix_of(path),
        given,
        known._replace(reading=usual),
        source,
        {option: column},
    )
    rows: list[tuple[Item, str]] = []
    for table in sheet.tables():
        label_at = dict(zip(table.lines, table.columns[sheet.layout.beside[option]], strict=True))
        items = _trees(sheet, table, source) if known.kind == "trees" else sheet.words(table)
        rows += [(item, label_at[item.line]) for item in items]
    return rows, sheet


def labels_text(labels: Counter[str]) -> str:
    common = [f"{shortened(label)} ({count:,})" for label, count in labels.most_common(_NAMED)]
    return ", ".join(common) + f" and {len(labels) - _NAMED:,} more" * (len(labels) > _NAMED)


def _trees(sheet: WordList, table: Table, source: str) -> Iterable[Item]:
    counts, met = sheet.counts(table), TreeNotes()
    for text, line in zip(table.columns[sheet.layout.column], table.lines, strict=True):
        with errors_in(located(source, line)):
            tree = parse_tree(text, sheet.reading, met=met)
        yield tree._replace(source=source, line=line, weight=counts.get(line, 1))
    met.tell(source)


def _folded(label: str) -> str:
    return normalised(label).strip().casefold()
