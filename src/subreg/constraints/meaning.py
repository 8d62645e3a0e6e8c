"""Whether two constraints say the same, however they are written."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from subreg.constraints.classes import domain_of
from subreg.constraints.conditions import Instances
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import members
from subreg.constraints.pairs import named_pair


def meaning(constraint: Constraint, symbols: frozenset[str], mark: str | None = None) -> Hashable:
    """The same for two that ban the same among these symbols. None if it bans nothing there.

    With a `mark`, labels are bundles, and a class is known by its features.
    """
    domain, condition = constraint.domain, constraint.condition
    by_features = domain == "bundles" and bool(mark)

    def extension(part: Any) -> frozenset[Any]:
        if by_features:
            return frozenset((frozenset(term.has), frozenset(term.lacks)) for term in part)
        if domain_of(part) == "bundles":
            return frozenset(
                s for s in symbols for t in part if {*t.has} <= {s} and s not in t.lacks
            )
        return (
            _of_pairs(part, symbols) if domain == "pairs" else symbols.intersection(members(part))
        )

    tier = extension(constraint.tier)

    def position(part: Any) -> frozenset[Any]:
        if part is None:
            return frozenset([""])
        return extension(part) & tier if domain == "bundles" and not mark else extension(part)

    guards = frozenset(g._replace(daughter=position(g.daughter)) for g in constraint.guards)
    frame = tier if constraint.needs_tier else None, constraint.factor.relations, guards
    if by_features or not isinstance(condition, Instances | None):
        return frame, condition, *map(position, constraint.positions)
    rows = set()
    for instance in constraint.instances:
        first, *others = map(position, instance.positions)
        if all(others):
            rows |= {(symbol, *others) for symbol in first}
    return (frame, frozenset(rows)) if rows else None


def identity(constraint: Constraint, mark: str | None = None) -> Hashable:
    """The same for two of one grammar, however they are written."""
    if constraint.domain == "bundles":
        return meaning(constraint, frozenset(), mark) if mark else constraint
    return constraint.tier, meaning(constraint, constraint.tier)


def _of_pairs(part: Any, symbols: frozenset[str]) -> frozenset[Any]:
    """A symbol in all its contexts is just that symbol, as it is in a grammar without contexts."""
    sides = symbols | {None}
    pairs = [pair for pair in map(named_pair, members(part)) if sides.issuperset(pair)]
    counts = Counter(right for _, right in pairs if right)
    return frozenset(pair[1] if counts[pair[1] or ""] == len(sides) else pair for pair in pairs)
