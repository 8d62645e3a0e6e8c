"""The bans that have been taken so far, with their evidence and the null model that obeys them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from subreg.learners.robust.events import Events
from subreg.learners.robust.null_model import NullModel
from subreg.learners.search.significance import Finding
from subreg.matching.stepwise import Term


class CandidateBan(NamedTuple):
    term: Term
    sibling: bool
    # Of its description, in nats. A ban that the user gave has none.
    length: float = 0.0

    def implies(self, other: "CandidateBan") -> bool:
        wider, narrower = self.term.instances, other.term.instances
        return bool(
            (self.sibling, wider.shape) == (other.sibling, narrower.shape)
            and (wider >= narrower).all()
            and (self.term.tier <= other.term.tier).all()
        )


class AdoptedBans:
    def __init__(
        self, events: Events, thinned: Events, given: Iterable[Finding[CandidateBan]] = ()
    ) -> None:
        self.null_model, self.findings = NullModel(events), list[Finding[CandidateBan]]()
        # The same on fewer items, for a quicker search.
        self.thinned = self.null_model if thinned is events else NullModel(thinned)
        self._is_exception = np.zeros(events.items, np.bool_)
        for finding in given:
            self.add(finding)

    def weighed(self, ban: CandidateBan) -> Finding[CandidateBan]:
        events = self.null_model.events
        rows, numbers = events.violating(ban.term, ban.sibling)
        broken = np.logical_or.reduceat(rows[numbers, events.steps.symbols], events.starts)
        expected = self.null_model.expected_items(rows, numbers)
        return Finding(ban, np.flatnonzero(broken[: events.items]), expected, ban.length)

    @property
    def exceptions(self) -> int:
        return int(self._is_exception.sum())

    def exceptions_with(self, finding: Finding[CandidateBan]) -> int:
        return self.exceptions + int((~self._is_exception[finding.exceptions]).sum())

    def add(self, finding: Finding[CandidateBan]) -> None:
        self.findings.append(finding)
        self._is_exception[finding.exceptions] = True
        term, sibling, _ = finding.constraint
        for null_model in {self.null_model, self.thinned}:
            null_model.ban(*null_model.events.violating(term, sibling))

    def without_implied(self, given: int) -> list[Finding[CandidateBan]]:
        """Those after the `given` ones. A later ban takes the place of those that it implies."""
        kept: list[Finding[CandidateBan]] = []
        for finding in self.findings[given:]:
            ban = finding.constraint
            implied = [n for n, earlier in enumerate(kept) if ban.implies(earlier.constraint)]
            kept = [earlier for n, earlier in enumerate(kept) if n not in implied]
            kept.insert(implied[0] if implied else len(kept), finding)
        if given + len(kept) == len(self.findings):
            return kept
        again = AdoptedBans(self.null_model.events, self.null_model.events)
        for finding in self.findings[:given] + kept:
            again.add(again.weighed(finding.constraint))
        return [finding for finding in again.findings[given:] if finding.is_significant]
