"""Rules for one change: where it should apply, on which tier, and in which direction.

What the change would gain at each place is known, so a rule's score is close to a sum over the
places that it matches. The rules with the best such estimates are then scored exactly.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from subreg.alternations.coding import DELETED
from subreg.alternations.inventory import EDGE_CODE, FIRST_SEGMENT, NOWHERE, Array
from subreg.alternations.learning.changes import Change
from subreg.alternations.learning.descriptions import Descriptions
from subreg.alternations.learning.kernels import contexts
from subreg.alternations.learning.kernels.contexts import LEFT, NO_PART, REACH, RIGHT, SLOTS
from subreg.alternations.learning.objective import Stage
from subreg.alternations.rules import ANY_SEGMENT, BOUNDARIES, Direction, Rule
from subreg.constraints.classes import Description
from subreg.constraints.parser import Written
from subreg.learners.search.vocabulary import CHOICE

# Ascents also start from single places that gain, with the segments in these slots.
_SEEDS = [(0, LEFT, RIGHT), (0, LEFT, LEFT + 1), (0, RIGHT, RIGHT + 1), (0, LEFT, RIGHT)]
# These bound the time: the places by which tiers are ranked, and the tiers that are tried.
_SCREENED_PLACES, _TRIED_TIERS = 400, 3
# What it costs to use each slot. One that is not the nearest may need a `[]` before it.
_OVERHEADS = CHOICE * np.array([0.0, *range(1, 4 * REACH, 4), *range(1, 4 * REACH, 4)])


class _View(NamedTuple):
    """How the contexts are read. `source` is the slot that gives variables their signs, or 0."""

    tier: Array
    direction: Direction
    source: int
    # The tier as it is written; None if it has all segments, or has no description yet.
    written: Written | None = None


class _Fit(NamedTuple):
    score: float
    view: _View
    # By slot.
    members: Array
    parts: Array


class Environments:
    def __init__(
        self, descriptions: Descriptions, stage: Stage, change: Change, natural_only: bool
    ) -> None:
        self._natural_only = natural_only
        self._descriptions, self._inventory = descriptions, descriptions.inventory
        self._stage, self._change, self._codes = stage, change, stage.forms.codes
        self._length = descriptions.change_length(change.written)
        self._all = np.arange(self._inventory.size) >= FIRST_SEGMENT
        self._all[[EDGE_CODE, NOWHERE]] = True
        places = stage.gaps
        if not change.inserts:
            places = stage.targets
            changes = (change.outcomes != np.arange(self._inventory.size)).any(axis=0)
            places = places[changes[self._codes[places]]]
        self._places = places
        # The most that any rule with this change could score. Only wrong words can gain.
        wrong = places[stage.costs[stage.words[places]] > 0]
        by_word = np.bincount(stage.words[wrong], self._gains_at(wrong).max(1), len(stage.costs))
        self.bound = float(np.minimum(by_word, stage.costs).sum()) - self._length

    def _gains_at(self, places: Array) -> Array:
        """By place and instance. The last column is for no instance."""
        results = self._change.outcomes[:, self._codes[places]].T
        repeated = np.repeat(places, results.shape[1])
        gains = np.zeros((len(places), results.shape[1] + 1))
        found = self._stage.gains(repeated, results.ravel(), self._change.inserts)
        gains[:, :-1] = found.reshape(results.shape)
        return gains

    def rules(self, bar: Callable[[], float]) -> Iterator[Rule]:
        """Those whose estimates pass the `bar`, which may rise as they are scored."""
        self._gains = self._gains_at(self._places)
        self._mended = self._mended_codes()
        local = [self._fit(view) for view in self._views(self._all)]
        best = max(local, key=lambda fit: fit.score)
        for fit in (best, *self._with_boundaries(best.view)):
            if fit.score > bar():
                yield self._rule(fit)
        least = 2 * self._descriptions.symbol_length
        if self._change.inserts or self._change.if_identical or self.bound - least <= bar():
            return
        if not (fits := [self._fit(view) for view in self._ranked_tiers()]):
            return
        fit = max(fits, key=lambda fit: fit.score)
        # The description of the tier is still to be paid for, and its revision still to gain.
        if fit.score > max(bar(), best.score) / 2:
            fit = self._with_described_tier(fit)
            for each in (fit, *self._with_boundaries(fit.view)):
                if each.score > bar():
                    yield self._rule(each)

    def _mended_codes(self) -> Array | None:
        """The words as a right rule would leave them, in which it reads the side it has passed.

        None if that can hardly matter, since the change is seldom wanted twice in a word.
        """
        gaining = np.flatnonzero(self._gains.max(axis=1) > 0)
        places = self._places[gaining]
        results = self._change.outcomes[self._gains[gaining].argmax(axis=1), self._codes[places]]
        repeats = (np.diff(self._stage.words[places]) == 0).sum()
        if self._change.inserts or DELETED in results or repeats < 2:
            return None
        mended = self._codes.copy()
        mended[places] = results
        return mended

    def _views(self, tier: Array) -> Iterator[_View]:
        sources = (0,) if self._change.choice is None else (LEFT, RIGHT)
        for source in (RIGHT,) if self._change.if_identical else sources:
            yield _View(tier, "at once", source)
            if self._mended is not None and source != RIGHT:
                yield _View(tier, "left to right", source)
            if self._mended is not None and source != LEFT:
                yield _View(tier, "right to left", source)

    def _with_boundaries(self, view: _View) -> Iterator[_Fit]:
        for code in map(self._inventory.codes.__getitem__, BOUNDARIES):
            if code in self._stage.present:
                tier = view.tier.copy()
                tier[code] = True
                yield self._fit(view._replace(tier=tier))
                if view.source and not self._change.if_identical:
                    yield self._fit(view._replace(tier=tier, source=view.source + 1))

    def _read_in(self, direction: Direction) -> tuple[Array, Array]:
        """The codes in which the left and the right context are read."""
        mended = self._codes if self._mended is None else self._mended
        left = mended if direction == "left to right" else self._codes
        return left, mended if direction == "right to left" else self._codes

    def _slots(self, view: _View, rows: Array) -> tuple[Array, Array]:
        """For some places, the segments in their slots, and their gains."""
        slots = np.empty((len(rows), SLOTS), np.int32)
        contexts.read_slots(
            self._codes, *self._read_in(view.direction), self._places[rows],
            self._change.inserts, view.tier, slots,
        )  # fmt: skip
        choice = self._change.choice
        instances = 0 if choice is None else choice[slots[:, 0], slots[:, view.source]]
        return slots, self._gains[rows, instances]

    def _fit(self, view: _View) -> _Fit:
        """The best of several ascents."""
        descriptions, inserts = self._descriptions, self._change.inserts
        slots, gains = self._slots(view, np.flatnonzero(view.tier[self._codes[self._places]]))
        slots, gains = slots[gains != 0], gains[gains != 0]
        overheads = _OVERHEADS.copy()
        overheads[0] = np.inf if inserts else -descriptions.any_length
        length = self._length + (descriptions.class_length(view.written) if view.written else 0)
        length += 0 if inserts else descriptions.any_length
        gaining = np.flatnonzero(gains > self._stage.edits.place / 2)
        # Losses count for little at first, or no single slot would be worth its length.
        balance = min(1.0, gains[gains > 0].sum() / (1 - gains[gains < 0].sum()))
        starts: list[tuple[Array, int, tuple[int, ...]]] = [
            (np.array([balance, balance**0.5, 1.0]), 0, ())
        ]
        for number, filled in enumerate(_SEEDS[: len(gaining)]):
            row = gaining[(2 * number + 1) * len(gaining) // (2 * len(_SEEDS))]
            starts.append((np.ones(1), row, filled[inserts:]))
        best = None
        for loss_weights, row, seeded in starts:
            members = np.ones((SLOTS, self._inventory.size), np.bool_)
            parts, costs = np.full((SLOTS, contexts.MAX_PARTS), NO_PART), np.zeros(SLOTS)
            for slot in seeded:
                if slots[row, slot] != NOWHERE and (slot == 0 or slot != view.source):
                    parts[slot, 0] = part = descriptions.singles[slots[row, slot]]
                    members[slot] = descriptions.members[part]
                    costs[slot] = descriptions.lengths[part] + overheads[slot]
            score = contexts.ascend(
                slots, gains, loss_weights, overheads, view.source or -1, *descriptions.arrays,
                self._natural_only, members, parts, costs,
            )  # fmt: skip
            if best is None or score - length > best.score + 1e-6:
                best = _Fit(score - length, view, members, parts)
        assert best
        return best

    def _ranked_tiers(self) -> list[_View]:
        """The most promising of the natural classes and symbols, each with the likely targets."""
        descriptions, size = self._descriptions, self._inventory.size
        codes = self._codes[self._places]
        totals = np.bincount(codes, self._gains.max(axis=1), size)
        is_target = (totals > totals.max() / 10) & self._all
        if not len(rows := np.flatnonzero(is_target[codes])):
            return []
        stride = 1 + len(rows) // _SCREENED_PLACES
        rows = rows[::stride]
        tiers = descriptions.members[descriptions.tier_parts] | is_target
        tiers[:, EDGE_CODE] = True
        choice = self._change.choice
        choice = np.zeros((size, size), np.int64) if choice is None else choice
        ranked = []
        for view in self._views(self._all):
            sides = zip((LEFT, RIGHT), (-1, 1), self._read_in(view.direction), strict=True)
            for side, step, read in sides:
                is_read = view.direction == "at once" or read is not self._codes
                if is_read and view.source in (0, side):
                    purities = np.empty(len(tiers))
                    contexts.tier_purities(
                        self._codes, read, self._places[rows], step, tiers, choice,
                        self._gains[rows], purities,
                    )  # fmt: skip
                    scores = purities * stride - descriptions.lengths[descriptions.tier_parts]
                    for number in np.argsort(-scores, kind="stable")[:_TRIED_TIERS]:
                        ranked.append((scores[number], view._replace(tier=tiers[number])))
        ranked.sort(key=lambda each: -each[0])
        different = {(view.tier.tobytes(), *view[1:]): view for _, view in ranked}
        return list(different.values())[:_TRIED_TIERS]

    def _with_described_tier(self, fit: _Fit) -> _Fit:
        """The tier is revised by what each segment gains by being on it, and then the classes."""
        best = None
        while True:
            gains = self._membership_gains(fit)
            # A segment that changes nothing by itself may matter with others, so it may also stay.
            staying = np.where(fit.view.tier, 1.0, -1.0) * self._stage.present_mask
            tiers = [
                self._descriptions.best_tier(gains + staying * inertia, self._natural_only)
                for inertia in (1e-2, 2 * self._descriptions.symbol_length)
            ]
            fits = []
            for written in dict.fromkeys(tiers):
                if best is None or written != best.view.written:
                    tier = self._inventory.members(written).copy()
                    tier[EDGE_CODE] = True
                    fits.append(self._fit(fit.view._replace(tier=tier, written=written)))
            fit = max(fits, key=lambda each: each.score, default=fit)
            if best is not None and fit.score <= best.score:
                return best
            best = fit

    def _membership_gains(self, fit: _Fit) -> Array:
        """By code, the score with it on the tier less that with it off."""
        rows = np.flatnonzero(fit.members[0, self._codes[self._places]])
        used = np.flatnonzero((fit.parts[:, 0] != NO_PART)[1:]) + 1

        def score(tier: Array) -> float:
            slots, gains = self._slots(fit.view._replace(tier=tier), rows)
            matches = fit.members[used, slots[:, used]].all(axis=1) & tier[slots[:, 0]]
            return float(gains @ matches)

        now, gains = score(fit.view.tier), np.zeros(self._inventory.size)
        for code in self._stage.present - set(range(FIRST_SEGMENT)):
            tier = fit.view.tier.copy()
            tier[code] ^= True
            gains[code] = score(tier) - now if tier[code] else now - score(tier)
        return gains

    def _rule(self, fit: _Fit) -> Rule:
        change, view = self._change, fit.view
        classes = [
            None if parts[0] == NO_PART else self._descriptions.written(parts, members)
            for parts, members in zip(fit.parts, fit.members, strict=True)
        ]
        if view.source:
            source = classes[view.source] or ANY_SEGMENT
            if isinstance(change.written, Description) and isinstance(source.terms[0], Description):
                variables = tuple(v._replace(negated=False) for v in change.written.variables)
                source = source._replace(terms=(source.terms[0]._replace(variables=variables),))
            classes[view.source] = source
        left, right = _context(classes[LEFT:RIGHT]), _context(classes[RIGHT:])
        if change.inserts and not (left or right):
            left = (ANY_SEGMENT,)
        target = None if change.inserts else classes[0] or ANY_SEGMENT
        tier = None if view.written == ANY_SEGMENT else view.written
        return Rule(
            target, change.written, left[::-1], right, tier, view.direction, change.if_identical
        )


def _context(classes: list[Written | None]) -> tuple[Written, ...]:
    while classes and classes[-1] is None:
        classes.pop()
    return tuple(written or ANY_SEGMENT for written in classes)
