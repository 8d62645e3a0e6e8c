"""What every tier grammar can do: judge items, say why, and list its constraints."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from subreg.core.batches import Batch, Codes
from subreg.core.errors import InputError
from subreg.core.items import Kind
from subreg.core.limits import DEFAULT_BUDGET
from subreg.core.model import Model
from subreg.core.reading import Reading
from subreg.core.symbols import as_symbol, spaced
from subreg.tiers.coding import ALL_PATHS, CODES, NOWHERE, Alphabet, Sets, Shortcuts
from subreg.tiers.constraints import Constraint, grammar_size
from subreg.tiers.hitting_sets import Budget
from subreg.tiers.listing import Listing, take_listing
from subreg.tiers.path_stream import path_stream
from subreg.tiers.violations import Violation


class TierGrammar(Model[Violation]):
    """An MTSL₂ grammar over words or trees. It never changes once built."""

    def __init__(self, kind: Kind, alphabet: Alphabet, reading: Reading) -> None:
        super().__init__(kind, alphabet.symbols, reading)
        self._alphabet = alphabet

    def constraints(self, budget: int = DEFAULT_BUDGET) -> Iterator[Constraint]:
        """The constraints, found as they are asked for, small tiers first.

        Raises `LimitExceeded` if the search takes more than `budget` steps.
        """
        return self._constraints(Budget(budget), frozenset())

    def listing(
        self,
        *,
        limit: int | None = None,
        max_tier: int | None = None,
        symbols: Iterable[str] = (),
        budget: int = DEFAULT_BUDGET,
    ) -> Listing:
        """The first `limit` constraints whose tier has all `symbols` and at most `max_tier`."""
        wanted = frozenset(map(as_symbol, [symbols] if isinstance(symbols, str) else symbols))
        self.require_known(wanted)
        matching = (c for c in self._constraints(Budget(budget), wanted) if wanted <= c.tier)
        return take_listing(matching, limit, max_tier, wanted)

    def size(self, budget: int = DEFAULT_BUDGET) -> int:
        """The grammar's size as in Definition 11. This lists all of its constraints."""
        return grammar_size(self.constraints(budget))

    def require_known(self, symbols: frozenset[str]) -> None:
        if unknown := symbols.difference(self._alphabet.codes):
            raise InputError(
                f"the grammar's alphabet has no {spaced(sorted(unknown))}. "
                f"It has: {spaced(self.alphabet[:100])}" + " …" * (len(self.alphabet) > 100)
            )

    @abstractmethod
    def _constraints(self, budget: Budget, wanted: frozenset[str]) -> Iterator[Constraint]:
        """Small tiers first. Those whose tier lacks a `wanted` symbol may be left out."""

    @abstractmethod
    def _shortcuts(self) -> Shortcuts:
        """A new array that marks paths which are sure to violate nothing."""

    @abstractmethod
    def _suspects(self, paths: Sets) -> NDArray[np.bool_]:
        """True at least for each path that violates a constraint."""

    @abstractmethod
    def _violated(self, factor: int, interveners: list[int]) -> Iterator[Constraint]:
        """The constraints to report for a suspect path; none if it violates none."""

    @cached_property
    def _skipped(self) -> Shortcuts:
        # A symbol outside the alphabet is on no tier, so it is in no banned factor.
        skipped = self._shortcuts()
        by_symbol = skipped.reshape(-1, CODES, 2)
        by_symbol[self._alphabet.unknown] = by_symbol[:, self._alphabet.unknown] = ALL_PATHS
        return skipped

    def _faults(
        self, batch: Batch, codes: Codes, max_violations: int | None
    ) -> tuple[dict[int, list[Violation]], set[int]]:
        violations: dict[int, list[Violation]] = {}
        with_more: set[int] = set()
        for paths, places in path_stream(batch, codes, self._skipped):
            suspects = np.flatnonzero(self._suspects(paths))
            rows = paths.rows[["witness", "factor"]][suspects].tolist()
            for row, (number, factor) in zip(suspects.tolist(), rows, strict=True):
                if number in with_more:
                    continue
                for constraint in self._violated(factor, paths.codes(row)):
                    found = violations.setdefault(number, [])
                    if len(found) == max_violations:
                        with_more.add(number)
                        break
                    left, right = (None if at == NOWHERE else at for at in places[row].tolist())
                    found.append(Violation(constraint, (left, right), batch.items[number]))
        return violations, with_more
