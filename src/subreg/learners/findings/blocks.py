"""On one tier, the fullest statement of the pattern that most lacks its expected count."""

from collections.abc import Iterator

import numpy as np

from subreg.learners.search.vocabulary import (
    CHOICE,
    TIER_VALUES,
    CodedClasses,
    CodedTier,
    Vocabulary,
)
from subreg.learners.weighted.blocks import (
    Counts,
    Link,
    WeightedBlocks,
    WeightedCandidate,
    best_of,
)
from subreg.matching.steps import EDGE

# A finding must gain so many times the length of its description. Its score is then above this.
PRICE = 1.5
# In nats. Without it, a short name for part of a pattern would beat a longer one for all of it.
OVERHEAD = 60.0


class FindingBlocks(WeightedBlocks):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(vocabulary)
        self.overhead, self.bonus = OVERHEAD, PRICE * OVERHEAD

    def rough(self, tier: CodedTier, counts: Counts) -> float:
        """About the best score: with classes of one value, and variables over the whole tier."""
        if not self.vocabulary.values:
            return self.best(tier, counts, 1).score
        classes = self.vocabulary.classes(tier.members, 1)
        plain = best_of(
            *self._pairs(tier, classes, counts), *self._privative(tier, classes, counts)
        )
        links, holds = self._links_on(tier)
        tables = self._of_common(tier, classes.rows, counts)[1]
        observed, expected = np.einsum("lij,tij->tl", holds, tables)[:, :, None]
        others = np.array([tier.length + 2 * self.vocabulary.anything.length])
        linked = self._best_block(observed, expected, self._link_lengths[links], others)[0]
        return max(plain.score, linked)

    def best(self, tier: CodedTier, counts: Counts, max_values: int) -> WeightedCandidate:
        best = super().best(tier, counts, max_values)
        if not self.vocabulary.values:
            return best
        classes = self.vocabulary.classes(tier.members, TIER_VALUES)
        widened = (self._widened(c, classes, counts) for c in self._pairs(tier, classes, counts))
        return best_of(best, *self._privative(tier, classes, counts), *widened)

    def _pairs(
        self, tier: CodedTier, classes: CodedClasses, counts: Counts
    ) -> Iterator[WeightedCandidate]:
        for link in (None, self.either_order):
            pair = self._pair(tier, classes, counts, either_order=bool(link))
            yield self.scored(WeightedCandidate(tier, pair, link), counts)

    def _privative(
        self, tier: CodedTier, classes: CodedClasses, counts: Counts
    ) -> Iterator[WeightedCandidate]:
        """A class after the rest of the tier, before it, or either. One name does for both."""
        rows = classes.rows.astype(float)
        after = np.array([(rows @ table.T * (1 - rows)).sum(axis=1) for table in counts])
        before = np.array([(rows @ table * (1 - rows)).sum(axis=1) for table in counts])
        others = np.array([tier.length + 3 * CHOICE])
        # Harmony is in one feature.
        several = np.array([len(values or ()) > 1 for values in classes.values])
        links: list[Link | None] = [None, None, self.either_order]
        for sums, link in zip((after, before, after + before), links, strict=True):
            lengths = np.where(several & bool(link), np.inf, classes.lengths)
            one = classes.one(self._best_block(sums[:1].T, sums[1:].T, lengths, others)[1])
            rest = self.vocabulary.rest(one, tier.members)
            pair = (rest, one) if sums is after else (one, rest)
            yield self.scored(WeightedCandidate(tier, pair, link), counts)

    def _widened(
        self, best: WeightedCandidate, classes: CodedClasses, counts: Counts
    ) -> WeightedCandidate:
        """Add a class or a symbol to a position, as long as one earns its description."""
        if best.variable:
            counts = Counts(*(table + table.T for table in counts))
        on_tier, start = best.tier.members, None
        while best is not start:
            start = best
            for side in (0, 1):
                positions = list(best.positions)
                rows = classes.rows | positions[side].members[on_tier]
                other = positions[1 - side].members[on_tier]
                observed, expected = (rows @ (other @ t if side else t @ other) for t in counts)
                expected[rows[:, EDGE] | (rows @ other if best.variable else False)] = 0
                score, number, _ = self._best_block(
                    observed[:, None], expected[:, None], classes.lengths, np.array([best.length])
                )
                if round(score, 6) > best.score:
                    positions[side] = positions[side].widened(classes.one(number))
                    best = best._replace(positions=tuple(positions), score=round(score, 6))
        return best
