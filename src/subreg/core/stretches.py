"""Stretches: the parts of a word between the marks of `within`, such as its morphemes."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from subreg.core.items import Item


def spans(word: Sequence[str], mark: str) -> list[range]:
    """Where its stretches are. None is empty, unless the word has nothing but marks.

    >>> spans("+ab++c", "+"), spans("+", "+")
    ([range(1, 3), range(5, 6)], [range(0, 0)])
    """
    marks = [place for place, symbol in enumerate(word) if symbol == mark]
    found = [range(left + 1, right) for left, right in pairwise([-1, *marks, len(word)])]
    return [span for span in found if span] or found[:1]


def stretches(item: Item, mark: str | None) -> list[Item]:
    """Each has the word's source and count. A tree, or a word without the mark, stays whole."""
    if mark is None or item.kind == "trees" or mark not in item.symbols:
        return [item]
    word = item.symbols
    return [item._replace(symbols=word[span.start : span.stop]) for span in spans(word, mark)]


def all_stretches(items: Iterable[Item], mark: str | None) -> tuple[list[Item], list[int]]:
    """The stretches of all the items, and the number of the item that each is from."""
    numbered = [(s, number) for number, item in enumerate(items) for s in stretches(item, mark)]
    return [stretch for stretch, _ in numbered], [number for _, number in numbered]
