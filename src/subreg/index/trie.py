"""Factors of any width, numbered as the nodes of a trie: a finished one, and one that grows."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.core.coded import Coded, Codes
from subreg.core.limits import MAX_FACTORS, MAX_WIDTH, TooManyFactors
from subreg.index.coding import CODES, EDGE, NOBODY, NODE, NOWHERE, code_count

Nodes = NDArray[np.int64]
# An item's number, a factor in codes, and the places where the item shows it.
Occurrence = tuple[int, tuple[int, ...], list[int]]

ROOT = 0
_FIRST_ROOM = _FAULTS_AT_ONCE = 4_096


class FactorTrie:
    """Factors with all their prefixes, numbered by width and then by symbols. It never changes.

    A node's key is `parent * CODES + symbol`, so the keys are in order. An edge is ⋊ as the root's
    child, and ⋉ anywhere else.
    """

    def __init__(self, keys: Nodes) -> None:
        """The root's key is -1."""
        self.keys = keys
        self.parents, self.symbols = np.divmod(np.maximum(keys, 0), CODES)

    @classmethod
    def of(cls, parents: Nodes, symbols: NDArray[Any]) -> tuple["FactorTrie", Nodes]:
        """From nodes after their parents, the root first, with repeats; and each one's number."""
        depths = np.zeros(len(parents), np.int8)
        below, above = np.arange(1, len(parents)), parents[1:]
        while len(below):
            depths[below] += 1
            below, above = below[above > 0], parents[above[above > 0]]
        numbers = np.zeros(len(parents), np.int64)
        levels, count = [np.array([-1])], 1
        for depth in range(1, int(depths.max()) + 1):
            these = np.flatnonzero(depths == depth)
            keys = numbers[parents[these]] * CODES + symbols[these]
            level, places = np.unique(keys, return_inverse=True)
            numbers[these] = count + places
            levels.append(level)
            count += len(level)
        return cls(np.concatenate(levels)), numbers

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def first_child(self) -> Nodes:
        """The children of a node are those from `[node]` to `[node + 1]`."""
        return self.keys.searchsorted(np.arange(len(self) + 1) * CODES)

    def levels(self) -> Iterator[range]:
        """The nodes of each width, from 1."""
        level = range(1)
        while level := range(level.stop, self.first_child[level.stop]):
            yield level

    @cached_property
    def depths(self) -> NDArray[np.int32]:
        sizes = [1, *map(len, self.levels())]
        return np.arange(len(sizes), dtype=np.int32).repeat(sizes)

    @cached_property
    def links(self) -> Nodes:
        """For each factor, the same without its first position, or -1. A lone ⋉ counts as ⋊."""
        links = np.zeros(len(self), np.int64)
        for level in list(self.levels())[1:]:
            these = slice(level.start, level.stop)
            links[these] = self.child(links[self.parents[these]], self.symbols[these])
        return links

    @cached_property
    def closed(self) -> NDArray[np.bool_]:
        """Whether each factor ends in ⋉."""
        closed: NDArray[np.bool_] = (self.symbols == EDGE) & (self.parents != ROOT)
        return closed

    @cached_property
    def opened(self) -> NDArray[np.bool_]:
        """Whether each factor begins with ⋊."""
        opened: NDArray[np.bool_] = (self.symbols == EDGE) & (self.depths == 1)
        for level in list(self.levels())[1:]:
            opened[level] = opened[self.parents[level]]
        return opened

    def child(self, parents: Nodes, symbols: Any) -> Nodes:
        """-1 where there is none, or the parent is -1."""
        keys = parents * CODES + symbols
        places = np.minimum(self.keys.searchsorted(keys), len(self) - 1)
        return np.where((self.keys[places] == keys) & (parents >= 0), places, -1)

    def children(self, node: int) -> dict[int, int]:
        """By symbol."""
        start, stop = self.first_child[node : node + 2].tolist()
        return dict(zip(self.symbols[start:stop].tolist(), range(start, stop), strict=True))

    def find(self, codes: Iterable[int]) -> int | None:
        node = ROOT
        for code in codes:
            key = node * CODES + code
            node = int(self.keys.searchsorted(key))
            if node == len(self) or self.keys[node] != key:
                return None
        return node

    def codes(self, node: int) -> tuple[int, ...]:
        return _spelled(self.keys, node)


def _spelled(keys: Nodes, node: int) -> tuple[int, ...]:
    backwards = []
    while node != ROOT:
        node, symbol = divmod(int(keys[node]), CODES)
        backwards.append(symbol)
    return tuple(reversed(backwards))


class GrowingTrie:
    """A trie for the kernels: `nodes[: used[0]]`, and in `slots` a hash table of them by key."""

    def __init__(self, trie: FactorTrie | None = None) -> None:
        """The nodes of `trie` keep their numbers."""
        self.nodes = np.zeros(1, NODE)
        self.nodes["key"], self.nodes["shown_by"] = -1, NOBODY
        self.used = np.ones(1, np.int64)
        self._resize(_FIRST_ROOM)
        if trie is not None:
            self.add(trie.parents, trie.symbols)
            self.make_room()

    def __len__(self) -> int:
        return int(self.used[0])

    @property
    def arrays(self) -> tuple[NDArray[Any], NDArray[np.int32], NDArray[np.int64]]:
        return self.nodes, self.slots, self.used

    def add(self, parents: Nodes, symbols: NDArray[Any]) -> Nodes:
        """Add the nodes of another trie, and return their numbers here."""
        from subreg.index.kernels.tries import insert

        numbers = np.zeros(len(parents), np.int64)
        done = 1
        while done < len(parents):
            self.make_room()
            done = insert(parents, symbols.astype(np.int64), done, numbers, self.arrays)
        return numbers

    def add_factors(self, words: Coded, k: int, first_item: int, subsequences: bool) -> None:
        """Add the substrings or the subsequences of up to `k` positions."""
        for _ in self._walk(words, k, np.zeros(1, np.bool_) if subsequences else None, first_item):
            pass

    def absent_substrings(self, words: Coded, k: int) -> Iterator[Occurrence]:
        """Each least substring of up to `k` positions that it lacks. This takes its links."""
        for item, last, width in self._walk(words, k, None):
            word = words.item(item)
            places = [p if 0 <= p < len(word) else NOWHERE for p in range(last - width, last)]
            yield item, tuple(EDGE if p == NOWHERE else int(word[p]) for p in places), places

    def banned_subsequences(
        self, words: Coded, k: int, banned: NDArray[np.bool_]
    ) -> Iterator[Occurrence]:
        """The first occurrence of each banned subsequence. The root stands for those it lacks."""
        current, word, keys = -1, [], self.nodes["key"]
        for item, key, _ in self._walk(words, k, banned):
            if item != current:
                current, word = item, words.item(item).tolist()
            codes = (*_spelled(keys, key // CODES), key % CODES)
            places = [-1]
            for code in codes:
                places.append(word.index(code, places[-1] + 1))
            yield item, codes, places[1:]

    def make_room(self) -> None:
        """For at least the factors that end at one place."""
        if len(self) > MAX_FACTORS:
            raise TooManyFactors(
                f"there are over {MAX_FACTORS:,} different factors, which is the limit. "
                "Fewer different symbols make fewer factors."
            )
        if len(self) + MAX_WIDTH + 1 >= len(self.nodes):
            self._resize(min(4 * len(self.nodes), MAX_FACTORS + 2 * MAX_WIDTH))

    def frozen(self, new_codes: Codes) -> tuple[FactorTrie, Nodes]:
        """The trie in the new codes, and the number there of each node."""
        parents, symbols = np.divmod(np.maximum(self.nodes["key"][: len(self)], 0), CODES)
        return FactorTrie.of(parents, new_codes[symbols])

    def _walk(
        self, words: Coded, k: int, banned: NDArray[np.bool_] | None, first_item: int = -1
    ) -> Iterator[list[int]]:
        """Subsequences if `banned` is given. With `first_item`, it learns and finds no faults."""
        from subreg.index.kernels import tries

        state = np.zeros(tries.STATE_SIZE, np.int64)
        faults = np.empty((_FAULTS_AT_ONCE, 3), np.int64)
        listed, extended = np.zeros(1, np.int32), np.zeros(code_count(words.codes), np.int64)
        while state[tries.ITEM] < len(words):
            self.make_room()
            shared = (words.codes, words.ends), first_item, k, self.arrays, state, faults
            if banned is None:
                written = tries.substring_walk(*shared)
            else:
                if len(listed) < len(self.nodes):
                    earlier, listed = listed, np.empty(len(self.nodes), np.int32)
                    listed[: len(earlier)] = earlier
                written = tries.subsequence_walk(*shared, (banned, listed, extended))
            yield from faults[:written].tolist()

    def _resize(self, room: int) -> None:
        from subreg.index.kernels.tries import rehash

        held, self.nodes = self.nodes[: len(self)], np.zeros(room, NODE)
        self.nodes[: len(self)] = held
        self.slots = np.zeros(1 << (2 * room - 1).bit_length(), np.int32)
        rehash(*self.arrays)
