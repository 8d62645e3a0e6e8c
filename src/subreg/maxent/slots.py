"""A label as a series of choices. A slot is a set of features, of which a label has one or none.

A mother is complete before her daughters are begun. They fill one slot from left to right, and
then the next.
"""

import math
from collections.abc import Hashable, Sequence
from functools import lru_cache
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import block_diag, csr_array, eye_array, hstack

from subreg.constraints.bundles import attribute_of, bare_values, entails
from subreg.constraints.classes import ANY_LABEL
from subreg.constraints.conditions import Agreement
from subreg.constraints.constraint import Constraint
from subreg.constraints.dependencies import CASE, named_value, without
from subreg.constraints.relations import Relation
from subreg.core.errors import InputError
from subreg.core.reading import SIDE
from subreg.matching.forests import Forest
from subreg.matching.labels import Labels, Values
from subreg.matching.steps import Array, different_rows, numbered
from subreg.maxent.fitting import LARGEST_NUMBER, NEAR_OPTIMUM, WEIGHT_SPREAD

# So many of the commonest features bear on other choices.
MOST_INPUTS = 200
# The standard deviation of the Gaussian penalty on each number of the local part.
LOCAL_SPREAD = 1.0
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

        Words come last, since the other features all but settle them. The side and the case
        are the first attributes, since they decide what agrees with what.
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
                bool(attribute),
                attribute != SIDE,
                attribute != CASE,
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

    def slot_of(self, attribute: str) -> int:
        """The first that has its values; past the last if none has."""
        attributes = [attribute_of(features[0]) for features in self.features]
        return [*attributes, attribute].index(attribute)

    def turns(self, relation: Relation, agreement: Agreement) -> tuple[int, int]:
        """For each node of an agreement: its other features must be in slots before this one."""
        first, second = self.slot_of(agreement.attribute), self.slot_of(agreement.other)
        if relation == "dominance":
            return len(self.features), second
        return max(first, second), max(first, second)

    def takes(self, constraint: Constraint) -> bool:
        return self._completing(constraint) < len(self.features)

    def target(self, constraint: Constraint) -> int:
        """The slot at which a violation is complete."""
        if (slot := self._completing(constraint)) < len(self.features):
            return slot
        raise InputError(
            f"{constraint}: on trees, weighted takes constraints such as `*[a] ◁ [b c]`, "
            "`*[αCase] ◁ [amod -αCase]` and `*[nsubj αNumber] ↔ [AUX -αNumber] on []`, with no "
            "`if` or `unless`, whose nodes are known by features that they have. `robust` weighs "
            "others."
        )

    def _completing(self, ban: Constraint) -> int:
        """Past the last slot if there is none, or if a violation would depend on a later choice."""
        condition, relations, none = ban.condition, ban.factor.relations, len(self.features)
        if ban.guards or len(relations) != 1 or len(ban.positions[1] or ()) != 1:
            return none
        if condition is None and relations == ("dominance",):
            slot = self.number_of(last := self.last_of(ban.positions[1]))
            settled = [without(ban.positions[1], last)]
        elif isinstance(condition, Agreement) and none not in map(self.slot_of, ban.attributes):
            slot = self.turns(relations[0], condition)[1]
            if relations == ("dominance",):
                settled = [_but_for_value(ban, 1)[0]]
            elif relations == ("sisterhood",) and ban.tier == ANY_LABEL:
                settled = [_but_for_value(ban, place)[0] for place in (0, 1)]
            else:
                return none
        else:
            return none
        return slot if all(self._precedes(position, slot) for position in settled) else none

    def last_of(self, position: Any) -> str:
        """The feature of its description that is chosen last."""
        return max(position.terms[0].has, key=self.number_of, default="")

    def _precedes(self, position: Any, slot: int) -> bool:
        named = (feature for term in position.terms for feature in (*term.has, *term.lacks))
        return all(self.number_of(feature) < slot for feature in named)


def _but_for_value(agreement: Constraint, place: int) -> tuple[Any, str]:
    """A position, less the value that it names of its own attribute; and that value, if any."""
    named = named_value(agreement)
    value = named[1] if named and named[0] == place else ""
    return without(agreement.positions[place], value), value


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
        labels = forest.labels
        # By code and value.
        self._had = _had(labels, slots.features[number])
        self.values: Array = self._had.argmax(axis=1)[forest.codes]
        shapes = np.minimum(forest.whole.daughter_counts(), _SHAPES - 2)
        by_code = np.column_stack([*map(labels.written_with, slots.inputs)])
        columns, size = slots.columns(number), len(slots.inputs)
        of_node, of_mother = (columns[columns // size == part] % size for part in (0, 1))
        # The three parts of the inputs: each one's different rows, and which each node has.
        parts = [
            (different_rows(np.column_stack([labels.mask(None), by_code[:, used]])), codes)
            for used, codes in ((of_node, forest.codes), (of_mother, forest.codes[forest.mothers]))
        ]
        self._parts = [(csr_array(rows[:, 1:]), kinds[codes]) for (rows, kinds), codes in parts]
        of_shapes = np.tile(np.eye(_SHAPES - 1, _SHAPES, dtype=np.bool_), (2, 1))
        of_shapes[_SHAPES - 1 :, -1] = True
        self._parts.append((csr_array(of_shapes), shapes + (_SHAPES - 1) * (forest.depths == 1)))
        self.rows = np.zeros(len(forest.codes), np.int64)
        for table, kinds in self._parts:
            self.rows, self.firsts = numbered(self.rows * table.shape[0] + kinds)
        # For each constraint: each node's case, and by case the values that would violate it.
        self._terms: list[tuple[Array, Array]] = []
        # Whether the last fit came within a standard error of its optimum.
        self.converged = False

    def term(self, ban: Constraint) -> tuple[Array, Array]:
        if ban.factor.relation == "sisterhood":
            return self._among_sisters(ban)
        forest, labels, (upper, lower) = self.forest, self.forest.labels, ban.positions
        above = forest.codes[forest.nearest_above(labels.mask(ban.tier))]
        if ban.attribute:
            (fits, chosen), (values, table) = self._choosing(ban, 1), self._against(ban.attribute)
            return (labels.mask(upper)[above] & fits) * values[above], table & chosen
        last = self._slots.last_of(lower)
        applies = labels.mask(upper)[above] & labels.mask(without(lower, last))[forest.codes]
        violating = self._slots.values_with(self._number, last)
        return applies.astype(np.int64), np.outer([False, True], violating)

    def _choosing(self, agreement: Constraint, place: int) -> tuple[Array, Array | bool]:
        """The nodes that may still come to stand in this position, and with which values."""
        position, value = _but_for_value(agreement, place)
        chosen = self._slots.values_with(self._number, value) if value else True
        return self.forest.labels.mask(position)[self.forest.codes], chosen

    def _against(self, attribute: str) -> tuple[Array, Array]:
        """By code, its value of this attribute; and by that, which of this slot's disagree."""
        theirs = self._slots.features[self._slots.slot_of(attribute)]
        table = disagreement(theirs, self._slots.features[self._number])
        return _had(self.forest.labels, theirs).argmax(axis=1), table

    def _among_sisters(self, ban: Constraint) -> tuple[Array, Array]:
        """Of two that disagree, the one that chooses later is at fault."""
        forest = self.forest
        fitting = [forest.labels.mask(position)[forest.codes] for position in ban.positions]
        choosing = [self._choosing(ban, place) for place in (0, 1)]
        nodes = np.flatnonzero(choosing[0][0] | choosing[1][0])
        nodes = nodes[forest.mothers[nodes].argsort(kind="stable")]
        mothers = forest.mothers[nodes]
        starts, ends = mothers.searchsorted(mothers), mothers.searchsorted(mothers, "right")
        violating = np.zeros((len(nodes) + 1, self._had.shape[1]), np.bool_)
        slots = list(map(self._slots.slot_of, ban.attributes))
        for place in (place for place in (0, 1) if slots[place] == self._number):
            values, table = self._against(ban.attributes[1 - place])
            ruled_out = table[values[forest.codes[nodes]] * fitting[1 - place][nodes]]
            sums = np.pad(ruled_out.cumsum(axis=0), ((1, 0), (0, 0)))
            before = sums[:-1] if slots[0] == slots[1] else sums[ends] - ruled_out
            fits, chosen = choosing[place]
            violating[1:] |= (before > sums[starts]) & fits[nodes, None] & chosen
        table, kinds = different_rows(violating)
        cases = np.full(len(forest.codes), kinds[0])
        cases[nodes] = kinds[1:]
        return cases, table

    def add(self, ban: Constraint) -> None:
        self._terms.append(term := self.term(ban))
        self.rows, self.firsts = numbered(self.rows * len(term[1]) + term[0])

    def log_odds(self, local: Array, weights: Array) -> Array:
        """By row and value, the log probability."""
        return self._design().log_odds(local, weights).T

    def scores(self, local: Array, weights: Array) -> Array:
        """By node. A second value is charged on top, and all are scaled to leave room for that."""
        logs, had = self.log_odds(local, weights)[self.rows], self._had[self.forest.codes]
        found = (
            (logs * had).sum(axis=1) + (had.sum(axis=1) - 1) * np.log(_SECOND_VALUE) - _SECOND_VALUE
        )
        return np.asarray(found * (self.forest.mothers >= 0))

    def fitted(
        self, local: Array, weights: Array, counts: Array, rounds: int
    ) -> tuple[Array, Array]:
        """The most probable numbers under Gaussian penalties, starting from these."""
        from scipy.optimize import minimize

        design, shape = self._design(), (local.shape[1], len(self.firsts))
        cells = self.values * shape[1] + self.rows
        seen = np.bincount(cells, counts, math.prod(shape)).reshape(shape)
        sizes, observed = seen.sum(axis=0), design.totals(seen)
        spreads = np.append(np.full(local.size, LOCAL_SPREAD), np.full(len(weights), WEIGHT_SPREAD))
        # Each number is scaled by about its standard error.
        scale = (abs(observed) + 1) ** -0.5

        def split(scaled: Array) -> tuple[Array, Array]:
            numbers = (scaled * scale).clip(-LARGEST_NUMBER, LARGEST_NUMBER)
            return numbers[: local.size].reshape(local.shape), numbers[local.size :]

        def loss(scaled: Array) -> tuple[float, Array]:
            logits, pull = design.logits(*split(scaled)), scaled * scale / spreads
            odds = np.exp(logits)
            sums = odds.sum(axis=0)
            slope = design.totals(odds * (sizes / sums)) - observed
            likelihood = np.vdot(seen, logits) - sizes @ np.log(sums)
            return pull @ pull / 2 - likelihood, (slope + pull / spreads) * scale

        start, options = np.append(local, weights) / scale, {"maxiter": rounds, "ftol": 1e-7}
        result = minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
        self.converged = bool(abs(result.jac).max() < NEAR_OPTIMUM)
        return split(result.x)

    def _design(self) -> "_Design":
        firsts, width = self.firsts, self._had.shape[1]
        tables = [table[cases[firsts]].T.ravel() for cases, table in self._terms]
        violating = np.array(tables, np.bool_).reshape(len(tables), width * len(firsts))
        return _Design([(table, kinds[firsts]) for table, kinds in self._parts], violating)


class _Design:
    """What bears on each row's choice. Its tables are by value and row, which sums fastest."""

    def __init__(self, parts: Sequence[tuple[csr_array, Array]], violating: Array) -> None:
        """Each part of the inputs has far fewer different rows than all have together."""
        self._inputs = csr_array(block_diag([table for table, _ in parts]), dtype=np.float64)
        chosen = [eye_array(table.shape[0], format="csr")[kinds] for table, kinds in parts]
        self._kinds = csr_array(hstack(chosen))
        self._violating = csr_array(violating, dtype=np.float64)
        self._transposed = self._inputs.T, self._kinds.T, self._violating.T

    def logits(self, local: Array, weights: Array) -> Array:
        """The highest of each row is 0."""
        logits = np.ascontiguousarray((self._kinds @ (self._inputs @ local)).T)
        if len(weights):
            logits -= (self._transposed[2] @ weights).reshape(logits.shape)
        logits -= logits.max(axis=0)
        return logits

    def log_odds(self, local: Array, weights: Array) -> Array:
        logits = self.logits(local, weights)
        return np.asarray(logits - np.log(np.exp(logits).sum(axis=0)))

    def totals(self, counts: Array) -> Array:
        """For each local number and then each weight, its part in the logits of so many choices."""
        inputs, kinds, _ = self._transposed
        return np.append(inputs @ (kinds @ counts.T), -(self._violating @ counts.ravel()))


def _had(labels: Labels, features: Sequence[str]) -> Array:
    """By code and value."""
    had = np.column_stack([labels.mask(None), *map(labels.written_with, features)])
    had[:, 0] = ~had[:, 1:].any(axis=1)
    return had


@lru_cache(maxsize=1_000)
def disagreement(slot: tuple[str, ...], other: tuple[str, ...]) -> Array:
    """For the slots of two attributes: by a value of each, whether they disagree."""
    values = Values([(), *map(bare_values, slot), (), *map(bare_values, other)])
    return values.disagree(values.numbers[: len(slot) + 1, None], values.numbers[len(slot) + 1 :])
