"""The paths of a batch of items, a bufferful at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.core.coded import CODE, Coded, Codes
from subreg.core.log import progress
from subreg.index.coding import NOWHERE, SET, Sets, Shortcuts, code_count
from subreg.index.set_table import SetTable
from subreg.index.trie import GrowingTrie

# Small enough to stay in the processor's cache.
_BUFFER_ROWS = 8_192
_LONG_BATCH = 200_000


def path_stream(
    coded: Coded,
    shortcuts: Shortcuts,
    *,
    first_item: int = 0,
    counted_in: SetTable | None = None,
) -> Iterator[tuple[Sets, NDArray[np.int32]]]:
    """Paths in the order of their items, each with the positions of its two ends.

    A row's `witness` is its item's number. The arrays are reused: use each before taking the next.
    With `counted_in`, the table that owns `shortcuts`, its attested factors are counted on the way.
    """
    from subreg.index.kernels import walk

    state = np.zeros(walk.STATE_SIZE, np.int64)
    size = code_count(coded.codes) + 1
    lists = np.zeros((2, size), CODE)
    latest = np.full((2, size), NOWHERE, np.int32)
    left_behind = np.zeros(size, np.bool_)
    stack = np.empty((int(coded.depths.max(initial=0)) + 1, 3), np.int32)
    rows, members, places = _buffers(2, coded.ends, size)
    while state[walk.ITEM] < len(coded.ends):
        written, used = walk.walk(
            coded.codes, coded.depths, coded.ends, coded.weights, coded.trees, first_item,
            shortcuts, counted_in is not None, counted_in.held().rows if counted_in else rows,
            state, lists, latest, left_behind, stack, rows, members, places,
        )  # fmt: skip
        if len(coded.codes) > _LONG_BATCH:
            progress.info("%d%% through a long item", 100 * state[walk.NODE] // len(coded.codes))
        if written:
            yield Sets(rows[:written], members[:used]), places[:written]


def wide_path_stream(
    words: Coded,
    k: int,
    factors: GrowingTrie,
    shortcuts: Shortcuts | SetTable,
    first_item: int = 0,
) -> Iterator[tuple[Sets, NDArray[np.int32]]]:
    """The same as `path_stream` for up to `k` positions. Places come after their number.

    Given a table in place of its shortcuts, it learns: it counts there, and adds to `factors`.
    """
    from subreg.index.kernels.wide_walk import ITEM, wide_walk

    state, stack = np.zeros(4, np.int64), np.zeros((k, 3), np.int64)
    marks = np.zeros((3, code_count(words.codes)), CODE)
    rows, members, places = _buffers(k + 1, words.ends, marks.shape[1])
    while state[ITEM] < len(words.ends):
        if isinstance(shortcuts, SetTable):
            factors.make_room()
            shortcuts.make_room(len(factors.nodes))
            counting = shortcuts.shortcuts, True, shortcuts.held().rows
        else:
            counting = shortcuts, False, rows
        written, used = wide_walk(
            words.codes, words.ends, words.weights, first_item, *factors.arrays, *counting,
            state, stack, marks, rows, members, places,
        )  # fmt: skip
        # The table must be free to let go of its rows.
        del counting
        if len(words.codes) > _LONG_BATCH:
            progress.info("%s symbols into a long word", f"{stack[0, 1]:,}")
        if written:
            yield Sets(rows[:written], members[:used]), places[:written]


def _buffers(
    places: int, ends: NDArray[np.int64], symbols: int
) -> tuple[NDArray[Any], Codes, NDArray[np.int32]]:
    # The paths of any one node must fit: two for each different symbol of its item.
    rows = _BUFFER_ROWS
    if 3 * symbols > rows:
        rows = max(rows, 3 * min(symbols, int(np.diff(ends, prepend=0).max())))
    return np.empty(rows, SET), np.empty(4 * rows, CODE), np.empty((rows, places), np.int32)
