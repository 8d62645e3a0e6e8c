"""Constraints of any kind, in the form in which a page lists and searches them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import NamedClass, members
from subreg.core.symbols import END, START, spaced


class Entry(NamedTuple):
    # As `explain` takes it.
    constraint: Any
    # How it is written, without its tier.
    ban: str
    # A set of symbols, a `Class` of feature bundles, or None if any will do; and its name.
    tier: Any
    tier_name: str
    # The factors that it bans. Each position is a symbol, a set or `Class`, or None for an edge.
    factors: Sequence[Sequence[Any]]
    # Whether its tier skips nothing.
    local: bool
    # The members of its named classes.
    gloss: str = ""
    # These are for a grammar whose constraints are ranked.
    rank: int = 0
    figures: str = ""
    weight: float = 0


def entry_of(instances: Sequence[Constraint], alphabet_size: int) -> Entry:
    """For one constraint, or for those that one with a variable stands for."""
    first = instances[0]
    factors = [own.factor.positions for own in instances]
    adjacent = len(first.tier) >= alphabet_size and first.factor.relation != "precedence"
    named = len(instances) > 1 or NamedClass in map(type, factors[0])
    return Entry(
        first,
        first.ban(),
        first.tier,
        first.tier.name if isinstance(first.tier, NamedClass) else "",
        factors,
        adjacent or len(factors[0]) == 1,
        spelled_out(factors) if named else "",
    )


def spelled_out(factors: Iterable[Sequence[Any]]) -> str:
    return "that is, " + "; ".join(
        " ".join(
            _members_text(sorted(members(position))) or (END if place else START)
            for place, position in enumerate(positions)
        )
        for positions in factors
    )


def _members_text(symbols: list[str]) -> str:
    return spaced(symbols) if len(symbols) < 2 else "{" + spaced(symbols) + "}"
