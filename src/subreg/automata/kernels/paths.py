"""Following given words through a machine, and spelling out chosen paths."""

from typing import Any

from subreg.core.compiler import kernel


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
    expected: Any,
) -> None:
    """For each word, where it leaves the machine, or -1; and what could have come there.

    `expected` has a column for each symbol and a last one for the word's end, or no rows.
    """
    stamp = 0
    for word in range(len(bounds) - 1):
        side, count = 0, len(starts)
        for member in range(count):
            states[0, member] = starts[member]
        position = bounds[word]
        while position < bounds[word + 1]:
            stamp += 1
            reached = 0
            for state in states[side, :count]:
                for arc in range(first[state], first[state + 1]):
                    if symbols[arc] > codes[position]:
                        break
                    if symbols[arc] == codes[position] and marks[targets[arc]] != stamp:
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
            expected[word, -1] = may_end
            for state in states[side, :count]:
                for arc in range(first[state], first[state + 1]):
                    expected[word, symbols[arc]] = True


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
