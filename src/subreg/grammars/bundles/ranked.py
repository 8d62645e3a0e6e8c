"""What `robust` learns from bundles: constraints in features, each with its evidence."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.displays import Bounds, Record
from subreg.core.items import Item
from subreg.core.model import Fields, Saved, Training
from subreg.core.reading import Reading
from subreg.core.symbols import counted
from subreg.core.text.item_text import headline
from subreg.core.verdicts import Verdict
from subreg.grammars.bundles.display import BundleDisplay
from subreg.grammars.bundles.grammar import (
    IN_SUMMARY,
    BundleGrammar,
    TreeViolation,
    saved_constraints,
)
from subreg.grammars.bundles.notation import read_tree_constraint
from subreg.grammars.evidence import Backing, by_rank, not_its_own
from subreg.grammars.support import Exceptions, Support, exception_json, tree_exception_lines
from subreg.index.withheld import lack_of_examples
from subreg.matching.forests import Forest
from subreg.matching.labels import ANY
from subreg.matching.on_forests import TreeConstraint


class RankedBundles(BundleGrammar):
    """Strongest first. An item's score is minus the weights of the constraints that it violates."""

    saved_as, has_examples_file = "robust-bundles", True

    def __init__(
        self,
        alphabet: Iterable[str],
        constraints: Iterable[TreeConstraint],
        backing: Backing,
        reading: Reading,
        training: Training | None = None,
    ) -> None:
        """The constraints are in the order of their `backing`."""
        super().__init__(alphabet, constraints, reading, training)
        self._backing = backing
        self.counts = backing.counts
        self.fingerprints = backing.fingerprints
        self.lacks_examples = backing.fingerprints is None

    @cached_property
    def support(self) -> Mapping[TreeConstraint, Support]:
        return dict(zip(self.listed, self._backing.supports, strict=True))

    @property
    def exceptions(self) -> list[Item]:
        """The training trees that it rejects, the most surprising first."""
        return [item for item, _ in self._by_surprise()]

    def display(self, bounds: Bounds) -> BundleDisplay:
        return BundleDisplay(self, self.listed, self.support, bounds)

    def summary(self) -> Iterator[str]:
        yield from self._backing.summary(self, IN_SUMMARY)
        for rank, (constraint, own) in enumerate(list(self.support.items())[:IN_SUMMARY], 1):
            yield f"{rank:>3}  {constraint}"
            yield from (f"       {line}" for line in (own.text(), *tree_exception_lines(own, rank)))
        ranked = list(enumerate(self.listed, 1))[IN_SUMMARY:]
        if distant := [(rank, own) for rank, own in ranked if own.tier != ANY][:IN_SUMMARY]:
            yield "The next that skip nodes:"
            yield from (f"{rank:>3}  {constraint}" for rank, constraint in distant)
        if self.counts.exceptions:
            yield "`subreg explain MODEL all` lists the exceptions, the most surprising first."

    def summary_fields(self) -> Fields:
        return super().summary_fields() | {"exceptions": self.counts.exceptions}

    def explain(self, constraint: Any, limit: int | None) -> "Exceptions | AllExceptions":
        """The constraint may be given by its rank. With `all`, the exceptions to any."""
        if str(constraint).strip().lower() == "all":
            found = self._by_surprise()
            return AllExceptions(tuple(self._shown(*pair) for pair in found[:limit]), len(found))
        own = by_rank(constraint, self.listed)
        own = own or read_tree_constraint(str(constraint), None, self.features)
        if own not in self.support:
            raise not_its_own()
        shown = (self._shown(item, own) for item in self.support[own].exceptions[:limit])
        return Exceptions(own, self.support[own], tuple(shown))

    def saved(self) -> tuple[Fields, Fields | None]:
        return self._backing.saved(super().saved()[0]["constraints"])

    @classmethod
    def restored(cls, saved: Saved) -> "RankedBundles":
        constraints, reading = saved_constraints(saved)
        return cls(saved.alphabet, constraints, Backing.restored(saved), reading)

    def _shown(self, item: Item, constraint: TreeConstraint) -> TreeViolation:
        return next(BundleGrammar((), [constraint], self.reading).check([item], 1)).violations[0]

    def _by_surprise(self) -> list[tuple[Item, TreeConstraint]]:
        if any(own.withheld for own in self.support.values()):
            raise lack_of_examples()
        found = [
            (surprise, item, constraint)
            for constraint, own in self.support.items()
            for surprise, item in zip(own.surprises, own.exceptions, strict=True)
        ]
        firsts: dict[Item, TreeConstraint] = {}
        for _, item, constraint in sorted(found, key=lambda entry: -entry[0]):
            firsts.setdefault(item, constraint)
        return list(firsts.items())

    def _grades(self, batch: Batch, coded: Coded) -> dict[int, float]:
        forest, scores = Forest.of(batch, self.mark), np.zeros(len(coded))
        for constraint, rows in self._broken(forest):
            scores[np.unique(forest.items[rows[:, 0]])] -= self.support[constraint].weight
        return dict(enumerate(scores.tolist()))


@dataclass(frozen=True)
class AllExceptions:
    """What `explain` says of all constraints: each rejected tree once, with its oddest fault."""

    shown: tuple[TreeViolation, ...]
    total: int
    lacks_examples = False

    @property
    def holds(self) -> bool:
        return not self.total

    def lines(self) -> Iterator[str]:
        yield f"{counted(self.total, 'exception')}, the most surprising first."
        for violation in self.shown:
            yield headline(violation.item, violation.at)
            yield f"  {violation.constraint}"
            yield f"    at: {violation.places_text()}"
        if more := self.total - len(self.shown):
            yield f"… and {more:,} more; raise --limit to see them"

    def as_json(self) -> dict[str, Any]:
        entries = [{"name": str(own.constraint)} | exception_json(own) for own in self.shown]
        return {"holds": self.holds, "exceptions": entries, "complete": len(entries) == self.total}

    def records(self) -> tuple[list[Record], str | None]:
        cut = "only the first exceptions" if len(self.shown) < self.total else None
        return [Verdict(own.item, (own,)).record() for own in self.shown], cut
