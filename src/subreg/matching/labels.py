"""Which labels are in a class of bundles, and which values they have."""

from collections.abc import Collection, Sequence
from itertools import product
from typing import Any

import numpy as np

from subreg.constraints.bundles import (
    PLAIN,
    attribute_of,
    bare_values,
    features_of,
    implied_by,
    wordlikeness,
)
from subreg.matching.steps import EDGE, Array


class Values:
    """The values that some labels have for one attribute. A label may have several, or none."""

    def __init__(self, had: Sequence[Collection[str]]) -> None:
        different = sorted({(), *(tuple(sorted(values)) for values in had)})
        numbering = {values: number for number, values in enumerate(different)}
        # For each label, a number that stands for all of its values; 0 if it has none.
        self.numbers: Array = np.array([numbering[tuple(sorted(values))] for values in had])
        self.size = len(different)
        with_value: dict[str, list[int]] = {}
        for values, number in numbering.items():
            for value in values:
                with_value.setdefault(value, []).append(number)
        pairs = {pair for numbers in with_value.values() for pair in product(numbers, repeat=2)}
        self._overlapping = np.array(sorted(pairs), np.int64).reshape(-1, 2).T

    def disagree(self, one: Array, other: Array) -> Array:
        """By their numbers: whether both have a value, and share none."""
        firsts, seconds = self._overlapping
        overlap = np.isin(one * self.size + other, firsts * self.size + seconds)
        return np.asarray((one > 0) & (other > 0) & ~overlap)

    def agreeing(self, amounts: Array) -> Array:
        """By number: the sum of the amounts of the numbers that share a value with it."""
        firsts, seconds = self._overlapping
        return np.bincount(firsts, amounts[seconds], self.size)

    def chance_disagreements(self, numbers: Array, others: Array) -> float:
        """How many of these would disagree, if each were paired with any one of the others."""
        one, other = (np.bincount(each, minlength=self.size) for each in (numbers, others))
        return float(len(numbers) - one @ self.agreeing(other) / max(len(others), 1))


class Labels:
    """Some labels with codes from 1. Code 0 is the edge, which is in no class of labels."""

    def __init__(self, labels: Sequence[str], mark: str | None) -> None:
        self.names, self.mark, self.size = tuple(labels), mark, len(labels) + 1
        self.codes = {label: code for code, label in enumerate(labels, 1)}
        # For each feature, the codes of the labels that are written with it.
        self.written: dict[str, list[int]] = {}
        for label, code in self.codes.items():
            for feature in features_of(label, mark):
                self.written.setdefault(feature, []).append(code)
        # And of those that have it, also through a subtype or as one of several values.
        self.features = dict(self.written)
        for feature, codes in self.written.items() if mark else ():
            for implied in implied_by(feature):
                self.features[implied] = sorted({*self.features.get(implied, ()), *codes})
                if implied in self.written:
                    self.features[implied + PLAIN] = self.written[implied]
        self._masks: dict[frozenset[Any] | None, Array] = {}
        self._values: dict[tuple[str, ...], Values] = {}

    def having(self, feature: str) -> list[int]:
        return self.features.get(feature) or self.written.get(feature.removesuffix(PLAIN), [])

    def written_with(self, feature: str) -> Array:
        """By code."""
        found = np.zeros(self.size, np.bool_)
        found[self.written.get(feature, [])] = True
        return found

    def mask(self, labels: frozenset[Any] | None) -> Array:
        """By code. None is the edge."""
        if labels not in self._masks:
            found = self._masks[labels] = np.zeros(self.size, np.bool_)
            for has, lacks, _ in labels or ():
                counts = np.zeros(self.size, np.int32)
                for feature in has:
                    counts[self.having(feature)] += 1
                for feature in lacks:
                    counts[self.having(feature)] = -1
                found |= counts == len(has)
            found[EDGE] = labels is None
        return self._masks[labels]

    def values(self, attribute: str) -> Values:
        """By code."""
        return self._values_of(attribute)

    def compared(self, attributes: Sequence[str]) -> tuple[Values, Array]:
        """The values of some attributes on one scale, and their numbers by attribute and code."""
        values = self._values_of(*attributes)
        return values, values.numbers.reshape(len(attributes), self.size)

    def _values_of(self, *attributes: str) -> Values:
        if attributes not in self._values:
            had: list[set[str]] = []
            for attribute in attributes:
                by_code: list[set[str]] = [set() for _ in range(self.size)]
                for feature, codes in self.written.items():
                    for code in codes if attribute_of(feature) == attribute else ():
                        by_code[code].update(bare_values(feature))
                had += by_code
            self._values[attributes] = Values(had)
        return self._values[attributes]

    def nameable(self) -> list[str]:
        """The features that a learner may name: one of any that just the same labels have."""
        chosen: dict[tuple[int, ...], str] = {}
        for feature in sorted(self.features, key=wordlikeness):
            if not (attribute_of(feature) and (implied_by(feature) or feature.endswith(PLAIN))):
                chosen.setdefault(tuple(self.features[feature]), feature)
        return list(chosen.values())
