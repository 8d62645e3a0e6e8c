"""Following given words through a machine, and spelling out chosen paths."""

from typing import Any

from subreg.core.compiler import kernel, lower_bound

# So many of a state's arcs are quicker to read through than to search.
_FEW_ARCS = 16


@kernel
def follow(
    first: Any,
    symbols: Any,
    targets: Any,
    final: Any,
    starts: Any,
    codes: Any,
    bounds: Any,
    states: Any,
    marks: Any,
    exits: Any,
    done: int,
    seen: Any,
    expected: Any,
    expected_ends: Any,
) -> int:
    """For each word from `done` on, where it leaves the machine, or -1. Returns the new `done`.

    Unless `expected` is empty, it receives the symbols that could have come there, while it has
    room. `seen` has a place for each symbol, and a last one for the word's end.
    """
    used = 0
    for word in range(done, len(bounds) - 1):
        if 0 < len(expected) < used + len(seen):
            return word
        side, count = 0, len(starts)
        for member in range(count):
            states[0, member] = starts[member]
        position = bounds[word]
        while position < bounds[word + 1]:
            code, stamp, reached = codes[position], position + 1, 0
            for state in states[side, :count]:
                low = lower_bound(symbols, first[state], first[state + 1], code, _FEW_ARCS)
                for arc in range(low, first[state + 1]):
                    if symbols[arc] > code:
                        break
                    if symbols[arc] == code and marks[targets[arc]] != stamp:
                        marks[targets[arc]] = stamp
                        states[1 - side, reached] = targets[arc]
                        reached += 1
            if not reached:
                break
            side, count = 1 - side, reached
            position += 1
        may_end = False
        for state in states[side, :count]:
            may_end |= final[state]
        exits[word] = -1 if may_end and position == bounds[word + 1] else position - bounds[word]
        if exits[word] >= 0 and len(expected):
            expected[used] = len(seen) - 1
            used += may_end
            for state in states[side, :count]:
                for arc in range(first[state], first[state + 1]):
                    if seen[symbols[arc]] <= word:
                        seen[symbols[arc]], expected[used] = word + 1, symbols[arc]
                        used += 1
        expected_ends[word] = used
    return len(bounds) - 1


@kernel
def spell(
    first: Any,
    symbols: Any,
    targets: Any,
    weights: Any,
    scales: Any,
    bounds: Any,
    ranks: Any,
    draws: Any,
    codes: Any,
) -> None:
    """Write accepting paths from state 0, of the lengths in `bounds`.

    `weights[n, q] * scales[n]` paths of n symbols lead from q to a final state. A word is the one
    of its rank among those of its length or, if there are `draws` in [0, 1), a uniform choice.
    """
    for word in range(len(bounds) - 1):
        state = 0
        rank = 0.0 if len(draws) else ranks[word]
        for position in range(bounds[word], bounds[word + 1]):
            left = bounds[word + 1] - position - 1
            scale = scales[left]
            if len(draws):
                scale, rank = 1.0, 0.0
                for arc in range(first[state], first[state + 1]):
                    rank += weights[left, targets[arc]] * draws[position]
            chosen = first[state]
            for arc in range(first[state], first[state + 1]):
                if weights[left, targets[arc]] > 0:
                    chosen = arc
                    paths = weights[left, targets[arc]] * scale
                    if rank < paths:
                        break
                    rank -= paths
            codes[position] = symbols[chosen]
            state = targets[chosen]
