"""Sources of bans whose evidence is one table of observed and expected counts.

Each has its own null model, which keeps all that the bans of that kind do not speak of.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from subreg.constraints.bundles import attribute_of
from subreg.constraints.classes import ANY_LABEL, Description, bundles, having
from subreg.constraints.conditions import Agreement, Count
from subreg.constraints.constraint import Constraint, on_trees
from subreg.constraints.relations import Relation
from subreg.learners.bundles.blocks import best_descriptions
from subreg.learners.bundles.label_classes import LabelClasses, Literals, described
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


class BundleCandidate(NamedTuple):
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
    def best(self, prices: Prices) -> BundleCandidate | None: ...

    def set_aside(self, candidate: BundleCandidate) -> None:
        """From now on, the null model obeys it."""


class Table:
    def __init__(
        self,
        observed: Array,
        expected: Array,
        axes: tuple[Literals, Literals],
        build: Callable[[list[Any], list[Any]], Constraint],
        length: float = 0.0,
        row_totals: Array | None = None,
        row_classes: Sequence[Array] = (),
    ) -> None:
        """With `row_totals`, what is set aside is made up for in the rest of its rows.

        A row that stands for several nodes has their label classes in `row_classes`.
        """
        used = (observed > 0) | (expected > 0)
        rows, columns = np.flatnonzero(used.any(axis=1)), np.flatnonzero(used.any(axis=0))
        self._counts = np.array(
            [table[rows][:, columns] for table in (observed, expected)], np.float32
        )
        self._axes, self._build = (axes[0].on(rows), axes[1].on(columns)), build
        self._length = KIND_LENGTH + length
        self._row_classes, self._columns = (
            [classes[rows] for classes in row_classes] or [rows],
            columns,
        )
        self._totals = None if row_totals is None else row_totals[rows]
        self._rescale()

    def best(self, prices: Prices) -> BundleCandidate | None:
        observed, expected = self._counts
        gains = expected - min(prices.exception, float(expected.sum()) + 1) * observed
        if gains.clip(min=0).sum() <= prices.nat * self._length:
            return None
        first, second, _ = best_descriptions(gains, *self._axes, prices.nat)
        observed, expected = (self._counts @ second.cells @ first.cells).tolist()
        length, cells = self._length + first.length + second.length, (first.cells, second.cells)
        return BundleCandidate(
            self._build(first.meanings, second.meanings), observed, expected, length, cells
        )

    def expected(self, positions: Sequence[Array]) -> float:
        """In the block of these masks over label classes, if its axes are those."""
        *firsts, last = positions
        rows = [mask[classes] for mask, classes in zip(firsts, self._row_classes, strict=True)]
        return float(np.all(rows, axis=0) @ self._counts[1] @ last[self._columns])

    def set_aside(self, candidate: BundleCandidate) -> None:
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

    def __init__(self, classes: LabelClasses, tier: Any) -> None:
        self._classes, self._tier, self._shape = classes, tier, (classes.size, classes.size)
        self._projection = classes.forest.on(tier)
        self._of_node = classes.of_code[self._projection.codes]
        self._daughters = np.flatnonzero(self._projection.mothers >= 0)
        mothers, daughters = self._chain(["dominance"])
        self._pairs = tallied(mothers, daughters, self._shape)

    def dominance(self, earlier: Sequence[Constraint]) -> Iterator[Table]:
        """By chance, mother and daughter are drawn each by its frequency."""
        allowed, literals = self._allowed(earlier, "dominance"), self._classes.literals()
        observed = self._pairs * allowed
        # Any label might have had a daughter, also one that never has.
        totals = np.bincount(self._of_node, minlength=self._classes.size)
        expected = np.outer(totals, shares(observed.sum(axis=0)))
        expected *= allowed
        yield Table(observed[:1], expected[:1], (no_literals(1), literals), self._root_ban)
        observed[EDGE] = expected[EDGE] = 0
        # In a treebank most words need no daughter, so a ban of some makes no others likelier.
        made_up = None if self._classes.is_treebank else totals
        yield Table(observed, expected, (literals, literals), self._ban, row_totals=made_up)

    def counts(self, earlier: Sequence[Constraint]) -> Iterator[Source]:
        """By chance, any label has the daughters of any node, or all of them but one.

        Without the second, nothing would speak for a subject where no node ever lacks just that.
        In a treebank nearly any daughter is absent somewhere, so the first is enough.
        """
        classes, tier = self._classes, self._projection
        counted = [ANY_LABEL, *map(having, classes.common)]
        masks = np.array(list(map(classes.forest.labels.mask, counted)))
        by_node = np.array(list(map(tier.daughter_counts, masks)), np.int32)
        mothers = np.flatnonzero(tier.codes != EDGE)
        dropped = mothers[tier.codes[tier.mothers[mothers]] != EDGE]
        dropped = dropped[:0] if classes.is_treebank else dropped
        but_one = by_node[:, tier.mothers[dropped]] - masks[:, tier.codes[dropped]]
        numbers = np.hstack([by_node[:, mothers], but_one])
        # A row for each class and each n: whether a node has n daughters in the class, or more.
        enough = np.vstack([numbers >= n for n in range(1, MOST_COUNTED + 1)])
        types, type_of = different_rows(enough.T)
        bounds = [(daughter, n) for n in range(1, MOST_COUNTED + 1) for daughter in counted]
        lengths = np.tile(np.append(CHOICE, classes.lengths[: len(classes.common)]), MOST_COUNTED)
        columns = Literals(
            np.vstack([~types.T, types.T]).astype(np.float32),
            np.tile(lengths + CHOICE * np.array([n + 1 for _, n in bounds]), 2),
            [(daughter, n, None) for daughter, n in bounds]
            + [(daughter, 0, n - 1) for daughter, n in bounds],
            max_literals=1,
        )
        shape = classes.size, len(types)
        observed = tallied(self._of_node[mothers], type_of[: len(mothers)], shape)
        expected = np.outer(observed.sum(axis=1), shares(np.bincount(type_of)))
        for ban in self._bans(earlier, "dominance"):
            first, second = ban.positions
            mask = classes.forest.labels.mask(second)
            had = tier.daughter_counts(mask)
            lacking = (
                np.append(had[mothers], had[tier.mothers[dropped]] - mask[tier.codes[dropped]]) == 0
            )
            cells = np.ix_(classes.mask(first), np.bincount(type_of, lacking) == 0)
            observed[cells] = expected[cells] = 0

        def build(meanings: list[Any], bound: list[Any]) -> Constraint:
            mother = described(meanings, classes.features)
            daughter, least, most = bound[0] if bound else (ANY_LABEL, 0, 0)
            if most == 0 or (daughter, least) == (ANY_LABEL, 1):
                return on_trees(self._tier, (mother, None if least else daughter))
            return on_trees(self._tier, (mother, daughter), condition=Count(least, most))

        axes = classes.literals(), columns
        yield Table(observed, expected, axes, build, row_totals=observed.sum(axis=1))

    def siblings(self, earlier: Sequence[Constraint]) -> Iterator[Table]:
        """By chance, the daughters of mothers of one class come in any order."""
        classes, allowed = self._classes, self._allowed(earlier, "sibling")
        mothers, left, right = self._chain(["dominance", "sibling"])
        strata, firsts = numbered(np.append(classes.categories[mothers], 0))
        shape = (len(firsts), classes.size)
        lefts, rights = (tallied(strata[:-1], sisters, shape) for sisters in (left, right))
        observed = tallied(left, right, self._shape)
        expected = (lefts + rights).T @ shares(lefts + rights) / 2
        axes = classes.literals(), classes.literals()
        build = partial(self._ban, relations=["sibling"])
        yield Table(observed * allowed, expected * allowed, axes, build)

    def triples(
        self, earlier: Sequence[Constraint], shapes: Sequence[Sequence[Relation]] = _TRIPLES
    ) -> Iterator[Table]:
        """By chance, the last of three nodes depends on the middle one alone."""
        classes, literals = self._classes, self._classes.literals()
        for relations in shapes:
            chain = np.array(self._chain(relations))
            first, middle, last = chain[:, chain[0] != EDGE]
            if not len(first):
                continue
            rows, firsts = numbered(first * classes.size + middle)
            observed = tallied(rows, last, (len(firsts), classes.size))
            odds = tallied(middle, last, self._shape)[middle[firsts]]
            if relations[0] != relations[1]:
                odds *= self._allowed(earlier, "dominance")[first[firsts]]
            both = Literals(
                np.vstack([literals.matrix[:, node[firsts]] for node in (first, middle)]),
                np.tile(literals.lengths + CHOICE, 2),
                [(place, *meaning) for place in (0, 1) for meaning in literals.meanings],
            )
            expected = observed.sum(axis=1, keepdims=True) * shares(odds)
            build, row_classes = (
                partial(self._triple_ban, relations),
                (first[firsts], middle[firsts]),
            )
            yield Table(observed, expected, (both, literals), build, row_classes=row_classes)

    def _chain(self, relations: Sequence[Relation]) -> list[Array]:
        """The label classes at each position, wherever nodes stand in these relations."""
        tier, nodes = self._projection, [self._daughters]
        for relation in reversed(relations):
            before = (tier.left_sisters() if relation == "sibling" else tier.mothers)[nodes[0]]
            nodes = [column[before >= 0] for column in (before, *nodes)]
        return [self._of_node[column] for column in nodes]

    def _ban(self, *sides: Any, relations: Any = ("dominance",)) -> Constraint:
        positions = tuple(described(side, self._classes.features) for side in sides)
        return on_trees(self._tier, positions, tuple(relations))

    def _root_ban(self, _: object, root: list[Any]) -> Constraint:
        return on_trees(self._tier, (None, described(root, self._classes.features)))

    def _triple_ban(self, relations: Any, pair: list[Any], last: list[Any]) -> Constraint:
        """Each literal of the `pair` begins with the number of its position."""
        first, middle = ([each[1:] for each in pair if each[0] == place] for place in (0, 1))
        return self._ban(first, middle, last, relations=relations)

    def _bans(self, earlier: Sequence[Constraint], relation: Relation) -> Iterator[Constraint]:
        """Those that rule out neighbours on this tier."""
        tier = self._classes.mask(self._tier)
        for ban in plain_bans(earlier, relation, self._classes):
            if (self._classes.mask(ban.tier) <= tier).all():
                yield ban

    def _allowed(self, earlier: Sequence[Constraint], relation: Relation) -> Array:
        allowed = np.ones(self._shape, np.bool_)
        for ban in self._bans(earlier, relation):
            allowed[np.ix_(*map(self._classes.mask, ban.positions))] = False
        return allowed


def plain_bans(
    constraints: Sequence[Constraint], relation: Relation, classes: LabelClasses
) -> Iterator[Constraint]:
    """Those of two nodes in this relation; for one with a variable, one for each value."""
    for ban in constraints:
        is_ban = ban.condition in (None, Agreement(ban.attribute)) and not ban.guards
        if not (is_ban and ban.factor.relations == (relation,) and ban.positions[1]):
            continue
        if not ban.attribute:
            yield ban
            continue
        (first,), (second,) = ban.positions
        values = [feature for feature in classes.features if attribute_of(feature) == ban.attribute]
        for value in values if len(values) > 1 else ():
            rest = tuple(other for other in values if other != value)
            just_this = Description((*first.has, value), first.lacks + rest)
            others = bundles(*(Description((*second.has, v), (*second.lacks, value)) for v in rest))
            yield on_trees(ban.tier, (bundles(just_this), others), relation)


def joined_bounds(one: Constraint, other: Constraint) -> Constraint | None:
    """A lower and an upper bound on the same daughters as one constraint."""
    first, second = one.condition, other.condition
    same = (one.tier, one.factor) == (other.tier, other.factor)
    if not (same and isinstance(first, Count) and isinstance(second, Count)):
        return None
    least = max(first.least, second.least)
    most = min((count.most for count in (first, second) if count.most is not None), default=None)
    return replace(one, condition=Count(least, most)) if most is None or least <= most else None
