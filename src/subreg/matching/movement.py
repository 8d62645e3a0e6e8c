"""Movement as in a Minimalist grammar (Stabler 1997), on its dependency trees.

Tiers cannot state it if a mover may pass a landing site that it is not yet looking for.
"""

from collections.abc import Iterable, Sequence
from itertools import dropwhile

import numpy as np

from subreg.automata.trees.automaton import TreeAutomaton
from subreg.constraints.conditions import LexicalItem, Movement
from subreg.matching.forests import Projection
from subreg.matching.labels import Labels
from subreg.matching.steps import EDGE, Array

# For each phrase that has yet to land, the licensees that it has left.
Movers = frozenset[tuple[str, ...]]
_NO_MOVERS: Movers = frozenset()


_MOTIONLESS = LexicalItem((), "", ())


class MovementChecker:
    """Selection is left to other constraints."""

    def __init__(self, movement: Movement) -> None:
        self.items, self._licensees = movement.items, movement.licensees

    @property
    def depends_on_order(self) -> bool:
        """Whether some item moves twice, attracts one name twice, or selects after it attracts."""
        for item in self.items:
            repeats = any(item.positive.count(name) > 1 for name in self._licensees)
            if repeats or len(item.licensees) > 1 or self._late_arguments(item):
                return True
        return False

    def automaton(self, labels: Labels) -> TreeAutomaton:
        """For trees that obey selection.

        A forest's state is the movers of each of its first few trees, and of all the others.
        """
        late = list(map(self._late_arguments, self.items))
        apart = max(map(len, late))
        possible = {item.category: self._possible_movers(item.category) for item in self.items}

        def under(item: LexicalItem | None, daughters: tuple[Movers, ...] | None) -> object:
            movers = None if daughters is None else self._after(item, daughters)
            if item is None or movers is None:
                return None
            # Such a tree breaks selection anyway, and ruling it out here saves many states.
            if not movers <= possible.get(item.category, movers):
                return None
            # So does joining it to the others at once, if no head selects it late.
            if item.category and not any(item.category in categories for categories in late):
                return (*[_NO_MOVERS] * apart, movers)
            return (movers,)

        def beside(left: tuple[Movers, ...] | None, right: tuple[Movers, ...] | None) -> object:
            if left is None or right is None:
                return None
            if len(trees := left + right) <= apart:
                return trees
            others = _together(trees[apart:])
            return None if others is None else (*trees[:apart], others)

        def accepts(tree: tuple[Movers, ...] | None) -> bool:
            return tree is not None and not any(tree)

        items = self._by_code(labels)[1:]
        return TreeAutomaton.built(labels.names, items, (), under, beside, accepts)

    def violations(self, tier: Projection, labels: Labels) -> Array:
        """The lowest nodes at which checking fails, or a root with a mover that has not landed."""
        items, codes, mothers = self._by_code(labels), tier.codes.tolist(), tier.mothers.tolist()
        below: list[list[Movers]] = [[] for _ in codes]
        failed, broken = [False] * len(codes), []
        for node in reversed(range(len(codes))):
            if codes[node] == EDGE:
                continue
            mother = mothers[node]
            movers = None if failed[node] else self._after(items[codes[node]], below[node][::-1])
            if movers is None or (movers and codes[mother] == EDGE):
                failed[mother] = True
                if not failed[node]:
                    broken.append(node)
            else:
                below[mother].append(movers)
        return np.array(broken[::-1], np.int64)[:, None]

    def _by_code(self, labels: Labels) -> list[LexicalItem | None]:
        """None for a label that moves or attracts, but has the features of no item."""
        items = {tuple(item.signed): item for item in self.items}
        known = {feature for signed in items for feature in signed}
        found: list[LexicalItem | None] = [None]
        for label in labels.names:
            parts = map(str.strip, label.split(labels.mark))
            features = sorted(part for part in parts if part in known)
            moves = any(feature[:-1] in self._licensees for feature in features)
            found.append(items.get(tuple(features), None if moves else _MOTIONLESS))
        return found

    def _possible_movers(self, category: str) -> Movers:
        """At least those that a phrase of this category can have."""
        within: set[LexicalItem] = set()
        names = {category}
        while more := {item for item in self.items if item.category in names} - within:
            within |= more
            names.update(*(item.positive for item in more))
        return frozenset(
            item.licensees[landed:]
            for item in within
            for landed in range(len(item.licensees))
            if names.issuperset(item.licensees[:landed])
        )

    def _late_arguments(self, item: LexicalItem) -> list[str]:
        """The categories that it selects after its first licensor. They are its first daughters."""
        later = dropwhile(lambda name: name not in self._licensees, item.positive)
        return [name for name in later if name not in self._licensees]

    def _after(self, item: LexicalItem | None, daughters: Sequence[Movers]) -> Movers | None:
        """The movers of the item's phrase, itself included. None if a feature cannot be checked."""
        if item is None:
            return None
        count = len(self._late_arguments(item))
        late, movers = list(daughters[:count]), _together(daughters[count:])
        attracted = False
        for name in item.positive:
            if movers is None:
                return None
            if name in self._licensees:
                movers, attracted = _landed(movers, name), True
            elif attracted and late:
                movers = _together([movers, late.pop()])
        return None if movers is None else _together([movers, [item.licensees]])


def _landed(movers: Movers, licensor: str) -> Movers | None:
    for licensees in movers:
        if licensees[0] == licensor:
            return _together([movers - {licensees}, [licensees[1:]]])
    return None


def _together(groups: Iterable[Iterable[tuple[str, ...]]]) -> Movers | None:
    """None if two would wait for the same licensor."""
    movers = [licensees for group in groups for licensees in group if licensees]
    different = len({licensees[0] for licensees in movers}) == len(movers)
    return frozenset(movers) if different else None
