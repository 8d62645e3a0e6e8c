"""Labelled words in the form in which an atom is tried on all of them at once.

A set of words is a number with a bit for each, or the same bits as a row of an array.
"""

import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from subreg.core.coded import Coded
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_FORMULA_CELLS, MAX_FORMULA_SYMBOLS, MAX_FORMULA_WORD_SIZE
from subreg.core.log import notes
from subreg.core.symbols import counted, shortened, word_text
from subreg.learners.formula.descriptions import EDGE, CodedAtom, as_bits, as_members
from subreg.learners.formula.kernels.bits import count_common, match_atoms
from subreg.matching.steps import Array

_BLOCK = 64
# For each of the tables that only save time.
CACHED_BYTES = 100_000_000


def different_words(words: Coded, good_count: int) -> tuple[Coded, Array]:
    """Each once, with its commoner label, in an order that does not depend on the sample's."""
    _require_within_limits(words)
    weights = words.weights.tolist() or [1] * len(words)
    keys = [words.item(number).astype("<u2").tobytes() for number in range(len(words))]
    votes: dict[bytes, float] = dict.fromkeys(keys, 0)
    for number, (key, weight) in enumerate(zip(keys, weights, strict=True)):
        votes[key] += weight if number < good_count else -weight
    numbers = {key: number for number, key in enumerate(keys)}
    if both := sorted(set(keys[:good_count]).intersection(keys[good_count:])):
        notes.warning(
            "%s labelled both good and bad, such as `%s`. The commoner label counts; %s had a tie "
            "and %s left out.",
            counted(len(both), "word") + (" is" if len(both) == 1 else " are"),
            shortened(word_text(words[numbers[both[0]]])),
            f"{(ties := sum(not votes[key] for key in both)):,}",
            "is" if ties == 1 else "are",
        )
    kept = sorted(filter(votes.get, votes), key=lambda key: (zlib.crc32(key), key))
    if not any(kept):
        raise InputError("no word with a symbol and a label is left to learn from.")
    labels = np.array([votes[key] > 0 for key in kept])
    return words.take(np.array([numbers[key] for key in kept])), labels


def _require_within_limits(words: Coded) -> None:
    symbols = len(words.alphabet)
    for size, limit, what in (
        (symbols, MAX_FORMULA_SYMBOLS, "different symbols"),
        (words.longest, MAX_FORMULA_WORD_SIZE, "symbols in a word"),
        (symbols * len(words.codes), MAX_FORMULA_CELLS, "symbols in all times different ones"),
    ):
        if size > limit:
            raise LimitExceeded(
                f"the sample has {size:,} {what}, over the limit of {limit:,} for this learner. "
                "Check how its words are split into symbols, or use a part of it."
            )


class LabelledWords:
    def __init__(self, words: Coded, good: Array, weight: float = 1) -> None:
        """Words of like length share a block, so they are kept in order of length.

        The description of the labels counts `weight` times.
        """
        order = np.argsort(np.diff(words.bounds), kind="stable")
        self.words, self.labels = words.take(order), good[order]
        self.lengths = np.diff(self.words.bounds)
        self.count, self.everything = len(words), (1 << len(words)) - 1
        self.good, self.weight = as_bits(self.labels), weight
        self.blocks = -(-self.count // _BLOCK)
        longest = np.maximum.reduceat(self.lengths, np.arange(0, self.count, _BLOCK))
        self._bounds = np.append(0, np.cumsum(longest + 2)).astype(np.uint64)
        self._symbol_planes = self._planes_by_code()
        self.plane_bytes = self._symbol_planes[0].nbytes
        self.plane = lru_cache(CACHED_BYTES // self.plane_bytes)(self._plane)
        self.truth = lru_cache(10_000)(self._truth)
        steps = np.arange(self.count + 1)
        self._halves = weight * np.log(steps - 0.5, where=steps > 0, out=0.0 * steps).cumsum()
        self._wholes = weight * np.log(steps.clip(1)).cumsum()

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

    def truths(
        self, atom: CodedAtom, slots: Sequence[int] = (0,), fillers: Array | None = None
    ) -> Array:
        """Where it holds, with each of the planes `fillers` in some positions or as its tier."""
        planes = self.planes([*atom.classes, atom.tier | EDGE])
        fillers = planes[:1] if fillers is None else fillers
        gaps = sum(gap << place for place, gap in enumerate(atom.gaps))
        truths, times = np.empty((len(fillers), self.blocks), np.uint64), atom.times
        counter = times.number, times.last, times.modulus > 0
        match_atoms(
            planes, gaps, sum(1 << n for n in slots), fillers, *counter, self._bounds, truths
        )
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
