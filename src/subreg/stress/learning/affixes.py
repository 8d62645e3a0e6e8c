"""The endings and beginnings that mend the general rule's exceptions in the fewest bits."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import rel_entr

from subreg.stress.affixes import ANY_VOWEL, ATTRACTS, REPELS, Affixes, segments
from subreg.stress.learning.candidates import Bits, Shapes
from subreg.stress.learning.lexicon import ExceptionCosts
from subreg.stress.learning.main_stress import RULE_BITS, MainRules
from subreg.stress.syllables import MAIN, POSITIONS
from subreg.stress.transcriptions import Cluster, SyllableParts
from subreg.stress.weighing import Mergers, Weighing

_MAX_SEGMENTS = 6
# Each size, and whether the last segment is any vowel.
_FORMS = [(1, False), *product(range(2, _MAX_SEGMENTS + 1), (False, True))]
_ENDING_EFFECTS = (ATTRACTS, REPELS, "final", "penult", "antepenult", "preantepenult")
_BEGINNING_EFFECTS = (ATTRACTS, REPELS, "initial", "second", "third")
# The most syllables of a beginning that repels.
_MAX_SKIPPED = 2
# The rounds in which each affix may give way to a better one; `benchmarks/stress_rules.py
# ablations` varies it.
REVISIONS = 1


class Affix(NamedTuple):
    size: int
    at_end: bool
    # Among the rows of segments of its size.
    number: int
    effect: str
    # Whether its last segment is any vowel. The number is then that of the others.
    general: bool = False

    @property
    def rank(self) -> int:
        return _rank(self.size, self.general)


class FoundAffixes(NamedTuple):
    affixes: Affixes
    # Of the affixes, and of the exceptions that are left.
    bits: float
    # For each word, whether it is left to the general rule as it is.
    regular: NDArray[np.bool_]


class _Outcome(NamedTuple):
    """For each stem, under some affixes."""

    # The syllable with the main stress.
    main: Bits
    # The stem that is left without the ending that repels; else this one.
    rest: Bits
    # The ranks of the ending and the beginning that count, or 0.
    ending: NDArray[np.int8]
    beginning: NDArray[np.int8]


class Stems:
    """A stem is a word up to one of its segments. The arrays have a place for each."""

    def __init__(self, words: Sequence[list[SyllableParts]], mergers: Mergers) -> None:
        rows = [segments(word, mergers) for word in words]
        self.names = [segment.name for row in rows for segment in row]
        # The different rhymes that end a stem; one without a vowel has the first.
        numbers: dict[tuple[tuple[str, ...], Cluster], int] = {(("a",), ()): 0}
        rhymes, is_nucleus = [], []
        nucleus: tuple[str, ...]
        for row in rows:
            nucleus, coda = ("a",), Cluster()
            for _, symbols, begins_rhyme in row:
                nucleus, coda = (symbols, ()) if begins_rhyme else (nucleus, coda + symbols)
                rhymes.append(numbers.setdefault((nucleus, coda), len(numbers)))
                is_nucleus.append(begins_rhyme)
        self._rhymes = np.array(rhymes)
        # Those of the whole syllables, which count where a stem goes on.
        inner = [numbers.setdefault(s[1:3], len(numbers)) for word in words for s in word]
        self._inner_rhymes, self._different = np.array(inner), list(numbers)
        lengths = list(map(len, rows))
        self.every, self.words = np.arange(len(rhymes)), np.cumsum(lengths) - 1
        self.first = (self.words + 1 - lengths).repeat(lengths)
        self.sizes = self.every + 1 - self.first
        self.is_nucleus = np.array(is_nucleus)
        self.syllables = self._summed(np.array(is_nucleus, np.int64))
        self.main = np.array([[syllable.stress for syllable in word].index(MAIN) for word in words])
        names = {name: code for code, name in enumerate(sorted(set(self.names)), 1)}
        codes, self.alphabet_size = np.array([names[name] for name in self.names]), len(names)
        # By size, the number of the row of segments that ends each stem; 0 if it is too short.
        self.endings = [0 * codes]
        for size in range(1, _MAX_SEGMENTS + 1):
            keys = (np.roll(self.endings[-1], 1) * len(names) + codes) * (self.sizes >= size)
            self.endings.append(np.unique(np.append(keys, 0), return_inverse=True)[1][:-1])

    def shape_numbers(self, weighing: Weighing) -> Bits:
        """The weights of each stem as a word of its own, in base 3."""
        inner, final = (
            np.array([weighing.names.index(weighing.weight(*r, last)) for r in self._different])
            for last in (False, True)
        )
        # A syllable counts as an inner one from the next nucleus on.
        digits = np.zeros_like(self.every)
        earlier = np.roll(inner[self._inner_rhymes], 1)
        digits[self.is_nucleus] = earlier * (3 ** self.syllables[self.is_nucleus] // 9)
        numbers: Bits = self._summed(digits) + final[self._rhymes] * (3**self.syllables // 3)
        return numbers

    def _summed(self, values: Bits) -> Bits:
        """Over the segments of each stem."""
        totals = values.cumsum()
        sums: Bits = totals - (totals - values)[self.first]
        return sums


def best_affixes(stems: Stems, weighing: Weighing, rules: MainRules, most: int) -> FoundAffixes:
    """Up to so many, each of which pays for itself."""
    search, chosen = _AffixSearch(stems, weighing, rules), list[Affix]()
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
    regular = search.without_any(chosen)
    return FoundAffixes(Affixes(endings, beginnings), search.bits(chosen), regular)


class _AffixSearch:
    """`Affixes.main_places` for many words at once."""

    def __init__(self, stems: Stems, weighing: Weighing, rules: MainRules) -> None:
        self._stems, self._syllables, self._words = stems, stems.syllables, stems.words
        self._costs, shapes = (
            ExceptionCosts(stems.syllables[stems.words]),
            stems.shape_numbers(weighing),
        )
        self._by_rules = np.array([self._ruled(rules, shapes, n) for n in range(_MAX_SKIPPED + 1)])
        self._having = cache(self._stems_with)

    def _ruled(self, rules: MainRules, numbers: Bits, skipped: int) -> Bits:
        lengths = np.maximum(self._syllables - skipped, 1)
        keys = 3**lengths + numbers // 3**skipped
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        shapes = Shapes.of_numbers(lengths[first], numbers[first] // 3**skipped)
        places: Bits = skipped + _place(rules.applied(shapes, rules.heads(shapes)))[inverse]
        return places

    def name(self, affix: Affix) -> str:
        size = affix.size - affix.general
        end = int(np.argmax(self._stems.endings[size] == affix.number)) + 1
        return "".join(self._stems.names[end - size : end]) + (ANY_VOWEL if affix.general else "")

    def bits(self, affixes: list[Affix]) -> float:
        errors = np.count_nonzero(self._outcome(affixes).main[self._words] != self._stems.main)
        listed = sum(self._affix_bits(affix.size) for affix in affixes)
        return round(float(listed + self._costs.main_bits(errors)), 6)

    def without_any(self, affixes: list[Affix]) -> NDArray[np.bool_]:
        outcome = self._outcome(affixes)
        regular: NDArray[np.bool_] = (outcome.ending + outcome.beginning)[self._words] == 0
        return regular

    def _affix_bits(self, size: int) -> float:
        """A rule must pay for itself in a small vocabulary, but an affix only in all the words."""
        return self._name_bits(size) * self._costs.scale

    def _name_bits(self, size: int) -> float:
        return RULE_BITS + size * math.log2(self._stems.alphabet_size)

    def _chance(self, accuracy: float) -> float:
        """Of the words that an arbitrary affix mends or spoils, the share that it mends."""
        elsewhere = (1 - accuracy) / max(self._syllables[self._words].mean() - 1, 1)
        return float(min(elsewhere / (elsewhere + accuracy), 0.5))

    @staticmethod
    def _evidence(gain: float, changed: int, chance: float) -> float:
        """In bits. Where exceptions are many, some affix would save bits by luck alone."""
        if gain <= 0:
            return 0.0
        share = (changed + gain) / (2 * changed)
        nats = rel_entr(share, chance) + rel_entr(1 - share, 1 - chance)
        return float(changed * nats / math.log(2))

    def extended(self, affixes: list[Affix]) -> list[Affix]:
        """With the one that saves most, if any saves."""
        outcome = self._outcome(affixes)
        right = outcome.main[self._words] == self._stems.main
        errors, best, least = np.count_nonzero(~right), [], math.inf
        for affix, mended in self._candidates(outcome, right):
            bits = self._affix_bits(affix.size) + self._costs.main_bits(max(errors - mended, 0))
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
        chance = self._chance(right.mean())
        unsettled = outcome.ending[left] == 0
        for at_end, word, stem, counting in (
            (True, np.concatenate(words), np.concatenate(stems), outcome.ending),
            (False, words[0][unsettled], left[unsettled], outcome.beginning),
        ):
            wanted, was_right, least_rank = self._stems.main[word], right[word], counting[stem]
            # Only words whose fate changes need be counted. A position's are the same at all sizes.
            changes: dict[tuple[str, int], tuple[Bits, Bits]] = {}
            for size, general in _FORMS:
                if general and not at_end:
                    continue
                numbers, vowels = self._affixes_of(stem, size, at_end, general)
                numbers = numbers * (least_rank < _rank(size, general))
                for effect in _ENDING_EFFECTS if at_end else _BEGINNING_EFFECTS:
                    key = effect, 0 if effect in POSITIONS else size
                    if key not in changes:
                        fits, main = self._effect(effect, at_end, stem, vowels)
                        if effect == REPELS and at_end:
                            main = outcome.main[np.maximum(stem - size, 0)]
                        changed = np.flatnonzero(fits & ((main == wanted) != was_right))
                        changes[key] = changed, 1 - 2 * was_right[changed]
                    changed, gains = changes[key]
                    mended = np.bincount(numbers[changed], gains, 2)[1:]
                    number = int(mended.argmax())
                    having = int(np.count_nonzero(numbers[changed] == number + 1))
                    if self._evidence(mended[number], having, chance) > self._name_bits(size):
                        yield Affix(size, at_end, number + 1, effect, general), int(mended[number])

    def _affixes_of(self, stems: Bits, size: int, at_end: bool, general: bool) -> tuple[Bits, Bits]:
        """The number of each stem's ending or beginning of this size, and its vowels."""
        if at_end:
            before = self._syllables[np.maximum(stems - size, 0)] * (
                self._stems.sizes[stems] > size
            )
            if general:
                fits = self._stems.is_nucleus[stems] & (self._stems.sizes[stems] >= size)
                numbers = self._stems.endings[size - 1][stems - 1] * fits
            else:
                numbers = self._stems.endings[size][stems]
            return numbers, self._syllables[stems] - before
        ends = np.minimum(self._stems.first[stems] + size - 1, stems)
        return self._stems.endings[size][ends], self._syllables[ends]

    def _effect(
        self, effect: str, at_end: bool, stems: Bits, vowels: Bits
    ) -> tuple[NDArray[np.bool_], Bits]:
        """Whether it can apply to each stem, and the syllable that it stresses."""
        syllables = self._syllables[stems]
        if effect == ATTRACTS:
            return vowels > 0, syllables - vowels if at_end else vowels - 1
        if effect == REPELS:
            if at_end:
                # The stress is that of the shorter stem, under the other affixes.
                return vowels < syllables, syllables
            fits = (vowels < syllables) & (vowels > 0) & (vowels <= _MAX_SKIPPED)
            return fits, self._by_rules[np.minimum(vowels, _MAX_SKIPPED), stems]
        place = POSITIONS[effect]
        return syllables > 0, np.clip(place if place >= 0 else syllables + place, 0, syllables - 1)

    def _stems_with(self, affix: Affix) -> tuple[Bits, Bits]:
        """Those to which it applies, and the syllable that it stresses in each."""
        numbers, vowels = self._affixes_of(
            self._stems.every, affix.size, affix.at_end, affix.general
        )
        stems = np.flatnonzero(numbers == affix.number)
        fits, main = self._effect(affix.effect, affix.at_end, stems, vowels[stems])
        return stems[fits], main[fits]

    def _outcome(self, affixes: list[Affix]) -> _Outcome:
        main, rest = self._by_rules[0].copy(), self._stems.every.copy()
        ending, beginning = np.zeros((2, len(main)), np.int8)
        # The later overrule the earlier: endings the beginnings, and the longer the shorter.
        for affix in sorted(affixes, key=lambda affix: (affix.at_end, affix.rank)):
            stems, main[stems] = self._having(affix)
            (ending if affix.at_end else beginning)[stems] = affix.rank
            if affix.at_end:
                rest[stems] = stems - affix.size * (affix.effect == REPELS)
        shortened = np.flatnonzero(rest != self._stems.every)
        roots = rest[shortened]
        while ((further := rest[roots]) != roots).any():
            roots = further
        main[shortened] = main[roots]
        return _Outcome(main, rest, ending, beginning)


def _rank(size: int, general: bool) -> int:
    """Of two affixes, the longer counts; and then the one that names its vowel."""
    return 2 * size - general


def _place(main: Bits) -> Bits:
    places: Bits = np.frexp(main)[1].astype(np.int64) - 1
    return places
