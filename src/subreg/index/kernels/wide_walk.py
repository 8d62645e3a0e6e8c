"""Finding the paths of up to k positions in words.

From each place a search goes rightwards, and either takes a symbol into the factor or passes over
it. It never takes a symbol that it has passed, or passes one that it has taken, since such a path
shows nothing on any tier. So a place begins at most about symbols ** (k - 1) paths.
"""

from typing import Any

from subreg.core.compiler import STEPS_PER_CALL, kernel
from subreg.index.coding import ALL_PATHS, BITS, CODES, EDGE, NOWHERE, SHORTCUT_BIT
from subreg.index.kernels.subset_search import count_on
from subreg.index.kernels.tries import added, slot_of

# The places in `state`, which carries a walk from one call to the next.
ITEM, DEPTH, PASSED, SIGNATURE = range(4)
# A row of `stack` is for the search of one position: the factor before it, the next place to try,
# and how many symbols had been passed when it began. Place 0 is ⋊.
_PREFIX, _CURSOR, _BASE = range(3)
# The rows of `marks`: how often the factor has each symbol, whether it has been passed, and the
# passed symbols in order.
_TAKEN, _IS_PASSED, _IN_ORDER = range(3)


@kernel
def wide_walk(
    codes: Any,
    ends: Any,
    weights: Any,
    first_item: int,
    nodes: Any,
    slots: Any,
    used_nodes: Any,
    shortcuts: Any,
    learning: bool,
    counted_rows: Any,
    state: Any,
    stack: Any,
    marks: Any,
    rows: Any,
    members: Any,
    places: Any,
) -> tuple[int, int]:
    """Like `walk`, for factors as wide as `stack` is high; `learning` also adds them to the trie.

    Otherwise a factor that the trie lacks is written as the root, and is not extended. A row of
    `places` holds the path's width, and then its places.
    """
    item, depth, passed, signature = state[ITEM], state[DEPTH], state[PASSED], state[SIGNATURE]
    written = used = steps = start = copied = 0
    while item < len(ends) and steps < STEPS_PER_CALL:
        if written == len(rows) or used + passed > len(members) or used_nodes[0] == len(nodes):
            break
        steps += 1
        begin = ends[item - 1] if item else 0
        number, size = first_item + item, ends[item] - begin
        times = weights[item] if len(weights) else 1
        place = stack[depth, _CURSOR]
        if place > size + (depth > 0):
            if depth == 0:
                item, stack[0, _CURSOR] = item + 1, 0
                continue
            while passed > stack[depth, _BASE]:
                passed -= 1
                marks[_IS_PASSED, marks[_IN_ORDER, passed]] = False
                signature ^= SHORTCUT_BIT[min(marks[_IN_ORDER, passed], BITS)]
            if passed < copied:
                start, copied = used, 0
            symbol = nodes[stack[depth, _PREFIX]].key % CODES
            marks[_TAKEN, symbol] -= 1
            depth -= 1
        else:
            symbol = codes[begin + place - 1] if 0 < place <= size else EDGE
            stack[depth, _CURSOR] = place + 1
            if marks[_IS_PASSED, symbol]:
                continue
            key = stack[depth, _PREFIX] * CODES + symbol
            slot = slot_of(key, nodes, slots)
            factor = slots[slot]
            if learning and not factor:
                factor = added(key, slot, nodes, slots, used_nodes)
            shortcut = shortcuts[factor] & (signature | ALL_PATHS)
            if shortcut & ALL_PATHS:
                if learning and not passed:
                    count_on(counted_rows[shortcuts[factor] >> 1], times, number, number, size)
            elif not shortcut or (learning and passed == 1):
                while copied < passed:
                    members[used] = marks[_IN_ORDER, copied]
                    used, copied = used + 1, copied + 1
                row = rows[written]
                row.factor, row.start, row.size = factor, start, passed
                row.count, row.witness_size = times, size
                row.witness = row.last = number
                places[written, 0] = depth + 1
                for level in range(depth + 1):
                    taken = stack[level, _CURSOR] - 1
                    places[written, level + 1] = taken - 1 if taken <= size else NOWHERE
                written += 1
            if factor and depth + 1 < len(stack) and place <= size:
                marks[_TAKEN, symbol] += 1
                depth += 1
                stack[depth, _PREFIX], stack[depth, _CURSOR] = factor, place + 1
                stack[depth, _BASE] = passed
                continue
        if depth and (symbol == EDGE or marks[_TAKEN, symbol]):
            stack[depth, _CURSOR] = size + 2
        elif depth:
            marks[_IS_PASSED, symbol], marks[_IN_ORDER, passed] = True, symbol
            passed += 1
            signature ^= SHORTCUT_BIT[min(symbol, BITS)]
    state[ITEM], state[DEPTH], state[PASSED], state[SIGNATURE] = item, depth, passed, signature
    return written, used
