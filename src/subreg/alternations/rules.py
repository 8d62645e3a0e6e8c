"""A rewrite rule, `A → B / C _ D on T`, as structure."""

from collections.abc import Container, Iterator, Sequence
from typing import Literal, NamedTuple

from subreg.constraints.classes import Description, Variable, variables_in
from subreg.constraints.parser import Written

EDGE, MORPHEME_BOUNDARY, SYLLABLE_BOUNDARY = "#", "+", "."
BOUNDARIES = (MORPHEME_BOUNDARY, SYLLABLE_BOUNDARY)
NOTHING, HYPHEN = "∅", "-"
# Rules are written with these, so none can be a symbol.
RESERVED = frozenset([EDGE, "_", "/", "→", "->", NOTHING])
LETTERS = "αβγδ"

Direction = Literal["at once", "left to right", "right to left"]
DIRECTIONS: tuple[Direction, ...] = ("at once", "left to right", "right to left")
ANY_SEGMENT = Written((Description(),))

# Symbols, with the boundaries among them.
Form = tuple[str, ...]


class Pair(NamedTuple):
    underlying: Form
    surface: Form
    # Of its file; 0 if there is none.
    line: int = 0


def with_boundaries(symbols: Sequence[str], alphabet: Container[str]) -> Form:
    """A hyphen that is no symbol is a morpheme boundary, and `∅` alone is the empty form."""
    if HYPHEN in symbols and HYPHEN not in alphabet:
        return tuple(MORPHEME_BOUNDARY if symbol == HYPHEN else symbol for symbol in symbols)
    return () if len(symbols) == 1 and symbols[0] == NOTHING else tuple(symbols)


class Rule(NamedTuple):
    """A target of None is an insertion, and a change of None a deletion.

    The contexts are in the order of the word, and are read on the tier. Without a tier, all
    segments are on it. A boundary is on it only if the rule names it.
    """

    target: Written | None
    change: str | Description | None
    left: tuple[Written, ...] = ()
    right: tuple[Written, ...] = ()
    tier: Written | None = None
    direction: Direction = "at once"
    # The target must be the same segment as the context that follows it, or else as that before.
    if_identical: bool = False
    name: str = ""

    @property
    def positions(self) -> tuple[Written, ...]:
        return (*self.left, *filter(None, [self.target]), *self.right)

    @property
    def boundaries(self) -> list[str]:
        """Those that it names, and so does not pass over."""
        classes = filter(None, (*self.positions, self.tier))
        terms = {self.change, *(term for written in classes for term in written.terms)}
        return [boundary for boundary in BOUNDARIES if boundary in terms]

    def variables(self) -> Iterator[Variable]:
        """Those in its positions, which give those in its change their signs."""
        for written in self.positions:
            yield from variables_in(written.terms)


class Affixes(NamedTuple):
    """What one column of a paradigm puts around a stem."""

    column: str
    prefix: Form = ()
    suffix: Form = ()

    @property
    def sides(self) -> tuple[Form, Form]:
        """What stands before the stem and after it, with the boundaries."""
        before = (*self.prefix, MORPHEME_BOUNDARY) if self.prefix else ()
        return before, (MORPHEME_BOUNDARY, *self.suffix) if self.suffix else ()

    def around(self, stem: Form) -> Form:
        before, after = self.sides
        return (*before, *stem, *after)
