"""The prefix tree of a sample, and its quotients. All the state-merging learners start here."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from subreg.automata.acceptor import Acceptor, Numbers
from subreg.core.coded import CODE, Coded


class PrefixTree:
    """A state for each prefix, numbered by depth and then by prefix. State 0 is the root.

    The children of q are the states from `first_child[q]` to `first_child[q + 1]`.
    """

    def __init__(self, words: Coded) -> None:
        from subreg.automata.kernels.trees import LINKS, insert_words, order_by_depth

        self.words, self.height = words, words.longest
        # Only the part that is written takes memory.
        room = len(words.codes) + 1
        links = np.empty(LINKS * room, np.int32)
        symbol, final = np.empty(room, CODE), np.empty(room, np.bool_)
        self.size = insert_words(words.codes, words.bounds, links, symbol, final)
        order, self.parent = np.empty(self.size, np.int32), np.empty(self.size, np.int32)
        self.first_child = np.empty(self.size + 1, np.int32)
        order_by_depth(links, order, self.parent, self.first_child)
        del links
        self.symbol, self.final = symbol[order], final[order]
        self._suffixes = {0: np.zeros(self.size, np.int32)}
        self._below = {0: np.arange(self.size + 1, dtype=np.int32)}

    @cached_property
    def of_reversed_words(self) -> "PrefixTree":
        """The suffix tree, with its arcs turned round."""
        return PrefixTree(self.words.reversed())

    def suffixes(self, length: int) -> Numbers:
        """For each state, a number for the last `length` symbols of its prefix, or -1."""
        if length not in self._suffixes:
            known = max(n for n in self._suffixes if n < length)
            numbers = self._suffixes[known]
            for _ in range(known, min(length, self.height + 1)):
                before = numbers[self.parent].astype(np.int64)
                before[0] = -1
                keys = np.where(before < 0, -1, before * len(self.words.alphabet) + self.symbol)
                numbers = classes(keys) - 1
            self._suffixes[length] = numbers
        return self._suffixes[length]

    def below(self, distance: int) -> Numbers:
        """The descendants of q at this distance are the states from `[q]` to `[q + 1]`."""
        if distance not in self._below:
            known = max(n for n in self._below if n < distance)
            bounds = self._below[known]
            for _ in range(known, min(distance, self.height + 1)):
                bounds = self.first_child[bounds]
            self._below[distance] = bounds
        return self._below[distance]

    def quotient(self, blocks: Numbers, last_arcs: bool = False) -> Acceptor:
        """Merge each block's states into one. A state in block -1 is dropped with its subtree.

        With `last_arcs`, of a block's arcs on one symbol only that into the latest state is kept.
        """
        kept: slice | NDArray[np.intp] = slice(1, None)
        if blocks.min() < 0:
            kept = np.flatnonzero(blocks >= 0)[1:]
        final = np.zeros(blocks.max() + 1, np.bool_)
        final[blocks[kept][self.final[kept]]] = True
        final[blocks[0]] |= self.final[0]
        arcs = blocks[self.parent[kept]], self.symbol[kept], blocks[kept]
        if last_arcs:
            keys = arcs[0].astype(np.int64) * len(self.words.alphabet) + arcs[1]
            last = len(keys) - 1 - np.unique(keys[::-1], return_index=True)[1]
            arcs = arcs[0][last], arcs[1][last], arcs[2][last]
        return Acceptor.of(self.words.alphabet, [blocks[0]], final, *arcs)


def classes(keys: NDArray[np.int64]) -> Numbers:
    """For each key, its rank among the different keys."""
    return np.unique(keys, return_inverse=True)[1].astype(np.int32)
