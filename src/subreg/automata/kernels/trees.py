"""Building a prefix tree, and the passes over it that the learners need."""

from typing import Any

from numpy import uint64

from subreg.core.compiler import inlined, kernel


@kernel
def insert_words(codes: Any, bounds: Any, child: Any, sibling: Any, symbol: Any, final: Any) -> int:
    """A trie whose siblings are linked in symbol order, 0 ending a list. Returns its size."""
    size = 1
    child[0], sibling[0], symbol[0], final[0] = 0, 0, 0, False
    for word in range(len(bounds) - 1):
        node = 0
        for position in range(bounds[word], bounds[word + 1]):
            code = codes[position]
            before, after = 0, child[node]
            while after and symbol[after] < code:
                before, after = after, sibling[after]
            if not after or symbol[after] != code:
                child[size], sibling[size], symbol[size], final[size] = 0, after, code, False
                if before:
                    sibling[before] = size
                else:
                    child[node] = size
                after = size
                size += 1
            node = after
        final[node] = True
    return size


@kernel
def order_by_depth(child: Any, sibling: Any, order: Any, parent: Any, first_child: Any) -> None:
    """Number the trie's nodes by depth and then by prefix; `order` receives their old numbers."""
    order[0] = parent[0] = 0
    count = 1
    for state in range(len(order)):
        first_child[state] = count
        node = child[order[state]]
        while node:
            order[count], parent[count] = node, state
            count += 1
            node = sibling[node]
    first_child[len(order)] = count


@kernel
def share_contexts(below: Any, contexts: Any, owners: Any, blocks: Any) -> int:
    """Put each state in the earliest block whose first state shares a context with it.

    State q's contexts are `contexts[below[q] : below[q + 1]]`, -1 being none. `owners` starts as
    -1 for each context. Returns the number of blocks.
    """
    count = 0
    for state in range(len(blocks)):
        block = count
        for node in range(below[state], below[state + 1]):
            if contexts[node] >= 0 and 0 <= owners[contexts[node]] < block:
                block = owners[contexts[node]]
        blocks[state] = block
        if block == count:
            count += 1
            for node in range(below[state], below[state + 1]):
                if contexts[node] >= 0:
                    owners[contexts[node]] = block
    return count


@inlined
def mixed(value: Any) -> Any:
    """The finaliser of SplitMix64: a bijection that scatters bits."""
    value = (value ^ value >> uint64(30)) * uint64(0xBF58476D1CE4E5B9)
    value = (value ^ value >> uint64(27)) * uint64(0x94D049BB133111EB)
    return value ^ value >> uint64(31)


@kernel
def extend_futures(first_child: Any, symbol: Any, final: Any, shorter: Any, longer: Any) -> None:
    """From hashes of each state's endings up to some length, those up to one more. None is 0."""
    for state in range(len(longer)):
        future = uint64(final[state])
        for node in range(first_child[state], first_child[state + 1]):
            if shorter[node]:
                future += mixed(mixed(shorter[node]) + uint64(symbol[node]))
        longer[state] = future
