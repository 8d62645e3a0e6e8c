"""Minimal hitting sets: the least sets of symbols that meet every set of a family.

The search is MMCS (Murakami and Uno, *Efficient algorithms for dualizing large-scale
hypergraphs*, 2014) with a bound on size. It has no polynomial bound, so it spends a `Budget`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from subreg.core.errors import LimitExceeded
from subreg.core.log import progress
from subreg.index.coding import mask_of

# A constraint takes about a kilobyte, so charging for it lets the budget bound memory too.
STEPS_PER_CONSTRAINT = 8


class BudgetSpent(LimitExceeded):
    """A search was stopped before its end."""

    # Every constraint whose tier has up to so many symbols was found first.
    whole_to = 0


class Budget:
    """A number of search steps. Counting steps, not seconds, keeps results reproducible."""

    def __init__(self, steps: int, for_trees: bool = False, quiet: bool = False) -> None:
        self._steps, self.spent, self._next_report = steps, 0, steps if quiet else 0
        self._for_trees = for_trees
        self.tier_size = 1

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self._steps:
            error = BudgetSpent(
                f"no tree of the grammar was found in {self._steps:,} steps. It may have none."
                if self._for_trees
                else f"the search for constraints used up its budget of {self._steps:,} steps. "
                "A grammar can have exponentially many of them."
            )
            error.whole_to = self.tier_size - 1
            raise error
        if self.spent > self._next_report:
            self._next_report = self.spent + 10_000
            share = 100 * self.spent // self._steps
            place = "trees" if self._for_trees else f"tiers of size {self.tier_size}"
            progress.info("searching %s; %d%% of the budget", place, share)


class Family:
    """Non-empty sets of symbol codes, small ones first.

    The search holds sets of symbols, and sets of the family's sets, as the bits of an integer.
    It makes only those that it needs: all of them would take symbols times sets.
    """

    def __init__(self, sets: Sequence[Sequence[int]]) -> None:
        # A symbol that is a set by itself is in every hitting set, and needs no search.
        forced = {codes[0] for codes in sets if len(codes) == 1}
        self.forced = sorted(forced)
        self._sets = [codes for codes in sets if forced.isdisjoint(codes)]

    def hitting_set_avoiding(self, avoided: Iterable[int]) -> list[int]:
        """A minimal hitting set, small as a rule, outside `avoided`, which must hold no set."""
        if not self._sets:
            return list(self.forced)
        from subreg.index.kernels.greedy_hitting_set import greedy_hitting_set

        places, (codes, degrees, first, members, first_holder, holders) = self._arrays
        gains = degrees.copy()
        for code in avoided:
            if code in places:
                gains[places[code]] = 0
        met, work = np.zeros(len(self._sets), np.int32), np.empty((2, len(codes)), np.int32)
        count = greedy_hitting_set(first, members, first_holder, holders, gains, met, work)
        chosen: list[int] = codes[work[0, :count]].tolist()
        return self.forced + chosen

    def hitting_sets(self, size: int, budget: Budget) -> Iterator[list[int] | None]:
        """Each minimal hitting set of `size` symbols; and last None, if there may be larger."""
        size -= len(self.forced)
        if not self._sets or size <= 0:
            if self._sets or size < 0:
                yield None
            elif size == 0:
                yield self.forced
            return
        (hits, mask), sets = self._bits, self._sets
        cost = 1 + len(sets) // 2_048
        larger = False
        # Chosen symbols; for each, the sets that it alone meets; sets unmet; symbols still allowed.
        stack: list[tuple[list[int], list[int], int, int]] = [([], [], (1 << len(sets)) - 1, -1)]
        while stack:
            chosen, critical, unmet, allowed = stack.pop()
            budget.spend(cost)
            last = len(chosen) + 1 == size
            smallest = (unmet & -unmet).bit_length() - 1
            options = allowed & mask(smallest)
            allowed &= ~options
            for code in sets[smallest]:
                if not options >> code & 1:
                    continue
                missed = ~hits(code)
                still_unmet = unmet & missed
                if not (last and still_unmet and larger) and (last or still_unmet):
                    still_critical = [met_alone & missed for met_alone in critical]
                    if all(still_critical):
                        if not still_unmet:
                            yield [*self.forced, *chosen, code]
                        elif last:
                            larger = True
                        else:
                            still_critical.append(unmet ^ still_unmet)
                            stack.append(([*chosen, code], still_critical, still_unmet, allowed))
                allowed |= 1 << code
        if larger:
            yield None

    def count(self, budget: Budget) -> tuple[int, bool]:
        """How many minimal hitting sets the budget shows, at least one; and if that is all."""
        found, size, larger = 0, len(self.forced), True
        try:
            while larger:
                larger = False
                for symbols in self.hitting_sets(size, budget):
                    larger = symbols is None
                    found += not larger
                size += 1
        except BudgetSpent:
            return max(found, 1), False
        return found, True

    @cached_property
    def _bits(self) -> tuple[Callable[[int], int], Callable[[int], int]]:
        """The sets that hold a symbol, and the symbols of a set."""
        sets, holders = self._sets, _holders(self._sets)

        def hits(code: int) -> int:
            bits = bytearray(len(sets) // 8 + 1)
            for number in holders[code]:
                bits[number >> 3] |= 1 << (number & 7)
            return int.from_bytes(bits, "little")

        return cache(hits), cache(lambda number: mask_of(sets[number]))

    @cached_property
    def _arrays(self) -> tuple[dict[int, int], list[NDArray[np.int32]]]:
        """The family as the kernel takes it, after each symbol's place, code and number of sets."""
        holders = _holders(self._sets)
        places = {code: place for place, code in enumerate(sorted(holders))}
        by_place = list(map(holders.__getitem__, places))
        columns = (
            places,
            map(len, by_place),
            accumulate(map(len, self._sets), initial=0),
            map(places.__getitem__, chain.from_iterable(self._sets)),
            accumulate(map(len, by_place), initial=0),
            chain.from_iterable(by_place),
        )
        return places, [np.fromiter(column, np.int32) for column in columns]


def _holders(sets: Sequence[Sequence[int]]) -> dict[int, list[int]]:
    holders: dict[int, list[int]] = {}
    for number, codes in enumerate(sets):
        for code in codes:
            holders.setdefault(code, []).append(number)
    return holders
