"""Names and values as callers give them."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


def no_such(noun: str, name: str, known: Iterable[str]) -> str:
    """A message about a name that is not `known`, with the nearest one that is."""
    known = list(known)
    if nearest := get_close_matches(name.lower(), known, 1):
        return f"there is no {noun} {name!r}. Did you mean {nearest[0]!r}?"
    return f"there is no {noun} {name!r}. Choose from: {', '.join(known)}."


def one_or_several(given: Any) -> Iterable[Any]:
    return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
