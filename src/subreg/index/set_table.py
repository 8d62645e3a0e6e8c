"""Searching the sets of a factor for a subset of a given set, or for one disjoint from it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.core.coded import CODE
from subreg.core.limits import MAX_INDEX_BYTES, TooManyFactors
from subreg.core.log import progress
from subreg.index.coding import BITS, CODES, DENSE_CODES, DENSE_PAIRS, SET, Sets, code_count

_SPARE_ROWS = 8_192
_MEMBERS_PER_ROW = 4
_SLOTS_PER_ROW = 12


class SetTable:
    """The mutable store behind the path index; `kernels/subset_search.py` describes its layout.

    A set stays when a subset arrives later. Such sets are cleared out when the table is full,
    which costs less than looking for supersets at every addition.
    """

    def __init__(self, factors: int, sets: Sets | None = None) -> None:
        """The dense factors, which have shortcuts, are those numbered below `factors`."""
        self._code_count, self._by_member = code_count(sets.members) if sets else 1, True
        self.shortcuts = np.zeros(factors, np.int64)
        self._slots: NDArray[Any]
        self._rows: NDArray[Any]
        self._sparse: NDArray[Any]
        self._fill(sets)

    def add(self, sets: Sets) -> None:
        """Add the sets that have no subset here, and count those that are here already."""
        from subreg.index.kernels.subset_search import ADD

        self._search(ADD, sets)

    def lacks_subset(self, sets: Sets) -> NDArray[np.bool_]:
        from subreg.index.kernels.subset_search import FIND_SUBSET

        return self._search(FIND_SUBSET, sets) < 0

    def equal_rows(self, sets: Sets) -> NDArray[np.int32]:
        """For each set, the row that holds it, or -1. The table's sets must all be minimal."""
        from subreg.index.kernels.subset_search import FIND_SUBSET

        found = self._search(FIND_SUBSET, sets)
        return np.where(self._rows["size"][found] == sets.rows["size"], found, -1)

    def has_disjoint(self, sets: Sets) -> NDArray[np.bool_]:
        from subreg.index.kernels.subset_search import FIND_DISJOINT

        # A disjoint set may be under any member, so it cannot be found by one.
        if self._by_member and len(self._sparse):
            self._by_member = False
            self._fill(self.held())
        return self._search(FIND_DISJOINT, sets) >= 0

    def held(self) -> Sets:
        """A view of all rows, minimal or not."""
        rows, members, _ = self._used.tolist()
        return Sets(self._rows[:rows], self._members[:members])

    def minimal(self) -> Sets:
        """A copy of the sets with no proper subset, and of just the members that they use."""
        from subreg.index.kernels.subset_search import FIND_PROPER_SUBSET

        held = self.held()
        rows = held.rows[self._search(FIND_PROPER_SUBSET, held) < 0]
        overlaps = np.zeros(len(held.members) + 1, np.int32)
        np.add.at(overlaps, rows["start"], np.int32(1))
        np.add.at(overlaps, rows["start"] + rows["size"], np.int32(-1))
        in_use = overlaps.cumsum(out=overlaps) > 0
        rows["start"] = in_use.cumsum(out=overlaps)[rows["start"]] - in_use[rows["start"]]
        members = held.members[in_use[:-1]]
        if rows.nbytes + members.nbytes > MAX_INDEX_BYTES:
            raise TooManyFactors(
                f"the path index has reached {len(rows):,} intervener sets, over its limit of "
                f"{MAX_INDEX_BYTES // 10**6} MB. Fewer different symbols or shorter items make "
                "it smaller."
            )
        return Sets(rows, members)

    def make_room(self, factors: int) -> None:
        """Make the factors that are numbered below `factors` dense."""
        if factors > len(self.shortcuts):
            self.shortcuts = np.zeros(
                max(factors, min(2 * len(self.shortcuts), DENSE_PAIRS)), np.int64
            )
            self._fill(self.minimal())

    def _fill(self, sets: Sets | None) -> None:
        from subreg.index.kernels.subset_search import INSERT

        rows, members = (len(sets.rows), len(sets.members)) if sets else (0, 0)
        # Doubling, but not far past the limit: the refusal comes when the table is full.
        rows += _SPARE_ROWS + min(rows, max(MAX_INDEX_BYTES // SET.itemsize - rows, rows // 8))
        # A small alphabet needs no hash table.
        hashing = len(self.shortcuts) == DENSE_PAIRS or self._code_count > DENSE_CODES
        # The old arrays go first, or near the limit both would take gigabytes.
        self._slots = self._rows = self._members = self._sparse = np.empty(0, CODE)
        self._sparse = np.zeros(1 << (rows + rows // 4).bit_length() if hashing else 0, np.int64)
        homes = len(self.shortcuts) + len(self._sparse)
        self._slots = np.zeros(homes + _SLOTS_PER_ROW * rows, np.int32)
        self._rows = np.empty(rows, SET)
        self._members = np.empty(2 * members + _MEMBERS_PER_ROW * rows + CODES, CODE)
        self._used = np.array([0, 0, homes], np.int64)
        if sets:
            self._search(INSERT, sets)

    def _search(self, task: int, sets: Sets) -> NDArray[np.int32]:
        from subreg.index.kernels.subset_search import STACK_SIZE, search

        self._code_count = max(self._code_count, code_count(sets.members))
        marks, bits = np.zeros(self._code_count, np.int32), np.empty(BITS, np.int64)
        stack = np.empty((STACK_SIZE, 2), np.int32)
        found = np.empty(len(sets.rows), np.int32)
        position = 0
        while position < len(found):
            position, full = search(
                task, sets.rows, sets.members, position,
                self._slots, self._rows, self._members, self._used, self.shortcuts,
                self._sparse, self._by_member and len(self._sparse) > 0,
                marks, bits, stack, found,
            )  # fmt: skip
            if full:
                self._fill(self.minimal())
            elif position < len(found) > _SPARE_ROWS:
                progress.info("%d%% through a pass over the index", 100 * position // len(found))
        return found
