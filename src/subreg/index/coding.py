"""Symbols, factors and sets as the numbers that the kernels work on."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.constraints.factors import Factor
from subreg.constraints.relations import Relation
from subreg.core.coded import CODE, Codes
from subreg.core.limits import MAX_SYMBOLS

# Both edges have code 0 and an alphabet's symbols count from 1. The next code is for symbols
# outside the alphabet.
EDGE = 0
CODES = MAX_SYMBOLS + 2
# The 2-factors over the first so many codes are numbered densely, as places in a table. The others
# get numbers past that table, and are found by hashing. The width is odd so that the table's rows
# do not share lines of the cache.
DENSE_CODES = 2_101
DENSE_PAIRS = 2 * DENSE_CODES**2
NOWHERE = -1

# A set of symbols that belongs to a factor: a path's interveners, or a constraint's tier.
SET = np.dtype(
    [
        ("signature", np.int64),  # a bit for each member's code modulo 64
        ("count", np.int64),  # how many items show the set
        ("witness", np.int64),  # the smallest of them; of equals, the first
        ("last", np.int64),  # the latest of them, so that none counts twice
        ("factor", np.int64),
        ("witness_size", np.int32),
        ("start", np.int32),  # the set is members[start : start + size]
        ("size", np.int32),
        ("next", np.int32),  # the next row of a table's bucket
        ("chain", np.int32),  # how many rows that bucket has from this one on
    ]
)

# A factor of any width, in a trie.
NODE = np.dtype(
    [
        ("key", np.int64),  # its parent times CODES, plus its last symbol
        ("shown_by", np.int64),  # for `sl` and `sp`: the one item that shows it, NOBODY or SEVERAL
        ("link", np.int32),  # for `sl`: the same factor without its first position
        ("depth", np.int32),
    ]
)
NOBODY, SEVERAL = -1, -2

# For each dense factor, a 64-bit mask that lets the walk pass over paths that cannot matter. Bit
# `code` says so of the paths across that symbol, and bit 0, the edge's, of all the factor's paths.
# With bit 0, the other bits are free, and a table keeps in them the row of the empty set.
Shortcuts = NDArray[np.int64]
ALL_PATHS = 1
BITS = 64
# By `min(code, BITS)`: the later symbols have no bit.
SHORTCUT_BIT = np.zeros(BITS + 1, np.int64)
SHORTCUT_BIT[:BITS] = 1 << np.arange(BITS, dtype=np.int64)


class Sets(NamedTuple):
    """Sets of symbols, as rows of `SET` over one array of members.

    The paths that end at one node have nested interveners, so their rows share a `start`. This
    keeps an item with 2,000 different symbols to megabytes, where bitsets would take gigabytes.
    """

    rows: NDArray[Any]
    members: Codes

    def codes(self, row: int) -> list[int]:
        start, size = int(self.rows["start"][row]), int(self.rows["size"][row])
        codes: list[int] = self.members[start : start + size].tolist()
        return codes

    def recoded(self, new_codes: Codes, new_nodes: NDArray[Any] | None = None) -> "Sets":
        """The same sets, once each symbol `code` has become `new_codes[code]`.

        Factors that are nodes of a trie become `new_nodes[node]`.
        """
        rows = self.rows.copy()
        if new_nodes is None:
            left, right, sibling = factor_parts(rows["factor"])
            rows["factor"] = factor_code(new_codes[left], new_codes[right], sibling)
        else:
            rows["factor"] = new_nodes[rows["factor"]]
        return Sets(rows, new_codes[self.members])

    @classmethod
    def of(cls, factors: Any, choices: Any, sets: Sequence[Sequence[int]]) -> "Sets":
        """A row for each of `factors`, with the one of `sets` that `choices` gives it."""
        sizes = np.array(list(map(len, sets)), np.int32)
        rows = np.zeros(len(factors), SET)
        rows["factor"] = factors
        rows["size"], rows["start"] = sizes[choices], (sizes.cumsum() - sizes)[choices]
        return cls(rows, np.fromiter(chain.from_iterable(sets), CODE))


def factor_code(left: Any, right: Any, sibling: Any) -> Any:
    """For numbers or arrays. The factors that end in one symbol are neighbours in memory."""
    sparse = (left >= DENSE_CODES) | (right >= DENSE_CODES)
    width = DENSE_CODES + sparse * (CODES - DENSE_CODES)
    return sparse * DENSE_PAIRS + (right * width + left) * 2 + sibling


def factor_parts(code: Any) -> tuple[Any, Any, Any]:
    sparse = code >= DENSE_PAIRS
    width = DENSE_CODES + sparse * (CODES - DENSE_CODES)
    right, left = divmod((code - sparse * DENSE_PAIRS) // 2, width)
    return left, right, code % 2


def pair_count(symbols: int) -> int:
    """A bound on the codes of the dense 2-factors over so many symbols."""
    return min(2 * DENSE_CODES * (symbols + 2), DENSE_PAIRS)


def code_count(codes: Codes) -> int:
    """The size of an array that these codes, and the edge, can index."""
    return int(codes.max(initial=EDGE)) + 1


def recoding(symbols: Iterable[str], codes: dict[str, int]) -> Codes:
    """For each code that counts `symbols` from 1, the same symbol's code in `codes`."""
    return np.array([EDGE, *(codes[symbol] for symbol in symbols)], CODE)


def mask_of(codes: Iterable[int]) -> int:
    """A set of symbols as the bits of an integer. The edge is left out."""
    mask = 0
    for code in codes:
        mask |= 1 << code
    return mask & ~1


class Alphabet:
    """A fixed list of symbols and their codes."""

    def __init__(self, symbols: Iterable[str]) -> None:
        self.symbols = tuple(symbols)
        self.codes = {symbol: code for code, symbol in enumerate(self.symbols, 1)}
        self.unknown = len(self.symbols) + 1
        self._positions = (None, *self.symbols)

    def factor(self, codes: Iterable[int], relation: Relation = "dominance") -> Factor:
        return Factor.of(map(self._positions.__getitem__, codes), relation)

    def pair(self, code: int) -> Factor:
        *codes, sibling = factor_parts(code)
        return self.factor(codes, "sibling" if sibling else "dominance")

    def decode(self, codes: Iterable[int]) -> frozenset[str]:
        return frozenset([self.symbols[code - 1] for code in codes])
