"""Constraints with a variable, each of which stands for several plain ones."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor, Position, members
from subreg.core.displays import Bounds
from subreg.core.errors import InputError
from subreg.core.symbols import braced, counted

_LONGEST_GLOSS = 120
ALPHA = "α"
# What may follow a constraint of two positions.
IDENTICAL, DIFFERENT, EITHER_ORDER = CONDITIONS = "if identical", "if different", "in either order"


@dataclass(frozen=True, eq=False)
class Schema:
    """A constraint as it is written. Its instances have one tier and one width."""

    name: str
    instances: tuple[Constraint, ...]
    has_variable: bool = False

    @classmethod
    def plain(cls, constraint: Constraint) -> "Schema":
        return cls(str(constraint), (constraint,))

    @property
    def tier(self) -> frozenset[str]:
        return self.instances[0].tier

    def mentions(self, symbols: set[str], max_tier: int | None) -> bool:
        return symbols <= self.tier and (max_tier is None or len(self.tier) <= max_tier)

    def gloss(self, local: bool) -> str:
        """Its instances in plain symbols, if its name has classes and that is not too long."""
        factors = [
            Factor.of(
                (frozenset(p) if isinstance(p, frozenset) else p for p in c.factor.positions),
                c.factor.relation,
            )
            for c in self.instances
        ]
        text = "; ".join("*" + factor.written(False) for factor in factors)
        text += "" if local else f" on {braced(self.tier)}"
        return text * ("[" in self.name.removesuffix(" on []") and len(text) <= _LONGEST_GLOSS)

    def __eq__(self, other: object) -> bool:
        """However the two are written."""
        return isinstance(other, Schema) and self.meaning(self.tier) == other.meaning(other.tier)

    def __hash__(self) -> int:
        return hash(self.tier)

    def meaning(self, symbols: frozenset[str]) -> Hashable:
        """The same for two that ban the same among these symbols. None if it bans nothing there."""
        rests = set()
        for instance in self.instances:
            sets = [
                symbols.intersection(members(p)) if p else [""] for p in instance.factor.positions
            ]
            if all(sets):
                rests |= {(symbol, *map(frozenset, sets[1:])) for symbol in sets[0]}
        relation = self.instances[0].factor.relation
        return (self.tier & symbols, relation, frozenset(rests)) if rests else None

    def as_json(self) -> dict[str, Any]:
        entries = [instance.as_json() for instance in self.instances]
        entry = {"name": self.name, **entries[0]}
        if self.has_variable:
            entry["instances"] = [own["factor"] for own in entries]
            del entry["factor"]
        return entry

    @classmethod
    def from_json(cls, entry: dict[str, Any]) -> "Schema":
        factors = entry["instances"] if "instances" in entry else [entry["factor"]]
        instances = tuple(Constraint.from_json(entry | {"factor": own}) for own in factors)
        return cls(entry["name"], instances, "instances" in entry)

    def __str__(self) -> str:
        return self.name


def instances_under(condition: str, constraint: Constraint) -> tuple[Constraint, ...]:
    factor = constraint.factor
    if len(factor.positions) != 2 or None in factor.positions or factor.relation == "precedence":
        raise InputError(
            f"`{condition}` is for two symbols or classes that are next to each other."
        )
    left, right = (frozenset(members(position)) for position in factor.positions)
    pairs: Iterable[tuple[Position, Position]]
    if condition == EITHER_ORDER:
        pairs = dict.fromkeys([(factor.left, factor.right), (factor.right, factor.left)])
    elif condition == IDENTICAL:
        pairs = [(symbol, symbol) for symbol in sorted(left & right)]
    else:
        pairs = [(symbol, right - {symbol}) for symbol in sorted(left) if right != {symbol}]
    if not pairs:
        raise InputError(f"with `{condition}`, {constraint.ban()} would ban nothing.")
    return tuple(
        Constraint(Factor(one, other, factor.relation), constraint.tier, constraint.kind)
        for one, other in pairs
    )


def ranked_within(constraints: Sequence[Any], bounds: Bounds) -> tuple[list[int], str | None]:
    """The ranks of the constraints to list, and what that leaves out."""
    wanted = {bounds.symbols} if isinstance(bounds.symbols, str) else set(bounds.symbols)
    ranks = [n for n, own in enumerate(constraints, 1) if own.mentions(wanted, bounds.max_tier)]
    if len(ranks := ranks[: bounds.limit]) == len(constraints):
        return ranks, None
    if not ranks and bounds.limit != 0:
        raise InputError("the filter leaves no constraints. Widen it.")
    return ranks, f"only {len(ranks):,} of {counted(len(constraints), 'constraint')}"
