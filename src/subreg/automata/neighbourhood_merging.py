"""Heinz's neighbourhood learners (*Inductive Learning of Phonotactic Patterns*, 2007).

A state's neighbourhood is its incoming symbols, its outgoing symbols, whether it is final and
whether it is a start. The learners find many neighbourhood-distinct languages but not all, and
always accept their sample. Each takes one sort of its tree's states for every 32 symbols.

>>> import subreg
>>> subreg.learn(["a", "ab", "abb", "abbb"], "forward-backward").accepts("abbbbbb")
True
"""

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.prefix_tree import PrefixTree, classes

_SYMBOLS_AT_ONCE = 32


def merge_forward(tree: PrefixTree) -> Acceptor:
    """Merge the states of the prefix tree that have the same neighbourhood, in one pass."""
    keys = (tree.symbol.astype(np.int64) + 1) * 2 + tree.final
    keys[0] = 0
    parents, symbols = tree.parent[1:], tree.symbol[1:]
    for low in range(0, max(len(tree.words.alphabet), 1), _SYMBOLS_AT_ONCE):
        keys <<= _SYMBOLS_AT_ONCE
        these = (low <= symbols) & (symbols < low + _SYMBOLS_AT_ONCE)
        np.add.at(keys, parents[these], np.int64(1) << (symbols[these] - low).astype(np.int64))
        blocks = classes(keys)
        keys = blocks.astype(np.int64)
    return tree.quotient(blocks)


def merge_backward(tree: PrefixTree) -> Acceptor:
    """The same in the suffix tree. Neighbourhoods are equal in a machine as in its reverse."""
    return merge_forward(tree.of_reversed_words).reversed()
