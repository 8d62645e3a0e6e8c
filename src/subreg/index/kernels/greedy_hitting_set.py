"""The greedy choice of a minimal hitting set, in time that follows the size of the family."""

from typing import Any

from subreg.core.compiler import kernel


@kernel
def greedy_hitting_set(
    first: Any, members: Any, first_holder: Any, holders: Any, gains: Any, met: Any, work: Any
) -> int:
    """Write the symbols to `work[0]`, in the order of their choice, and return how many they are.

    Set n is `members[first[n] : first[n + 1]]`, and `holders` has each symbol's sets likewise.
    `gains` starts as how many sets each symbol is in, or 0 if it may not be used; `met` as zeros.
    The next symbol is the first of those that meet the most unmet sets.
    """
    chosen, candidates = work[0], work[1]
    count, top = 0, len(met)
    while top:
        # Few symbols can have a large gain, so each halving of it takes about one pass.
        size = best = 0
        for symbol in range(len(gains)):
            if gains[symbol] > top // 2:
                candidates[size] = symbol
                size, best = size + 1, max(best, gains[symbol])
        for gain in range(best, top // 2, -1):
            for symbol in candidates[:size]:
                if gains[symbol] == gain:
                    chosen[count] = symbol
                    count += 1
                    for place in range(first_holder[symbol], first_holder[symbol + 1]):
                        number = holders[place]
                        met[number] += 1
                        if met[number] == 1:
                            for member in range(first[number], first[number + 1]):
                                gains[members[member]] -= 1
        top //= 2

    # Later choices may have made an earlier one needless.
    kept = 0
    for symbol in chosen[:count]:
        place, end = first_holder[symbol], first_holder[symbol + 1]
        while place < end and met[holders[place]] > 1:
            place += 1
        if place < end:
            chosen[kept] = symbol
            kept += 1
        else:
            for place in range(first_holder[symbol], end):
                met[holders[place]] -= 1
    return kept
