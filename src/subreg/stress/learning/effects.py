"""Telling whether length or a vowel's quality draws the stress, or is an effect of it."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln

from subreg.core.text.ipa import ARPABET, sound
from subreg.core.text.vowels import BACKNESSES, HEIGHTS, vowel_features
from subreg.stress.learning.lexicon import Lexicon
from subreg.stress.syllables import MAIN
from subreg.stress.weighing import Mergers

# What goes with stress, or with its lack, has at most this share of exceptions; and it would have
# at least so many if it had nothing to do with stress.
_STRAYS, _LEAST_EXPECTED = 0.05, 10
# The main stress foretells something if it leaves at most this share of the bits to say where.
_FORETOLD = 0.25
# Places further from the right edge count as one.
_PLACES = 4


class Placing(NamedTuple):
    """The bits to say which vowels are the merged ones: alone, and given the main stress."""

    alone: float
    given_main: float

    @property
    def foretold(self) -> bool:
        return self.given_main < _FORETOLD * self.alone


def suspects(lexicon: Lexicon) -> Mergers:
    """Length, and each simple vowel, that occurs only under stress or only outside it."""
    in_longer = lexicon.lengths.repeat(lexicon.lengths) > 1
    stressed, rhymes = lexicon.stresses[in_longer] > 0, [rhyme for rhyme, _ in lexicon.rhymes]

    def goes_with(having: list[bool], states: NDArray[np.bool_]) -> bool:
        others = ~states[np.array(having)[lexicon.syllables[in_longer]]]
        expected = len(others) * np.count_nonzero(~states) / max(len(states), 1)
        return bool(expected >= _LEAST_EXPECTED and others.mean() <= _STRAYS)

    counts = Counter[str]()
    for rhyme, count in zip(rhymes, np.bincount(lexicon.syllables).tolist(), strict=True):
        counts[rhyme.vowel] += 0 if rhyme.diphthong else count
    simple = [vowel for vowel, _ in (+counts).most_common() if sound(vowel).syllabic]
    telling = [
        vowel
        for vowel in simple
        if any(goes_with([r.vowel == vowel for r in rhymes], s) for s in (stressed, ~stressed))
    ]
    others = [vowel for vowel in simple if vowel not in telling] or simple[:1]
    pairs = ((vowel, min(others, key=lambda o: _distance(vowel, o))) for vowel in telling)
    length = goes_with([r.long and r.vowel not in ARPABET for r in rhymes], stressed)
    return Mergers(frozenset(pair for pair in pairs if pair[0] != pair[1]), length)


def _distance(vowel: str, other: str) -> int:
    """Reduction changes a vowel's height sooner than its backness, and keeps it nasal or oral."""
    one, two = vowel_features(vowel), vowel_features(other)

    def apart(scale: tuple[str, ...]) -> int:
        first, second = (sum(map(scale.index, each.intersection(scale))) for each in (one, two))
        return abs(first - second)

    differing = one ^ two
    return (
        apart(HEIGHTS) + 2 * apart(BACKNESSES) + ("round" in differing) + 4 * ("nasal" in differing)
    )


def placing(lexicon: Lexicon, mergers: Mergers) -> Placing:
    """Each code knows a syllable's place and whether it is closed, and learns as it goes."""
    others = dict(mergers.vowels)
    kinds = np.array(
        [
            (
                rhyme.vowel in others or (mergers.length and rhyme.long),
                rhyme.vowel in others or rhyme.vowel in others.values(),
                bool(rhyme.coda),
            )
            for rhyme, _ in lexicon.rhymes
        ]
    )
    is_merged, is_partner, is_closed = kinds[lexicon.syllables].T
    following = np.minimum(lexicon.lengths.repeat(lexicon.lengths) - 1 - lexicon.places, _PLACES)
    slots = ((2 * following + (lexicon.places == 0)) * 2 + is_closed) * 2 + is_partner

    def bits(contexts: NDArray[np.int64]) -> float:
        some, every = np.bincount(contexts, is_merged), np.bincount(contexts)
        nats = betaln(0.5, 0.5) - betaln(some + 0.5, every - some + 0.5)
        # Where there never is one, no stress is needed to know it.
        return float(lexicon.scale * nats[some > 0].sum() / math.log(2))

    return Placing(bits(slots), bits(2 * slots + (lexicon.stresses == MAIN)))
