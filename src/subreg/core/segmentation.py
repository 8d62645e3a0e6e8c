"""Cutting written words into symbols."""

from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from subreg.core.errors import InputError
from subreg.core.items import Item, WordItems
from subreg.core.limits import MAX_ITEM_SIZE, item_too_large
from subreg.core.symbols import normalised

# Unicode files the rhotic hook and a few other IPA diacritics as symbols, not as letters.
_MODIFIER = r"[[\p{Lm}˒-˗˞˭]--[ˈˌ]]"
_CHARACTER = regex.compile(
    rf"(?=[ˈˌ\s])\X|\X(?:(?<=[\u035c\u0361]\p{{M}}*)(?![ˈˌ\s])\X|(?={_MODIFIER})\X)*", regex.V1
)
_MAY_JOIN = regex.compile(rf"{_MODIFIER}|\P{{Grapheme_Cluster_Break=Other}}", regex.V1)
_NEVER_LINKS = regex.compile(rf"{_MODIFIER}|[\u0300-\u035b]", regex.V1)
_PIECE_LENGTH = 10_000
_OPENS_TREE = regex.compile(r"\(\s*\(?[^\s()]+\s+\(?[^\s()]")


def characters(text: str) -> tuple[str, ...]:
    """Graphemes, each with its tie-bar partner and the modifier letters after it.

    >>> characters("at͡ʃʰaː"), characters("paˈta")
    (('a', 't͡ʃʰ', 'aː'), ('p', 'a', 'ˈ', 't', 'a'))
    """
    return tuple(split_word(text, "characters"))


def word_items(
    texts: Sequence[str], segment: str, edge: str | None, source: str, lines: Sequence[int]
) -> Iterable[Item]:
    """An item for each of `texts`, which have no blanks at their ends."""
    whole = "".join(texts)
    if len(whole) > MAX_ITEM_SIZE:
        # Only here can a word be too long, and saying where each one is takes time.
        places = (Item((), None, source, line) for line in lines)
        return (
            place._replace(symbols=split_word(text, segment, edge, place.where))
            for text, place in zip(texts, places, strict=False)
        )
    if segment != "characters" or edge or _may_join(whole) or normalised(whole) != whole:
        return WordItems([split_word(text, segment, edge) for text in texts], source, lines)
    return WordItems(texts, source, lines)


def split_word(
    text: str, segment: str, edge: str | None = None, where: str = "a word"
) -> Sequence[str]:
    """The symbols of `text`. Where each is one code point, the string itself stands for them."""
    text = normalised(text)
    symbols: Sequence[str]
    if segment == "spaces":
        symbols = tuple(text.split(None, MAX_ITEM_SIZE))
        if edge and len(symbols) <= MAX_ITEM_SIZE:
            symbols = _without_edge_symbols(symbols, edge.split())
    else:
        symbols = text = without_edges(text, edge) if edge else text
        if _may_join(text):
            if len(text) > MAX_ITEM_SIZE and _fewest_characters(text) > MAX_ITEM_SIZE:
                raise item_too_large(where)
            symbols = _joined_characters(text)
    # The cutting stops just past the limit, so such a word is not whole.
    if len(symbols) > MAX_ITEM_SIZE:
        raise item_too_large(where)
    return symbols


def without_edges(text: str, edge: str) -> str:
    """`text` without the marks of `edge` (one, or several with spaces between) at its ends."""
    for mark in edge.split():
        start, end = 0, len(text)
        while text.startswith(mark, start):
            start += len(mark)
        while text.endswith(mark, start, end):
            end -= len(mark)
        text = text[start:end].strip()
    return text


class SegmentGuess:
    """Spaces where most words have them, else characters.

    The first words decide, so that the rest can be streamed; `confirm` checks that against all.
    """

    def __init__(self, edge: str | None, source: str = "") -> None:
        self._edge, self._prefix = edge, source and f"{source}: "
        self._words = self._spaced = 0
        self._segment = ""

    def after(self, texts: Sequence[str]) -> str:
        """The guess, once these words too have been seen."""
        if not self._segment and _look_like_trees(texts):
            raise InputError(
                f"{self._prefix}these words look like bracketed trees. If they are, add "
                "--input-format brackets (in Python, use Tree.parse); if not, add --segment."
            )
        if self._edge:
            texts = [without_edges(text, self._edge) for text in texts]
        self._words += len(texts)
        if len("".join(texts).split(None, 1)) > 1:
            self._spaced += sum([len(text.split(None, 1)) > 1 for text in texts])
        self._segment = self._segment or self._majority()
        return self._segment

    def confirm(self) -> None:
        if self._words and self._segment != self._majority():
            raise InputError(
                f"{self._prefix}the first words and the rest differ in whether they have spaces. "
                "Add --segment spaces or --segment characters."
            )

    def _majority(self) -> str:
        return "spaces" if 2 * self._spaced > self._words else "characters"


def _look_like_trees(texts: Sequence[str]) -> bool:
    opening = [text for text in texts if text[:1] == "("]
    if 2 * sum(_OPENS_TREE.match(text) is not None for text in opening) > len(texts):
        return True
    # A tree that spans lines starts by opening more brackets than it closes.
    first = texts[0]
    return len(opening) > 1 and first[:1] == "(" and first.count("(") > first.count(")")


def _may_join(text: str) -> bool:
    """Whether some character of the text may have several code points."""
    return not text.isascii() and _MAY_JOIN.search(text) is not None


def _fewest_characters(text: str) -> int:
    """A lower bound, far quicker than cutting: a mark joins at most one letter to another."""
    return sum(
        0 if _NEVER_LINKS.match(point) else -count if _MAY_JOIN.match(point) else count
        for point, count in Counter(text).items()
    )


def _without_edge_symbols(symbols: Sequence[str], marks: list[str]) -> Sequence[str]:
    start, end = 0, len(symbols)
    while start < end and symbols[start] in marks:
        start += 1
    while start < end and symbols[end - 1] in marks:
        end -= 1
    return symbols[start:end]


def _joined_characters(text: str) -> tuple[str, ...]:
    if len(text) < _PIECE_LENGTH:
        return tuple(_CHARACTER.findall(text))
    # One string for each symbol, not for each occurrence, and no further than the limit.
    shared: dict[str, str] = {}
    symbols: list[str] = []
    start = 0
    while start < len(text) and len(symbols) <= MAX_ITEM_SIZE:
        found = _CHARACTER.findall(text[start : start + _PIECE_LENGTH])
        # The last one may go on in the next piece.
        if start + _PIECE_LENGTH < len(text):
            found = found[:-1] or [_CHARACTER.match(text, start)[0]]  # type: ignore[index]
        symbols += map(shared.setdefault, found, found)
        start += sum(map(len, found))
    return tuple(symbols)
