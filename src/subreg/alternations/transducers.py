"""Rules as one transducer.

A rule is a bimachine: one automaton reads the context behind a place, and another reads the context
ahead of it from the far end. The transducer runs the first, and guesses the states of the second.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from subreg.alternations.coding import DELETED, FOLLOWS, PRECEDES
from subreg.alternations.inventory import EDGE_CODE, NOWHERE, Array
from subreg.alternations.tables import RuleTable
from subreg.automata.functions import composed, smallest
from subreg.automata.transduction import Label, Transducer, Word
from subreg.automata.walks import explored

# Before the first edge, and after the last.
_OUTSIDE = -1


class _Context:
    """A state has a bit for each instance and each position up to which that instance matches."""

    def __init__(self, masks: Array, tier: Array) -> None:
        """`masks` is by instance, position and code, from the nearest position on."""
        instances, self._length, width = masks.shape
        self._tier = tier.tolist()
        rows = masks[:, ::-1].reshape(-1, width)
        self._fits = [sum(1 << bit for bit in np.flatnonzero(row).tolist()) for row in rows.T]
        self._firsts = sum(1 << instance * self._length for instance in range(instances))

    def after(self, state: int, *codes: int) -> int:
        for code in codes:
            if self._tier[code]:
                state = (state << 1 | self._firsts) & self._fits[code]
        return state

    def holds(self, state: int, instance: int) -> bool:
        return not self._length or bool(state >> (instance + 1) * self._length - 1 & 1)


def cascade_transducer(
    tables: Sequence[RuleTable], inputs: Sequence[int], names: Sequence[str], max_states: int
) -> Transducer:
    """From words of the `inputs`, which are codes, to what the tables make of them in turn."""

    def with_edges(state: int) -> Iterator[tuple[Label, int]]:
        if state == 1:
            yield from ((Label((code,), (code,)), 1) for code in inputs)
        if state < 2:
            yield Label((EDGE_CODE,), (EDGE_CODE,)), state + 1

    machine = smallest([0], with_edges, lambda state: state == 2, max_states)
    for table in tables:
        codes = {code for name in machine.acceptor.alphabet for code in machine.label_of(name)[1]}
        rule = _rule_transducer(table, sorted(codes - {EDGE_CODE, NOWHERE}), max_states)
        machine = composed(machine, rule, max_states)

    def spelled(word: Word) -> Word:
        return tuple(names[code] for code in word if code != EDGE_CODE)

    return Transducer(machine.acceptor, lambda name: Label(*map(spelled, machine.label_of(name))))


def _rule_transducer(table: RuleTable, codes: list[int], max_states: int) -> Transducer:
    shape = table.shape
    behind = _Context(table.masks[:, 1 : 1 + shape.behind], table.tier)
    ahead = _Context(table.masks[:, 1 + shape.behind :], table.tier)
    instances = {code: np.flatnonzero(table.masks[:, 0, code]).tolist() for code in [0, *codes]}

    @cache
    def output(code: int, before: int, after: int, placement: int = shape.placement) -> Word:
        for instance in instances[code] if placement == shape.placement else ():
            if behind.holds(before, instance) and ahead.holds(after, instance):
                made = int(table.outcomes[instance, code])
                replaced = () if made == DELETED else (made,)
                return {FOLLOWS: (code, made), PRECEDES: (made, code)}.get(placement, replaced)
        return (code,)

    # The guess 0 is that only the edge is left.
    guesses, rows = explored(
        [ahead.after(0, EDGE_CODE)], lambda state: ((c, ahead.after(state, c)) for c in codes)
    )
    choices: list[list[tuple[int, int]]] = [[] for _ in guesses]
    for later, row in enumerate(rows):
        for code, guess in row:
            choices[guess].append((code, later))
    start, end = (_OUTSIDE, 0), (_OUTSIDE, 1)

    def moves(state: tuple[int, int]) -> Iterator[tuple[Label, tuple[int, int]]]:
        before, guess = state
        if state == start:
            steps = [(EDGE_CODE, later) for later in range(len(guesses))]
        else:
            steps = [] if state == end else choices[guess]
            if guess == 0:
                yield Label((EDGE_CODE,), output(EDGE_CODE, before, 0, PRECEDES)), end
        for code, later in steps:
            placement = FOLLOWS if state == start else shape.placement
            written = output(code, max(before, 0), guesses[later], placement)
            read = written if shape.iterative else (code,)
            yield Label((code,), written), (behind.after(max(before, 0), *read), later)

    machine = smallest([start], moves, end.__eq__, max_states)
    return _mirrored(machine, max_states) if shape.mirrored else machine


def _mirrored(machine: Transducer, max_states: int) -> Transducer:
    back = machine.acceptor.reversed()
    labels = [Label(read, written[::-1]) for read, written in map(machine.label_of, back.alphabet)]
    return smallest(
        back.starts.tolist(),
        lambda state: ((labels[code], target) for code, target in back.row(state)),
        lambda state: bool(back.final[state]),
        max_states,
    )
