"""The conditions under which a pattern has another rate: a decision tree, read as rules.

A split must gain more in likelihood than it takes to name its trait. So the conditions depend on
the data alone, and not on how many exceptions a grammar may have.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy

from subreg.learners.search.significance import SIGNIFICANCE
from subreg.matching.steps import Array

MAX_CONDITIONS = 4
# Beyond the name of its trait, in nats.
LEAST_GAIN = -math.log(SIGNIFICANCE)

# The number of a trait, and whether the cases have it.
Test = tuple[int, bool]


class Subset(NamedTuple):
    tests: tuple[Test, ...]
    # By case, whether it passes them all.
    cases: Array


class Splitter:
    def __init__(self, traits: csr_array, lengths: Array, outcomes: Array, trees: Array) -> None:
        """`traits` is by case and trait. One that may not be named has an infinite length.

        The cases of one tree with one outcome count as one, so that one odd list is no condition.
        """
        self._by_trait, self._lengths, self._outcomes = csr_array(traits.T), lengths, outcomes
        alike = 2 * trees + outcomes
        self._weights = 1 / np.bincount(alike)[alike]

    def subset(self, tests: Iterable[Test]) -> Subset:
        tests, cases = tuple(tests), np.ones(len(self._outcomes), np.bool_)
        for test in tests:
            cases &= self._passing(test)
        return Subset(tests, cases)

    def subsets(self, *given: Test) -> Iterator[Subset]:
        """All the cases that pass the `given` tests, and each side of each split."""
        pending = [self.subset(given)]
        for subset in pending:
            yield subset
            if len(subset.tests) < MAX_CONDITIONS and (trait := self._best_split(subset)) >= 0:
                pending += [
                    Subset((*subset.tests, test), subset.cases & self._passing(test))
                    for test in ((trait, True), (trait, False))
                ]

    def pruned(self, subset: Subset, wanted: bool) -> Subset:
        """Less each test that later ones made needless for the `wanted` outcome, as in C4.5."""
        for test in subset.tests[:-1]:
            others, wider = self.subset(other for other in subset.tests if other != test)
            cases, hits = (
                np.array([self._weights @ (among & part) for part in (wider, subset.cases)])
                for among in (True, self._outcomes == wanted)
            )
            is_purer = hits[1] * cases[0] > hits[0] * cases[1]
            gain = _split_gain(cases[0], hits[0], cases[1], hits[1])
            is_given = math.isinf(length := self._lengths[test[0]])
            if not is_given and (not is_purer or gain <= length / 2):
                subset = Subset(others, wider)
        return subset

    def _passing(self, test: Test) -> Array:
        trait, had = test
        start, end = self._by_trait.indptr[trait : trait + 2]
        passing = np.full(len(self._outcomes), not had)
        passing[self._by_trait.indices[start:end]] = had
        return passing

    def _best_split(self, subset: Subset) -> int:
        """The trait that pays best for its name, or -1 if none does."""
        counted = self._weights * subset.cases
        columns = np.column_stack([counted, counted * self._outcomes])
        (cases, hits), (parts, part_hits) = columns.sum(axis=0), (self._by_trait @ columns).T
        gains = _split_gain(cases, hits, parts, part_hits) - self._lengths
        best = int(gains.round(3).argmax())
        return best if gains[best] > LEAST_GAIN else -1


def _split_gain(cases: float, hits: float, part: Array, part_hits: Array) -> Array:
    """In nats, how much likelier the outcomes are if a part of the cases has a rate of its own."""
    apart = _log_likelihood(part, part_hits) + _log_likelihood(cases - part, hits - part_hits)
    return np.asarray(apart - _log_likelihood(cases, hits))


def _log_likelihood(cases: Array | float, hits: Array | float) -> Array:
    # Sums of fractions may fall just below zero.
    hits, misses = np.maximum(hits, 0), np.maximum(cases - hits, 0)
    cases = hits + misses
    return np.asarray(xlogy(hits, hits) + xlogy(misses, misses) - xlogy(cases, cases))
