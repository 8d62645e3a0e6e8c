"""Labelled words in the form in which an atom is tried on all of them at once.

A set of words is a number with a bit for each, or the same bits as a row of an array.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import gammaln

from subreg.core.coded import Coded
from subreg.learners.formula.descriptions import EDGE, CodedAtom, as_bits, as_members
from subreg.learners.formula.kernels.bits import count_common, match_atoms
from subreg.matching.steps import Array

_BLOCK = 64
# For each of the tables that only save time.
CACHED_BYTES = 100_000_000


class LabelledWords:
    def __init__(self, words: Coded, good: Array) -> None:
        """Words of like length share a block, so they are kept in order of length."""
        self.order = np.argsort(np.diff(words.bounds), kind="stable")
        self.words, self.labels = words.take(self.order), good[self.order]
        self.lengths = np.diff(self.words.bounds)
        self.count, self.everything = len(words), (1 << len(words)) - 1
        self.good = as_bits(self.labels)
        self.blocks = -(-self.count // _BLOCK)
        longest = np.maximum.reduceat(self.lengths, np.arange(0, self.count, _BLOCK))
        self._bounds = np.append(0, np.cumsum(longest + 2)).astype(np.uint64)
        self._symbol_planes = self._planes_by_code()
        self.plane_bytes = self._symbol_planes[0].nbytes
        self.plane = lru_cache(CACHED_BYTES // self.plane_bytes)(self._plane)
        self.truth = lru_cache(10_000)(self._truth)
        steps = np.arange(self.count + 1)
        self._halves, self._wholes = gammaln(steps + 0.5) - gammaln(0.5), gammaln(steps + 1)

    def code_length(self, one: Array | int, other: Array | int) -> Array:
        """Of so many labels of each kind, in the code of Krichevsky and Trofimov (1981)."""
        return np.asarray(self._wholes[one + other] - self._halves[one] - self._halves[other])

    def errors_length(self, errors: Array | int) -> Array:
        """That of saying which words have the wrong label. It is at its most from half on."""
        errors = np.minimum(errors, self.count // 2)
        return self.code_length(errors, self.count - errors)

    def planes(self, classes: Sequence[int]) -> Array:
        return np.array(list(map(self.plane, classes)))

    def toggled_planes(self, bits: int) -> Array:
        """Those of a class with each symbol in turn put in or taken out."""
        return np.asarray(self._symbol_planes[1:] ^ self.plane(bits))

    def truths(self, atom: CodedAtom, slot: int = 0, fillers: Array | None = None) -> Array:
        """Where it holds, with each of the planes `fillers` in a position or, last, as its tier."""
        planes = self.planes([*atom.classes, atom.tier | EDGE])
        fillers = planes[:1] if fillers is None else fillers
        gaps = sum(gap << place for place, gap in enumerate(atom.gaps))
        truths, times = np.empty((len(fillers), self.blocks), np.uint64), atom.times
        counter = times.number, times.last, times.modulus > 0
        match_atoms(planes, gaps, slot, fillers, *counter, self._bounds, truths)
        return truths

    def rows(self, sets: Sequence[int]) -> Array:
        packed = b"".join(each.to_bytes(8 * self.blocks, "little") for each in sets)
        return np.frombuffer(packed, "<u8").reshape(len(sets), self.blocks)

    def common(self, truths: Array, rows: Array) -> Array:
        """By set and by atom, the number of the set's words of which the atom holds."""
        counts = np.empty((len(rows), len(truths)), np.int64)
        count_common(truths, rows, counts)
        return counts

    def members(self, words: int) -> Array:
        return as_members(words, self.count)

    def _truth(self, atom: CodedAtom) -> int:
        return int.from_bytes(self.truths(atom).astype("<u8").tobytes(), "little") & self.everything

    def _plane(self, bits: int) -> Array:
        planes = self._symbol_planes[as_members(bits, len(self._symbol_planes))]
        return np.asarray(np.bitwise_or.reduce(planes))

    def _planes_by_code(self) -> Array:
        words, numbers = self.words, np.arange(self.count)
        planes = np.zeros((len(words.alphabet) + 1, int(self._bounds[-1])), np.uint64)
        starts = self._bounds[numbers // _BLOCK].astype(np.int64)
        bits = np.uint64(1) << (numbers % _BLOCK).astype(np.uint64)
        places = np.arange(len(words.codes)) + (starts + 1 - words.bounds[:-1]).repeat(self.lengths)
        np.bitwise_or.at(planes, (words.codes + 1, places), bits.repeat(self.lengths))
        for edges in (starts, starts + self.lengths + 1):
            np.bitwise_or.at(planes[0], edges, bits)
        return planes
