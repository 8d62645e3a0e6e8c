"""Which patterns of agreement and order become bans, and which are listed as tendencies.

The aim is to catch the most slips with the exceptions that are allowed. That is budgeted maximum
coverage, and the greedy choice is the most new cases for each new exception.
"""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from subreg.constraints.classes import ANY_LABEL, SymbolClass
from subreg.constraints.constraint import Constraint
from subreg.constraints.dependencies import (
    AUXILIARY,
    PARALLEL,
    is_leading,
    named_value,
    relations_in,
)
from subreg.learners.bundles.coverage import Coverage
from subreg.learners.bundles.label_classes import LabelClasses
from subreg.learners.bundles.pairs import MayName, PairSearch, Pattern, is_significant
from subreg.learners.search.greedy import LazyGreedy
from subreg.learners.search.significance import Finding

# For each new exception, and one more, a ban of agreement covers so many cases; one of order so.
# Where it widens earlier bans, half as many are enough among the cases that it adds.
LEAST_AGREEING, LEAST_ORDERED = 8, 32
# A case of word order is worth 1, as is the likeness of conjuncts. Other agreement is worth this,
# and the agreement of a subject or the side of an adposition this.
AGREEMENT_WORTH, LEADING_WORTH = 16, 128
# Beyond its share of exceptions, a ban rejects about so many trees of a new treebank of like size.
UNSEEN_EXCEPTIONS = 0.75


class Room:
    """The trees that bans reject so far, and how many they may."""

    def __init__(self, tree_count: int, allowed: int, is_treebank: bool) -> None:
        self._allowed, self._rejected = float(allowed), np.zeros(tree_count, np.bool_)
        self._reserved = UNSEEN_EXCEPTIONS if is_treebank else 0

    def cost(self, finding: Finding[Constraint]) -> int:
        return int(np.count_nonzero(~self._rejected[finding.exceptions]))

    def fits(self, finding: Finding[Constraint]) -> bool:
        return self.cost(finding) <= max(self._allowed - int(np.count_nonzero(self._rejected)), 0)

    def take(self, finding: Finding[Constraint]) -> None:
        self._rejected[finding.exceptions] = True
        self._allowed -= self._reserved


def patterns_in(
    classes: LabelClasses, tiers: Sequence[SymbolClass], may_name: MayName | None = None
) -> tuple[list[Pattern], Coverage]:
    """The candidates, and a coverage that is empty as yet. With `may_name`, just agreement.

    Sisters that agree only because each agrees with their mother are left out. An auxiliary is no
    such sister: the guidelines hang it beside the subject that governs it.
    """

    def is_direct(ban: Constraint) -> bool:
        return ban.factor.relation != "sisterhood" or AUXILIARY in ban.positions[1].terms[0].has

    searches = [PairSearch(classes, tier, may_name) for tier in (ANY_LABEL, *tiers)]
    found = chain(
        *(each.agreements() for each in searches), () if may_name else searches[0].orders()
    )
    patterns = list({pattern.constraint: pattern for pattern in found}.values())
    coverage = Coverage(patterns, len(classes.forest.codes))
    coverage.reset(p for p in patterns if p.constraint.factor.relation != "sisterhood")
    kept = [p for p in patterns if is_direct(p.constraint) or _holds_in_new_cases(p, coverage)]
    coverage.reset([])
    return kept, coverage


def bans_among(
    patterns: Sequence[Pattern],
    coverage: Coverage,
    room: Room,
    weighed: Callable[[Pattern], Finding[Constraint]],
) -> list[Pattern]:
    """They are added to the `coverage`, and their exceptions to the `room`."""

    def worth(pattern: Pattern) -> tuple[float, None] | None:
        cases, violations = _new_counts(pattern, coverage)
        least = _least_cases(pattern.constraint)
        is_reliable = len(pattern.pairs) >= least * (pattern.violated.sum() + 1)
        if not is_reliable or cases < least / 2 * (violations + 1):
            return None
        finding = weighed(pattern)
        if not (finding.is_significant and room.fits(finding)):
            return None
        # Of two that say the same, the shorter wins.
        caught = (cases - pattern.length / LEAST_ORDERED) * _worth_of_a_case(pattern.constraint)
        return caught / (room.cost(finding) + 1), None

    chosen = []
    for pattern, _ in (greedy := LazyGreedy(patterns, worth, 0)):
        chosen.append(pattern)
        coverage.add(pattern)
        room.take(weighed(pattern))
        greedy.adopt()
    return _without_needless(chosen, coverage)


def tendencies_among(
    patterns: Sequence[Pattern],
    coverage: Coverage,
    weighed: Callable[[Pattern], Finding[Constraint]],
) -> list[Pattern]:
    """The widest first, while each still holds in the cases that the `coverage` leaves."""

    def width(pattern: Pattern) -> tuple[float, None] | None:
        if _holds_in_new_cases(pattern, coverage) and weighed(pattern).is_significant:
            return _new_counts(pattern, coverage)[0], None
        return None

    chosen = []
    for pattern, _ in (greedy := LazyGreedy(patterns, width, 0)):
        chosen.append(pattern)
        coverage.add(pattern)
        greedy.adopt()
    return chosen


def _least_cases(ban: Constraint) -> int:
    return LEAST_AGREEING if ban.attribute or is_leading(ban) else LEAST_ORDERED


def _worth_of_a_case(ban: Constraint) -> float:
    """An agreement that names the subject's value misses the slips that change that value."""
    if is_leading(ban):
        return LEADING_WORTH / 2 if named_value(ban) else LEADING_WORTH
    return AGREEMENT_WORTH if ban.attribute and PARALLEL.isdisjoint(relations_in(ban)) else 1


def _new_counts(pattern: Pattern, coverage: Coverage) -> tuple[int, int]:
    is_new = coverage.new_cases(pattern)
    return int(np.count_nonzero(is_new)), int(np.count_nonzero(is_new & pattern.violated))


def _holds_in_new_cases(pattern: Pattern, coverage: Coverage) -> bool:
    cases, violations = _new_counts(pattern, coverage)
    share = cases / len(pattern.pairs)
    return violations <= share * pattern.most_violations and is_significant(
        violations, share * pattern.expected, pattern.length
    )


def _without_needless(chosen: list[Pattern], coverage: Coverage) -> list[Pattern]:
    """An early choice may be a special case of later ones. The narrowest are tried first.

    An agreement of one value displaces none of all values, and must itself add more to stay.
    """
    for pattern in sorted(chosen, key=lambda each: len(each.pairs)):
        others = [other for other in chosen if other is not pattern]
        is_general = not named_value(pattern.constraint)
        coverage.reset(p for p in others if not (is_general and named_value(p.constraint)))
        least = _least_cases(pattern.constraint) if is_general else LEAST_ORDERED
        if _new_counts(pattern, coverage)[0] < least:
            chosen = others
    coverage.reset(chosen)
    return chosen
