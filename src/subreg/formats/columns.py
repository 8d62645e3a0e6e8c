"""Which column of a sheet holds the words, and where they begin."""

from collections.abc import Sequence
from typing import NamedTuple

from subreg.core.errors import InputError, located
from subreg.core.log import notes
from subreg.core.reading import Reading
from subreg.core.segmentation import characters
from subreg.core.symbols import normalised, shortened
from subreg.formats.sheets import Row

_HEADER_NAMES = frozenset(
    "word words wordform wordforms form forms ipa transcription transcriptions segments phonemes "
    "phones pronunciation orthography spelling lemma gloss".split()
)
# A title and a header are looked for in this many rows.
_TOP_ROWS = 5
_SAMPLED_ROWS = 500


class Layout(NamedTuple):
    column: int
    # How many rows come before the first word.
    skip: int
    header_text: str | None = None


def find_layout(
    head: Sequence[Row], given: Reading, remembered: Reading | None, source: str
) -> Layout:
    """Options that are `given` must fit this file; a model's are used where they do."""
    reading = given.over(remembered or Reading())
    width = max(len(cells) for _, cells in head)
    choice = reading.column
    if choice and not is_number(choice):
        if layout := named_column(head, choice, source):
            return layout
        if given.column or width > 1:
            raise InputError(
                f"{source}: no header is named `{shortened(choice)}`. The first row is: "
                f"{_listed(head[0][1])}. Give --column one of its names, or a number."
            )
    if choice and is_number(choice) and (given.column or width > 1):
        column = int(choice) - 1
        if not 0 <= column < width:
            raise InputError(
                f"{source}: there is no column {choice}. Give --column a number from 1 to {width}."
            )
    else:
        column = _symbol_column(head, width, source)
    first = cell(head[0], column)
    if given.header is None and reading.header:
        if first.casefold() not in {*_HEADER_NAMES, (reading.header_text or "").casefold()}:
            raise InputError(
                f"{located(source, head[0][0])}: the model was learned with --header, but "
                f"`{shortened(first)}` is not that header. Add --header or --no-header."
            )
        notes.warning("%s: skipped the header `%s`.", source, shortened(first))
    skip = 1 if reading.header else 0
    if reading.header is not False and (remembered is None or width > 1):
        _refuse_header(head[skip:], column, width, source)
    return Layout(column, skip, (first or None) if skip else None)


def cell(row: Row, column: int) -> str:
    return row[1][column] if column < len(row[1]) else ""


def is_number(choice: str) -> bool:
    return choice.isascii() and choice.isdigit() and len(choice) < 10


def _listed(cells: list[str]) -> str:
    return shortened(" | ".join(cells), 100)


def named_column(head: Sequence[Row], name: str, source: str) -> Layout | None:
    wanted = normalised(name).strip().casefold()
    # Further down a single column, the name would be one of the words.
    for position, (line, cells) in enumerate(head[:50]):
        matches = [n for n, text in enumerate(cells) if normalised(text).casefold() == wanted]
        if len(matches) > 1:
            raise InputError(
                f"{located(source, line)}: several columns are named `{shortened(name)}`. "
                "Give --column a number, and add --header."
            )
        if matches and (position < _TOP_ROWS or len(cells) > max(_widths(head[:position]))):
            return Layout(matches[0], position + 1)
    return None


def _widths(rows: Sequence[Row]) -> list[int]:
    return [len(cells) for _, cells in rows]


def _symbol_column(head: Sequence[Row], width: int, source: str) -> int:
    sample = head[:: 1 + len(head) // _SAMPLED_ROWS]
    filled = sorted({n for _, cells in head for n, text in enumerate(cells) if text})
    if len(filled) > 1:
        filled = [n for n in filled if _is_spaced_symbols([cell(row, n) for row in sample])]
    if len(filled) == 1:
        return filled[0]
    line, cells = next(row for row in head if len(row[1]) > 1)
    hint = " For a dependency treebank, add --input-format conllu." if width == 10 else ""
    raise InputError(
        f"{located(source, line)}: there are {width} columns ({_listed(cells)}), and it is not "
        f"clear which holds the words. Add --column with its number or its header.{hint}"
    )


def _is_spaced_symbols(texts: list[str]) -> bool:
    words = [text[:1_000].split() for text in texts if text]
    if 2 * sum(len(word) > 1 for word in words) <= len(words) or 2 * len(words) < len(texts):
        return False
    tokens = [token for word in words for token in word]
    lengths = [len(characters(token)) for token in tokens]
    # In a few rows nothing can recur, so the symbols must be all the shorter.
    mostly_single = 3 * lengths.count(1) >= 2 * len(tokens)
    if len(tokens) < 200:
        return mostly_single
    return (mostly_single or sum(lengths) < 2 * len(tokens)) and 2 * len(set(tokens)) < len(tokens)


def _refuse_header(rows: Sequence[Row], column: int, width: int, source: str) -> None:
    """A header or a title that nobody mentioned would be learned as a word."""
    words = [cell(row, column)[:1_000].split() for row in rows[:_SAMPLED_ROWS]]
    spaced = 2 * sum(len(word) > 1 for word in words[1:]) > len(words[1:])
    for position, row in enumerate(rows[:_TOP_ROWS]):
        text = cell(row, column)
        at_top = position == 0 or len(row[1]) > max(_widths(rows[:position]))
        if width > 1:
            named = at_top and any(other.casefold() in _HEADER_NAMES for other in row[1])
        else:
            # In a plain list of English, `word` and `form` are words.
            named = text.casefold() in _HEADER_NAMES and (spaced or at_top or text[0].isupper())
        if named or (at_top and spaced and _is_prose(words[position], words[position + 1 :])):
            raise InputError(
                f"{located(source, row[0])}: `{_listed(row[1])}` looks like a header or a title. "
                "If it is, give --column the header's text, which skips it and all above it, or "
                "add --header to skip one row. If it is a word, add --no-header."
            )


def _is_prose(tokens: list[str], later_words: list[list[str]]) -> bool:
    """Whether a row has a run of letters longer than any symbol below it, and little else."""
    later = {token for word in later_words for token in word}
    longest = max([2, *(len(characters(token)) for token in later)])
    long = [t for t in tokens if t.isalpha() and len(characters(t)) > longest]
    return (
        bool(long) and (len(tokens) == 1 or len(later_words) > 2) and 2 * len(long) >= len(tokens)
    )
