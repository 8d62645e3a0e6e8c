"""A symbol with its left neighbour is a pair, and its name is a symbol of a grammar."""

import json
import re
from functools import lru_cache

from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_SYMBOLS
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import END, START, normalised, quoted

# Two neighbours. None is an edge of the word.
Pair = tuple[str | None, str | None]

# The pairs of so many symbols are still within the limit on symbols.
MAX_CONTEXT_SYMBOLS = 400

QUOTED = r'"(?:[^"\\]|\\.)*+"'
_SIDE = rf'({QUOTED}|[^"/_]+)'
_NAME = re.compile(rf"{_SIDE}/(?:{_SIDE}_|_{END})")


def require_few_symbols(count: int) -> None:
    if count > MAX_CONTEXT_SYMBOLS:
        raise LimitExceeded(
            f"there are {count:,} different symbols, and the limit for contexts is "
            f"{MAX_CONTEXT_SYMBOLS}.",
            Sentence("If whole words became symbols, check %s.", Option("segment")),
        )


def side_text(symbol: str | None) -> str:
    """Quoted where it could be taken for a part of the notation. None is the start."""
    if symbol is None:
        return START
    marked = "/" in symbol or "_" in symbol or symbol == "on"
    text = json.dumps(symbol, ensure_ascii=False) if marked else ""
    text = text if text and quoted(symbol) == symbol else quoted(symbol)
    # An escape such as \n would otherwise unite with an accent after it.
    return text if normalised(text) == text else json.dumps(symbol)


@lru_cache(maxsize=MAX_SYMBOLS)
def pair_name(pair: Pair) -> str:
    """
    >>> print(*map(pair_name, [(None, "a"), ("a", "N_1"), ("a", None)]))
    a/⋊_ "N_1"/a_ a/_⋉
    """
    left, right = pair
    return (
        f"{side_text(left)}/_{END}" if right is None else f"{side_text(right)}/{side_text(left)}_"
    )


@lru_cache(maxsize=MAX_SYMBOLS)
def named_pair(name: str) -> Pair:
    if not (match := _NAME.fullmatch(name)):
        raise InputError(f"{quoted(name)} is not a symbol with its context.")
    first, second = (
        None if text in (None, START) else json.loads(text) if text[0] == '"' else text
        for text in match.groups()
    )
    return (first, None) if match[2] is None else (second, first)
