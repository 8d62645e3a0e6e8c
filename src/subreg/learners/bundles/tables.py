"""Sources of bans whose evidence is one table of observed and expected counts.

Each has its own idea of chance, which keeps all that the bans of that kind do not speak of.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from subreg.constraints.bundles import VALUE, attribute_of
from subreg.constraints.classes import (
    ANY_LABEL,
    Description,
    bundles,
    having,
)
from subreg.constraints.conditions import Agreement, Count
from subreg.constraints.constraint import Constraint, on_trees
from subreg.constraints.relations import Relation
from subreg.core.reading import SIDE
from subreg.learners.bundles.blocks import best_block
from subreg.learners.bundles.kinds import Kinds, Literals, described
from subreg.learners.search.vocabulary import CHOICE
from subreg.matching.steps import EDGE, Array, different_rows, numbered

# Daughters are counted up to so many.
MOST_COUNTED = 3
# The choice among the kinds of constraint.
KIND_LENGTH = math.log(8)
_TRIPLES: tuple[tuple[Relation, Relation], ...] = (
    ("dominance", "dominance"),
    ("dominance", "sibling"),
    ("sibling", "sibling"),
)


class Prices(NamedTuple):
    """In expected violations."""

    exception: float
    nat: float


class Candidate(NamedTuple):
    constraint: Constraint
    observed: float
    expected: float
    length: float
    # What its source needs to set it aside.
    cells: Any = None

    def score(self, prices: Prices) -> float:
        lost = prices.exception * self.observed if self.observed else 0
        return round(self.expected - lost - prices.nat * self.length, 2)


class Source(Protocol):
    def best(self, prices: Prices) -> Candidate | None: ...

    def set_aside(self, candidate: Candidate) -> None:
        """From now on, chance obeys it."""


class Table:
    def __init__(
        self,
        observed: Array,
        expected: Array,
        axes: tuple[Literals, Literals],
        build: Callable[[list[Any], list[Any]], Constraint],
        length: float = 0.0,
        row_totals: Array | None = None,
        row_kinds: Sequence[Array] = (),
    ) -> None:
        """With `row_totals`, what is set aside is made up for in the rest of its rows.

        A row that stands for several nodes has their kinds in `row_kinds`.
        """
        used = (observed > 0) | (expected > 0)
        rows, columns = np.flatnonzero(used.any(axis=1)), np.flatnonzero(used.any(axis=0))
        self._counts = np.array([own[rows][:, columns] for own in (observed, expected)], np.float32)
        self._axes, self._build = (axes[0].on(rows), axes[1].on(columns)), build
        self._length = KIND_LENGTH + length
        self._row_kinds, self._columns = [kinds[rows] for kinds in row_kinds] or [rows], columns
        self._totals = None if row_totals is None else row_totals[rows]
        self._rescale()

    def best(self, prices: Prices) -> Candidate | None:
        observed, expected = self._counts
        gains = expected - min(prices.exception, float(expected.sum()) + 1) * observed
        if gains.clip(min=0).sum() <= prices.nat * self._length:
            return None
        first, second, _ = best_block(gains, *self._axes, prices.nat)
        seen, due = (self._counts @ second.cells @ first.cells).tolist()
        length, cells = self._length + first.length + second.length, (first.cells, second.cells)
        return Candidate(self._build(first.meanings, second.meanings), seen, due, length, cells)

    def expected(self, positions: Sequence[Array]) -> float:
        """In the block of these masks over kinds, if its axes are kinds."""
        *firsts, last = positions
        rows = [mask[kinds] for mask, kinds in zip(firsts, self._row_kinds, strict=True)]
        return float(np.all(rows, axis=0) @ self._counts[1] @ last[self._columns])

    def set_aside(self, candidate: Candidate) -> None:
        rows, columns = map(np.flatnonzero, candidate.cells)
        self._counts[:, rows[:, None], columns] = 0
        self._rescale()

    def _rescale(self) -> None:
        if self._totals is not None:
            self._counts[1] = self._totals[:, None] * shares(self._counts[1])


def tallied(rows: Array, columns: Array, shape: tuple[int, int], weights: Any = None) -> Array:
    cells = np.bincount(rows * shape[1] + columns, weights, shape[0] * shape[1])
    return cells.reshape(shape).astype(np.float32)


def shares(counts: Array) -> Array:
    return np.asarray(counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-9))


def no_literals(cells: int) -> Literals:
    return Literals(np.zeros((0, cells), np.float32), np.zeros(0), [])


class OnTier:
    """The tables of the nodes that are neighbours on one tier."""

    def __init__(self, kinds: Kinds, tier: Any) -> None:
        self._kinds, self._tier, self._shape = kinds, tier, (kinds.size, kinds.size)
        self._projection = kinds.forest.on(tier)
        self._of_node = kinds.of_code[self._projection.codes]
        self._daughters = np.flatnonzero(self._projection.mothers >= 0)
        mothers, daughters = self._chain(["dominance"])
        self._pairs = tallied(mothers, daughters, self._shape)

    def agreement(self) -> Iterator[Source]:
        """By chance, a value is drawn by its frequency."""
        for attribute in (own for own in self._kinds.attributes if own != SIDE):
            values = self._kinds.values(attribute)
            numbers = values.numbers
            chances = self._kinds.chance_of_agreeing(attribute)[numbers]
            both = self._pairs * np.outer(numbers > 0, numbers > 0)
            literals = self._kinds.literals(attribute, negated=False)
            yield Table(
                both * values.disagree(numbers[:, None], numbers),
                both * (1 - np.maximum.outer(chances, chances)),
                (literals, literals),
                lambda *sides, own=attribute: self._ban(sides, attribute=own),
                math.log(len(self._kinds.attributes)),
            )

    def sides(self, wanted: Sequence[str] = ()) -> Iterator[Table]:
        """By chance, any word stands on each side of its head as often as all words do."""
        kinds = self._kinds
        if SIDE not in kinds.attributes:
            return
        sided = self._pairs * (kinds.values(SIDE).numbers > 0)
        literals = kinds.literals(SIDE, negated=False)
        for feature in wanted or kinds.features:
            if feature.startswith(SIDE + VALUE):
                on_side = kinds.mask(having(feature))
                yield Table(
                    sided * on_side,
                    sided * (sided * on_side).sum() / sided.sum(),
                    (literals, literals),
                    partial(self._with_side, feature),
                )

    def dominance(self, earlier: Sequence[Constraint]) -> Iterator[Table]:
        """By chance, mother and daughter are drawn each by its frequency."""
        allowed, literals = self._allowed(earlier, "dominance"), self._kinds.literals()
        observed = self._pairs * allowed
        # Any label might have had a daughter, also one that never has.
        totals = np.bincount(self._of_node, minlength=self._kinds.size)
        expected = np.outer(totals, shares(observed.sum(axis=0)))
        expected *= allowed
        yield Table(
            observed[:1], expected[:1], (no_literals(1), literals),
            lambda _, second: on_trees(self._tier, (None, described(second, self._kinds.features))),
        )  # fmt: skip
        observed[EDGE] = expected[EDGE] = 0
        yield Table(
            observed, expected, (literals, literals), lambda *sides: self._ban(sides), 0, totals
        )

    def counts(self, earlier: Sequence[Constraint]) -> Iterator[Source]:
        """By chance, any label has the daughters of any node."""
        kinds, tier = self._kinds, self._projection
        counted = [ANY_LABEL, *map(having, kinds.common)]
        mothers = np.flatnonzero(tier.codes != EDGE)
        numbers = np.array(
            [tier.daughter_counts(kinds.forest.labels.mask(own))[mothers] for own in counted]
        )
        # A row for each class and each n: whether a node has n daughters in the class, or more.
        enough = np.vstack([numbers >= n for n in range(1, MOST_COUNTED + 1)])
        types, type_of = different_rows(enough.T)
        bounds = [(own, n) for n in range(1, MOST_COUNTED + 1) for own in counted]
        lengths = np.tile(np.append(CHOICE, kinds.lengths[: len(kinds.common)]), MOST_COUNTED)
        columns = Literals(
            np.vstack([~types.T, types.T]).astype(np.float32),
            np.tile(lengths + CHOICE * np.array([n + 1 for _, n in bounds]), 2),
            [(own, n, None) for own, n in bounds] + [(own, 0, n - 1) for own, n in bounds],
            most=1,
        )
        observed = tallied(self._of_node[mothers], type_of, (kinds.size, len(types)))
        expected = np.outer(observed.sum(axis=1), shares(observed.sum(axis=0)))
        for ban in self._bans(earlier, "dominance"):
            first, second = ban.positions
            lacking = tier.daughter_counts(kinds.forest.labels.mask(second))[mothers] == 0
            cells = np.ix_(kinds.mask(first), np.bincount(type_of, lacking) == 0)
            observed[cells] = expected[cells] = 0

        def build(mother: list[Any], bound: list[Any]) -> Constraint:
            own, (daughter, least, most) = described(mother, kinds.features), bound[0]
            if most == 0 or (daughter, least) == (ANY_LABEL, 1):
                return on_trees(self._tier, (own, None if least else daughter))
            return on_trees(self._tier, (own, daughter), condition=Count(least, most))

        yield Table(
            observed,
            expected,
            (kinds.literals(), columns),
            lambda m, b: build(m, b or [(ANY_LABEL, 0, 0)]),
            0,
            observed.sum(axis=1),
        )

    def siblings(self, earlier: Sequence[Constraint]) -> Iterator[Table]:
        """By chance, the daughters of mothers of one class come in any order."""
        kinds, allowed = self._kinds, self._allowed(earlier, "sibling")
        mothers, left, right = self._chain(["dominance", "sibling"])
        strata, firsts = numbered(np.append(kinds.classes[mothers], 0))
        shape = (len(firsts), kinds.size)
        lefts, rights = (tallied(strata[:-1], own, shape) for own in (left, right))
        observed = tallied(left, right, self._shape)
        expected = (lefts + rights).T @ shares(lefts + rights) / 2
        axes = kinds.literals(), kinds.literals()
        yield Table(
            observed * allowed,
            expected * allowed,
            axes,
            lambda *sides: self._ban(sides, ["sibling"]),
        )

    def triples(
        self, earlier: Sequence[Constraint], shapes: Sequence[Sequence[Relation]] = _TRIPLES
    ) -> Iterator[Table]:
        """By chance, the last of three nodes depends on the middle one alone."""
        kinds, literals = self._kinds, self._kinds.literals()
        for relations in shapes:
            chain = np.array(self._chain(relations))
            first, middle, last = chain[:, chain[0] != EDGE]
            if not len(first):
                continue
            rows, firsts = numbered(first * kinds.size + middle)
            observed = tallied(rows, last, (len(firsts), kinds.size))
            odds = tallied(middle, last, self._shape)[middle[firsts]]
            if relations[0] != relations[1]:
                odds *= self._allowed(earlier, "dominance")[first[firsts]]
            both = Literals(
                np.vstack([literals.matrix[:, own[firsts]] for own in (first, middle)]),
                np.tile(literals.lengths + CHOICE, 2),
                [(place, *meaning) for place in (0, 1) for meaning in literals.meanings],
            )

            def build(pair: list[Any], third: list[Any], own: Any = relations) -> Constraint:
                return self._ban(
                    [*([m[1:] for m in pair if m[0] == place] for place in (0, 1)), third], own
                )

            yield Table(
                observed,
                observed.sum(axis=1, keepdims=True) * shares(odds),
                (both, literals),
                build,
                row_kinds=(first[firsts], middle[firsts]),
            )

    def _chain(self, relations: Sequence[Relation]) -> list[Array]:
        """The kinds at each position, wherever nodes stand in these relations."""
        tier, nodes = self._projection, [self._daughters]
        for relation in reversed(relations):
            before = (tier.left_sisters() if relation == "sibling" else tier.mothers)[nodes[0]]
            nodes = [own[before >= 0] for own in (before, *nodes)]
        return [self._of_node[own] for own in nodes]

    def _ban(self, sides: Any, relations: Any = ("dominance",), attribute: str = "") -> Constraint:
        positions = tuple(described(side, self._kinds.features) for side in sides)
        return on_trees(
            self._tier, positions, tuple(relations), Agreement(attribute) if attribute else None
        )

    def _with_side(self, feature: str, first: list[Any], second: list[Any]) -> Constraint:
        return self._ban([first, [*second, (feature, True)]])

    def _bans(self, earlier: Sequence[Constraint], relation: Relation) -> Iterator[Constraint]:
        """Those that rule out neighbours on this tier."""
        tier = self._kinds.mask(self._tier)
        for ban in plain_bans(earlier, relation, self._kinds):
            if (self._kinds.mask(ban.tier) <= tier).all():
                yield ban

    def _allowed(self, earlier: Sequence[Constraint], relation: Relation) -> Array:
        allowed = np.ones(self._shape, np.bool_)
        for ban in self._bans(earlier, relation):
            allowed[np.ix_(*map(self._kinds.mask, ban.positions))] = False
        return allowed


def plain_bans(
    constraints: Sequence[Constraint], relation: Relation, kinds: Kinds
) -> Iterator[Constraint]:
    """Those of two nodes in this relation; for one with a variable, one for each value."""
    for ban in constraints:
        is_ban = isinstance(ban.condition, Agreement | None)
        if not (is_ban and ban.factor.relations == (relation,) and ban.positions[1]):
            continue
        if not ban.attribute:
            yield ban
            continue
        (first,), (second,) = ban.positions
        values = [feature for feature in kinds.features if attribute_of(feature) == ban.attribute]
        for value in values if len(values) > 1 else ():
            rest = tuple(other for other in values if other != value)
            just_this = Description((*first.has, value), first.lacks + rest)
            others = bundles(*(Description((*second.has, v), (*second.lacks, value)) for v in rest))
            yield on_trees(ban.tier, (bundles(just_this), others), relation)


def joined_bounds(one: Constraint, other: Constraint) -> Constraint | None:
    """A lower and an upper bound on the same daughters as one constraint."""
    first, second = one.condition, other.condition
    if not (isinstance(first, Count) and isinstance(second, Count)):
        return None
    most = min((count.most for count in (first, second) if count.most is not None), default=None)
    least, same = (
        max(first.least, second.least),
        (one.tier, one.factor) == (other.tier, other.factor),
    )
    return (
        replace(one, condition=Count(least, most))
        if same and (most is None or least <= most)
        else None
    )
