"""What a rule file says, once it has been read."""

from dataclasses import dataclass
from typing import NamedTuple

from subreg.stress.affixes import Affixes
from subreg.stress.shapes import ANY, ANY_STRETCH, Shape, SyllableClass, kind_of, shape_of
from subreg.stress.syllables import MAIN, Weights
from subreg.stress.weighing import Weighing

LEFT, RIGHT = SIDES = ("left", "right")
# What it costs to leave the first and the second of a rule's `edges` unfooted. Each is more than a
# foot there could cost otherwise, where an unfooted syllable counts one.
EDGE_COSTS = (1_000, 30)


class Context(NamedTuple):
    """What must, or must not, stand right beside a syllable."""

    side: str
    shape: Shape
    wanted: bool = True

    def beyond(self, syllables: int) -> "Context":
        """The same context, so many syllables further out."""
        between = shape_of(*[ANY] * syllables)
        return self._replace(
            shape=self.shape + between if self.side == LEFT else between + self.shape
        )


def room(side: str, syllables: int, wanted: bool = True) -> Context:
    """That there are, or are not, at least so many syllables on one side."""
    return Context(side, shape_of(*[ANY] * syllables), wanted)


class Window(NamedTuple):
    """So many syllables at one edge; without a size, all on that side of the main stress."""

    side: str
    size: int | None = None

    def contexts(self, span: int = 1) -> tuple[Context, ...]:
        """What stands beside a span of syllables that lies inside."""
        main = shape_of(kind_of(stresses=[MAIN]))
        if self.size is None and self.side == LEFT:
            return (Context(RIGHT, (ANY_STRETCH, *main)),)
        if self.size is None:
            return (Context(LEFT, (*main, ANY_STRETCH)),)
        if span > self.size:
            return (Context(self.side, shape_of(frozenset())),)
        return (room(self.side, self.size - span + 1, wanted=False),)


class Site(NamedTuple):
    """The syllables of some kind that have all of some contexts."""

    kind: SyllableClass
    contexts: tuple[Context, ...] = ()


class Choice(NamedTuple):
    """Which of the syllables in any of the sites: `leftmost`, `rightmost`, `every` or `any`."""

    text: str
    pick: str
    sites: tuple[Site, ...]


class Placement(NamedTuple):
    """Gives a stress, or takes it away, by the first choice that a word offers."""

    stress: int
    choices: tuple[Choice, ...]


class Foot(NamedTuple):
    kinds: tuple[SyllableClass, ...]
    head: int
    # Of the feet that fit, those with the least rank are built; several of them vary freely.
    rank: int


class Footing(NamedTuple):
    """Builds feet from one side, and stresses their heads."""

    feet: tuple[Foot, ...]
    start: str
    window: Window | None
    extrametrical: str | None
    iterative: bool
    # Whether it builds only feet that leave as few syllables unfooted as can be.
    exhaustive: bool
    # The edges of the word that get a foot if they can, the more important first.
    edges: tuple[str, ...]


class Rule(NamedTuple):
    action: Placement | Footing
    shortest: int
    longest: int | None
    optional: bool
    avoid_clash: bool


class Minimum(NamedTuple):
    size: int
    in_moras: bool


@dataclass(frozen=True, repr=False)
class Description:
    """A stress system as its file describes it. `text` is the file, and `source` its name."""

    name: str
    description: str
    languages: tuple[str, ...]
    note: str
    weights: Weights
    rules: tuple[Rule, ...]
    minimum: Minimum
    forbidden: tuple[Shape, ...]
    unattested: tuple[Shape, ...]
    stressless_words: bool
    weighing: Weighing
    affixes: Affixes
    source: str
    text: str

    def __repr__(self) -> str:
        return f"<stress rules: {self.name}>"
