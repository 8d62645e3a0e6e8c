"""Bans one at a time, each the one that rules out most of what chance would still produce.

A ban's score is its expected count, less a price for each exception and for each nat of its
description. `docs/results/lexicons.md` has the ablation of each constant.
"""

import math
from collections.abc import Callable, Iterator
from itertools import product
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from subreg.learners.robust.bans import Ban, Bans
from subreg.learners.robust.blocks import Blocks
from subreg.learners.robust.chance import Chance
from subreg.learners.robust.events import Shape
from subreg.learners.search.greedy import LazyGreedy
from subreg.learners.search.vocabulary import Class, Tier, Vocabulary
from subreg.matching.steps import EDGE
from subreg.matching.stepwise import Term

# An exception cancels at least so many expected violations, and a nat of description so many.
EXCEPTION_PRICE = 4.0
NAT_PRICE = 2.0
# The least score, as a share of the items. A large lexicon has thousands of real but slight gaps.
LEAST_SCORE = 0.01
# Each nat by which a tier is tailored to its ban costs about this share of the ban's gain.
TAILORING = 0.06
# Compounds and loans break a long-distance ban, while a recurring cluster is more likely rare than
# foreign. So bans on neighbours get only this share of the room for exceptions.
LOCAL_ROOM = 1 / 3
# Of the violations that chance would give a long-distance ban, the share that may be observed is
# so many times the share of items that may be exceptions.
LENIENCE = 5.0

_SCORE = attrgetter("score")


class Candidate(NamedTuple):
    score: float
    tier: Tier
    shape: Shape
    positions: tuple[Class, ...]

    def bans(self) -> Iterator[Ban]:
        """An edge is a position by itself, so a class that it joins makes two bans."""
        tier, edge = self.tier.members, np.arange(len(self.tier.members)) == EDGE
        length = self.tier.length + sum(own.length for own in self.positions)
        parts = ([own.members & tier & ~edge, own.members & edge] for own in self.positions)
        for masks in product(*parts):
            if all(map(np.any, masks)):
                yield Ban(Term(tier, np.array([masks])), self.shape.sibling, length)


class RobustSearch:
    def __init__(self, vocabulary: Vocabulary, movable: bool, items: int, allowed: int) -> None:
        """It changes tiers if they are `movable`. At most `allowed` items may become exceptions."""
        self._vocabulary, self._items = vocabulary, items
        self._allowed = self._room = allowed
        self._blocks, self._local = Blocks(vocabulary, NAT_PRICE), _local_tiers(vocabulary)
        self._changes = vocabulary.changes() if movable else []
        self._least_score = LEAST_SCORE * items
        # The items for each one that may be an exception; and the price of an exception whose
        # symbols are neighbours, which rises to that and beyond if there are too many.
        self._strict = items / allowed if allowed else 0.0
        self._price = EXCEPTION_PRICE if allowed else math.inf

    def run(self, start: Callable[[], Bans], seeds: list[Tier], widths: list[list[Shape]]) -> Bans:
        """For each width, first the bans on neighbours, and then those on the other tiers."""
        while not self._adds_local(bans := start(), widths[0]):
            self._price = max(2 * self._price, self._strict)
        for shapes in widths:
            for tiers in (self._local, self._local + seeds):
                failures = 0
                for candidate in self._candidates(bans, tiers, shapes):
                    failures += not self._adopted(bans, candidate)
                    if failures == self._blocks.breadth:
                        break
        return bans

    def _adds_local(self, bans: Bans, shapes: list[Shape]) -> bool:
        """False if they take up more than their share of the room for exceptions."""
        room = math.ceil(self._allowed * LOCAL_ROOM)
        for candidate in self._candidates(bans, self._local, shapes):
            before = bans.exceptions
            if not self._adopted(bans, candidate) and candidate.score >= self._least_score:
                # It may fit at a higher price, unless that is already too high for any exception.
                return self._price > self._items
            room -= (bans.exceptions - before) * (candidate.tier is self._vocabulary.whole)
            if room < 0:
                return False
        return True

    def _adopted(self, bans: Bans, candidate: Candidate) -> bool:
        if candidate.score < self._least_score:
            return False
        before = len(bans.findings)
        for finding in map(bans.weighed, candidate.bans()):
            if finding.is_significant and bans.exceptions_with(finding) <= self._allowed:
                bans.add(finding)
        return len(bans.findings) > before

    def _candidates(
        self, bans: Bans, tiers: list[Tier], shapes: list[Shape]
    ) -> Iterator[Candidate]:
        def estimate(seed: tuple[Tier, Shape]) -> tuple[float, None]:
            self._room = self._allowed - bans.exceptions
            chance = bans.chance if self._is_local(seed[0]) else bans.rough
            return self._best(chance, *seed).score, None

        greedy = LazyGreedy(product(tiers, shapes), estimate, 0)
        for (tier, shape), _ in greedy:
            before, found = len(bans.findings), self._climbed(bans, tier, shape)
            if found.score > 0:
                yield found
            if len(bans.findings) > before:
                # A language uses a tier more than once, but not one that is cut to fit a ban.
                tailored = self._tailoring(found.tier, found.positions)
                reused = found.tier if tailored else self._vocabulary.reused(found.tier)
                greedy.adopt(None if self._is_local(tier) else (reused, shape))

    def _is_local(self, tier: Tier) -> bool:
        return any(tier is own for own in self._local)

    def _climbed(self, bans: Bans, tier: Tier, shape: Shape) -> Candidate:
        """Change the tier while that raises the score, then choose the block in all the data."""
        if self._is_local(tier):
            return self._best(bans.chance, tier, shape)
        best, changes = self._best(bans.rough, tier, shape), self._changes
        while changes:
            start = best
            changes = sorted(changes, key=lambda own: -self._moved(bans.rough, start, own).score)
            for change in changes[: self._blocks.breadth]:
                best = max(best, self._moved(bans.rough, best, change), key=_SCORE)
            if best is start:
                break
        starts = (best.positions, None)
        best = max((self._best(bans.chance, best.tier, shape, own) for own in starts), key=_SCORE)
        # The thinned data cannot settle the closest calls, such as whether a rare vowel harmonises.
        if bans.rough is not bans.chance and best.score > 0:
            for change in changes[: self._blocks.breadth]:
                best = max(best, self._moved(bans.chance, best, change), key=_SCORE)
        return best

    def _moved(self, chance: Chance, candidate: Candidate, change: Class) -> Candidate:
        tier = self._vocabulary.changed(candidate.tier, change)
        if tier is None:
            return candidate._replace(score=-math.inf)
        return self._best(chance, tier, candidate.shape, candidate.positions)

    def _best(
        self, chance: Chance, tier: Tier, shape: Shape, start: tuple[Class, ...] | None = None
    ) -> Candidate:
        scale, local = self._items / chance.events.items, self._is_local(tier)
        codes, observed, expected = chance.counts(tier.members, shape)
        near_observed, near_expected = chance.adjacent(codes, shape)
        # A price above all that could be gained is as good as an infinite one.
        price = min(self._price, expected.sum() + 1)
        least = EXCEPTION_PRICE if self._allowed else price
        gains = expected - least * observed
        if local:
            gains -= (price - least) * near_observed
        else:
            # Or a tier that skips some rare symbol would get round the price for neighbours.
            gains -= (near_expected - least * near_observed).clip(min=0)
        positions, gain = self._blocks.best(scale * gains, codes, start)
        block = np.ix_(*(own.members[codes] for own in positions))
        seen, due, near = (scale * own[block].sum() for own in (observed, expected, near_expected))
        cost = NAT_PRICE * (tier.length + sum(own.length for own in positions))
        too_many = self._strict * seen > near + LENIENCE * (due - near - cost)
        # These are violations, of which an item may have several, so the room is only a guide.
        if not local and (too_many or seen > 2 * self._room):
            return Candidate(-math.inf, tier, shape, positions)
        gain *= math.exp(-TAILORING * self._tailoring(tier, positions))
        return Candidate(round(gain - cost, 2), tier, shape, positions)

    def _tailoring(self, tier: Tier, positions: tuple[Class, ...]) -> float:
        """The length of a natural tier's patches, or of a spelled one's blockers."""
        if tier.base.values is not None:
            return tier.length - tier.base.length
        blockers = tier.base.members & ~np.any([own.members for own in positions], axis=0)
        if not blockers.any():
            return 0.0
        return min(tier.length, self._vocabulary.spelled(blockers, len(blockers) - 1).length)


def _local_tiers(vocabulary: Vocabulary) -> list[Tier]:
    """All symbols; and all but the boundaries, which lack the feature that most symbols have."""
    values, whole = vocabulary.values, vocabulary.whole
    specified = (
        values[v] | values["-" + v[1:]] for v in values if v[0] == "+" and "-" + v[1:] in values
    )
    segments = max(specified, key=np.sum, default=whole.members) | vocabulary.edge.members
    if segments[vocabulary.common].all():
        return [whole]
    return [whole, Tier(segments, vocabulary.anything._replace(length=2 * whole.length))]
