"""k,l-local state merging."""

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.prefix_tree import PrefixTree


def merge_local(tree: PrefixTree, k: int, l: int) -> Acceptor:
    """Algorithm 2 of *The Influence of Context on the Learning of Metrical Stress Systems*.

    Two states share a context when the same k symbols lead into both and some string of l symbols
    leads out of both. That is not transitive, and the paper leaves the order open. Here states go
    by depth and then by prefix, and each one not yet placed takes all unplaced ones that share a
    context with it. Merging is done once, so the result may be nondeterministic.

    With l = 0 it identifies the strictly (k+1)-local languages in the limit. A context is the last
    k + l symbols of a descendant's prefix, so settings share their tables, and each takes one pass.

    >>> import subreg
    >>> subreg.learn(["ab", "abab"], "kl", k=1).accepts("ababab")
    True
    """
    from subreg.automata.kernels.trees import share_contexts

    blocks, owners = np.empty(tree.size, np.int32), np.full(tree.size, -1, np.int32)
    share_contexts(tree.below(l), tree.suffixes(k + l), owners, blocks)
    return tree.quotient(blocks)
