"""What every tier grammar can do: judge items, say why, and list its constraints."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from os import PathLike

import numpy as np
from numpy.typing import NDArray

from subreg.core.coercion import ItemLike
from subreg.core.errors import InputError
from subreg.core.items import Item, Kind
from subreg.core.limits import DEFAULT_BUDGET
from subreg.core.log import progress
from subreg.core.reading import Reading
from subreg.core.samples import Sample, ValueSample
from subreg.core.segmentation import characters
from subreg.core.symbols import as_symbol, counted, spaced
from subreg.core.trees import Tree
from subreg.tiers.coding import ALL_PATHS, CODES, NOWHERE, Alphabet, Batch, Sets, Shortcuts, batches
from subreg.tiers.constraints import Constraint, grammar_size
from subreg.tiers.hitting_sets import Budget
from subreg.tiers.listing import Listing, take_listing
from subreg.tiers.path_stream import path_stream
from subreg.tiers.verdicts import UnknownSymbol, Verdict, Violation


class TierGrammar(ABC):
    """An MTSL₂ grammar over words or trees. It never changes once built."""

    def __init__(self, kind: Kind, alphabet: Alphabet, reading: Reading) -> None:
        # Symbols such as `ts` can only be typed with spaces between them.
        if kind == "words" and reading.segment is None and any(map(_is_long, alphabet.symbols)):
            reading = replace(reading, segment="spaces")
        self._kind, self._alphabet, self._reading = kind, alphabet, reading

    @property
    def kind(self) -> Kind:
        return self._kind

    @property
    def alphabet(self) -> tuple[str, ...]:
        return self._alphabet.symbols

    @property
    def reading(self) -> Reading:
        """How text is read for this grammar."""
        return self._reading

    def accepts(self, item: ItemLike) -> bool:
        return next(self.check([item], max_violations=0)).accepted

    def violations(self, item: ItemLike) -> list[Violation | UnknownSymbol]:
        """Every reason to reject the item; none if it is accepted."""
        verdict = next(self.check([item]))
        return [*map(UnknownSymbol, verdict.unknown), *verdict.violations]

    def check(
        self, items: Iterable[ItemLike], max_violations: int | None = None
    ) -> Iterator[Verdict]:
        """A verdict for each item, in order. For many items, far faster than `accepts`."""
        if isinstance(items, str | PathLike | Tree | Item):
            raise InputError(
                "check takes a list of items, or files as `subreg.read(name)`. "
                "For one item, use accepts."
            )
        sample = items if isinstance(items, Sample) else ValueSample(items, Reading(), self.kind)
        done = 0
        for batch in batches(sample.read_like(self.reading, self.kind), self.kind):
            yield from self._judge(batch, max_violations)
            done += len(batch.items)
            progress.info("%s checked", counted(done, self.kind[:-1]))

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

    def _judge(self, batch: Batch, max_violations: int | None) -> Iterator[Verdict]:
        codes = batch.encode(self._alphabet.codes, self._alphabet.unknown)
        strangers = np.flatnonzero(codes == self._alphabet.unknown)
        with_unknown = set(batch.ends.searchsorted(strangers, "right").tolist())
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
        for number, item in enumerate(batch.items):
            unknown: tuple[str, ...] = ()
            if number in with_unknown:
                different = dict.fromkeys(item.symbols)
                unknown = tuple(s for s in different if s not in self._alphabet.codes)
            yield Verdict(item, tuple(violations.get(number, ())), unknown, number in with_more)


def _is_long(symbol: str) -> bool:
    return len(symbol) > 1 and len(characters(symbol)) > 1
