"""Finding the 2-paths of words and trees in time proportional to nodes times symbols.

A path that has one of its own two symbols among its interveners shows nothing on any tier. So
of each symbol only the nearest occurrence matters, and the paths that end at a node can be read
off a list of symbols, latest first: each symbol's interveners are those before it in the list.

Dominance paths use the list of the node's ancestors. Sibling paths use the list of what a tour
around the tree has passed, since u Y v holds on a tier just when the projected tour leaves u and
then enters v; and `v ◁ ⋉` just when it enters v and then leaves it. Both lists end in the edge.
"""

from typing import Any

from numpy import int64, uint64, zeros

from subreg.core.compiler import STEPS_PER_CALL, inlined, kernel
from subreg.index.coding import (
    ALL_PATHS,
    BITS,
    DENSE_CODES,
    EDGE,
    NOWHERE,
    SHORTCUT_BIT,
    factor_code,
)
from subreg.index.kernels.subset_search import count_on

ANCESTORS, TOUR = 0, 1

# The places in `state`, which carries a walk from one call to the next. The first two hold the
# lengths of the two lists, not counting the edge.
ITEM, NODE, HEIGHT = 2, 3, 4
STATE_SIZE = 5

_factor_code = inlined(factor_code)

# Skimming may look back over the whole word from each symbol, so it is for short words.
_LONGEST_SKIMMED = 64
# A newly attested pair has no shortcut until the walk returns, and in a sorted list it recurs.
_NEW_PAIRS_PER_CALL = 200


@inlined
def _shortcut(shortcuts: Any, left: int, right: int) -> Any:
    return shortcuts[uint64(_factor_code(left, right, 0))]


@kernel
def _skim(
    codes: Any,
    ends: Any,
    weights: Any,
    item: int,
    first_item: int,
    shortcuts: Any,
    unattested: Any,
    counting: bool,
    counted_rows: Any,
    rows: Any,
    members: Any,
    written: int,
    used: int,
) -> tuple[int, int]:
    """Do as `walk` does for the words from `item` on, until one has a path with no shortcut.

    In a large sample few have. With a word's symbols so far as the bits of a number, one test
    shows which were never seen just before the next symbol, and only their paths need a look.
    Returns that word, and how many rows were written. Each has one member.
    """
    room, done = min(len(rows) - written, len(members) - used), 0
    while item < len(ends):
        begin, end = ends[item - 1] if item else 0, ends[item]
        if end - begin > _LONGEST_SKIMMED or done + end - begin >= room:
            break
        number, times = first_item + item, weights[item] if len(weights) else 1
        previous, seen, singles = EDGE, 1 << EDGE, done
        for node in range(begin, end + 1):
            right: Any = int64(codes[uint64(node)]) if node < end else EDGE
            if right >= len(unattested):
                return item, done
            doubtful, between, place = seen & unattested[uint64(right)], 0, node
            while doubtful:
                place -= 1
                left: Any = int64(codes[uint64(place)]) if place >= begin else EDGE
                if doubtful >> left & 1:
                    doubtful ^= 1 << left
                    if counting and between == 1 << previous:
                        row, members[used + singles] = rows[written + singles], previous
                        row.factor = _factor_code(left, right, 0)
                        row.start, row.size = used + singles, 1
                        row.count, row.witness_size = times, end - begin
                        row.witness = row.last = number
                        singles += 1
                    elif not _shortcut(shortcuts, left, right) & between:
                        return item, done
                if left == right:
                    break
                between |= 1 << left
            if counting:
                # If the word has to be walked after all, it is not counted twice.
                attested = counted_rows[uint64(_shortcut(shortcuts, previous, right) >> 1)]
                count_on(attested, times, number, number, end - begin)
            previous, seen = right, seen | 1 << right
        item, done = item + 1, singles
    return item, done


@kernel
def walk(
    codes: Any,
    depths: Any,
    ends: Any,
    weights: Any,
    trees: bool,
    first_item: int,
    shortcuts: Any,
    counting: bool,
    counted_rows: Any,
    state: Any,
    lists: Any,
    latest: Any,
    left_behind: Any,
    stack: Any,
    rows: Any,
    members: Any,
    places: Any,
) -> tuple[int, int]:
    """Write paths to `rows`, `members` and `places`; return how many rows and members.

    Paths with a shortcut are left out. If `counting`, one that is the very set behind its shortcut
    is not: a single symbol is written, and the empty set is counted in `counted_rows` directly.
    The walk is over when `state[ITEM]` is the number of items.
    """
    item, node, height = state[ITEM], state[NODE], state[HEIGHT]
    # Numba would compile `_skim` once more for a plain 0.
    nothing: Any = int64(0)
    written = used = steps = nothing
    # For each symbol, the bits of those that have not been seen just before it.
    unattested = zeros(0 if trees else min(lists.shape[1] - 1, BITS - 1), int64)
    for right in range(len(unattested)):
        for left in range(len(unattested)):
            unattested[right] |= (~_shortcut(shortcuts, left, right) & ALL_PATHS) << left
    while item < len(ends) and steps < STEPS_PER_CALL:
        if not trees and node == (ends[item - 1] if item else 0):
            item, singles = _skim(
                codes, ends, weights, item, first_item, shortcuts, unattested, counting,
                counted_rows, rows, members, written, used,
            )  # fmt: skip
            node, written, used = ends[item - 1] if item else 0, written + singles, used + singles
        room = state[ANCESTORS] + state[TOUR] + 2
        if item == len(ends) or written + room > len(rows) or used + room > len(members):
            break
        begin = ends[item - 1] if item else 0
        number, size = first_item + item, ends[item] - begin
        times = weights[item] if len(weights) else 1
        at_end = node == ends[item]
        leaving = trees and height > (0 if at_end else depths[node])
        if leaving:
            height -= 1
            here = stack[height, 0]
            symbol = codes[begin + here]
            # Put the list of ancestors back as it was before this node was entered.
            old_rank = stack[height, 1]
            for rank in range(old_rank):
                lists[ANCESTORS, rank] = lists[ANCESTORS, rank + 1]
            lists[ANCESTORS, old_rank] = symbol
            if old_rank == state[ANCESTORS]:
                state[ANCESTORS] -= 1
            latest[ANCESTORS, symbol] = stack[height, 2]
        elif at_end:
            # The end of a word is one more symbol; the end of a tree leaves the edge above it.
            here, symbol, leaving = NOWHERE, EDGE, trees
        else:
            here, symbol = node - begin, codes[node]
            node += 1

        for side in range(TOUR if leaving else ANCESTORS, TOUR + 1 if trees else TOUR):
            right, sibling = EDGE if leaving else symbol, 0 if leaving else side
            first_factor = _factor_code(EDGE, right, sibling)
            dense_codes = DENSE_CODES if right < DENSE_CODES else 0
            carried = symbol
            rank = reach = 0
            passed = ALL_PATHS
            while True:
                # Moving `symbol` to the front shifts everything that the scan passes.
                # Unsigned indexes spare Numba's test for negative ones.
                other = lists[uint64(side), uint64(rank)]
                lists[uint64(side), uint64(rank)] = carried
                carried = other
                factor = first_factor + 2 * other
                shortcut = shortcuts[uint64(factor)] & passed if other < dense_codes else 0
                if not shortcut or (rank <= 1 and counting and not rank & shortcut & ALL_PATHS):
                    if side == ANCESTORS:
                        related = True
                    elif leaving:
                        related = other == symbol and not left_behind[other]
                    else:
                        related = left_behind[other]
                    if related and shortcut & ALL_PATHS:
                        # By far the commonest path: an attested factor, once more.
                        attested = counted_rows[uint64(shortcuts[uint64(factor)] >> 1)]
                        count_on(attested, times, number, number, size)
                    elif related:
                        row = rows[written]
                        row.factor = _factor_code(other, right, sibling)
                        row.start, row.size = used, rank
                        row.count, row.witness_size = times, size
                        row.witness = row.last = number
                        places[written, 0] = latest[side, other]
                        places[written, 1] = NOWHERE if leaving else here
                        written += 1
                        reach = rank
                        if counting and not rank and max(other, right) < len(unattested):
                            steps += STEPS_PER_CALL // _NEW_PAIRS_PER_CALL
                if other == symbol:
                    break
                members[uint64(used + rank)] = other
                passed |= SHORTCUT_BIT[uint64(min(other, BITS))]
                rank += 1
                if other == EDGE:
                    lists[side, rank] = carried
                    state[side] = rank
                    break
            used += reach
            steps += rank + 1
            if side == TOUR:
                left_behind[symbol] = leaving and symbol != EDGE
            elif trees:
                stack[height, 0], stack[height, 1] = here, rank
                stack[height, 2] = latest[ANCESTORS, symbol]
                height += 1
            latest[side, symbol] = here

        if symbol == EDGE:
            state[ANCESTORS] = state[TOUR] = 0
            lists[ANCESTORS, 0] = lists[TOUR, 0] = EDGE
            item += 1
    state[ITEM], state[NODE], state[HEIGHT] = item, node, height
    return written, used
