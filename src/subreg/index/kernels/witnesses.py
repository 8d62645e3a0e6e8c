"""Spelling words of a language that show given paths."""

from typing import Any

from subreg.core.compiler import STEPS_PER_CALL, inlined, kernel
from subreg.index.coding import EDGE

# The rows of `ways`. For each state: how far it is from the start, and the last step of that way;
# how far it is from a final state, and the first symbol of that way.
WAY_IN, SOURCE, SYMBOL_IN, WAY_OUT, SYMBOL_OUT = range(5)
# The rows of `search`. For each state after each number of the factor's symbols: the path for
# which it was last reached, from which one, by which symbol, and after how many; and the queue.
_STAMP, _FROM, _BY, _LENGTH, _QUEUE = range(5)
SEARCH_ROWS = 5


@inlined
def _attested(word: Any, start: int, end: int, first_child: Any, symbols: Any) -> int:
    """The node of `word[start:end]`, in which -1 is ⋊."""
    node = 0
    for place in range(start, end):
        node = first_child[node]
        while symbols[node] != (EDGE if place < 0 else word[place]):
            node += 1
    return node


@kernel
def spell_witnesses(
    table: Any,
    ways: Any,
    parents: Any,
    symbols: Any,
    first_child: Any,
    paths: Any,
    members: Any,
    done: int,
    gaps: bool,
    k: int,
    wanted: Any,
    longest: int,
    factor: Any,
    search: Any,
    codes: Any,
    ends: Any,
) -> tuple[int, int]:
    """Write a short word for each of `paths` from `done` on. Returns the new `done`, and the codes.

    `table` is by state and code. With `gaps`, any symbol may be passed. A word goes on, up to
    `longest` symbols, while it can show a substring of `k` symbols that is still `wanted`.
    """
    states, used, steps = len(table), 0, 0
    while done < len(paths) and steps < STEPS_PER_CALL:
        if used + len(search[0]) + 2 * states + longest > len(codes):
            break
        path, node = paths[done], paths[done].factor
        closed = symbols[node] == EDGE and parents[node] != 0
        node, width = parents[node] if closed else node, 0
        while node and symbols[node] != EDGE:
            width += 1
            factor[len(factor) - width], node = symbols[node], parents[node]
        opened = node != 0

        count = 1 if opened else states
        for state in range(count):
            search[_STAMP, state], search[_FROM, state] = done + 1, -1
            search[_LENGTH, state], search[_QUEUE, state] = ways[WAY_IN, state], state
        head, best, least = 0, -1, 1 << 30
        while head < count:
            here = search[_QUEUE, head]
            head += 1
            stage, state = here // states, here % states
            if stage == width:
                length = search[_LENGTH, here] + ways[WAY_OUT, state]
                if length < least and not (closed and ways[WAY_OUT, state]):
                    best, least = here, length
            passing = (stage > 0 or opened) and (stage < width or closed)
            choices = (table.shape[1] - 1 if gaps else path.size) if passing else 0
            for choice in range(-1 if stage < width else 0, choices):
                if choice < 0:
                    code = factor[len(factor) - width + stage]
                else:
                    code = choice + 1 if gaps else members[path.start + choice]
                there = (stage + (choice < 0)) * states + table[state, code]
                if table[state, code] >= 0 and search[_STAMP, there] != done + 1:
                    search[_STAMP, there], search[_FROM, there] = done + 1, here
                    search[_BY, there], search[_LENGTH, there] = code, search[_LENGTH, here] + 1
                    search[_QUEUE, count] = there
                    count += 1
            steps += 1 + choices

        word, length, state = codes[used:], search[_LENGTH, best], best % states
        for place in range(length - 1, -1, -1):
            if search[_FROM, best] >= 0:
                word[place], best = search[_BY, best], search[_FROM, best]
            else:
                word[place], best = ways[SYMBOL_IN, best], ways[SOURCE, best]
        if longest:
            for end in range(length + 1):
                wanted[_attested(word, max(end - k, -1), end, first_child, symbols)] = False
        while not closed and length < longest:
            node = _attested(word, max(length + 1 - k, -1), length, first_child, symbols)
            chosen = 0
            for child in range(first_child[node], first_child[node + 1]):
                if wanted[child] and symbols[child] != EDGE and table[state, symbols[child]] >= 0:
                    chosen = child
            if not chosen:
                break
            wanted[chosen], word[length] = False, symbols[chosen]
            state, length = table[state, symbols[chosen]], length + 1
        while ways[WAY_OUT, state]:
            word[length] = ways[SYMBOL_OUT, state]
            state, length = table[state, word[length]], length + 1
        used += length
        ends[done] = used
        done += 1
    return done, used
