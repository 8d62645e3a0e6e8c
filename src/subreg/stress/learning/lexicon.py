"""Stressed words as arrays, and what it costs to list those that some rules get wrong."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from subreg.stress.learning.candidates import Bits, Shapes
from subreg.stress.syllables import MAIN, SECONDARY
from subreg.stress.transcriptions import SyllableParts
from subreg.stress.weighing import Rhyme, rhyme_of

# A rule must pay for itself in a vocabulary of this size. In a whole dictionary, any accident
# would. `benchmarks/stress_rules.py ablations` varies it.
VOCABULARY = 3_000

_BYTE_COUNTS = np.array([byte.bit_count() for byte in range(256)], np.uint8)


class Rows(NamedTuple):
    """The different words, once they are weighed."""

    shapes: Shapes
    main: Bits
    secondary: Bits
    counts: NDArray[np.float64]


class Lexicon:
    """Words with one main stress each. Each different rhyme has a number, and another if final."""

    def __init__(self, words: Sequence[list[SyllableParts]]) -> None:
        numbers: dict[tuple[Rhyme, bool], int] = {}
        rhymes = (
            (rhyme_of(syllable.nucleus, syllable.coda), place == len(word))
            for word in words
            for place, syllable in enumerate(word, 1)
        )
        self.syllables = np.array([numbers.setdefault(rhyme, len(numbers)) for rhyme in rhymes])
        self.rhymes = list(numbers)
        self.lengths = np.array(list(map(len, words)), np.int64)
        self._starts = self.lengths.cumsum() - self.lengths
        self.places = np.arange(len(self.syllables)) - self._starts.repeat(self.lengths)
        self.stresses = np.array([syllable.stress for word in words for syllable in word])
        self._main, self._secondary = (self._bits(self.stresses == s) for s in (MAIN, SECONDARY))
        self.has_secondary = bool(self._secondary.any())
        keys = np.column_stack([self.lengths, self._main, self._secondary])
        self._patterns = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
        self.scale = min(VOCABULARY / len(words), 1.0)
        others = self.lengths[self.lengths > 1] - 1
        self._longer, self._others = len(others), int(others.sum())
        self._place_bits = float(np.log2(others).sum() / max(len(others), 1))

    def rows(self, heavy: NDArray[np.bool_]) -> Rows:
        """`heavy` has a place for each rhyme."""
        bits = self._bits(heavy[self.syllables])
        keys = self._patterns << int(self.lengths.max()) | bits
        _, first, counts = np.unique(keys, return_index=True, return_counts=True)
        shapes = Shapes(self.lengths[first], bits[first])
        return Rows(shapes, self._main[first], self._secondary[first], counts.astype(np.float64))

    def main_bits(self, errors: Any) -> Any:
        """To say which words have another main stress, and where."""
        return self.scale * (subset_bits(self._longer, errors) + errors * self._place_bits)

    def secondary_bits(self, errors: Any) -> Any:
        """To say which other syllables differ from the rules."""
        return self.scale * subset_bits(self._others, errors)

    def _bits(self, chosen: NDArray[np.bool_]) -> Bits:
        bits: Bits = np.add.reduceat(chosen.astype(np.int64) << self.places, self._starts)
        return bits


def subset_bits(size: int, chosen: Any) -> Any:
    """To say which of so many things are chosen. Choosing most is no cheaper than half, or rules
    that are always wrong would be as good as right ones."""
    chosen = np.minimum(chosen, size / 2) if size else 0 * chosen
    return (gammaln(size + 1) - gammaln(chosen + 1) - gammaln(size - chosen + 1)) / math.log(2)


def bit_counts(bits: Bits, longest: int) -> NDArray[np.uint8]:
    counts = np.zeros(bits.shape, np.uint8)
    for shift in range(0, longest, 8):
        counts += _BYTE_COUNTS[bits >> shift & 255]
    return counts
