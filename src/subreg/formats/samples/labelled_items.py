"""A sheet of items, with a column that says which are good, or how each was rated."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from subreg.core.errors import InputError
from subreg.core.items import Item
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import HEADER, NO_HEADER, ReaderHints, Reading
from subreg.core.symbols import counted, normalised, shortened
from subreg.formats.samples.labels import MISSING, folded, labels_text, usual_meanings
from subreg.formats.samples.word_lists import WordList
from subreg.formats.text import read_lines, source_name, suffix_of

LABELS, RATINGS = "label_column", "rating_column"
_GOOD_LABEL = Option("good_label")
NUMBER = re.compile(r"[-+]?([0-9]{1,30}([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?")


class Labelling(NamedTuple):
    """The options --label-column and --good-label."""

    column: str
    good_label: str | None = None


def read_labelled(sheet: WordList, good_label: str | None) -> tuple[list[Item], list[Item]]:
    """The good items and the bad. A good one has `good_label`, whole and in any letter case.

    Without one, each label must be a usual one.
    """
    if not (rows := list(sheet.labelled_items(LABELS))):
        return [], []
    labels = Counter(label for _, label in rows)
    if good_label is None:
        is_good = usual_meanings(labels)
    else:
        is_good = {label: folded(label) == folded(good_label) for label in labels}
    for item, label in rows:
        if not label:
            raise InputError(f"{item.where}: there is no label in this row. Add one, or remove it.")
        if label not in is_good:
            header = Sentence("If this row is a header, add %s.", HEADER)
            raise InputError(
                f"{item.where}: it is not clear whether `{shortened(label)}` is good or bad. The "
                f"column has: {labels_text(labels)}.",
                Sentence("Name the good one with %s.", _GOOD_LABEL),
                *([header] if item is rows[0][0] else []),
            )
    good = [item for item, label in rows if is_good[label]]
    if not good:
        wanted = (
            "a usual one for good items" if good_label is None else f"`{shortened(good_label)}`"
        )
        raise InputError(
            f"{sheet.source}: no label is {wanted}. The column has: {labels_text(labels)}.",
            Sentence("Give %s one of its labels, whole.", _GOOD_LABEL),
        )
    first, label = rows[0]
    symbols = sheet.known.symbols.union(*(item.symbols for item, _ in rows[1:]))
    unheaded = sheet.reading.header is None and not sheet.layout.skip and not is_good[label]
    if unheaded and not symbols >= set(first.symbols) and labels[label] == 1 and len(labels) > 2:
        raise InputError(
            f"{first.where}: no other row has the label `{shortened(label)}`, so this looks like a "
            "header.",
            Sentence("If it is, add %s; if not, add %s.", HEADER, NO_HEADER),
        )
    notes.info("Labels: %s.", labels_text(labels))
    return good, [item for item, label in rows if not is_good[label]]


def open_sheet(
    path: str, given: Reading, known: ReaderHints, columns: Mapping[str, int | str | None]
) -> WordList:
    """`columns` are those beside the items, by their options. One that is None is left out."""
    lines, source = read_lines(path, given.encoding, given.sheet), source_name(path)
    beside = {option: str(column) for option, column in columns.items() if column is not None}
    return WordList(lines, suffix_of(path), given, known, source, beside)


def group_of(sheet: WordList, item: Item) -> str:
    """Its cell in the column of groups, once the sheet has been read."""
    if not (group := normalised(sheet.groups[item.line]).strip()):
        raise InputError(f"{item.where}: there is no group in this row. Add one, or remove it.")
    return group


def read_rated(sheet: WordList) -> list[tuple[Item, float]]:
    rated, unrated = [], []
    for item, text in sheet.labelled_items(RATINGS):
        if folded(text) in MISSING:
            unrated.append(item)
            continue
        if not NUMBER.fullmatch(number := folded(text)):
            raise InputError(
                f"{item.where}: the rating `{shortened(text)}` is not a number.",
                Sentence("Mend or remove the row; if it is a header, add %s.", HEADER),
            )
        rated.append((item, float(number.replace(",", "."))))
    if not rated:
        raise InputError(f"{sheet.source}: there are no rated items in it.")
    if unrated:
        rows = counted(len(unrated), "row")
        notes.warning("Left out %s with no rating, first %s.", rows, unrated[0].where)
    return rated
