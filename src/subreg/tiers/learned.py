"""Grammars that are read off a path index, and so can be updated, merged and explained."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from subreg.core.errors import InputError
from subreg.core.reading import Reading
from subreg.tiers.coding import EDGE, Sets, Shortcuts, factor_code, factor_parts
from subreg.tiers.constraints import Constraint
from subreg.tiers.cutia import added_sets
from subreg.tiers.grammar import TierGrammar
from subreg.tiers.hitting_sets import Budget, Family
from subreg.tiers.index import PathIndex
from subreg.tiers.set_table import SetTable

LEARNERS = ("mtsl", "cutia")

_FAMILIES_KEPT = 20_000
# A constraint takes about a kilobyte, so charging for it lets the budget bound memory too.
_STEPS_PER_CONSTRAINT = 8


class LearnedGrammar(TierGrammar):
    """The grammar that `mtsl` or `cutia` gives for the sample behind `index`.

    For `mtsl`, a factor's tiers are its own symbols plus each minimal hitting set of its sets.
    For `cutia`, the same holds once the sets give way to one singleton for each symbol that
    CUTIA adds. Neither lists its constraints in order to judge an item.
    """

    def __init__(self, learner: str, index: PathIndex, reading: Reading | None = None) -> None:
        if learner not in LEARNERS:
            raise InputError(f"{learner!r} is no learner of tier grammars.")
        super().__init__(index.kind, index.alphabet, reading or Reading())
        self._learner, self._index = learner, index
        self._families: dict[int, Family] = {}

    @property
    def learner(self) -> str:
        return self._learner

    @property
    def index(self) -> PathIndex:
        return self._index

    @property
    def expected_acceptance(self) -> float | None:
        """The estimated chance that the next item from the same source is accepted.

        None for `cutia`, for which the index's estimate is only a lower bound.
        """
        return self.index.expected_acceptance if self.learner == "mtsl" else None

    def __repr__(self) -> str:
        return (
            f"<{self.learner} grammar from {self.index.item_count:,} {self.kind} "
            f"over {len(self.alphabet):,} symbols>"
        )

    def _constraints(self, budget: Budget, wanted: frozenset[str]) -> Iterator[Constraint]:
        codes = {self._alphabet.codes[symbol] for symbol in wanted}
        searches: Iterable[tuple[int, int, Family]] = ()
        # Nothing is banned on the empty tier, where every item shows ⋊ ◁ ⋉.
        for size in range(1, len(self.alphabet) + 3):
            # A factor joins the search when the tiers are large enough for its own symbols.
            joining = self._absent_factors(size, codes, budget) if size <= 2 else ()
            budget.tier_size = size
            unfinished = []
            for group in (joining, searches):
                for search in group:
                    factor, own_symbols, family = search
                    budget.spend(1)
                    for others in family.hitting_sets(size - own_symbols, budget):
                        if others is None:
                            unfinished.append(search)
                        else:
                            budget.spend(_STEPS_PER_CONSTRAINT)
                            yield self._constraint(factor, others)
            searches = unfinished
            if size >= 2 and not searches:
                return

    def _absent_factors(
        self, size: int, wanted: set[int], budget: Budget
    ) -> Iterator[tuple[int, int, Family]]:
        """With `size` 1, the factors with up to one symbol of their own; with 2, the others."""
        symbols = range(1, len(self.alphabet) + 1)
        pairs: Iterable[tuple[int, int]]
        if size == 1:
            pairs = [p for s in symbols for p in ((EDGE, s), (s, s), (s, EDGE))] + [(EDGE, EDGE)]
        else:
            pairs = ((left, right) for left, right in product(symbols, symbols) if left != right)
        for pair in pairs:
            own = set(pair) - {EDGE}
            for sibling in range(2 if self.kind == "trees" and EDGE not in pair else 1):
                factor = factor_code(*pair, sibling)
                sets = self.index.coded_sets(factor)
                budget.spend(3 + sum(map(len, sets)) // 8)
                if sets != [[]] and not (wanted and wanted.difference(own, *sets)):
                    yield factor, len(own), self._family(sets)

    def _family(self, sets: list[list[int]]) -> Family:
        if self.learner == "cutia":
            sets = [[code] for codes in added_sets(sets) for code in codes]
        return Family(sets)

    def _constraint(self, factor: int, others: list[int]) -> Constraint:
        own = [code for code in factor_parts(factor)[:2] if code != EDGE]
        return Constraint(self._alphabet.decode_factor(factor), self._alphabet.decode(own + others))

    def _shortcuts(self) -> Shortcuts:
        return self._table.shortcuts.copy()

    def _suspects(self, paths: Sets) -> NDArray[np.bool_]:
        # With no indexed set inside V, the complement of V meets them all: a tier that V misses.
        return ~self._table.has_subset(paths)

    def _violated(self, factor: int, interveners: list[int]) -> Iterator[Constraint]:
        family = self._families.get(factor)
        if family is None:
            if len(self._families) >= _FAMILIES_KEPT:
                self._families.clear()
            family = self._families[factor] = self._family(self.index.coded_sets(factor))
        # CUTIA's one tier is larger than need be, so it lets some suspects pass.
        if set(interveners).isdisjoint(family.forced):
            yield self._constraint(factor, family.hitting_set_avoiding(interveners))

    @cached_property
    def _table(self) -> SetTable:
        return SetTable(len(self.alphabet), self.index.coded)
