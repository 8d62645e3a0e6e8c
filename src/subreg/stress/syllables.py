"""Syllables, their weights, and words as a phonologist writes them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from subreg.automata.transduction import STRESS_SUFFIX, syllable_symbol
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_SYLLABLES, MAX_WEIGHTS
from subreg.core.symbols import shortened
from subreg.core.text.ipa import ACUTE, GRAVE, MAIN_MARKS, SECONDARY_MARKS

UNSTRESSED, SECONDARY, MAIN = STRESSES = (0, 1, 2)
# What is written before a syllable; the first of each is the IPA's.
STRESS_MARKS = dict.fromkeys(MAIN_MARKS, MAIN) | dict.fromkeys(SECONDARY_MARKS + ",", SECONDARY)
ANY_SYLLABLE = ("σ", "X")
USUAL_WEIGHTS = ("L", "H", "S")
NUMBERED_WEIGHTS = tuple(f"w{weight}" for weight in range(MAX_WEIGHTS))
# The names that every system knows.
RANKS = {
    **dict.fromkeys(ANY_SYLLABLE, 0),
    **{name: rank for row in (USUAL_WEIGHTS, NUMBERED_WEIGHTS) for rank, name in enumerate(row)},
}

# From the left, or from the right if negative. Of two that fit alike, the search takes the earlier.
POSITIONS = {
    "initial": 0, "final": -1, "penult": -2, "second": 1, "antepenult": -3, "third": 2,
    "preantepenult": -4, "fourth": 3,
}  # fmt: skip

WRITTEN_MARKS = ("", "ˌ", "ˈ")
_ACCENTS = {ACUTE: MAIN, GRAVE: SECONDARY}


class Syllable(NamedTuple):
    weight: int
    stress: int
    # While a rule is compiled, a bit for each of its sites that the syllable stands in.
    marks: int = 0

    @property
    def symbol(self) -> str:
        return syllable_symbol(self.weight, self.stress)


class StressedWord(NamedTuple):
    """The name of each syllable's weight, and its stress: 0 none, 1 secondary, 2 main."""

    weights: tuple[str, ...]
    stresses: tuple[int, ...]

    def __str__(self) -> str:
        return " ".join(WRITTEN_MARKS[s] + w for w, s in zip(*self, strict=True))

    def __repr__(self) -> str:
        return f"<{self}>"

    def restressed(self, stresses: tuple[int, ...]) -> "StressedWord":
        return StressedWord(self.weights, stresses)


@dataclass(frozen=True)
class Weights:
    """The weights that a system tells apart, lightest first."""

    names: tuple[str, ...]
    moras: tuple[int, ...]

    @property
    def count(self) -> int:
        """At least two, since a word minimum counts moras even where stress does not."""
        return max(len(self.names), 2)

    def moras_of(self, weight: int) -> int:
        return self.moras[weight] if weight < len(self.moras) else 2

    def number(self, name: str) -> int:
        """The weight that a name stands for. One that the system lacks counts by its rank."""
        return self.names.index(name) if name in self.names else min(RANKS[name], self.count - 1)

    def named_number(self, name: str) -> int:
        """As `number`, among the weights that are named. An acceptor has only those."""
        return min(self.number(name), len(self.names) - 1)


def parse_word(text: str, weight_names: Sequence[str] = (), stressed: bool = True) -> StressedWord:
    """Weights with or without spaces between. A stress is a mark before, an accent, or `.s2`.

    >>> parse_word("ˌL l 'H.L"), parse_word("(L̀L)(H́)"), parse_word("w1.s2 w0.s0")
    (<ˌL L ˈH L>, <ˌL L ˈH>, <ˈw1 w0>)
    """
    names = {_decomposed(name).lower(): name for name in (*RANKS, *weight_names)}
    # Where no stress is expected, a comma can only stand between syllables.
    between = r"[\s.()\[\]-]*" if stressed else r"[\s.()\[\],-]*"
    # With weights V and VV, the word VVV could be read in three ways.
    spaced = any(
        longer.startswith(name) and longer[len(name) :][:1].isalpha()
        for name, longer in permutations(map(str.lower, weight_names), 2)
    )
    end = r"(?!\w)" if spaced else ""
    syllable = re.compile(
        rf"{between}({_one_of(STRESS_MARKS)})?\(?({_one_of(names)}){end}"
        rf"({_one_of(_ACCENTS)}|(?<=\d){STRESS_SUFFIX})?{between}"
    )
    spelled, at = _decomposed(text).lower(), 0
    weights: list[str] = []
    stresses: list[int] = []
    while at < len(spelled) or not weights:
        match = syllable.match(spelled, at)
        if not match or (match[1] and match[3]):
            known = " ".join(weight_names if len(weight_names) > 1 else USUAL_WEIGHTS)
            rest = f" from `{shortened(spelled[at:], 20)}` on" if at else ""
            how = ", with ˈ before the main stress and ˌ before a secondary one" if stressed else ""
            how += ", with spaces between" if spaced else ""
            raise InputError(
                f"`{shortened(text)}` cannot be read{rest}. Write each syllable as its weight "
                f"({known}, or w0, w1 …){how}."
            )
        before, name, after = match.groups("")
        weights.append(names[name])
        stresses.append(STRESS_MARKS.get(before) or _ACCENTS.get(after) or int(after[-1:] or 0))
        at = match.end()
        if len(weights) > MAX_SYLLABLES:
            raise too_many_syllables(text)
    if any(stresses) and not stressed:
        raise InputError(f"`{shortened(text)}` is stressed already. Give only its weights.")
    return StressedWord(tuple(weights), tuple(stresses))


def too_many_syllables(text: str) -> LimitExceeded:
    return LimitExceeded(f"`{shortened(text)}` is over the limit of {MAX_SYLLABLES:,} syllables.")


def main_place(stresses: Sequence[int]) -> int | None:
    return stresses.index(MAIN) if MAIN in stresses else None


def place_of_position(position: str, length: int) -> int:
    """In a word that is too short to have it, the nearest syllable."""
    place = POSITIONS[position]
    return min(place, length - 1) if place >= 0 else max(length + place, 0)


def without_secondary(stress: int) -> int:
    return UNSTRESSED if stress == SECONDARY else stress


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFKD", text)


def _one_of(texts: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True)))
