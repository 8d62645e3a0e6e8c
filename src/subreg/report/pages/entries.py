"""A constraint in the form in which a page lists and searches it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from subreg.constraints.bundles import VALUE
from subreg.constraints.classes import ANY_LABEL, SymbolClass
from subreg.constraints.conditions import Instances
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import members
from subreg.constraints.pairs import named_pair
from subreg.constraints.printer import members_text, tier_text
from subreg.grammars.display import GrammarDisplay
from subreg.grammars.listing import mentioned


class Entry(NamedTuple):
    constraint: Constraint
    # How it is written, without its tier.
    ban: str
    # Symbols, or what a label has and lacks; None if any tier will do. And its name.
    tier: Any
    tier_name: str
    # The factors that it bans. Each position is a symbol, a class as the tier is, or an edge.
    factors: Sequence[Sequence[Any]]
    # Whether its tier skips nothing.
    local: bool
    # The members of its named classes.
    gloss: str = ""
    # These are for a grammar whose constraints are ranked.
    rank: int = 0
    figures: str = ""
    weight: float = 0


def entry_of(constraint: Constraint, display: GrammarDisplay) -> Entry:
    if display.domain == "symbols":
        entry = _over_symbols(constraint, len(display.model.alphabet))
    else:
        entry = _over_pairs(constraint) if display.domain == "pairs" else _over_bundles(constraint)
    if not (support := display.support.get(constraint)):
        return entry
    return entry._replace(
        rank=display.ranks[constraint], figures=support.text(), weight=support.weight
    )


def _over_symbols(constraint: Constraint, alphabet_size: int) -> Entry:
    tier, condition = constraint.tier, constraint.condition
    proviso = condition.proviso if isinstance(condition, Instances) else ""
    factors = [instance.positions for instance in constraint.instances]
    adjacent = len(tier) >= alphabet_size and constraint.needs_tier
    named = condition or SymbolClass in map(type, constraint.positions)
    return Entry(
        constraint,
        f"{constraint.ban()} {proviso}".rstrip(),
        tier,
        tier_text(tier) if isinstance(tier, SymbolClass) else "",
        factors,
        adjacent or len(constraint.positions) == 1,
        members_text(factors) if named else "",
    )


def _over_pairs(constraint: Constraint) -> Entry:
    pairs = [list(map(named_pair, sorted(members(position)))) for position in constraint.positions]
    factors: list[Any] = pairs[0]
    if len(pairs) > 1:
        factors = [[frozenset(right or left for left, right in each) or None for each in pairs]]
    if not constraint.needs_tier:
        return Entry(constraint, constraint.ban(), None, "On any tier", factors, local=True)
    tier, name = mentioned(constraint), tier_text(constraint.tier)
    return Entry(constraint, constraint.ban(), tier, name, factors, local=False)


def _over_bundles(constraint: Constraint) -> Entry:
    """A variable's attribute is among the features, as `Case=`, which stands for any value."""

    def features(labels: Any, *more: str) -> Any:
        return labels and tuple((term.has + more, term.lacks) for term in labels.terms)

    factor, tier = list(map(features, constraint.positions)), constraint.tier
    for place, attribute in enumerate(constraint.attributes):
        factor[place] = features(constraint.positions[place], attribute + VALUE)
    return Entry(
        constraint, constraint.ban(), features(tier), tier_text(tier), [factor], tier == ANY_LABEL
    )
