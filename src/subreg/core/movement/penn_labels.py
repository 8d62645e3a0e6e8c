"""The labels and empty categories of treebanks in the style of the Penn Treebank."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from subreg.core.limits import MAX_SYMBOLS

# The CHILDES Treebank's thematic roles and animacy, some of which lack a bracket.
_SEMANTIC_TAGS = re.compile(r"-<[^<>]*>?|(-[A-Z]+)?-(V[0-9]+|[A-Z]+)>")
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

    @property
    def is_wh_phrase(self) -> bool:
        return bool(_WH_PHRASE.fullmatch(self.category))

    @property
    def is_empty_tag(self) -> bool:
        return self.category == "-NONE-"


class Trace(NamedTuple):
    kind: TraceKind
    # Its index, or "".
    number: str


@lru_cache(maxsize=MAX_SYMBOLS)
def parsed_label(text: str) -> Label:
    """
    >>> parsed_label("WHNP-1-<INANIM>"), parsed_label("IP-SUB=2").number
    (Label(category='WHNP', tags=(), number='1'), '')
    """
    if _EMPTY_TAG.fullmatch(text):
        return Label("-NONE-", tuple(filter(None, text.partition("NONE")[2].split("-"))))
    category, *parts = _GAPPING_INDEX.sub("", _SEMANTIC_TAGS.sub("", text)).split("-")
    if not category:
        return Label(text)
    tags = (part for part in parts if part and not part.isdecimal())
    return Label(category, tuple(tags), next(filter(str.isdecimal, reversed(parts)), ""))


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
