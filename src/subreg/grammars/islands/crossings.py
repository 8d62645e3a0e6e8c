"""What a treebank says of a label that is not among its blockers."""

import math
from typing import Any, Literal, NamedTuple

from subreg.core.saved_fields import require
from subreg.core.symbols import quoted
from subreg.grammars.evidence import counts_text

# A blocker is crossed less than this share of the times that chance would have it.
BLOCKING_RATIO = 0.25

Status = Literal["disfavoured", "crossed", "covered", "undecided", "untested"]
TITLES: dict[Status, str] = {
    "disfavoured": "Crossed less than by chance, but too often for a ban",
    "crossed": "Not blockers",
    "covered": "On the way only together with a blocker",
    "undecided": "Too little evidence",
    "untested": "No evidence, since no filler had a site for its gap inside",
}


class Crossings(NamedTuple):
    label: str
    licensee: str
    status: Status
    # Of trees in which a dependency crosses it.
    observed: int
    expected: float
    # How many trees would make it a blocker, at these rates. None if no number would.
    trees_needed: int | None

    def name(self, with_licensee: bool) -> str:
        return quoted(self.label) + (f" for {quoted(self.licensee)}" if with_licensee else "")

    @property
    def rounded_need(self) -> int | None:
        """To two figures."""
        return self.trees_needed and round(self.trees_needed, 2 - len(str(self.trees_needed)))

    def text(self) -> str:
        needed = f"; it would take about {self.rounded_need:,} trees" if self.trees_needed else ""
        return counts_text(self.observed, self.expected) + needed

    @classmethod
    def restored(cls, entry: dict[str, Any]) -> "Crossings":
        found = cls(**entry)
        require(type(found.label) is type(found.licensee) is str, "label")
        require(found.status in TITLES, "status")
        require(type(found.observed) is int and found.observed >= 0, "observed")
        require(0 <= found.expected < math.inf, "expected")
        require(isinstance(found.trees_needed, int | None), "trees_needed")
        return found
