"""How `tsl` finds its tier."""

from collections.abc import Iterable

import numpy as np

from subreg.core.batches import Inventory
from subreg.core.coded import CODE, Coded, require_sample_size
from subreg.index.coding import EDGE, Alphabet, recoding
from subreg.index.trie import FactorTrie, GrowingTrie


def found_tier(
    coded: Iterable[Coded], k: int, inventory: Inventory
) -> tuple[list[Coded], frozenset[str]]:
    """The words, which it has to hold, and their tier."""
    held, size, wider = [], 0, GrowingTrie()
    for words in coded:
        require_sample_size(size := size + len(words.codes) + len(words.ends))
        held.append(words)
    for words in held:
        wider.add_factors(words, k + 1, 0, subsequences=False)
    symbols = Alphabet(inventory.codes)
    trie, _ = wider.frozen(recoding(symbols.symbols, symbols.codes))
    return held, symbols.decode(salient_symbols(trie, k, len(symbols.symbols)))


def salient_symbols(substrings: FactorTrie, k: int, symbol_count: int) -> list[int]:
    """The codes of the symbols on the tier, from a sample's substrings of up to k + 1 positions.

    This is the test of Jardine and McMullin's kTSLIA. A symbol is off the tier if it can be put in
    anywhere, and left out anywhere, without making a factor of up to k positions that the sample
    lacks.
    """
    salient = np.zeros(symbol_count + 1, np.bool_)
    # For the factors of the last width and each of their positions: its symbol, and the factor
    # without it.
    spelled, without = np.empty((1, 0), CODE), np.empty((1, 0), np.int64)
    first = 0
    for width, level in enumerate(substrings.levels(), 1):
        parents, last = substrings.parents[level], substrings.symbols[level]
        # The lone edge stands for both ⋊ and ⋉, and each has a gap on one side.
        gaps = len(spelled) * width - np.count_nonzero(spelled == EDGE) + (width == 2)
        spelled = np.column_stack([spelled[parents - first], last.astype(CODE)])
        shortened = substrings.child(without[parents - first], last[:, None])
        without, first = np.column_stack([shortened, parents]), level.start
        salient[spelled[without < 0]] = True
        if width <= k:
            salient |= np.bincount(spelled[without >= 0], minlength=len(salient)) < gaps
    # Each symbol could have lengthened the longest factors.
    if substrings.depths[-1] < k:
        salient[:] = True
    return [code for code in np.flatnonzero(salient).tolist() if code != EDGE]
