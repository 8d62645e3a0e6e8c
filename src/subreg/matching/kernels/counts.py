"""Contexts, expected counts, and the best block of a table of counts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.core.compiler import kernel

Array = NDArray[Any]


@kernel
def tier_contexts(
    before: Array, symbols: Array, places: Array, base: int, size: int, out: Array
) -> None:
    """Each step's last places on the tier, as a number below `size`. Off it, a place is -1."""
    for step in range(len(before)):
        last = before[step]
        if last < 0:
            out[step] = 0
        elif places[symbols[last]] < 0:
            out[step] = out[last]
        elif size == base:
            out[step] = places[symbols[last]]
        else:
            out[step] = (out[last] * base + places[symbols[last]]) % size


@kernel
def normalise(
    contexts: Array, patterns: Array, counts: Array, local: Array, distant: Array,
    totals: Array, by_context: Array, by_pattern: Array,
) -> None:  # fmt: skip
    """A state's odds are a row of `local` times one of `distant`. Sums what each row gets."""
    for state in range(len(contexts)):
        near, far = local[contexts[state]], distant[patterns[state]]
        total = 0.0
        for symbol in range(len(near)):
            total += near[symbol] * far[symbol]
        totals[state] = total = max(total, 1e-300)
        share = counts[state] / total
        of_context, of_pattern = by_context[contexts[state]], by_pattern[patterns[state]]
        for symbol in range(len(near)):
            of_context[symbol] += share * far[symbol]
        for symbol in range(len(near)):
            of_pattern[symbol] += share * near[symbol]


@kernel
def tier_counts(
    rows: Array, places: Array, steps: tuple[Array, Array, Array], bounds: Array,
    contexts: Array, patterns: Array, totals: Array, local: Array, distant: Array,
    observed: Array, expected: Array,
) -> None:  # fmt: skip
    """By a step's row and the next place on the tier. The `steps` come state by state."""
    order, symbols, counts = steps
    waiting, touched = np.zeros(len(observed)), np.empty(len(observed), np.int64)
    for state in range(len(contexts)):
        different = 0
        for step in range(bounds[state], bounds[state + 1]):
            row = rows[order[step]]
            if waiting[row] == 0 and counts[step] > 0:
                touched[different] = row
                different += 1
            waiting[row] += counts[step]
            if places[symbols[step]] >= 0:
                observed[row, places[symbols[step]]] += counts[step]
        near, far = local[contexts[state]], distant[patterns[state]]
        for number in range(different):
            row = touched[number]
            share, sums = waiting[row] / totals[state], expected[row]
            for place in range(len(near)):
                sums[place] += share * near[place] * far[place]
            waiting[row] = 0


@kernel
def step_counts(
    rows: Array, places: Array, symbols: Array, counts: Array, patterns: Array, shares: Array,
    odds: Array, observed: Array, expected: Array,
) -> None:  # fmt: skip
    """The same, where a step's first share multiplies its row of `odds`, and its second ends."""
    for step in range(len(rows)):
        row, count, place = rows[step], counts[step], places[symbols[step]]
        if place >= 0:
            observed[row, place] += count
        share, pattern = count * shares[step, 0], patterns[step]
        for place in range(odds.shape[1]):
            expected[row, place] += share * odds[pattern, place]
        expected[row, 0] += count * shares[step, 1]


@kernel
def best_block(
    observed: Array, expected: Array, row_lengths: Array, column_lengths: Array, bonus: float
) -> tuple[float, int, int]:
    """The cell whose gain and `bonus` are most for the sum of its lengths, after that ratio.

    Of equals, it is the first.
    """
    best, best_row, best_column = 0.0, 0, 0
    for row in range(len(row_lengths)):
        for column in range(len(column_lengths)):
            seen, due = observed[row, column], expected[row, column]
            length = row_lengths[row] + column_lengths[column]
            # Chi-squared is never less than the gain, and takes no logarithm.
            if seen >= due - 1e-9 or (due - seen) ** 2 <= (best * length - bonus) * due:
                continue
            gain = bonus + due - seen + (seen * np.log(seen / due) if seen > 1e-9 else 0)
            if gain > (best + 1e-6) * length:
                best, best_row, best_column = gain / length, row, column
    return best, best_row, best_column
