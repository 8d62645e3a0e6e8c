"""Trees of an automaton that between them show each of its factors with each least intervener set.

The search is over classes. Each tree that it finds is then given every choice of labels that
matters: for the factor's two nodes, and one label for each intervening class.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator
from itertools import count, product
from math import prod
from typing import Any, TypeVar

import numpy as np

from subreg.automata.trees.automaton import EMPTY, Forest, TreeAutomaton, flattened
from subreg.core.errors import LimitExceeded
from subreg.core.items import Item
from subreg.core.limits import MAX_LANGUAGE_PATHS

# A node of the factor has, in place of its class, that class with one of these numbers.
_FIRST, _SECOND = 1, 2
# A state, the intervening classes as bits, and such a forest.
_Entry = tuple[int, int, Forest]
_Value = TypeVar("_Value")
# The next state, more intervening classes, and the sisters that are added on each side.
_Step = tuple[int, int, Forest, Forest]
_Steps = Callable[[int, list[_Entry]], Iterable[_Step]]
# Comparisons of two sets. These take some seconds.
_MAX_STEPS = 100_000_000


class TooManyTreePaths(LimitExceeded):
    def __init__(self) -> None:
        super().__init__(
            "the language has more paths than the limit allows. Try a grammar with fewer labels "
            "or constraints, or use random trees."
        )


def covering_trees(machine: TreeAutomaton) -> Iterator[Item]:
    """It must be minimal."""
    found, members, total = list(_Paths(machine).all()), machine.members, 0
    for between, tree in found:
        roots, depths = zip(*flattened(tree), strict=True)
        varied = [
            root for root in dict.fromkeys(roots) if isinstance(root, tuple) or between >> root & 1
        ]
        choices = [members[root[0] if isinstance(root, tuple) else root] for root in varied]
        if (total := total + prod(map(len, choices))) > MAX_LANGUAGE_PATHS:
            raise TooManyTreePaths
        for chosen in product(*choices):
            labels = dict(zip(varied, chosen, strict=True))
            yield Item(tuple(labels.get(root) or members[root][0] for root in roots), depths)


class _Paths:
    def __init__(self, machine: TreeAutomaton) -> None:
        self._steps = 0
        self._machine, self._live = machine, machine.live.tolist()
        self._under, self._beside = machine.under.tolist(), machine.beside.tolist()
        self._states = np.flatnonzero(machine.live).tolist()
        self._small = [forest for _, forest in machine.smallest_forests]
        self._states.sort(key=lambda state: machine.smallest_forests[state][0])
        self._outwards = self._ways_out()
        # For each state, a smallest forest for each state that it leads to, on the left and right.
        self._lefts = {q: {self._beside[p][q]: p for p in self._states[::-1]} for q in self._states}
        self._rights = {
            q: {self._beside[q][p]: p for p in self._states[::-1]} for q in self._states
        }
        self._plain = self._closure([(EMPTY, 0, ())], self._whole_forests)

    def all(self) -> Iterator[tuple[int, Forest]]:
        classes, accepting = range(len(self._under)), self._machine.accepting
        yield from self._minimal(
            (between | 1 << root, ((root, forest),))
            for state, between, forest in self._plain
            for root in classes
            if accepting[root, state]
        )
        for label_class in classes:
            yield from self._mothers(label_class, self._plain)
            below = self._closure(self._marked(label_class, _SECOND), self._any_sisters)
            roots = [
                (0, (((label_class, _SECOND), self._small[q]),))
                for q in self._states
                if accepting[label_class, q]
            ]
            yield from self._minimal(
                roots
                + [(s | 1 << c, ((c, f),)) for q, s, f in below for c in classes if accepting[c, q]]
            )
            for mother in classes:
                yield from self._mothers(mother, below)
        firsts = [
            self._closure(self._marked(label_class, _FIRST), self._later_sisters)
            for label_class in classes
        ]
        seconds = [
            self._closure(self._marked(label_class, _SECOND), self._earlier_sisters)
            for label_class in classes
        ]
        for left, right in product(firsts, seconds):
            yield from self._sisters(left, right)

    def _mothers(self, root: int, entries: list[_Entry]) -> Iterator[tuple[int, Forest]]:
        accepted, above = self._machine.accepting[root], self._under[root]
        fitting = ((s, (q, f)) for q, s, f in entries if accepted[q] or self._live[above[q]])
        for between, (state, forest) in self._minimal(fitting):
            tree = (((root, _FIRST), forest),)
            yield between, tree if accepted[state] else self._completed(above[state], tree)

    def _sisters(self, left: list[_Entry], right: list[_Entry]) -> Iterator[tuple[int, Forest]]:
        found: list[tuple[int, tuple[int, Forest]]] = []
        for state, between, forest in left:
            self._spend(len(found))
            if all(smaller & ~between for smaller, _ in found):
                self._spend(len(right))
                row = self._beside[state]
                more = (
                    (between | s, (row[q], forest + f)) for q, s, f in right if self._live[row[q]]
                )
                found = self._minimal([*found, *more])
        return ((between, self._completed(*rest)) for between, rest in found)

    def _marked(self, label_class: int, mark: int) -> list[_Entry]:
        return [
            (self._under[label_class][q], 0, (((label_class, mark), self._small[q]),))
            for q in self._states
        ]

    def _closure(self, start: list[_Entry], beside: _Steps) -> list[_Entry]:
        """Each state with its least sets, those of few classes first. A new root intervenes."""
        order, sets, done = count(), dict[int, list[int]](), list[_Entry]()
        queue: list[tuple[int, int, _Entry]] = []

        def is_new(state: int, between: int) -> bool:
            self._spend(len(sets.get(state, ())))
            return self._live[state] and all(smaller & ~between for smaller in sets.get(state, ()))

        def offer(state: int, between: int, forest: Forest) -> None:
            if is_new(state, between):
                heapq.heappush(queue, (between.bit_count(), next(order), (state, between, forest)))

        for entry in start:
            offer(*entry)
        while queue:
            state, between, forest = entry = heapq.heappop(queue)[2]
            if is_new(state, between):
                sets.setdefault(state, []).append(between)
                done.append(entry)
                for root, row in enumerate(self._under):
                    offer(row[state], between | 1 << root, ((root, forest),))
                for target, more, before, after in beside(state, done):
                    if is_new(target, between | more):
                        offer(target, between | more, before + forest + after)
        return done

    def _whole_forests(self, state: int, done: list[_Entry]) -> Iterator[_Step]:
        for other, between, forest in done:
            yield self._beside[state][other], between, (), forest
            yield self._beside[other][state], between, forest, ()

    def _any_sisters(self, state: int, _: object) -> Iterator[_Step]:
        yield from ((target, 0, self._small[q], ()) for target, q in self._lefts[state].items())
        yield from ((target, 0, (), self._small[q]) for target, q in self._rights[state].items())

    def _later_sisters(self, state: int, _: object) -> Iterator[_Step]:
        yield from ((target, 0, self._small[q], ()) for target, q in self._lefts[state].items())
        yield from ((self._beside[state][q], s, (), forest) for q, s, forest in self._plain)

    def _earlier_sisters(self, state: int, _: object) -> Iterator[_Step]:
        yield from ((target, 0, (), self._small[q]) for target, q in self._rights[state].items())
        yield from ((self._beside[q][state], s, forest, ()) for q, s, forest in self._plain)

    def _ways_out(self) -> dict[int, tuple[int | None, int | None, Forest, Forest]]:
        """For each live state, a step towards a whole tree: the next state, a root, and sisters."""
        machine = self._machine
        ways: dict[int, tuple[int | None, int | None, Forest, Forest]] = {}
        for root, state in np.argwhere(machine.accepting).tolist():
            ways.setdefault(state, (None, root, (), ()))
        for target in (reached := list(ways)):
            steps: list[Any] = [
                (q, root, (), ()) for root, q in np.argwhere(machine.under == target).tolist()
            ]
            for left, right in np.argwhere(machine.beside == target).tolist():
                steps += [
                    (left, None, (), self._small[right]),
                    (right, None, self._small[left], ()),
                ]
            for state, root, before, after in steps:
                if state not in ways:
                    ways[state] = target, root, before, after
                    reached.append(state)
        return ways

    def _completed(self, start: int, forest: Forest) -> Forest:
        state: int | None = start
        while state is not None:
            state, root, before, after = self._outwards[state]
            forest = before + forest + after if root is None else ((root, forest),)
        return forest

    def _minimal(self, entries: Iterable[tuple[int, _Value]]) -> list[tuple[int, _Value]]:
        """Those whose set includes no other's; of equals, the first."""
        kept: list[tuple[int, _Value]] = []
        for entry in sorted(entries, key=lambda pair: pair[0].bit_count()):
            self._spend(len(kept))
            if all(smaller & ~entry[0] for smaller, _ in kept):
                kept.append(entry)
        return kept

    def _spend(self, steps: int) -> None:
        # Making an entry takes as long as some ten comparisons.
        self._steps += 10 + steps
        if self._steps > _MAX_STEPS:
            raise TooManyTreePaths
