"""Constraints one at a time: the one that gains most for its description, and then a refit."""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from subreg.learners.search.greedy import LazyGreedy
from subreg.learners.search.vocabulary import POSITION_VALUES, CodedClass, CodedTier
from subreg.learners.weighted.blocks import Counts, WeightedBlocks, WeightedCandidate, best_of
from subreg.matching.kernels.counts import tier_counts
from subreg.matching.steps import EDGE
from subreg.maxent.fitting import Fit
from subreg.maxent.states import Odds, States

# A tier to start from, and the width of the factors on it.
Seed = tuple[CodedTier, int]


def worthwhile_terms(
    fit: Fit, blocks: WeightedBlocks, price: float, seeds: list[Seed], movable: bool
) -> Iterator[WeightedCandidate]:
    """Those that gain `price` times their length. Add each to the fit before taking the next."""
    if not seeds:
        return
    odds = fit.odds()
    search = TierSearch(
        blocks,
        lambda tier, width: _choices(fit.states, odds, tier, width),
        lambda _: blocks.vocabulary.changes(),
    )

    def scored(seed: Seed) -> tuple[float, WeightedCandidate]:
        best = search.best_on(*seed)
        return best.score, best

    greedy = LazyGreedy(seeds, scored, price)
    for (tier, width), start in greedy:
        found = search.climbed(start) if movable else start
        yield found
        odds = fit.odds()
        greedy.adopt(None if found.tier is tier else (found.tier, width))


class TierSearch:
    def __init__(
        self,
        blocks: WeightedBlocks,
        counts: Callable[[CodedTier, int], Counts],
        changes: Callable[[CodedTier], list[CodedClass]],
    ) -> None:
        """`counts` has a tier's factors of some width, under the null model as it stands.

        `changes` has what may be put on a tier or taken off it.
        """
        self._blocks, self._vocabulary = blocks, blocks.vocabulary
        self._counts, self._changes = counts, changes

    def best_on(self, tier: CodedTier, width: int = 2) -> WeightedCandidate:
        return self._blocks.best(tier, self._counts(tier, width), POSITION_VALUES)

    def climbed(self, best: WeightedCandidate) -> WeightedCandidate:
        """Change the tier and then the positions, as long as a change earns its description."""
        while (moved := self.moved_on(best)) is not best:
            best = best_of(self.best_on(moved.tier, len(best.positions)), moved)
        return best

    def moved_on(self, start: WeightedCandidate) -> WeightedCandidate:
        """With each change to its tier that earns its description, the best first."""
        moves = [(self._moved(start, change).score, change) for change in self._changes(start.tier)]
        best = start
        for score, change in sorted(moves, key=lambda move: -move[0]):
            if score > start.score:
                best = best_of(best, self._moved(best, change))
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
        return best_of(*(self._blocks.scored(each, counts) for each in found))


def counts_on(states: States, odds: Odds, tier: CodedTier, width: int) -> Counts:
    rows, places = states.steps.on_tier(tier.members, width - 1)
    size = int(tier.members.sum())
    observed, expected = np.zeros((2, size ** (width - 1), size))
    tier_counts(
        rows, places, *states.in_order, *states.grouped[1:3], odds.totals,
        odds.local.compress(tier.members, axis=1), odds.distant.compress(tier.members, axis=1),
        observed, expected,
    )  # fmt: skip
    return Counts(observed.reshape((size,) * width), expected.reshape((size,) * width))


def _choices(states: States, odds: Odds, tier: CodedTier, width: int) -> Counts:
    observed, expected = counts_on(states, odds, tier, width)
    if not tier.members.all():
        # Else most constraints would be about how long words are. So only the choice among the
        # tier's symbols counts: not the edges, nor whether one of its symbols comes at all.
        for table in (observed, expected):
            table[EDGE] = table[..., EDGE] = 0
        shares = observed.sum(-1, keepdims=True) / (expected.sum(-1, keepdims=True) + 1e-9)
        expected *= np.minimum(shares, 1)
    return Counts(observed, expected)
