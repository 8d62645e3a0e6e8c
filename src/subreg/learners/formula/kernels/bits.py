"""Matching and counting on 64 words at a time, each of which is one bit of a number.

A *plane* says where a class of symbols occurs. It has a number for each place of each block of
words, and block b has the places from `bounds[b]` to `bounds[b + 1]`.
"""

from typing import Any

import numpy as np

from subreg.core.compiler import kernel


@kernel
def _extend(
    ready: Any, symbols: Any, tier: Any, gap: int, last: bool, bounds: Any, out: Any
) -> None:
    """One more position (shift-and). It gives where the next may stand, or where the last does."""
    if last:
        for place in range(len(out)):
            out[place] = ready[place] & symbols[place] & tier[place]
        return
    lasting = ~np.uint64(0) if gap else np.uint64(0)
    for block in range(len(bounds) - 1):
        state = np.uint64(0)
        for place in range(bounds[block], bounds[block + 1]):
            found = ready[place] & symbols[place] & tier[place]
            out[place] = state
            state = found | (state & (lasting | ~tier[place]))


@kernel
def _count(ends: Any, number: int, cyclic: bool, bounds: Any, counter: Any, truth: Any) -> None:
    """The `counter` has, for each of its states, the words that are in it."""
    last = len(counter) - 1
    after_last = 0 if cyclic else last
    for block in range(len(bounds) - 1):
        if last == 1 and not cyclic:
            seen = np.uint64(0)
            for place in range(bounds[block], bounds[block + 1]):
                seen |= ends[place]
            truth[block] = seen
            continue
        counter[:] = 0
        counter[0] = ~np.uint64(0)
        for place in range(bounds[block], bounds[block + 1]):
            if ends[place]:
                carried = np.uint64(0)
                for state in range(last + 1):
                    leaving = counter[state] & ends[place]
                    counter[state] ^= leaving ^ carried
                    carried = leaving
                counter[after_last] |= carried
        truth[block] = counter[number]


@kernel
def match_atoms(
    planes: Any, gaps: int, slots: int, fillers: Any, number: int, last: int, cyclic: bool,
    bounds: Any, truths: Any,
) -> None:  # fmt: skip
    """For each of the `fillers` in place of some `planes`, the words of which the atom holds.

    The planes are those of the positions, and then that of the tier. Bit n of `slots` is set if
    plane n is replaced, and that of `gaps` if a gap follows position n. The counter has states up
    to `last`, and accepts in state `number`.
    """
    width = len(planes) - 1
    shared, ready = np.full(planes.shape[1], ~np.uint64(0)), np.empty(planes.shape[1], np.uint64)
    counter = np.empty(last + 1, np.uint64)
    is_tier, first = slots >> width, 0
    while not (is_tier or slots >> first & 1):
        first += 1
    for n in range(first):
        _extend(shared, planes[n], planes[width], gaps >> n & 1, False, bounds, shared)
    for filler in range(len(fillers)):
        tier = fillers[filler] if is_tier else planes[width]
        for n in range(first, width):
            symbols = fillers[filler] if slots >> n & 1 else planes[n]
            before = shared if n == first else ready
            _extend(before, symbols, tier, gaps >> n & 1, n == width - 1, bounds, ready)
        _count(ready, number, cyclic, bounds, counter, truths[filler])


@kernel
def count_common(truths: Any, sets: Any, counts: Any) -> None:
    """For each row of `truths` and each of `sets`, the number of words that are in both."""
    for row in range(len(truths)):
        for other in range(len(sets)):
            total = np.uint64(0)
            for block in range(truths.shape[1]):
                # The compiler turns these four lines into one instruction.
                bits = truths[row, block] & sets[other, block]
                bits -= bits >> np.uint64(1) & np.uint64(0x5555555555555555)
                pairs = np.uint64(0x3333333333333333)
                bits = (bits & pairs) + (bits >> np.uint64(2) & pairs)
                bits = bits + (bits >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
                total += bits * np.uint64(0x0101010101010101) >> np.uint64(56)
            counts[other, row] = total
