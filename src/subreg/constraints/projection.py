"""Tier projection (Definition 3)."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import overload

from subreg.core.coercion import ItemLike, as_item
from subreg.core.errors import InputError
from subreg.core.items import Item
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import as_symbol, normalised, quoted, shortened, spaced
from subreg.core.text.segmentation import characters
from subreg.core.trees import Tree, forest

_BRACKETS = ("{}", "[]", "()", "//", "<>", "⟨⟩")
_FEATURES = re.compile(r"\[\s*[+−-]\w|^[+−-][a-z]{3,}$")
_QUOTED = r'"(?:[^"\\]|\\.)++"'
_WORD = re.compile(rf"{_QUOTED}(?![^\s,;])[,;]?|\S+")
_PIECE = re.compile(rf"{_QUOTED}|[^,;]+")


@overload
def project(item: Tree, tier: Iterable[str]) -> tuple[Tree, ...]: ...
@overload
def project(item: Sequence[str], tier: Iterable[str]) -> tuple[str, ...]: ...
@overload
def project(item: ItemLike, tier: Iterable[str]) -> tuple[str, ...] | tuple[Tree, ...]: ...
def project(item: ItemLike, tier: Iterable[str]) -> tuple[str, ...] | tuple[Tree, ...]:
    """What is left of a word or a tree when the symbols off `tier` are deleted.

    The children of a deleted node take its place, so a tree may leave several trees.

    >>> project("pataki", "aeiou")
    ('a', 'a', 'i')
    >>> project(Tree.parse("(a (b (a c)) c)"), {"b", "c"})
    (Tree.parse('(b (c))'), Tree.parse('(c)'))
    """
    projected = project_item(as_item(item), tier)[0]
    if projected.depths is None:
        return tuple(projected.symbols)
    return forest(projected.symbols, projected.depths)


def project_item(item: Item, tier: Iterable[str]) -> tuple[Item, list[int]]:
    """The projection in flat form, and for each of its nodes the position in `item`."""
    on_tier = _tier(tier, item.symbols, whole_labels=False)
    nodes = [node for node, symbol in enumerate(item.symbols) if symbol in on_tier]
    symbols = tuple(item.symbols[node] for node in nodes)
    if item.depths is None:
        return Item(symbols), nodes
    depths = []
    # For each depth of the item, how many nodes above it are on the tier.
    above = [0]
    for symbol, depth in zip(item.symbols, item.depths, strict=True):
        del above[depth + 1 :]
        if symbol in on_tier:
            depths.append(above[depth])
        above.append(above[depth] + (symbol in on_tier))
    return Item(symbols, tuple(depths)), nodes


def as_tier(
    given: Iterable[str], known: Iterable[str] = (), whole_labels: bool = False
) -> frozenset[str]:
    """The tier that a user gave for data with the `known` symbols.

    Text may have spaces or commas between its symbols, and brackets around them. Without any, it
    is cut as a word would be, unless it is a known symbol or the data has `whole_labels`.

    >>> as_tier("{a, ä}", "aäk") == as_tier("aä", "aäk") == {"a", "ä"}
    True
    """
    known = frozenset(known)
    tier = _tier(given, known, whole_labels)
    if not whole_labels and all(len(characters(symbol)) == 1 for symbol in known):
        for symbol in sorted(tier - known):
            if len(parts := characters(symbol)) > 1 and known.issuperset(parts):
                raise InputError(
                    f"the tier has {quoted(symbol)}, which in the data is {len(parts)} symbols.",
                    Sentence("Write it as %s, or see %s.", spaced(parts), Option("segment")),
                )
    return tier


def _tier(given: Iterable[str], known: Collection[str], whole_labels: bool) -> frozenset[str]:
    if not isinstance(given, str):
        return frozenset(map(as_symbol, given))
    text = normalised(given).strip()
    if text in known:
        return frozenset([text])
    if _FEATURES.search(text) and not set(text.split()) <= set(known):
        raise InputError(
            f"the tier `{shortened(text)}` names features. List its symbols instead: 'a e i'."
        )
    if text[:1] + text[-1:] in _BRACKETS:
        first, *others = text.split()
        if first not in known and (others or text[0] not in known):
            text = text[1:-1].strip()
    pieces = [piece for word in _WORD.findall(text) for piece in _pieces(word, known)]
    if pieces == [text] and text not in known and not whole_labels:
        return frozenset(characters(text))
    return frozenset(map(as_symbol, pieces))


def _pieces(word: str, known: Collection[str]) -> list[str]:
    """The symbols in a stretch without spaces. A comma that stands alone is one."""
    if word in known or len(word) == 1:
        return [word]
    if word[:-1] in known and word[-1] in ",;":
        return [word[:-1]]
    if any(mark in word[:-1] and mark in known for mark in ",;") and word[0] != '"':
        raise InputError(
            f"in the tier, `{shortened(word)}` has punctuation that is also a symbol of the data. "
            "Put only spaces between the symbols."
        )
    return [piece if piece in known else _unquoted(piece) for piece in _PIECE.findall(word)]


def _unquoted(piece: str) -> str:
    """Listings write some symbols as JSON strings, and Python writes all in single quotes."""
    if piece[0] == '"':
        with suppress(ValueError):
            return str(json.loads(piece))
    return piece[1:-1] if len(piece) > 2 and piece[0] == piece[-1] == "'" else piece
