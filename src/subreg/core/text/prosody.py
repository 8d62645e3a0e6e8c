"""The reading options `syllables` and `apart`, which write a word's prosody into its symbols."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from subreg.core.errors import InputError
from subreg.core.items import Item
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import Reading
from subreg.core.symbols import normalised, shortened
from subreg.core.text.ipa import ACUTE, ARPABET, GRAVE, arpabet_phone, as_ipa, sound
from subreg.core.text.onsets import ONSETS, onset_size

# A symbol of its own after each coda. Were it part of the consonant, a coda that is banned would be
# missing from the alphabet, and no constraint could speak of it.
CODA = "ᶜ"
# A vowel's stress stands before it, and its tones after it.
MAIN, SECONDARY, UNSTRESSED = STRESSES = ("ˈ", "ˌ", "˘")
HIGH_TONES, MID_TONE, LOW_TONES = ("˦", "˥"), "˧", ("˨", "˩")

_TONE_ACCENTS = {
    "\u030b": "˥", ACUTE: "˦", "\u0304": "˧", GRAVE: "˨", "\u030f": "˩",
    "\u0302": "˦˨", "\u030c": "˨˦", "\u1dc4": "˧˦", "\u1dc5": "˨˧", "\u1dc6": "˧˨", "\u1dc7": "˦˧",
    "\u1dc8": "˨˦˨", "\u1dc9": "˦˨˦",
}  # fmt: skip
_STRESS_ACCENTS = {ACUTE: MAIN, GRAVE: SECONDARY}
_ARPABET_STRESSES = {"1": MAIN, "2": SECONDARY, "0": UNSTRESSED}
# A tone letter is one level, but a row of digits is the name of one tone.
_DIGITS, _STEPS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻0123456789", "ꜛꜜ"
_TONE = re.compile(f"([{_DIGITS}]+|[˥-˩꜒-꜖{_STEPS}])")
_CODA = re.compile(f"({CODA})")
_STRESS = re.compile(f"([{''.join(STRESSES)}])")
_DOTS, _NASALS = (".", "·"), "mnŋɲɱɳɴ"


class Prosody(NamedTuple):
    """What the reading options ask for. Reading a word that was already read changes nothing."""

    syllables: bool = False
    tone: bool = False
    stress: bool = False
    onsets: str = ONSETS[0]

    @classmethod
    def of(cls, reading: Reading) -> "Prosody | None":
        apart = (reading.apart or "").split(",")
        asked = bool(reading.syllables or reading.onsets), "tone" in apart, "stress" in apart
        return cls(*asked, reading.onsets or ONSETS[0]) if any(asked) else None

    def respelled(self, word: Iterable[str]) -> tuple[str, ...]:
        """
        >>> " ".join(Prosody(syllables=True, tone=True).respelled(["b", "á", "d", "k", "ô"]))
        'b a ˦ d ᶜ k o ˦ ˨'
        >>> " ".join(Prosody(stress=True).respelled("paˈtak"))
        'p ˘ a t ˈ a k'
        """
        word = _with_diacritics(word)
        # In a word that has a stress mark, accents are tones.
        accents = self.tone or not any(_STRESS.search(symbol) for symbol in word)
        symbols = [part for symbol in word for part in _parts(symbol, self, accents)]
        if self.syllables and CODA not in symbols:
            symbols = _with_codas(symbols, self.onsets)
        if self.tone:
            symbols = _with_tones(symbols)
        return tuple(_with_stresses(symbols) if self.stress else symbols)

    def items(self, words: Iterable[Item]) -> Iterator[Item]:
        for word in words:
            try:
                yield word._replace(symbols=self.respelled(word.symbols))
            except InputError as error:
                raise error.at(word.where) from None

    def is_segment(self, symbol: str) -> bool:
        """As opposed to a tone, a stress or the mark of a coda."""
        patterns = zip((_CODA, _TONE, _STRESS), self, strict=False)
        return not any(wanted and pattern.fullmatch(symbol) for pattern, wanted in patterns)


def without_strays(words: Iterable[Item]) -> Iterator[Item]:
    """A row with nothing but a diacritic has no segment to give it to."""
    for word in words:
        if word.symbols and all(map(unicodedata.combining, "".join(word.symbols))):
            notes.warning("%s: left out a row that has only a diacritic.", word.where)
        else:
            yield word


def _with_diacritics(word: Iterable[str]) -> list[str]:
    """In a word with spaces, a diacritic that stands alone belongs to the symbol before it."""
    symbols: list[str] = []
    for symbol in word:
        if symbols and all(map(unicodedata.combining, symbol)):
            symbols[-1] = normalised(symbols[-1] + symbol)
        else:
            symbols.append(symbol)
    return symbols


@lru_cache(maxsize=10_000)
def _parts(symbol: str, prosody: Prosody, accents: bool) -> list[str]:
    """The symbol, with what is to be apart from it before and after it."""
    if phone := arpabet_phone(symbol):
        return [_ARPABET_STRESSES[phone[1]], phone[0]] if prosody.stress and phone[1] else [symbol]
    pieces = [symbol]
    for pattern, wanted in zip((_CODA, _TONE, _STRESS), prosody, strict=False):
        if wanted:
            pieces = [part for piece in pieces for part in pattern.split(piece) if part]
    # A length mark or a diacritic after a tone still belongs to the vowel.
    if len(pieces) > 2 and all(c in "ː:" or unicodedata.combining(c) for c in pieces[-1]):
        after = pieces.pop()
        pieces[-2] += after
    parts = []
    for piece in pieces:
        points = unicodedata.normalize("NFD", piece)
        # A nasal may bear a tone, but ň is a letter.
        nasal = prosody.tone and points[0] in _NASALS and piece != "ň"
        bears = nasal or _kind(piece) == "V"
        marks = _TONE_ACCENTS if prosody.tone else _STRESS_ACCENTS if prosody.stress else {}
        found = [point for point in points if point in marks] if bears and accents else []
        bare = normalised("".join(point for point in points if point not in found))
        added = "".join(marks[point] for point in found)
        parts += [bare, *added] if prosody.tone else [*added, bare]
    return parts


@lru_cache(maxsize=10_000)
def _kind(symbol: str) -> str:
    """V for a vowel, C for a consonant, and nothing for a mark."""
    if phone := arpabet_phone(symbol):
        return "V" if sound(phone[0]).syllabic else "C"
    letters = [c for c in as_ipa(symbol.lower()) if unicodedata.category(c) in ("Ll", "Lo")]
    if letters and not unicodedata.name(letters[0], "").startswith(("LATIN", "GREEK")):
        raise InputError(
            f"`{shortened(symbol)}` is not IPA or ARPAbet, so it is not known to be a vowel or a "
            "consonant.",
            Sentence(
                "Transcribe it, or leave out %s and %s.", Option("syllables"), Option("apart")
            ),
        )
    return "" if not letters else "V" if sound(symbol.lower()).syllabic else "C"


def _with_codas(symbols: list[str], onsets: str) -> list[str]:
    """Dots are used up. A space ends a word, and other marks are passed over."""
    codas: list[int] = []
    # Since the last vowel: the places of the consonants, and how many stand before a boundary.
    cluster: list[int] = []
    dot, mark, has_vowel = None, None, False
    for place, symbol in enumerate([*symbols, " "]):
        dot = len(cluster) if symbol in _DOTS else dot
        mark = len(cluster) if symbol[0] in (MAIN, SECONDARY) else mark
        if _kind(symbol) == "C":
            cluster.append(place)
        elif _kind(symbol) == "V" or symbol == " ":
            # A stress mark right before its vowel does not show where the syllable begins.
            cut = dot if dot is not None or mark == len(cluster) else mark
            if cut is None:
                names = [
                    s if s in ARPABET else s.lower() for s in map(symbols.__getitem__, cluster)
                ]
                cut = len(cluster) - onset_size(names, onsets)
            if has_vowel:
                codas += cluster if symbol == " " else cluster[:cut]
            cluster, dot, mark, has_vowel = [], None, None, symbol != " "
    marked = set(codas)
    pairs = (
        (symbol, CODA) if place in marked else (symbol,) for place, symbol in enumerate(symbols)
    )
    return [symbol for pair in pairs for symbol in pair if symbol not in _DOTS]


def _with_tones(symbols: list[str]) -> list[str]:
    """A vowel without a tone gets the middle one. A tone after a coda is moved to its vowel."""
    word: list[str] = []
    # Where the last vowel's tone is, if none was written yet; and where the last symbol went, if
    # that was a tone.
    assumed: int | None = None
    last: int | None = None
    for symbol in symbols:
        if not _TONE.fullmatch(symbol) or symbol in _STEPS:
            word.append(symbol)
            last = None
            if _kind(symbol) == "V":
                assumed = len(word)
                word.append(MID_TONE)
        elif last is not None and symbol[0] in _DIGITS and word[last][0] in _DIGITS:
            word[last] += symbol
        elif last is not None or assumed is None:
            last = len(word) if last is None else last + 1
            word.insert(last, symbol)
        else:
            word[assumed], last, assumed = symbol, assumed, None
    return word


def _with_stresses(symbols: list[str]) -> list[str]:
    """Each vowel gets a stress before it. One that is written before an onset is moved there."""
    word: list[str] = []
    waiting: list[str] = []
    for symbol in symbols:
        if symbol in STRESSES:
            waiting.append(symbol)
        elif _kind(symbol) == "V":
            word += [*(waiting or [UNSTRESSED]), symbol]
            waiting = []
        else:
            word.append(symbol)
    return word + waiting
