"""Telling how a model spells a sound that the words to be judged spell otherwise."""

from collections.abc import Sequence
from functools import cached_property

from subreg.core.log import notes
from subreg.core.reading import ReaderHints
from subreg.core.symbols import normalised, spaced, with_code_points
from subreg.core.text.ipa import plain_spelling
from subreg.core.text.segmentation import characters

_MAX_NOTES = 5


class LookAlikes:
    """The verdict stays that on an unknown symbol, since a model may tell the two apart."""

    def __init__(self, known: ReaderHints, source: str) -> None:
        self._symbols = known.symbols if known.judging else frozenset()
        self._source, self._seen, self._notes = source, set(self._symbols), 0

    def note(self, words: Sequence[Sequence[str]]) -> None:
        if not self._symbols or self._notes >= _MAX_NOTES:
            return
        unknown = set[str]().union(*words) - self._seen
        self._seen |= unknown
        for symbol in sorted(unknown):
            if self._notes < _MAX_NOTES and (look_alike := self._look_alike(symbol)):
                self._notes += 1
                notes.warning(
                    "%sthe model lacks %s, but has %s. If that is the same sound, spell it so.",
                    self._source and f"{self._source}: ", with_code_points(symbol), look_alike,
                )  # fmt: skip

    def _look_alike(self, symbol: str) -> str | None:
        plain = normalised(plain_spelling(symbol))
        if plain in self._by_spelling:
            return with_code_points(self._by_spelling[plain])
        if plain != symbol and self._by_spelling.keys() >= set(parts := characters(plain)):
            return spaced(self._by_spelling[part] for part in parts)
        return with_code_points(self._by_part[plain]) if plain in self._by_part else None

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        return {normalised(plain_spelling(symbol)): symbol for symbol in sorted(self._symbols)}

    @cached_property
    def _by_part(self) -> dict[str, str]:
        """Without its tie, `t͡ʃ` is cut in two."""
        return {
            part: symbol
            for plain, symbol in self._by_spelling.items()
            if plain != symbol and len(characters(symbol)) == 1
            for part in characters(plain)
        }
