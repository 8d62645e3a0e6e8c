"""A grammar that is a plain list of constraints, such as one typed by hand."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from subreg.core.errors import InputError
from subreg.core.items import Kind
from subreg.core.reading import Reading
from subreg.core.symbols import as_alphabet, counted
from subreg.tiers.coding import ALL_PATHS, SET, Alphabet, Sets, Shortcuts, no_shortcuts
from subreg.tiers.constraints import Constraint
from subreg.tiers.grammar import TierGrammar
from subreg.tiers.hitting_sets import Budget
from subreg.tiers.set_table import SetTable


class ListedGrammar(TierGrammar):
    """Accepts the items over `alphabet` that violate none of `constraints` (Definition 7).

    >>> from subreg import Factor
    >>> grammar = ListedGrammar("abx", [Constraint(Factor("a", "b"), frozenset("ab"))])
    >>> grammar.accepts("bxa"), grammar.accepts("axb")
    (True, False)
    """

    def __init__(
        self,
        alphabet: Iterable[str],
        constraints: Iterable[Constraint],
        kind: Kind = "words",
        reading: Reading | None = None,
    ) -> None:
        if kind not in ("words", "trees"):
            raise InputError(f"a grammar is over words or trees, not {kind!r}.")
        super().__init__(kind, Alphabet(as_alphabet(alphabet)), reading or Reading())
        self._listed = sorted(dict.fromkeys(constraints), key=lambda c: len(c.tier))
        self._by_factor: dict[int, list[Constraint]] = {}
        for constraint in self._listed:
            self.require_known(constraint.tier)
            if kind == "words" and constraint.factor.relation == "sibling":
                raise InputError(f"words have no siblings, so {constraint} would ban nothing.")
            factor = self._alphabet.encode_factor(constraint.factor)
            self._by_factor.setdefault(factor, []).append(constraint)

    def __repr__(self) -> str:
        return f"<grammar over {self.kind}: {counted(len(self._listed), 'constraint')}>"

    def _constraints(self, budget: Budget, wanted: frozenset[str]) -> Iterator[Constraint]:
        return iter(self._listed)

    def _shortcuts(self) -> Shortcuts:
        shortcuts = no_shortcuts(len(self.alphabet))
        shortcuts[:] = ALL_PATHS
        shortcuts[list(self._by_factor)] = 0
        return shortcuts

    def _suspects(self, paths: Sets) -> NDArray[np.bool_]:
        return self._tiers.has_disjoint(paths)

    def _violated(self, factor: int, interveners: list[int]) -> Iterator[Constraint]:
        between = self._alphabet.decode(c for c in interveners if c != self._alphabet.unknown)
        return (c for c in self._by_factor[factor] if c.tier.isdisjoint(between))

    @cached_property
    def _tiers(self) -> SetTable:
        tiers = [constraint.tier for constraint in self._listed]
        rows = np.zeros(len(tiers), SET)
        rows["factor"] = [self._alphabet.encode_factor(c.factor) for c in self._listed]
        rows["size"] = list(map(len, tiers))
        rows["start"] = rows["size"].cumsum() - rows["size"]
        codes = map(self._alphabet.codes.__getitem__, chain.from_iterable(tiers))
        return SetTable(len(self.alphabet), Sets(rows, np.fromiter(codes, np.int16)))
