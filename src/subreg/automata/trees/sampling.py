"""Random trees of an automaton, by counting those of each size."""

import random
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np

from subreg.automata.trees.automaton import EMPTY, Array, TreeAutomaton
from subreg.core.items import Item


class TreeCounts:
    """Among the trees of one size, each is as likely as the product of its labels' weights."""

    def __init__(self, machine: TreeAutomaton, weights: Mapping[str, float]) -> None:
        self.machine = machine
        self._bounds = [
            list(accumulate(weights.get(s, 1) for s in labels)) for labels in machine.members
        ]
        self._weights = np.array([sums[-1] for sums in self._bounds], float)
        # By size and state. A count is one of these times e to its size's log, which may be huge.
        self._forests = [np.eye(1, machine.state_count, EMPTY)[0]]
        self._trees: list[Array] = [np.zeros(machine.state_count)]
        self._logs = [0.0]
        self._ways = cache(self._ways_to)

    def has_size(self, size: int) -> bool:
        while len(self._forests) < size:
            self._count_next()
        return size > 0 and bool(self._roots(size, self.machine.accepting).any())

    def drawn(self, size: int, generator: random.Random) -> Item:
        """It must have this size."""
        labels, depths = [], []
        # What is still to be drawn: whether it is one tree, its size, its state, and its depth.
        pending: list[tuple[bool, int, int | None, int]] = [(True, size, None, 0)]
        while pending:
            is_tree, size, state, depth = pending.pop()
            if not size:
                continue
            ways, bounds = self._ways(is_tree, size, state)
            way = ways[_chosen(bounds, generator)]
            if is_tree:
                labels.append(
                    self.machine.members[way[0]][_chosen(self._bounds[way[0]], generator)]
                )
                depths.append(depth)
                pending.append((False, size - 1, way[1], depth + 1))
            else:
                last, before, last_state = way
                pending += [(True, last, last_state, depth), (False, size - last, before, depth)]
        return Item(tuple(labels), tuple(depths))

    def _roots(self, size: int, wanted: Array) -> Array:
        """By the root's class and the state of its daughters."""
        return np.asarray(wanted * np.outer(self._weights, self._forests[size - 1]))

    def _splits(self, size: int) -> Iterator[tuple[int, float]]:
        """Each size of a forest's last tree, with its share of the scale."""
        logs = [self._logs[size - last] + self._logs[last - 1] for last in range(1, size + 1)]
        return enumerate(np.exp(np.array(logs) - max(logs)).tolist(), 1)

    def _count_next(self) -> None:
        machine, size, count = self.machine, len(self._forests), self.machine.state_count
        roots = self._roots(size, machine.live[machine.under])
        self._trees.append(np.bincount(machine.under.ravel(), roots.ravel(), count))
        lasts, scales = zip(*self._splits(size), strict=True)
        pairs = (np.array(self._forests[::-1]).T * scales) @ np.array(self._trees[1:])
        forests = np.bincount(machine.beside.ravel(), pairs.ravel(), count) * machine.live
        largest = max(self._logs[size - last] + self._logs[last - 1] for last in lasts)
        self._forests.append(forests / (forests.max() or 1))
        self._logs.append(largest + np.log(forests.max() or 1))

    def _ways_to(
        self, is_tree: bool, size: int, state: int | None
    ) -> tuple[list[Any], list[float]]:
        machine = self.machine
        if is_tree:
            odds = self._roots(size, machine.accepting if state is None else machine.under == state)
            return np.argwhere(odds).tolist(), odds[odds > 0].cumsum().tolist()
        before, last_state = np.nonzero(machine.beside == state)
        odds = np.array(
            [
                scale * self._forests[size - n][before] * self._trees[n][last_state]
                for n, scale in self._splits(size)
            ]
        )
        lasts, pairs = np.nonzero(odds)
        ways = np.column_stack([lasts + 1, before[pairs], last_state[pairs]])
        return ways.tolist(), odds[lasts, pairs].cumsum().tolist()


def _chosen(bounds: Sequence[float], generator: random.Random) -> int:
    return bisect(bounds, generator.random() * bounds[-1], hi=len(bounds) - 1)
