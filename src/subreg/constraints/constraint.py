"""A constraint: a factor on a tier, which is banned, or else is held to some condition."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import repeat
from typing import Any

from subreg.constraints.classes import (
    Description,
    Domain,
    SymbolClass,
    bundles,
    domain_of,
)
from subreg.constraints.conditions import (
    Agreement,
    Condition,
    Count,
    Guard,
    Instances,
    Movement,
    Pattern,
)
from subreg.constraints.factors import Factor, Position, members
from subreg.constraints.printer import constraint_text, guard_text, statement_text
from subreg.constraints.relations import RELATION_SIGNS
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.items import Kind
from subreg.core.limits import MAX_WIDTH
from subreg.core.symbols import briefly_braced, spaced

_POSITION_TYPES = (str, frozenset, type(None))


class EmptyClassError(InputError):
    """A position has no symbol, as it may for one value of a variable."""


@dataclass(frozen=True, slots=True)
class Constraint:
    """No item may show `factor` once the symbols off `tier` are deleted (Definition 7).

    >>> print(Constraint(Factor(None, "m"), "lm"), Constraint(Factor(None, "m"), "lm", "trees"))
    *⋊ m on {l m} *⋊ ◁ m on {l m}
    """

    factor: Factor
    tier: frozenset[Any]
    # It decides only how the constraint is written. A grammar sets it for its constraints.
    kind: Kind = field(default="words", compare=False)
    condition: Condition | None = None
    guards: tuple[Guard, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.tier, frozenset):
            object.__setattr__(self, "tier", frozenset(self.tier))
        if self.condition or self.domain == "bundles":
            return
        if SymbolClass in map(type, self.factor):
            object.__setattr__(self, "factor", _with_true_names(self.factor, self.tier))
        _require_well_formed(self.factor)
        if missing := self.factor.symbols - self.tier:
            raise InputError(
                f"the tier {briefly_braced(self.tier)} lacks {spaced(sorted(missing))}, so the "
                "constraint would ban nothing. Put the factor's own symbols on its tier."
            )

    @property
    def domain(self) -> Domain:
        return domain_of(self.tier)

    @property
    def positions(self) -> tuple[Any, ...]:
        return self.factor.positions

    @property
    def instances(self) -> tuple["Constraint", ...]:
        """The plain constraints that it stands for: as a rule, just itself."""
        return self.condition.constraints if isinstance(self.condition, Instances) else (self,)

    @property
    def attribute(self) -> str:
        """The one in which its first node must agree with the second, if any."""
        return self.condition.attribute if isinstance(self.condition, Agreement) else ""

    @property
    def attributes(self) -> tuple[str, ...]:
        """If its two nodes must agree, the attribute of each."""
        condition = self.condition
        return (condition.attribute, condition.other) if isinstance(condition, Agreement) else ()

    @property
    def needs_tier(self) -> bool:
        """What may occur nowhere, or at no distance, is banned whatever the tier."""
        return len(self.positions) > 1 and self.factor.relation != "precedence"

    def classes(self) -> Iterator[SymbolClass]:
        """Those of its positions, its tier and its guards that have descriptions."""
        parts = (*self.positions, self.tier, *(guard.daughter for guard in self.guards))
        return (part for part in parts if isinstance(part, SymbolClass))

    def features(self) -> set[str]:
        """All that its descriptions name. Those of variables have no sign."""
        terms = [t for part in self.classes() for t in part.terms if isinstance(t, Description)]
        variables = {variable.feature for term in terms for variable in term.variables}
        return variables.union(*(term.has + term.lacks for term in terms))

    def over_bundles(self) -> "Constraint":
        """The same constraint on trees, with each label for a feature."""
        if self.domain == "bundles":
            return self

        def described(labels: Position) -> SymbolClass:
            return bundles(*(Description((label,)) for label in sorted(members(labels))))

        positions = (position and described(position) for position in self.positions)
        tier = described(self.tier) or bundles(Description(("",), ("",)))
        return replace(self, factor=Factor.of(positions, self.factor.relation), tier=tier)

    def ban(self, kind: Kind | None = None) -> str:
        """How it is written, without its tier."""
        condition = self.instances[0].condition
        text = statement_text(self.positions, self.factor.relations, kind or self.kind, condition)
        return " ".join([text, *map(guard_text, self.guards)])

    def written(self, kind: Kind | None = None) -> str:
        shown = self.needs_tier or (len(self.positions) == 1 and self.domain != "pairs")
        return constraint_text(self.ban(kind), self.tier if shown else None, self.condition)

    def as_json(self) -> dict[str, Any]:
        if self.domain == "bundles":
            return {"name": str(self), "tier": _json(self.tier), **self._tree_fields()}
        factors = [list(map(_json, instance.positions)) for instance in self.instances]
        fields = {"instances": factors} if self.condition else {"factor": factors[0]}
        return {"relation": self.factor.relation, **fields, "tier": [*_sorted(self.tier)]}

    def _tree_fields(self) -> dict[str, Any]:
        mother, *others = classes = list(map(_json, self.positions))
        match self.condition:
            case Count(least, most):
                return {"mother": mother, "daughter": others[0], "least": least, "most": most}
            case Pattern(parts):
                pattern = [part if isinstance(part, str) else classes[part] for part in parts]
                return {"mother": mother, "pattern": pattern}
            case Movement():
                return {}
        fields: dict[str, Any] = {"relations": self.factor.relations, "factor": classes}
        if self.attribute:
            fields |= {"variable": self.attribute, "attributes": self.attributes}
        if self.guards:
            fields["conditions"] = [
                guard._asdict() | {"daughter": _json(guard.daughter)} for guard in self.guards
            ]
        return fields

    @classmethod
    def from_json(cls, entry: dict[str, Any]) -> "Constraint":
        positions = [frozenset(p) if isinstance(p, list) else p for p in entry["factor"]]
        return cls(Factor.of(positions, entry["relation"]), entry["tier"])

    def __str__(self) -> str:
        return self.written()

    def __repr__(self) -> str:
        return f"<Constraint {self}>"


def on_trees(
    tier: frozenset[Any],
    positions: Iterable[SymbolClass | None],
    relations: Any = "dominance",
    condition: Condition | None = None,
    guards: Iterable[Guard] = (),
) -> Constraint:
    """A constraint over bundles. Its positions are read within its tier."""
    return Constraint(Factor.of(positions, relations), tier, "trees", condition, tuple(guards))


def grammar_size(constraints: Iterable[Constraint]) -> int:
    """Definition 11: for each constraint, the factor's positions and the tier's symbols."""
    return sum(len(c.positions) + len(c.tier) for c in constraints)


def feature_values(constraints: Iterable[Constraint]) -> dict[str, frozenset[str]]:
    """The symbols that have each feature value that the constraints name."""
    classes = (part for constraint in constraints for part in constraint.classes())
    return {value: having for part in classes for value, having in part.values.items()}


def _json(position: Any) -> Any:
    if domain_of(position) == "bundles":
        return [{"has": term.has, "lacks": term.lacks} for term in position.terms]
    return sorted(position) if isinstance(position, frozenset) else position


# Many constraints share a tier, which may be the whole of a large alphabet.
@lru_cache(maxsize=8)
def _sorted(tier: frozenset[str]) -> tuple[str, ...]:
    return tuple(sorted(tier))


def _with_true_names(factor: Factor, tier: frozenset[str]) -> Factor:
    """A description is read within the tier, so one that was given for another may not fit."""

    def checked(position: Position) -> Position:
        if not isinstance(position, SymbolClass) or position.domain != "symbols":
            return position
        term, values = position.description, position.values
        if term is None or not values.keys() >= {*term.has, *term.lacks}:
            return position
        fitting = tier.intersection(*map(values.__getitem__, term.has))
        fitting = fitting.difference(position.excepted, *map(values.__getitem__, term.lacks))
        return position if position == fitting else frozenset(position)

    return Factor.of(map(checked, factor.positions), factor.relation)


def _require_well_formed(factor: Factor) -> None:
    positions, relation = factor.positions, factor.relation
    if relation not in RELATION_SIGNS:
        raise InputError(f"a relation is one of {', '.join(RELATION_SIGNS)}; not {relation!r}.")
    if relation == "sisterhood":
        raise InputError(f"*{factor} is for trees in features. Type it in a .grammar file.")
    if len(positions) > MAX_WIDTH:
        raise LimitExceeded(f"a factor is over the limit of {MAX_WIDTH} positions.")
    if not all(map(isinstance, positions, repeat(_POSITION_TYPES))):
        raise InputError("a position is a symbol, a frozenset of symbols, or None for an edge.")
    if positions in ((), (None,)):
        raise InputError("a factor needs a symbol, or both edges.")
    if frozenset() in positions:
        raise EmptyClassError(f"an empty class matches nothing, so *{factor} would ban nothing.")
    if None in positions[1:-1]:
        raise InputError(f"an edge comes first or last, so *{factor} would ban nothing.")
    if relation == "sibling" and None in positions:
        raise InputError(f"an edge is nobody's sibling, so *{factor} would ban nothing.")
    if relation == "precedence" and None in positions:
        raise InputError(f"an edge precedes or follows everything. Leave it out of *{factor}.")
