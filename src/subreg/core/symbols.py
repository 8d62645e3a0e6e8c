"""Symbols: any non-empty text in NFC. How they are checked, and how they are written out."""

import heapq
import json
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_SYMBOLS

START, END = "⋊", "⋉"
START_MARKS, END_MARKS = (START, "^"), (END, "$")
GAP = "…"
GAP_MARKS = (GAP, "...")

_LONGEST_SET, _FIRST_SYMBOLS = 2_048, 20
SURROGATE = re.compile("[\ud800-\udfff]")
_NEEDS_QUOTES = re.compile(r'^[#*]|[\s"{}\[\]]')


def normalised(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def as_symbol(value: object) -> str:
    """`value` in NFC, if it can be a symbol."""
    if not isinstance(value, str) or not value or SURROGATE.search(value):
        raise InputError(f"a symbol must be non-empty text, not {shortened(repr(value))}.")
    return normalised(str(value))


def as_alphabet(values: Iterable[object]) -> tuple[str, ...]:
    """The different symbols, by code point."""
    symbols = tuple(sorted(set(map(as_symbol, values))))
    if len(symbols) > MAX_SYMBOLS:
        raise LimitExceeded(
            f"the alphabet has {len(symbols):,} symbols, over the limit of {MAX_SYMBOLS:,}."
        )
    return symbols


def printable(text: str) -> str:
    """`text` with invisible and control characters spelled out, so a terminal obeys none."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def shortened(text: str, length: int = 60) -> str:
    return printable(text if len(text) <= length else text[: length - 1] + "…")


def json_line(value: object) -> str:
    """JSON that is safe to print: escapes within its strings change no value."""
    return printable(json.dumps(value, ensure_ascii=False))


@lru_cache(maxsize=2 * MAX_SYMBOLS)
def quoted(symbol: str) -> str:
    """The symbol as listings write it: bare, or as a JSON string where it could be misread.

    >>> print(quoted("NP_SBJ"), quoted("⋊"), quoted("a b"))
    NP_SBJ "⋊" "a b"
    """
    if (
        symbol
        and symbol.isprintable()
        and not _NEEDS_QUOTES.search(symbol)
        and symbol not in START_MARKS + END_MARKS + GAP_MARKS
        and not unicodedata.combining(symbol[0])
    ):
        return symbol
    return json_line(symbol)


def with_code_points(symbol: str) -> str:
    """For messages about a symbol that may be mistaken for one that looks like it."""
    if len(symbol) > 8:
        return quoted(symbol[:60]) + ("…" if len(symbol) > 60 else "")
    return f"{quoted(symbol)} ({' '.join(f'U+{ord(c):04X}' for c in symbol)})"


def spaced(symbols: Iterable[str]) -> str:
    return " ".join(map(quoted, symbols))


def word_text(word: Iterable[str]) -> str:
    """A word as messages write it. No symbol is written `[]`, so that is the empty word."""
    return spaced(word) or "[]"


def braced(symbols: Iterable[str]) -> str:
    return "{" + spaced(sorted(symbols)) + "}"


@lru_cache(maxsize=8)
def briefly_braced(symbols: frozenset[str]) -> str:
    """As `braced`, but a set that would fill pages is cut short, and says so."""
    if len(symbols) <= _LONGEST_SET:
        return braced(symbols)
    first = heapq.nsmallest(_FIRST_SYMBOLS, symbols)
    return f"{{{spaced(first)} {GAP} and {len(symbols) - len(first):,} more}}"


def spreadsheet_text(cell: str) -> str:
    """The cell with `'` before it if a spreadsheet would take it for a formula, or it has one."""
    return "'" + cell if cell.startswith(tuple("=+-@'")) else cell


def counted(number: int, noun: str) -> str:
    plural = f"{noun}es" if noun.endswith("ch") else f"{noun}s"
    return f"1 {noun}" if number == 1 else f"{number:,} {plural}"
