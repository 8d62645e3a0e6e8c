"""Sources of long-distance bans: agreement, what may not be below what, and counts of movers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, product
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from subreg.constraints.bundles import attribute_of
from subreg.constraints.classes import ANY_LABEL, SymbolClass, bundle_union, bundles, having
from subreg.constraints.conditions import Agreement, Count
from subreg.constraints.constraint import Constraint, on_trees
from subreg.constraints.dependencies import named_value, without
from subreg.constraints.factors import Factor
from subreg.core.reading import SIDE
from subreg.learners.bundles.label_classes import LabelClasses, described
from subreg.learners.bundles.tables import (
    KIND_LENGTH,
    BundleCandidate,
    Prices,
    Source,
    Table,
    no_literals,
    plain_bans,
    shares,
    tallied,
)
from subreg.matching.forests import Forest
from subreg.matching.on_forests import cases_in
from subreg.matching.steps import EDGE, Array, numbered


def distant_agreement(classes: LabelClasses, earlier: Sequence[Constraint]) -> Iterator[Source]:
    for attribute in (name for name in classes.attributes if name != SIDE):
        tied = tied_nodes(attribute, earlier, classes.forest)
        for number, feature in enumerate(classes.common):
            has_values = classes.values(attribute).numbers[classes.matrix[number]].any()
            if has_values and attribute_of(feature) != attribute:
                yield _Agreeing(classes, attribute, number, tied)


def tied_nodes(attribute: str, earlier: Sequence[Constraint], forest: Forest) -> Array:
    """Those whose value an earlier agreement explains. A value needs only one explanation."""
    tied = np.zeros(len(forest.codes), np.bool_)
    for ban in earlier:
        if ban.attributes[1:] == (attribute,):
            tied[cases_in(forest, ban)[:, 1]] = True
    return tied


def chance_disagreements(ban: Constraint, forest: Forest) -> float:
    """If the values that its pairs of nodes have were paired anew.

    If it names the value of one node, the other's is drawn from the pairs with any value there.
    """
    values, numbers = forest.labels.compared(ban.attributes)
    pairs = wider = cases_in(forest, ban)
    if named := named_value(ban):
        place, value = named
        positions = list(ban.positions)
        positions[place] = without(positions[place], value)
        wider = cases_in(forest, replace(ban, factor=Factor.of(positions, ban.factor.relations)))
    one, other = (1, 0) if named and named[0] else (0, 1)
    return values.chance_disagreements(
        numbers[one, forest.codes[pairs[:, one]]], numbers[other, forest.codes[wider[:, other]]]
    )


@dataclass
class _Agreeing:
    """Some nodes agree with the nearest one above that has a feature. Daughters give no credit."""

    classes: LabelClasses
    attribute: str
    # The number of a common feature.
    feature: int
    tied: Array

    def best(self, prices: Prices) -> BundleCandidate | None:
        classes, forest = self.classes, self.classes.forest
        first = having(classes.common[self.feature])
        values = classes.values(self.attribute)
        chances = classes.chance_of_agreeing(self.attribute)
        numbers = values.numbers[classes.of_node]
        above = forest.nearest_above(forest.labels.mask(first))
        nodes = np.flatnonzero((numbers > 0) & (numbers[above] > 0) & (above >= 0))
        one, other = numbers[above[nodes]], numbers[nodes]
        disagreeing = 1 - np.maximum(chances[one], chances[other])
        disagreeing *= ((above != forest.mothers) & ~self.tied)[nodes]
        observed, expected = (
            np.bincount(classes.of_node[nodes], n, classes.size)[None]
            for n in (values.disagree(one, other), disagreeing)
        )

        def build(_: object, meanings: list[tuple[str, bool]]) -> Constraint:
            second = described(meanings, classes.features)
            valued = (having(f) for f in classes.features if attribute_of(f) == self.attribute)
            tier = bundle_union(first, *([second] if meanings else valued))
            return on_trees(tier, (first, second), condition=Agreement(self.attribute))

        axes = no_literals(1), classes.literals(self.attribute, negated=False)
        length = classes.lengths[self.feature] + math.log(len(classes.attributes))
        return Table(observed, expected, axes, build, length).best(prices)

    def set_aside(self, candidate: BundleCandidate) -> None:
        self.tied |= self.classes.mask(candidate.constraint.positions[1])[self.classes.of_node]


class DistantNullModel:
    """By chance, a node has any label that occurs in a like place and breaks no ban there.

    Places are alike if they have the same number among the daughters of mothers of one class. So a
    long-distance ban gets no credit for what is local.
    """

    def __init__(self, classes: LabelClasses, earlier: Sequence[Constraint]) -> None:
        self.classes, forest = classes, classes.forest
        sisters = forest.whole.left_sisters()
        number = (sisters >= 0).astype(np.int64) + ((sisters >= 0) & (sisters[sisters] >= 0))
        categories = classes.categories[classes.of_node[forest.mothers]]
        keys = np.where(forest.mothers < 0, 0, 1 + 3 * categories + number)
        # The nodes of a group have the same odds. At first a group is all the nodes in like places.
        self.groups, firsts = numbered(keys)
        self._seen = tallied(self.groups, classes.of_node, (len(firsts), classes.size))
        self.odds, self._places = shares(self._seen), np.arange(len(firsts))
        # By common feature: the groups where a count allows no second one, the nodes that need one.
        self.capped = np.zeros((len(firsts), len(classes.common)), np.bool_)
        self.demanding = np.zeros((len(keys), len(classes.common)), np.bool_)
        # The blocker and the second position of each ban so far.
        self.found: dict[tuple[int | None, SymbolClass], None] = {}
        on_tiers = [constraint for constraint in earlier if constraint.tier != ANY_LABEL]
        for ban in plain_bans(on_tiers, "dominance", classes):
            self.obey(ban)

    def dominance(self) -> list[Source]:
        blockers = range(len(self.classes.common))
        return [_Below(self, blocker) for blocker in (None, *blockers)]

    def dominance_again(self) -> list[Source]:
        """What is kept out of one place may be kept out of others, as a mover is out of islands."""
        return [_Below(self, *earlier) for earlier in self.found]

    def counts(self) -> list[Source]:
        return [_Counted(self, feature) for feature in range(len(self.classes.common))]

    def _under(self, ban: Constraint) -> Array:
        """Whether each node, if it were on the tier, would be a daughter of the first position."""
        forest = self.classes.forest
        above = forest.nearest_above(forest.labels.mask(ban.tier))
        return np.asarray((above >= 0) & forest.labels.mask(ban.positions[0])[forest.codes[above]])

    def expected(self, ban: Constraint) -> float:
        chances = self.odds @ self.classes.mask(ban.positions[1])
        return float(chances[self.groups[self._under(ban)]].sum())

    def expected_at_a_distance(self, ban: Constraint) -> float:
        """As the search counts: a node that is right below the first position gives no credit."""
        forest = self.classes.forest
        first, second, on_tier = map(forest.labels.mask, (*ban.positions, ban.tier))
        chances = (self.odds @ self.classes.mask(ban.positions[1]))[self.groups]
        above, below, _, adjacent = self.classes.ancestry
        # A first position does not block another, so a node counts once for each above it.
        blocker = forest.nearest_above(on_tier & ~first & ~second)
        is_first = first[forest.codes] & (on_tier[forest.codes] | (forest.mothers < 0))
        reached = is_first[above] & (above >= blocker[below])
        return min(float(chances[below[reached & ~adjacent]].sum()), self.expected(ban))

    def daughters(self, mother: SymbolClass) -> tuple[Array, Array, Array, Array]:
        """By common feature, how many such nodes have it several times below them, and not at all.

        Observed and expected; and then those nodes, and whether each node is below one.
        """
        classes, forest = self.classes, self.classes.forest
        features = classes.matrix[: len(classes.common)].T
        above = forest.nearest_above(forest.labels.mask(mother))
        inside = (above >= 0) & (forest.codes[above] != EDGE)
        is_mother = forest.labels.mask(mother)[forest.codes]
        mothers, rows = np.flatnonzero(is_mother), (is_mother.cumsum() - 1)[above[inside]]
        by_class, by_group = (
            csr_array((np.ones(len(rows), np.float32), (rows, key[inside])), (len(mothers), size))
            for key, size in ((classes.of_node, classes.size), (self.groups, len(self.odds)))
        )
        counts = by_class @ features.astype(np.float32)
        chances = (self.odds @ features).clip(max=1 - 1e-6)
        none = np.exp(by_group @ np.log1p(-chances)) * ~self.demanding[mothers]
        chances *= ~self.capped
        several = 1 - np.exp(by_group @ np.log1p(-chances)) * (
            1 + by_group @ (chances / (1 - chances))
        )
        observed = np.array([(counts > 1).sum(axis=0), (counts == 0).sum(axis=0)])
        expected = np.array([several.sum(axis=0), none.sum(axis=0)])
        return observed, expected, mothers, inside

    def split(self, nodes: Array) -> Array:
        """Give these nodes groups of their own, and say which groups those are."""
        groups, firsts = numbered(2 * self.groups + nodes)
        old, self.groups = self.groups[firsts], groups
        self.odds, self.capped, self._places = self.odds[old], self.capped[old], self._places[old]
        return np.asarray(nodes[firsts])

    def obey(self, ban: Constraint) -> None:
        inside = self.split(self._under(ban))
        self.odds[np.ix_(inside, self.classes.mask(ban.positions[1]))] = 0
        cells = self._places, np.arange(len(inside))
        sizes = csr_array((np.bincount(self.groups).astype(np.float32), cells))
        expected = sizes @ shares(self.odds)
        self.odds = shares(self.odds * (self._seen / np.maximum(expected, 1e-6))[self._places])


@dataclass
class _Below:
    """Nothing in one class is below something in another, unless a blocker stands between."""

    null_model: DistantNullModel
    # The number of a common feature.
    blocker: int | None
    # The second position, if that is to be an earlier ban's.
    second: SymbolClass | None = None

    def best(self, prices: Prices) -> BundleCandidate | None:
        found = filter(None, (table.best(prices) for table in self._tables()))
        # A table counts a node once for each ancestor, which flatters a wide class.
        exact = (
            each._replace(expected=min(each.expected, self.null_model.expected(each.constraint)))
            for each in found
        )
        best = max(exact, key=lambda each: each.score(prices), default=None)
        return self._plainer(best) if best and best.score(prices) > 0 else best

    def set_aside(self, candidate: BundleCandidate) -> None:
        self.null_model.obey(candidate.constraint)
        if not self.second:
            self.null_model.found[self.blocker, candidate.constraint.positions[1]] = None

    @property
    def _blockers(self) -> SymbolClass | None:
        common = self.null_model.classes.common
        return None if self.blocker is None else having(common[self.blocker])

    def _tables(self) -> Iterator[Table]:
        """One with the edge for the first position, and one with a class."""
        classes, null_model, length = self.null_model.classes, self.null_model, 0.0
        above, below, between, adjacent = classes.ancestry
        if self.blocker is not None:
            unblocked, length = (between >> self.blocker & 1) == 0, classes.lengths[self.blocker]
            above, below, adjacent = above[unblocked], below[unblocked], adjacent[unblocked]
        rows, seconds = classes.of_node[above], classes.literals(negated=False)
        observed = tallied(rows, classes.of_node[below], (classes.size, classes.size))
        shape = classes.size, len(null_model.odds)
        by_group = tallied(rows[~adjacent], null_model.groups[below[~adjacent]], shape)
        expected = csr_array(by_group) @ null_model.odds
        if self.second:
            in_second = classes.mask(self.second)
            observed, expected = observed * in_second, expected * in_second
            # A pointer to the earlier ban says all but the first position.
            seconds = no_literals(classes.size)
            length = math.log(len(null_model.found)) - KIND_LENGTH

        def build(first: list[Any] | None, second: list[Any]) -> Constraint:
            upper = None if first is None else described(first, classes.features)
            positions = upper, self.second or described(second, classes.features)
            return on_trees(bundle_union(*positions, self._blockers), positions)

        axes = no_literals(1), seconds
        yield Table(observed[:1], expected[:1], axes, lambda _, second: build(None, second), length)
        observed[EDGE] = expected[EDGE] = 0
        # The first position may leave out the blockers, as "a question with no landing site" does.
        firsts = classes.literals()._replace(max_literals=2)
        firsts = firsts.only([had or having(f) == self._blockers for f, had in firsts.meanings])
        yield Table(observed, expected, (firsts, seconds), build, length)

    def _plainer(self, candidate: BundleCandidate) -> BundleCandidate:
        """With a tier of single features, if one says much the same."""
        ban, classes = candidate.constraint, self.null_model.classes
        choices = (
            [*map(having, at.terms[0].has[::-1]), at] if at and len(at.terms[0].has) > 1 else [at]
            for at in ban.positions
        )
        expected = self.null_model.expected(ban)
        for first, second in product(*choices):
            parts = bundle_union(first, second, self._blockers).terms
            masks = [classes.mask(bundles(part)) for part in parts]
            # A word is on the tier anyway, if its category is.
            needed = [
                not any((m <= other).all() and (m < other).any() for other in masks) for m in masks
            ]
            tier = bundles(*compress(parts, needed))
            if self.null_model.expected(plain := replace(ban, tier=tier)) >= expected - 1:
                return candidate._replace(constraint=plain)
        return candidate


@dataclass
class _Counted:
    """Below a node with one feature, and above the next, at least or at most one has another."""

    null_model: DistantNullModel
    # The number of a common feature.
    mother: int

    def best(self, prices: Prices) -> BundleCandidate | None:
        classes = self.null_model.classes
        mother = having(classes.common[self.mother])
        observed, expected, mothers, inside = self.null_model.daughters(mother)
        of_daughters = classes.lengths[: len(classes.common)]
        lengths = KIND_LENGTH + classes.lengths[self.mother] + of_daughters
        price = min(prices.exception, len(mothers) + 1)
        scores = expected - price * observed - prices.nat * lengths
        scores[:, self.mother] = -np.inf
        lower, feature = divmod(int(scores.round(2).argmax()), len(classes.common))
        daughter = having(classes.common[feature])
        bounds = Count(least=1) if lower else Count(most=1)
        count = on_trees(bundle_union(mother, daughter), (mother, daughter), condition=bounds)
        figures = float(observed[lower, feature]), float(expected[lower, feature]), lengths[feature]
        found = BundleCandidate(count, *figures, (feature, mothers if lower else inside))
        return found if feature != self.mother else None

    def set_aside(self, candidate: BundleCandidate) -> None:
        null_model, (feature, nodes) = self.null_model, candidate.cells
        if candidate.constraint.condition == Count(least=1):
            null_model.demanding[nodes, feature] = True
            return
        # At most one mover is at most one of each word that moves.
        features = null_model.classes.matrix[: len(null_model.classes.common)]
        inside = null_model.split(nodes)
        null_model.capped[np.ix_(inside, ~(features & ~features[feature]).any(axis=1))] = True
