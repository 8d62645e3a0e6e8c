"""Features for IPA symbols, from panphon's table."""

import csv
import re
import unicodedata
from collections.abc import Collection
from importlib.util import find_spec
from itertools import filterfalse, takewhile
from pathlib import Path

from subreg.constraints.features import FeatureTable, feature_name
from subreg.core.errors import InputError, needs_extra
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import normalised, spaced, with_code_points
from subreg.core.text.ipa import LIGATURES, as_ipa, plain_spelling
from subreg.formats.text import read_lines

_MAX_LISTED = 20
_VOICING = {"\u0325": "-", "\u032c": "+"}
# Other ways to write what panphon has. Some marks go above or after a letter that has a tail.
_SPELLINGS = {
    "tʂ": "ʈʂ", "dʐ": "ɖʐ", "tˢ": "ts", "dᶻ": "dz", "tᶴ": "tʃ", "dᶾ": "dʒ", "ɚ": "ə˞", "ɝ": "ɜ˞",
    "\u030a": "\u0325", "\u030d": "\u0329", "\u0311": "\u032f",
    "˔": "\u031d", "˕": "\u031e", "˖": "\u031f", "˗": "\u0320",
}  # fmt: skip
_OTHER_SPELLING = re.compile("|".join(_SPELLINGS))


class IpaFeatures:
    """panphon's own look-up drops what it does not know, and its import takes seconds."""

    # It has too many symbols to help in cutting words.
    names = frozenset[str]()

    def __init__(self) -> None:
        package = find_spec("panphon")
        if package is None or package.origin is None:
            option = Option("features", "ipa")
            raise InputError(Sentence("%s %s", option, needs_extra("panphon", "ipa")))
        path = Path(package.origin).parent / "data/ipa_all.csv"
        (_, *names), *rows = csv.reader(read_lines(str(path)))
        self._names, self._segments = names, [row[0] for row in rows]
        self._signs = {
            _spelled(segment): dict(zip(names, signs, strict=True)) for segment, *signs in rows
        }

    def table(self, alphabet: Collection[str]) -> FeatureTable:
        """A symbol has the values of the known segment in it, and one for each further mark."""
        having: dict[str, list[str]] = {sign + name: [] for name in self._names for sign in "+-"}
        new_names: dict[str, None] = {}
        marked, unknown = [], []
        for symbol in alphabet:
            before, segment, after = self._parts(_spelled(symbol))
            if not segment:
                unknown.append(symbol)
                continue
            signs, after = self._with_marks(segment, after)
            marks = [mark + "◌" for mark in before]
            marks += ["◌" + mark if unicodedata.combining(mark) else mark for mark in after]
            names = [feature_name(mark) or "_" for mark in marks]
            for name, sign in (signs | dict.fromkeys(names, "+")).items():
                if sign != "0":
                    having.setdefault(sign + name, []).append(symbol)
            new_names |= dict.fromkeys(names)
            if names:
                marked.append(symbol)
        for name in new_names:
            having["-" + name] = sorted(set(alphabet).difference(having["+" + name], unknown))
        _note(alphabet, marked, unknown)
        return FeatureTable({value: symbols for value, symbols in having.items() if symbols})

    def others(self, alphabet: Collection[str]) -> FeatureTable:
        """The values of panphon's other segments, with a tie bar and without."""
        spellings = {
            normalised(s.replace(bar, "")) for s in self._segments for bar in ("", "\u0361")
        }
        having: dict[str, list[str]] = {sign + name: [] for name in self._names for sign in "+-"}
        for symbol in spellings.union(_SPELLINGS, LIGATURES, "g").difference(alphabet):
            for name, sign in self._signs.get(_spelled(symbol), {}).items():
                having.get(sign + name, []).append(symbol)
        return FeatureTable(having)

    def _parts(self, text: str) -> tuple[str, str, str]:
        """The marks before the most that panphon knows of a symbol, that, and what is left."""
        before = ""
        while not (segment := self._known_start(text)) and text and _is_mark(text[0]):
            before, text = before + text[0], text[1:]
        # A mark may stand within an affricate, as in t̠ʃ and tːʃ.
        inner = "".join(takewhile(_is_mark, text[1:]))
        second = 1 + len(inner)
        letters = text[:1] + text[second : second + 1]
        if len(segment) <= second < len(text) and letters in self._signs:
            return before, letters, inner + text[second + 1 :]
        return before, segment, text[len(segment) :]

    def _with_marks(self, segment: str, after: str) -> tuple[dict[str, str], str]:
        """The segment's signs as the marks after it change them, and what panphon cannot place.

        It has o̞ and oː but not o̞ː, so each mark does what it does to the bare letter.
        """
        signs, left = dict(self._signs[segment]), ""
        bare = "".join(filterfalse(_is_mark, segment))
        marks = "".join(takewhile(_is_mark, after))
        for mark in dict.fromkeys(marks):
            if bare in self._signs and bare + mark in self._signs:
                signs.update(self._signs[bare + mark].items() - self._signs[bare].items())
            else:
                left += mark
            signs["voi"] = _VOICING.get(mark, signs["voi"])
        return signs, left + after[len(marks) :]

    def _known_start(self, text: str) -> str:
        return next((text[:n] for n in range(len(text), 0, -1) if text[:n] in self._signs), "")


def _spelled(symbol: str) -> str:
    """As panphon spells it."""
    text = _OTHER_SPELLING.sub(lambda match: _SPELLINGS[match[0]], plain_spelling(symbol))
    return unicodedata.normalize("NFD", text)


def _is_mark(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Lm", "Sk")


def _note(alphabet: Collection[str], marked: list[str], unknown: list[str]) -> None:
    if 2 * len(unknown) > len(alphabet):
        raise InputError(
            f"most symbols are not IPA: {_listed(unknown)}.",
            Sentence(
                "Check %s and %s, or give %s a table of your own.",
                *map(Option, ("column", "segment", "features")),
            ),
        )
    for symbol in alphabet:
        if symbol not in unknown and (read := normalised(as_ipa(symbol))) != symbol:
            notes.warning("Took %s for %s.", with_code_points(symbol), with_code_points(read))
    if marked:
        notes.warning(
            "panphon knows only a part of these symbols, so each further mark became a feature "
            "of its own: %s",
            _listed(marked),
        )
    if unknown:
        notes.warning("panphon lacks these symbols, so they have no features: %s", _listed(unknown))


def _listed(symbols: list[str]) -> str:
    more = f" and {len(symbols) - _MAX_LISTED:,} more" if len(symbols) > _MAX_LISTED else ""
    return spaced(symbols[:_MAX_LISTED]) + more
