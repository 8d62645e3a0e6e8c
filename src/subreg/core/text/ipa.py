"""The letters and marks of the IPA, and the phones of ARPAbet: what each one is."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

TIE_BAR = "\u0361"
# espeak ties letters with a zero-width joiner.
JOINER = "\u200d"
TIES = TIE_BAR + "\u035c"
APOSTROPHES = "'’‘"
MAIN_MARKS, SECONDARY_MARKS = "ˈ" + APOSTROPHES, "ˌ`"
ACUTE, GRAVE = "\u0301", "\u0300"
LENGTH_MARKS = "ː:"
TONES = "˥˦˧˨˩꜒꜓꜔꜕꜖ꜛꜜ↗↘⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
MORPHEME_BOUNDARIES = "+=¦‿"

# What is typed, and the IPA letter that it passes for. The second row is Greek, the third Cyrillic.
_LOOK_ALIKES = str.maketrans(
    dict(zip("g:'’?!ǝ\u035c" + JOINER, "ɡːʼʼʔǃə" + 2 * TIE_BAR, strict=True))
    | dict(zip("αγειο", "ɑɣɛɩo", strict=True))
    | dict(zip("аеіоәӕ", "aeioəæ", strict=True))
)
LIGATURES = {"ʧ": "tʃ", "ʤ": "dʒ", "ʦ": "ts", "ʣ": "dz", "ʨ": "tɕ", "ʥ": "dʑ", "ꭧ": "ʈʂ", "ꭦ": "ɖʐ"}
_UNLIGATED = str.maketrans(LIGATURES | {TIE_BAR: ""})

_VOWELS = "aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻᵿɩɷıɿʅʮʯᴀᴇᴜ"
HIGH_VOWELS = "iuyɪʊʏɨʉɯ"
_ARPABET_VOWELS = frozenset(
    "AA AE AH AO AW AX AXR AY EH EL EM EN ER EY IH IX IY OW OY UH UW UX".split()
)
_ARPABET_DIPHTHONGS, _ARPABET_LONG = ("AW", "AY", "EY", "OW", "OY"), ("IY", "UW")
ARPABET = _ARPABET_VOWELS.union(
    "B CH D DH DX F G HH JH K L M N NG NX P Q R S SH T TH V W WH Y Z ZH".split()
)
_ARPABET_PHONE = re.compile(r"([A-Z]{1,3})([012]?)")
_NASALS = frozenset([*"mɱnɳɲŋɴ", "M", "N", "NG", "NX"])
APPROXIMANTS = frozenset([*"lɫɭʎʟrɾɽɹɻʀʁjwɥɰʋ", "L", "R", "W", "Y", "DX"])
AFFRICATES = frozenset("pf bv ts dz tʃ dʒ tɕ dʑ tʂ dʐ ʈʂ ɖʐ tθ dð tɬ dɮ cç ɟʝ kx ɡɣ qχ".split())
# Two letters that often stand for one sound: also prenasalised, labial-velar and aspirated stops.
DIGRAPHS = AFFRICATES.union("mb mp mv nd nt nz nɡ ɳɖ ɲɟ ɲc ŋɡ ŋk kp ɡb ŋm ph th kh".split())

_SYLLABIC, _NONSYLLABIC = "\u0329\u030d", "\u032f\u0311"
_LONG, _TILDE = "ː\u0304", "\u0303"
# Half length, shortness, and accents for stress or tone are no part of a vowel's quality.
_PROSODY = dict.fromkeys(map(ord, f"{_LONG}{_NONSYLLABIC}{ACUTE}{GRAVE}ˑ\u0306\u0302\u030c"))


def as_ipa(text: str) -> str:
    """With the IPA's letters in place of their look-alikes, in NFD."""
    return unicodedata.normalize("NFD", text).translate(_LOOK_ALIKES)


def plain_spelling(symbol: str) -> str:
    """One spelling for each sound, in NFD. Within a symbol, a tie adds nothing.

    >>> {plain_spelling(symbol) for symbol in ("t͡ʃ:", "tʃː", "ʧː")}
    {'tʃː'}
    """
    return as_ipa(symbol).translate(_UNLIGATED)


# What `plain_spelling` does to each character that it changes in NFD, for a page's script.
RESPELLINGS = {chr(point): plain_spelling(chr(point)) for point in (*_LOOK_ALIKES, *_UNLIGATED)}

# Every letter that is a vowel, with or without accents.
VOWEL_LETTERS = "".join(
    letter
    for letter in map(chr, [*range(0x500), *range(0x1D00, 0x1F00)])
    if as_ipa(letter)[0] in _VOWELS
)


class Sound(NamedTuple):
    # In its plain spelling: without its length and accents; and the letters alone.
    name: str
    letter: str
    syllabic: bool
    # A vowel that is marked as not syllabic.
    glide: bool
    long: bool
    diphthong: bool

    @property
    def sonorant(self) -> bool:
        return self.letter in _NASALS or self.letter in APPROXIMANTS or self.glide


@lru_cache(maxsize=10_000)
def sound(symbol: str) -> Sound:
    """Any letter that is not a vowel is a consonant."""
    if symbol in ARPABET:
        long, diphthong = symbol in _ARPABET_LONG, symbol in _ARPABET_DIPHTHONGS
        return Sound(symbol, symbol, symbol in _ARPABET_VOWELS, False, long, diphthong)
    points = plain_spelling(symbol)
    letters = [point for point in points if unicodedata.category(point) in ("Ll", "Lo")] or [points]
    vowels = sum(letter in _VOWELS for letter in letters if letter)
    glide = vowels == 1 and any(mark in points for mark in _NONSYLLABIC)
    syllabic = (vowels > 0 and not glide) or any(mark in points for mark in _SYLLABIC)
    # On a consonant, an accent makes another sound.
    bare = points.translate(_PROSODY) if syllabic or glide else points.replace("ː", "")
    long = any(mark in points and mark not in bare for mark in _LONG)
    name = unicodedata.normalize("NFC", bare)
    return Sound(name, "".join(letters), syllabic, glide, long, vowels > 1)


def is_nasal(vowel: str) -> bool:
    return _TILDE in unicodedata.normalize("NFD", vowel)


@lru_cache(maxsize=10_000)
def arpabet_phone(token: str) -> tuple[str, str] | None:
    """The phone, and its stress digit if it has one."""
    match = _ARPABET_PHONE.fullmatch(token)
    return (match[1], match[2]) if match and match[1] in ARPABET else None
