"""The bans that have been taken so far, with their evidence and the null model that obeys them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from subreg.learners.robust.events import Events, Violations, WordEvents
from subreg.learners.robust.implication import TreeBan, WordBan
from subreg.learners.robust.null_model import NullModel
from subreg.learners.search.significance import Finding
from subreg.matching.stepwise import Term


class CandidateBan(NamedTuple):
    term: Term
    sibling: bool
    # Of its description, in nats. A ban that the user gave has none.
    length: float = 0.0


class AdoptedBans:
    def __init__(
        self, events: Events, thinned: Events, given: Iterable[Finding[CandidateBan]] = ()
    ) -> None:
        self.null_model, self.findings = NullModel(events), list[Finding[CandidateBan]]()
        # The same on fewer items, for a quicker search.
        self.thinned = self.null_model if thinned is events else NullModel(thinned)
        self._is_exception = np.zeros(events.items, np.bool_)
        self._last: tuple[CandidateBan, Violations] | None = None
        for finding in given:
            self.add(finding)

    def weighed(self, ban: CandidateBan) -> Finding[CandidateBan]:
        violations = self._violations(ban)
        exceptions = self.null_model.events.items_with(violations.broken)
        return Finding(ban, exceptions, self.null_model.expected_items(violations), ban.length)

    def _violations(self, ban: CandidateBan) -> Violations:
        """The last are kept, since a ban is added right after it is weighed."""
        if not self._last or self._last[0] is not ban:
            self._last = ban, self.null_model.events.violations(ban.term, ban.sibling)
        return self._last[1]

    @property
    def exceptions(self) -> int:
        return int(self._is_exception.sum())

    def exceptions_with(self, finding: Finding[CandidateBan]) -> int:
        return self.exceptions + int((~self._is_exception[finding.exceptions]).sum())

    def add(self, finding: Finding[CandidateBan]) -> None:
        self.findings.append(finding)
        self._is_exception[finding.exceptions] = True
        ban = finding.constraint
        self.null_model.ban(self._violations(ban))
        if self.thinned is not self.null_model:
            self.thinned.ban(self.thinned.events.violations(ban.term, ban.sibling))

    def without_implied(self, given: int) -> list[Finding[CandidateBan]]:
        """Those after the `given` ones, less any that another implies.

        A later ban takes the place of the first one that it implies, and is weighed again there.
        """
        is_on_words = isinstance(self.null_model.events, WordEvents)
        bans: list[Any] = [
            WordBan.of(ban.term) if is_on_words else TreeBan(ban.term, ban.sibling)
            for ban in (finding.constraint for finding in self.findings)
        ]
        numbers: list[int] = []
        for number, ban in enumerate(bans[given:], given):
            if any(bans[n].implies(ban) for n in (*range(given), *numbers)):
                continue
            implied = [n for n in numbers if ban.implies(bans[n])]
            place = numbers.index(implied[0]) if implied else len(numbers)
            numbers = [n for n in numbers if n not in implied]
            numbers.insert(place, number)
        kept = [self.findings[number] for number in numbers]
        if given + len(kept) == len(self.findings):
            return kept
        again = AdoptedBans(self.null_model.events, self.null_model.events)
        for finding in self.findings[:given] + kept:
            again.add(again.weighed(finding.constraint))
        return [finding for finding in again.findings[given:] if finding.is_significant]
