"""Symbols, factors, sets and items as the numbers that the kernels work on."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice, repeat
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.core.errors import InputError
from subreg.core.items import Item, Kind
from subreg.core.limits import MAX_ITEM_SIZE, MAX_SYMBOLS, item_too_large
from subreg.tiers.factors import Factor

# Both edges have code 0 and an alphabet's symbols count from 1. The next code is for symbols
# outside the alphabet. Spare codes keep the rows of a table from sharing lines of the cache.
EDGE = 0
CODES = MAX_SYMBOLS + 53
NOWHERE = -1

# A set of symbols that belongs to a factor: a path's interveners, or a constraint's tier.
SET = np.dtype(
    [
        ("signature", np.int64),  # a bit for each member's code modulo 64
        ("count", np.int64),  # how many items show the set
        ("witness", np.int64),  # the smallest of them; of equals, the first
        ("last", np.int64),  # the latest of them, so that none counts twice
        ("witness_size", np.int32),
        ("factor", np.int32),
        ("start", np.int32),  # the set is members[start : start + size]
        ("size", np.int32),
        ("next", np.int32),  # the next row of a table's bucket
        ("chain", np.int32),  # how many rows that bucket has from this one on
    ]
)

# For each factor, a 64-bit mask that lets the walk pass over paths that cannot matter. Bit `code`
# says so of the paths across that symbol, and bit 0, the edge's, of all the factor's paths.
# With bit 0, the other bits are free, and a table keeps in them the row of the empty set.
Shortcuts = NDArray[np.int64]
ALL_PATHS = 1
BITS = 64

_BATCH_SIZE = 1 << 16
_LONGEST_STEP = 256
_SYMBOLS, _DEPTHS = itemgetter(0), itemgetter(1)

Codes = NDArray[np.int16]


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

    def recoded(self, new_codes: Codes) -> "Sets":
        """The same sets, once each symbol `code` has become `new_codes[code]`."""
        left, right, sibling = factor_parts(self.rows["factor"])
        wide = new_codes.astype(np.int32)
        rows = self.rows.copy()
        rows["factor"] = factor_code(wide[left], wide[right], sibling)
        return Sets(rows, new_codes[self.members])


def factor_code(left: Any, right: Any, sibling: Any) -> Any:
    """For numbers or arrays. The factors that end in one symbol are neighbours in memory."""
    return (right * CODES + left) * 2 + sibling


def factor_parts(code: Any) -> tuple[Any, Any, Any]:
    return code // 2 % CODES, code // 2 // CODES, code % 2


def no_shortcuts(symbols: int) -> Shortcuts:
    """An array with a place for each factor over so many symbols."""
    return np.zeros(2 * CODES * (symbols + 2), np.int64)


class Alphabet:
    """A fixed list of symbols and their codes."""

    def __init__(self, symbols: Iterable[str]) -> None:
        self.symbols = tuple(symbols)
        self.codes = {symbol: code for code, symbol in enumerate(self.symbols, 1)}
        self.unknown = len(self.symbols) + 1
        self._positions = (None, *self.symbols)

    def encode_factor(self, factor: Factor) -> int:
        left, right = (EDGE if side is None else self.codes[side] for side in factor[:2])
        return int(factor_code(left, right, factor.relation == "sibling"))

    def decode_factor(self, code: int) -> Factor:
        left, right, sibling = factor_parts(code)
        relation: Any = "sibling" if sibling else "dominance"
        return Factor(self._positions[left], self._positions[right], relation)

    def decode(self, codes: Iterable[int]) -> frozenset[str]:
        return frozenset([self.symbols[code - 1] for code in codes])


class Batch:
    """Some items, laid end to end."""

    def __init__(self, items: list[Item], words: list[Any], sizes: list[int], kind: Kind) -> None:
        self.items = items
        self.trees = kind == "trees"
        self._words = words
        self.ends = np.fromiter(sizes, np.int64, len(sizes)).cumsum()
        self.size = int(self.ends[-1])
        self.depths = self._checked_depths(kind, sizes)
        # Most words have one code point a symbol, and these are coded without a Python loop.
        self._points = None
        with suppress(TypeError):
            text = "".join(words).encode("utf-32-le", "surrogatepass")
            self._points = np.frombuffer(text, np.uint32).astype(np.intp)

    @cached_property
    def symbols(self) -> Sequence[str]:
        """The different symbols, in order."""
        if self._points is not None:
            return [chr(point) for point in np.flatnonzero(np.bincount(self._points)).tolist()]
        return sorted(set(chain.from_iterable(self._words)))

    def encode(self, codes: dict[str, int], unknown: int) -> Codes:
        if self._points is None:
            coded = map(codes.get, chain.from_iterable(self._words), repeat(unknown))
            return np.fromiter(coded, np.int16, self.size)
        by_point = np.full(int(self._points.max(initial=0)) + 1, unknown, np.int16)
        for symbol in self.symbols:
            by_point[ord(symbol)] = codes.get(symbol, unknown)
        return by_point.take(self._points)

    def _checked_depths(self, kind: Kind, sizes: list[int]) -> NDArray[np.int32]:
        shapes: list[Any] = list(map(_DEPTHS, self.items))
        if shapes.count(None) != (0 if self.trees else len(shapes)):
            odd = next(item for item in self.items if item.kind != kind)
            raise InputError(
                f"{odd.where}: this is a {odd.kind[:-1]}, but the grammar is over {kind}. "
                "One grammar cannot take both."
            )
        if not self.trees:
            return np.empty(0, np.int32)
        # The kernels do not check bounds, and an Item can be built by hand.
        if all(sizes) and list(map(len, shapes)) == sizes:
            depths = np.fromiter(chain.from_iterable(shapes), np.int32, self.size)
            roots = self.ends - sizes
            if np.array_equal(np.flatnonzero(depths < 1), roots) and not (
                depths[roots].any() or (np.diff(depths) > 1).any()
            ):
                return depths
        raise InputError("an Item's depths are not those of one tree in preorder. Use Tree.")


def batches(items: Iterable[Item], kind: Kind) -> Iterator[Batch]:
    """Batches of bounded size, so that memory does not grow with the number of items."""
    stream = iter(items)
    pending: list[Item] = []
    words: list[Any] = []
    sizes: list[int] = []
    size, step = 0, 1
    while taken := list(islice(stream, step)):
        symbols = list(map(_SYMBOLS, taken))
        lengths = list(map(len, symbols))
        added = sum(lengths, len(taken))
        if added > MAX_ITEM_SIZE:
            for item in taken:
                if len(item.symbols) > MAX_ITEM_SIZE:
                    raise item_too_large(item.where)
        pending += taken
        words += symbols
        sizes += lengths
        size += added
        # Small items are taken many at a time, which is quicker; large ones singly, to hold few.
        step = min(2 * step, _LONGEST_STEP) if added < _BATCH_SIZE // 8 else max(step // 2, 1)
        if size > _BATCH_SIZE:
            yield Batch(pending, words, sizes, kind)
            pending, words, sizes, size = [], [], [], 0
    if pending:
        yield Batch(pending, words, sizes, kind)
