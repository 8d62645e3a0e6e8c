"""A sheet of items, with a column that says which are good, or how each was rated."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from subreg.core.errors import InputError, errors_in, located
from subreg.core.items import Item
from subreg.core.log import notes
from subreg.core.reading import ReaderHints, Reading
from subreg.core.symbols import counted, shortened
from subreg.core.text.brackets import parse_tree
from subreg.core.text.treebank_marks import TreeNotes
from subreg.formats.samples.labels import MISSING, folded, labels_text, usual_meanings
from subreg.formats.samples.word_lists import WordList
from subreg.formats.sheets.columns import Table
from subreg.formats.text import read_lines, source_name, suffix_of

LABELS, RATINGS = "--label-column", "--rating-column"
NUMBER = re.compile(r"[-+]?([0-9]{1,30}([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?")


class Labelling(NamedTuple):
    """The options --label-column and --good-label."""

    column: str
    good_label: str | None = None


class Labelled(NamedTuple):
    good: list[Item]
    bad: list[Item]
    # How many items have each label.
    labels: Counter[str]


def read_labelled(
    sheet: WordList, good_label: str | None, known: ReaderHints, source: str
) -> Labelled:
    """An item is good if its whole label is `good_label`, in any letter case.

    Without one, each label must be a usual one.
    """
    rows = list(_rows(sheet, LABELS, known, source))
    found = Labelled([], [], Counter(label for _, label in rows))
    if good_label is None:
        is_good = usual_meanings(found.labels)
    else:
        is_good = {label: folded(label) == folded(good_label) for label in found.labels}
    for item, label in rows:
        if not label:
            raise InputError(f"{item.where}: there is no label in this row. Add one, or remove it.")
        if label not in is_good:
            header = " If this row is a header, add --header." if item is rows[0][0] else ""
            raise InputError(
                f"{item.where}: it is not clear whether `{shortened(label)}` is good or bad. The "
                f"column has: {labels_text(found.labels)}. Name the good one with --good-label."
                + header
            )
        (found.good if is_good[label] else found.bad).append(item)
    if not found.good:
        wanted = (
            "a usual one for good items" if good_label is None else f"`{shortened(good_label)}`"
        )
        raise InputError(
            f"{source}: no label is {wanted}. The column has: "
            f"{labels_text(found.labels) or 'nothing'}. Give --good-label one of its labels, whole."
        )
    first, label = rows[0]
    foreign = not known.symbols.union(*(item.symbols for item, _ in rows[1:])) >= set(first.symbols)
    unheaded = sheet.reading.header is None and not sheet.layout.skip and found.bad[:1] == [first]
    if unheaded and foreign and found.labels[label] == 1 and len(found.labels) > 2:
        raise InputError(
            f"{first.where}: no other row has the label `{shortened(label)}`, so this looks like a "
            "header. If it is, add --header; if not, add --no-header."
        )
    return found


def read_rated(
    path: str, column: str, given: Reading, known: ReaderHints
) -> list[tuple[Item, float]]:
    lines, source = read_lines(path, given.encoding, given.sheet), source_name(path)
    sheet = WordList(
        lines, suffix_of(path), given, without_layout(known), source, {RATINGS: column}
    )
    rated, unrated = [], []
    for item, text in _rows(sheet, RATINGS, known, source):
        if text.strip().lower() in MISSING:
            unrated.append(item)
            continue
        if not NUMBER.fullmatch(number := text.strip().replace("−", "-")):
            raise InputError(
                f"{item.where}: the rating `{shortened(text)}` is not a number. Mend or remove the "
                "row; if it is a header, add --header."
            )
        rated.append((item, float(number.replace(",", "."))))
    if not rated:
        raise InputError(f"{source}: there are no rated items in it.")
    if unrated:
        rows = counted(len(unrated), "row")
        notes.warning("Left out %s with no rating, first %s.", rows, unrated[0].where)
    return rated


def without_layout(known: ReaderHints) -> ReaderHints:
    """The layout of the training file says nothing of a sheet that has a column more."""
    usual = replace(known.reading, separator=None, column=None, header=None, header_text=None)
    return known._replace(reading=usual)


def sheet_items(sheet: WordList, table: Table, known: ReaderHints, source: str) -> Iterable[Item]:
    """The words of some rows, or their bracketed trees."""
    return _trees(sheet, table, source) if known.kind == "trees" else sheet.words(table)


def _rows(
    sheet: WordList, option: str, known: ReaderHints, source: str
) -> Iterator[tuple[Item, str]]:
    """Each item with its cell in the column that the option names."""
    for table in sheet.tables():
        cell_at = dict(zip(table.lines, table.columns[sheet.layout.beside[option]], strict=True))
        for item in sheet_items(sheet, table, known, source):
            yield item, cell_at[item.line]


def _trees(sheet: WordList, table: Table, source: str) -> Iterable[Item]:
    counts, met = sheet.counts(table), TreeNotes()
    for text, line in zip(table.columns[sheet.layout.column], table.lines, strict=True):
        with errors_in(located(source, line)):
            tree = parse_tree(text, sheet.reading, met=met)
        yield tree._replace(source=source, line=line, weight=counts.get(line, 1))
    met.tell(source)
