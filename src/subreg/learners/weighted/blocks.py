"""On one tier, the block of factors that most lacks its expected count."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from subreg.constraints.classes import Variable
from subreg.constraints.conditions import DIFFERENT, EITHER_ORDER, IDENTICAL, Instances
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor
from subreg.constraints.printer import ALPHA
from subreg.learners.search.vocabulary import (
    CHOICE,
    CodedClass,
    CodedClasses,
    CodedTier,
    Vocabulary,
    position_of,
)
from subreg.matching.kernels.counts import best_block
from subreg.matching.steps import EDGE, Array


class Counts(NamedTuple):
    """With an axis of the tier's places for each position."""

    observed: Array
    expected: Array

    def after(self, row: Array) -> "Counts":
        """With the first position filled by this class."""
        return Counts(*(np.tensordot(row.astype(float), table, 1) for table in self))


class Link(NamedTuple):
    """What ties two positions together: a variable, or a proviso such as `if identical`."""

    # By the codes of two positions: whether they stand in the relation.
    holds: Array
    length: float
    # What the two positions add to their classes, or what follows the constraint.
    marks: tuple[Variable, ...] = ()
    condition: str = ""


class WeightedCandidate(NamedTuple):
    tier: CodedTier
    positions: tuple[CodedClass, ...]
    variable: Link | None = None
    # What it adds to the log probability at least, for each nat of its description.
    score: float = 0.0

    @property
    def length(self) -> float:
        """That of its description, in nats."""
        length = self.tier.length + sum(position.length for position in self.positions)
        return length + (self.variable.length if self.variable else CHOICE)

    def cells(self) -> Array:
        """Its factors, with an axis of the tier's places for each position."""
        tier = self.tier.members
        cells = np.ones((), np.bool_)
        for position in self.positions:
            cells = np.logical_and.outer(cells, position.members[tier])
        if self.variable and self.variable.condition == EITHER_ORDER:
            return cells | cells.T
        return cells & self.variable.holds[np.ix_(tier, tier)] if self.variable else cells

    def instances(self, vocabulary: Vocabulary) -> Iterator[Factor]:
        """One for each set of first symbols that ban the same second ones."""
        if self.variable and self.variable.condition == EITHER_ORDER:
            for positions in (self.positions, self.positions[::-1]):
                yield from WeightedCandidate(self.tier, positions).instances(vocabulary)
            return
        codes = np.flatnonzero(self.tier.members)
        rows, which = np.unique(self.cells(), axis=0, return_inverse=True)
        for number, row in enumerate(rows):
            if row.any():
                sides = codes[which.ravel() == number], codes[row]
                yield Factor.of(position_of(side, vocabulary.alphabet) for side in sides)

    def constraint(self, vocabulary: Vocabulary) -> Constraint:
        marks = self.variable.marks if self.variable else ()
        pairs = zip_longest(self.positions, marks)
        factor = Factor.of(
            vocabulary.position(each, self.tier.members, mark) for each, mark in pairs
        )
        tier = vocabulary.described(self.tier)
        if not self.variable:
            return Constraint(factor, tier)
        instances = tuple(Constraint(each, frozenset(tier)) for each in self.instances(vocabulary))
        return Constraint(factor, tier, condition=Instances(instances, self.variable.condition))


def best_of(*candidates: WeightedCandidate) -> WeightedCandidate:
    """Of equals, the first."""
    return max(candidates, key=lambda candidate: candidate.score)


class WeightedBlocks:
    # A score is (gain + bonus) / (length + overhead), all in nats.
    bonus = overhead = 0.0

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._variables = list(_variables(vocabulary))
        self._either_order = Link(np.ones(0), 3 * CHOICE, condition=EITHER_ORDER)

    def scored(self, candidate: WeightedCandidate, counts: Counts) -> WeightedCandidate:
        cells = candidate.cells()
        observed, expected = (table[cells].sum().reshape(1, 1) for table in counts)
        score = self._best_block(observed, expected, np.array([candidate.length]), np.zeros(1))[0]
        return candidate._replace(score=round(score, 6))

    def best(self, tier: CodedTier, counts: Counts, max_values: int) -> WeightedCandidate:
        if counts.observed.ndim == 3:
            return self._best_of_three(tier, counts, max_values)
        classes = self._classes(tier, counts, max_values)
        plain = WeightedCandidate(tier, self._pair(tier, classes, counts))
        found = [plain, *self._with_variables(tier, counts, classes, plain)]
        return best_of(*(self.scored(each, counts) for each in found))

    def _best_block(
        self, observed: Array, expected: Array, row_lengths: Array, column_lengths: Array
    ) -> tuple[float, int, int]:
        lengths = row_lengths + self.overhead, column_lengths
        return best_block(observed, expected, *lengths, self.bonus)

    def _classes(self, tier: CodedTier, counts: Counts, max_values: int) -> CodedClasses:
        """Without features, also the sets that the counts themselves suggest."""
        if self.vocabulary.values:
            return self.vocabulary.classes(tier.members, max_values)
        observed, expected = counts.observed + 1, counts.expected + 1
        left, _, right = np.linalg.svd((observed - expected) / expected**0.5)
        left, right = left.T / expected.sum(axis=1) ** 0.5, right / expected.sum(axis=0) ** 0.5
        sets = [end for order in (*left[:2], *right[:2]) for end in _ends(order)]
        classes = self.vocabulary.classes(tier.members, 0, sets)
        # Given one side, the best other side is one end of the order by observed over expected.
        for _ in range(max_values):
            pair = self._pair(tier, classes, counts)
            before, after = (position.members[tier.members] for position in pair)
            sets = [before, after, *_ends(before @ observed / (before @ expected))]
            sets += _ends(observed @ after / (expected @ after))
            classes = self.vocabulary.classes(tier.members, 0, [s for s in sets if not s[EDGE]])
        return classes

    def _pair(
        self, tier: CodedTier, classes: CodedClasses, counts: Counts, variable: Link | None = None
    ) -> tuple[CodedClass, CodedClass]:
        # Rare symbols would take most of the time, and change nothing.
        common = self.vocabulary.common[tier.members]
        rows = classes.rows[:, common].astype(np.float32)
        observed, expected = (table[common][:, common].astype(np.float32) for table in counts)
        if variable is self._either_order:
            observed, expected = observed + observed.T, expected + expected.T
        elif variable:
            codes = tier.members & self.vocabulary.common
            holds = variable.holds[codes][:, codes]
            observed, expected = observed * holds, expected * holds
        rest = tier.length + (variable.length if variable else CHOICE)
        observed, expected = rows @ observed @ rows.T, rows @ expected @ rows.T
        if variable is self._either_order:
            expected *= rows @ rows.T == 0
        _, one, other = self._best_block(
            observed, expected, classes.lengths + rest, classes.lengths
        )
        return classes.one(one), classes.one(other)

    def _with_variables(
        self, tier: CodedTier, counts: Counts, classes: CodedClasses, plain: WeightedCandidate
    ) -> Iterator[WeightedCandidate]:
        common = tier.members & self.vocabulary.common
        if self.vocabulary.values:
            classes = self.vocabulary.classes(tier.members, 1)
        for variable in self._variables:
            holds = variable.holds[common][:, common]
            # A feature must have both of its values on the tier.
            if holds.any() and (
                variable.condition or not holds[holds.any(axis=1)].all(axis=0).any()
            ):
                pair = self._pair(tier, classes, counts, variable)
                if not any(position.members[EDGE] for position in pair):
                    yield WeightedCandidate(tier, pair, variable)
        one, other = (position.members for position in plain.positions)
        if not (self.vocabulary.values or (one & other).any() or (one | other)[EDGE]):
            yield plain._replace(variable=self._either_order)

    def _best_of_three(self, tier: CodedTier, counts: Counts, max_values: int) -> WeightedCandidate:
        """From the first position under which the rest fit worst, each part in turn."""
        firsts = self.vocabulary.classes(tier.members, 1)
        observed, expected = (np.tensordot(firsts.rows.astype(float), t, 1) for t in counts)
        misfits = np.maximum((expected - observed).clip(0) ** 2 / (expected + 1) - 1, 0)
        first = firsts.one(int(misfits.sum((1, 2)).round(6).argmax()))
        for _ in range(2):
            rest = counts.after(first.members[tier.members])
            # An edge is never in the middle.
            rest.expected[EDGE] = rest.observed[EDGE]
            classes = self._classes(tier, rest, max_values)
            middle, last = self._pair(tier, classes, rest)
            inner, final = middle.members[tier.members], last.members[tier.members]
            sums = counts.observed @ final @ inner, counts.expected @ final @ inner
            sets = None if self.vocabulary.values else _ends((sums[0] + 1) / (sums[1] + 1))
            classes = self.vocabulary.classes(tier.members, max_values, sets)
            observed, expected = ((classes.rows @ table)[:, None] for table in sums)
            others = np.array([tier.length + middle.length + last.length])
            number = self._best_block(observed, expected, classes.lengths, others)[1]
            first = classes.one(number)
        found = WeightedCandidate(tier, (first, middle, last))
        return found if middle.members[EDGE] else self.scored(found, counts)


def _ends(order: Array) -> list[Array]:
    """The sets of symbols that are below, and those that are above, each of these numbers."""
    ranks = np.append(-1, order[1:].round(9).argsort(kind="stable").argsort())
    return [
        (ranks >= 0) & side for n in range(1, len(ranks) - 1) for side in (ranks < n, ranks >= n)
    ]


def _variables(vocabulary: Vocabulary) -> Iterator[Link]:
    same = np.diag(vocabulary.anything.members)
    other = np.outer(same.diagonal(), same.diagonal()) & ~same
    yield Link(same, 3 * CHOICE, condition=IDENTICAL)
    yield Link(other, 3 * CHOICE, condition=DIFFERENT)
    for value, plus in vocabulary.values.items():
        if value[0] == "+" and (minus := vocabulary.values.get("-" + value[1:])) is not None:
            length = vocabulary.value_lengths[value] + 2 * CHOICE
            mark = Variable(ALPHA, False, value[1:])
            opposed = np.outer(plus, minus) | np.outer(minus, plus)
            yield Link(opposed, length, (mark, mark._replace(negated=True)))
            yield Link(np.outer(plus, plus) | np.outer(minus, minus), length, (mark, mark))
