"""What gives a transcribed syllable its weight: the `[weighing]` table of a rule file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from subreg.core.errors import InputError
from subreg.core.symbols import normalised, shortened
from subreg.core.text.ipa import ARPABET, plain_spelling, sound
from subreg.core.text.onsets import ONSETS
from subreg.core.text.segmentation import characters
from subreg.core.text.vowels import VOWEL_FEATURES, vowel_features
from subreg.stress.syllables import USUAL_WEIGHTS, StressedWord
from subreg.stress.transcriptions import (
    ANY_CONSONANT,
    Cluster,
    Division,
    Syllabifier,
    SyllableParts,
    Transcription,
    consonant_names,
    written,
)

USUAL_HEAVY = ("long vowel", "diphthong", "coda")
_USUAL_SUPERHEAVY = ("long vowel and coda", "diphthong and coda", "two codas")
USUAL_NOTE = (
    "Syllables are weighed in the usual way: heavy with a long vowel, a diphthong or a coda."
)
OTHER_THAN = "other than"
_LISTS, _SWITCHES = (
    ("diphthongs", "hiatus", "digraphs"),
    ("ignore_final_consonant", "ignore_length"),
)
_SETTINGS = ("onsets", *_LISTS, "divisions", "merge", *_SWITCHES)


class Rhyme(NamedTuple):
    """All that weight may depend on."""

    vowel: str
    long: bool
    diphthong: bool
    coda: tuple[str, ...]


@lru_cache(maxsize=100_000)
def rhyme_of(nucleus: tuple[str, ...], coda: tuple[str, ...]) -> Rhyme:
    sounds = list(map(sound, nucleus))
    names = list(dict.fromkeys(segment.name for segment in sounds))
    long = len(names) < len(sounds) or any(segment.long for segment in sounds)
    diphthong = len(names) > 1 or sounds[0].diphthong
    consonants = (segment.name for segment in map(sound, coda) for _ in range(1 + segment.long))
    return Rhyme("".join(names), long, diphthong, tuple(consonants))


_TESTS: dict[str, Callable[[Rhyme], bool]] = {
    "long vowel": lambda rhyme: rhyme.long,
    "diphthong": lambda rhyme: rhyme.diphthong,
    "schwa": lambda rhyme: "schwa" in vowel_features(rhyme.vowel),
    "coda": lambda rhyme: bool(rhyme.coda),
    "two codas": lambda rhyme: len(rhyme.coda) > 1,
    "sonorant coda": lambda rhyme: any(sound(symbol).sonorant for symbol in rhyme.coda),
}


@lru_cache(maxsize=1_000)
def condition(text: str) -> Callable[[Rhyme], bool]:
    """Such as `long vowel and coda`, `coda n m`, `low vowel` or `not schwa`."""
    phrase = " ".join(text.split())
    if " and " in phrase:
        parts = list(map(condition, phrase.split(" and ")))
        return lambda rhyme: all(part(rhyme) for part in parts)
    if phrase.lower() in _TESTS:
        return _TESTS[phrase.lower()]
    part, _, rest = phrase.partition(" ")
    if part.lower() == "not" and rest:
        denied = condition(rest)
        return lambda rhyme: not denied(rhyme)
    *features, noun = phrase.lower().split(" ")
    if noun == "vowel" and features and set(features) <= set(VOWEL_FEATURES):
        return lambda rhyme: vowel_features(rhyme.vowel).issuperset(features)
    listed = {
        sound(symbol).name for symbol in rest.removeprefix(OTHER_THAN).replace(",", " ").split()
    }
    wanted = not rest.startswith(OTHER_THAN)
    if listed and part.lower() == "coda":
        return lambda rhyme: any((symbol in listed) == wanted for symbol in rhyme.coda)
    if listed and part.lower() == "vowel":
        return lambda rhyme: (rhyme.vowel in listed) == wanted
    raise InputError(
        f"`{shortened(text)}` is no condition on a syllable. Write {', '.join(_TESTS)}; features "
        f"as in `low vowel` ({', '.join(VOWEL_FEATURES[1:])}); or sounds as in `coda n m`. `not` "
        "denies one, and `and` joins two."
    )


class TranscribedWord(StressedWord):
    """It is equal to any word with the same weights and stresses, but is written in its sounds."""

    syllables: list[SyllableParts]

    def __str__(self) -> str:
        return written(self.syllables)

    def restressed(self, stresses: tuple[int, ...]) -> "TranscribedWord":
        word = TranscribedWord(self.weights, stresses)
        word.syllables = [
            s._replace(stress=n) for s, n in zip(self.syllables, stresses, strict=True)
        ]
        return word


class Mergers(NamedTuple):
    """The differences between vowels that rules do not see, as they are effects of stress."""

    # Each vowel, and the one that it is read as.
    vowels: frozenset[tuple[str, str]] = frozenset()
    length: bool = False


@lru_cache(maxsize=10_000)
def merged(nucleus: tuple[str, ...], mergers: Mergers) -> tuple[str, ...]:
    rhyme = rhyme_of(nucleus, ())
    vowel = dict(mergers.vowels).get(rhyme.vowel, rhyme.vowel)
    if vowel == rhyme.vowel and not (rhyme.long and mergers.length):
        return nucleus
    return (vowel + "ː",) if rhyme.long and not (mergers.length or vowel in ARPABET) else (vowel,)


@dataclass(frozen=True)
class Weighing:
    """A syllable has the heaviest weight of which it meets a condition, and else the lightest."""

    names: tuple[str, ...]
    # For each weight but the first. None where a rule file with unusual weights does not say.
    conditions: tuple[tuple[str, ...], ...] | None
    division: Syllabifier = field(default_factory=Syllabifier)
    ignore_final_consonant: bool = False
    # Whether the conditions are only the usual ones, for want of others.
    assumed: bool = False
    mergers: Mergers = field(default_factory=Mergers)

    @classmethod
    def usual(cls, names: tuple[str, ...] = USUAL_WEIGHTS) -> "Weighing":
        known = len(names) < 3 or tuple(map(str.upper, names)) == USUAL_WEIGHTS
        conditions = (USUAL_HEAVY, _USUAL_SUPERHEAVY)[: len(names) - 1] if known else None
        return cls(names, conditions, assumed=len(names) > 1)

    def weighed(self, word: Transcription) -> TranscribedWord:
        if self.conditions is None:
            raise InputError(
                f"the rules do not say which syllables are {', '.join(self.names)}. Give the "
                "weights of the word, or add a [weighing] table to the rule file."
            )
        syllables = self.division.syllables(word)
        _, nuclei, codas, stresses = zip(*syllables, strict=True)
        weights = (*map(self.weight, nuclei[:-1], codas), self.weight(nuclei[-1], codas[-1], True))
        weighed = TranscribedWord(weights, stresses)
        weighed.syllables = syllables
        return weighed

    def weight(self, nucleus: tuple[str, ...], coda: Cluster, final: bool = False) -> str:
        if (key := (nucleus, coda, final)) not in self._weights:
            rhyme = rhyme_of(merged(nucleus, self.mergers), coda)
            if final and self.ignore_final_consonant:
                rhyme = rhyme._replace(coda=rhyme.coda[:-1])
            ranked = enumerate(self.conditions or (), 1)
            met = (rank for rank, texts in ranked if any(condition(t)(rhyme) for t in texts))
            self._weights[key] = self.names[max(met, default=0)]
        return self._weights[key]

    @cached_property
    def _weights(self) -> dict[tuple[tuple[str, ...], Cluster, bool], str]:
        return {}


def read_weighing(table: Any, names: tuple[str, ...]) -> Weighing:
    if not isinstance(table, dict):
        raise InputError('this is a table. Write [weighing], and below it H = ["long vowel"].')
    for key in table.keys() - {*names[1:], *_SETTINGS}:
        raise InputError(
            f"there is no key `{shortened(key)}`. Use: {', '.join([*names[1:], *_SETTINGS])}. "
            "Other keys go above the line [weighing]."
        )
    if (onsets := table.get("onsets", ONSETS[0])) not in ONSETS:
        raise InputError(f"`onsets` takes one of: {', '.join(ONSETS)}.")
    for key in _SWITCHES:
        if not isinstance(table.get(key, False), bool):
            raise InputError(f"`{key}` takes true or false, without quotes.")
    ignore, ignore_length = (table.get(key, False) for key in _SWITCHES)
    diphthongs, hiatus, digraphs = (_pairs(table, key) for key in _LISTS)
    divisions = frozenset(map(read_division, _texts(table, "divisions")))
    division = Syllabifier(onsets, diphthongs, hiatus, digraphs, divisions)
    mergers = Mergers(frozenset(map(_merger, _pairs(table, "merge"))), ignore_length)
    for key, rules in (("divisions", divisions), ("merge", mergers.vowels)):
        if len(dict[Any, Any](rules)) < len(rules):
            raise InputError(f"`{key}` says two things of the same sounds. Remove one.")
    if table.keys().isdisjoint(names):
        usual = Weighing.usual(names)
        return Weighing(names, usual.conditions, division, ignore, usual.assumed, mergers)
    conditions = tuple(tuple(_texts(table, name)) for name in names[1:])
    for name, texts in zip(names[1:], conditions, strict=True):
        if not list(map(condition, texts)):
            raise InputError(f'say which syllables are {name}, as in {name} = ["two codas"].')
    return Weighing(names, conditions, division, ignore, mergers=mergers)


def read_division(text: str) -> Division:
    """Consonants with a dot among them, and with spaces if one has several letters.

    >>> read_division(".Cj"), read_division("n . tʃ")
    (Division(consonants=('C', 'j'), onset=2), Division(consonants=('n', 'tʃ'), onset=1))
    """
    sides = [
        consonant_names(tuple(side.split() if " " in text.strip() else characters(side.strip())))
        for side in normalised(text).split(".")
    ]
    consonants = tuple(consonant for side in sides for consonant in side)
    if (
        len(sides) != 2
        or not consonants
        or ANY_CONSONANT in consonants[1:]
        or any(sound(name).syllabic or not name[0].isalpha() for name in consonants)
    ):
        raise InputError(
            f"`{shortened(text)}` is no division. Write consonants with one dot, as in "
            f'divisions = [".ðr", "k.s", ".Cj"], where a first {ANY_CONSONANT} is any consonant.'
        )
    return Division(consonants, len(sides[1]))


def _merger(text: str) -> tuple[str, str]:
    vowel, _, other = text.partition(">")
    if not (vowel and other and sound(vowel).syllabic and sound(other).syllabic) or ">" in other:
        raise InputError(f'`{shortened(text)}` is no merger of vowels. Write merge = "ɛ>e ɔ>o".')
    return sound(vowel).name, sound(other).name


def _pairs(table: dict[str, Any], key: str) -> frozenset[str]:
    text = " ".join(_texts(table, key)).replace(",", " ")
    return frozenset(normalised(plain_spelling(text)).split())


def _texts(table: dict[str, Any], key: str) -> Sequence[str]:
    values = value if isinstance(value := table.get(key, []), list) else [value]
    if not all(isinstance(text, str) for text in values):
        raise InputError(f"`{key}` takes a text in quotes, or a list of them.")
    return values
