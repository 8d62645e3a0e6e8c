"""Settling which column of a sheet holds the words, and which rows are no words."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from subreg.core.errors import InputError, located
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import HEADER, NO_HEADER, ReaderHints, Reading
from subreg.core.symbols import normalised, shortened
from subreg.core.text.spelling import LONGEST_SYMBOL, NUMBER, is_long
from subreg.core.text.transcriptions import exact_words
from subreg.formats.samples.labels import is_label_column, refuse_labels, refuse_spaced_labels
from subreg.formats.sheets.columns import Table, heading

_HEADINGS = re.compile(
    "(word|form|wordform|word ?list|transcription|segment|phoneme|phone|pronunciation|spelling|stem"
    "|root|item|token|string|lemma|lexeme|gloss|onset|input|output|example|nonce|non-?word)s?"
    "|ipa|ortho?|orthography|phon|stimul(us|i)|entry|entries|lexicon|freq|frequency|count|label"
    "|language"
)
_NO_NUMBER = ("na", "nan", "inf")
_TOTAL = re.compile(r"(grand )?(totals?|sum)[\s:=0-9]*", re.IGNORECASE)
_TALLY = re.compile(r"(\w\w|[:=])[\s:=]+[0-9]+$|^[0-9]+\s+\w\w")
# As programs name columns: `V1`, `cell2`, `Column 3`.
_NUMBERED = re.compile(r"[^\W\d]+[ .]?[0-9]+")
# A header is looked for in this many rows, and a column is judged by this many.
_TOP_ROWS, _JUDGED_ROWS = 5, 1_000
# In fewer words, any one may well have letters that no other has.
_ENOUGH_WORDS = 10
_COLUMN = Option("column")
_IF_A_WORD = Sentence("If it is a word, add %s.", NO_HEADER)


class Layout(NamedTuple):
    column: int
    # How many rows come before the first word.
    skip: int
    header_text: str | None
    # The columns that options such as --count-column name.
    beside: dict[str, int]
    chosen: bool


def find_layout(
    head: Table, given: Reading, known: ReaderHints, beside: Mapping[str, str], source: str
) -> Layout:
    """Options that are `given` must fit this file; a model's are used where they do."""
    asked = {**beside, "column": given.column} if given.column else beside
    places = {name: _place(head, choice, name, source) for name, choice in asked.items()}
    skip = max((rows for _, rows in places.values()), default=0)
    taken = {name: column for name, (column, _) in places.items()}
    if len(set(taken.values())) < len(taken):
        options = Sentence(" and ".join("%s" for _ in taken), *map(Option, taken))
        raise InputError(Sentence("%s: one column cannot hold both what %s name.", source, options))
    column, usual = taken.pop("column", None), known.reading.column or ""
    if column is None and not usual.isdigit() and (found := _named(head, usual, source)):
        column, skip = found[0], max(skip, found[1])
    chosen = column is None and sum(map(any, head.columns)) - len(taken) > 1
    if known.assumed_label == "good" and len(head.columns) == 1:
        refuse_spaced_labels(head.columns[0], source)
    elif known.assumed_label == "good" and (chosen or column is not None):
        tallies = {n: Counter(cells[skip:]) for n, cells in enumerate(head.columns)}
        used = {column, *taken.values()}
        refuse_labels({n: cells for n, cells in tallies.items() if n not in used}, "good", source)
    if column is None:
        column = _word_column(head.below(skip), taken.values(), known, source)
    header_text = head.columns[column][0] or None if given.header and not skip else None
    if not skip and given.header is None and _is_header(head, column, known, taken, source):
        notes.warning("%s: skipped the header `%s`.", source, head.shown(0))
        skip = 1
    skip = skip or int(bool(given.header))
    by_name = any(rows for _, rows in places.values())
    if given.over(known.reading).header is not False and len(head.lines) > skip and not by_name:
        _refuse_header(head.below(skip), column, known, bool(skip), source)
    if given.over(known.reading).edge is None and not known.judging and "#" not in known.symbols:
        _note_edges(head.columns[column][skip:], source)
    return Layout(column, skip, header_text, taken, chosen)


def refuse_total(text: str, others: Sequence[str], numbered: bool, where: str) -> None:
    """A last row such as `Total 34` would be learned as a word. `numbered` is a sheet of counts."""
    rest = "".join(others)
    tally = _TALLY.search(text) and not any(map(str.isdigit, rest))
    in_capitals = len(text) > 2 and (text.isupper() or numbered) and text != text.lower()
    if (others and _TOTAL.fullmatch(text) and (numbered or not text.islower())) or (
        len(others) > 2 and (tally or (in_capitals and rest == rest.lower()))
    ):
        raise InputError(
            f"{where}: the last row, `{shortened(text)}`, looks like a total or a remark.",
            "If it is, remove it or put # before it.",
            _IF_A_WORD,
        )


def is_numeric(cells: Iterable[str]) -> bool:
    """Whether nearly all are numbers. A header or an NA may be among them."""
    tally = Counter(bool(NUMBER.fullmatch(text)) for text in cells if text)
    return tally[True] >= max(1, 4 * tally[False] - 3)


def _note_edges(words: Sequence[str], source: str) -> None:
    if any(words) and all(word[0] == word[-1] == "#" for word in words if word):
        notes.warning(
            "%s: the words begin and end with `#`, which is read as a symbol. If it marks their "
            "edges, add %s.", source, Option("edge", "#"),
        )  # fmt: skip


def _place(head: Table, choice: str, option: str, source: str) -> tuple[int, int]:
    """The column and, if it is given by name, how many rows its header ends."""
    width = len(head.columns)
    if choice.isascii() and choice.isdigit():
        if len(choice) < 10 and 0 < int(choice) <= width:
            return int(choice) - 1, 0
        advice = Sentence("Give %s a header, or a number from 1 to %d.", Option(option), width)
        if width == 1:
            advice = Sentence("Put a tab between the columns, or name the %s.", Option("separator"))
        raise InputError(f"{source}: there is no column {shortened(choice)}.", advice)
    if found := _named(head, choice, source):
        return found
    raise InputError(
        f"{source}: no header is named `{shortened(choice)}`. The first row is: {head.shown(0)}.",
        Sentence("Give %s one of its names, or a number.", Option(option)),
    )


def _named(head: Table, name: str, source: str) -> tuple[int, int] | None:
    widest = 0
    for place, line in enumerate(head.lines[:50] if name else ()):
        row = head.row(place)
        matches = [n for n, text in enumerate(row) if text and heading(text) == heading(name)]
        if len(matches) > 1:
            raise InputError(
                f"{located(source, line)}: several columns are named `{shortened(name)}`.",
                Sentence("Give its number instead, and add %s.", HEADER),
            )
        # Further down a single column, the name would be one of the words.
        if matches and (place < _TOP_ROWS or sum(map(bool, row)) > widest):
            return matches[0], place + 1
        widest = max(widest, sum(map(bool, row)))
    return None


def _word_column(head: Table, taken: Iterable[int], known: ReaderHints, source: str) -> int:
    """The only one of text; or in the known symbols; or of spaced symbols that has no rival."""
    step = 1 + len(head.lines) // _JUDGED_ROWS
    cells = {
        n: [normalised(text[:1_000]) for text in column[::step] if text] or [max(column)]
        for n, column in enumerate(head.columns)
        if any(column) and n not in taken
    }
    texts = [n for n in cells if not is_numeric(cells[n])]
    if len(texts) > 1:
        texts = [n for n in texts if not is_label_column(Counter(cells[n]))]
    # Words of digits may stand beside their labels, which repeat far more.
    digits = [n for n in cells if n not in texts and set("".join(cells[n][1:])) <= set("01")]
    if len(texts) == 1 and any(len(set(cells[n])) > len(set(cells[texts[0]])) for n in digits):
        texts += digits
    letters = set("".join(known.symbols) + " /[]#")
    familiar = [n for n in cells if 2 * sum(map(letters.issuperset, cells[n])) > len(cells[n])]
    usual = [n for n in cells if str(n + 1) == known.reading.column]
    usual = [n for n in usual if n in familiar or not familiar]
    spaced = [n for n in texts if _is_spaced_symbols(cells[n], len(head.lines) // step)]
    clear = [
        n for n in spaced if not any(_is_described_by(cells[m], cells[n]) for m in texts if m != n)
    ]
    marked = (
        [n for n in cells if 4 * sum(bool(re.search(mark, t)) for t in cells[n]) > len(cells[n])]
        for mark in known.marks
    )
    for candidates in (cells, usual, *marked, familiar, texts, clear if len(spaced) == 1 else []):
        if len(candidates) == 1:
            return next(iter(candidates))
    if not cells:
        raise InputError(f"{source}: there is no column for the words, or nothing is left in it.")
    widest = next((n for n in range(len(head.lines)) if any(head.row(n)[1:])), 0)
    advice = [Sentence("Add %s with its number or its header.", _COLUMN)]
    if len(head.columns) == 10:
        as_conllu = Option("input_format", "conllu")
        advice.append(Sentence("For a dependency treebank, add %s.", as_conllu))
    raise InputError(
        f"{located(source, head.lines[widest])}: there are {len(head.columns)} columns "
        f"({head.shown(widest)}), and it is not clear which holds the words.",
        *advice,
    )


def _is_spaced_symbols(texts: list[str], rows: int) -> bool:
    tokens = " ".join(texts).split()
    if 2 * sum(" " in text for text in texts) <= len(texts) or 2 * len(texts) < rows:
        return False
    # In a few rows nothing can recur, so the symbols must be all the shorter.
    mostly_single = 3 * sum(map(is_long, tokens)) <= len(tokens)
    short = mostly_single or len("".join(tokens)) < (LONGEST_SYMBOL - 1) * len(tokens)
    return mostly_single if len(tokens) < 200 else short and 2 * len(set(tokens)) < len(tokens)


def _is_described_by(words: list[str], spaced: list[str]) -> bool:
    """Whether the `spaced` column may only be about these words: their shapes, tones or tags."""
    unlike_words = sum(bool(re.search(r"[\s0-9]", word)) for word in words)
    if 2 * unlike_words >= len(words) or len(set(words)) < len(set(spaced)):
        return False
    symbols, letters = set(" ".join(spaced).split()), set("".join(words).casefold())
    lengths = [len(text.split()) for text in spaced]
    foreign = 2 * sum(symbol.casefold() in letters for symbol in symbols) < len(symbols)
    tags = foreign and len(lengths) > 1 and max(lengths) == min(lengths) <= 3
    shapes = lengths == list(map(len, words)) and 3 * len(symbols) < 2 * len(letters)
    few = len(symbols) < min(5, len(letters)) or 3 * len(set(spaced)) < 2 * len(set(words))
    return tags or shapes or few


def _has_heading(row: list[str]) -> bool:
    return any(_HEADINGS.fullmatch(heading(text).rstrip(":")) for text in row)


def _is_header(
    head: Table, column: int, known: ReaderHints, beside: dict[str, int], source: str
) -> bool:
    """Whether the first row is plainly one: in a sheet of labels or counts, or as a model had."""
    first = normalised(head.columns[column][0])
    if not known.reading.header:
        return bool(beside) and _has_heading(head.row(0)) and not known.symbols.issuperset(first)
    if heading(first) == heading(known.reading.header_text or "") or _has_heading([first]):
        return True
    if set("".join(known.symbols) + " ").issuperset(first):
        return False
    cause = Sentence(
        "the model was learned with %s, but `%s` is not that header.", HEADER, shortened(first)
    )
    advice = Sentence("Add %s or %s.", HEADER, NO_HEADER)
    raise InputError(cause, advice).at(located(source, head.lines[0]))


def _refuse_header(rows: Table, column: int, known: ReaderHints, headed: bool, source: str) -> None:
    """A header or a title that nobody mentioned would be learned as a word."""
    words = [normalised(text[:1_000]) for text in rows.columns[column][: 5 * _JUDGED_ROWS]]
    letters = set("".join(known.symbols))
    widths = [sum(map(bool, rows.row(n))) for n in range(min(_TOP_ROWS, len(words)))]
    # A title is narrower than the header below it.
    top = widths.index(max(widths))
    named = _has_heading(rows.row(top)) and not letters.issuperset(words[top])
    above_numbers = any(
        is_numeric(cells[top + 1 : 50])
        and cells[top].isalpha()
        and cells[top].lower() not in _NO_NUMBER
        for cells in rows.columns
    )
    if (named and (len(words) > 1 or not known.judging)) or above_numbers:
        odd = top
    elif not headed and _stands_out(words, letters, known.judging):
        odd = 0
    else:
        return
    by_text = Sentence("give %s the header's text", _COLUMN)
    if (named or above_numbers) and odd == top and words[top] == shortened(words[top]) != "":
        by_text = Sentence("add %s", Option("column", words[top]))
    raise InputError(
        f"{located(source, rows.lines[odd])}: `{rows.shown(odd)}` looks like a header or a title.",
        Sentence(
            "If it is, %s, which skips it and all above it, or add %s to skip one row.",
            by_text,
            HEADER,
        ),
        _IF_A_WORD,
    )


def _stands_out(words: list[str], known: set[str], judging: bool) -> bool:
    """Whether the first word has the only capital or digit, or letters that no other has."""
    first, below = words[0], words[_TOP_ROWS if len(words) > _ENOUGH_WORDS + _TOP_ROWS else 1 :]
    if exact_words([first], known):
        return False
    words_having = Counter(chain.from_iterable(map(set, below)))
    letters = known.union(words_having)
    if len(below) > 2 and first[1:] and first[0].isupper() and not any(map(str.isupper, letters)):
        return not judging or len(below) >= _ENOUGH_WORDS
    if len(below) > 2 and _NUMBERED.fullmatch(first) and not any(map(str.isdigit, letters)):
        return True
    novel = set(first) - letters
    # By Good and Turing, a new word has letters of its own about as often as the others do.
    rare = {letter for letter, count in words_having.items() if count == 1} - known
    alike = sum(not rare.isdisjoint(word) for word in below)
    return len(below) >= max(_ENOUGH_WORDS, 20 * alike) and (len(novel) > 1 or " " in novel)
