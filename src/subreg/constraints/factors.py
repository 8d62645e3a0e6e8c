"""Factors and paths (Definitions 4 and 5 of *Syntactic Learning over Tree Tiers*)."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from subreg.constraints.printer import factor_text
from subreg.constraints.projection import project_item
from subreg.constraints.relations import Relation
from subreg.core.coercion import ItemLike, as_item
from subreg.core.items import Kind, tour
from subreg.core.symbols import braced

# A symbol, a class of symbols, or None for an edge.
Position = str | frozenset[str] | None


class Factor(tuple[Any, ...]):
    """Symbols next to each other, and last their relation. None is an edge: ⋊ first, else ⋉.

    A word is a tree without branches, so in a word "dominates" means "is followed by". With
    `precedence`, the symbols need only come in this order.

    >>> print(Factor("a", None), "|", Factor.of(["a", frozenset("bc"), "a"], "precedence"))
    a ◁ ⋉ | a … {b c} … a
    """

    __slots__ = ()

    def __new__(cls, left: Position, right: Position, relation: Relation = "dominance") -> "Factor":
        return cls.of((left, right), relation)

    @classmethod
    def of(
        cls, positions: Iterable[Position], relation: Relation | tuple[Relation, ...] = "dominance"
    ) -> "Factor":
        """A factor of any width, with one relation throughout, or one after each position."""
        if isinstance(relation, tuple) and len(set(relation)) == 1:
            relation = relation[0]
        return tuple.__new__(cls, (*positions, relation))

    @property
    def positions(self) -> tuple[Position, ...]:
        return self[:-1]

    @property
    def left(self) -> Position:
        return self.positions[0]

    @property
    def right(self) -> Position:
        return self.positions[-1]

    @property
    def relation(self) -> Relation:
        """That between its first two positions."""
        return self.relations[0]

    @property
    def relations(self) -> tuple[Relation, ...]:
        """One between each position and the next."""
        given = self[-1]
        relations: tuple[Relation, ...] = (
            given if type(given) is tuple else (given,) * max(len(self) - 2, 1)
        )
        return relations

    @property
    def symbols(self) -> frozenset[str]:
        return _symbols(self.positions)

    def written(self, kind: Kind) -> str:
        return factor_text(self.positions, self.relations, with_dominance=kind == "trees")

    def __str__(self) -> str:
        return self.written("trees")

    def __repr__(self) -> str:
        return f"Factor.of({self.positions!r}, {self[-1]!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Factor.of, (self.positions, self[-1])


def members(position: Position) -> Iterable[str]:
    """The symbols that can stand in a position."""
    return (position,) if isinstance(position, str) else position or ()


# A listing has each factor on many tiers.
@lru_cache(maxsize=10_000)
def _symbols(positions: tuple[Position, ...]) -> frozenset[str]:
    return frozenset().union(*map(members, positions))


class TwoPath(NamedTuple):
    """A factor that an item would show if the interveners were off the tier."""

    factor: Factor
    interveners: frozenset[str]

    def __str__(self) -> str:
        return f"⟨{self.factor}, {braced(self.interveners)}⟩"


def factors(item: ItemLike, tier: Iterable[str] | None = None) -> set[Factor]:
    """The 2-factors of a word or a tree, or of its projection on `tier`, edges included.

    >>> sorted(map(str, factors("abc", tier="ac")))
    ['a ◁ c', 'c ◁ ⋉', '⋊ ◁ a']
    """
    flat = as_item(item)
    if tier is not None:
        flat = project_item(flat, tier)[0]
    depths = range(len(flat.symbols)) if flat.depths is None else flat.depths
    found: set[Factor] = set()
    # The edge, and then the latest node and its ancestors by depth.
    branch: list[str | None] = [None]
    for label, (depth, next_depth) in zip(flat.symbols, pairwise([*depths, 0]), strict=True):
        found.add(Factor(branch[depth], label))
        if len(branch) > depth + 1:
            found.add(Factor(branch[depth + 1], label, "sibling"))
        if next_depth <= depth:
            found.add(Factor(label, None))
        branch[depth + 1 :] = [label]
    return found or {Factor(None, None)}


def paths(item: ItemLike) -> set[TwoPath]:
    """All 2-paths of a word or a tree, edges included. Quadratic: meant for reading and teaching.

    The interveners of `⋊ ◁ v` are v's ancestors, those of `v ◁ ⋉` all of its descendants, and
    those of `⋊ ◁ ⋉` all of the item's symbols.

    >>> sorted(str(path) for path in paths("abcb") if path.factor == Factor("a", "b"))
    ['⟨a ◁ b, {b c}⟩', '⟨a ◁ b, {}⟩']
    """
    flat = as_item(item)
    depths = range(len(flat.symbols)) if flat.depths is None else flat.depths
    steps = [(flat.symbols[node], entering) for node, entering in tour(depths)]
    found = {TwoPath(Factor(None, None), frozenset(label for label, _ in steps))}
    entered: list[int] = []
    for step, (label, entering) in enumerate(steps):
        if not entering:
            below = frozenset(inner for inner, _ in steps[entered.pop() + 1 : step])
            found.add(TwoPath(Factor(label, None), below))
            continue
        between: frozenset[str] = frozenset()
        for ancestor in reversed(entered):
            found.add(TwoPath(Factor(steps[ancestor][0], label), between))
            between |= {steps[ancestor][0]}
        found.add(TwoPath(Factor(None, label), between))
        # What keeps two nodes from being siblings is what the tour passes between them.
        between = frozenset()
        for earlier, earlier_entering in reversed(steps[:step]):
            if not earlier_entering:
                found.add(TwoPath(Factor(earlier, label, "sibling"), between))
            between |= {earlier}
        entered.append(step)
    return found
