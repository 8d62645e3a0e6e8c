"""Which training words put each pair on a constraint's tier."""

import math
from dataclasses import replace
from itertools import product
from typing import cast

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor, members
from subreg.core.errors import LimitExceeded
from subreg.grammars.contexts.pairs import unpaired_item
from subreg.grammars.contexts.violations import ContextViolation
from subreg.grammars.explanation import Evidence, Explanation
from subreg.grammars.grammar import TierGrammar

_MOST_FACTORS = 20_000


def context_explanation(
    over_pairs: TierGrammar, constraint: Constraint, limit: int | None
) -> Explanation:
    """The evidence on all the factors that the constraint's classes stand for."""
    attested, positions = frozenset(over_pairs.alphabet), constraint.factor.positions
    tier, lone = constraint.tier & attested, len(positions) == 1
    choices = [sorted(attested.intersection(members(at))) if at else [None] for at in positions]
    if (count := math.prod(map(len, choices))) > _MOST_FACTORS:
        raise LimitExceeded(
            f"this constraint stands for {count:,} factors, and {_MOST_FACTORS:,} can be explained "
            "at once. Ask about fewer symbols."
        )
    # Two are banned at any distance just if they are on the tier of the two.
    relation = constraint.factor.relation if len(positions) > 2 else "dominance"
    reasons: dict[str, list[Evidence]] = {p: [] for p in sorted(tier - constraint.factor.symbols)}
    against: list[Evidence] = []
    cut = False
    for chosen in product(*choices):
        # A pair occurs just if it is somewhere the first on its own tier.
        factor = Factor.of([None] * (lone and over_pairs.k > 1) + list(chosen), relation)
        on = factor.symbols if lone or constraint.factor.relation == "precedence" else tier
        found = cast(Explanation, over_pairs.explain(Constraint(factor, on), limit))
        against += found.counterexamples
        for pair in reasons.keys() & found.reasons.keys():
            reasons[pair] += found.reasons[pair]
        cut |= found.cut

    def in_word(evidence: Evidence) -> Evidence:
        if (shown := evidence.shown) is None:
            return evidence
        at, word = shown.at[-len(positions) :], unpaired_item(shown.item)
        return replace(evidence, shown=ContextViolation.of(constraint, at, word))

    def first(entries: list[Evidence]) -> tuple[Evidence, ...]:
        return tuple(map(in_word, sorted(entries, key=lambda entry: -entry.items)[:limit]))

    groups = [against] if against else list(reasons.values())
    cut |= limit is not None and any(len(group) > limit for group in groups)
    shown = {} if against else {pair: first(entries) for pair, entries in reasons.items()}
    return Explanation(constraint, shown, first(against), cut)
