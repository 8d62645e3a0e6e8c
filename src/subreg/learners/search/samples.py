"""Which items of a sample count as different, and which of them are searched."""

import numpy as np

from subreg.constraints.bundles import in_fixed_order
from subreg.core.items import Item
from subreg.matching.steps import Array

ItemKey = tuple[int, tuple[str, ...], tuple[int, ...]]


def item_key(item: Item, mark: str | None) -> ItemKey:
    """The same for all spellings of an item's bundles. It sorts short items first."""
    symbols = (in_fixed_order(label, mark) for label in item.symbols) if mark else item.symbols
    return len(item.symbols), tuple(symbols), tuple(item.depths or ())


def evenly_spaced(total: int, wanted: int) -> Array:
    """The numbers of so many of the items, or of all if there are no more."""
    return np.linspace(0, total - 1, min(total, wanted)).astype(int)
