"""Transducers that are total functions. Each may guess, but one path over a word succeeds.

An arc reads one symbol; or none, if it is one of the two that stand for the edges of the word.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from itertools import takewhile
from operator import eq
from typing import Any, TypeVar

from subreg.automata.acceptor import Acceptor
from subreg.automata.determinisation import too_many_states
from subreg.automata.minimisation import minimised
from subreg.automata.transduction import Label, Transducer, Word
from subreg.automata.walks import Rows, explored, labels_to, shortest_ways

State = TypeVar("State", bound=Hashable)
# What each of two transducers has written beyond the other.
_Delay = tuple[Word, Word]


def smallest(
    starts: list[State],
    moves: Callable[[State], Iterable[tuple[Label, State]]],
    is_final: Callable[[State], bool],
    max_states: int,
) -> Transducer:
    """The transducer with these moves, as the minimal acceptor of its labels."""
    states, rows = _explored(starts, moves, max_states)
    labels = sorted({label for row in rows for label, _ in row})
    names = tuple(f"{number:09}" for number in range(len(labels)))
    codes = {label: code for code, label in enumerate(labels)}
    coded = [[(codes[label], target) for label, target in row] for row in rows]
    machine = Acceptor.of_rows(names, list(map(is_final, states)), coded)
    arcs = machine.sources, machine.symbols, machine.targets
    machine = Acceptor.of(names, range(len(starts)), machine.final, *arcs).trimmed()
    return Transducer(minimised([machine], max_states), lambda name: labels[int(name)])


def composed(first: Transducer, second: Transducer, max_states: int) -> Transducer:
    """The second applies to the output of the first."""
    one, other = _by_input(first), _by_input(second)

    def moves(states: tuple[int, int]) -> Iterator[tuple[Label, tuple[int, int]]]:
        for symbol, arcs in one[states[0]].items():
            for between, target in arcs:
                paths: list[tuple[Word, int]] = [((), states[1])]
                for each in between:
                    paths = [
                        (written + more, end)
                        for written, state in paths
                        for more, end in other[state].get(each, ())
                    ]
                yield from ((Label((symbol,), written), (target, end)) for written, end in paths)

    return smallest([(0, 0)], moves, _both_final(first, second), max_states)


def differing_input(
    first: Transducer, second: Transducer, alphabet: Collection[Any], max_states: int
) -> Word | None:
    """A word that the two map differently, if there is any. None of its symbols can be left out.

    They agree if each useful pair of states has one delay, which is none in a final pair (Béal,
    Carton, Prieur and Sakarovitch, "Squaring transducers").
    """
    one, other = _by_input(first), _by_input(second)

    def moves(states: tuple[int, int]) -> Iterator[tuple[Any, tuple[int, int]]]:
        for symbol in (*alphabet, None):
            for written, target in one[states[0]].get(symbol, ()):
                for rival, end in other[states[1]].get(symbol, ()):
                    yield (symbol, written, rival), (target, end)

    states, rows = _explored([(0, 0)], moves, max_states)
    incoming: Rows[Any] = [[] for _ in states]
    for source, row in enumerate(rows):
        for label, target in row:
            incoming[target].append((label[0], source))
    is_final = _both_final(first, second)
    finals = [number for number, pair in enumerate(states) if is_final(pair)]
    endings = shortest_ways(finals, incoming.__getitem__)

    def suspects() -> Iterator[tuple[Word, int]]:
        """Beginnings of words, with their states. If the two differ, one of these shows it."""
        order = [0]
        known: dict[int, tuple[_Delay, Word]] = {0: (((), ()), ())}
        for state in order:
            delay, word = known[state]
            for (symbol, written, rival), target in rows[state]:
                if target in endings:
                    later = _reduced(delay[0] + written, delay[1] + rival)
                    if target not in known:
                        known[target] = later, (*word, symbol)
                        order.append(target)
                        if any(later):
                            yield (*word, symbol), target
                    elif later != known[target][0]:
                        yield from (((*word, symbol), target), (known[target][1], target))

    paths = ((*word, *labels_to(state, endings)[::-1]) for word, state in suspects())
    words = (tuple(symbol for symbol in path if symbol is not None) for path in paths)

    def differs(word: Word) -> bool:
        return first.apply(word) != second.apply(word)

    found = shorter = next(filter(differs, words), None)
    while shorter is not None:
        found = shorter
        shorter = next(
            filter(differs, (found[:n] + found[n + 1 :] for n in range(len(found)))), None
        )
    return found


def _reduced(one: Word, other: Word) -> _Delay:
    shared = sum(takewhile(bool, map(eq, one, other)))
    return one[shared:], other[shared:]


def _explored(
    starts: list[State], moves: Callable[[State], Iterable[tuple[Any, State]]], max_states: int
) -> tuple[list[State], Rows[Any]]:
    allowed = iter(range(max_states))

    def counted_moves(state: State) -> Iterable[tuple[Any, State]]:
        if next(allowed, None) is None:
            raise too_many_states(max_states)
        return moves(state)

    return explored(starts, counted_moves)


def _both_final(first: Transducer, second: Transducer) -> Callable[[tuple[int, int]], bool]:
    return lambda pair: bool(first.acceptor.final[pair[0]] and second.acceptor.final[pair[1]])


def _by_input(machine: Transducer) -> list[dict[Any, list[tuple[Word, int]]]]:
    """By source and the symbol that is read, or None: the outputs and targets."""
    arcs: list[dict[Any, list[tuple[Word, int]]]] = [{} for _ in machine.acceptor.final]
    for source, name, target in machine.acceptor.arcs():
        read, written = machine.label_of(name)
        arcs[source].setdefault(read[0] if read else None, []).append((written, target))
    return arcs
