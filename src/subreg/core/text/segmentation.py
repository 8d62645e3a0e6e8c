"""Cutting written words into symbols."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from itertools import accumulate

import regex

from subreg.core.limits import MAX_ITEM_SIZE, item_too_large
from subreg.core.symbols import normalised
from subreg.core.text.ipa import JOINER, TIES, VOWEL_LETTERS

# Stress marks, upstep and downstep, and the letters for glottal and pharyngeal sounds.
_ALONE = "ˈˌꜛ-ꜟʻʾʿ"
# Unicode files the rhotic hook and a few other IPA diacritics as symbols, not as letters.
_MODIFIER = rf"[[\p{{Lm}}˒-˗˞˭]--[{_ALONE}]]"
_LETTER = r"[\p{L}--\p{Lm}]"
# Before a consonant, a raised nasal is its onset. Before a vowel, it is the last one's release.
_PRENASAL = rf"[ᵐᶬⁿᶯᶮᵑᶰ]++(?![{VOWEL_LETTERS}])(?={_LETTER})"
# In other scripts, a joiner only shapes letters.
_TIED = rf"(?:(?<=[{TIES}]\p{{M}}*)|(?<={JOINER}\p{{M}}*)(?=[\p{{Latin}}βθχε]))"
_CHARACTER = regex.compile(
    rf"(?=[{_ALONE}\s])\X|(?:[ᵐᶬⁿᶯᶮᵑᶰʰʱˀ]++(?={_LETTER}))?\X"
    rf"(?:{_TIED}(?![{_ALONE}\s])\X|(?={_MODIFIER})(?!{_PRENASAL})\X)*",
    regex.V1,
)
_MAY_JOIN = regex.compile(rf"{_MODIFIER}|\P{{Grapheme_Cluster_Break=Other}}", regex.V1)
_NEVER_LINKS = regex.compile(rf"{_MODIFIER}|[\u0300-\u035b]", regex.V1)
_PIECE_LENGTH = 10_000


def characters(text: str) -> tuple[str, ...]:
    """Graphemes, each with its tie-bar partner and its modifier letters.

    >>> characters("at͡ʃʰaː"), characters("paˈᵐba")
    (('a', 't͡ʃʰ', 'aː'), ('p', 'a', 'ˈ', 'ᵐb', 'a'))
    """
    return tuple(split_word(text, "characters"))


def split_word(text: str, segment: str, where: str = "a word") -> Sequence[str]:
    """The symbols of `text`. Where each is one code point, the string itself stands for them."""
    symbols: Sequence[str]
    symbols = text = normalised(text)
    if segment == "spaces":
        symbols = tuple(text.split(None, MAX_ITEM_SIZE))
    elif segment != "characters":
        if text.count(segment) > MAX_ITEM_SIZE:
            raise item_too_large(where)
        symbols = tuple(filter(None, map(str.strip, text.split(segment))))
    elif may_join(text):
        if len(text) > MAX_ITEM_SIZE and _fewest_characters(text) > MAX_ITEM_SIZE:
            raise item_too_large(where)
        symbols = _joined_characters(text)
    # The cutting stops just past the limit, so such a word is not whole.
    if len(symbols) > MAX_ITEM_SIZE:
        raise item_too_large(where)
    return symbols


def split_into(text: str, symbols: Container[str], sizes: Iterable[int]) -> tuple[list[str], bool]:
    """Cut into `symbols` and as few other characters as can be; and whether that is the only way.

    `sizes` are the lengths of the symbols, the longest first, as which ties are broken.

    >>> split_into("tsax", {"ts", "a"}, [2, 1])
    (['ts', 'a', 'x'], True)
    """
    letters = characters(text)
    letter_at = dict(zip(accumulate(map(len, letters), initial=0), letters, strict=False))
    # From each place on: how many pieces are not symbols, the ways to that, and the first piece.
    best = {len(text): (0, 1, "")}
    for place in reversed(range(len(text))):
        known = [piece for size in sizes if (piece := text[place : place + size]) in symbols]
        ways = [
            (rest[0] + (piece not in symbols), rest[1], piece)
            for piece in dict.fromkeys([*known, letter_at.get(place, "")])
            if (rest := best.get(place + len(piece)))
        ]
        if ways:
            cost, _, piece = min(ways, key=lambda way: way[0])
            best[place] = (cost, min(2, sum(way[1] for way in ways if way[0] == cost)), piece)
    pieces, place = [], 0
    while piece := best[place][2]:
        pieces.append(piece)
        place += len(piece)
    return pieces, best[0][1] == 1


def without_edges(text: str, edge: str) -> str:
    """`text` without the marks of `edge` at its ends: one, a pair such as `[]`, or `<s> </s>`."""
    marks = edge.split()
    for mark in [*marks, *(m for pair in marks if len(pair) == 2 for m in pair if not m.isalnum())]:
        start, end = 0, len(text)
        # In `# #b c #`, the marks are symbols of their own, and `#b` is none of them.
        attached = not (text.startswith(mark + " ") or (mark.isalnum() and " " in text))
        while text.startswith(lead := mark if attached else mark + " ", start):
            start += len(lead)
        attached = not (text.endswith(" " + mark) or (mark.isalnum() and " " in text))
        while text.endswith(tail := mark if attached else " " + mark, start, end):
            end -= len(tail)
        text = "" if text[start:end] == mark else text[start:end].strip()
    return text


def with_mark_apart(word: Sequence[str], mark: str, known: Container[str]) -> tuple[str, ...]:
    """With `mark` as one symbol, where it was cut into several or is in one that is not `known`.

    >>> with_mark_apart(["a", "ts+k", "+"], "+", ()), with_mark_apart("a--b", "--", ())
    (('a', 'ts', '+', 'k', '+'), ('a', '--', 'b'))
    """
    symbols: list[str] = []
    letters, place = tuple(split_word(mark, "characters")), 0
    while place < len(word):
        if tuple(word[place : place + len(letters)]) == letters:
            symbols.append(mark)
            place += len(letters)
            continue
        first, *others = [word[place]] if word[place] in known else word[place].split(mark)
        symbols += filter(None, [first, *(piece for other in others for piece in (mark, other))])
        place += 1
    return tuple(symbols)


def may_join(text: str) -> bool:
    """Whether some character of the text may have several code points."""
    return not text.isascii() and _MAY_JOIN.search(text) is not None


def _fewest_characters(text: str) -> int:
    """A lower bound, far quicker than cutting: a mark joins at most one letter to another."""
    return sum(
        0 if _NEVER_LINKS.match(point) else -count if _MAY_JOIN.match(point) else count
        for point, count in Counter(text).items()
    )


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
