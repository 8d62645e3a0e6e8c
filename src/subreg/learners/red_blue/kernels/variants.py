"""The kernels of `functional`: what it costs that a machine has words that the sample lacks."""

import math
from typing import Any

from subreg.core.compiler import kernel
from subreg.learners.red_blue.coding import (
    DEPTH,
    FIRST,
    GOOD,
    INPUT,
    NEXT,
    OBSERVED,
    PAST,
    SYMBOL,
    TARGET,
)


@kernel
def surprisal(
    machine: Any, inputs: Any, trie: Any, penalties: Any, bound: float, reached: Any, ends: Any
) -> tuple[float, int]:
    """In nats, or inf once it is over `bound`; and the steps that it took.

    If the machine has m words for an input, of which k were observed, that costs the input's
    penalty times log(m / k); or just its penalty, if none was observed.

    `inputs` has each symbol's input. Along the trie,
    `reached[ends[d] : ends[d + 1]]` has the states at depth d, and their paths.
    """
    ends[0], ends[1], reached[0, 0], reached[0, 1] = 0, 1, 0, 1
    total = penalties[0] if machine[0, GOOD] and not trie[0, OBSERVED] else 0.0
    node, steps = 1, 0
    while node < len(trie) and total <= bound:
        depth = trie[node, DEPTH]
        start = end = ends[depth]
        words = 0
        for before in range(ends[depth - 1], start):
            arc, paths = machine[reached[before, 0], FIRST], reached[before, 1]
            while arc:
                steps += 1
                if inputs[machine[arc, SYMBOL]] == trie[node, INPUT]:
                    target, place = machine[arc, TARGET], start
                    while place < end and reached[place, 0] != target:
                        place += 1
                    steps += place - start
                    if place == len(reached):
                        return math.inf, steps
                    if place == end:
                        reached[end, 0], reached[end, 1] = target, 0
                        end += 1
                    # Counts that could overflow are far past any that the test allows.
                    reached[place, 1] = min(reached[place, 1] + paths, 1 << 40)
                    words += paths * (machine[target, GOOD] > 0)
                arc = machine[arc, NEXT]
        ends[depth + 1], observed = end, trie[node, OBSERVED]
        if words > observed and penalties[node]:
            total += penalties[node] * (math.log(words / observed) if observed else 1.0)
        node = node + 1 if end > start else trie[node, PAST]
    return (total if total <= bound else math.inf), steps


@kernel
def log_masses(arcs: Any, final: Any, shares: Any, rows: Any, masses: Any) -> None:
    """For each length, the log of its words' summed shares. `rows` is room for two lengths."""
    for state in range(len(final)):
        rows[0, state] = final[state]
    scale = 0.0
    for length in range(len(masses)):
        shorter, longer = rows[length % 2], rows[1 - length % 2]
        masses[length] = scale + math.log(shorter[0]) if shorter[0] else -math.inf
        largest = max(shorter.max(), 1e-300)
        scale += math.log(largest)
        longer[:] = 0
        for arc in arcs:
            longer[arc[0]] += shares[arc[1]] * shorter[arc[2]] / largest
