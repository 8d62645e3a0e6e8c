"""A label as a series of choices. A slot is a set of features, of which a label has one or none."""

from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from statistics import median
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import log_softmax

from subreg.constraints.bundles import attribute_of, bare_values, entails
from subreg.constraints.classes import Description, bundles
from subreg.constraints.conditions import Agreement
from subreg.constraints.constraint import Constraint
from subreg.core.errors import InputError
from subreg.core.reading import SIDE
from subreg.matching.forests import Forest
from subreg.matching.labels import Labels, Values
from subreg.matching.steps import Array, numbered
from subreg.maxent.fitting import LARGEST_NUMBER, NEAR_OPTIMUM, PAIR_SPREAD, WEIGHT_SPREAD

# So many of the commonest features bear on other choices.
MOST_INPUTS = 200
# Beside features, a choice depends on whether the node is the root, and on its daughters' number.
_SHAPES = 4
# The odds that a label has a second feature of one slot, as no training label has.
_SECOND_VALUE = 1e-4


class Slots(NamedTuple):
    """In the order in which they are filled. Value 0 is none, and the features count from 1."""

    features: tuple[tuple[str, ...], ...]
    inputs: tuple[str, ...]

    @classmethod
    def of(cls, labels: Labels, by_frequency: Sequence[str]) -> "Slots":
        """The values of an attribute share one; so do features of one look that never meet.

        Words come last, since the other features all but settle them, and the side before those.
        """
        groups: dict[Hashable, list[tuple[list[str], set[int]]]] = {}
        for feature in by_frequency:
            slots = groups.setdefault(attribute_of(feature) or _look(feature, labels.mark), [])
            codes = labels.written[feature]
            if not (free := next((slot for slot in slots if slot[1].isdisjoint(codes)), None)):
                slots.append(free := ([], set()))
            free[0].append(feature)
            free[1].update(codes)

        def turn(slot: tuple[str, ...]) -> tuple[bool, ...]:
            attribute, spread = attribute_of(slot[0]), median(len(labels.written[f]) for f in slot)
            return (
                not attribute and spread <= 2 < len(slot) // 10,
                attribute == SIDE,
                bool(attribute),
            )

        found = (tuple(features) for slots in groups.values() for features, _ in slots)
        return cls(tuple(sorted(found, key=turn)), tuple(by_frequency[:MOST_INPUTS]))

    def number_of(self, feature: str) -> int:
        """That of its slot; past the last for a feature that is in none."""
        numbers = range(len(self.features))
        return max((n for n in numbers if self.values_with(n, feature).any()), default=len(numbers))

    def values_with(self, slot: int, feature: str) -> Array:
        """By value, whether a label with it has the feature."""
        return _values_with(self.features[slot], feature)

    def columns(self, slot: int) -> Array:
        """Which of a node's inputs, its mother's and the shapes bear on this slot.

        The mother's value of the same attribute does not. That is left to a constraint.
        """
        earlier = {feature for features in self.features[:slot] for feature in features}
        attribute = attribute_of(self.features[slot][0]) or None
        nodes = [feature in earlier for feature in self.inputs]
        mothers = [attribute_of(feature) != attribute for feature in self.inputs]
        return np.flatnonzero([*nodes, *mothers, *[True] * _SHAPES])

    def target(self, constraint: Constraint) -> tuple[int, Description, str]:
        """The slot at which a violation is complete, what the node has by then, and the feature."""
        is_ban = isinstance(constraint.condition, Agreement | None)
        two = is_ban and constraint.factor.relations == ("dominance",)
        if two and len(constraint.positions[1] or ()) == 1:
            (lower,), attribute = constraint.positions[1], constraint.attribute
            values = (f for slot in self.features for f in slot if attribute_of(f) == attribute)
            last = next(values, "") if attribute else max(lower.has, key=self.number_of, default="")
            rest = lower._replace(has=tuple(f for f in lower.has if f != last))
            slot = self.number_of(last)
            if slot < len(self.features) and all(
                self.number_of(f) < slot for f in rest.has + rest.lacks
            ):
                return slot, rest, last
        raise InputError(
            f"{constraint}: on trees, weighted takes constraints such as `*[a] ◁ [b c]` and "
            "`*[αCase] ◁ [amod -αCase]`, whose lower node is known by features that it has. "
            "`robust` weighs others."
        )


def _look(feature: str, mark: str | None) -> Hashable:
    """It tells parts of speech from relations, and categories from words, in any order."""
    return (feature[0].isupper(), feature[-1] == "+", feature[-1] == "-") if mark else ()


@lru_cache(maxsize=100_000)
def _values_with(slot: tuple[str, ...], feature: str) -> Array:
    return np.array([False, *(entails(written, feature) for written in slot)])


class Choices:
    """One slot's choice at each node of a forest. Nodes that are alike for it share a row."""

    def __init__(self, forest: Forest, slots: Slots, number: int) -> None:
        self.forest, self._slots, self._number = forest, slots, number
        labels, features = forest.labels, slots.features[number]
        # By code and value.
        self._had = np.column_stack([labels.mask(None), *map(labels.written_with, features)])
        self._had[:, 0] = ~self._had[:, 1:].any(axis=1)
        self.values: Array = self._had.argmax(axis=1)[forest.codes]
        self._shapes = np.minimum(forest.whole.daughter_counts(), _SHAPES - 2)
        keys = forest.codes.astype(np.int64) * labels.size + forest.codes[forest.mothers]
        self.rows, self.firsts = numbered((keys * _SHAPES + self._shapes) * (forest.mothers >= 0))
        # For each constraint: each node's case, and by case the values that would violate it.
        self._terms: list[tuple[Array, Array]] = []
        # Whether the last fit came within a standard error of its optimum.
        self.converged = False

    def term(self, ban: Constraint) -> tuple[Array, Array]:
        forest, (_, rest, last) = self.forest, self._slots.target(ban)
        labels = forest.labels
        above = forest.nearest_above(labels.mask(ban.tier))
        applies = (
            labels.mask(ban.positions[0])[forest.codes[above]]
            & labels.mask(bundles(rest))[forest.codes]
        )
        if ban.attribute:
            return applies * self.values[above], self.disagreement
        violating = self._slots.values_with(self._number, last)
        return applies.astype(np.int64), np.outer([False, True], violating)

    @cached_property
    def disagreement(self) -> Array:
        """For the slot of an attribute: by two values, whether they disagree."""
        values = Values([(), *map(bare_values, self._slots.features[self._number])])
        return values.disagree(values.numbers[:, None], values.numbers)

    def add(self, ban: Constraint) -> None:
        self._terms.append(term := self.term(ban))
        self.rows, self.firsts = numbered(self.rows * len(term[1]) + term[0])

    def log_odds(self, local: Array, weights: Array) -> Array:
        """By row and value, the log probability."""
        return self._log_odds(self._inputs(), self._violating(), local, weights)

    def scores(self, local: Array, weights: Array) -> Array:
        """By node. A second value is charged on top, and all are scaled to leave room for that."""
        logs, had = self.log_odds(local, weights), self._had[self.forest.codes[self.firsts]]
        found = (
            (logs * had).sum(axis=1) + (had.sum(axis=1) - 1) * np.log(_SECOND_VALUE) - _SECOND_VALUE
        )
        return np.asarray(found[self.rows] * (self.forest.mothers >= 0))

    def fitted(
        self, local: Array, weights: Array, counts: Array, rounds: int
    ) -> tuple[Array, Array]:
        """The most probable numbers under Gaussian penalties, starting from these."""
        from scipy.optimize import minimize

        inputs, violating = self._inputs(), self._violating()
        sizes = np.bincount(self.rows, counts)[:, None]
        seen = sizes * (np.arange(local.shape[1]) == self.values[self.firsts, None])
        spreads = np.append(np.full(local.size, PAIR_SPREAD), np.full(len(weights), WEIGHT_SPREAD))
        # Each number is scaled by about its standard error.
        scale = (np.append(inputs.T @ seen, np.tensordot(violating, seen, 2)) + 1) ** -0.5

        def split(scaled: Array) -> tuple[Array, Array]:
            numbers = (scaled * scale).clip(-LARGEST_NUMBER, LARGEST_NUMBER)
            return numbers[: local.size].reshape(local.shape), numbers[local.size :]

        def loss(scaled: Array) -> tuple[float, Array]:
            logs, pull = self._log_odds(inputs, violating, *split(scaled)), scaled * scale / spreads
            excess = sizes * np.exp(logs) - seen
            slope = np.append(inputs.T @ excess, -np.tensordot(violating, excess, 2))
            return pull @ pull / 2 - (seen * logs).sum(), (slope + pull / spreads) * scale

        start, options = np.append(local, weights) / scale, {"maxiter": rounds, "ftol": 1e-7}
        result = minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
        self.converged = bool(abs(result.jac).max() < NEAR_OPTIMUM)
        return split(result.x)

    @staticmethod
    def _log_odds(inputs: csr_array, violating: Array, local: Array, weights: Array) -> Array:
        return np.asarray(log_softmax(inputs @ local - np.tensordot(weights, violating, 1), axis=1))

    def _inputs(self) -> csr_array:
        forest, nodes = self.forest, self.firsts
        by_code = csr_array(np.column_stack([*map(forest.labels.written_with, self._slots.inputs)]))
        shapes = np.eye(_SHAPES, dtype=np.bool_)[self._shapes[nodes]]
        shapes[:, -1] = forest.depths[nodes] == 1
        parts = [by_code[forest.codes[each]] for each in (nodes, forest.mothers[nodes])]
        inputs = csr_array(hstack([*parts, csr_array(shapes)]), dtype=np.float64)
        return inputs[:, self._slots.columns(self._number)]

    def _violating(self) -> Array:
        tables = [table[cases[self.firsts]] for cases, table in self._terms]
        return np.array(tables, float).reshape(len(tables), len(self.firsts), self._had.shape[1])
