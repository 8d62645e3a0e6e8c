"""Constraints one at a time: the one that gains most for its description, and then a refit."""

from collections.abc import Iterator
from itertools import combinations
from operator import attrgetter

import numpy as np

from subreg.learners.search.greedy import LazyGreedy
from subreg.learners.search.vocabulary import POSITION_VALUES, TIER_VALUES, CodedClass, CodedTier
from subreg.learners.weighted.blocks import Counts, WeightedBlocks, WeightedCandidate
from subreg.matching.kernels.counts import tier_counts
from subreg.matching.steps import EDGE
from subreg.maxent.fitting import Fit

_SCORE = attrgetter("score")


class WeightedSearch:
    def __init__(self, fit: Fit, blocks: WeightedBlocks, price: float) -> None:
        """A constraint must gain `price` times the length of its description."""
        self._price = price
        self._fit, self._blocks, self._vocabulary = fit, blocks, blocks.vocabulary

    def candidates(
        self, seeds: list[tuple[CodedTier, int]], movable: bool
    ) -> Iterator[WeightedCandidate]:
        """From tiers, each with a width. Add each candidate to the fit before taking the next."""
        if not seeds:
            return
        self._odds, greedy = self._fit.odds(), LazyGreedy(seeds, self._estimate, self._price)
        for (tier, width), _ in greedy:
            if (found := self._climbed(tier, width, movable)).score > self._price:
                yield found
                self._odds = self._fit.odds()
                greedy.adopt(None if found.tier is tier else (found.tier, width))

    def _estimate(self, seed: tuple[CodedTier, int]) -> tuple[float, None]:
        return self._blocks.best(seed[0], self._counts(*seed), TIER_VALUES).score, None

    def _climbed(self, tier: CodedTier, width: int, movable: bool) -> WeightedCandidate:
        """Change the tier, as long as a change earns its description."""
        best = self._blocks.best(tier, self._counts(tier, width), POSITION_VALUES)
        while movable:
            start = best
            moves = [
                (self._moved(best, change).score, change) for change in self._vocabulary.changes()
            ]
            for score, change in sorted(moves, key=lambda move: -move[0]):
                if score > start.score:
                    best = max(best, self._moved(best, change), key=_SCORE)
            if best is start:
                break
            again = self._blocks.best(best.tier, self._counts(best.tier, width), POSITION_VALUES)
            best = max(again, best, key=_SCORE)
        return best

    def _moved(self, candidate: WeightedCandidate, change: CodedClass) -> WeightedCandidate:
        tier, positions = self._vocabulary.changed(candidate.tier, change), candidate.positions
        if tier is None:
            return candidate._replace(score=0.0)
        size = int(tier.members.sum()) - 1
        counts, found = self._counts(tier, len(positions)), []
        spelled = [n for n, position in enumerate(positions) if position.values is None]
        # A new symbol may join any of the sets that are spelled out.
        joining = 0 if self._vocabulary.values else len(spelled)
        for joined in (each for n in range(joining + 1) for each in combinations(spelled, n)):
            moved = list(positions)
            for n in spelled:
                members = (positions[n].members | change.members & (n in joined)) & tier.members
                moved[n] = self._vocabulary.spelled(members, size)
            found.append(candidate._replace(tier=tier, positions=tuple(moved)))
        return max((self._blocks.scored(each, counts) for each in found), key=_SCORE)

    def _counts(self, tier: CodedTier, width: int) -> Counts:
        states, odds, members = self._fit.states, self._odds, tier.members
        rows, places = states.steps.on_tier(members, width - 1)
        size = int(members.sum())
        observed, expected = np.zeros((2, size ** (width - 1), size))
        tier_counts(
            rows, places, *states.in_order, *states.grouped[1:3], odds.totals,
            odds.local.compress(members, axis=1), odds.distant.compress(members, axis=1),
            observed, expected,
        )  # fmt: skip
        shape = (size,) * width
        observed, expected = observed.reshape(shape), expected.reshape(shape)
        if not members.all():
            # Else most constraints would be about how long words are. So only the choice among the
            # tier's symbols counts: not the edges, nor whether one of its symbols comes at all.
            for table in (observed, expected):
                table[EDGE] = table[..., EDGE] = 0
            shares = observed.sum(-1, keepdims=True) / (expected.sum(-1, keepdims=True) + 1e-9)
            expected *= np.minimum(shares, 1)
        return Counts(observed, expected)
