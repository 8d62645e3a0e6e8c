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
    # By code, those with each value of its feature. It needs both on its tier.
    values: tuple[Array, ...] = ()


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
        # `*a a` is plainer than `*[] a if identical`.
        if self.variable.condition == IDENTICAL and len(instances) == 1:
            return Constraint(instances[0].factor, tier)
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
        self._holds = np.array([link.holds for link in self._variables])
        self._link_lengths = np.array([link.length for link in self._variables])
        self._link_values = np.array([link.values for link in self._variables])
        self.either_order = Link(np.ones(0), 3 * CHOICE, condition=EITHER_ORDER)

    def scored(self, candidate: WeightedCandidate, counts: Counts) -> WeightedCandidate:
        cells = candidate.cells()
        observed, expected = (table[cells].sum().reshape(1, 1) for table in counts)
        score = self._best_block(observed, expected, np.array([candidate.length]), np.zeros(1))[0]
        return candidate._replace(score=round(score, 6))

    def best(self, tier: CodedTier, counts: Counts, max_values: int) -> WeightedCandidate:
        if counts.observed.ndim == 3:
            return self._best_of_three(tier, counts, max_values)
        classes, plain = self._plain(tier, counts, max_values)
        found = [plain, *self._with_variables(tier, counts, classes, plain)]
        return best_of(*(self.scored(each, counts) for each in found))

    def _plain(
        self, tier: CodedTier, counts: Counts, max_values: int
    ) -> tuple[CodedClasses, WeightedCandidate]:
        """The classes to start from, and the best pair without a variable."""
        classes = self._classes(tier, counts, max_values)
        pair: tuple[CodedClass, ...] = self._pair(tier, classes, counts)
        if self.vocabulary.values and max_values > 1:
            pair = self._narrowed(tier, pair, counts, max_values)
        return classes, WeightedCandidate(tier, pair)

    def _best_block(
        self, observed: Array, expected: Array, row_lengths: Array, column_lengths: Array
    ) -> tuple[float, int, int]:
        lengths = row_lengths + self.overhead, column_lengths
        return best_block(observed, expected, *lengths, self.bonus)

    def _classes(self, tier: CodedTier, counts: Counts, max_values: int) -> CodedClasses:
        """Those of one value or, without features, the sets that the counts suggest."""
        if self.vocabulary.values:
            return self.vocabulary.classes(tier.members, 1)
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
        self, tier: CodedTier, classes: CodedClasses, counts: Counts, either_order: bool = False
    ) -> tuple[CodedClass, CodedClass]:
        """The best of all pairs of these classes."""
        rows, tables = self._of_common(tier, classes.rows, counts)
        if either_order:
            tables = tables + tables.transpose(0, 2, 1)
        observed, expected = rows @ tables @ rows.T
        if either_order:
            expected *= rows @ rows.T == 0
        rest = tier.length + (self.either_order.length if either_order else CHOICE)
        _, one, other = self._best_block(
            observed, expected, classes.lengths + rest, classes.lengths
        )
        return classes.one(one), classes.one(other)

    def _of_common(self, tier: CodedTier, rows: Array, counts: Counts) -> tuple[Array, Array]:
        """Rare symbols would take most of the time, and change nothing."""
        common = np.flatnonzero(self.vocabulary.common[tier.members])
        tables = np.array(counts, np.float32).take(common, 1).take(common, 2)
        return rows.take(common, 1).astype(np.float32), tables

    def _narrowed(
        self, tier: CodedTier, pair: tuple[CodedClass, ...], counts: Counts, max_values: int
    ) -> tuple[CodedClass, ...]:
        """Each position in turn among the classes of more values. All their pairs are too many."""
        classes, positions = self.vocabulary.classes(tier.members, max_values), list(pair)
        rows, tables = classes.rows.astype(float), np.array(counts)
        for side in (0, 1, 0):
            other = positions[1 - side]
            sums = (tables.transpose(0, 2, 1) if side else tables) @ other.members[tier.members]
            observed, expected = (sums @ rows.T)[:, :, None]
            rest = np.array([tier.length + CHOICE + other.length])
            positions[side] = classes.one(
                self._best_block(observed, expected, classes.lengths, rest)[1]
            )
        return tuple(positions)

    def _with_variables(
        self, tier: CodedTier, counts: Counts, classes: CodedClasses, plain: WeightedCandidate
    ) -> Iterator[WeightedCandidate]:
        one, other = (position.members for position in plain.positions)
        if not (self.vocabulary.values or (one & other).any() or (one | other)[EDGE]):
            yield plain._replace(variable=self.either_order)
        # A variable beside one symbol would be a long way to name a class.
        numbers = np.flatnonzero(classes.rows.sum(axis=1) > 1)
        links, holds = self._links_on(tier)
        if not (len(numbers) and len(links)):
            return
        rows, tables = self._of_common(tier, classes.rows[numbers], counts)
        sums = rows @ (holds * tables[:, None]) @ rows.T
        observed, expected = sums.reshape(2, -1, len(numbers))
        lengths = classes.lengths[numbers]
        firsts = np.add.outer(self._link_lengths[links], lengths + tier.length).ravel()
        _, row, column = self._best_block(observed, expected, firsts, lengths)
        link, row = divmod(row, len(numbers))
        pair = classes.one(numbers[row]), classes.one(numbers[column])
        yield WeightedCandidate(tier, pair, self._variables[links[link]])

    def links_on(self, tier: CodedTier) -> list[Link]:
        return [self._variables[number] for number in self._links_on(tier)[0]]

    def _links_on(self, tier: CodedTier) -> tuple[Array, Array]:
        """The numbers of the variables that tell its common symbols apart, and where they hold."""
        codes = np.flatnonzero(tier.members & self.vocabulary.common)
        links = np.flatnonzero(np.all(self._link_values[:, :, codes].any(axis=2), axis=1))
        return links, self._holds.take(codes, 1).take(codes, 2)[links]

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
            middle, last = self._plain(tier, rest, max_values)[1].positions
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
    anything = (vocabulary.anything.members,) * 2
    yield Link(same, 3 * CHOICE, condition=IDENTICAL, values=anything)
    yield Link(other, 3 * CHOICE, condition=DIFFERENT, values=anything)
    for value, plus in vocabulary.values.items():
        if value[0] == "+" and (minus := vocabulary.values.get("-" + value[1:])) is not None:
            length = vocabulary.value_lengths[value] + 2 * CHOICE
            mark = Variable(ALPHA, False, value[1:])
            opposed = np.outer(plus, minus) | np.outer(minus, plus)
            agreeing = np.outer(plus, plus) | np.outer(minus, minus)
            yield Link(opposed, length, (mark, mark._replace(negated=True)), values=(plus, minus))
            yield Link(agreeing, length, (mark, mark), values=(plus, minus))
