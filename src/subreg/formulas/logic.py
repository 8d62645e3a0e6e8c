"""Boolean formulas, with negation on their leaves alone. A leaf may hold any kind of atom."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import and_, or_
from typing import Any, NamedTuple, TypeAlias

AND, OR, IFF = "and", "or", "iff"


class Leaf(NamedTuple):
    atom: Any
    negated: bool = False


class Compound(NamedTuple):
    """An `iff` has two parts."""

    connective: str
    parts: tuple["Expression", ...]


Expression: TypeAlias = Leaf | Compound

TRUE, FALSE = Compound(AND, ()), Compound(OR, ())


def joined(connective: str, parts: Iterable[Expression]) -> Expression:
    """A conjunction of conjunctions is one conjunction, and likewise for disjunctions."""
    if connective == IFF:
        return Compound(IFF, tuple(parts))
    flat = tuple(operand for part in parts for operand in operands(part, connective))
    return flat[0] if len(flat) == 1 else Compound(connective, flat)


def operands(expression: Expression, connective: str) -> tuple[Expression, ...]:
    """Its parts if it has this connective, and else itself."""
    if isinstance(expression, Compound) and expression.connective == connective:
        return expression.parts
    return (expression,)


def negation(expression: Expression) -> Expression:
    if isinstance(expression, Leaf):
        return Leaf(expression.atom, not expression.negated)
    if expression.connective == IFF:
        first, second = expression.parts
        return Compound(IFF, (first, negation(second)))
    dual = OR if expression.connective == AND else AND
    return Compound(dual, tuple(map(negation, expression.parts)))


def leaves(expression: Expression) -> Iterator[Leaf]:
    if isinstance(expression, Leaf):
        yield expression
    else:
        for part in expression.parts:
            yield from leaves(part)


def atoms(expression: Expression) -> list[Any]:
    """Each once, from left to right."""
    return list(dict.fromkeys(leaf.atom for leaf in leaves(expression)))


def with_atoms(expression: Expression, change: Callable[[Any], Any]) -> Expression:
    if isinstance(expression, Leaf):
        return Leaf(change(expression.atom), expression.negated)
    parts = (with_atoms(part, change) for part in expression.parts)
    return Compound(expression.connective, tuple(parts))


def value(expression: Expression, of_atom: Callable[[Any], Any], true: Any) -> Any:
    """Values may be truth values, arrays of them, or the bits of a number. `true` has all set."""
    if isinstance(expression, Leaf):
        return of_atom(expression.atom) ^ true if expression.negated else of_atom(expression.atom)
    values = [value(part, of_atom, true) for part in expression.parts]
    if expression.connective == IFF:
        return values[0] ^ values[1] ^ true
    if expression.connective == AND:
        return reduce(and_, values, true)
    return reduce(or_, values, true ^ true)


def subformulas(
    expression: Expression,
) -> Iterator[tuple[Expression, Callable[[Expression], Expression]]]:
    """Each, with the function that gives the whole with something else in its place."""
    yield expression, lambda other: other
    if isinstance(expression, Leaf):
        return
    for place, part in enumerate(expression.parts):
        for inner, replace in subformulas(part):

            def whole(other: Expression, place: int = place, replace: Any = replace) -> Expression:
                parts = (*expression.parts[:place], replace(other), *expression.parts[place + 1 :])
                return joined(expression.connective, parts)

            yield inner, whole
