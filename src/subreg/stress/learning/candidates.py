"""The rules that the search tries, applied to many words at once.

A set of a word's syllables is a number, with bit n for the syllable that has n before it.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.stress.feet import parse_feet
from subreg.stress.rules import LEFT, RIGHT, SIDES
from subreg.stress.syllables import UNSTRESSED, Weights

Bits = NDArray[np.int64]

WEIGHTS = Weights(("L", "H"), (1, 2))
# From the left, or from the right if negative. Of two that fit alike, the earlier is taken.
POSITIONS = {
    "initial": 0, "final": -1, "penult": -2, "second": 1, "antepenult": -3, "third": 2,
    "preantepenult": -4, "fourth": 3,
}  # fmt: skip
_LENGTHS = {"1..2": (1, 2), "3": (3, 3), "1..3": (1, 3), "4+": (4, 99), "5+": (5, 99)}
_BINARY_FEET = [("syllabic trochee",), ("syllabic iamb",), ("moraic trochee",), ("iamb",)]
_OTHER_FEET = [
    ("dactyl",), ("anapest",), ("amphibrach",), ("ˈσ σ", "ˈH"), ("ˈH σ", "ˈL L"),
    ("ˈH σ", "ˈσ L σ"), ("ˈσ σ L", "ˈσ σ"),
]  # fmt: skip
_EXTRAMETRICAL = ("", "final syllable", "initial syllable")
_WINDOWS = ("", "before main", "after main")


class Shapes:
    """Words, as their lengths and their heavy syllables."""

    def __init__(self, lengths: Bits, heavy: Bits) -> None:
        self.lengths, self.heavy, self.longest = lengths, heavy, int(lengths.max(initial=0))
        self.every = (1 << lengths) - 1
        self.final = 1 << lengths - 1

    @classmethod
    def up_to(cls, length: int) -> "Shapes":
        """The shorter first, and then those with fewer heavy syllables."""
        rows = [(n, h.bit_count(), h) for n in range(1, length + 1) for h in range(1 << n)]
        lengths, _, heavy = np.array(sorted(rows), np.int64).T
        return cls(lengths, heavy)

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
        return self.kind in ("heavy", "light")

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
            fitting = 1 << np.frexp(fitting)[1].astype(np.int64) >> 1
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


class Feet(NamedTuple):
    feet: tuple[str, ...]
    start: str
    extrametrical: str = ""
    degenerate: bool = False
    within: str = ""

    @property
    def weighs(self) -> bool:
        return any(foot in ("moraic trochee", "iamb") or {"L", "H"} & {*foot} for foot in self.feet)

    @property
    def extras(self) -> int:
        unusual = self.feet in _OTHER_FEET
        return bool(self.extrametrical) + self.degenerate + bool(self.within) + 2 * unusual

    def table(self) -> dict[str, Any]:
        feet = self.feet[0] if len(self.feet) == 1 else list(self.feet)
        others = {n: v for n, v in zip(self._fields[2:], self[2:], strict=True) if v}
        return {"feet": feet, "from": self.start} | others

    def heads(self, words: Shapes, main: Bits | None = None) -> Bits:
        free = words.every.copy() if main is None else window(self.within, words, main).copy()
        if self.extrametrical:
            edge = words.final if self.extrametrical == "final syllable" else 1
            free &= ~(edge * (words.lengths > 1))
        heads, feet = np.zeros_like(free), []
        for foot in parse_feet(self.feet, WEIGHTS, self.degenerate):
            light, heavy = (
                sum(1 << n for n, kind in enumerate(foot.kinds) if (weight, UNSTRESSED) in kind)
                for weight in (0, 1)
            )
            feet.append((len(foot.kinds), foot.head, light ^ heavy, heavy & ~light))
        for place in range(words.longest)[:: 1 if self.start == LEFT else -1]:
            for size, head, fixed, heavy in feet:
                first = place if self.start == LEFT else place - size + 1
                if first >= 0:
                    span = (1 << size) - 1 << first
                    fits = free & span == span
                    if fixed:
                        fits &= words.heavy & fixed << first == heavy << first
                    heads |= fits * (1 << first + head)
                    free ^= fits * span
        return heads


class Rhythm(NamedTuple):
    """A rule for secondary stress."""

    action: Feet | Choice
    avoid_clash: bool = False
    within: str = ""
    removes: bool = False

    @property
    def extras(self) -> int:
        feet = 2 * isinstance(self.action, Feet)
        return self.action.extras + feet + self.avoid_clash + bool(self.within) + self.removes

    def table(self) -> dict[str, Any]:
        if isinstance(self.action, Feet):
            table = self.action.table()
        else:
            table = {"destress" if self.removes else "secondary": self.action.text}
        return table | {n: v for n, v in zip(self._fields[1:3], self[1:3], strict=True) if v}

    @property
    def backwards(self) -> bool:
        return isinstance(self.action, Feet) and self.action.start == RIGHT

    def targets(self, words: Shapes, main: Bits) -> Bits:
        """The syllables that it would change, clashes apart. No other rule affects these."""
        if isinstance(self.action, Feet):
            return self.action.heads(words, main) & ~main
        return self.action.offered(words, main) & window(self.within, words, main) & ~main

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


DEFAULTS = [Choice(position) for position in POSITIONS]
WEIGHT_CHOICES = [
    *(Choice(position, kind) for kind in ("heavy", "light") for position in POSITIONS),
    *(
        Choice(which, kind, inner)
        for kind, inner in product(("heavy", "light"), ("", "nonfinal", "noninitial"))
        for which in ("leftmost", "rightmost")
    ),
]
LENGTH_CHOICES = [
    Choice(p, syllables=lengths) for p, lengths in product(list(POSITIONS)[:6], _LENGTHS)
]
FOOT_CHOICES = [
    Choice(which, "stressed", inner)
    for inner, which in product(("", "nonfinal", "noninitial"), ("leftmost", "rightmost"))
]
MAIN_FEET = [
    Feet(*settings) for settings in product(_BINARY_FEET, SIDES, _EXTRAMETRICAL, (False, True))
]
DESTRESS = Rhythm(Choice("every"), removes=True)


def rhythms() -> Iterator[Rhythm]:
    every = [Choice("every", kind, inner) for kind in ("heavy", "") for inner in ("", "nonfinal")]
    places = [Choice(position, kind) for kind in ("", "heavy") for position in list(POSITIONS)[:6]]
    for clash in (False, True):
        yield from (Rhythm(choice, clash) for choice in places)
        yield from (Rhythm(choice, clash, within) for choice, within in product(every, _WINDOWS))
        for settings in product(
            _BINARY_FEET + _OTHER_FEET, SIDES, _EXTRAMETRICAL, (False, True), _WINDOWS
        ):
            yield Rhythm(Feet(*settings), clash)
    yield from (Rhythm(Choice(position), removes=True) for position in ("initial", "final"))
    yield Rhythm(Choice("every", "light"), removes=True)
    yield from (DESTRESS._replace(within=within) for within in _WINDOWS)


def window(within: str, words: Shapes, main: Bits) -> Bits:
    if not within:
        return words.every
    return main - 1 if within == "before main" else words.every & ~(2 * main - 1)
