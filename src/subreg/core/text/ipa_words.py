"""Cutting a word in the IPA into sounds, stress marks and syllable boundaries."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

import regex

from subreg.core.errors import InputError
from subreg.core.symbols import normalised, shortened
from subreg.core.text.ipa import (
    ACUTE,
    APOSTROPHES,
    JOINER,
    LENGTH_MARKS,
    MAIN_MARKS,
    MORPHEME_BOUNDARIES,
    SECONDARY_MARKS,
    TIE_BAR,
    TONES,
    VOWEL_LETTERS,
    arpabet_phone,
    as_ipa,
    sound,
)
from subreg.core.text.segmentation import characters

# The marks that are left in a word once it is cut.
BOUNDARIES = ".-"
_MARKS = "ˈˌ" + BOUNDARIES
APOSTROPHE_ADVICE = "Write ˈ (U+02C8) for stress, ʼ (U+02BC) for an ejective, or ʔ."

# Tones and the brackets of optional sounds have no bearing on syllables.
_RESPELLED = str.maketrans(
    dict.fromkeys(TONES + "()", "")
    | dict.fromkeys(MAIN_MARKS, "ˈ")
    | dict.fromkeys(SECONDARY_MARKS, "ˌ")
    | {"·": ".", "_": " ", JOINER: TIE_BAR}
)
_BOUNDARY = regex.compile(f"[{BOUNDARIES}]")
_MORPHEME_BOUNDARY = regex.compile(f"[{MORPHEME_BOUNDARIES}]")
_SPACE_BEFORE_LENGTH = regex.compile(f" (?=[{LENGTH_MARKS}])")
_SOUND = regex.compile(r"[[\p{Latin}&&[\p{Ll}\p{Lo}]][\p{Lm}--ː]βθχδλφ]", regex.V1)
_LANGUAGE = regex.compile(r"\([a-z]{2,3}(?:-[a-z0-9]{1,8}){0,3}\)(?!\()")

_VOWEL, _APOSTROPHE = f"[{VOWEL_LETTERS}]", f"[{APOSTROPHES}]"
_CONSONANT, _DIACRITICS = rf"[[\p{{Ll}}\p{{Lo}}]--{_VOWEL}]", r"[\p{M}\p{Lm}:]*"
_ACCENTED = rf"{_VOWEL}\p{{M}}*{ACUTE}"
_ANY_APOSTROPHE, _ANY_ACCENT = regex.compile(_APOSTROPHE), regex.compile(_ACCENTED)
_AFTER_CONSONANT = regex.compile(rf"(?<={_CONSONANT}{_DIACRITICS}){_APOSTROPHE}", regex.V1)
_ENDS_CONSONANT = regex.compile(rf"{_AFTER_CONSONANT.pattern}(?![^\s.-])", regex.V1)
_EJECTIVE = regex.compile(rf"(?<=[ptʈckqfθsʃʂɕɬxχhʧʦʨ]{_DIACRITICS}){_APOSTROPHE}(?=[ʷʲ]?{_VOWEL})")
_AGAINST_ACCENT = regex.compile(
    rf"(?<=[\p{{L}}\p{{M}}:]){_APOSTROPHE}(?![^{VOWEL_LETTERS}{APOSTROPHES}]*+{_ACCENTED})"
)

# The characters of one sound, or a mark.
Symbol = tuple[str, ...]


class AmbiguousTranscription(InputError):
    """It can be read in two ways, so it is never just left out or rejected."""


def with_spaces(text: str) -> str:
    """With spaces for the dots or hyphens that stand between sounds and not between syllables.

    >>> with_spaces("p.a-t.a.n"), with_spaces("p-a-t-a"), with_spaces("a.pa-tan")
    ('p a . t a n', 'p a t a', 'a.pa-tan')
    """
    if " " in text:
        return text
    # No syllable is without a vowel.
    inner = [
        mark for mark in BOUNDARIES
        if mark in text and any(set(skeleton(part)) == {"C"} for part in text.split(mark))
    ]  # fmt: skip
    if inner == ["."] and "-" in text:
        return text.replace(".", " ").replace("-", " . ")
    if not inner or any("CV" in skeleton(part) for part in _BOUNDARY.split(text)):
        return text
    for mark in inner:
        text = text.replace(mark, " ")
    return text.replace(".", " . ")


def ipa_symbols(text: str, stressed: bool = True) -> list[Symbol] | None:
    """None if the text is not IPA. Without `stressed`, no stress mark is expected in it.

    >>> ["".join(symbol) for symbol in ipa_symbols("'tʃ aɪ + k' a⁵⁵")]
    ['ˈ', 'tʃ', 'aɪ', 'kʼ', 'a']
    """
    # A question mark stands for a glottal stop, but at the end it may be a doubt.
    if text.endswith(("?", "!")):
        return None
    bare = _with_glottals(text, stressed).translate(_RESPELLED).removeprefix("#").removesuffix("#")
    bare = _MORPHEME_BOUNDARY.sub(" " if " " in bare else "", bare)
    tokens = list(map(_characters, _SPACE_BEFORE_LENGTH.sub("", bare).split()))
    if not all(_is_ipa(character) for token in tokens for character in token):
        return None
    _refuse_language_tags(text)
    if len(tokens) == 1:
        return [(character,) for character in tokens[0]]
    # Spaces may also stand between syllables or words, but those all have a vowel.
    between_sounds = any(set(skeleton("".join(token))) == {"C"} for token in tokens)
    return [symbol for token in tokens for symbol in _spaced_symbols(token, between_sounds)]


def stress_may_be_ejectives(texts: Sequence[str]) -> str | None:
    """The first word that an apostrophe stresses, if every such apostrophe may be an ejective."""
    stressed = [
        text for text in texts
        if _ANY_APOSTROPHE.search(text)
        and not _ANY_ACCENT.search(as_ipa(text))
        and _ANY_APOSTROPHE.search(_with_glottals(text, stressed=True))
    ]  # fmt: skip
    if any(_ANY_APOSTROPHE.search(_with_glottals(text, stressed=False)) for text in stressed):
        return None
    return next(iter(stressed), None)


def _with_glottals(text: str, stressed: bool) -> str:
    """With letters for the apostrophes that mark ejectives or glottal stops, and not stress."""
    if not _ANY_APOSTROPHE.search(text):
        return text
    points = _ENDS_CONSONANT.sub("ʼ", unicodedata.normalize("NFD", text))
    if "ˈ" in points:
        return _ANY_APOSTROPHE.sub("ʔ", _AFTER_CONSONANT.sub("ʼ", points))
    accented = _ANY_ACCENT.search(points)
    if stressed and accented and _AGAINST_ACCENT.search(points):
        raise AmbiguousTranscription(
            f"`{shortened(text)}` can be read in two ways: the accent marks stress and the "
            "apostrophe a sound, or the apostrophe marks stress and the accent a tone. "
            + APOSTROPHE_ADVICE
        )
    return _EJECTIVE.sub("ʼ", points) if accented or not stressed else points


def _refuse_language_tags(text: str) -> None:
    """espeak writes one where it changes language, and one where it changes back."""
    tags = _LANGUAGE.findall(text)
    if tags and (len(tags) > 1 or text.startswith(tags[0]) or "-" in tags[0]):
        raise AmbiguousTranscription(
            f"in `{shortened(text)}`, `{tags[0]}` may name a language, as espeak does, or be "
            "optional sounds. Remove the names of languages, or the brackets around sounds."
        )


def _spaced_symbols(token: Symbol, between_sounds: bool) -> Iterator[Symbol]:
    """Consonants that stand together are one sound, and so are vowels, as in `aɪ` and `aj`."""
    places = [place for place, character in enumerate(token) if character not in _MARKS]
    start, end = (places[0], places[-1] + 1) if places else (0, 0)
    kinds = "".join(map(_kind, token[start:end]))
    # A doubled consonant is divided between two syllables.
    if kinds.startswith("CC") and sound(token[start]).letter == sound(token[start + 1]).letter:
        start += 1
    if regex.fullmatch("C+|V+C?" if between_sounds else "V+", kinds):
        yield from ((character,) for character in token[:start])
        yield token[start:end]
        yield from ((character,) for character in token[end:])
    else:
        yield from ((character,) for character in token)


def _characters(token: str) -> Symbol:
    """A colon is a length mark, and so belongs to the character before it."""
    token, start, found = normalised(token), 0, []
    for character in characters(token.replace(":", "ː")):
        found.append(token[start : start + len(character)])
        start += len(character)
    return tuple(found)


@lru_cache(maxsize=10_000)
def skeleton(text: str) -> str:
    """C for each consonant, and V for each vowel."""
    phones = list(map(arpabet_phone, _BOUNDARY.split(text)))
    symbols = [phone[0] for phone in phones if phone] if all(phones) else characters(text)
    return "".join(_kind(s) for s in symbols if s[0].isalpha() and s not in _MARKS)


@lru_cache(maxsize=10_000)
def _kind(character: str) -> str:
    return character if character in _MARKS else "V" if sound(character).syllabic else "C"


@lru_cache(maxsize=10_000)
def _is_ipa(character: str) -> bool:
    if character[0] in _MARKS:
        return len(character) == 1
    return _SOUND.match(as_ipa(character)) is not None
