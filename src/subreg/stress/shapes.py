"""Shapes, such as `H (L L)* ˈσ #`: what feet, contexts and forbidden words are written in."""

import re
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from subreg.core.errors import InputError
from subreg.core.limits import MAX_WEIGHTS
from subreg.core.symbols import shortened
from subreg.stress.syllables import (
    ANY_SYLLABLE,
    MAIN,
    SECONDARY,
    STRESS_MARKS,
    STRESSES,
    UNSTRESSED,
    Weights,
)

# The weights and stresses that one place allows.
SyllableClass = frozenset[tuple[int, int]]

EDGE = (-1, -1)


def kind_of(
    weights: Iterable[int] = range(MAX_WEIGHTS), stresses: Iterable[int] = STRESSES
) -> SyllableClass:
    return frozenset(product(weights, stresses))


ANY = kind_of()
STRESSED = kind_of(stresses=[SECONDARY, MAIN])
AT_EDGE: SyllableClass = frozenset([EDGE])

_PLAIN_KINDS = {
    **dict.fromkeys([*map(str.lower, ANY_SYLLABLE), "syllable", "syllables"], ANY),
    "stressed": STRESSED,
    "unstressed": kind_of(stresses=[UNSTRESSED]),
}
KIND_WORDS = (*_PLAIN_KINDS, "light", "heavy")

_PART = re.compile(r"\s*(?:\.\.\.|…|\(([^()*]+)\)\*|(#|[^\s()*#.…]+)(\*?))")


class Part(NamedTuple):
    kinds: tuple[SyllableClass, ...]
    # Any number of times, or none.
    repeated: bool = False


ANY_STRETCH = Part((ANY,), repeated=True)

Shape = tuple[Part, ...]
# Each place that a match has reached: a part, and how far into it.
Progress = frozenset[tuple[int, int]]


def shape_of(*kinds: SyllableClass) -> Shape:
    return tuple(Part((kind,)) for kind in kinds)


def mirrored(shape: Shape) -> Shape:
    return tuple(Part(part.kinds[::-1], part.repeated) for part in reversed(shape))


def advanced(shape: Shape, progress: Progress, seen: tuple[int, int]) -> Progress:
    """The matches under way after one more syllable or edge. A match may begin anywhere."""
    places = []
    for number, offset in progress | _past_repeats(shape, [(0, 0)]):
        if number < len(shape) and seen in shape[number].kinds[offset]:
            kinds, repeated = shape[number]
            done = offset + 1 == len(kinds)
            places.append((number + (not repeated), 0) if done else (number, offset + 1))
    return _past_repeats(shape, places)


def matched(shape: Shape, progress: Progress) -> bool:
    """Whether a match ends with what was last seen."""
    return (len(shape), 0) in progress


def parse_shape(text: str, weights: Weights) -> Shape:
    parts, at = [], 0
    while text[at:].strip():
        match = _PART.match(text, at)
        if not match:
            raise InputError(
                f"`{shortened(text)}` cannot be read from `{shortened(text[at:].strip(), 20)}` on. "
                "A shape has weights, σ, # and ..., with spaces between; L* and (L L)* repeat."
            )
        group, single, star = match.groups()
        names = (group or single or "").split()
        kinds = tuple(AT_EDGE if name == "#" else parse_kind(name, weights) for name in names)
        parts.append(Part(kinds, bool(group or star)) if kinds else ANY_STRETCH)
        at = match.end()
    if all(part.repeated for part in parts):
        raise InputError(f"the shape `{shortened(text)}` fits everywhere. Add a syllable or a #.")
    if any(AT_EDGE in part.kinds for part in parts[1:-1]):
        raise InputError(f"in `{shortened(text)}`, # is a word's edge. Put it first or last.")
    return tuple(parts)


def parse_kind(text: str, weights: Weights) -> SyllableClass:
    """One syllable: a weight, several as in `H/S`, or a word for a class; a stress mark first."""
    stress = STRESS_MARKS.get(text[:1])
    kind: SyllableClass = frozenset().union(
        *(_named_kind(name, weights) for name in text[bool(stress) :].split("/"))
    )
    return kind & kind_of(stresses=[stress]) if stress else kind


def weight_kind(weights: Weights, heavy: bool) -> SyllableClass:
    if len(weights.names) == 1:
        return frozenset() if heavy else ANY
    return kind_of(weight for weight, moras in enumerate(weights.moras) if (moras > 1) == heavy)


def _named_kind(name: str, weights: Weights) -> SyllableClass:
    word, names = name.lower(), list(map(str.lower, weights.names))
    if word in _PLAIN_KINDS:
        return _PLAIN_KINDS[word]
    if word in names:
        return kind_of([names.index(word)]) if len(names) > 1 else ANY
    if word in ("light", "heavy") and (kind := weight_kind(weights, word == "heavy")):
        return kind
    raise InputError(
        f"`{shortened(name)}` is none of this system's weights ({' '.join(weights.names)}). "
        'List them at the top, as in weights = ["L", "H"], and put spaces between syllables.'
    )


def _past_repeats(shape: Shape, places: list[tuple[int, int]]) -> Progress:
    for number, offset in places:
        if not offset and number < len(shape) and shape[number].repeated:
            places.append((number + 1, 0))
    return frozenset(places)
