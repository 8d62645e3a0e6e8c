"""What gives a transcribed syllable its weight: the `[weighing]` table of a rule file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from subreg.core.errors import InputError
from subreg.core.symbols import normalised, shortened
from subreg.core.text.ipa import is_nasal, plain_spelling, sound
from subreg.stress.syllables import USUAL_WEIGHTS, StressedWord
from subreg.stress.transcriptions import ONSETS, Syllabifier, SyllableParts, Transcription, written

USUAL_HEAVY = ("long vowel", "diphthong", "coda")
_USUAL_SUPERHEAVY = ("long vowel and coda", "diphthong and coda", "two codas")
USUAL_NOTE = (
    "Syllables are weighed in the usual way: heavy with a long vowel, a diphthong or a coda."
)
OTHER_THAN = "other than"
_SETTINGS = ("onsets", "diphthongs", "hiatus", "digraphs", "ignore_final_consonant")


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
    "nasal vowel": lambda rhyme: is_nasal(rhyme.vowel),
    "coda": lambda rhyme: bool(rhyme.coda),
    "two codas": lambda rhyme: len(rhyme.coda) > 1,
    "sonorant coda": lambda rhyme: any(sound(symbol).sonorant for symbol in rhyme.coda),
}


@lru_cache(maxsize=1_000)
def condition(text: str) -> Callable[[Rhyme], bool]:
    """Such as `long vowel and coda`, `coda n m` or `vowel other than ə`."""
    phrase = " ".join(text.split())
    if " and " in phrase:
        parts = list(map(condition, phrase.split(" and ")))
        return lambda rhyme: all(part(rhyme) for part in parts)
    if phrase.lower() in _TESTS:
        return _TESTS[phrase.lower()]
    part, _, rest = phrase.partition(" ")
    listed = {
        sound(symbol).name for symbol in rest.removeprefix(OTHER_THAN).replace(",", " ").split()
    }
    wanted = not rest.startswith(OTHER_THAN)
    if listed and part.lower() == "coda":
        return lambda rhyme: any((symbol in listed) == wanted for symbol in rhyme.coda)
    if listed and part.lower() == "vowel":
        return lambda rhyme: (rhyme.vowel in listed) == wanted
    raise InputError(
        f"`{shortened(text)}` is no condition on a syllable. Write {', '.join(_TESTS)}, or sounds "
        f"as in `coda n m` and `vowel {OTHER_THAN} ə`. `and` joins two."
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
        rhymes = [rhyme_of(syllable.nucleus, syllable.coda) for syllable in syllables]
        if self.ignore_final_consonant:
            rhymes[-1] = rhymes[-1]._replace(coda=rhymes[-1].coda[:-1])
        weights = tuple(self.names[_weight(self.conditions, rhyme)] for rhyme in rhymes)
        weighed = TranscribedWord(weights, tuple(syllable.stress for syllable in syllables))
        weighed.syllables = syllables
        return weighed


@lru_cache(maxsize=100_000)
def _weight(conditions: tuple[tuple[str, ...], ...], rhyme: Rhyme) -> int:
    met = (n for n, texts in enumerate(conditions, 1) if any(condition(t)(rhyme) for t in texts))
    return max(met, default=0)


def read_weighing(table: Any, names: tuple[str, ...]) -> Weighing:
    if not isinstance(table, dict):
        raise InputError('this is a table. Write [weighing], and below it H = ["long vowel"].')
    for key in table.keys() - {*names[1:], *_SETTINGS}:
        raise InputError(
            f"there is no key `{shortened(key)}`. Use: {', '.join([*names[1:], *_SETTINGS])}. "
            "Other keys go above the line [weighing]."
        )
    onsets, ignore = table.get("onsets", ONSETS[0]), table.get("ignore_final_consonant", False)
    if onsets not in ONSETS:
        raise InputError(f"`onsets` takes one of: {', '.join(ONSETS)}.")
    if not isinstance(ignore, bool):
        raise InputError("`ignore_final_consonant` takes true or false, without quotes.")
    pairs = (_pairs(table, key) for key in _SETTINGS[1:4])
    usual, division = Weighing.usual(names), Syllabifier(onsets, *pairs)
    if table.keys().isdisjoint(names):
        return Weighing(names, usual.conditions, division, ignore, usual.assumed)
    conditions = tuple(tuple(_texts(table, name)) for name in names[1:])
    for name, texts in zip(names[1:], conditions, strict=True):
        if not list(map(condition, texts)):
            raise InputError(f'say which syllables are {name}, as in {name} = ["two codas"].')
    return Weighing(names, conditions, division, ignore)


def _pairs(table: dict[str, Any], key: str) -> frozenset[str]:
    text = " ".join(_texts(table, key)).replace(",", " ")
    return frozenset(normalised(plain_spelling(text)).split())


def _texts(table: dict[str, Any], key: str) -> Sequence[str]:
    values = value if isinstance(value := table.get(key, []), list) else [value]
    if not all(isinstance(text, str) for text in values):
        raise InputError(f"`{key}` takes a text in quotes, or a list of them.")
    return values
