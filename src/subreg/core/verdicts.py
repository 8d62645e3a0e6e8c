"""What a model says of an item, and why."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from subreg.core.items import Item
from subreg.core.symbols import quoted

# What a model gives as its reason to reject an item.
Fault = TypeVar("Fault", covariant=True)


@dataclass(frozen=True)
class UnknownSymbol:
    """A symbol outside the model's alphabet."""

    symbol: str

    def __str__(self) -> str:
        return f"unknown symbol {quoted(self.symbol)}"


class Verdict(NamedTuple, Generic[Fault]):
    item: Item
    violations: tuple[Fault, ...] = ()
    unknown: tuple[str, ...] = ()
    # True if the item has more violations than were asked for.
    more_violations: bool = False
    # From a model that grades items: 0 at best. None from others, and for an unknown symbol.
    score: float | None = None

    @property
    def accepted(self) -> bool:
        return not (self.violations or self.unknown or self.more_violations)
