"""What a constraint may say of its factor, other than that it never occurs."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

# What may follow a constraint of two positions.
IDENTICAL, DIFFERENT, EITHER_ORDER = PROVISOS = "if identical", "if different", "in either order"
# The words of a guard, by its `required` and by its `position`.
GUARD_WORDS, ORDINALS = ("unless", "if"), ("first", "second")


@dataclass(frozen=True)
class Agreement:
    """The two nodes are banned only if both have values of their attributes, and share none."""

    # That of the first node, and that of the second, which by default is the same.
    attribute: str
    other: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "other", self.other or self.attribute)


class Guard(NamedTuple):
    """A ban of two nodes holds only if, or unless, one of them has a tier daughter in a class."""

    # 0 for the first node, and 1 for the second.
    position: int
    daughter: Any
    # True for `if`, and False for `unless`.
    required: bool


@dataclass(frozen=True)
class Count:
    """Bounds on how many tier daughters of the first position are in the second."""

    least: int = 0
    most: int | None = None

    def allows(self, counts: Any) -> Any:
        return (counts >= self.least) & (self.most is None or counts <= self.most)


@dataclass(frozen=True)
class Pattern:
    """A regular expression that the tier daughters of the first position must match."""

    # Operators, and the numbers of the factor's other positions.
    parts: tuple[str | int, ...]

    @property
    def expression(self) -> str:
        """With the number of each position as a symbol."""
        return f"( {' '.join(map(str, self.parts))} )"


@dataclass(frozen=True)
class Instances:
    """The plain constraints that one with a variable, or with one of the `PROVISOS`, stands for."""

    constraints: tuple[Any, ...]
    proviso: str = field(default="", compare=False)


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


@dataclass(frozen=True)
class Movement:
    """Each item's licensors and licensees are checked in order. Only a lexicon can state this.

    By the Shortest Move Constraint, no two movers may wait for the same licensor at once.
    """

    items: tuple[LexicalItem, ...]

    @property
    def licensees(self) -> list[str]:
        return sorted({name for item in self.items for name in item.licensees})


Condition = Agreement | Count | Pattern | Instances | Movement
