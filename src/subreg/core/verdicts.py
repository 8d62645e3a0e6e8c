"""What a model says of an item, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, Self, TypeVar

from subreg.core.batches import Batch
from subreg.core.items import Item
from subreg.core.stretches import spans
from subreg.core.symbols import printable, quoted
from subreg.core.text.item_text import item_cell, origin_json


class Fault:
    """A reason to reject an item, in each form in which it is reported."""

    item: Item

    @property
    def places(self) -> tuple[int | None, ...]:
        """Where in the item it is. None is an edge."""
        return ()

    @property
    def tier(self) -> frozenset[str] | None:
        """The tier on which it shows, if it does on one."""
        return None

    def in_word(self, word: Item, span: range, mark: str) -> Self:
        """A fault in a stretch as one in the `word`, which has that stretch at `span`."""
        return self

    def brief(self) -> str:
        return printable(str(self))

    def places_text(self) -> str:
        return ""

    def lines(self) -> Iterator[str]:
        yield self.brief()

    def as_json(self) -> dict[str, Any]:
        return {"reason": str(self)}


@dataclass(frozen=True)
class StatedFault(Fault):
    """A reason that a model gave in words."""

    item: Item
    text: str

    def __str__(self) -> str:
        return self.text

    def in_word(self, word: Item, span: range, mark: str) -> Self:
        return replace(self, item=word)


@dataclass(frozen=True)
class UnknownSymbol:
    """A symbol outside the model's alphabet."""

    symbol: str

    def __str__(self) -> str:
        return f"unknown symbol {quoted(self.symbol)}"


FaultType = TypeVar("FaultType", bound=Fault, covariant=True)


class Verdict(NamedTuple, Generic[FaultType]):
    item: Item
    violations: tuple[FaultType, ...] = ()
    unknown: tuple[str, ...] = ()
    # True if the item has more violations than were asked for.
    more_violations: bool = False
    # From a model that grades items: 0 at best. None from others, and for an unknown symbol.
    score: float | None = None

    @property
    def accepted(self) -> bool:
        return not (self.violations or self.unknown or self.more_violations)

    def record(self) -> dict[str, Any]:
        """A row of a data frame."""
        return {
            "item": item_cell(self.item),
            "accepted": self.accepted,
            "violations": tuple(fault.brief() for fault in self.violations),
            "unknown": self.unknown,
            "more_violations": self.more_violations,
            **origin_json(self.item),
            **({} if self.score is None else {"score": self.score}),
        }


def joined_verdict(
    word: Item, mark: str, by_stretch: Sequence[Verdict[FaultType]], max_violations: int | None
) -> Verdict[FaultType]:
    """A word has the faults of all its stretches, and the sum of their scores."""
    faults = [
        fault.in_word(word, span, mark)
        for span, verdict in zip(spans(word.symbols, mark), by_stretch, strict=True)
        for fault in verdict.violations
    ]
    shown = tuple(faults[:max_violations])
    unknown = tuple(dict.fromkeys(s for verdict in by_stretch for s in verdict.unknown))
    has_more = len(shown) < len(faults) or any(verdict.more_violations for verdict in by_stretch)
    scores = [verdict.score for verdict in by_stretch if verdict.score is not None]
    score = sum(scores) if len(scores) == len(by_stretch) else None
    return Verdict(word, shown, unknown, has_more, score)


@dataclass(frozen=True)
class Verdicts(Generic[FaultType]):
    """Those on a batch. An item that has no `notable` one, by its place, is simply accepted."""

    batch: Batch
    notable: dict[int, Verdict[FaultType]]

    def __iter__(self) -> Iterator[Verdict[FaultType]]:
        if len(self.notable) == len(self.batch.items):
            return iter(self.notable.values())
        return (self.notable.get(n) or Verdict(item) for n, item in enumerate(self.batch.items))
