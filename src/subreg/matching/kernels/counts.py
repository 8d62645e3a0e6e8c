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
        if before[step] < 0:
            out[step] = 0
            continue
        last = np.uint64(before[step])
        earlier, place = out[last], places[np.uint64(symbols[last])]
        if size == base:
            # Arithmetic, since a branch on the symbol is too often mispredicted.
            out[step] = place + (place >> 63 & earlier - place)
        else:
            out[step] = earlier if place < 0 else (earlier * base + place) % size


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
    """By a step's row and the next place on the tier. The `steps` come state by state.

    No step's count may be 0.
    """
    order, symbols, counts = steps
    waiting, touched = np.zeros(len(observed)), np.empty(len(observed) + 1, np.uint64)
    for state in range(len(contexts)):
        different = 0
        # Unsigned indexes, and arithmetic for branches that are too often mispredicted.
        for step in range(np.uint64(bounds[state]), np.uint64(bounds[state + 1])):
            row, count = np.uint64(rows[np.uint64(order[step])]), counts[step]
            touched[np.uint64(different)] = row
            different += waiting[row] == 0
            waiting[row] += count
            place = places[np.uint64(symbols[step])]
            observed[row, np.uint64(max(place, 0))] += count * (place >= 0)
        near, far = local[contexts[state]], distant[patterns[state]]
        for number in range(different):
            row = touched[number]
            share, sums = waiting[row] / totals[state], expected[row]
            for place in range(len(near)):
                sums[place] += share * near[place] * far[place]
            waiting[row] = 0


@kernel
def step_counts(
    rows: Array, places: Array, steps: tuple[Array, Array, Array, Array, Array], bounds: Array,
    odds: Array, observed: Array, expected: Array,
) -> None:  # fmt: skip
    """The same, where the `steps` come by their row of `odds`, and every symbol has a place.

    Each step has a weight for those odds, and one for ending.
    """
    order, symbols, counts, going_on, ending = steps
    waiting = np.zeros(len(observed))
    for pattern in range(len(odds)):
        # An unsigned index is not tested for counting from the end, which halves the time.
        for step in range(np.uint64(bounds[pattern]), np.uint64(bounds[pattern + 1])):
            row = np.uint64(rows[order[step]])
            waiting[row] += going_on[step]
            observed[row, places[symbols[step]]] += counts[step]
            expected[row, 0] += ending[step]
        chances = odds[pattern]
        for context in range(len(waiting)):
            if waiting[context] > 0:
                weight, sums = waiting[context], expected[context]
                for place in range(len(chances)):
                    sums[place] += weight * chances[place]
                waiting[context] = 0


@kernel
def running_products(previous: Array, factors: Array) -> None:
    """Multiply each step's factor by those of all the steps that lead to it."""
    for step in range(len(previous)):
        if previous[step] >= 0:
            factors[step] *= factors[previous[step]]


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
