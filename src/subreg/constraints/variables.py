"""The instances of a constraint that has a variable, or a proviso such as `if identical`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from subreg.constraints.classes import (
    Description,
    InContext,
    SymbolClass,
    Term,
    Variable,
    variables_in,
)
from subreg.constraints.conditions import EITHER_ORDER, IDENTICAL, Instances
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor, Position, members
from subreg.constraints.pairs import named_pair
from subreg.constraints.parser import Statement, Written
from subreg.core.errors import InputError


def variables_of(statement: Statement) -> list[Variable]:
    """Those in its positions."""
    return [v for written in filter(None, statement.positions) for v in variables_in(written.terms)]


def with_signs(statement: Statement, variables: list[Variable]) -> Iterator[Statement]:
    """For each choice of a sign for each letter, the statement without variables."""
    counts = Counter(variable.letter for variable in variables)
    for letter in (letter for letter, count in counts.items() if count == 1):
        raise InputError(f"{letter} must stand in two places, as in `*[αback][-αback]`.")
    for choice in product([True, False], repeat=len(counts)):
        plus = dict(zip(sorted(counts), choice, strict=True))
        positions = (p and p._replace(terms=_signed(p.terms, plus)) for p in statement.positions)
        yield statement._replace(positions=tuple(positions))


def _signed(terms: Iterable[Term], plus: Mapping[str, bool]) -> tuple[Term, ...]:
    found: list[Term] = []
    for term in terms:
        if isinstance(term, InContext):
            term = InContext(_signed(term.symbols, plus), term.after and _signed(term.after, plus))
        elif isinstance(term, Description):
            has = list(term.has)
            for letter, negated, feature, followed_by in term.variables:
                sign = "+" if plus[letter] != negated else "-"
                has.insert(max(len(has) + len(term.lacks) - followed_by, 0), sign + feature)
            term = Description(tuple(has), term.lacks)
        found.append(term)
    return tuple(found)


def as_written(statement: Statement, instances: Sequence[Constraint]) -> Constraint:
    """The constraint that has these instances, under the descriptions that the statement has."""
    first = instances[0]

    def described(written: Written, symbols: Iterable[Any]) -> Position:
        terms: tuple[Any, ...] = written.terms
        if first.domain == "bundles":
            terms = tuple(Description((term,)) if isinstance(term, str) else term for term in terms)
        elif all(isinstance(term, str) for term in terms):
            return frozenset(terms) if written.in_braces else str(terms[0])
        return SymbolClass.of(symbols, terms, None, written.excepted, first.domain)

    # The second instance of such a constraint is its mirror image.
    mirrored = statement.proviso == EITHER_ORDER and not variables_of(statement)
    as_stated = instances[:1] if mirrored else instances
    positions = [
        written
        and described(written, {s for each in as_stated for s in members(each.positions[n])})
        for n, written in enumerate(statement.positions)
    ]
    tier = statement.tier and described(statement.tier, first.tier)
    stands_for_others = variables_of(statement) or statement.proviso
    return Constraint(
        Factor.of(positions, first.factor.relations),
        tier if isinstance(tier, SymbolClass) else first.tier,
        first.kind,
        Instances(tuple(instances), statement.proviso) if stands_for_others else None,
        first.guards,
    )


def instances_under(proviso: str, constraint: Constraint, contexts: bool) -> list[Constraint]:
    if not proviso:
        return [constraint]
    factor = constraint.factor
    if constraint.guards:
        raise InputError(f"`{proviso}` cannot go with a condition. Write each ban on its own line.")
    if (
        len(factor.positions) != 2
        or not all(factor.positions)
        or not constraint.needs_tier
        or constraint.condition
    ):
        raise InputError(f"`{proviso}` is for two symbols or classes that are next to each other.")
    pairs: Iterable[tuple[Position, Position]]
    if proviso == EITHER_ORDER:
        pairs = dict.fromkeys([(factor.left, factor.right), (factor.right, factor.left)])
    elif constraint.domain == "bundles":
        raise InputError(
            f"`{proviso}` compares whole symbols. For labels in features, name the attribute in "
            "which they differ, as in `*[αCase] ◁ [-αCase]`; for plain labels, list them: {a b}."
        )
    else:
        left, right = (_by_symbol(position, contexts) for position in factor.positions)
        if proviso == IDENTICAL:
            pairs = [(left[symbol], right[symbol]) for symbol in left if symbol in right]
        else:
            everything = frozenset(members(factor.right))
            others = {s: everything.difference(members(right.get(s))) for s in left}
            pairs = [(left[symbol], rest) for symbol, rest in others.items() if rest]
    if not pairs:
        raise InputError(f"with `{proviso}`, {constraint.ban()} would ban nothing.")
    return [replace(constraint, factor=Factor(*pair, factor.relation)) for pair in pairs]


def _by_symbol(position: Position, contexts: bool) -> Mapping[str, Position]:
    """For each symbol, itself; or with contexts, those of its pairs that the position has."""
    if not contexts:
        return {symbol: symbol for symbol in sorted(members(position))}
    groups: dict[str, frozenset[str]] = {}
    for name in sorted(members(position)):
        symbol = named_pair(name)[1] or ""
        groups[symbol] = groups.get(symbol, frozenset()) | {name}
    return groups
