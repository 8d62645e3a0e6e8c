"""A constraint: a factor that is banned on a tier."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from subreg.core.errors import InputError
from subreg.core.items import Kind
from subreg.core.symbols import braced, spaced
from subreg.tiers.factors import RELATION_SIGNS, Factor


@dataclass(frozen=True, slots=True)
class Constraint:
    """No item may show `factor` once the symbols off `tier` are deleted (Definition 7).

    >>> print(Constraint(Factor(None, "m"), frozenset("lm")))
    *⋊ ◁ m on {l m}
    """

    factor: Factor
    tier: frozenset[str]

    def __post_init__(self) -> None:
        object.__setattr__(self, "tier", frozenset(self.tier))
        if self.factor.relation not in RELATION_SIGNS:
            raise InputError(f"a relation is dominance or sibling, not {self.factor.relation!r}.")
        if self.factor.relation == "sibling" and None in self.factor:
            raise InputError(f"an edge is nobody's sibling, so *{self.factor} would ban nothing.")
        if missing := self.factor.symbols - self.tier:
            raise InputError(
                f"the tier {braced(self.tier)} lacks {spaced(sorted(missing))}, so the constraint "
                "would ban nothing. Put the factor's own symbols on its tier."
            )

    def ban(self, kind: Kind) -> str:
        """The starred factor. In words there is one relation, so it goes unwritten."""
        return "*" + self.factor.written(with_relation=kind == "trees")

    def written(self, kind: Kind) -> str:
        return f"{self.ban(kind)} on {braced(self.tier)}"

    def as_json(self) -> dict[str, Any]:
        left, right, relation = self.factor
        return {"relation": relation, "factor": [left, right], "tier": sorted(self.tier)}

    def __str__(self) -> str:
        return self.written("trees")

    def __repr__(self) -> str:
        return f"<Constraint {self}>"


def grammar_size(constraints: Iterable[Constraint]) -> int:
    """Definition 11: for each constraint, the factor's two positions and the tier's symbols."""
    return sum(2 + len(constraint.tier) for constraint in constraints)
