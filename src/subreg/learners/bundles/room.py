"""Which patterns of agreement and order become bans, and which are listed as tendencies.

The aim is to catch the most slips with the exceptions that are allowed. That is budgeted maximum
coverage, and the greedy choice is the most new cases for each new exception.
"""

from collections.abc import Callable, Sequence

import numpy as np

from subreg.constraints.constraint import Constraint
from subreg.constraints.dependencies import AUXILIARY
from subreg.learners.bundles.coverage import Coverage
from subreg.learners.bundles.pairs import Pattern, is_significant
from subreg.learners.search.greedy import LazyGreedy
from subreg.learners.search.significance import Finding

# For each new exception, and once more for the next that it will meet, a ban covers so many cases.
LEAST_CASES = 15


class Room:
    """The trees that bans reject so far, and how many they may."""

    def __init__(self, tree_count: int, allowed: int) -> None:
        self.allowed, self._rejected = allowed, np.zeros(tree_count, np.bool_)

    @property
    def left(self) -> int:
        return self.allowed - int(np.count_nonzero(self._rejected))

    def cost(self, finding: Finding[Constraint]) -> int:
        return int(np.count_nonzero(~self._rejected[finding.exceptions]))

    def fits(self, finding: Finding[Constraint]) -> bool:
        return self.cost(finding) <= max(self.left, 0)

    def take(self, finding: Finding[Constraint]) -> None:
        self._rejected[finding.exceptions] = True


def without_indirect(patterns: Sequence[Pattern], coverage: Coverage) -> list[Pattern]:
    """Less the sisters that agree only because each agrees with their mother.

    An auxiliary is no such sister: the guidelines hang it beside the subject that governs it.
    """

    def is_direct(ban: Constraint) -> bool:
        return ban.factor.relation != "sisterhood" or AUXILIARY in ban.positions[1].terms[0].has

    coverage.reset(p for p in patterns if p.constraint.factor.relation != "sisterhood")
    kept = [p for p in patterns if is_direct(p.constraint) or _holds_in_new_cases(p, coverage)]
    coverage.reset([])
    return kept


def bans_among(
    patterns: Sequence[Pattern],
    coverage: Coverage,
    room: Room,
    weighed: Callable[[Pattern], Finding[Constraint]],
) -> list[Pattern]:
    """They are added to the `coverage`, and their exceptions to the `room`."""

    def worth(pattern: Pattern) -> tuple[float, None] | None:
        cases, violations = _new_counts(pattern, coverage)
        if cases < LEAST_CASES * (violations + 1):
            return None
        finding = weighed(pattern)
        if not (finding.is_significant and room.fits(finding)):
            return None
        # Of two that say the same, the shorter wins.
        return (cases - pattern.length / LEAST_CASES) / (room.cost(finding) + 1), None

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
    """An early choice may be a special case of later ones. The narrowest are tried first."""
    for pattern in sorted(chosen, key=lambda each: len(each.pairs)):
        others = [other for other in chosen if other is not pattern]
        coverage.reset(others)
        if _new_counts(pattern, coverage)[0] < LEAST_CASES:
            chosen = others
    coverage.reset(chosen)
    return chosen
