"""Small machines over syllables, in plain Python.

A stress system has some dozens of states, and is compiled in less time than the kernels of
`subreg.automata` take to load.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from typing import NamedTuple, TypeVar

from subreg.core.errors import LimitExceeded
from subreg.core.limits import MAX_RULE_STEPS
from subreg.stress.syllables import Syllable

State = TypeVar("State", bound=Hashable)
Moves = Iterable[tuple[Syllable, State]]


class Machine(NamedTuple):
    """An acceptor, maybe nondeterministic. `arcs` has each state's syllables and targets."""

    starts: frozenset[int]
    arcs: list[list[tuple[Syllable, int]]]
    finals: frozenset[int]

    def after(self, states: frozenset[int], read: Syllable) -> frozenset[int]:
        return frozenset(q for state in states for label, q in self.arcs[state] if label == read)

    def accepts(self, word: Iterable[Syllable]) -> bool:
        states = self.starts
        for syllable in word:
            if not (states := self.after(states, syllable)):
                return False
        return not states.isdisjoint(self.finals)

    def mirrored(self) -> "Machine":
        arcs: list[list[tuple[Syllable, int]]] = [[] for _ in self.arcs]
        for source, outgoing in enumerate(self.arcs):
            for syllable, target in outgoing:
                arcs[target].append((syllable, source))
        return Machine(self.finals, arcs, self.starts)


def union(machines: Iterable[Machine]) -> Machine:
    starts: set[int] = set()
    finals: set[int] = set()
    arcs: list[list[tuple[Syllable, int]]] = []
    for machine in machines:
        offset = len(arcs)
        starts.update(state + offset for state in machine.starts)
        finals.update(state + offset for state in machine.finals)
        arcs += [[(syllable, q + offset) for syllable, q in row] for row in machine.arcs]
    return Machine(frozenset(starts), arcs, frozenset(finals))


class Builder:
    """Builds machines under one limit on the work for all of them."""

    def __init__(self) -> None:
        self._steps = 0

    def scan(
        self,
        words: Machine,
        start: State,
        step: Callable[[State, Syllable], Moves[State]],
        may_end: Callable[[State], bool] = lambda _: True,
        backwards: bool = False,
    ) -> Machine:
        """What a transducer writes for the words. `step` gives its outputs and next states."""
        read = words.mirrored() if backwards else words
        outputs = cache(lambda state, syllable: list(step(state, syllable)))

        def moves(pair: tuple[int, State]) -> Iterator[tuple[Syllable, tuple[int, State]]]:
            for syllable, target in read.arcs[pair[0]]:
                for written, state in outputs(pair[1], syllable):
                    yield written, (target, state)

        written = self._explored(
            [(state, start) for state in read.starts],
            moves,
            lambda pair: pair[0] in read.finals and may_end(pair[1]),
        )
        return written.mirrored() if backwards else written

    def minimal(self, words: Machine) -> Machine:
        """Deterministic, by Brzozowski's two reversals. Equal languages give equal machines."""
        return self._deterministic(self._deterministic(words.mirrored()).mirrored())

    def _deterministic(self, words: Machine) -> Machine:
        def moves(states: frozenset[int]) -> Moves[frozenset[int]]:
            targets: dict[Syllable, list[int]] = {}
            for state in states:
                self._steps += len(words.arcs[state])
                for syllable, target in words.arcs[state]:
                    targets.setdefault(syllable, []).append(target)
            return [(syllable, frozenset(targets[syllable])) for syllable in sorted(targets)]

        return self._explored([words.starts], moves, lambda states: bool(states & words.finals))

    def _explored(
        self,
        starts: list[State],
        moves: Callable[[State], Moves[State]],
        final: Callable[[State], bool],
    ) -> Machine:
        states = list(starts)
        numbers = {state: number for number, state in enumerate(states)}
        arcs = []
        for state in states:
            row = []
            for syllable, target in moves(state):
                if target not in numbers:
                    numbers[target] = len(states)
                    states.append(target)
                row.append((syllable, numbers[target]))
            arcs.append(row)
            self._steps += len(row)
            if self._steps > MAX_RULE_STEPS:
                raise LimitExceeded(
                    f"compiling these rules is over the limit of {MAX_RULE_STEPS:,} steps. "
                    "Use fewer weights, or shorter windows and contexts."
                )
        finals = frozenset(number for number, state in enumerate(states) if final(state))
        return Machine(frozenset(range(len(starts))), arcs, finals)
