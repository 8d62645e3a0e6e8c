"""Movement as in a Minimalist grammar (Stabler 1997), on its dependency trees.

Tiers cannot state it if a mover may pass a landing site that it is not yet looking for.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile
from typing import NamedTuple

import numpy as np

from subreg.automata.trees.automaton import TreeAutomaton
from subreg.core.model import Fields, Saved
from subreg.core.saved_fields import require
from subreg.grammars.bundles.grammar import BundleGrammar
from subreg.matching.forests import Projection
from subreg.matching.labels import ANY, Class, Labels, having
from subreg.matching.on_forests import TreeConstraint
from subreg.matching.steps import EDGE, Array

# For each phrase that has yet to land, the licensees that it has left.
Movers = frozenset[tuple[str, ...]]
_NO_MOVERS: Movers = frozenset()


class LexicalItem(NamedTuple):
    """The names of its features, without their signs."""

    # Selectors and licensors, in the order in which they are checked.
    positive: tuple[str, ...]
    category: str
    licensees: tuple[str, ...]

    @property
    def signed(self) -> list[str]:
        """Its features as a bundle has them, in no order of their own."""
        negative = (self.category, *self.licensees)
        return sorted([*(f"{name}+" for name in self.positive), *(f"{name}-" for name in negative)])


_MOTIONLESS = LexicalItem((), "", ())


@dataclass(frozen=True)
class Movement(TreeConstraint):
    """Each item's licensors and licensees are checked in order. Selection is left to others.

    By the Shortest Move Constraint, no two movers may wait for the same licensor at once.
    """

    items: tuple[LexicalItem, ...]

    @cached_property
    def _licensees(self) -> list[str]:
        return sorted({name for item in self.items for name in item.licensees})

    @property
    def depends_on_order(self) -> bool:
        """Whether some item moves twice, attracts one name twice, or selects after it attracts."""
        for item in self.items:
            repeats = any(item.positive.count(name) > 1 for name in self._licensees)
            if repeats or len(item.licensees) > 1 or self._late_arguments(item):
                return True
        return False

    @property
    def classes(self) -> tuple[Class, ...]:
        return ANY, *(having(name + sign) for name in self._licensees for sign in "+-")

    def statement(self) -> str:
        return f"movement of {', '.join(self._licensees)} in the order of each item's features"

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

    def _broken(self, tier: Projection, labels: Labels) -> Array:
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


class MinimalistGrammar(BundleGrammar):
    """Its last constraint is a `Movement`, which a `.grammar` file cannot state."""

    saved_as, is_typed = "lexicon", False

    def saved(self) -> tuple[Fields, Fields | None]:
        fields, movement = super().saved()[0], self.listed[-1]
        assert isinstance(movement, Movement)
        items = [item._asdict() for item in movement.items]
        return fields | {"constraints": fields["constraints"][:-1], "minimalist_items": items}, None

    @classmethod
    def restored(cls, saved: Saved) -> "MinimalistGrammar":
        rest = BundleGrammar.restored(saved)
        items = tuple(
            LexicalItem(tuple(entry["positive"]), entry["category"], tuple(entry["licensees"]))
            for entry in saved.fields["minimalist_items"]
        )
        names = [
            name for item in items for name in (*item.positive, item.category, *item.licensees)
        ]
        require(names and all(isinstance(name, str) for name in names), "minimalist_items")
        constraints = [*rest.listed, Movement(ANY, items)]
        return cls(
            rest.alphabet, constraints, rest.reading, None, rest.label_weights, rest.usual_sizes
        )
