"""Tier projection (Definition 3)."""

from collections.abc import Iterable, Sequence
from typing import overload

from subreg.core.coercion import ItemLike, as_item
from subreg.core.items import Item
from subreg.core.symbols import normalised
from subreg.core.trees import Tree, forest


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
    on_tier = as_tier(tier, item.symbols)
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


def as_tier(symbols: Iterable[str], known: Iterable[str] = ()) -> frozenset[str]:
    """A string is cut into symbols as a word would be, unless it is one of the `known` symbols."""
    if isinstance(symbols, str) and normalised(symbols) in iter(known):
        symbols = [symbols]
    return frozenset(as_item(symbols if isinstance(symbols, str) else tuple(symbols)).symbols)
