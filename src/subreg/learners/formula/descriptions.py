"""Atoms as the search holds them, and the lengths of their descriptions, in nats.

A class of symbols is a number, with a bit for each code. The lowest bit is the edge.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from subreg.constraints.factors import Factor
from subreg.constraints.features import FeatureTable
from subreg.constraints.relations import Relation
from subreg.formulas.atoms import Atom, Times
from subreg.formulas.logic import IFF, Compound, Expression, Leaf, leaves, subformulas
from subreg.learners.search.vocabulary import (
    CHOICE,
    TIER_VALUES,
    CodedClass,
    CodedTier,
    Vocabulary,
    spelled_lengths,
    symbol_length,
)
from subreg.matching.steps import Array

EDGE = 1
# After a position comes another, a gap, or the end of the factor.
POSITION = math.log(3)
# A leaf's sign, its connective, and whether it opens a parenthesis.
LEAF = CHOICE + math.log(3) + CHOICE
# A class that the factor already has need not be described again.
REPEAT = 2 * CHOICE
# That a test has a count, and of which of three kinds. One without a count costs a `CHOICE`.
COUNT = 2 * CHOICE + math.log(4)


class CodedAtom(NamedTuple):
    classes: tuple[int, ...]
    # For each position but the last, whether a gap follows.
    gaps: tuple[bool, ...]
    tier: int
    times: Times = Times()


def as_bits(members: Array) -> int:
    return int.from_bytes(np.packbits(members, bitorder="little").tobytes(), "little")


def as_members(bits: int, size: int) -> Array:
    packed = np.frombuffer(bits.to_bytes(size // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").view(np.bool_)


def number_length(number: int) -> float:
    """Of a whole number from 1."""
    return math.log(number * (number + 1))


@cache
def times_length(times: Times) -> float:
    if times == Times():
        return CHOICE
    if times.modulus:
        remainder = CHOICE + (math.log(times.modulus - 1) if times.number else 0)
        return COUNT + number_length(times.modulus - 1) + remainder
    return COUNT + number_length(times.number - (not times.exactly))


class Descriptions:
    """The lengths come from the `Vocabulary` that the searches for constraints use."""

    def __init__(self, alphabet: tuple[str, ...], features: FeatureTable) -> None:
        self.alphabet, self.size = alphabet, len(alphabet) + 1
        self._vocabulary = Vocabulary(alphabet, features, np.ones(self.size, np.bool_))
        self.anything = (1 << self.size) - 1 - EDGE
        self.singles = [1 << code for code in range(1, self.size)]
        # The shortest first.
        self.natural = {as_bits(each.members): each for each in self._vocabulary.natural}
        sizes = {bits: len(each.values or ()) for bits, each in self.natural.items()}
        self.one_value = [bits for bits, size in sizes.items() if size == 1]
        self.natural_tiers = [bits for bits, size in sizes.items() if size <= TIER_VALUES]
        self._decoded = cache(self._decode)
        self.class_length, self.length = cache(self._class_length), cache(self._length)

    def formula_length(self, expression: Expression) -> float:
        """An atom that comes again is named by a pointer. `true` and `false` are leaves.

        An `iff` takes a choice more, so that a plainer connective wins where it fits as well.
        """
        used = [leaf.atom for leaf in leaves(expression)]
        different = list(dict.fromkeys(used))
        pointers = (len(used) - len(different)) * math.log(len(different) + 1)
        parts = (part for part, _ in subformulas(expression) if isinstance(part, Compound))
        signs = max(len(used), 1) * LEAF + sum(part.connective == IFF for part in parts) * CHOICE
        return signs + self.joint_length(different) + pointers

    def joint_length(self, atoms: Sequence[CodedAtom]) -> float:
        """A tier that comes again is named by a pointer."""
        listed: dict[int, int] = {}
        for atom in atoms:
            listed[atom.tier] = listed.get(atom.tier, 0) | self.listed(atom)
        total = sum(map(self.tier_length, listed, listed.values()))
        total += (len(atoms) - len(listed)) * math.log(len(listed) + 1)
        own_tiers = sum(map(self.own_tier_length, atoms))
        return total + sum(map(self.length, atoms)) - own_tiers

    def _length(self, atom: CodedAtom) -> float:
        positions = POSITION * len(atom.classes)
        for bits in dict.fromkeys(atom.classes):
            length = self.class_length(bits)
            positions += length + (atom.classes.count(bits) - 1) * min(length, REPEAT)
        return positions + self.own_tier_length(atom) + times_length(atom.times)

    def own_tier_length(self, atom: CodedAtom) -> float:
        return self.tier_length(atom.tier, self.listed(atom))

    def listed(self, atom: CodedAtom) -> int:
        """The symbols that its positions spell out."""
        symbols = 0
        for bits in atom.classes:
            if bits.bit_count() == 1 or bits not in self.natural:
                symbols |= bits
        return symbols & ~EDGE

    def _class_length(self, bits: int) -> float:
        if bits == EDGE:
            return self._vocabulary.edge.length
        if bits.bit_count() == 1:
            spelled = symbol_length(self.size)
        else:
            spelled = CHOICE + float(spelled_lengths(self.size - 1)[bits.bit_count()])
        return min(spelled, self.natural[bits].length) if bits in self.natural else spelled

    def tier_length(self, tier: int, listed: int) -> float:
        """The symbols that are `listed` in the factor need not be named again."""
        if tier == self.anything:
            return CHOICE
        among = (self.anything & ~listed).bit_count()
        spelled = float(spelled_lengths(max(among, 1))[(tier & ~listed).bit_count()]) + CHOICE
        described = self.natural.get(tier)
        return CHOICE + (min(spelled, described.length) if described else spelled)

    def spelled(self, formula: Expression) -> Expression:
        """With its atoms decoded, and `1 mod 2` for `not 0 mod 2`."""
        if not isinstance(formula, Leaf):
            return Compound(formula.connective, tuple(map(self.spelled, formula.parts)))
        atom = self._decoded(formula.atom)
        if formula.negated and atom.times.modulus == 2:
            return Leaf(atom._replace(times=Times(1 - atom.times.number, modulus=2)))
        return Leaf(atom, formula.negated)

    def _decode(self, atom: CodedAtom) -> Atom:
        """With its classes under their descriptions."""
        vocabulary, tier = self._vocabulary, as_members(atom.tier | EDGE, self.size)
        positions = [vocabulary.position(self._coded(bits), tier) for bits in atom.classes]
        relations: list[Relation] = ["precedence" if gap else "dominance" for gap in atom.gaps]
        factor = Factor.of(positions, tuple(relations) or "dominance")
        return Atom(
            factor, vocabulary.described(CodedTier(tier, self._coded(atom.tier))), atom.times
        )

    def _coded(self, bits: int) -> CodedClass:
        return self.natural.get(bits) or CodedClass(as_members(bits, self.size), 0)
