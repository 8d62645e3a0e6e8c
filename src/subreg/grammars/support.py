"""The evidence for the constraints of a ranked grammar, and how it is shown."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, cast

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import NamedClass, position_text
from subreg.core.displays import Record, Table
from subreg.core.items import Item
from subreg.core.model import Model
from subreg.core.symbols import counted, printable, shortened
from subreg.core.text.item_text import headline, item_json, item_text
from subreg.core.verdicts import Verdict
from subreg.grammars.display import Card, GrammarDisplay
from subreg.grammars.entries import Entry, spelled_out
from subreg.grammars.listing import Listing
from subreg.index.withheld import NOT_AT_HAND
from subreg.matching.violations import Located

_IN_SUMMARY, ON_A_PAGE = 3, 20

SUPPORT_KEY = {
    "Observed": "How many different training items violate the constraint: its exceptions.",
    "Expected": "How many would by chance, given the constraints that were found before it.",
    "p": "The probability of so few exceptions by chance, corrected for the search.",
}


@dataclass(frozen=True)
class Support:
    """The evidence for a constraint. A repeated item counts once, unless repeats were counted."""

    # The training items that violate it.
    exceptions: tuple[Item, ...]
    # How many would by chance, under the constraints that were found before it.
    expected: float
    # Of the p-value, corrected for the search. The value itself is often too small for a float.
    log10_p: float
    # How many exceptions are not among `exceptions`: all, in a model that lacks its examples.
    withheld: int = 0
    # For bundles, how surprising each exception is, in nats. They are then in that order.
    surprises: tuple[float, ...] = ()

    @property
    def observed(self) -> int:
        return len(self.exceptions) + self.withheld

    @property
    def weight(self) -> float:
        """What a violation takes off an item's score."""
        return math.log((self.expected + 1) / (self.observed + 1))

    def text(self) -> str:
        bound = math.ceil(self.log10_p)
        return f"observed {self.observed:,}, expected {self.expected:,.0f}, p < 1e{bound}"

    def as_json(self) -> dict[str, Any]:
        return {
            "observed": self.observed,
            "expected": self.expected,
            "p": 10**self.log10_p,
            "log10_p": self.log10_p,
            "weight": self.weight,
        }


@dataclass(frozen=True)
class Exceptions:
    """What `explain` says of a constraint of `robust`."""

    constraint: Any
    support: Support
    # Where each exception violates it, up to the limit that was asked for.
    shown: tuple[Located, ...]

    @property
    def holds(self) -> bool:
        return not self.support.observed

    @property
    def lacks_examples(self) -> bool:
        return self.support.withheld > 0

    def lines(self) -> Iterator[str]:
        yield str(self.constraint)
        # Where the tier is written as a name too, nothing else tells the members.
        if isinstance(self.constraint.tier, NamedClass):
            yield from filter(None, [_spelled_out(self.constraint)])
        yield self.support.text()
        for violation in self.shown:
            yield f"  {headline(violation.item, violation.at)}"
            yield f"    at: {violation.places_text()}"
        if self.lacks_examples:
            yield f"  {NOT_AT_HAND}"
        elif more := self.support.observed - len(self.shown):
            yield f"… and {more:,} more; raise --limit to see them"

    def as_json(self) -> dict[str, Any]:
        return {
            **self.constraint.as_json(),
            **self.support.as_json(),
            "holds": self.holds,
            "exceptions": list(map(exception_json, self.shown)),
            "complete": len(self.shown) == self.support.observed,
        }

    def records(self) -> tuple[list[Record], str | None]:
        cut = "only the first exceptions" if len(self.shown) < self.support.observed else None
        return [Verdict(at.item, (at,)).record() for at in self.shown], cut


class RankedDisplay(GrammarDisplay):
    """Strongest first. Its `.grammar` file may be shared, so it quotes no item."""

    ranked, key = True, SUPPORT_KEY
    _figures = ("observed", "expected", "log10_p")

    def __init__(
        self,
        grammar: Model[Any],
        listing: Listing,
        support: Mapping[Constraint, Support],
        rejected: int,
    ) -> None:
        super().__init__(grammar, listing)
        self._support, self._rejected = support, rejected
        self._ranks = {constraint: rank for rank, constraint in enumerate(support, 1)}

    def tables(self) -> list[Table]:
        rows = [[c.ban(), position_text(c.tier), *self._cells(c)] for c in self._in_order()]
        header = ["Constraint", "Tier", "Observed", "Expected", "log10 p"]
        return [Table("Constraints, strongest first", header, rows, key_notes(self.key), self.cut)]

    def records(self) -> Iterator[Record]:
        for record, constraint in zip(super().records(), self._in_order(), strict=True):
            yield record | {n: getattr(self._support[constraint], n) for n in self._figures}

    def facts(self) -> dict[str, int]:
        return super().facts() | {"exception": self._rejected}

    def entries(self) -> Iterator[Entry]:
        for entry in super().entries():
            own, rank = self._support[entry.constraint], self._ranks[entry.constraint]
            yield entry._replace(rank=rank, figures=own.text(), weight=own.weight)

    def has_evidence(self, constraint: Constraint) -> bool:
        return self._support[constraint].observed > 0

    def card(self, constraint: Constraint, with_examples: bool) -> Card | None:
        return support_card(self.grammar, constraint) if with_examples else None

    def summary_lines(self) -> Iterator[str]:
        for constraint in self._in_order():
            yield f"{self._ranks[constraint]:>3}  {constraint}"
            about = chain(self._about(constraint), self._some_exceptions(constraint))
            yield from (f"       {line}" for line in about)
        if any("[]" in str(constraint) for constraint in self._in_order()):
            yield "[] is any symbol, so `on []` bans neighbours."

    def _in_order(self) -> Iterable[Constraint]:
        return self.listing.constraints

    def _entry(self, constraint: Constraint) -> Record:
        named = {"name": str(constraint), "rank": self._ranks[constraint]}
        return constraint.as_json() | self._support[constraint].as_json() | named

    def _cells(self, constraint: Constraint) -> list[str]:
        support = self._support[constraint]
        return [str(support.observed), f"{support.expected:.1f}", f"{support.log10_p:.1f}"]

    def _body_lines(self) -> Iterator[str]:
        for constraint in self._in_order():
            yield ""
            yield f"{constraint}  # {self._ranks[constraint]}"
            yield from (f"  # {line}" for line in self._about(constraint))

    def _about(self, constraint: Constraint) -> Iterator[str]:
        return filter(None, [_spelled_out(constraint), self._support[constraint].text()])

    def _some_exceptions(self, constraint: Constraint) -> Iterator[str]:
        support, rank = self._support[constraint], self._ranks[constraint]
        if self.grammar.kind == "trees":
            yield from tree_exception_lines(support, rank)
        elif examples := support.exceptions[:_IN_SUMMARY]:
            words = ", ".join(map(self._word_text, examples))
            yield " ".join(["except", words, *_more(support, rank)])

    def _word_text(self, item: Item) -> str:
        if self.grammar.reading.segment == "characters" and item.symbols:
            return shortened("".join(item.symbols))
        return item_text(item)


def key_notes(key: Mapping[str, str]) -> list[str]:
    return [f"{term}: {meaning}" for term, meaning in key.items()]


def support_card(grammar: Model[Any], constraint: Any) -> Card:
    found = cast(Exceptions, grammar.explain(constraint, ON_A_PAGE))
    return exceptions_card(found.shown, found.support.observed)


def exceptions_card(shown: Sequence[Located], total: int) -> Card:
    more = total - len(shown)
    texts = {"text": f"Not on this page: {counted(more, 'exception')}."} if more else {}
    return Card(["Exception", "From"], [([], own, []) for own in shown], texts)


def tree_exception_lines(support: Support, rank: int) -> list[str]:
    examples = support.exceptions[:_IN_SUMMARY]
    return [*(f"except {_tree_text(item)}" for item in examples), *_more(support, rank)]


def _more(support: Support, rank: int) -> list[str]:
    left = support.observed - _IN_SUMMARY
    return [f"and {left:,} more (explain {rank})"] * (left > 0)


def _spelled_out(constraint: Constraint) -> str:
    """The members of the factor's named classes, or "" if it has none."""
    positions = constraint.factor.positions
    if not any(isinstance(at, NamedClass) and not at.excepted for at in positions):
        return ""
    return spelled_out([positions])


def _tree_text(item: Item) -> str:
    name = shortened(item.name, 200) or printable(item.where)
    return f"{name}: {shortened(item.sentence(), 70) or item_text(item)}"


def exception_json(fault: Located) -> dict[str, Any]:
    words = {"words": fault.item.sentence()} if fault.item.sentence() else {}
    return item_json(fault.item) | words | fault.places_json()


def counts_text(observed: float, expected: float) -> str:
    return f"observed {round(observed, 2):,}, expected {expected:,.{int(expected < 10)}f}"
