"""The shortest descriptions of sets of symbols, in the features of a table."""

import re
from contextlib import suppress
from dataclasses import replace

from subreg.constraints.classes import SymbolClass, symbol_union
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor
from subreg.constraints.features import FeatureTable
from subreg.constraints.printer import class_text
from subreg.index.hitting_sets import Budget, BudgetSpent, Family

# Past this many steps, a description that cannot be shortened will do for the shortest.
_NAMING_STEPS = 20_000
# Up to so many symbols are read more easily than a union of classes, or than what they lack.
_SPELLED_OUT = 8
# A larger set is named by what it lacks if it has this many times as much.
_MOSTLY = 3

_MAJOR = re.compile(
    "syl|cons$|conson|son|cont|nas|lat|voi|lab|cor|dor|back|front|round|hi$|high|lo$|low"
)
# Nearly all sounds lack these, so the lack says little.
_MARKED = re.compile("long|sg|cg|spread|constr|glot|lat|strid|del|stress")
_RARELY_NAMES = re.compile("velaric|hitone|hireg|wb")


class Namer:
    """
    >>> namer = Namer(FeatureTable({"+back": "ou", "-back": "ie", "+high": "iu", "-high": "eo"}))
    >>> class_text(namer.named(frozenset("o"), within=frozenset("ieou")))
    '[+back -high]'
    >>> class_text(namer.named(frozenset("o"), within=frozenset("eo")))
    '[+back]'
    """

    def __init__(self, table: FeatureTable) -> None:
        self._table = table

    def constraint(self, constraint: Constraint, alphabet: frozenset[str]) -> Constraint:
        """With its classes and its tier under their shortest descriptions."""
        tier = constraint.tier
        positions = [
            self.named_position(position, tier) if isinstance(position, frozenset) else position
            for position in constraint.positions
        ]
        factor = Factor.of(positions, constraint.factor.relation)
        named = replace(constraint, factor=factor, tier=self.named_tier(tier, alphabet))
        # A description that is also a symbol, as `[]` may be, would be read back as that symbol.
        terms = (term for part in named.classes() for term in part.terms)
        texts = {class_text(SymbolClass.of((), [term])) for term in terms}
        return constraint if any(text[0] == "[" for text in texts & alphabet) else named

    def named(self, symbols: frozenset[str], within: frozenset[str]) -> frozenset[str]:
        """The symbols under their shortest description, if they are a natural class `within`.

        If they are not, but are most of `within`, they are named by the rest.
        """
        values, rest = self._description(symbols, within), within - symbols
        if values is not None:
            return self._table.members(values, within)
        if len(symbols) > _SPELLED_OUT and len(symbols) >= _MOSTLY * len(rest):
            return self._table.members((), within).without(rest)
        return symbols

    def named_position(self, symbols: frozenset[str], tier: frozenset[str]) -> frozenset[str]:
        """As `named`; but without features, `*{a ä} ⋉ on {a ä}` says more than `*[] ⋉`."""
        return (
            self.named(symbols, tier)
            if self._table.values or len(symbols) > _SPELLED_OUT
            else symbols
        )

    def named_tier(self, tier: frozenset[str], alphabet: frozenset[str]) -> frozenset[str]:
        """As `named`; but a large tier that is no natural class is written as a union of some."""
        whole = self.named(tier, alphabet)
        if (isinstance(whole, SymbolClass) and not whole.excepted) or len(tier) <= _SPELLED_OUT:
            return whole
        classes = [self._widest(symbol, tier, alphabet) for symbol in sorted(tier)]
        classes[:0] = (s & alphabet for s in self._table.values.values() if s & alphabet <= tier)
        parts: list[str | SymbolClass] = []
        left = frozenset(tier)
        while len(left & (part := max(classes, key=lambda c: len(c & left)))) > 2:
            parts.append(self._table.members(self._description(part, alphabet) or (), alphabet))
            left -= part
        union = symbol_union([*parts, *sorted(left)])
        return min(whole, union, key=lambda symbols: len(class_text(symbols).split()))

    def _shared(self, symbols: frozenset[str]) -> list[str]:
        return [value for value, having in self._table.values.items() if symbols <= having]

    def _widest(
        self, symbol: str, tier: frozenset[str], alphabet: frozenset[str]
    ) -> frozenset[str]:
        """A large natural class inside the tier that has the symbol, or else nothing."""
        values = self._shared(frozenset([symbol]))
        widest = self._table.members(values, alphabet)
        for value in reversed(list(values)):
            wider = self._table.members([v for v in values if v != value], alphabet)
            if wider <= tier:
                values.remove(value)
                widest = wider
        return widest if widest <= tier else frozenset()

    def _description(self, symbols: frozenset[str], within: frozenset[str]) -> list[str] | None:
        """The fewest values; of equals, the most familiar, and then the first in the table."""
        shared = self._shared(symbols)
        # Each other symbol must lack one of the chosen values: a hitting set.
        lacked = {
            tuple(n for n, value in enumerate(shared, 1) if other not in self._table.values[value])
            for other in within - symbols
        }
        if () in lacked:
            return None
        family = Family(sorted(lacked, key=lambda s: (len(s), s)))
        budget = Budget(_NAMING_STEPS, quiet=True)
        chosen = sorted(family.hitting_set_avoiding(()))
        with suppress(BudgetSpent):
            for size in range(len(chosen) + 1):
                if found := [sorted(s) for s in family.hitting_sets(size, budget) if s is not None]:
                    chosen = min(
                        found, key=lambda s: (-sum(familiarity(shared[n - 1]) for n in s), s)
                    )
                    break
        return [shared[n - 1] for n in chosen]


def familiarity(value: str) -> int:
    """2 for a value by which phonologists name classes, 0 for one by which they hardly do, or 1."""
    name = value[1:].lower()
    if _RARELY_NAMES.match(name) or (value[0] == "-" and _MARKED.match(name)):
        return 0
    return 2 if _MAJOR.match(name) else 1
