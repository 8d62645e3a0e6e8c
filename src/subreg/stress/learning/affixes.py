"""The endings and beginnings that mend the general rule's exceptions in the fewest bits."""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.stress.affixes import ATTRACTS, REPELS, Affixes, last_rhyme, segments
from subreg.stress.learning.candidates import Bits, Shapes
from subreg.stress.learning.lexicon import Lexicon
from subreg.stress.learning.main_stress import RULE_BITS, MainRules
from subreg.stress.syllables import POSITIONS
from subreg.stress.weighing import Weighing

_MAX_SEGMENTS = 6
_ENDING_EFFECTS = (ATTRACTS, REPELS, "final", "penult", "antepenult", "preantepenult")
_BEGINNING_EFFECTS = (ATTRACTS, REPELS, "initial", "second", "third")
# The most syllables of a beginning that repels.
_MAX_SKIPPED = 2
# The rounds in which each affix may give way to a better one; `benchmarks/stress_rules.py
# ablations` varies it.
REVISIONS = 2


class Affix(NamedTuple):
    size: int
    at_end: bool
    # Among the rows of segments of its size.
    number: int
    effect: str


class _Outcome(NamedTuple):
    """For each stem, under some affixes."""

    # The syllable with the main stress.
    main: Bits
    # The stem that is left without the ending that repels; else this one.
    rest: Bits
    # The sizes of the ending and the beginning that count, or 0.
    ending: Bits
    beginning: Bits


def best_affixes(
    lexicon: Lexicon, weighing: Weighing, rules: MainRules, most: int
) -> tuple[Affixes, float]:
    """Up to so many, each of which pays for itself; and the bits that they save together."""
    search, chosen = _AffixSearch(lexicon, weighing, rules), list[Affix]()
    for _ in range(1 + REVISIONS):
        before = chosen
        for affix in before:
            others = [other for other in chosen if other != affix]
            chosen = min(others, chosen, search.extended(others), key=search.bits)
        while len(chosen) < most and (longer := search.extended(chosen)) != chosen:
            chosen = longer
        if set(chosen) == set(before):
            break
    endings, beginnings = (
        {search.name(affix): affix.effect for affix in chosen if affix.at_end == at_end}
        for at_end in (True, False)
    )
    return Affixes(endings, beginnings), search.bits([]) - search.bits(chosen)


class _AffixSearch:
    """`Affixes.main_places` for many words at once.

    A stem is a word up to one of its segments. The arrays have a place for each.
    """

    def __init__(self, lexicon: Lexicon, weighing: Weighing, rules: MainRules) -> None:
        self._lexicon, self._names = lexicon, list[str]()
        syllables, shapes, sizes = [], [], []
        ranks = {name: rank for rank, name in enumerate(weighing.names)}
        for word in lexicon.words:
            row, count, earlier = segments(word, weighing.mergers), 0, 0
            for end, segment in enumerate(row, 1):
                if segment.is_nucleus and count:
                    earlier += ranks[weighing.weight(*word[count - 1][1:3])] * 3 ** (count - 1)
                count += segment.is_nucleus
                last = ranks[weighing.weight(*last_rhyme(row[:end]), True)] if count else 0
                syllables.append(count)
                shapes.append(earlier + last * 3**count // 3)
            self._names += (segment.name for segment in row)
            sizes.append(len(row))
        self._syllables, self._stems = np.array(syllables), np.arange(len(syllables))
        self._words = np.cumsum(sizes) - 1
        self._first = (self._words + 1 - sizes).repeat(sizes)
        self._sizes = self._stems + 1 - self._first
        self._wanted = _place(lexicon.main)
        self._by_rules = np.array(
            [self._ruled(rules, np.array(shapes), skipped) for skipped in range(_MAX_SKIPPED + 1)]
        )
        names, codes = np.unique(self._names, return_inverse=True)
        self._segment_bits = math.log2(len(names))
        # By size, the number of the row of segments that ends each stem; 0 if it is too short.
        self._numbers = [0 * codes]
        for size in range(1, _MAX_SEGMENTS + 1):
            keys = (np.roll(self._numbers[-1], 1) * len(names) + codes + 1) * (self._sizes >= size)
            self._numbers.append(np.unique(np.append(keys, 0), return_inverse=True)[1][:-1])
        self._having = cache(self._stems_with)

    def _ruled(self, rules: MainRules, numbers: Bits, skipped: int) -> Bits:
        lengths = np.maximum(self._syllables - skipped, 1)
        keys = 3**lengths + numbers // 3**skipped
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        shapes = Shapes.of_numbers(lengths[first], numbers[first] // 3**skipped)
        places: Bits = skipped + _place(rules.applied(shapes, rules.heads(shapes)))[inverse]
        return places

    def name(self, affix: Affix) -> str:
        end = int(np.argmax(self._numbers[affix.size] == affix.number)) + 1
        return "".join(self._names[end - affix.size : end])

    def bits(self, affixes: list[Affix]) -> float:
        errors = np.count_nonzero(self._outcome(affixes).main[self._words] != self._wanted)
        listed = sum(self._affix_bits(affix.size) for affix in affixes)
        return round(float(listed + self._lexicon.main_bits(errors)), 6)

    def _affix_bits(self, size: int) -> float:
        return RULE_BITS + size * self._segment_bits

    def extended(self, affixes: list[Affix]) -> list[Affix]:
        """With the one that saves most, if any saves."""
        outcome = self._outcome(affixes)
        right = outcome.main[self._words] == self._wanted
        errors, best, least = np.count_nonzero(~right), [], math.inf
        for affix, mended in self._candidates(outcome, right):
            bits = self._affix_bits(affix.size) + self._lexicon.main_bits(max(errors - mended, 0))
            if bits < least - 1e-6:
                best, least = [affix], bits
        return min(affixes, affixes + best, key=self.bits)

    def _candidates(
        self, outcome: _Outcome, right: NDArray[np.bool_]
    ) -> Iterator[tuple[Affix, int]]:
        """For each size and effect, the affix that mends most words, and how many."""
        # Each word's stems as its endings come off, and what is left in the end.
        words, stems, left = [np.arange(len(self._words))], [self._words], self._words.copy()
        while (going_on := outcome.rest[stems[-1]] != stems[-1]).any():
            words.append(words[-1][going_on])
            stems.append(outcome.rest[stems[-1][going_on]])
            left[words[-1]] = stems[-1]
        unsettled = outcome.ending[left] == 0
        for at_end, word, stem, counting in (
            (True, np.concatenate(words), np.concatenate(stems), outcome.ending),
            (False, words[0][unsettled], left[unsettled], outcome.beginning),
        ):
            for size in range(1, _MAX_SEGMENTS + 1):
                numbers, vowels = self._affixes_of(stem, size, at_end)
                numbers = numbers * (counting[stem] < size)
                for effect in _ENDING_EFFECTS if at_end else _BEGINNING_EFFECTS:
                    fits, main = self._effect(effect, at_end, stem, vowels)
                    if effect == REPELS and at_end:
                        main = outcome.main[np.maximum(stem - size, 0)]
                    gains = fits * (1.0 * (main == self._wanted[word]) - right[word])
                    mended = np.bincount(numbers, gains, 2)[1:]
                    number = int(mended.argmax())
                    if mended[number] > 0:
                        yield Affix(size, at_end, number + 1, effect), int(mended[number])

    def _affixes_of(self, stems: Bits, size: int, at_end: bool) -> tuple[Bits, Bits]:
        """The number of each stem's ending or beginning of this size, and its vowels."""
        if at_end:
            before = self._syllables[np.maximum(stems - size, 0)] * (self._sizes[stems] > size)
            return self._numbers[size][stems], self._syllables[stems] - before
        ends = np.minimum(self._first[stems] + size - 1, stems)
        return self._numbers[size][ends], self._syllables[ends]

    def _effect(
        self, effect: str, at_end: bool, stems: Bits, vowels: Bits
    ) -> tuple[NDArray[np.bool_], Bits]:
        """Whether it can apply to each stem, and the syllable that it stresses."""
        syllables = self._syllables[stems]
        if effect == ATTRACTS:
            return vowels > 0, syllables - vowels if at_end else vowels - 1
        if effect == REPELS:
            fits = (vowels < syllables) & (at_end | (vowels > 0) & (vowels <= _MAX_SKIPPED))
            return fits, self._by_rules[np.minimum(vowels, _MAX_SKIPPED), stems]
        place = POSITIONS[effect]
        return syllables > 0, np.clip(place if place >= 0 else syllables + place, 0, syllables - 1)

    def _stems_with(self, affix: Affix) -> tuple[Bits, Bits]:
        """Those to which it applies, and the syllable that it stresses in each."""
        numbers, vowels = self._affixes_of(self._stems, affix.size, affix.at_end)
        stems = np.flatnonzero(numbers == affix.number)
        fits, main = self._effect(affix.effect, affix.at_end, stems, vowels[stems])
        return stems[fits], main[fits]

    def _outcome(self, affixes: list[Affix]) -> _Outcome:
        main, rest = self._by_rules[0].copy(), self._stems.copy()
        ending, beginning = np.zeros((2, len(main)), np.int64)
        # The later overrule the earlier: endings the beginnings, and the longer the shorter.
        for affix in sorted(affixes, key=lambda affix: (affix.at_end, affix.size)):
            stems, main[stems] = self._having(affix)
            (ending if affix.at_end else beginning)[stems] = affix.size
            if affix.at_end:
                rest[stems] = stems - affix.size * (affix.effect == REPELS)
        roots = rest
        while ((further := roots[roots]) != roots).any():
            roots = further
        return _Outcome(main[roots], rest, ending, beginning)


def _place(main: Bits) -> Bits:
    places: Bits = np.frexp(main)[1].astype(np.int64) - 1
    return places
