"""The bans that have been taken so far, with their evidence and what chance would do under them."""

from typing import NamedTuple

import numpy as np

from subreg.learners.robust.chance import Chance
from subreg.learners.robust.events import Events
from subreg.learners.search.significance import Finding
from subreg.matching.stepwise import Term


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


class Bans:
    def __init__(self, events: Events, thinned: Events) -> None:
        self.chance, self.findings = Chance(events), list[Finding[Ban]]()
        # The same on fewer items, for a quicker search.
        self.rough = self.chance if thinned is events else Chance(thinned)
        self._is_exception = np.zeros(events.items, np.bool_)

    def weighed(self, ban: Ban) -> Finding[Ban]:
        events = self.chance.events
        rows, numbers = events.violating(ban.term, ban.sibling)
        broken = np.logical_or.reduceat(rows[numbers, events.steps.symbols], events.starts)
        expected = self.chance.expected_items(rows, numbers)
        return Finding(ban, np.flatnonzero(broken[: events.items]), expected, ban.length)

    @property
    def exceptions(self) -> int:
        return int(self._is_exception.sum())

    def exceptions_with(self, finding: Finding[Ban]) -> int:
        return self.exceptions + int((~self._is_exception[finding.exceptions]).sum())

    def add(self, finding: Finding[Ban]) -> None:
        self.findings.append(finding)
        self._is_exception[finding.exceptions] = True
        for chance in {self.chance, self.rough}:
            chance.ban(
                *chance.events.violating(finding.constraint.term, finding.constraint.sibling)
            )

    def without_implied(self, given: int) -> list[Finding[Ban]]:
        """Those after the `given` ones. A later ban takes the place of those that it implies."""
        kept: list[Finding[Ban]] = []
        for finding in self.findings[given:]:
            implied = [
                n for n, own in enumerate(kept) if finding.constraint.implies(own.constraint)
            ]
            kept = [own for n, own in enumerate(kept) if n not in implied]
            kept.insert(implied[0] if implied else len(kept), finding)
        if given + len(kept) == len(self.findings):
            return kept
        again = Bans(self.chance.events, self.chance.events)
        for finding in self.findings[:given] + kept:
            again.add(again.weighed(finding.constraint))
        return [own for own in again.findings[given:] if own.is_significant]
