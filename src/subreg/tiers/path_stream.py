"""The 2-paths of a batch of items, a bufferful at a time."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from subreg.core.batches import Batch, Codes
from subreg.core.log import progress
from subreg.tiers.coding import CODES, NOWHERE, SET, Sets, Shortcuts
from subreg.tiers.set_table import SetTable

# Small enough to stay in the processor's cache, and large enough for the paths of any one node.
_BUFFER_ROWS = 8_192
_LONG_BATCH = 200_000


def path_stream(
    batch: Batch,
    codes: Codes,
    shortcuts: Shortcuts,
    *,
    first_item: int = 0,
    counted_in: SetTable | None = None,
) -> Iterator[tuple[Sets, NDArray[np.int32]]]:
    """Paths in the order of their items, each with the positions of its two ends.

    A row's `witness` is its item's number. The arrays are reused: use each before taking the next.
    With `counted_in`, the table that owns `shortcuts`, its attested factors are counted on the way.
    """
    from subreg.tiers.kernels import walk

    state = np.zeros(walk.STATE_SIZE, np.int64)
    lists = np.zeros((2, CODES), np.int16)
    latest = np.full((2, CODES), NOWHERE, np.int32)
    left_behind = np.zeros(CODES, np.bool_)
    stack = np.empty((int(batch.depths.max(initial=0)) + 1, 3), np.int32)
    rows = np.empty(_BUFFER_ROWS, SET)
    members = np.empty(4 * _BUFFER_ROWS, np.int16)
    places = np.empty((_BUFFER_ROWS, 2), np.int32)
    while state[walk.ITEM] < len(batch.ends):
        written, used = walk.walk(
            codes, batch.depths, batch.ends, batch.trees, first_item,
            shortcuts, counted_in is not None, counted_in.held().rows if counted_in else rows,
            state, lists, latest, left_behind, stack, rows, members, places,
        )  # fmt: skip
        if batch.size > _LONG_BATCH:
            progress.info("%d%% through a long item", 100 * state[walk.NODE] // batch.size)
        if written:
            yield Sets(rows[:written], members[:used]), places[:written]
