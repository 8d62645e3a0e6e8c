"""The atoms that are one edit from a given one, and those from which a search starts."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import accumulate
from operator import or_
from typing import NamedTuple

import numpy as np

from subreg.formulas.atoms import Times
from subreg.learners.formula.descriptions import EDGE, REPEAT, CodedAtom, Descriptions
from subreg.learners.formula.words import CACHED_BYTES, LabelledWords
from subreg.learners.search.vocabulary import CHOICE
from subreg.matching.steps import Array

# These bound the time: the positions of a factor, the moduli, the thresholds to start from, the
# classes that may begin a pair to start from, and the natural classes that may replace a narrower.
MAX_POSITIONS = 12
MODULI = range(2, 8)
THRESHOLDS = range(1, 9)
PAIRED_CLASSES = 100
WIDER_CLASSES = 40

# Positions. The one past the last is the tier.
Slots = tuple[int, ...]


class Fillers(NamedTuple):
    classes: Sequence[int]
    planes: Array
    lengths: Array
    # Whether each is a set of symbols that has to be spelled out in a position.
    is_set: Array

    def lengths_in(self, atom: CodedAtom, slots: Slots) -> Array:
        """What each adds to an atom whose slots hold the class of everything."""
        lengths = self.lengths + (len(slots) - 1) * (REPEAT - CHOICE)
        for bits in set(atom.classes) if slots[0] < len(atom.classes) else ():
            if bits in self.classes:
                row = self.classes.index(bits)
                lengths[row] = min(lengths[row], len(slots) * (REPEAT - CHOICE))
        return lengths


class Family(NamedTuple):
    """An atom with each of some classes in its open slots."""

    atom: CodedAtom
    slots: Slots = (0,)
    fillers: Fillers | None = None


class Candidates:
    """The atoms of some families, with a row for each: where it holds, and its length."""

    def __init__(
        self, families: Iterable[Family], words: LabelledWords, descriptions: Descriptions
    ) -> None:
        self._families: list[tuple[CodedAtom, Slots, Sequence[int]]] = []
        truths, lengths, has_set = [], [], []
        for atom, slots, fillers in families:
            truths.append(words.truths(atom, slots, fillers and fillers.planes))
            self._families.append((atom, slots, fillers.classes if fillers else atom.classes))
            added = fillers.lengths_in(atom, slots) if fillers else _ZERO
            lengths.append(descriptions.length(atom) + added)
            has_set.append(fillers.is_set if fillers else _NO)
        self.has_set = np.concatenate(has_set)
        self.truths, self.lengths = np.concatenate(truths), np.concatenate(lengths)
        self._starts = list(accumulate(map(len, truths), initial=0))

    def atom(self, row: int) -> CodedAtom:
        family = bisect_right(self._starts, row) - 1
        atom, slots, classes = self._families[family]
        return _filled(atom, slots, classes[row - self._starts[family]])


_ZERO, _NO = np.zeros(1), np.zeros(1, np.bool_)


class Edits:
    def __init__(self, words: LabelledWords, descriptions: Descriptions) -> None:
        self.words, self.descriptions = words, descriptions
        self._anything = descriptions.anything
        basic = [self._anything, *descriptions.one_value, *descriptions.singles]
        self._basic = self._fillers(list(dict.fromkeys(basic)))
        self._natural_tiers = words.planes([tier | EDGE for tier in descriptions.natural_tiers])
        room = CACHED_BYTES // len(basic)
        self._related = lru_cache(room // (2 * words.plane_bytes))(self._related_classes)
        self.of = lru_cache(room // (200 * words.blocks))(self._neighbours)
        self._seeds = lru_cache(room // (80 * words.blocks))(self._seeds_from)

    def seeds(self) -> Iterator[Candidates]:
        """One position with any count; two that are next to each other or apart."""
        counts = np.bincount(self.words.words.codes, minlength=len(self.descriptions.alphabet))
        commonest = [2 << code for code in np.argsort(-counts, kind="stable").tolist()]
        firsts = list(dict.fromkeys([*self.descriptions.one_value, *commonest]))[:PAIRED_CLASSES]
        for start in range(0, len(firsts) + 1, 8):
            yield self._seeds(tuple([EDGE, *firsts][start : start + 8]))

    def _seeds_from(self, firsts: tuple[int, ...]) -> Candidates:
        anything, families = self._anything, []
        multiples = [Times(0, modulus=modulus) for modulus in MODULI]
        for first in firsts:
            pair = CodedAtom((first, anything), (False,), anything)
            if first == EDGE:
                counts = [*map(Times, THRESHOLDS), *multiples]
                atoms = [CodedAtom((anything,), (), anything, times) for times in counts]
                atoms.append(pair._replace(classes=(anything, EDGE)))
                families += [Family(atom, (0,), self._basic) for atom in atoms]
                atoms = [pair]
            else:
                atoms = [pair, pair._replace(gaps=(True,))]
                atoms += [pair._replace(times=times) for times in multiples[:2]]
            families += [Family(atom, (1,), self._basic) for atom in atoms]
        return Candidates(families, self.words, self.descriptions)

    def _neighbours(self, atom: CodedAtom) -> Candidates:
        others = dict.fromkeys([atom, *self._rearranged(atom), *_recounted(atom), *_unrolled(atom)])
        families = [*map(Family, others), *self._insertions(atom), *self._retiered(atom)]
        for bits in (bits for bits in dict.fromkeys(atom.classes) if bits != EDGE):
            # A class is replaced in one of its positions, or in all.
            places = tuple(slot for slot, other in enumerate(atom.classes) if other == bits)
            for slots in dict.fromkeys([*zip(places), places]):
                opened = _filled(atom, slots, self._anything)
                families += [Family(opened, slots, f) for f in (self._basic, self._related(bits))]
        return Candidates(families, self.words, self.descriptions)

    def _insertions(self, atom: CodedAtom) -> Iterator[Family]:
        classes, gaps, width = atom.classes, atom.gaps, len(atom.classes)
        for slot in range(classes[0] == EDGE, width + (classes[-1] != EDGE)):
            if slot in (0, width):
                ways: list[tuple[bool, ...]] = [(False,), (True,)]
            elif gaps[slot - 1]:
                ways = [(True, True), (True, False), (False, True)]
            else:
                ways = [(False, False)]
            for way in ways if width < MAX_POSITIONS else ():
                longer = atom._replace(
                    classes=(*classes[:slot], self._anything, *classes[slot:]),
                    gaps=(*gaps[: max(slot - 1, 0)], *way, *gaps[slot:]),
                )
                yield Family(longer, (slot,), self._basic)

    def _rearranged(self, atom: CodedAtom) -> Iterator[CodedAtom]:
        """With an edge more, a position fewer, or other gaps."""
        classes, gaps = atom.classes, atom.gaps
        if classes[0] != EDGE:
            yield atom._replace(classes=(EDGE, *classes), gaps=(False, *gaps))
        if classes[-1] != EDGE:
            yield atom._replace(classes=(*classes, EDGE), gaps=(*gaps, False))
        for slot in range(len(classes)):
            before, joint = gaps[: max(slot - 1, 0)], gaps[max(slot - 1, 0) : slot + 1]
            kept = (*before, *([any(joint)] if len(joint) == 2 else []), *gaps[slot + 1 :])
            if (rest := classes[:slot] + classes[slot + 1 :]) not in ((), (EDGE,)):
                tier = atom.tier if kept else self._anything
                yield atom._replace(classes=rest, gaps=kept, tier=tier)
        for slot, gap in enumerate(gaps):
            yield atom._replace(gaps=(*gaps[:slot], not gap, *gaps[slot + 1 :]))
        if EDGE not in classes:
            yield atom._replace(gaps=(True,) * len(gaps), tier=self._anything)

    def _retiered(self, atom: CodedAtom) -> Iterator[Family]:
        """A gap, or a threshold, is often a tier that has not been found yet."""
        descriptions, (number, exactly, modulus) = self.descriptions, atom.times
        own = reduce(or_, atom.classes) & atom.tier
        closed = atom._replace(gaps=(False,) * len(atom.gaps), tier=own)
        atoms = [atom, closed]
        width = number * len(atom.classes)
        if (
            number > 1
            and width <= MAX_POSITIONS
            and not (exactly or modulus or EDGE in atom.classes)
        ):
            gaps = (*atom.gaps, True) * number
            yield Family(CodedAtom(atom.classes * number, gaps[:-1], atom.tier))
            atoms.append(CodedAtom(atom.classes * number, (False,) * (width - 1), own))
        for each in dict.fromkeys(atoms):
            if len(each.classes) == 1 or not each.tier:
                continue
            tiers = [*(each.tier ^ single for single in descriptions.singles), each.tier]
            tiers += descriptions.natural_tiers
            planes = self.words.toggled_planes(each.tier | EDGE), self.words.plane(each.tier | EDGE)
            listed = descriptions.listed(each)
            lengths = np.array([descriptions.tier_length(tier, listed) for tier in tiers])
            lengths -= descriptions.tier_length(self._anything, listed)
            fillers = Fillers(
                tiers, np.vstack([*planes, self._natural_tiers]), lengths, _NO.repeat(len(tiers))
            )
            yield Family(each._replace(tier=self._anything), (len(each.classes),), fillers)

    def _related_classes(self, bits: int) -> Fillers:
        """With a symbol more or fewer, with a feature value more, or natural and wider."""
        descriptions = self.descriptions
        narrower = (bits & other for other in descriptions.one_value)
        wider = [other for other in descriptions.natural if bits & other == bits]
        natural = dict.fromkeys([*filter(None, narrower), *wider[:WIDER_CLASSES]])
        classes = [*(bits ^ single for single in descriptions.singles), *natural]
        planes = np.vstack([self.words.toggled_planes(bits), self.words.planes(list(natural))])
        return self._fillers(classes, planes)

    def _fillers(self, classes: list[int], planes: Array | None = None) -> Fillers:
        length = self.descriptions.class_length
        lengths = np.array(list(map(length, classes))) - length(self._anything)
        is_set = np.array(
            [c.bit_count() > 1 and c not in self.descriptions.natural for c in classes]
        )
        planes = self.words.planes(classes) if planes is None else planes
        return Fillers(classes, planes, lengths, is_set)


def is_well_formed(atom: CodedAtom) -> bool:
    """Whether each position has a symbol of the tier, and no gap is next to an edge."""
    classes, gaps = atom.classes, atom.gaps
    if (classes[0] == EDGE and gaps[0]) or (classes[-1] == EDGE and gaps[-1]):
        return False
    return bool(atom.tier) and all(bits & (atom.tier | EDGE) for bits in classes)


def _filled(atom: CodedAtom, slots: Slots, bits: int) -> CodedAtom:
    if slots == (len(atom.classes),):
        return atom._replace(tier=bits)
    classes = (bits if slot in slots else other for slot, other in enumerate(atom.classes))
    return atom._replace(classes=tuple(classes))


def _unrolled(atom: CodedAtom) -> Iterator[CodedAtom]:
    """Occurrences may overlap: `a b a b` twice is often `a b a b a b` once."""
    classes, gaps, number = atom.classes, atom.gaps, atom.times.number
    if atom.times != Times(number) or any(gaps) or EDGE in classes:
        return
    period = next(n for n in range(1, len(classes) + 1) if classes[n:] == classes[:-n])
    for copies in range(1, number):
        longer = classes + classes[-period:] * copies
        for fewer in range(1, number - copies + 1) if len(longer) <= MAX_POSITIONS else ():
            yield CodedAtom(longer, (False,) * (len(longer) - 1), atom.tier, Times(fewer))


def _recounted(atom: CodedAtom) -> Iterator[CodedAtom]:
    number, _, modulus = atom.times
    near = [n for n in (1, number - 1, number, number + 1, number + 2) if n > 0]
    counts = [*map(Times, near), *(Times(n, exactly=True) for n in near[:3])]
    counts += [Times(0, modulus=other) for other in MODULI]
    counts += [Times(remainder, modulus=modulus) for remainder in range(modulus)]
    return (atom._replace(times=times) for times in counts)
