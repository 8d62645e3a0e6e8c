"""The deterministic automaton of a formula, built over groups of symbols that it treats alike."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.automata.determinisation import too_many_states
from subreg.automata.transitions import Transitions
from subreg.automata.walks import explored
from subreg.constraints.factors import members
from subreg.formulas.atoms import Atom
from subreg.formulas.logic import AND, IFF, Expression, Leaf, atoms

Array = NDArray[Any]


def compiled(expression: Expression, alphabet: Sequence[str], max_states: int) -> Transitions:
    """Its minimal machine. States may multiply with each atom."""
    sets = [
        frozenset(members(symbols))
        for atom in atoms(expression)
        for symbols in (atom.tier, *atom.factor.positions)
    ]
    examples: dict[tuple[bool, ...], str] = {}
    keys = [tuple(symbol in each for each in sets) for symbol in alphabet]
    for key, symbol in zip(keys, alphabet, strict=True):
        examples.setdefault(key, symbol)
    numbers = {key: number for number, key in enumerate(examples)}
    machine = _of_expression(expression, tuple(examples.values()), max_states)
    return machine._replace(columns=np.array([numbers[key] for key in keys], np.intp))


@lru_cache(64)
def _of_expression(
    expression: Expression, symbols: tuple[str, ...], max_states: int
) -> Transitions:
    if isinstance(expression, Leaf):
        machine = _of_atom(expression.atom, symbols, max_states)
        return machine.complement() if expression.negated else machine
    parts = [_of_expression(part, symbols, max_states) for part in expression.parts]
    if not parts:
        final = np.array([expression.connective == AND])
        return Transitions(np.zeros((1, len(symbols)), np.intp), final, np.arange(len(symbols)))
    machine = parts[0]
    for part in parts[1:]:
        machine = _product(machine, part, expression.connective, max_states)
    return machine


def _of_atom(atom: Atom, symbols: tuple[str, ...], max_states: int) -> Transitions:
    """A state is the set of the factor's prefixes that may go on, as bits, and a count."""
    positions, times = atom.factor.positions, atom.times
    whole = 1 << len(positions) - 1
    lasting = sum(gap << place for place, gap in enumerate(atom.gaps[1:]))
    fitting = [sum((s in members(p)) << n for n, p in enumerate(positions)) for s in symbols]

    def after(prefixes: int, count: int, fits: int) -> tuple[int, int]:
        prefixes = (prefixes << 1 | 1) & fits | prefixes & lasting
        return prefixes & ~whole, int(times.state(count + 1)) if prefixes & whole else count

    def moves(state: tuple[int, int]) -> Iterable[tuple[int, int]]:
        for symbol, fits in zip(symbols, fitting, strict=True):
            yield after(*state, fits) if symbol in atom.tier else state

    states, targets = _explored((int(positions[0] is None), 0), moves, max_states)
    at_end = whole if positions[-1] is None else 0
    final = np.array([after(prefixes, n, at_end)[1] == times.number for prefixes, n in states])
    return Transitions(targets, final, np.arange(len(symbols))).minimal()


def _product(one: Transitions, other: Transitions, connective: str, max_states: int) -> Transitions:
    rows, other_rows = one.targets.tolist(), other.targets.tolist()

    def moves(pair: tuple[int, int]) -> Iterable[tuple[int, int]]:
        return zip(rows[pair[0]], other_rows[pair[1]], strict=True)

    pairs, targets = _explored((0, 0), moves, max_states)
    left, right = np.array(pairs).T
    combine = {AND: np.logical_and, IFF: np.equal}.get(connective, np.logical_or)
    final = combine(one.final[left], other.final[right])
    return Transitions(targets, final, one.columns).minimal()


def _explored(
    start: Hashable, moves: Callable[[Any], Iterable[Any]], max_states: int
) -> tuple[list[Any], Array]:
    left = max_states

    def counted_moves(state: Any) -> Iterable[tuple[int, Any]]:
        nonlocal left
        if (left := left - 1) < 0:
            raise too_many_states(max_states)
        return enumerate(moves(state))

    states, rows = explored([start], counted_moves)
    return states, np.array([[target for _, target in row] for row in rows], np.intp)
