"""The bans that have been taken so far, with their evidence and what chance would do under them."""

import math
from typing import NamedTuple

import numpy as np

from subreg.core.log import progress
from subreg.core.symbols import counted
from subreg.learners.robust.chance import Chance
from subreg.learners.robust.events import Events
from subreg.matching.steps import Array
from subreg.maxent.states import Term

SIGNIFICANCE = 0.05


class Ban(NamedTuple):
    term: Term
    sibling: bool
    # Of its description, in nats. A ban that the user gave has none.
    length: float = 0.0

    def implies(self, other: "Ban") -> bool:
        wider, narrower = self.term.instances, other.term.instances
        return bool(
            (self.sibling, wider.shape) == (other.sibling, narrower.shape)
            and (wider >= narrower).all()
            and (self.term.tier <= other.term.tier).all()
        )


class Finding(NamedTuple):
    ban: Ban
    # The numbers of the items that break it, and how many would by chance.
    exceptions: Array
    expected: float

    @property
    def log_p(self) -> float:
        return log_p_value(len(self.exceptions), self.expected, self.ban.length)

    @property
    def is_significant(self) -> bool:
        return self.log_p < math.log(SIGNIFICANCE)


def log_p_value(observed: float, expected: float, length: float) -> float:
    """Chernoff's bound on the chance of so few, times the number of descriptions as short."""
    if observed >= expected:
        return 0.0
    return min(0.0, length - expected + observed - observed * math.log((observed or 1) / expected))


class Bans:
    def __init__(self, events: Events, thinned: Events) -> None:
        self.chance, self.findings = Chance(events), list[Finding]()
        # The same on fewer items, for a quicker search.
        self.rough = self.chance if thinned is events else Chance(thinned)
        self._is_exception = np.zeros(events.items, np.bool_)

    def weighed(self, ban: Ban) -> Finding:
        events = self.chance.events
        rows, numbers = events.violating(ban.term, ban.sibling)
        broken = np.logical_or.reduceat(rows[numbers, events.steps.symbols], events.starts)
        expected = self.chance.expected_items(rows, numbers)
        return Finding(ban, np.flatnonzero(broken[: events.items]), expected)

    @property
    def exceptions(self) -> int:
        return int(self._is_exception.sum())

    def exceptions_with(self, finding: Finding) -> int:
        return self.exceptions + int((~self._is_exception[finding.exceptions]).sum())

    def add(self, finding: Finding) -> None:
        self.findings.append(finding)
        self._is_exception[finding.exceptions] = True
        for chance in {self.chance, self.rough}:
            chance.ban(*chance.events.violating(finding.ban.term, finding.ban.sibling))
        progress.info("%s found", counted(len(self.findings), "constraint"))

    def without_implied(self, given: int) -> list[Finding]:
        """Those after the `given` ones. A later ban takes the place of those that it implies."""
        kept: list[Finding] = []
        for finding in self.findings[given:]:
            implied = [n for n, own in enumerate(kept) if finding.ban.implies(own.ban)]
            kept = [own for n, own in enumerate(kept) if n not in implied]
            kept.insert(implied[0] if implied else len(kept), finding)
        if given + len(kept) == len(self.findings):
            return kept
        again = Bans(self.chance.events, self.chance.events)
        for finding in self.findings[:given] + kept:
            again.add(again.weighed(finding.ban))
        return [own for own in again.findings[given:] if own.is_significant]
