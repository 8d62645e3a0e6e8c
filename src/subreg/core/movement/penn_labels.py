"""The labels and empty categories of treebanks in the style of the Penn Treebank."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from subreg.core.limits import MAX_SYMBOLS

# The CHILDES Treebank's thematic roles and animacy, and what is left of those that lack a bracket.
_SEMANTIC_TAGS = re.compile(r"[-_]?<[^<>]*>")
_BROKEN_TAGS = re.compile(r"<.*|(-[A-Z]+)?(-V[0-9]+)?>.*")
# `NP=2` stands for the same thing as another `NP` under gapping, which is no movement.
_GAPPING_INDEX = re.compile(r"(?<=.)=\w+")
# `*T*-1` and `*-1`, also with a lost star or hyphen.
_EMPTY = re.compile(r"\*(?:([A-Za-z]+)\*?)? ?-?([0-9]+)?\*?")
# The first Penn Treebank has no stars.
_STARLESS_TRACE = re.compile(r"(T)(?:-([0-9]+))?")
_EMPTY_TAG = re.compile(r"-?NONE(-.*)?")
_WH_PHRASE = re.compile(r"W[A-Z]+P")
_DISPLACEMENTS = frozenset(["ICH", "EXP", "RNR", "PPA", "CL"])

# To a clause's edge; to an argument's place, or control; extraposition, scrambling and the like.
TraceKind = Literal["edge", "argument", "displaced"]


class Label(NamedTuple):
    """`NP-SBJ-1` has the category NP, the function tag SBJ and the index 1."""

    category: str
    tags: tuple[str, ...] = ()
    number: str = ""
    is_wh_phrase: bool = False
    is_empty_tag: bool = False


class Trace(NamedTuple):
    kind: TraceKind
    # Its index, or "".
    number: str


@lru_cache(maxsize=MAX_SYMBOLS)
def parsed_label(text: str) -> Label:
    """
    >>> parsed_label("WHNP-1-<INANIM>")[:3], parsed_label("IP-SUB=2")[:3]
    (('WHNP', (), '1'), ('IP', ('SUB',), ''))
    """
    if _EMPTY_TAG.fullmatch(text):
        kinds = filter(None, text.partition("NONE")[2].split("-"))
        return Label("-NONE-", tuple(kinds), is_empty_tag=True)
    syntactic = _BROKEN_TAGS.sub("", _SEMANTIC_TAGS.sub("", text))
    category, *parts = _GAPPING_INDEX.sub("", syntactic).split("-")
    if not category:
        return Label(text)
    tags = (part for part in parts if part and not part.isdecimal())
    number = next(filter(str.isdecimal, reversed(parts)), "")
    return Label(category, tuple(tags), number, bool(_WH_PHRASE.fullmatch(category)))


def trace_of(leaf: str, tag: Label) -> Trace | None:
    """None for a word, and for an empty category that stands for no other phrase, as `*pro*`."""
    found = _EMPTY.fullmatch(leaf) or (tag.is_empty_tag and _STARLESS_TRACE.fullmatch(leaf))
    if not found:
        return None
    name, number = found[1] or "", found[2] or ""
    if name == "T":
        # The CHILDES Treebank writes all traces so, and tells them apart as in -NONE-A-RAISE-.
        return Trace("argument" if tag.is_empty_tag and tag.tags[:1] == ("A",) else "edge", number)
    if name in _DISPLACEMENTS:
        return Trace("displaced", number)
    return Trace("argument", number) if name == "PRO" or (number and not name) else None
