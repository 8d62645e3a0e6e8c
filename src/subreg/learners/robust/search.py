"""Bans one at a time, each the one that rules out most of what chance would still produce.

A ban's score is its expected count, less a price for each exception and for each nat of its
description. `docs/results/lexicons.md` has the ablation of each constant.
"""

import math
from collections.abc import Callable, Iterator
from itertools import chain, product
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from subreg.learners.robust.bans import AdoptedBans, CandidateBan
from subreg.learners.robust.blocks import RobustBlocks
from subreg.learners.robust.events import Shape
from subreg.learners.robust.null_model import NullModel
from subreg.learners.search.greedy import LazyGreedy
from subreg.learners.search.vocabulary import CodedClass, CodedTier, Vocabulary
from subreg.matching.steps import EDGE
from subreg.matching.stepwise import Term

# An exception cancels at least so many expected violations, and a nat of description so many.
EXCEPTION_PRICE = 4.0
NAT_PRICE = 2.0
# The least score, as a share of the items. A large lexicon has thousands of real but slight gaps.
LEAST_SCORE = 0.01
# Each nat of a tier's patches, which fit it to one ban, costs about this share of the ban's gain.
TIER_PENALTY = 0.06
# Compounds and loans break a long-distance ban, while a recurring cluster is more likely rare than
# foreign. So bans on neighbours get only this share of the room for exceptions.
LOCAL_ROOM = 1 / 3
# Of the violations that chance would give a long-distance ban, the share that may be observed is
# so many times the share of items that may be exceptions.
LENIENCE = 5.0
# The search of the tiers ends when so many of the best candidates were under the least score.
PATIENCE = 4

_SCORE = attrgetter("score")


class RobustCandidate(NamedTuple):
    score: float
    tier: CodedTier
    shape: Shape
    positions: tuple[CodedClass, ...]

    def bans(self) -> Iterator[CandidateBan]:
        """An edge is a position by itself, so a class that it joins makes two bans."""
        tier, edge = self.tier.members, np.arange(len(self.tier.members)) == EDGE
        length = self.tier.length + sum(position.length for position in self.positions)
        parts = (
            [position.members & tier & ~edge, position.members & edge]
            for position in self.positions
        )
        for masks in product(*parts):
            if all(map(np.any, masks)):
                yield CandidateBan(Term(tier, np.array([masks])), self.shape.sibling, length)


class RobustSearch:
    def __init__(self, vocabulary: Vocabulary, movable: bool, items: int, allowed: int) -> None:
        """It changes tiers if they are `movable`. At most `allowed` items may become exceptions."""
        self._vocabulary, self._items = vocabulary, items
        self._allowed = self._room = allowed
        self._blocks, self._local = RobustBlocks(vocabulary, NAT_PRICE), _local_tiers(vocabulary)
        self._changes = vocabulary.changes() if movable else []
        self._min_score = LEAST_SCORE * items
        # The items for each one that may be an exception; and the price of an exception whose
        # symbols are neighbours, which rises to that and beyond if there are too many.
        self._strict = items / allowed if allowed else 0.0
        self._price = EXCEPTION_PRICE if allowed else math.inf

    def run(
        self, start: Callable[[], AdoptedBans], seeds: list[CodedTier], widths: list[list[Shape]]
    ) -> AdoptedBans:
        """For each width, first the bans on neighbours, and then those on the other tiers."""
        while not self._adds_local(bans := start(), widths[0]):
            self._price = max(2 * self._price, self._strict)
        for shapes in widths:
            for tiers in (self._local, self._local + seeds):
                failures = slight = 0
                for candidate in self._candidates(bans, tiers, shapes):
                    failures += not self._adopted(bans, candidate)
                    slight += candidate.score < self._min_score
                    if failures == self._blocks.breadth or slight == PATIENCE:
                        break
        return bans

    def _adds_local(self, bans: AdoptedBans, shapes: list[Shape]) -> bool:
        """False if they take up more than their share of the room for exceptions."""
        room = math.ceil(self._allowed * LOCAL_ROOM)
        # A ban that skips boundaries implies the one that does not, so it has the first turn.
        turns = [self._local[first:] for first in reversed(range(len(self._local)))]
        for candidate in chain(*(self._candidates(bans, tiers, shapes) for tiers in turns)):
            before = bans.exceptions
            if not self._adopted(bans, candidate) and candidate.score >= self._min_score:
                # It may fit at a higher price, unless that is already too high for any exception.
                return self._price > self._items
            room -= (bans.exceptions - before) * (candidate.tier is self._vocabulary.whole)
            if room < 0:
                return False
        return True

    def _adopted(self, bans: AdoptedBans, candidate: RobustCandidate) -> bool:
        if candidate.score < self._min_score:
            return False
        before = len(bans.findings)
        for finding in map(bans.weighed, candidate.bans()):
            if finding.is_significant and bans.exceptions_with(finding) <= self._allowed:
                bans.add(finding)
        return len(bans.findings) > before

    def _candidates(
        self, bans: AdoptedBans, tiers: list[CodedTier], shapes: list[Shape]
    ) -> Iterator[RobustCandidate]:
        def estimate(seed: tuple[CodedTier, Shape]) -> tuple[float, RobustCandidate]:
            self._room = self._allowed - bans.exceptions
            null_model = bans.null_model if self._is_local(seed[0]) else bans.thinned
            best = self._best(null_model, *seed)
            return best.score, best

        greedy = LazyGreedy(product(tiers, shapes), estimate, 0)
        for (tier, shape), best in greedy:
            before = len(bans.findings)
            found = best if self._is_local(tier) else self._climbed(bans, best)
            if found.score > 0:
                yield found
            if len(bans.findings) > before:
                # A language uses a tier more than once, but not one that is cut to fit a ban.
                patched = self._patch_length(found.tier, found.positions)
                reused = found.tier if patched else self._vocabulary.reused(found.tier)
                greedy.adopt(None if self._is_local(tier) else (reused, shape))

    def _is_local(self, tier: CodedTier) -> bool:
        return any(tier is local for local in self._local)

    def _climbed(self, bans: AdoptedBans, best: RobustCandidate) -> RobustCandidate:
        """Change the tier while that raises the score, then choose the block in all the data."""
        changes = self._changes
        while changes:
            start = best
            changes = sorted(
                changes, key=lambda move: -self._moved(bans.thinned, start, move).score
            )
            for change in changes[: self._blocks.breadth]:
                best = max(best, self._moved(bans.thinned, best, change), key=_SCORE)
            if best is start:
                break
        starts = (best.positions, None)
        in_all = [self._best(bans.null_model, best.tier, best.shape, block) for block in starts]
        best = max(in_all, key=_SCORE)
        # The thinned data cannot settle the closest calls, such as whether a rare vowel harmonises.
        if bans.thinned is not bans.null_model and best.score > 0:
            for change in changes[: self._blocks.breadth]:
                best = max(best, self._moved(bans.null_model, best, change), key=_SCORE)
        return best

    def _moved(
        self, null_model: NullModel, candidate: RobustCandidate, change: CodedClass
    ) -> RobustCandidate:
        tier = self._vocabulary.changed(candidate.tier, change)
        if tier is None:
            return candidate._replace(score=-math.inf)
        return self._best(null_model, tier, candidate.shape, candidate.positions)

    def _best(
        self,
        null_model: NullModel,
        tier: CodedTier,
        shape: Shape,
        start: tuple[CodedClass, ...] | None = None,
    ) -> RobustCandidate:
        scale, local = self._items / null_model.events.items, self._is_local(tier)
        codes, observed, expected = null_model.counts(tier.members, shape)
        near_observed, near_expected = (
            (observed, expected) if tier.members.all() else null_model.adjacent(codes, shape)
        )
        # A price above all that could be gained is as good as an infinite one.
        price = min(self._price, expected.sum() + 1)
        lowest = EXCEPTION_PRICE if self._allowed else price
        gains = expected - lowest * observed
        if local:
            gains -= (price - lowest) * near_observed
        else:
            # Or a tier that skips some rare symbol would get round the price for neighbours.
            gains -= (near_expected - lowest * near_observed).clip(min=0)
        # Many starting tiers could not pay for their description with all their gaps.
        if not start and scale * gains.clip(min=0).sum() <= NAT_PRICE * tier.length:
            return RobustCandidate(-math.inf, tier, shape, ())
        positions, gain = self._blocks.best(scale * gains, codes, start)
        block = np.ix_(*(position.members[codes] for position in positions))
        tables = observed, expected, near_expected
        violations, by_chance, near = (scale * table[block].sum() for table in tables)
        cost = NAT_PRICE * (tier.length + sum(position.length for position in positions))
        too_many = self._strict * violations > near + LENIENCE * (by_chance - near - cost)
        # These are violations, of which an item may have several, so the room is only a guide.
        if not local and (too_many or violations > 2 * self._room):
            return RobustCandidate(-math.inf, tier, shape, positions)
        gain *= math.exp(-TIER_PENALTY * self._patch_length(tier, positions))
        return RobustCandidate(round(gain - cost, 2), tier, shape, positions)

    def _patch_length(self, tier: CodedTier, positions: tuple[CodedClass, ...]) -> float:
        """The length of a natural tier's patches, or of a spelled one's blockers."""
        if tier.base.values is not None:
            return tier.length - tier.base.length
        blockers = tier.base.members & ~np.any([position.members for position in positions], axis=0)
        if not blockers.any():
            return 0.0
        return min(tier.length, self._vocabulary.spelled(blockers, len(blockers) - 1).length)


def _local_tiers(vocabulary: Vocabulary) -> list[CodedTier]:
    """All symbols; and all but the boundaries, which lack the feature that most symbols have."""
    values, whole = vocabulary.values, vocabulary.whole
    specified = (
        values[v] | values["-" + v[1:]] for v in values if v[0] == "+" and "-" + v[1:] in values
    )
    segments = max(specified, key=np.sum, default=whole.members) | vocabulary.edge.members
    if segments[vocabulary.common].all():
        return [whole]
    return [whole, CodedTier(segments, vocabulary.anything._replace(length=2 * whole.length))]
