"""Minimal hitting sets: the least sets of symbols that meet every set of a family.

The search is MMCS (Murakami and Uno, *Efficient algorithms for dualizing large-scale
hypergraphs*, 2014) with a bound on size. It has no polynomial bound, so it spends a `Budget`.
"""

from collections.abc import Iterable, Iterator, Sequence

from subreg.core.errors import LimitExceeded
from subreg.core.log import progress
from subreg.tiers.coding import mask_of

# A constraint takes about a kilobyte, so charging for it lets the budget bound memory too.
STEPS_PER_CONSTRAINT = 8


class BudgetSpent(LimitExceeded):
    """A search was stopped before its end."""

    # Every constraint whose tier has up to so many symbols was found first.
    whole_to = 0


class Budget:
    """A number of search steps. Counting steps, not seconds, keeps results reproducible."""

    def __init__(self, steps: int, for_trees: bool = False) -> None:
        self._steps, self.spent, self._next_report = steps, 0, 0
        self._for_trees = for_trees
        self.tier_size = 1

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self._steps:
            error = BudgetSpent(
                f"no tree of the grammar was found in {self._steps:,} steps. It may have none."
                if self._for_trees
                else f"the search for constraints used up its budget of {self._steps:,} steps. "
                "Give a larger budget, or ask for small tiers only."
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

    Sets of symbols, and sets of the family's sets, are both held as the bits of an integer.
    """

    def __init__(self, sets: Sequence[Sequence[int]]) -> None:
        # A symbol that is a set by itself is in every hitting set, and needs no search.
        forced = {codes[0] for codes in sets if len(codes) == 1}
        self.forced = sorted(forced)
        self._sets = [codes for codes in sets if forced.isdisjoint(codes)]
        self._masks = list(map(mask_of, self._sets))
        self._everything = (1 << len(self._sets)) - 1
        holders: dict[int, bytearray] = {}
        for number, codes in enumerate(self._sets):
            for code in codes:
                if code not in holders:
                    holders[code] = bytearray(len(self._sets) // 8 + 1)
                holders[code][number >> 3] |= 1 << (number & 7)
        self._hits = {code: int.from_bytes(holders[code], "little") for code in sorted(holders)}

    def hitting_set_avoiding(self, avoided: Iterable[int]) -> list[int]:
        """A minimal hitting set, small as a rule, outside `avoided`, which must hold no set."""
        usable = dict(self._hits)
        for code in avoided:
            usable.pop(code, None)
        chosen = []
        unmet = self._everything
        while unmet:
            best = max(usable, key=lambda code: (usable[code] & unmet).bit_count())
            chosen.append(best)
            unmet &= ~usable.pop(best)
        for code in list(chosen):
            others = 0
            for other in chosen:
                others |= self._hits[other] if other != code else 0
            if others == self._everything:
                chosen.remove(code)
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
        hits, masks, sets = self._hits, self._masks, self._sets
        cost = 1 + len(sets) // 2_048
        larger = False
        # Chosen symbols; for each, the sets that it alone meets; sets unmet; symbols still allowed.
        stack: list[tuple[list[int], list[int], int, int]] = [([], [], self._everything, -1)]
        while stack:
            chosen, critical, unmet, allowed = stack.pop()
            budget.spend(cost)
            last = len(chosen) + 1 == size
            smallest = (unmet & -unmet).bit_length() - 1
            options = allowed & masks[smallest]
            allowed &= ~options
            for code in sets[smallest]:
                if not options >> code & 1:
                    continue
                missed = ~hits[code]
                still_unmet = unmet & missed
                if not (last and still_unmet and larger) and (last or still_unmet):
                    still_critical = [own & missed for own in critical]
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
