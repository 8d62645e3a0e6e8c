"""Learning from a table of paradigms, and filling its gaps."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from subreg.alternations.learning.evidence import Evidence, evidence_for
from subreg.alternations.learning.pairs import with_plain_target
from subreg.alternations.learning.search import Language
from subreg.alternations.paradigms.allomorphs import Row
from subreg.alternations.paradigms.lexicon import (
    best_stems,
    pairs_of,
    with_rules_undone,
)
from subreg.alternations.paradigms.search import ParadigmSearch
from subreg.alternations.rule_set import RuleSet
from subreg.alternations.rules import MORPHEME_BOUNDARY, SYLLABLE_BOUNDARY, Form
from subreg.core.log import notes

# An error counts so many times its length, since a table has few cells for each rule to pay by.
ERROR_WEIGHT = 2.0
# Affixes and rules are sought in rows that have about so many cells.
MAX_SEARCHED_CELLS = 600


class LearnedParadigms(NamedTuple):
    """The rules have the affixes."""

    rules: RuleSet
    # By row. One with no form has None.
    stems: list[Form | None]
    # Each cell is a pair, whose underlying form is its stem with its affixes.
    evidence: Evidence


class FilledRow(NamedTuple):
    """`stem` is None if the row has no form, or a symbol that the rules lack."""

    stem: Form | None
    # The forms that were given, and the predictions for the gaps.
    forms: Row
    # Whether the rules give each given form from the stem.
    fits: bool


def learn_from_paradigms(
    rows: Sequence[Row], columns: Sequence[str], lines: Sequence[int], blank: RuleSet
) -> LearnedParadigms:
    """The shortest description of stems, affixes, rules and exceptions that local search finds.

    `blank` has the symbols and their features. Each column needs a form in some row.
    """
    filled = [number for number, row in enumerate(rows) if any(row)]
    given = [rows[number] for number in filled]
    searched = _searched(given)
    language = _language(blank, searched, given)
    found = ParadigmSearch(language, searched, columns).best()
    stems = best_stems(language, given, found.affixes, found.rules).stems
    kept = {*language.kept, SYLLABLE_BOUNDARY}
    plain = (with_plain_target(rule, blank.inventory) for rule in found.rules)
    rules = blank.with_rules(plain, kept, found.affixes)
    pairs = pairs_of(given, found.affixes, stems, [lines[number] for number in filled])
    by_row = dict(zip(filled, stems, strict=True))
    return LearnedParadigms(
        rules, list(map(by_row.get, range(len(rows)))), evidence_for(rules, pairs, language)
    )


def filled_rows(rules: RuleSet, rows: Sequence[Row]) -> list[FilledRow]:
    """The rows have a cell for each of the rules' columns. Each gets the stem that fits it best."""
    rules = rules.knowing(symbol for row in rows for cell in row for symbol in cell or ())
    usable = [
        row for row in dict.fromkeys(rows)
        if any(row) and all(rules.known.symbols.issuperset(cell or ()) for cell in row)
    ]  # fmt: skip
    found = {}
    if usable:
        language = _language(rules, usable, usable)
        shown = best_stems(language, usable, rules.affixes, rules.rules)
        stems = with_rules_undone(language, usable, shown).stems
        derived = rules.derive(each.around(stem) for stem in stems for each in rules.affixes)
        for row, stem in zip(usable, stems, strict=True):
            cells = [(cell, next(derived).output) for cell in row]
            fits = all(cell in (None, output) for cell, output in cells)
            found[row] = FilledRow(stem, tuple(cell or output for cell, output in cells), fits)
    return [found.get(row, FilledRow(None, row, not any(row))) for row in rows]


def _language(rules: RuleSet, searched: Sequence[Row], rows: Sequence[Row]) -> Language:
    symbols = {symbol for row in rows for cell in row for symbol in cell or ()}
    forms = [cell for row in searched for cell in row if cell]
    # The symbols of the other rows count as spoken.
    forms.append(tuple(sorted(symbols.difference(*forms))))
    symbols.update(symbol for each in rules.affixes for symbol in each.around(()))
    return Language(
        rules.alphabet, rules.features, {*symbols, MORPHEME_BOUNDARY}, forms, ERROR_WEIGHT
    )


def _searched(rows: Sequence[Row]) -> list[Row]:
    """In an order of their own. Of a large table, a sample that has every column."""
    ordered = sorted(set(rows), key=lambda row: [cell or () for cell in row])
    random.Random(0).shuffle(ordered)
    found, counts = [], [0] * len(rows[0])
    for row in sorted(ordered, key=lambda row: sum(map(bool, row)) < 2):
        is_rare = any(cell and count < 10 for cell, count in zip(row, counts, strict=True))
        if is_rare or sum(counts) < MAX_SEARCHED_CELLS:
            found.append(row)
            counts = [count + bool(cell) for cell, count in zip(row, counts, strict=True)]
    if len(found) < len(ordered):
        notes.warning(
            "The affixes and rules were sought in %d of the rows, and counted in all.", len(found)
        )
    return found
