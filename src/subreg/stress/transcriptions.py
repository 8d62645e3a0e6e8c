"""Transcribed words, and their syllables."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_SYLLABLES
from subreg.core.symbols import normalised, shortened
from subreg.core.text.segmentation import characters
from subreg.core.text.transcriptions import marked_words
from subreg.stress.sounds import ACUTE, ARPABET, GRAVE, onset_size, sound, usually_joined
from subreg.stress.syllables import MAIN, SECONDARY, UNSTRESSED, WRITTEN_MARKS

ONSETS = ("rising", "single", "maximal")

_MARKS = dict.fromkeys("ˈ'’‘", MAIN) | dict.fromkeys("ˌ`", SECONDARY)
_BOUNDARIES = ".·-"
# Links, optional sounds' brackets, and tones.
_PASSED_OVER = re.compile("[‿()˥-˩ꜛꜜ¹²³⁴⁵⁻]")
_PHONE = re.compile(r"([A-Z]{1,3})([012]?)")
_DIGITS = {"1": MAIN, "2": SECONDARY, "0": UNSTRESSED, "": UNSTRESSED}


class Vowel(NamedTuple):
    """A vowel, or several that are written as one nucleus, and the consonants before it."""

    before: tuple[str, ...]
    # How many of those the transcription gives to the syllable before, if it says.
    cut: int | None
    sounds: tuple[str, ...]
    stress: int


class Transcription(NamedTuple):
    vowels: tuple[Vowel, ...]
    last_coda: tuple[str, ...]
    # Whether it says anything of stress.
    marked: bool


class Spoken(NamedTuple):
    """A syllable."""

    onset: tuple[str, ...]
    nucleus: tuple[str, ...]
    coda: tuple[str, ...]
    stress: int


@dataclass(frozen=True)
class Division:
    """How to find the syllables where a transcription does not show them."""

    onsets: str = ONSETS[0]
    # Pairs of vowels that are one syllable, or two, against the usual rule.
    diphthongs: frozenset[str] = frozenset()
    hiatus: frozenset[str] = frozenset()

    def joins(self, first: str, second: str) -> bool:
        one, other = sound(first), sound(second)
        pair = one.name + other.name
        return pair in self.diphthongs or (usually_joined(one, other) and pair not in self.hiatus)

    def syllables(self, word: Transcription) -> list[Spoken]:
        """A monosyllable is stressed unless it is said not to be, as in a dictionary."""
        syllables: list[Spoken] = []
        for before, cut, sounds, stress in word.vowels:
            if syllables:
                last = syllables[-1]
                if _may_join(last.nucleus, before, cut, sounds) and self.joins(
                    *last.nucleus, *sounds
                ):
                    syllables[-1] = Spoken(
                        last.onset, last.nucleus + sounds, (), max(last.stress, stress)
                    )
                    continue
                coda, before = _divided(before, cut, self.onsets)
                syllables[-1] = Spoken(last.onset, last.nucleus, coda, last.stress)
            syllables.append(Spoken(before, sounds, (), stress))
        onset, nucleus, _, stress = syllables.pop()
        stress = stress if syllables or word.marked else MAIN
        return [*syllables, Spoken(onset, nucleus, word.last_coda, stress)]


def transcription(text: str) -> Transcription:
    """IPA or ARPAbet, with or without slashes around it.

    >>> [written(Division().syllables(transcription(word))) for word in ("/ˈpatraki/", "tántau")]
    ['ˈpa.tra.ki', 'ˈtan.tau']
    """
    bare = words[0] if len(words := marked_words(text.strip())) == 1 else text
    tokens = normalised(bare).split()
    word = _arpabet(tokens) or _ipa(tokens)
    if word is None or not word.vowels:
        raise InputError(
            f"`{shortened(text)}` is no transcription with a vowel in it. Write IPA, as in "
            "ˈpa.taːk, or ARPAbet with spaces, as in P AA1 T AH0."
        )
    if len(word.vowels) > MAX_SYLLABLES:
        raise LimitExceeded(
            f"`{shortened(text)}` is over the limit of {MAX_SYLLABLES:,} syllables."
        )
    return word


def has_capital(text: str) -> bool:
    """Whether it would be a transcription but for a capital, as a name would."""
    word = _ipa(normalised(text.lower()).split())
    return text != text.lower() and text != text.upper() and bool(word and word.vowels)


def vowel_pairs(word: Transcription) -> Iterator[tuple[str, str]]:
    """The neighbouring vowels of which it does not say whether they are one syllable."""
    for last, (before, cut, sounds, _) in zip(word.vowels, word.vowels[1:], strict=False):
        if _may_join(last.sounds, before, cut, sounds):
            yield last.sounds[0], sounds[0]


def written(syllables: list[Spoken]) -> str:
    """With dots and stress marks, or in ARPAbet with its digits."""
    if syllables[0].nucleus[0] not in ARPABET:
        return ".".join(
            WRITTEN_MARKS[s.stress] + "".join(s.onset + s.nucleus + s.coda) for s in syllables
        )
    phones = ((*s.onset, s.nucleus[0] + "021"[s.stress], *s.coda) for s in syllables)
    return " ".join(phone for own in phones for phone in own)


def _may_join(
    nucleus: tuple[str, ...], before: tuple[str, ...], cut: int | None, sounds: tuple[str, ...]
) -> bool:
    if before or cut is not None or len(nucleus) + len(sounds) > 2:
        return False
    return not any(own.long or own.diphthong for own in map(sound, nucleus + sounds))


@lru_cache(maxsize=10_000)
def _divided(
    cluster: tuple[str, ...], cut: int | None, onsets: str
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The coda and the onset. A long consonant is in both."""
    cut = len(cluster) - onset_size(cluster, onsets) if cut is None else cut
    if cluster and not cut and (first := sound(cluster[0])).long:
        return (first.name,), (first.name, *cluster[1:])
    return cluster[:cut], cluster[cut:]


def _arpabet(tokens: list[str]) -> Transcription | None:
    """A dictionary's line may have the spelling first."""
    marked = any(token[-1] in "012" for token in tokens)
    phones = [_PHONE.fullmatch(token.upper() if marked else token) for token in tokens]
    known = [p if p and p[1] in ARPABET else None for p in phones]
    if (
        marked
        and len(known) > 1
        and not (known[0] and bool(known[0][2]) == sound(known[0][1]).syllabic)
    ):
        known = known[1:]
    vowels, before = [], list[str]()
    for phone in known:
        if phone is None:
            return None
        if sound(phone[1]).syllabic:
            vowels.append(
                Vowel(tuple(before), None if before else 0, (phone[1],), _DIGITS[phone[2]])
            )
            before = []
        else:
            before.append(phone[1])
    return Transcription(tuple(vowels), tuple(before), marked)


def _ipa(tokens: list[str]) -> Transcription | None:
    whole = "".join(tokens)
    dotted, has_marks = "." in whole or "·" in whole, not _MARKS.keys().isdisjoint(whole)
    vowels: list[Vowel] = []
    # Since the last vowel: the consonants, the places of a dot and a mark, and the mark's stress.
    before: list[str] = []
    dot, mark, stress = None, None, UNSTRESSED
    for token in tokens:
        if (texts := _segments(token)) is None:
            return None
        # Among spaced segments, `aɪ` is one.
        unit = len(tokens) > 1 and all(t in _MARKS or sound(t).syllabic for t in texts)
        for place, text in enumerate(texts):
            if text in _MARKS:
                mark, stress = len(before), _MARKS[text]
            elif text in _BOUNDARIES:
                dot = len(before)
            elif text[0] in ":ː" and before:
                before[-1] += text
            elif text[0] in ":ː" and vowels:
                *others, last = vowels[-1].sounds
                vowels[-1] = vowels[-1]._replace(sounds=(*others, last + text))
            elif not sound(text).syllabic:
                before.append(text)
            else:
                text, stress = (text, stress) if has_marks else _without_accent(text)
                cut = _boundary(len(before), dot, mark, dotted)
                if vowels and not before and cut is None and (dotted or (unit and place)):
                    own = vowels.pop()
                    vowels.append(Vowel(*own[:2], (*own.sounds, text), max(own.stress, stress)))
                else:
                    vowels.append(Vowel(tuple(before), cut, (text,), stress))
                before, dot, mark, stress = [], None, None, UNSTRESSED
    word = Transcription(tuple(vowels), tuple(before), any(vowel.stress for vowel in vowels))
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
        before, cut, sounds, stress = vowels[place]
        if before and sound(before[0]).glide and (len(before) > 1 if cut is None else cut):
            last = vowels[place - 1]
            vowels[place - 1] = last._replace(sounds=(*last.sounds, before[0]))
            vowels[place] = Vowel(before[1:], cut and cut - 1, sounds, stress)
    return word._replace(vowels=tuple(vowels[:-1]), last_coda=vowels[-1].before)


def _segments(token: str) -> tuple[str, ...] | None:
    texts = characters(_PASSED_OVER.sub("", token))
    return texts if all(map(_is_segment, texts)) else None


@lru_cache(maxsize=10_000)
def _is_segment(text: str) -> bool:
    letter = unicodedata.category(text[0]) in ("Ll", "Lo", "Lm")
    return letter or text in _MARKS or text in _BOUNDARIES or text == ":"


@lru_cache(maxsize=1_000)
def _without_accent(vowel: str) -> tuple[str, int]:
    points = unicodedata.normalize("NFD", vowel)
    stress = MAIN if ACUTE in points else SECONDARY if GRAVE in points else UNSTRESSED
    return normalised(points.replace(ACUTE, "").replace(GRAVE, "")), stress
