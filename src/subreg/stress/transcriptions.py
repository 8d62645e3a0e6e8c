"""Transcribed words, and their syllables."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from subreg.core.errors import InputError
from subreg.core.limits import MAX_SYLLABLES
from subreg.core.symbols import normalised, shortened
from subreg.core.text.ipa import (
    ACUTE,
    ARPABET,
    DIGRAPHS,
    GRAVE,
    HIGH_VOWELS,
    VOWEL_LETTERS,
    Sound,
    arpabet_phone,
    sound,
)
from subreg.core.text.ipa_words import BOUNDARIES, Symbol, ipa_symbols, with_spaces
from subreg.core.text.onsets import ONSETS, onset_size
from subreg.core.text.transcriptions import marked_words
from subreg.stress.syllables import MAIN, SECONDARY, UNSTRESSED, WRITTEN_MARKS, too_many_syllables

# In a division, any consonant.
ANY_CONSONANT = "C"

_DIGITS = {"1": MAIN, "2": SECONDARY, "0": UNSTRESSED, "": UNSTRESSED}

Cluster = tuple[str, ...]


class Vowel(NamedTuple):
    """A vowel, or several that are written as one nucleus, and the consonants before it."""

    before: tuple[str, ...]
    # How many of those the transcription gives to the syllable before, if it says.
    cut: int | None
    sounds: tuple[str, ...]
    stress: int
    # How many of those stand before its stress mark, if it has one.
    mark: int | None = None


class Transcription(NamedTuple):
    vowels: tuple[Vowel, ...]
    last_coda: tuple[str, ...]
    # Whether it says anything of stress.
    marked: bool
    # Whether spaces show which letters are one sound.
    spaced: bool = False


class SyllableParts(NamedTuple):
    """A transcribed syllable."""

    onset: tuple[str, ...]
    nucleus: tuple[str, ...]
    coda: tuple[str, ...]
    stress: int


class Division(NamedTuple):
    """How a cluster that ends in these consonants is divided: so many of them are the onset."""

    consonants: Cluster
    onset: int


@dataclass(frozen=True)
class Syllabifier:
    """How to find the syllables where a transcription does not show them."""

    onsets: str = ONSETS[0]
    # Vowels that are one syllable, or two, against the usual rule.
    diphthongs: frozenset[str] = frozenset()
    hiatus: frozenset[str] = frozenset()
    # Pairs of consonants that are one sound, though nothing ties them.
    digraphs: frozenset[str] = frozenset()
    # The longest that fits a cluster goes before the rule of `onsets`.
    divisions: frozenset[Division] = frozenset()

    def joins(self, vowels: tuple[str, ...]) -> bool:
        """Three are one syllable only if they are listed."""
        sounds = list(map(sound, vowels))
        names = "".join(vowel.name for vowel in sounds)
        if any(vowel.long or vowel.diphthong for vowel in sounds):
            return False
        usually = len(sounds) == 2 and usually_joined(*sounds)
        return names in self.diphthongs or (usually and names not in self.hiatus)

    def onset_size(self, cluster: Cluster) -> int:
        """How many of the consonants between two vowels begin the second syllable."""
        names = consonant_names(cluster)
        for start in range(max(len(names) - self._longest_division, 0), len(names)):
            for ending in (names[start:], (ANY_CONSONANT, *names[start + 1 :])):
                if ending in self._onset_sizes:
                    return self._onset_sizes[ending]
        return onset_size(cluster, self.onsets)

    def syllables(self, word: Transcription) -> list[SyllableParts]:
        """A monosyllable is stressed unless it is said not to be, as in a dictionary."""
        syllables, divided = [], self._divided
        first = word.vowels[0]
        onset = with_digraphs(first.before, first.cut, self.digraphs)[0]
        nucleus, stress = first.sounds, first.stress
        for before, cut, sounds, next_stress, _ in word.vowels[1:]:
            if not before and cut is None and self.joins(nucleus + sounds):
                nucleus, stress = nucleus + sounds, max(stress, next_stress)
                continue
            if (before, cut) not in divided:
                divided[before, cut] = self._coda_and_onset(before, cut)
            coda, next_onset = divided[before, cut]
            syllables.append(SyllableParts(onset, nucleus, coda, stress))
            onset, nucleus, stress = next_onset, sounds, next_stress
        stress = stress if syllables or word.marked else MAIN
        coda, _ = with_digraphs(word.last_coda, None, self.digraphs)
        syllables.append(SyllableParts(onset, nucleus, coda, stress))
        return syllables

    def _coda_and_onset(self, cluster: Cluster, cut: int | None) -> tuple[Cluster, Cluster]:
        """A long consonant is in both."""
        cluster, cut = with_digraphs(cluster, cut, self.digraphs)
        cut = len(cluster) - self.onset_size(cluster) if cut is None else cut
        if cluster and not cut and sound(cluster[0]).long:
            short = cluster[0].replace("ː", "").replace(":", "")
            return (short,), (short, *cluster[1:])
        return cluster[:cut], cluster[cut:]

    @cached_property
    def _divided(self) -> dict[tuple[Cluster, int | None], tuple[Cluster, Cluster]]:
        return {}

    @cached_property
    def _onset_sizes(self) -> dict[Cluster, int]:
        return dict(self.divisions)

    @cached_property
    def _longest_division(self) -> int:
        return max(map(len, self._onset_sizes), default=0)


def transcription(text: str, stressed: bool = True) -> Transcription:
    """IPA or ARPAbet, with or without slashes around it. `stressed` expects stress marks.

    >>> [written(Syllabifier().syllables(transcription(word))) for word in ("/ˈpatraki/", "tántau")]
    ['ˈpa.tra.ki', 'ˈtan.tau']
    """
    # Counting letters is far quicker than cutting, and no nucleus has more than three.
    if len(text) > MAX_SYLLABLES and sum(map(text.count, VOWEL_LETTERS)) > 3 * MAX_SYLLABLES:
        raise too_many_syllables(text)
    bare = words[0] if len(words := marked_words(text.strip())) == 1 else text
    bare = with_spaces(" ".join(normalised(bare).split()))
    word = _arpabet(bare.split()) or _ipa(bare, stressed)
    if word is None or not word.vowels:
        raise InputError(
            f"`{shortened(text)}` is no transcription with a vowel in it. Write IPA, as in "
            "ˈpa.taːk, or ARPAbet with spaces, as in P AA1 T AH0."
        )
    if len(word.vowels) > MAX_SYLLABLES:
        raise too_many_syllables(text)
    return word


def has_capital(text: str) -> bool:
    """Whether it would be a transcription but for a capital, as a name would."""
    word = text != text.lower() and _ipa(text.lower(), stressed=False)
    return text != text.upper() and bool(word and word.vowels)


def vowel_pairs(word: Transcription) -> Iterator[tuple[str, str]]:
    """The neighbouring vowels of which it does not say whether they are one syllable."""
    for last, (before, cut, sounds, *_) in zip(word.vowels, word.vowels[1:], strict=False):
        if _may_join(last.sounds, before, cut, sounds):
            yield last.sounds[0], sounds[0]


def possible_digraphs(word: Transcription) -> Iterator[str]:
    """The pairs of consonants after the first vowel that may be one sound, for all that it says."""
    if not word.spaced:
        undivided = (vowel.before for vowel in word.vowels[1:] if vowel.cut is None)
        for cluster in (*undivided, word.last_coda):
            yield from filter(DIGRAPHS.__contains__, letter_pairs(cluster))


def letter_pairs(cluster: tuple[str, ...]) -> list[str]:
    return [sound(first).letter + sound(second).letter for first, second in pairwise(cluster)]


@lru_cache(maxsize=10_000)
def consonant_names(cluster: Cluster) -> Cluster:
    return tuple(sound(consonant).name for consonant in cluster)


def usually_joined(first: Sound, second: Sound) -> bool:
    """A doubled vowel is long, and a vowel with a high one after it is a diphthong."""
    return first.name == second.name or second.letter in HIGH_VOWELS


def written(syllables: list[SyllableParts]) -> str:
    """With dots and stress marks, or in ARPAbet with its digits."""
    if syllables[0].nucleus[0] not in ARPABET:
        return ".".join(
            WRITTEN_MARKS[s.stress] + "".join(s.onset + s.nucleus + s.coda) for s in syllables
        )
    phones = ((*s.onset, s.nucleus[0] + "021"[s.stress], *s.coda) for s in syllables)
    return " ".join(phone for syllable in phones for phone in syllable)


def _may_join(
    nucleus: tuple[str, ...], before: tuple[str, ...], cut: int | None, sounds: tuple[str, ...]
) -> bool:
    if before or cut is not None or len(nucleus) + len(sounds) > 2:
        return False
    return not any(vowel.long or vowel.diphthong for vowel in map(sound, nucleus + sounds))


@lru_cache(maxsize=10_000)
def with_digraphs(
    cluster: tuple[str, ...], cut: int | None, digraphs: frozenset[str]
) -> tuple[tuple[str, ...], int | None]:
    """The consonants with each digraph as one, unless the cut divides it; and the cut in those."""
    joined, new_cut = list(cluster[:1]), cut
    for place, pair in enumerate(letter_pairs(cluster), 1):
        if pair not in digraphs or place == cut:
            joined.append(cluster[place])
        else:
            joined[-1] += cluster[place]
            if cut and new_cut and place < cut:
                new_cut -= 1
    return tuple(joined), new_cut


def _arpabet(tokens: list[str]) -> Transcription | None:
    """A dictionary's line may have the spelling first."""
    marked = any(token[-1] in "012" for token in tokens)
    if marked and len(tokens) > 1:
        first = arpabet_phone(tokens[0].upper())
        if not (first and bool(first[1]) == sound(first[0]).syllabic):
            tokens = tokens[1:]
    vowels, before, cut = [], list[str](), None
    for token in tokens:
        if token in BOUNDARIES:
            cut = len(before)
        elif not (phone := arpabet_phone(token.upper() if marked else token)):
            return None
        elif sound(phone[0]).syllabic:
            vowels.append(Vowel(tuple(before), cut if before else 0, phone[:1], _DIGITS[phone[1]]))
            before, cut = [], None
        else:
            before.append(phone[0])
    return Transcription(tuple(vowels), tuple(before), marked, spaced=True)


def _ipa(text: str, stressed: bool) -> Transcription | None:
    if (symbols := ipa_symbols(text, stressed)) is None:
        return None
    dotted, has_marks = (".",) in symbols, ("ˈ",) in symbols or ("ˌ",) in symbols
    vowels: list[Vowel] = []
    # Since the last vowel: the consonants, the places of a dot and a mark, and the mark's stress.
    before: list[str] = []
    dot, mark, stress = None, None, UNSTRESSED
    for symbol in symbols:
        if symbol[0] in WRITTEN_MARKS:
            mark, stress = len(before), WRITTEN_MARKS.index(symbol[0])
        elif symbol[0] in BOUNDARIES:
            dot = len(before)
        elif not sound(symbol[0]).syllabic:
            before.append("".join(symbol))
        else:
            sounds, stress = (symbol, stress) if has_marks else _without_accents(symbol)
            cut = _boundary(len(before), dot, mark, dotted)
            if vowels and not before and cut is None and dotted:
                last = vowels.pop()
                stress = max(last.stress, stress)
                vowels.append(last._replace(sounds=last.sounds + sounds, stress=stress))
            else:
                vowels.append(Vowel(tuple(before), cut, sounds, stress, mark))
            before, dot, mark, stress = [], None, None, UNSTRESSED
    marked = any(vowel.stress for vowel in vowels)
    word = Transcription(tuple(vowels), tuple(before), marked, spaced=" " in text)
    # A mark after the last vowel belongs to none.
    return None if stress else _with_offglides(word)


def _boundary(consonants: int, dot: int | None, mark: int | None, dotted: bool) -> int | None:
    """A stress mark divides two vowels. It divides consonants only in a word with dots, and not if
    it stands right before its vowel. Elsewhere, syllables that it settled would give it away."""
    if dot is not None or mark is None:
        return dot
    return mark if not consonants or (dotted and mark < consonants) else None


def _with_offglides(word: Transcription) -> Transcription:
    """A vowel that is marked as not syllabic ends a diphthong, unless it begins a syllable."""
    vowels = [*word.vowels, Vowel(word.last_coda, len(word.last_coda), (), UNSTRESSED)]
    for place in range(1, len(vowels)):
        before, cut, sounds, stress, mark = vowels[place]
        if before and sound(before[0]).glide and (len(before) > 1 if cut is None else cut):
            last = vowels[place - 1]
            vowels[place - 1] = last._replace(sounds=(*last.sounds, before[0]))
            vowels[place] = Vowel(before[1:], cut and cut - 1, sounds, stress, mark and mark - 1)
    return word._replace(vowels=tuple(vowels[:-1]), last_coda=vowels[-1].before)


@lru_cache(maxsize=1_000)
def _without_accents(nucleus: Symbol) -> tuple[Symbol, int]:
    points = unicodedata.normalize("NFD", " ".join(nucleus))
    stress = MAIN if ACUTE in points else SECONDARY if GRAVE in points else UNSTRESSED
    return tuple(normalised(points.replace(ACUTE, "").replace(GRAVE, "")).split()), stress
