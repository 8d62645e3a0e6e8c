"""The length of a sample's description by one tier of pairs."""

import math
from typing import Any

import numpy as np

from subreg.core.compiler import kernel


@kernel
def description_bits(
    codes: Any, on_tier: Any, histories: Any, lefts: Any, by_left: Any, earlier: Any
) -> float:
    """A state is a history, which numbers the last k - 1 pairs on the tier, and the last symbol.

    `histories` has one for each place that is on the tier. By left symbol, `by_left` counts the
    pairs on the tier, the others that end a word, and the rest. `earlier` is room for a number
    for each place.
    """
    # The places after each history, as a linked list. Place 0 comes after none, and ends a list.
    latest: Any = np.zeros(max(len(on_tier), len(histories)), np.int64)
    passed = 0
    for place in range(1, len(codes)):
        earlier[place], latest[histories[passed]] = latest[histories[passed]], place
        passed += on_tier[codes[place]]
    seen_after = np.zeros(len(on_tier), np.int64)
    tallies = np.zeros((3, by_left.shape[1]), np.int64)
    visits, attested, visited = tallies[0], tallies[1], tallies[2]
    bits = 0.0
    for first in latest:
        place, may_end, states = first, False, 0
        while place:
            code, place = codes[place], earlier[place]
            if not code:
                may_end = True
                continue
            left = lefts[code]
            if not visits[left]:
                visited[states] = left
                states += 1
            visits[left] += 1
            if on_tier[code] and seen_after[code] != first:
                seen_after[code] = first
                attested[left] += 1
        for state in range(states):
            left = visited[state]
            projected, ending, passing = by_left[0, left], by_left[1, left], by_left[2, left]
            # A last pair that is off the tier is allowed where the tier may end.
            allowed = attested[left] + passing + (ending if may_end else 0)
            bits += projected + ending + visits[left] * math.log2(allowed)
            visits[left] = attested[left] = 0
    return bits
