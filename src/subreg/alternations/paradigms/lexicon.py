"""The best stem for each row of a table, given its affixes and the rules."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from subreg.alternations.coding import DELETED
from subreg.alternations.inventory import FIRST_SEGMENT, Array
from subreg.alternations.learning.search import Language, Rules, RuleSearch
from subreg.alternations.paradigms.allomorphs import Allomorphs, Row
from subreg.alternations.rules import Affixes, Form, Pair
from subreg.learners.search.vocabulary import CHOICE

# Far above any cost, and far below.
_FIRST_OF_ALL, _TIE = 1e4, 1e-3
# For each stem that does not show as it is in the column where most do.
UNFAITHFUL = CHOICE
# So many edits may lead from an allomorph to a stem that no cell shows.
_UNDONE_RULES = 4


class Analysis(NamedTuple):
    """`length` is the objective: that of the stems, the affixes, the rules and their errors."""

    length: float
    rules: Rules
    affixes: tuple[Affixes, ...]
    stems: tuple[Form, ...]
    # By row and column, the cost of the edits that the cell still needs.
    errors: Array


class Candidates:
    """Some stems for each row, ready to be tried with any rules."""

    def __init__(
        self,
        language: Language,
        rows: Sequence[Row],
        affixes: tuple[Affixes, ...],
        stems: Sequence[Sequence[Form]],
    ) -> None:
        self._language, self._affixes = language, affixes
        self._texts = [["".join(cell or ()) for cell in row] for row in rows]
        self._stems = list(chain.from_iterable(stems))
        self._rows = np.repeat(np.arange(len(rows)), list(map(len, stems)))
        self._firsts = np.flatnonzero(np.diff(self._rows, prepend=-1))
        is_filled = np.array([[cell is not None for cell in row] for row in rows])
        self._is_filled = is_filled[self._rows]
        coded, (numbers, columns) = language.inventory.coded, np.nonzero(self._is_filled)
        self._coded = coded(self._stems)
        self._sizes = np.diff(self._coded.starts) - 2
        around = coded([side for each in affixes for side in each.sides])
        cells = coded([cell or () for row in rows for cell in row])
        self._search = RuleSearch(
            language,
            around.chosen(2 * columns).followed_by(
                self._coded.chosen(numbers), around.chosen(2 * columns + 1)
            ),
            cells.chosen(self._rows[numbers] * len(affixes) + columns),
        )

    def analysis(self, rules: Rules) -> Analysis:
        errors = self._errors(rules)
        return self._analysis(rules, errors, self._least(self._keys(errors)))

    def guesses(self, rules: Rules) -> Iterator[Analysis]:
        """The best stems; and others, for which each unexplained alternation goes one way.

        That is the way of a column, of the longer or the shorter stem, or of a feature value. Of
        each kind, the guess that is least like the earlier ones comes first.
        """
        errors, inventory = self._errors(rules), self._language.inventory
        keys = self._keys(errors)
        tried = [best := self._least(keys)]
        yield self._analysis(rules, errors, best)
        least = np.minimum.reduceat(errors, self._firsts)[self._rows]
        is_plausible = (self._is_filled & (errors < least + _TIE)).any(axis=1)
        keys = np.where(is_plausible, keys, np.inf)
        by_value = [self._sizes, -self._sizes]
        for value in inventory.table.values:
            having = inventory.having(value)[self._coded.codes].astype(np.int64)
            by_value.append(np.add.reduceat(having, self._coded.starts[:-1]) - self._sizes / 2)
        for preferences, fewest in ((list(-errors.T), 1), (by_value, 2)):
            preferred = [self._least(keys - _FIRST_OF_ALL * each) for each in preferences]
            choices = np.where(errors[best].any(axis=1), preferred, best)
            while (
                distances := (choices[:, None] != tried).sum(axis=2).min(axis=1)
            ).max() >= fewest:
                tried.append(choices[distances.argmax()])
                yield self._analysis(rules, errors, tried[-1])

    def _keys(self, errors: Array) -> Array:
        """Of stems that do equally well, the first. But an unexplained sound stays in its stem."""
        totals: Array = errors.sum(axis=1)
        totals -= _TIE * self._sizes * (totals > 0)
        return totals

    def _analysis(self, rules: Rules, errors: Array, chosen: Array) -> Analysis:
        stems = tuple(map(self._stems.__getitem__, chosen))
        affixes = (symbol for each in self._affixes for symbol in each.prefix + each.suffix)
        counts = Counter(chain(affixes, *stems)).values()
        length = lexicon_length(counts, len(self._language.inventory.symbols))
        length += sum(map(self._language.descriptions.rule_length, rules)) + errors[chosen].sum()
        texts = zip(map("".join, stems), self._texts, strict=True)
        is_hidden = [[stem not in cell for cell in row] for stem, row in texts]
        length += UNFAITHFUL * (self._is_filled[chosen] & is_hidden).sum(axis=0).min()
        return Analysis(float(length), rules, self._affixes, stems, errors[chosen])

    def _errors(self, rules: Rules) -> Array:
        errors = np.zeros(self._is_filled.shape)
        errors[self._is_filled] = self._search.costs(rules)
        return errors

    def _least(self, keys: Array) -> Array:
        """By row, the first of its best."""
        return np.lexsort((keys.round(6), self._rows))[self._firsts]


def lexicon_length(counts: Collection[int], symbols: int) -> float:
    """By the Krichevsky-Trofimov code, in which fewer different symbols make a shorter lexicon."""
    seen = sum(math.lgamma(count + 0.5) - math.lgamma(0.5) for count in counts)
    return math.lgamma(sum(counts) + symbols / 2) - math.lgamma(symbols / 2) - seen


def pairs_of(
    rows: Sequence[Row],
    affixes: Sequence[Affixes],
    stems: Sequence[Form],
    lines: Sequence[int] = (),
) -> list[Pair]:
    return [
        Pair(each.around(stem), cell, lines[number] if lines else 0)
        for number, (row, stem) in enumerate(zip(rows, stems, strict=True))
        for cell, each in zip(row, affixes, strict=True)
        if cell is not None
    ]


def best_stems(
    language: Language, rows: Sequence[Row], affixes: tuple[Affixes, ...], rules: Rules
) -> Analysis:
    """Among those that are made of the row's allomorphs."""
    allomorphs = Allomorphs(language)
    stems = [allomorphs.stems(row, affixes) for row in rows]
    return Candidates(language, rows, affixes, stems).analysis(rules)


def with_rules_undone(language: Language, rows: Sequence[Row], best: Analysis) -> Analysis:
    """A row with few cells may not show its stem. So rules are undone, one edit at a time."""
    sources = _sources(language, best.rules)
    for _ in range(_UNDONE_RULES):
        stems = [
            [stem, *(_undone(stem, sources) if is_wrong else ())]
            for stem, is_wrong in zip(best.stems, map(np.any, best.errors), strict=True)
        ]
        found = Candidates(language, rows, best.affixes, stems).analysis(best.rules)
        gains = best.errors.sum(axis=1) - found.errors.sum(axis=1) > _TIE
        if not gains.any():
            break
        both = zip(best.stems, found.stems, gains, strict=True)
        stems = [[new if is_better else old] for old, new, is_better in both]
        best = Candidates(language, rows, best.affixes, stems).analysis(best.rules)
    return best


def _sources(language: Language, rules: Rules) -> dict[Form, set[Form]]:
    """For a symbol or for nothing, what some rule makes it of."""
    names, found = language.inventory.names, dict[Form, set[Form]]()
    symbols = range(FIRST_SEGMENT, FIRST_SEGMENT + len(language.inventory.symbols))
    for rule in rules:
        table = language.descriptions.table(rule)
        for instance, code in np.argwhere(table.masks[:, 0]).tolist():
            outcome = table.outcomes[instance, code]
            if code in symbols or not rule.target:
                made = () if outcome == DELETED else (names[outcome],)
                found.setdefault(made, set()).add((names[code],) if rule.target else ())
    return found


def _undone(stem: Form, sources: dict[Form, set[Form]]) -> Iterator[Form]:
    for start in range(len(stem) + 1):
        for end in range(start, min(start + 1, len(stem)) + 1):
            for source in sorted(sources.get(stem[start:end], ())):
                if found := stem[:start] + source + stem[end:]:
                    yield found
