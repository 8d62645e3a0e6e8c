"""Finding the paths of items that a table of sets picks out."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.core.coded import CODE, Coded, Codes
from subreg.index.coding import ALL_PATHS, DENSE_CODES, NOWHERE, Sets, Shortcuts, factor_parts
from subreg.index.path_index import PathIndex
from subreg.index.path_stream import path_stream, wide_path_stream
from subreg.index.set_table import SetTable
from subreg.index.trie import GrowingTrie

Test = Callable[[Sets], NDArray[np.bool_]]


class FoundPath(NamedTuple):
    item: int
    factor: int
    at: tuple[int | None, ...]
    # A view, which is good until the next path is taken.
    interveners: Codes


class PairSearch:
    """The 2-paths that have no shortcut and pass `test`, for an alphabet of `size` symbols."""

    def __init__(self, size: int, shortcuts: Shortcuts, test: Test) -> None:
        self._shortcuts, self._test, self._unknown = shortcuts, test, size + 1
        # A symbol outside the alphabet is on no tier, so it is in no banned factor.
        if self._unknown < DENSE_CODES:
            self._shortcuts = shortcuts.copy()
            by_symbol = self._shortcuts.reshape(-1, DENSE_CODES, 2)
            by_symbol[self._unknown] = by_symbol[:, self._unknown] = ALL_PATHS
        else:
            self._test = lambda paths: test(paths) & self._known(paths)

    def __call__(self, coded: Coded) -> Iterator[FoundPath]:
        stream = path_stream(coded, self._shortcuts)
        for item, factor, places, interveners in _passing(stream, self._test):
            at = tuple(None if place == NOWHERE else place for place in places)
            yield FoundPath(item, factor, at, interveners)

    def last_places(self, coded: Coded) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int32]]]:
        """The same paths in bulk: the item of each, and where it ends; an edge is negative."""
        for paths, places in path_stream(coded, self._shortcuts):
            chosen = self._test(paths)
            yield paths.rows["witness"][chosen], places[chosen, 1]

    def _known(self, paths: Sets) -> NDArray[np.bool_]:
        left, right, _ = factor_parts(paths.rows["factor"])
        known: NDArray[np.bool_] = np.maximum(left, right) < self._unknown
        return known


class WideSearch:
    """The same for up to `k` positions. A factor that `factors` lacks has the root's number."""

    def __init__(
        self, size: int, shortcuts: Shortcuts, test: Test, factors: GrowingTrie, k: int
    ) -> None:
        self._known = np.arange(1, size + 1, dtype=CODE)
        self._shortcuts, self._test = shortcuts, test
        self._factors, self._k = factors, k

    def __call__(self, coded: Coded) -> Iterator[FoundPath]:
        words = coded.on_tier(self._known)
        stream = wide_path_stream(words, self._k, self._factors, self._shortcuts)
        for item, factor, (width, *places), interveners in _passing(stream, self._test):
            yield FoundPath(item, factor, words.in_whole_word(item, places[:width]), interveners)

    def last_places(self, words: Coded) -> Iterator[tuple[NDArray[np.int64], NDArray[np.int32]]]:
        """As for `PairSearch`. The words must have only symbols of the alphabet."""
        for paths, places in wide_path_stream(words, self._k, self._factors, self._shortcuts):
            chosen = np.flatnonzero(self._test(paths))
            yield paths.rows["witness"][chosen], places[chosen, places[chosen, 0]]


def banned_path_search(index: PathIndex) -> PairSearch | WideSearch:
    """The search for the paths that the grammar of an index bans."""
    table, size = SetTable(index.factor_count, index.coded), len(index.alphabet.symbols)
    # With no indexed set inside V, the complement of V meets them all: a tier that V misses.
    if index.trie is None:
        return PairSearch(size, table.shortcuts, table.lacks_subset)
    return WideSearch(size, table.shortcuts, table.lacks_subset, GrowingTrie(index.trie), index.k)


def _passing(
    stream: Iterator[tuple[Sets, NDArray[np.int32]]], test: Test
) -> Iterator[tuple[int, int, list[int], Codes]]:
    for paths, places in stream:
        chosen = np.flatnonzero(test(paths))
        rows = paths.rows[["witness", "factor", "start", "size"]][chosen].tolist()
        for (item, factor, start, size), at in zip(rows, places[chosen].tolist(), strict=True):
            yield item, factor, at, paths.members[start : start + size]
