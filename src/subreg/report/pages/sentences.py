"""The sentence of a tree, which a page shows beside its brackets and searches."""

from subreg.core.items import Item
from subreg.core.movement.minimalist import Derivation
from subreg.core.movement.traces import is_minimalist
from subreg.core.reading import TRACE_MARK
from subreg.core.symbols import shortened

# In characters. No sentence of a treebank comes near it.
_LONGEST = 5_000


def spoken_text(item: Item, mark: str | None) -> str:
    """The words of a Minimalist tree in their spoken order; "" for any other item."""
    if not (item.depths and is_minimalist(item.symbols[0])):
        return ""
    return shortened(" ".join(Derivation(item, mark or TRACE_MARK).spoken()), _LONGEST)


def whole_sentence(item: Item) -> str:
    """A headline may have only a part of it."""
    return shortened(item.sentence(), _LONGEST)
