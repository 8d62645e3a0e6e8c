"""A deterministic automaton of ordered trees that works bottom up: a forest algebra.

Each row of trees, or forest, has a state. It reads classes of labels, so a large lexicon costs no
more than a small one.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.core.coercion import ItemLike, as_item
from subreg.core.errors import LimitExceeded
from subreg.core.items import Item, tour
from subreg.core.limits import MAX_TREE_STATES

Array = NDArray[Any]
# Trees side by side, each as its root's class or label and its own forest.
Forest = tuple[tuple[Any, "Forest"], ...]
EMPTY = 0


class TooManyTreeStates(LimitExceeded):
    def __init__(self, limit: int = MAX_TREE_STATES) -> None:
        super().__init__(
            f"the grammar's tree automaton has over {limit:,} states, which is the limit. "
            "Keep only the constraints of interest, in a .grammar file."
        )


@dataclass(frozen=True, eq=False, repr=False)
class TreeAutomaton:
    """State 0 is that of the empty forest."""

    alphabet: tuple[str, ...]
    # The class of each label.
    classes: Array
    # By the class of a root and the state of its daughters: the tree's state, and whether it is
    # accepted as a whole tree.
    under: Array
    accepting: Array
    # By the states of two forests, that of the first followed by the second.
    beside: Array

    @classmethod
    def built(
        cls,
        alphabet: tuple[str, ...],
        letters: Sequence[Hashable],
        empty: Hashable,
        under: Callable[[Any, Any], Hashable],
        beside: Callable[[Any, Any], Hashable],
        accepts: Callable[[Any], bool],
    ) -> "TreeAutomaton":
        """From functions on states of any kind, and for each label what those know of it."""
        different = {letter: n for n, letter in enumerate(dict.fromkeys(letters))}
        states, numbers = [empty], {empty: EMPTY}

        def number(state: Hashable) -> int:
            if state not in numbers:
                if len(states) == MAX_TREE_STATES:
                    raise TooManyTreeStates
                numbers[state] = len(states)
                states.append(state)
            return numbers[state]

        above, pairs = [], {}
        for n, state in enumerate(states):
            above.append([number(under(letter, state)) for letter in different])
            for m in range(n + 1):
                pairs[n, m] = number(beside(state, states[m]))
                pairs[m, n] = number(beside(states[m], state))
        size, table = len(states), np.array(above, np.intp).reshape(len(states), -1).T
        joined = np.array([pairs[n, m] for n in range(size) for m in range(size)]).reshape(size, -1)
        classes = np.array([different[letter] for letter in letters], np.intp)
        return cls(alphabet, classes, table, np.array(list(map(accepts, states)))[table], joined)

    def __repr__(self) -> str:
        return (
            f"<tree automaton: {self.state_count:,} states, {len(self.under):,} classes of labels>"
        )

    @property
    def state_count(self) -> int:
        return len(self.beside)

    @cached_property
    def members(self) -> list[list[str]]:
        """The labels of each class."""
        found: list[list[str]] = [[] for _ in self.under]
        for label, label_class in zip(self.alphabet, self.classes.tolist(), strict=True):
            found[label_class].append(label)
        return found

    def accepts(self, given: ItemLike) -> bool:
        tree = as_item(given, kind="trees")
        classes, open_forests = dict(zip(self.alphabet, self.classes, strict=True)), [EMPTY]
        if not classes.keys() >= set(tree.symbols):
            return False
        for node, entering in tour(tree.depths or ()):
            if entering:
                open_forests.append(EMPTY)
            else:
                step = classes[tree.symbols[node]], open_forests.pop()
                open_forests[-1] = self.beside[open_forests[-1], self.under[step]]
        return bool(self.accepting[step])

    def complement(self) -> "TreeAutomaton":
        return replace(self, accepting=~self.accepting)

    def intersected(self, other: "TreeAutomaton", limit: int = MAX_TREE_STATES) -> "TreeAutomaton":
        """The minimal one of the trees that both accept. They must have one alphabet."""
        size = other.state_count
        letters, classes = np.unique(
            self.classes * len(other.under) + other.classes, return_inverse=True
        )
        one, two = np.divmod(letters, len(other.under))
        found = np.zeros(self.state_count * size, np.bool_)
        found[EMPTY], states = True, np.zeros(0, np.intp)
        while found.sum() > len(states):
            if found.sum() > limit:
                raise TooManyTreeStates(limit)
            first, second = np.divmod(states := np.flatnonzero(found), size)
            under = self.under[one][:, first] * size + other.under[two][:, second]
            beside = self.beside[first][:, first] * size + other.beside[second][:, second]
            found[under] = found[beside] = True
        accepting = self.accepting[one][:, first] & other.accepting[two][:, second]
        numbers = found.cumsum() - 1
        return TreeAutomaton(
            self.alphabet, classes, numbers[under], accepting, numbers[beside]
        ).minimised()

    def minimised(self) -> "TreeAutomaton":
        """States, and then classes, that nothing tells apart become one."""
        groups, firsts = _alike(self.accepting.T)
        while True:
            rows = np.column_stack(
                [groups, groups[self.under.T], groups[self.beside], groups[self.beside.T]]
            )
            before, (groups, firsts) = len(firsts), _alike(rows)
            if len(firsts) == before:
                break
        under, accepting = groups[self.under[:, firsts]], self.accepting[:, firsts]
        classes, kept = _alike(np.hstack([under, accepting]))
        beside = groups[self.beside[firsts][:, firsts]]
        return TreeAutomaton(
            self.alphabet, classes[self.classes], under[kept], accepting[kept], beside
        )

    @cached_property
    def live(self) -> Array:
        """By state, whether such a forest can stand below some node of an accepted tree."""
        live, count = np.array(self.accepting.any(axis=0)), -1
        while live.sum() > count:
            count, joined = live.sum(), live[self.beside]
            live = live | live[self.under].any(axis=0) | joined.any(axis=0) | joined.any(axis=1)
        return np.asarray(live)

    @cached_property
    def smallest_forests(self) -> list[tuple[int, Forest]]:
        """For each state, the fewest nodes and such a forest of classes, by Knuth's search."""
        sizes, done = np.full(self.state_count, np.inf), np.zeros(self.state_count, np.bool_)
        sizes[EMPTY], forests = 0, dict[int, Forest]({EMPTY: ()})
        for _ in range(self.state_count):
            done[state := int(np.where(done, np.inf, sizes).argmin())] = True
            forest, others = forests[state], np.flatnonzero(done)
            roots = np.flatnonzero(sizes[self.under[:, state]] > sizes[state] + 1)
            for root in reversed(roots.tolist()):
                sizes[self.under[root, state]] = sizes[state] + 1
                forests[self.under[root, state]] = ((root, forest),)
            for table, step in ((self.beside[state], 1), (self.beside[:, state], -1)):
                for other in others[sizes[table[others]] > sizes[state] + sizes[others]].tolist():
                    if sizes[state] + sizes[other] < sizes[table[other]]:
                        sizes[table[other]] = sizes[state] + sizes[other]
                        forests[table[other]] = sum((forest, forests[other])[::step], ())
        return [(int(size), forests[state]) for state, size in enumerate(sizes)]

    def smallest(self) -> Item | None:
        """An accepted tree with the fewest nodes."""
        found = np.argwhere(self.accepting).tolist()
        if not found:
            return None
        root, state = min(found, key=lambda pair: self.smallest_forests[pair[1]][0])
        classes, depths = zip(*flattened(((root, self.smallest_forests[state][1]),)), strict=True)
        return Item(tuple(self.members[label_class][0] for label_class in classes), depths)


def flattened(forest: Forest) -> Iterator[tuple[Any, int]]:
    """Each node in preorder, with its depth."""
    pending = [(tree, 0) for tree in reversed(forest)]
    while pending:
        (root, daughters), depth = pending.pop()
        yield root, depth
        pending += [(tree, depth + 1) for tree in reversed(daughters)]


def _alike(rows: Array) -> tuple[Array, Array]:
    """A number for each row, rising as different ones first occur; and where those firsts are."""
    numbers: dict[bytes, int] = {}
    groups = np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in rows], np.intp)
    return groups, np.unique(groups, return_index=True)[1]
