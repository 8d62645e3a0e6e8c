"""What `explain` says of a constraint that has figures: the training items that violate it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from subreg.constraints.classes import SymbolClass
from subreg.constraints.constraint import Constraint
from subreg.constraints.printer import members_gloss
from subreg.core.displays import Explained, Record, Table
from subreg.core.symbols import counted, shortened
from subreg.core.text.item_text import headline, item_json, item_text
from subreg.core.verdicts import Verdict
from subreg.grammars.evidence import Support
from subreg.index.withheld import NOT_AT_HAND
from subreg.matching.violations import Violation


@dataclass(frozen=True)
class Exceptions(Explained):
    # None for the exceptions to any constraint, each with its most surprising violation.
    constraint: Constraint | None
    # Its figures, with `observed`, `expected`, `text` and `as_json`.
    support: Any
    # A violation in each of the first items that have one.
    shown: tuple[Violation, ...]
    # How many items have one. None if the model lacks its examples.
    total: int | None

    @property
    def observed(self) -> float:
        return float(self.support.observed) if self.support else self.total or 0

    @property
    def expected(self) -> float | None:
        return float(self.support.expected) if self.support else None

    @property
    def holds(self) -> bool:
        return not self.observed

    @property
    def lacks_examples(self) -> bool:
        return self.total is None and not self.holds

    @property
    def left_out(self) -> int:
        return (self.total or 0) - len(self.shown)

    def lines(self) -> Iterator[str]:
        if self.constraint is None:
            yield f"{counted(self.total or 0, 'exception')}, the most surprising first."
        else:
            yield str(self.constraint)
            # Where the tier is written as a name too, nothing else tells the members.
            if not self._is_tendency and isinstance(self.constraint.tier, SymbolClass):
                yield from filter(None, [members_gloss(self.constraint.positions)])
            yield from self.support.text().splitlines()
        for violation in self.shown:
            text = headline(violation.item, violation.at)
            if self.constraint is None:
                yield from (text, f"  {violation.constraint}")
            elif self._is_tendency and violation.item.kind == "words":
                yield f"  {shortened(item_text(violation.item), 200)}"
            else:
                yield f"  {text}"
            yield f"    at: {violation.places_text()}"
        if self.lacks_examples:
            yield f"  {NOT_AT_HAND}"
        elif self.left_out:
            more = f"{self.left_out:,} more"
            if self._is_tendency:
                more = counted(self.left_out, f"more {self.shown[0].item.kind[:-1]}")
            yield f"… and {more}; raise --limit to see them"

    def as_json(self) -> dict[str, Any]:
        about, exceptions = {}, list(map(_exception_json, self.shown))
        if self.constraint is None:
            for entry, violation in zip(exceptions, self.shown, strict=True):
                entry["name"] = str(violation.constraint)
        else:
            about = {"name": str(self.constraint)} if self._is_tendency else {}
            about |= self.constraint.as_json() | self.support.as_json()
        complete = not (self.lacks_examples or self.left_out)
        return about | {"holds": self.holds, "exceptions": exceptions, "complete": complete}

    def records(self) -> tuple[list[Record], str | None]:
        cut = "only the first exceptions" if self.left_out or self.lacks_examples else None
        return [Verdict(v.item, (v,)).record() | {"at": v.at} for v in self.shown], cut

    def card(self) -> Table:
        """As a page shows it. A cell that is a `Violation` stands for the item and its place."""
        more = (
            [f"Not on this page: {counted(self.left_out, 'exception')}."] if self.left_out else []
        )
        return Table("", ["Exception", "From"], [[violation] for violation in self.shown], more)

    @property
    def _is_tendency(self) -> bool:
        """Then its counts are of violations, and not of items."""
        return not isinstance(self.support, Support | None)


def _exception_json(fault: Violation) -> dict[str, Any]:
    words = {"words": fault.item.sentence()} if fault.item.sentence() else {}
    return item_json(fault.item) | words | fault.places_json()
