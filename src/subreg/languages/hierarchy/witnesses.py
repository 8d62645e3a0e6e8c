"""Words that show why a language is not in a class."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from subreg.automata.determinisation import Word
from subreg.constraints.constraint import Constraint

# Symbols, and inner tuples that stand for their contents n times over.
Pattern: TypeAlias = "tuple[str | Pattern, ...]"


class Family(NamedTuple):
    """For each n from `from_n` on, words of the language and one outside it.

    Once n is large enough, any grammar of the class that accepts the former accepts the latter.
    """

    inside: tuple[Pattern, ...]
    outside: Pattern
    from_n: int = 1


class Witness(NamedTuple):
    """A word outside the language, which every grammar of the class for it would accept."""

    word: Word
    # The widest factors for which that holds; None where there is no k.
    k: int | None = None
    # Where no k will do: words of the language that force it in, and such words for every k.
    inside: tuple[Word, ...] = ()
    family: Family | None = None
    # If a grammar can keep the word out, it then accepts one of these.
    alternatives: tuple[Word, ...] = ()
    # For the paper's conditions: the constraints at fault, and symbols that only come together.
    constraints: tuple[Constraint, ...] = ()
    together: tuple[str, ...] = ()

    @classmethod
    def of(cls, family: Family, k: int) -> "Witness":
        """With its words spelled out, long enough for this k."""
        n = max(family.from_n, k + 1)
        inside = tuple(tuple(spelled(pattern, n)) for pattern in family.inside)
        return cls(tuple(spelled(family.outside, n)), k, inside, family)


def spelled(pattern: Pattern, n: int) -> Iterator[str]:
    """
    >>> "".join(spelled(("a", ("b", "c"), "d"), 2))
    'abcbcd'
    """
    for part in pattern:
        yield from [part] if isinstance(part, str) else list(spelled(part, n)) * n
