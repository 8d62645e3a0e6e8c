"""Choosing the classes and the tier of a rule, given what its change would gain at each place.

A rule's *slots* are its target, then `REACH` positions to the left, and then as many to the right,
each side from the nearest on.
"""

from typing import Any

import numpy as np

from subreg.alternations.inventory import EDGE_CODE, NOWHERE
from subreg.core.compiler import inlined, kernel

REACH = 3
SLOTS, LEFT, RIGHT = 1 + 2 * REACH, 1, 1 + REACH
# A class is a union of up to so many parts. This fills the places of those that it lacks.
MAX_PARTS, NO_PART = 6, -1
_MAX_MOVES = 20
_SLACK = 1e-4


@inlined
def _read(codes: Any, place: int, step: int, tier: Any, found: Any, first: int, count: int) -> None:
    """The next `count` segments of the tier from `place` on, into `found[first:]`."""
    code = NOWHERE
    for slot in range(first, first + count):
        if code == EDGE_CODE or (code == NOWHERE and slot > first):
            code = NOWHERE
        else:
            while not tier[codes[place]]:
                place += step
            code = codes[place]
            place += step
        found[slot] = code


@kernel
def read_slots(
    codes: Any, left: Any, right: Any, places: Any, inserts: bool, tier: Any, slots: Any
) -> None:
    """The contexts are read in `left` and `right`. An insertion comes after its place."""
    for row in range(len(places)):
        place, found = places[row], slots[row]
        found[0] = codes[place]
        _read(left, place if inserts else place - 1, -1, tier, found, LEFT, REACH)
        _read(right, place + 1, 1, tier, found, RIGHT, REACH)


@kernel
def tier_purities(
    codes: Any, read: Any, places: Any, step: int, tiers: Any, choice: Any, gains: Any,
    purities: Any,
) -> None:  # fmt: skip
    """How well the nearest or the second segment on each tier tells gains from losses.

    The purity is the sum of the gains if it tells them apart fully. `choice`, by the target and the
    nearest segment, picks the column of `gains`.
    """
    found = np.empty(2, np.int32)
    totals = np.empty((2, 2, tiers.shape[1]))
    for number in range(len(tiers)):
        tier = tiers[number]
        totals[:] = 0
        for row in range(len(places)):
            _read(read, places[row] + step, step, tier, found, 0, 2)
            gain = gains[row, choice[codes[places[row]], found[0]]]
            for distance in range(2):
                totals[distance, 0, found[distance]] += max(gain, 0)
                totals[distance, 1, found[distance]] += abs(gain)
        purities[number] = 0
        for distance in range(2):
            purity = 0.0
            for code in range(len(tier)):
                purity += totals[distance, 0, code] ** 2 / (totals[distance, 1, code] + _SLACK)
            purities[number] = max(purities[number], purity)


@kernel
def best_class(
    gains: Any, rows: Any, lengths: Any, described: int, joining: float, excepting: float,
    may_join: bool, natural_only: bool, scores: Any, members: Any, parts: Any,
) -> tuple[float, float]:  # fmt: skip
    """The class whose members gain the most, less its length. Gives that, and the length.

    `rows` is by code and part; the first `described` parts are descriptions, and the others are
    symbols. Parts are joined greedily. A description that stands alone may have exceptions.
    With `natural_only` there are none, and one part may be joined only with the edge.
    """
    members[:] = False
    parts[:] = NO_PART
    total = length = 0.0
    count = len(lengths) if may_join else described
    for turn in range(MAX_PARTS if may_join else 1):
        left_over = 0.0
        for code in range(len(gains)):
            left_over += 0 if members[code] else max(gains[code], 0)
        if turn and left_over <= 3 * joining:
            break
        for part in range(count):
            scores[part] = -lengths[part]
        for code in range(len(gains)):
            if gains[code] != 0 and not members[code]:
                gain = np.float32(gains[code])
                for part in range(count):
                    scores[part] += gain * rows[code, part]
        best = 0
        for part in range(count):
            if scores[part] > scores[best] + _SLACK:
                best = part
        # The edge is the first of the symbols.
        if natural_only and turn and (turn > 1 or parts[0] != described):
            best = described
        if turn and scores[best] <= joining:
            break
        parts[turn] = best
        total += scores[best] - (joining if turn else 0)
        length += lengths[best] + (joining if turn else 0)
        for code in range(len(gains)):
            members[code] |= rows[code, best] > 0
    # The same again, with each loss held to what it takes to except its symbol.
    if gains.min() < -excepting and not natural_only:
        for part in range(described):
            scores[part] = -lengths[part]
        for code in range(len(gains)):
            if gains[code] != 0:
                gain = np.float32(max(gains[code], -excepting))
                for part in range(described):
                    scores[part] += gain * rows[code, part]
        best = 0
        for part in range(described):
            if scores[part] > scores[best] + _SLACK:
                best = part
        if scores[best] > total + 100 * _SLACK:
            parts[:] = NO_PART
            parts[0], total, length = best, scores[best], lengths[best]
            for code in range(len(gains)):
                is_excepted = rows[code, best] > 0 and gains[code] < -excepting
                members[code] = rows[code, best] > 0 and not is_excepted
                length += excepting if is_excepted else 0
    return total, length


@kernel
def ascend(
    slots: Any, gains: Any, loss_weights: Any, overheads: Any, source: int,
    rows: Any, lengths: Any, described: int, joining: float, excepting: float,
    natural_only: bool, members: Any, parts: Any, costs: Any,
) -> float:  # fmt: skip
    """Replace one slot's class at a time, that which helps most, while the score rises.

    `members`, `parts` and `costs` are by slot, and hold the start and the result. A slot with no
    parts asks for nothing. The ascent is made once for each weight of the losses. An `overhead` is
    what it costs to use a slot, and the `source` slot has variables and so can be no union.
    """
    width = members.shape[1]
    failed = np.zeros(len(gains), np.uint8)
    for row in range(len(gains)):
        for slot in range(SLOTS):
            failed[row] |= (not members[slot, slots[row, slot]]) << slot
    totals = np.empty((SLOTS, width))
    scores = np.empty(len(lengths), np.float32)
    new_members, new_parts = members.copy(), parts.copy()
    covered = 0.0
    for loss_weight in loss_weights:
        moved = -1
        for _ in range(_MAX_MOVES):
            # For each slot, the gains of the places that all other slots allow.
            totals[:] = 0
            covered = 0.0
            for row in range(len(gains)):
                fails = failed[row]
                if fails & (fails - 1) == 0:
                    gain = gains[row] if gains[row] > 0 else gains[row] * loss_weight
                    covered += 0 if fails else gain
                    for slot in range(SLOTS):
                        if fails == 0 or fails == 1 << slot:
                            totals[slot, slots[row, slot]] += gain
            best_slot, best_rise, best_cost = -1, 100 * _SLACK, 0.0
            for slot in range(SLOTS):
                if slot == moved:
                    continue
                now, everything, most = covered - costs[slot], 0.0, 0.0
                for code in range(width):
                    everything += totals[slot, code]
                    most += max(totals[slot, code], 0)
                if everything - now > best_rise:
                    best_slot, best_rise, best_cost = slot, everything - now, 0.0
                    new_members[slot], new_parts[slot] = True, NO_PART
                bar = max(now + best_rise, everything) + overheads[slot]
                if most - 2 * joining > bar:
                    total, length = best_class(
                        totals[slot], rows, lengths, described, joining, excepting, slot != source,
                        natural_only, scores, new_members[slot], new_parts[slot],
                    )  # fmt: skip
                    if total > bar:
                        best_slot, best_rise = slot, total - overheads[slot] - now
                        best_cost = length + overheads[slot]
                    else:
                        new_members[slot], new_parts[slot] = True, NO_PART
            if best_slot < 0:
                break
            moved, costs[best_slot] = best_slot, best_cost
            for code in range(width):
                members[moved, code] = new_members[moved, code]
            for part in range(MAX_PARTS):
                parts[moved, part] = new_parts[moved, part]
            for row in range(len(gains)):
                fails = not members[moved, slots[row, moved]]
                failed[row] = failed[row] & ~(1 << moved) | fails << moved
    return covered - costs.sum()  # type: ignore[no-any-return]
