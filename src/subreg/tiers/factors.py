"""2-factors and 2-paths (Definitions 4 and 5 of *Syntactic Learning over Tree Tiers*)."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from subreg.core.coercion import ItemLike, as_item
from subreg.core.items import Item, tour
from subreg.core.symbols import END, START, braced, quoted
from subreg.tiers.projection import project_item

Relation = Literal["dominance", "sibling"]

RELATION_SIGNS: dict[Relation, str] = {"dominance": "◁", "sibling": "Y"}


class Factor(NamedTuple):
    """Two symbols next to each other. None is an edge: ⋊ on the left, ⋉ on the right.

    A word is a tree without branches, so in a word "dominates" means "is followed by".
    """

    left: str | None
    right: str | None
    relation: Relation = "dominance"

    @property
    def symbols(self) -> frozenset[str]:
        return frozenset(symbol for symbol in (self.left, self.right) if symbol is not None)

    def written(self, with_relation: bool = True) -> str:
        left = START if self.left is None else quoted(self.left)
        right = END if self.right is None else quoted(self.right)
        sign = f" {RELATION_SIGNS[self.relation]} " if with_relation else " "
        return left + sign + right

    def __str__(self) -> str:
        return self.written()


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
    found: set[Factor] = set()
    above: list[str | None] = [None]
    previous, previous_entering = None, True
    for label, entering in _labelled_tour(flat):
        if entering:
            found.add(Factor(above[-1], label))
            above.append(label)
            if not previous_entering:
                found.add(Factor(previous, label, "sibling"))
        else:
            above.pop()
            if previous_entering:
                found.add(Factor(label, None))
        previous, previous_entering = label, entering
    return found or {Factor(None, None)}


def paths(item: ItemLike) -> set[TwoPath]:
    """All 2-paths of a word or a tree, edges included. Quadratic: meant for reading and teaching.

    The interveners of `⋊ ◁ v` are v's ancestors, those of `v ◁ ⋉` all of its descendants, and
    those of `⋊ ◁ ⋉` all of the item's symbols.

    >>> sorted(str(path) for path in paths("abcb") if path.factor == Factor("a", "b"))
    ['⟨a ◁ b, {b c}⟩', '⟨a ◁ b, {}⟩']
    """
    steps = _labelled_tour(as_item(item))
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


def _labelled_tour(item: Item) -> list[tuple[str, bool]]:
    depths = range(len(item.symbols)) if item.depths is None else item.depths
    return [(item.symbols[node], entering) for node, entering in tour(depths)]
