"""The rules that the search tries, applied to many words at once.

A set of a word's syllables is a number, with bit n for the syllable that has n before it.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property, reduce
from itertools import product
from operator import and_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.stress.feet import parse_feet
from subreg.stress.rules import EDGE_COSTS, LEFT, RIGHT, SIDES
from subreg.stress.syllables import POSITIONS, UNSTRESSED, USUAL_WEIGHTS, Weights

Bits = NDArray[np.int64]

WEIGHTS = Weights(USUAL_WEIGHTS[:2], (1, 2))
SUPERHEAVY = USUAL_WEIGHTS[2]
_LENGTHS = {"1..2": (1, 2), "3": (3, 3), "1..3": (1, 3), "4+": (4, 99), "5+": (5, 99)}
BINARY_FEET = [("syllabic trochee",), ("syllabic iamb",), ("moraic trochee",), ("iamb",)]
_OTHER_FEET = [
    ("dactyl",), ("anapest",), ("amphibrach",), ("ˈσ σ", "ˈheavy"), ("ˈheavy σ", "ˈlight light"),
    ("ˈheavy σ", "ˈσ light σ"), ("ˈσ σ light", "ˈσ σ"),
]  # fmt: skip
EXTRAMETRICAL = ("", "final syllable", "initial syllable")
_WINDOWS = ("", "before main", "after main")
# For each syllable or edge of a shape: there are six kinds.
CONTEXT_BITS = 2
_MAIN_STRESSED = "ˈσ"


class Shapes:
    """Words, as their lengths and their heavy syllables, among which are the superheavy ones."""

    def __init__(self, lengths: Bits, heavy: Bits, superheavy: Bits) -> None:
        self.lengths, self.longest = lengths, int(lengths.max(initial=0))
        self.heavy, self.superheavy = heavy, superheavy
        self.every = (1 << lengths) - 1
        self.final = 1 << lengths - 1

    @classmethod
    def of_numbers(cls, lengths: Bits, numbers: Bits) -> "Shapes":
        """Digit n of a number in base 3 is the weight of the syllable that has n before it."""
        places = np.arange(lengths.max(initial=0))
        weights = numbers[:, None] // 3**places % 3
        return cls(lengths, (weights > 0) @ (1 << places), (weights > 1) @ (1 << places))

    @classmethod
    @cache
    def up_to(cls, length: int, weights: int = 2) -> "Shapes":
        """The shorter first, and then the lighter."""
        rows = [
            (size, sum(word), sum(weight * 3**place for place, weight in enumerate(word)))
            for size in range(1, length + 1)
            for word in product(range(weights), repeat=size)
        ]
        lengths, _, numbers = np.array(sorted(rows), np.int64).T
        return cls.of_numbers(lengths, numbers)

    def at(self, position: str) -> Bits:
        place = POSITIONS[position]
        return (1 << place) & self.every if place >= 0 else self.final >> -place - 1

    def of_kind(self, kind: str, stressed: Bits) -> Bits:
        """By a word of the rules' phrases."""
        return stressed if kind == "stressed" else self._kinds[kind]

    @cached_property
    def _kinds(self) -> dict[str, Bits]:
        return {
            "": self.every,
            "heavy": self.heavy,
            SUPERHEAVY: self.superheavy,
            "light": self.every & ~self.heavy,
            "nonfinal": self.every & ~self.final,
            "noninitial": self.every & ~1,
        }


class Choice(NamedTuple):
    """A phrase such as `rightmost nonfinal heavy`, perhaps only for words of some lengths."""

    which: str
    kind: str = ""
    inner: str = ""
    syllables: str = ""

    @property
    def text(self) -> str:
        if self.which in POSITIONS:
            return f"{self.kind} {self.which}".strip()
        return " ".join(filter(None, [self.which, self.inner, self.kind or "syllable"]))

    @property
    def weighs(self) -> bool:
        return self.kind in ("heavy", "light", SUPERHEAVY)

    @property
    def extras(self) -> int:
        """How many things it says beyond the plainest choices."""
        rare = abs(POSITIONS.get(self.which, 0) + 0.5) > 3
        return (self.kind == "light") + bool(self.inner) + 2 * bool(self.syllables) + rare

    def offered(self, words: Shapes, stressed: Bits) -> Bits:
        fitting = words.of_kind(self.kind, stressed) & words.of_kind(self.inner, stressed)
        if self.which in POSITIONS:
            return fitting & words.at(self.which)
        if self.which == "rightmost":
            fitting = _highest(fitting)
        return fitting & -fitting if self.which == "leftmost" else fitting

    def main(self, words: Shapes, stressed: Bits) -> Bits:
        """A bare position is the last choice of its rule, so a short word takes the nearest."""
        offered = self.offered(words, stressed)
        if self.which in POSITIONS and not self.kind:
            offered = np.where(offered, offered, 1 if POSITIONS[self.which] < 0 else words.final)
        if self.syllables:
            shortest, longest = _LENGTHS[self.syllables]
            offered = np.where((shortest <= words.lengths) & (words.lengths <= longest), offered, 0)
        return offered


class _Fitting(NamedTuple):
    size: int
    head: int
    # The syllables at which such a foot may begin, in the direction of the parse.
    starts: Bits


class Feet(NamedTuple):
    feet: tuple[str, ...]
    start: str
    extrametrical: str = ""
    degenerate: bool = False
    within: str = ""
    iterative: bool = True
    exhaustive: bool = False
    edges: tuple[str, ...] = ()

    @property
    def weighs(self) -> bool:
        return any(foot == "iamb" or re.search("moraic|light|heavy", foot) for foot in self.feet)

    @property
    def extras(self) -> int:
        unusual = 0 if self.feet in BINARY_FEET else 2 * len(self.feet)
        return len(self._settings) + unusual + (len(self.edges) > 1)

    @property
    def _settings(self) -> dict[str, Any]:
        usual = self._field_defaults
        return {name: getattr(self, name) for name in usual if getattr(self, name) != usual[name]}

    def table(self) -> dict[str, Any]:
        feet = self.feet[0] if len(self.feet) == 1 else list(self.feet)
        return {"feet": feet, "from": self.start} | self._settings

    def heads(self, words: Shapes, main: Bits | None = None) -> Bits:
        places = range(words.longest)[:: 1 if self.start == LEFT else -1]
        free = words.every if main is None else window(self.within, words, main)
        if self.extrametrical:
            edge = words.final if self.extrametrical == "final syllable" else 1
            free = free & ~(edge * (words.lengths > 1))
        feet = list(self._fitting(words, free))
        if self.exhaustive or self.edges:
            feet = self._looked_ahead(feet, free, places)
        heads, footed = np.zeros_like(words.every), np.zeros_like(words.every)
        for place in places:
            for size, head, starts in feet:
                built = starts & 1 << place & ~footed
                if self.start == RIGHT:
                    built >>= size - 1
                heads |= built << head
                footed |= built * ((1 << size) - 1) if self.iterative else -1 * (built != 0)
        return heads

    def _looked_ahead(self, feet: list[_Fitting], free: Bits, places: range) -> list[_Fitting]:
        """Only where the rest of the word can still be footed as well as it can at all."""
        outermost = {LEFT: free & -free, RIGHT: _highest(free)}
        edges = list(zip(map(outermost.__getitem__, self.edges), EDGE_COSTS, strict=False))
        # The least cost of the unfooted syllables from each of the next places on.
        ahead = [0 * free] * max(foot.size for foot in feet)
        starts = np.array([foot.starts for foot in feet])
        for place in reversed(places):
            costs = np.array([ahead[foot.size - 1] for foot in feet])
            unfooted = ahead[0] + self.exhaustive + sum(c * (e >> place & 1) for e, c in edges)
            least = np.minimum(np.where(starts >> place & 1, costs, unfooted).min(axis=0), unfooted)
            starts &= ~((costs > least) * (1 << place))
            ahead = [least, *ahead[:-1]]
        return [foot._replace(starts=row) for foot, row in zip(feet, starts, strict=True)]

    def _fitting(self, words: Shapes, free: Bits) -> Iterator[_Fitting]:
        allowed = {"": free, "light": free & ~words.heavy, "heavy": free & words.heavy}
        for kinds, head in _shapes_of(self.feet, self.degenerate):
            fits = reduce(and_, (allowed[kind] >> place for place, kind in enumerate(kinds)))
            yield _Fitting(len(kinds), head, fits if self.start == LEFT else fits << len(kinds) - 1)


@cache
def _shapes_of(feet: tuple[str, ...], degenerate: bool) -> list[tuple[list[str], int]]:
    """For each foot, whether each syllable must be light or heavy; and its head."""
    names = {(True, True): "", (True, False): "light", (False, True): "heavy"}
    return [
        ([names[(0, UNSTRESSED) in kind, (1, UNSTRESSED) in kind] for kind in kinds], head)
        for kinds, head, _ in parse_feet(feet, WEIGHTS, degenerate)
    ]


class Rhythm(NamedTuple):
    """A rule for secondary stress. `after` and `before` are the shapes beside its syllables."""

    action: Feet | Choice
    avoid_clash: bool = False
    within: str = ""
    removes: bool = False
    after: tuple[str, ...] = ()
    before: tuple[str, ...] = ()

    @property
    def weighs(self) -> bool:
        return self.action.weighs or not {"light", "heavy"}.isdisjoint(self.after + self.before)

    @property
    def extras(self) -> int:
        feet = 2 * isinstance(self.action, Feet)
        switches = self.avoid_clash + bool(self.within) + self.removes
        return self.action.extras + feet + switches + CONTEXT_BITS * len(self.after + self.before)

    def table(self) -> dict[str, Any]:
        if isinstance(self.action, Feet):
            table = self.action.table()
        else:
            table = {"destress" if self.removes else "secondary": self.action.text}
        shapes = {"after": " ".join(self.after), "before": " ".join(self.before)}
        others = {"avoid_clash": self.avoid_clash, "within": self.within} | shapes
        return table | {name: value for name, value in others.items() if value}

    @property
    def backwards(self) -> bool:
        return isinstance(self.action, Feet) and self.action.start == RIGHT

    def targets(self, words: Shapes, main: Bits, earlier: Bits | int = 0) -> Bits:
        """The syllables that it would change, clashes apart. `earlier` are the secondary stresses,
        which matter only to a shape that has `stressed` or `unstressed`."""
        if isinstance(self.action, Feet):
            return self.action.heads(words, main) & ~main
        targets = self.action.offered(words, main) & window(self.within, words, main) & ~main
        if self.after or self.before:
            targets &= Neighbours(words, main, earlier).between(self.after, self.before)
        return targets

    def secondary(self, words: Shapes, main: Bits, earlier: Bits) -> Bits:
        """The secondary stresses, once it has applied to the `earlier` ones."""
        return self.applied(self.targets(words, main, earlier), main, earlier, words.longest)

    def applied(self, targets: Bits, main: Bits, secondary: Bits, longest: int) -> Bits:
        """`targets` may have a row for each of several rules that differ only in these."""
        if self.removes:
            return secondary & ~targets
        if self.avoid_clash:
            targets = targets & ~((main | secondary) << 1 | (main | secondary) >> 1)
            for place in range(longest - 1)[:: -1 if self.backwards else 1]:
                if self.backwards:
                    targets &= ~(targets >> 1 & 1 << place)
                else:
                    targets &= ~((targets & 1 << place) << 1)
        return secondary | targets


class Neighbours:
    """Finds the syllables that have some shapes beside them."""

    KINDS = ("σ", "light", "heavy", "stressed", "unstressed", "#")

    def __init__(self, words: Shapes, main: Bits, secondary: Bits | int) -> None:
        every, heavy, stressed = words.every, words.heavy, main | secondary
        syllables = np.array([every, every & ~heavy, heavy, stressed, every & ~stressed])
        # All move up by one place, to make room for the left edge.
        self._kinds = dict(zip(self.KINDS, [*syllables << 1, words.final << 2 | 1], strict=True))
        self._kinds[_MAIN_STRESSED] = main << 1

    def between(self, after: tuple[str, ...], before: tuple[str, ...]) -> Bits:
        left = (self._kinds[kind] << gap for gap, kind in enumerate(reversed(after), 1))
        right = (self._kinds[kind] >> gap for gap, kind in enumerate(before, 1))
        return reduce(and_, (*left, *right), self._kinds["σ"]) >> 1


DEFAULTS = [Choice(position) for position in POSITIONS]
WEIGHT_CHOICES = [
    *(Choice(position, kind) for kind in ("heavy", "light") for position in POSITIONS),
    *(
        Choice(which, kind, inner)
        for kind, inner in product(("heavy", "light"), ("", "nonfinal", "noninitial"))
        for which in ("leftmost", "rightmost")
    ),
]
SUPERHEAVY_CHOICES = [
    choice._replace(kind=SUPERHEAVY) for choice in WEIGHT_CHOICES if choice.kind == "heavy"
]
LENGTH_CHOICES = [
    Choice(p, syllables=lengths) for p, lengths in product(list(POSITIONS)[:6], _LENGTHS)
]
FOOT_CHOICES = [
    Choice(which, "stressed", inner)
    for inner, which in product(("", "nonfinal", "noninitial"), ("leftmost", "rightmost"))
]
MAIN_FEET = [
    Feet(*settings) for settings in product(BINARY_FEET, SIDES, EXTRAMETRICAL, (False, True))
]
DESTRESS = Rhythm(Choice("every"), removes=True)


def rhythms(weights: int = 2) -> Iterator[Rhythm]:
    every = [Choice("every", kind, inner) for kind in ("heavy", "") for inner in ("", "nonfinal")]
    every += [Choice("every", SUPERHEAVY)] if weights > 2 else []
    places = [Choice(position, kind) for kind in ("", "heavy") for position in list(POSITIONS)[:6]]
    for clash in (False, True):
        yield from (Rhythm(choice, clash) for choice in places)
        yield from (Rhythm(choice, clash, within) for choice, within in product(every, _WINDOWS))
        for settings in product(
            BINARY_FEET + _OTHER_FEET, SIDES, EXTRAMETRICAL, (False, True), _WINDOWS
        ):
            yield Rhythm(Feet(*settings), clash)
    yield from (Rhythm(Choice(position), removes=True) for position in ("initial", "final"))
    yield Rhythm(Choice("every", "light"), removes=True)
    yield from (
        DESTRESS._replace(after=(_MAIN_STRESSED,)),
        DESTRESS._replace(before=(_MAIN_STRESSED,)),
    )
    yield from (DESTRESS._replace(within=within) for within in _WINDOWS)


def _highest(bits: Bits) -> Bits:
    return 1 << np.frexp(bits)[1].astype(np.int64) >> 1


def window(within: str, words: Shapes, main: Bits) -> Bits:
    if not within:
        return words.every
    return main - 1 if within == "before main" else words.every & ~(2 * main - 1)
