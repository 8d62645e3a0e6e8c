"""The sites at which each filler could have had its gap, and the odds that it chooses each."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from subreg.core.movement.dependencies import Dependency, TreeMovement
from subreg.matching.steps import Array
from subreg.maxent.fitting import WEIGHT_SPREAD, note_unconverged

# The slope of the objective, in standard errors, that may be left if the optimiser gives up.
_NEGLIGIBLE_SLOPE = 0.05


class Site(NamedTuple):
    # Its own, and those of the phrases between it and the landing site.
    features: frozenset[str]
    on_the_way: frozenset[str]
    # How many such phrases there are.
    distance: int
    is_gap: bool


def sites_of(tree: TreeMovement, dependency: Dependency) -> Iterator[Site]:
    """The phrases of the gap's category below the landing site, but for those in the filler."""
    landing, filler, gap, licensee = dependency
    phrases, mothers = tree.phrases, tree.mothers
    ways = {landing: (frozenset[str](), 0)}
    for node in range(landing + 1, len(phrases)):
        if mothers[node] < landing:
            return
        if mothers[node] not in ways or node == filler != gap:
            continue
        way, distance = ways[mothers[node]]
        if phrases[node].category == phrases[gap].category:
            yield Site(phrases[node].features, way, distance, node == gap)
        if tree.has_daughters(node):
            features = tree.obstacles(node, licensee)
            ways[node] = way | features, distance + bool(features)


class Choices:
    """A conditional logit model of the gaps of one licensee."""

    def __init__(self, trees: Sequence[TreeMovement], counts: Array, licensee: str) -> None:
        """Each tree is evidence `counts` times."""
        sites, choices, owners = list[Site](), list[int](), list[int]()
        for number, tree in enumerate(trees):
            for dependency in tree.dependencies:
                if dependency.licensee == licensee:
                    sites += sites_of(tree, dependency)
                    choices += [len(owners)] * (len(sites) - len(choices))
                    owners.append(number)
        self._choices = np.array(choices)
        self._starts = self._choices.searchsorted(np.arange(len(owners)))
        self._is_gap = np.array([site.is_gap for site in sites], float)
        self._tree_counts, self._counts = counts, counts[owners][self._choices]
        self._sites_by_choice = _grouping(self._choices, len(owners))
        self._choices_by_tree = _grouping(np.array(owners), len(trees))
        self.features, self._ways = _incidence([site.on_the_way for site in sites])
        # The columns of the terms. The first, and each that is added, can only lower the odds.
        distances = sparse.csc_array([[float(site.distance)] for site in sites])
        own = _incidence([site.features for site in sites])[1]
        self._terms = sparse.hstack([distances, own], "csr")
        self._upper_bounds = [0.0] + [np.inf] * own.shape[1]
        self._weights = np.zeros(self._terms.shape[1])
        self._crossed = self._by_tree(self._is_gap)
        # By feature: in how many trees a dependency crosses a phrase that has it.
        self.observed: Array = counts @ self._crossed
        self._fit()

    def expected(self) -> Array:
        """In how many trees one would, by the terms so far."""
        return np.asarray(self._tree_counts @ self._by_tree(self._chances(self._weights)[0]))

    def crossing_trees(self, feature: int) -> Array:
        return np.flatnonzero(self._crossed[:, [feature]].toarray())

    def escapes(self, blockers: list[int]) -> Array:
        """By feature: whether it is on the way to some site to which none of these is."""
        is_open = self._ways[:, blockers].sum(axis=1) == 0
        return np.asarray(is_open @ self._ways > 0)

    def add(self, feature: int) -> None:
        """Let the odds of a site fall if this feature is on the way."""
        self._terms = sparse.hstack([self._terms, self._ways[:, [feature]]], "csr")
        self._upper_bounds.append(0.0)
        self._weights = np.append(self._weights, 0.0)
        self._fit()

    def _by_tree(self, chances: Array) -> Any:
        """By tree and feature: the chance that some dependency crosses it."""
        crossing = self._sites_by_choice @ sparse.diags_array(chances) @ self._ways
        with np.errstate(divide="ignore"):
            crossing.data = np.log1p(-crossing.data.clip(0, 1))
        return -(self._choices_by_tree @ crossing).expm1()

    def _chances(self, weights: Array) -> tuple[Array, Array]:
        """Of each site, and their logs."""
        log_odds = self._terms @ weights
        log_odds -= np.maximum.reduceat(log_odds, self._starts)[self._choices]
        log_odds -= np.log(np.add.reduceat(np.exp(log_odds), self._starts))[self._choices]
        return np.exp(log_odds), log_odds

    def _fit(self) -> None:
        """The log probability of the gaps, less a Gaussian penalty on each weight."""
        chosen = self._counts * self._is_gap
        scale = (chosen @ self._terms + 1) ** -0.5

        def loss(scaled: Array) -> tuple[float, Array]:
            weights = scaled * scale
            chances, log_chances = self._chances(weights)
            pull = weights / WEIGHT_SPREAD**2
            slope = (self._counts * chances - chosen) @ self._terms + pull
            return weights @ pull / 2 - chosen @ log_chances, slope * scale

        bounds = [(-np.inf, upper) for upper in self._upper_bounds]
        result = minimize(loss, self._weights / scale, jac=True, method="L-BFGS-B", bounds=bounds)
        if not result.success and abs(result.jac[result.x != 0]).max(initial=0) > _NEGLIGIBLE_SLOPE:
            note_unconverged()
        self._weights = result.x * scale


def _grouping(groups: Array, count: int) -> Any:
    """The matrix that sums the rows of each group."""
    members = np.arange(len(groups))
    return sparse.csr_array((np.ones(len(groups)), (groups, members)), (count, len(groups)))


def _incidence(sets: Sequence[Collection[str]]) -> tuple[list[str], Any]:
    """The different features, and a matrix of which each set has."""
    numbers = {features: number for number, features in enumerate(dict.fromkeys(sets))}
    names = sorted(frozenset[str]().union(*numbers))
    columns = {name: column for column, name in enumerate(names)}
    cells = [(number, columns[name]) for features, number in numbers.items() for name in features]
    places = np.array(cells, int).reshape(-1, 2).T
    different = sparse.csr_array((np.ones(len(cells)), tuple(places)), (len(numbers), len(names)))
    return names, different[np.array([numbers[features] for features in sets])].tocsc()
