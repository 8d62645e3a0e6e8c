"""Looking factors up in a `GrowingTrie` and adding them, singly or in a walk through words.

A walk with a `first_item` of 0 or more learns: it adds what it finds to the trie. Any other writes
to `faults`, and returns how many it wrote, when it is done or out of room. `state` carries a walk
on, and it is over when `state[ITEM]` is the number of items.
"""

from typing import Any

from numpy import uint64

from subreg.core.compiler import STEPS_PER_CALL, inlined, kernel
from subreg.index.coding import CODES, EDGE, NOBODY, SEVERAL

ITEM, _PLACE, _NODE, _LISTED, _EARLIER = range(5)
STATE_SIZE = 5
_GOLDEN = uint64(0x9E3779B97F4A7C15)


@inlined
def hashed(key: int, size: int) -> Any:
    """Where to begin looking for `key` in a table whose size is a power of two."""
    return uint64(key) * _GOLDEN >> uint64(36) & uint64(size - 1)


@inlined
def slot_of(key: int, nodes: Any, slots: Any) -> Any:
    """The slot that holds the node with this key or, if there is none, 0."""
    mask = uint64(len(slots) - 1)
    slot = hashed(key, len(slots))
    while slots[slot] and nodes[uint64(slots[slot])].key != key:
        slot = slot + uint64(1) & mask
    return slot


@inlined
def added(key: int, slot: Any, nodes: Any, slots: Any, used: Any) -> int:
    node: int = used[0]
    used[0] += 1
    slots[slot] = node
    nodes[node].key, nodes[node].shown_by = key, NOBODY
    nodes[node].depth = nodes[key // CODES].depth + 1
    return node


@kernel
def rehash(nodes: Any, slots: Any, used: Any) -> None:
    for node in range(1, used[0]):
        slots[slot_of(nodes[node].key, nodes, slots)] = node


@kernel
def insert(parents: Any, symbols: Any, done: int, numbers: Any, trie: Any) -> int:
    """Give `numbers` to another trie's nodes from `done` on, until there is no room."""
    nodes, slots, used = trie
    while done < len(parents) and used[0] < len(nodes):
        key = numbers[parents[done]] * CODES + symbols[done]
        slot = slot_of(key, nodes, slots)
        numbers[done] = slots[slot] if slots[slot] else added(key, slot, nodes, slots, used)
        done += 1
    return done


@inlined
def _show(node: Any, item: int) -> None:
    if node.shown_by != SEVERAL and node.shown_by != item:
        node.shown_by = item if node.shown_by == NOBODY else SEVERAL


@kernel
def substring_walk(words: Any, first_item: int, k: int, trie: Any, state: Any, faults: Any) -> int:
    """One look-up a symbol, whatever k is: the links lead from each window to the next.

    A fault is the item, the last place and the width of a least substring that the trie lacks.
    Place 0 is ⋊.
    """
    (codes, ends), (nodes, slots, used), learning = words, trie, first_item >= 0
    item, place, node = state[ITEM], state[_PLACE], state[_NODE]
    written = 0
    while item < len(ends):
        begin = ends[item - 1] if item else 0
        size = ends[item] - begin
        while place <= size + 1:
            symbol = codes[uint64(begin + place - 1)] if 0 < place <= size else EDGE
            window = slots[slot_of(node * CODES + symbol, nodes, slots)]
            if not window:
                if used[0] + k > len(nodes) or written == len(faults):
                    state[ITEM], state[_PLACE], state[_NODE] = item, place, node
                    return written
                longer = 0
                while node >= 0:
                    slot = slot_of(node * CODES + symbol, nodes, slots)
                    known = suffix = slots[slot]
                    if learning and not known:
                        suffix = added(node * CODES + symbol, slot, nodes, slots, used)
                    elif not known:
                        faults[written, 0], faults[written, 1] = item, place
                        faults[written, 2] = nodes[node].depth + 1
                    if longer:
                        nodes[longer].link = suffix
                    window, longer = window if window else suffix, suffix
                    node = nodes[node].link if node and not known else -1
                written += not learning
            found = nodes[uint64(window)]
            if learning:
                _show(found, first_item + item)
            node = window if found.depth < k else found.link
            place += 1
        item, place, node = item + 1, 0, 0
    state[ITEM] = item
    return written


@kernel
def subsequence_walk(
    words: Any, first_item: int, k: int, trie: Any, state: Any, faults: Any, lists: Any
) -> int:
    """Each different subsequence of a word is met once.

    `listed` holds the word's subsequences so far, the root first, and `extended` says how many of
    them each symbol has been added to. A fault is the item, and the key of a subsequence whose
    node is `banned`; one that the trie lacks counts as the root.
    """
    (codes, ends), (nodes, slots, used), learning = words, trie, first_item >= 0
    banned, listed, extended = lists
    item, place = state[ITEM], state[_PLACE]
    count, earlier = max(state[_LISTED], 1), max(state[_EARLIER], 1)
    written = steps = 0
    while item < len(ends) and steps < STEPS_PER_CALL:
        if place == ends[item]:
            for symbol in codes[ends[item - 1] if item else 0 : place]:
                extended[symbol] = 0
            item, count, earlier = item + 1, 1, 1
            continue
        symbol = codes[place]
        room = min(len(nodes) - used[0], len(faults) - written)
        stop = min(earlier, extended[symbol] + room)
        for entry in range(extended[symbol], stop):
            key = listed[entry] * CODES + symbol
            slot = slot_of(key, nodes, slots)
            node = slots[slot]
            if learning:
                node = node if node else added(key, slot, nodes, slots, used)
                _show(nodes[node], first_item + item)
            elif banned[node]:
                faults[written, 0], faults[written, 1] = item, key
                written += 1
            if node and nodes[node].depth < k:
                listed[count] = node
                count += 1
        steps += 1 + stop - extended[symbol]
        extended[symbol] = stop
        if stop < earlier:
            break
        place, earlier = place + 1, count
    state[ITEM], state[_PLACE], state[_LISTED], state[_EARLIER] = item, place, count, earlier
    return written
