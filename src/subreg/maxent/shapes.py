"""Where in its word a step stands, in terms of vowels and consonants."""

from collections.abc import Sequence

import numpy as np

from subreg.constraints.features import FeatureTable
from subreg.matching.steps import EDGE, Array, Steps

# The *side* of a code is one of these, or that of the edge.
CONSONANT, VOWEL = 1, 2
# A shape has the sides of the last two symbols, and the number of vowels so far, up to this.
COUNTED_VOWELS = 2
SHAPES = 3 * 3 * (COUNTED_VOWELS + 1)


def syllabic_class(features: FeatureTable, sign: str) -> frozenset[str] | None:
    """The vowels for `+`, and the consonants for `-`; None if no feature says which they are."""
    values = features.values
    return next((values[v] for v in values if v.lower().startswith(sign + "syl")), None)


def sides_of(features: FeatureTable, alphabet: Sequence[str]) -> Array | None:
    """By code. None unless a feature says that there are both vowels and consonants."""
    vowels = syllabic_class(features, "+") or frozenset()
    if not 0 < len(vowels.intersection(alphabet)) < len(alphabet):
        return None
    return np.array([EDGE, *(VOWEL if symbol in vowels else CONSONANT for symbol in alphabet)])


def shapes_of(steps: Steps, sides: Array) -> Array:
    # The last few vowels make a number with a bit for each.
    bits = steps.rows(np.where(sides == VOWEL, 1, -1), 2, COUNTED_VOWELS)
    return _shape(steps.rows(sides, 3, 2), np.frexp(bits)[1])


def shapes_after(beginnings: Array, sides: Array) -> Array:
    """For rows of codes, each of which starts with two edges."""
    vowels = (sides[beginnings] == VOWEL).sum(axis=1)
    return _shape(sides[beginnings[:, -2:]] @ [3, 1], np.minimum(vowels, COUNTED_VOWELS))


def _shape(last_sides: Array, vowels: Array) -> Array:
    return np.asarray(vowels * 9 + last_sides)


def usual_shapes(sides: Array) -> Array:
    """By the last code: the shape late in a word whose vowels and consonants alternate."""
    late = _shape(3 * (CONSONANT + VOWEL - sides) + sides, np.array(COUNTED_VOWELS))
    return np.where(sides == EDGE, 0, late)
