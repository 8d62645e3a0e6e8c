"""Small machines over syllables, in plain Python.

A stress system has some dozens of states, and is compiled in less time than the kernels of
`subreg.automata` take to load.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from subreg.automata.acceptor import Acceptor
from subreg.automata.transduction import Label, Transducer
from subreg.automata.walks import Rows, State, explored, subsets
from subreg.core.errors import LimitExceeded
from subreg.core.limits import MAX_RULE_STEPS
from subreg.stress.syllables import Syllable

Moves = Iterable[tuple[Syllable, State]]


class Machine(NamedTuple):
    """An acceptor, maybe nondeterministic. `arcs` has each state's syllables and targets."""

    starts: frozenset[int]
    arcs: Rows[Syllable]
    finals: frozenset[int]

    def after(self, states: frozenset[int], read: Syllable) -> frozenset[int]:
        return frozenset(q for state in states for label, q in self.arcs[state] if label == read)

    def accepts(self, word: Iterable[Syllable]) -> bool:
        states = self.starts
        for syllable in word:
            if not (states := self.after(states, syllable)):
                return False
        return not states.isdisjoint(self.finals)

    def transducer(self) -> Transducer:
        """From weights to stresses, for a minimal machine."""
        syllables = sorted({syllable for row in self.arcs for syllable, _ in row})
        labels = {s.symbol: Label((s.weight,), (s.stress,)) for s in syllables}
        rows = [[(syllables.index(s), target) for s, target in row] for row in self.arcs]
        final = [state in self.finals for state in range(len(rows))]
        return Transducer(Acceptor.of_rows(tuple(labels), final, rows), labels.__getitem__)

    def mirrored(self) -> "Machine":
        arcs: Rows[Syllable] = [[] for _ in self.arcs]
        for source, outgoing in enumerate(self.arcs):
            for syllable, target in outgoing:
                arcs[target].append((syllable, source))
        return Machine(self.finals, arcs, self.starts)


def union(machines: Iterable[Machine]) -> Machine:
    starts: set[int] = set()
    finals: set[int] = set()
    arcs: Rows[Syllable] = []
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
        if backwards:
            return self.scan(words.mirrored(), start, step, may_end).mirrored()
        return self.split(words, start, step, may_end)[0]

    def split(
        self,
        words: Machine,
        start: State,
        step: Callable[[State, Syllable], Moves[State]],
        may_end: Callable[[State], bool],
    ) -> tuple[Machine, Machine]:
        """What the transducer writes where it may end, and what it writes where it may not."""
        outputs = cache(lambda state, syllable: list(step(state, syllable)))

        def moves(pair: tuple[int, State]) -> Moves[tuple[int, State]]:
            row = [
                (output, (target, state))
                for syllable, target in words.arcs[pair[0]]
                for output, state in outputs(pair[1], syllable)
            ]
            self._spend(len(row))
            return row

        pairs, arcs = explored([(state, start) for state in words.starts], moves)
        starts = frozenset(range(len(words.starts)))
        ends = frozenset(n for n, (state, _) in enumerate(pairs) if state in words.finals)
        allowed = frozenset(n for n in ends if may_end(pairs[n][1]))
        return Machine(starts, arcs, allowed), Machine(starts, arcs, ends - allowed)

    def minimal(self, words: Machine) -> Machine:
        """Deterministic, by Brzozowski's two reversals. Equal languages give equal machines."""
        for _ in range(2):
            words = words.mirrored()
            sets, arcs = subsets(words.starts, words.arcs, self._spend)
            finals = (number for number, states in enumerate(sets) if states & words.finals)
            words = Machine(frozenset([0]), arcs, frozenset(finals))
        return words

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_RULE_STEPS:
            raise LimitExceeded(
                f"compiling these rules is over the limit of {MAX_RULE_STEPS:,} steps. "
                "Use fewer weights, or shorter windows and contexts."
            )
