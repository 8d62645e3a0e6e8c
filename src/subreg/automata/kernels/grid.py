"""Many settings of `kl` on one prefix tree, each compared with a target, in one call."""

from typing import Any

from numba import boolean, int64

from subreg.automata.kernels.subsets import explore
from subreg.automata.kernels.trees import share_contexts
from subreg.core.compiler import inlined, kernel

LEARNED, TARGET = 1, 2


@inlined
def _clear(array: Any, value: int) -> None:
    for place in range(len(array)):
        array[place] = value


@kernel
def compare_settings(
    tree: Any,
    tables: Any,
    settings: Any,
    machine: Any,
    target_states: int,
    scratch: Any,
    search: Any,
    results: Any,
    words: Any,
) -> None:
    """For each setting, a row of `results`: states, whether settled, and two words' lengths or -1.

    `machine` begins with the target, whose start is 0; each quotient is written after it. The two
    rows of `words` receive what only the quotient accepts, and what only the target does. If the
    last array of `scratch` has room for each state and symbol, only the last arc on each is kept.
    """
    parent, symbol, tree_final = tree
    below, suffixes = tables
    first, symbols, targets, final, part = machine
    blocks, owners, entered, latest = scratch
    subsets, members, table, no_arcs, heads, present, links, marks = search
    unmerged = -1
    for number in range(len(settings)):
        _clear(owners, -1)
        count = share_contexts(
            below[settings[number, 0]], suffixes[settings[number, 1]], owners, blocks
        )
        if count == len(blocks) and unmerged >= 0:
            # Wide contexts often merge nothing, and the tree itself need be compared only once.
            results[number, 0] = -1 - unmerged
            continue
        if count == len(blocks):
            unmerged = number

        for state in range(1, len(blocks) if len(latest) else 0):
            latest[blocks[parent[state]] * len(heads) + symbol[state]] = state

        # A counting sort of the arcs by source. The search needs no further order, and does not
        # mind the few repeats that get past `entered`.
        size = target_states + count
        _clear(first[target_states + 1 : size + 2], 0)
        _clear(final[target_states:size], False)
        for filling in range(2):
            _clear(entered[:count], -1)
            for state in range(1, len(blocks)):
                source = target_states + blocks[parent[state]]
                arc = source * len(heads) + symbol[state]
                if len(latest) and latest[arc - target_states * len(heads)] != state:
                    continue
                if entered[blocks[state]] != arc:
                    entered[blocks[state]] = arc
                    if filling:
                        symbols[first[source + 1]] = symbol[state]
                        targets[first[source + 1]] = target_states + blocks[state]
                    first[source + 2 - filling] += 1
            if not filling:
                first[target_states + 1] = first[target_states]
                for state in range(target_states + 1, size + 1):
                    first[state + 1] += first[state]
        for state in range(len(blocks)):
            final[target_states + blocks[state]] |= tree_final[state]

        _clear(table, 0)
        _clear(heads, 0)
        _clear(marks[:size], 0)
        members[0], members[1] = 0, target_states
        # Numba would compile `explore` once more for plain constants.
        made, expanded, _, over, under = explore(
            first, symbols, targets, final[:size], part, int64(2), int64(LEARNED), int64(TARGET),
            boolean(True), len(members) * 32, subsets, members, table, no_arcs, heads, present,
            links, marks,
        )  # fmt: skip
        results[number, 0], results[number, 1] = count, made == expanded
        for side, subset in enumerate((over, under)):
            length = 0 if subset >= 0 else -1
            while subset > 0:
                words[number, side, length] = subsets[subset, 2]
                subset = subsets[subset, 1]
                length += 1
            results[number, 2 + side] = length
