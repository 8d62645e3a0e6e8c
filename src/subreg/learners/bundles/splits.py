"""The conditions under which a pattern has another rate: a decision tree, read as rules.

A split must gain more in likelihood than it takes to name its trait. So the conditions depend on
the data alone, and not on how many exceptions a grammar may have.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import xlogy

from subreg.learners.search.significance import SIGNIFICANCE
from subreg.matching.steps import Array

MAX_CONDITIONS = 4
# So many cases on each side of a split, or one odd sentence would make a condition.
LEAST_SIDE = 6
# Beyond the name of its trait, in nats.
LEAST_GAIN = -math.log(SIGNIFICANCE)

# The number of a trait, and whether the cases have it.
Test = tuple[int, bool]


class Subset(NamedTuple):
    tests: tuple[Test, ...]
    # By case, whether it passes them all.
    cases: Array


class Splitter:
    def __init__(self, traits: csr_array, lengths: Array, outcomes: Array) -> None:
        """`traits` is by case and trait. One that may not be named has an infinite length."""
        self._by_trait, self._lengths, self._outcomes = csr_array(traits.T), lengths, outcomes

    def subsets(self) -> Iterator[Subset]:
        """All the cases, and each side of each split."""
        pending = [Subset((), np.ones(len(self._outcomes), np.bool_))]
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
            others = tuple(other for other in subset.tests if other != test)
            wider = np.all([self._passing(other) for other in others], axis=0)
            cases, hits = (
                np.array([np.count_nonzero(among & part) for part in (wider, subset.cases)])
                for among in (True, self._outcomes == wanted)
            )
            is_purer = hits[1] * cases[0] > hits[0] * cases[1]
            gain = _split_gain(cases[0], hits[0], cases[1], hits[1])
            if not is_purer or gain <= self._lengths[test[0]] / 2:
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
        columns = np.column_stack([subset.cases, subset.cases & self._outcomes]).astype(float)
        (cases, hits), (parts, part_hits) = columns.sum(axis=0), (self._by_trait @ columns).T
        gains = _split_gain(cases, hits, parts, part_hits) - self._lengths
        gains[np.minimum(parts, cases - parts) < LEAST_SIDE] = 0
        best = int(gains.round(3).argmax())
        return best if gains[best] > LEAST_GAIN else -1


def _split_gain(cases: float, hits: float, part: Array, part_hits: Array) -> Array:
    """In nats, how much likelier the outcomes are if a part of the cases has a rate of its own."""
    apart = _log_likelihood(part, part_hits) + _log_likelihood(cases - part, hits - part_hits)
    return np.asarray(apart - _log_likelihood(cases, hits))


def _log_likelihood(cases: Array | float, hits: Array | float) -> Array:
    misses = cases - hits
    return np.asarray(xlogy(hits, hits) + xlogy(misses, misses) - xlogy(cases, cases))
