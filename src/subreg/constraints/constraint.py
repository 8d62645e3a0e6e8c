"""A constraint: a factor that is banned on a tier."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import repeat
from typing import Any

from subreg.constraints.factors import RELATION_SIGNS, Factor, NamedClass
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.items import Kind
from subreg.core.limits import MAX_WIDTH
from subreg.core.symbols import briefly_braced, spaced

_POSITION_TYPES = (str, frozenset, type(None))


@dataclass(frozen=True, slots=True)
class Constraint:
    """No item may show `factor` once the symbols off `tier` are deleted (Definition 7).

    >>> print(Constraint(Factor(None, "m"), "lm"), Constraint(Factor(None, "m"), "lm", "trees"))
    *⋊ m on {l m} *⋊ ◁ m on {l m}
    """

    factor: Factor
    tier: frozenset[str]
    # It decides only how the constraint is written. A grammar sets it for its own.
    kind: Kind = field(default="words", compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.tier, frozenset):
            object.__setattr__(self, "tier", frozenset(self.tier))
        if NamedClass in map(type, self.factor):
            object.__setattr__(self, "factor", _with_true_names(self.factor, self.tier))
        _require_well_formed(self.factor)
        if missing := self.factor.symbols - self.tier:
            raise InputError(
                f"the tier {briefly_braced(self.tier)} lacks {spaced(sorted(missing))}, so the "
                "constraint would ban nothing. Put the factor's own symbols on its tier."
            )

    def ban(self, kind: Kind | None = None) -> str:
        """The starred factor. In words there is one relation, so it goes unwritten."""
        signed = (kind or self.kind) == "trees" or self.factor.relation == "sibling"
        return "*" + self.factor.written(with_relation=signed)

    def written(self, kind: Kind | None = None) -> str:
        if self.factor.relation == "precedence":
            return self.ban(kind)
        tier = self.tier.name if isinstance(self.tier, NamedClass) else briefly_braced(self.tier)
        return f"{self.ban(kind)} on {tier}"

    def as_json(self) -> dict[str, Any]:
        positions = [sorted(p) if isinstance(p, frozenset) else p for p in self.factor.positions]
        return {
            "relation": self.factor.relation,
            "factor": positions,
            "tier": [*_sorted(self.tier)],
        }

    @classmethod
    def from_json(cls, entry: dict[str, Any]) -> "Constraint":
        positions = [frozenset(p) if isinstance(p, list) else p for p in entry["factor"]]
        return cls(Factor.of(positions, entry["relation"]), entry["tier"])

    def __str__(self) -> str:
        return self.written()

    def __repr__(self) -> str:
        return f"<Constraint {self}>"


def grammar_size(constraints: Iterable[Constraint]) -> int:
    """Definition 11: for each constraint, the factor's positions and the tier's symbols."""
    return sum(len(c.factor.positions) + len(c.tier) for c in constraints)


# Many constraints share a tier, which may be the whole of a large alphabet.
@lru_cache(maxsize=8)
def _sorted(tier: frozenset[str]) -> tuple[str, ...]:
    return tuple(sorted(tier))


def _with_true_names(factor: Factor, tier: frozenset[str]) -> Factor:
    """A name is read within the tier, so one that was given for another tier may not fit."""
    positions = [
        frozenset(at)
        if isinstance(at, NamedClass) and at != tier.intersection(*at.values.values()) - at.excepted
        else at
        for at in factor.positions
    ]
    return Factor.of(positions, factor.relation)


def _require_well_formed(factor: Factor) -> None:
    positions, relation = factor.positions, factor.relation
    if relation not in RELATION_SIGNS:
        raise InputError(f"a relation is one of {', '.join(RELATION_SIGNS)}; not {relation!r}.")
    if len(positions) > MAX_WIDTH:
        raise LimitExceeded(f"a factor is over the limit of {MAX_WIDTH} positions.")
    if not all(map(isinstance, positions, repeat(_POSITION_TYPES))):
        raise InputError("a position is a symbol, a frozenset of symbols, or None for an edge.")
    if positions in ((), (None,)):
        raise InputError("a factor needs a symbol, or both edges.")
    if frozenset() in positions:
        raise InputError(f"an empty class matches nothing, so *{factor} would ban nothing.")
    if None in positions[1:-1]:
        raise InputError(f"an edge comes first or last, so *{factor} would ban nothing.")
    if relation == "sibling" and None in positions:
        raise InputError(f"an edge is nobody's sibling, so *{factor} would ban nothing.")
    if relation == "precedence" and None in positions:
        raise InputError(f"an edge precedes or follows everything. Leave it out of *{factor}.")


def feature_values(constraints: Iterable[Constraint]) -> dict[str, frozenset[str]]:
    """The symbols that have each feature value that the constraints name."""
    parts = (part for constraint in constraints for part in (*constraint.factor, constraint.tier))
    return {
        v: own for part in parts if isinstance(part, NamedClass) for v, own in part.values.items()
    }
