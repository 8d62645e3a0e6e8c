"""What a model says of itself, in forms that `report` can set without knowing the model."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, Protocol, runtime_checkable

from subreg.core.errors import InputError
from subreg.core.limits import DEFAULT_BUDGET, DEFAULT_MAX_STATES
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted, printable

# A row of a data frame.
Record = dict[str, Any]


class Table(NamedTuple):
    """A table, before it is set as text, HTML or LaTeX."""

    title: str
    header: Sequence[Any]
    rows: Sequence[Sequence[Any]]
    notes: Sequence[str] = ()
    # What the rows leave out, if anything.
    cut: str | None = None


class Bounds(NamedTuple):
    """How much of a model to list, and how much work that may take."""

    limit: int | None = None
    max_tier: int | None = None
    symbols: Iterable[str] = ()
    budget: int = DEFAULT_BUDGET
    max_states: int = DEFAULT_MAX_STATES
    factors: Iterable[str] = ()

    def require_no_tiers(self) -> None:
        if self.factors:
            raise InputError(
                "this listing has no constraints.", Sentence("Leave out %s.", Option("factors"))
            )
        if self.max_tier is not None or self.symbols:
            raise InputError(
                "this listing has no tiers.",
                Sentence("Leave out %s and %s.", Option("max_tier"), Option("symbols")),
            )


class Display:
    """A model's contents within some bounds. Each form follows from `tables`, unless overridden."""

    # What the model is, as a page's subtitle begins.
    subtitle = "A model"
    # Why this may not be the whole model, and whether that is because a search gave up.
    cut: str | None = None
    gave_up = False
    # Acceptors, if a diagram of them shows the model.
    parts: Sequence[Any] = ()

    def __init__(self, table: Table, bounds: Bounds) -> None:
        bounds.require_no_tiers()
        rows = iter(table.rows)
        self._rows = [list(row) for row in islice(rows, bounds.limit)]
        more = next(rows, None) is not None
        self.cut = f"only the first {counted(len(self._rows), 'row')}" if more else table.cut
        self._table = table._replace(cut=self.cut)

    def tables(self) -> list[Table]:
        rows = [[printable(c) if isinstance(c, str) else c for c in row] for row in self._rows]
        return [self._table._replace(rows=rows)]

    def lines(self, format_name: str) -> Iterable[str] | None:
        """As `text`, `json` or `tsv`, where the model has a form of its own."""
        return None

    def records(self) -> Iterator[Record]:
        return (dict(zip(self._table.header, row, strict=True)) for row in self._rows)

    def facts(self) -> dict[str, int]:
        """Counts for the top of a page, by what they count."""
        return {}


@runtime_checkable
class Explained(Protocol):
    """What `explain` gives."""

    @property
    def holds(self) -> bool: ...
    @property
    def lacks_examples(self) -> bool: ...
    def lines(self) -> Iterator[str]: ...
    def as_json(self) -> dict[str, Any]: ...
    def card(self) -> Table: ...
    def records(self) -> tuple[list[Record], str | None]:
        """The rows of a data frame, and what they leave out."""
