"""Which features lower the odds of a gap below them, and what the evidence says of all others."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from scipy.special import gammaincinv

from subreg.grammars.islands.crossings import BLOCKING_RATIO, Crossings, Status
from subreg.learners.islands.sites import Choices
from subreg.learners.search.greedy import LazyGreedy
from subreg.learners.search.significance import SIGNIFICANCE, Finding, poisson_gain


class Counts(NamedTuple):
    feature: int
    observed: int
    expected: float

    @property
    def ratio_bounds(self) -> tuple[float, float]:
        """Poisson's, on observed over expected. Each holds with 95% confidence."""
        if not self.expected:
            return 0.0, math.inf
        least = gammaincinv(self.observed, SIGNIFICANCE) if self.observed else 0.0
        most = gammaincinv(self.observed + 1, 1 - SIGNIFICANCE)
        return least / self.expected, most / self.expected

    @property
    def is_rare(self) -> bool:
        return self.observed < BLOCKING_RATIO * self.expected


class BlockerSearch:
    """Of the features that are crossed significantly seldom, it takes the strictest first.

    By gain, `NP` would come before the relative clause in it, and any clause before an adverbial
    one, and each would then get the blame for its strict part.
    """

    def __init__(self, choices: Choices, licensee: str) -> None:
        self._choices, self._licensee = choices, licensee
        # Of a feature's description, in nats.
        self._length = math.log(len(choices.features) or 1)
        self._least_gain = self._length - math.log(SIGNIFICANCE)
        self._adopted: dict[int, Counts] = {}
        greedy = LazyGreedy([choices], self._strictest, 0.0)
        for _, counts in greedy:
            self._adopted[counts.feature] = counts
            choices.add(counts.feature)
            greedy.adopt()

    def blockers(self) -> Iterator[Finding[str]]:
        """The exceptions are the numbers of trees."""
        for feature, _, expected in (c for c in self._adopted.values() if c.is_rare):
            exceptions = self._choices.crossing_trees(feature)
            yield Finding(self._choices.features[feature], exceptions, expected, self._length)

    def others(self, tree_count: int) -> Iterator[Crossings]:
        for counts in self._adopted.values():
            if not counts.is_rare:
                yield self._crossings(counts, "disfavoured")
        escapes = self._choices.escapes([c.feature for c in self._adopted.values() if c.is_rare])
        for counts in self._candidates():
            if not escapes[counts.feature]:
                yield self._crossings(counts, "covered")
                continue
            if counts.ratio_bounds[0] >= BLOCKING_RATIO:
                yield self._crossings(counts, "crossed")
                continue
            # At the same rates, the gain grows in step with the treebank.
            gain = poisson_gain(counts.observed, counts.expected) if counts.is_rare else 0
            needed = math.ceil(tree_count * self._least_gain / gain) if gain else None
            yield self._crossings(counts, "undecided", needed)

    def _crossings(self, counts: Counts, status: Status, needed: int | None = None) -> Crossings:
        feature = self._choices.features[counts.feature]
        return Crossings(feature, self._licensee, status, counts.observed, counts.expected, needed)

    def _candidates(self) -> Iterator[Counts]:
        figures = zip(self._choices.observed, self._choices.expected(), strict=True)
        for feature, (observed, expected) in enumerate(figures):
            if feature not in self._adopted:
                yield Counts(feature, round(observed), round(float(expected), 3))

    def _strictest(self, _: Choices) -> tuple[float, Counts] | None:
        scored = (
            (1 / counts.ratio_bounds[1], counts)
            for counts in self._candidates()
            if counts.observed < counts.expected
            and poisson_gain(counts.observed, counts.expected) > self._least_gain
        )
        # Of features on just the same phrases, a category comes before a word.
        names = self._choices.features
        return max(scored, key=lambda s: (s[0], not names[s[1].feature].islower()), default=None)
