"""Short descriptions of sets of pairs, in the symbols that they are made of."""

from collections.abc import Collection, Iterable

from subreg.constraints.classes import Description, InContext, SymbolClass, Term
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor, members
from subreg.constraints.pairs import named_pair

_ANY_SYMBOL = Description()


class PairNamer:
    """Only the pairs that are `possible` need be told apart."""

    def __init__(self, possible: Iterable[str]) -> None:
        self._lefts = _lefts_by_right(possible)
        self._rights: dict[str | None, set[str | None]] = {}
        for right, lefts in self._lefts.items():
            for left in lefts if right else ():
                self._rights.setdefault(left, set()).add(right)

    def pairs(self, names: Collection[str]) -> SymbolClass:
        lefts = _lefts_by_right(names)
        rights = sorted(filter(None, lefts))
        plain = [right for right in rights if lefts[right] == self._lefts.get(right)]
        all_plain = len(plain) == len(self._lefts.keys() - {None}) > 2
        terms: list[Term] = [_ANY_SYMBOL] if all_plain else [*plain]
        # The contexts in which every symbol counts, if that spares naming several.
        anything = {
            left
            for left, after in self._rights.items()
            if len(after.difference(plain)) > 1 and all(left in lefts.get(r, ()) for r in after)
        }
        if anything:
            terms.append(InContext((_ANY_SYMBOL,), _in_order(anything)))
        alike: dict[tuple[Term, ...], list[str]] = {}
        for right in sorted(set(rights).difference(plain)):
            if rest := lefts[right] - anything:
                alike.setdefault(self._contexts(rest, right), []).append(right)
        terms += (InContext(tuple(symbols), contexts) for contexts, symbols in alike.items())
        if None in lefts:
            terms.append(InContext(self._contexts(lefts[None], None), None))
        return SymbolClass.of(names, terms, domain="pairs")

    def constraint(self, plain: Constraint) -> Constraint:
        positions = [at and self.pairs(frozenset(members(at))) for at in plain.positions]
        return Constraint(Factor.of(positions, plain.factor.relation), self.pairs(plain.tier))

    def _contexts(self, lefts: set[str | None], right: str | None) -> tuple[Term, ...]:
        if len(lefts - {None}) > 2 and lefts - {None} == self._lefts.get(right, set()) - {None}:
            return (None, _ANY_SYMBOL) if None in lefts else (_ANY_SYMBOL,)
        return _in_order(lefts)


def _lefts_by_right(names: Iterable[str]) -> dict[str | None, set[str | None]]:
    lefts: dict[str | None, set[str | None]] = {}
    for left, right in map(named_pair, names):
        lefts.setdefault(right, set()).add(left)
    return lefts


def _in_order(symbols: Collection[str | None]) -> tuple[Term, ...]:
    return tuple(sorted(symbols, key=lambda symbol: symbol or ""))
