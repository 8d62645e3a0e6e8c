"""Turning the words and trees that Python callers pass into items."""

from collections.abc import Iterable, Mapping, Sequence, Set

from subreg.core.brackets import parse_tree
from subreg.core.errors import InputError
from subreg.core.items import Item, Kind
from subreg.core.reading import Reading
from subreg.core.segmentation import SegmentGuess, split_word
from subreg.core.symbols import as_symbol, shortened
from subreg.core.trees import Tree

ItemLike = str | Sequence[str] | Tree | Item

_DEFAULTS = Reading()


def as_item(
    value: ItemLike, reading: Reading = _DEFAULTS, kind: Kind = "words", number: int = 0
) -> Item:
    """A string is cut into symbols by `reading`, or parsed if the `kind` wanted is trees."""
    if isinstance(value, str):
        if kind == "trees":
            return parse_tree(value, reading)._replace(source="", line=number)
        text = value.strip()
        segment = reading.segment or SegmentGuess(reading.edge).after([text])
        place = Item((), None, "", number)
        return place._replace(symbols=split_word(text, segment, reading.edge, place.where))
    if isinstance(value, Item):
        return value
    if isinstance(value, Tree):
        return value.item()._replace(line=number)
    # An NLTK tree is a list of its children, and would pass for a word.
    if hasattr(value, "label"):
        raise InputError("this is another library's tree. Convert it with Tree.parse(str(tree)).")
    if not isinstance(value, Iterable) or isinstance(value, Set | Mapping):
        raise InputError(
            f"an item is a string, a list of symbols or a Tree, not {shortened(repr(value))}."
        )
    return Item(tuple(map(as_symbol, value)), None, "", number)
