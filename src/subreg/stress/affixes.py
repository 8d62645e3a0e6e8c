"""Endings and beginnings that overrule the rules: a rule file's `[endings]` and `[beginnings]`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from subreg.core.errors import InputError, errors_in
from subreg.core.symbols import normalised, shortened
from subreg.core.text.ipa import ARPABET, sound
from subreg.core.text.ipa_words import ipa_symbols
from subreg.core.text.segmentation import characters
from subreg.stress.syllables import POSITIONS, place_of_position
from subreg.stress.transcriptions import Cluster, SyllableParts
from subreg.stress.weighing import Mergers, TranscribedWord, Weighing, merged

# The affix has the stress on its innermost vowel; the word is stressed as if it lacked the affix.
ATTRACTS, REPELS = "attracts", "repels"
EFFECTS = (ATTRACTS, REPELS, *POSITIONS)
# At the end of an ending, as where a suffix is followed by a vowel for gender or case.
ANY_VOWEL = "*"


class Segment(NamedTuple):
    """A consonant or a whole nucleus. An affix is a row of these."""

    name: str
    symbols: tuple[str, ...]
    is_nucleus: bool


_ANY_NUCLEUS = Segment(ANY_VOWEL, (), True)


@dataclass(frozen=True)
class Affixes:
    """Each is spelled as the names of its segments in a row, and has one of the `EFFECTS`."""

    endings: Mapping[str, str] = field(default_factory=dict, hash=False)
    beginnings: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __len__(self) -> int:
        return len(self.endings) + len(self.beginnings)

    def main_places(
        self,
        word: TranscribedWord,
        weighing: Weighing,
        by_rules: Callable[[tuple[str, ...]], set[int]],
    ) -> set[int]:
        """Where the main stress may fall; nowhere if no affix says.

        The longest ending counts. Once one that repels is taken off, so does the longest of what
        is left. If no ending places the stress, the longest beginning counts.
        """
        stem, weights = segments(word.syllables, weighing.mergers), word.weights
        whole = len(stem)
        while found := self._longest(stem, len(weights), at_end=True):
            effect, size, vowels = found
            if effect == ATTRACTS:
                return {len(weights) - vowels}
            if effect != REPELS:
                return {place_of_position(effect, len(weights))}
            stem, weights = stem[:-size], weights[: len(weights) - vowels]
        if len(stem) < whole:
            weights = (*weights[:-1], weighing.weight(*last_rhyme(stem), True))
        if found := self._longest(stem, len(weights), at_end=False):
            effect, _, vowels = found
            if effect == REPELS:
                return {vowels + place for place in by_rules(weights[vowels:])}
            return {vowels - 1 if effect == ATTRACTS else place_of_position(effect, len(weights))}
        return by_rules(weights) if len(stem) < whole else set()

    def _longest(
        self, stem: list[Segment], syllables: int, at_end: bool
    ) -> tuple[str, int, int] | None:
        """Its effect, its segments and its vowels. One that repels must leave a vowel."""
        found = self._matching(stem, syllables, at_end)
        if at_end and stem[-1].is_nucleus:
            general = self._matching([*stem[:-1], _ANY_NUCLEUS], syllables, at_end)
            if general and (not found or general[1] > found[1]):
                return general
        return found

    def _matching(
        self, stem: list[Segment], syllables: int, at_end: bool
    ) -> tuple[str, int, int] | None:
        listed, parts = (self.endings, self._tails) if at_end else (self.beginnings, self._heads)
        text, vowels, found = "", 0, None
        for size, segment in enumerate(reversed(stem) if at_end else stem, 1):
            text = segment.name + text if at_end else text + segment.name
            if text not in parts:
                break
            vowels += segment.is_nucleus
            if text in listed and (listed[text] != REPELS or vowels < syllables):
                found = listed[text], size, vowels
        return found

    @cached_property
    def _tails(self) -> set[str]:
        return {text[start:] for text in self.endings for start in range(len(text))}

    @cached_property
    def _heads(self) -> set[str]:
        return {text[: end + 1] for text in self.beginnings for end in range(len(text))}


def segments(syllables: Sequence[SyllableParts], mergers: Mergers) -> list[Segment]:
    row: list[Segment] = []
    for onset, nucleus, coda, _ in syllables:
        row += _segments(onset, nucleus, coda, mergers)
    return row


@lru_cache(maxsize=100_000)
def _segments(
    onset: Cluster, nucleus: tuple[str, ...], coda: Cluster, mergers: Mergers
) -> list[Segment]:
    vowel = Segment("".join(map(_name, merged(nucleus, mergers))), nucleus, True)
    before, after = ([Segment(_name(c), (c,), False) for c in part] for part in (onset, coda))
    return [*before, vowel, *after]


def last_rhyme(stem: Sequence[Segment]) -> tuple[tuple[str, ...], Cluster]:
    """Its last nucleus, and the consonants after that."""
    place = len(stem) - 1
    while not stem[place].is_nucleus:
        place -= 1
    return stem[place].symbols, tuple(segment.symbols[0] for segment in stem[place + 1 :])


def _name(symbol: str) -> str:
    """A space keeps `N G` apart from `NG`."""
    if symbol in ARPABET:
        return " " + symbol + " "
    return sound(symbol).name + ("ː" if sound(symbol).long else "")


def affix_text(name: str) -> str:
    return " ".join(name.split())


def read_affixes(endings: Any, beginnings: Any) -> Affixes:
    with errors_in("endings"):
        last = _effects(endings)
    with errors_in("beginnings"):
        first = _effects(beginnings)
        for name, effect in first.items():
            if ANY_VOWEL in name:
                raise InputError(f"only an ending may have {ANY_VOWEL}, for its last vowel.")
            if effect == REPELS and not _has_vowel(name):
                raise InputError(f"`{affix_text(name)}` has no vowel, so it cannot repel stress.")
    return Affixes(last, first)


def _effects(table: Any) -> dict[str, str]:
    if not isinstance(table, dict):
        raise InputError('this is a table. Put its name in brackets, and below it "ik" = "penult".')
    effects: dict[str, str] = {}
    for text, value in table.items():
        name, effect = _spelled(text), str(value).strip().lower()
        if effect not in EFFECTS:
            raise InputError(
                f"`{shortened(text)}` takes one of: {', '.join(EFFECTS)}; not "
                f"{shortened(repr(value))}. Other keys go above this table."
            )
        if effect == ATTRACTS and not _has_vowel(name):
            raise InputError(f"`{shortened(text)}` has no vowel to stress. Give it a position.")
        if effects.setdefault(name, effect) != effect:
            raise InputError(f"`{shortened(text)}` is listed twice. Remove one.")
    return effects


def _spelled(text: str) -> str:
    bare = normalised(text).strip(" -")
    if bare.endswith(ANY_VOWEL) and ANY_VOWEL not in bare[:-1] and bare[:-1].strip():
        return _spelled(bare[:-1]) + ANY_VOWEL
    if bare and ARPABET.issuperset(bare.split()):
        return "".join(map(_name, bare.split()))
    symbols = ipa_symbols(bare, stressed=False) if bare else None
    if not symbols or any(symbol[0] in "ˈˌ.-" for symbol in symbols):
        raise InputError(
            f"`{shortened(text)}` is no row of sounds. Write it in IPA or ARPAbet, without dots "
            'or stress, as in "iko" or "IH K".'
        )
    return "".join(_name(character) for symbol in symbols for character in symbol)


def _has_vowel(name: str) -> bool:
    if ANY_VOWEL in name:
        return True
    return any(sound(part).syllabic for part in (name.split() if " " in name else characters(name)))
