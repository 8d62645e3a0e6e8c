"""What a pattern is worth to a grammar: the slips that it catches and the others do not.

A slip gives one node another value, or puts it on the other side of its head. If a determiner and
an adjective each agree with their noun, their agreement with each other catches nothing more. So
values are the vertices of a graph, each pattern ties pairs of them, and a tie is worth something
only between two components.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from subreg.constraints.constraint import Constraint
from subreg.constraints.dependencies import banned_side
from subreg.learners.bundles.pairs import Pattern
from subreg.matching.steps import Array


class Coverage:
    def __init__(self, patterns: Sequence[Pattern], node_count: int) -> None:
        """It can then be asked about any of these."""
        offsets: dict[str, int] = {}

        def vertices(name: str, nodes: Array) -> Array:
            return np.asarray(1 + node_count * offsets.setdefault(name, len(offsets)) + nodes)

        self._ties: dict[Constraint, Array] = {}
        for ban, pairs, *_ in patterns:
            if ban.attribute:
                ends = list(map(vertices, ban.attributes, pairs.T))
            else:
                # A side is tied to the one vertex that stands for what is fixed.
                ends = [np.zeros(len(pairs), np.int64), vertices(banned_side(ban), pairs[:, 1])]
            self._ties[ban] = np.array(ends)
        used = np.zeros(1 + node_count * len(offsets), np.bool_)
        for ties in self._ties.values():
            used[ties] = True
        numbers, self._size = used.cumsum() - 1, int(used.sum())
        self._ties = {ban: numbers[ties] for ban, ties in self._ties.items()}
        self._components = np.arange(self._size)

    def new_cases(self, pattern: Pattern) -> Array:
        """By its pairs: those that nothing ties yet."""
        first, second = self._components[self._ties[pattern.constraint]]
        return np.asarray(first != second)

    def add(self, *patterns: Pattern) -> None:
        if patterns:
            ties = self._components[np.hstack([self._ties[p.constraint] for p in patterns])]
            graph = coo_array((np.ones(ties.shape[1], np.bool_), ties), (self._size, self._size))
            self._components = connected_components(graph, directed=False)[1][self._components]

    def reset(self, patterns: Iterable[Pattern]) -> None:
        self._components = np.arange(self._size)
        self.add(*patterns)
