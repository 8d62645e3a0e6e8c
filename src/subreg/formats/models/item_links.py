"""The record of which rare pieces come from one item, by which items could be pieced together.

Expected acceptance counts the items that have such pieces. So the model file distributes its pieces
in turn among that many numbers, and the true numbers go into the examples file.
"""

from typing import Any

import numpy as np

from subreg.core.model import Fields

# The arrays that number items, each with its first number. Lower values name no item.
_FIRST_NUMBERS = {"alone": 1, "shown_by": 0}


def unlinked(fields: Fields) -> tuple[Fields, Fields]:
    """The fields without their links; and the arrays that were changed, nested as they were."""
    shared, links = dict(fields), dict[str, Any]()
    for name, value in fields.items():
        # The fields of a user's own model mean what the user likes.
        if isinstance(value, dict) and name != "fields":
            shared[name], inner = unlinked(value)
            if inner:
                links[name] = inner
        elif name in _FIRST_NUMBERS and isinstance(value, np.ndarray):
            first, cyclic = _FIRST_NUMBERS[name], value.copy()
            numbered = value[value >= first]
            cyclic[value >= first] = first + np.arange(len(numbered)) % max(len(set(numbered)), 1)
            if not np.array_equal(cyclic, value):
                shared[name], links[name] = cyclic, value
    return shared, links


def relinked(fields: Fields, links: Fields) -> Fields:
    return fields | {
        name: relinked(fields[name], value) if isinstance(value, dict) else value
        for name, value in links.items()
    }
