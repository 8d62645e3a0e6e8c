"""Stressed words as arrays, and what it costs to list those that some rules get wrong."""

import math
from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import gammaln

from subreg.stress.learning.candidates import Bits, Shapes
from subreg.stress.syllables import MAIN, SECONDARY
from subreg.stress.transcriptions import Cluster, SyllableParts
from subreg.stress.weighing import Mergers, Rhyme, merged, rhyme_of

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


class ExceptionCosts:
    """For words of these lengths."""

    def __init__(self, lengths: Bits) -> None:
        self.scale = min(VOCABULARY / len(lengths), 1.0)
        others = lengths[lengths > 1] - 1
        self._longer, self._others = len(others), int(others.sum())
        self._place_bits = float(np.log2(others).sum() / max(len(others), 1))

    def main_bits(self, errors: Any) -> Any:
        """To say which words have another main stress, and where."""
        return self.scale * (subset_bits(self._longer, errors) + errors * self._place_bits)

    def secondary_bits(self, errors: Any) -> Any:
        """To say which other syllables differ from the rules."""
        return self.scale * subset_bits(self._others, errors)


class Lexicon(ExceptionCosts):
    """Words with one main stress each. Each different rhyme has a number, and another if final."""

    def __init__(self, words: Sequence[list[SyllableParts]], mergers: Mergers) -> None:
        self.words, self.mergers = words, mergers
        written: dict[tuple[tuple[str, ...], Cluster, bool], int] = {}
        parts = [
            written.setdefault((nucleus, coda, place == len(word)), len(written))
            for word in words
            for place, (_, nucleus, coda, _) in enumerate(word, 1)
        ]
        numbers: dict[tuple[Rhyme, bool], int] = {}
        rhymes = ((rhyme_of(merged(n, mergers), coda), final) for n, coda, final in written)
        self.syllables = np.array([numbers.setdefault(r, len(numbers)) for r in rhymes])[parts]
        self.rhymes = list(numbers)
        self.lengths = np.array(list(map(len, words)), np.int64)
        self._starts = self.lengths.cumsum() - self.lengths
        self.places = np.arange(len(self.syllables)) - self._starts.repeat(self.lengths)
        words_of = np.arange(len(words)).repeat(self.lengths)
        self._digits = csr_array((3**self.places, (words_of, self.syllables)))
        self.stresses = np.array([syllable.stress for word in words for syllable in word])
        self.main, secondary = (self._bits(self.stresses == s) for s in (MAIN, SECONDARY))
        self.has_secondary = bool(secondary.any())
        keys = np.column_stack([self.lengths, self.main, secondary])
        self._patterns, pattern_numbers = np.unique(keys, axis=0, return_inverse=True)
        self._shape_count = 3 ** int(self.lengths.max())
        self._pattern_keys = pattern_numbers.ravel() * self._shape_count
        self._counted: slice | NDArray[np.bool_] = slice(None)
        super().__init__(self.lengths)

    def counting(self, words: NDArray[np.bool_]) -> "Lexicon":
        """The same sounds and costs, with rows for only these words."""
        part = copy(self)
        part._counted = words
        return part

    def shape_numbers(self, weights: Bits) -> Bits:
        """Of each word, in base 3. `weights` has a place for each rhyme."""
        numbers: Bits = self._digits @ weights
        return numbers

    def rows(self, weights: Bits) -> Rows:
        keys = (self._pattern_keys + self.shape_numbers(weights))[self._counted]
        different, counts = np.unique(keys, return_counts=True)
        patterns, numbers = np.divmod(different, self._shape_count)
        lengths, main, secondary = self._patterns[patterns].T.copy()
        return Rows(Shapes.of_numbers(lengths, numbers), main, secondary, counts.astype(np.float64))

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
