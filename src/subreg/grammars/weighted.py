"""What `weighted` learns: a probability for every item, and the constraints behind it."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, cast

from subreg.constraints.classes import ANY_LABEL
from subreg.constraints.constraint import Constraint
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.displays import Bounds
from subreg.core.errors import InputError
from subreg.core.items import Kind, fingerprint
from subreg.core.model import Fields, Saved, Training
from subreg.core.reading import Reading
from subreg.core.saved_fields import require, training_from_fields
from subreg.core.symbols import counted
from subreg.grammars.display import GrammarDisplay
from subreg.grammars.exceptions import Exceptions
from subreg.grammars.grammar import Grammar
from subreg.grammars.listed import (
    IN_SUMMARY,
    ListedGrammar,
    first_violations,
    saved_constraints,
    saved_entry,
)
from subreg.grammars.listing import Listing
from subreg.grammars.vacuous import note_vacuous
from subreg.grammars.weights import Measurement, WeightedConstraint, WeightedDisplay
from subreg.index.hitting_sets import Budget
from subreg.index.withheld import lack_of_examples
from subreg.matching.on_paths import PossibleViolation
from subreg.maxent.fitting import LARGEST_NUMBER


class WeightedGrammar(Grammar):
    """An item's score is the natural log of its probability. Only a ban makes it reject one.

    For a tree, the probability is that of its labels, given its shape.
    """

    saved_as, has_examples_file = "weighted-trees", True
    probabilistic = is_ranked = is_list = True

    def __init__(
        self,
        alphabet: Iterable[str],
        weighted: Iterable[WeightedConstraint],
        scorer: Any,
        training: Training,
        reading: Reading | None = None,
        kind: Kind = "trees",
    ) -> None:
        """The constraints are in the order of their listing."""
        super().__init__(alphabet, kind, reading, training)
        self.weighted, self.scorer = tuple(weighted), scorer
        self.has_findings = any(each.finding is not None for each in self.weighted)
        self.lacks_examples = scorer.examples is None
        self.domain = "bundles" if kind == "trees" else "symbols"

    def __repr__(self) -> str:
        return f"<weighted grammar over {self.kind}: {counted(len(self.weighted), 'constraint')}>"

    @cached_property
    def support(self) -> Mapping[Constraint, WeightedConstraint]:
        return {weighted.constraint: weighted for weighted in self.weighted}

    @cached_property
    def fingerprints(self) -> frozenset[int] | None:
        return None if self.lacks_examples else frozenset(map(fingerprint, self.scorer.examples))

    def bans(self) -> Iterator[Constraint]:
        return (weighted.constraint for weighted in self.weighted if weighted.is_ban)

    @cached_property
    def _of_bans(self) -> ListedGrammar:
        return ListedGrammar(self.alphabet, self.bans(), self.kind, self.reading)

    def knows(self, symbol: str) -> bool:
        return symbol in self.stand_ins or self._of_bans.knows(symbol)

    def display_of(self, listing: Listing) -> WeightedDisplay:
        return WeightedDisplay(self, listing, self.domain, self._ranks, self.support)

    def display(self, bounds: Bounds) -> GrammarDisplay:
        """For reading, it has just the findings, unless all or a filter was asked for."""
        display = cast(WeightedDisplay, super().display(bounds))
        unfiltered = bounds.max_tier is None and not (bounds.symbols or bounds.factors)
        if bounds.limit is not None and unfiltered:
            display.keep_findings()
        return display

    def summary(self) -> Iterator[str]:
        total = f"It has {counted(len(self.weighted), 'constraint')} beyond its local part."
        yield from ("", f"{total} The strongest:" if self.weighted else total)
        for rank, weighted in enumerate(self.weighted[:IN_SUMMARY], 1):
            yield from weighted.lines(rank)

    def summary_fields(self) -> Fields:
        distant = sum(not weighted.local for weighted in self.weighted)
        return {"constraints": len(self.weighted), "long_distance": distant}

    def explain(self, constraint: Constraint | str | int, limit: int | None) -> Exceptions:
        """One of its own may be given by its rank. Any other is measured in the training items."""
        if str(constraint).strip().lower() == "all":
            raise InputError(
                "`all` is for a model of robust. Here, give a constraint or its number."
            )
        constraint = self.constraint(constraint)
        figures: Any = self.support.get(constraint)
        if self.lacks_examples:
            if figures is None:
                raise lack_of_examples()
            return Exceptions(constraint, figures, (), None)
        items = self.scorer.violating(constraint)
        if figures is None:
            note_vacuous(constraint.instances, self.alphabet, self.mark)
            figures = Measurement(*self.scorer.measured(constraint))
        return Exceptions(
            constraint, figures, first_violations(self, constraint, items[:limit]), len(items)
        )

    def saved(self) -> tuple[Fields, Fields | None]:
        fields, examples = self.scorer.saved()
        entries = [
            {"name": w.name} | saved_entry(w.constraint) | w.as_json() for w in self.weighted
        ]
        return fields | {"constraints": entries}, examples

    @classmethod
    def restored(cls, saved: Saved) -> "WeightedGrammar":
        # A grammar of words does without SciPy's special functions.
        from subreg.maxent.trees import TreeScorer

        constraints = saved_constraints(saved)
        weighted = saved_weights(saved, constraints, [c.tier == ANY_LABEL for c in constraints])
        scorer = TreeScorer.restored(saved, weights_of(weighted))
        training = training_from_fields(saved.fields["training"], len(saved.alphabet))
        return cls(saved.alphabet, weighted, scorer, training, Reading.of(saved.fields["reading"]))

    @property
    def _is_short_list(self) -> bool:
        return True

    @property
    def _takes_new_symbols(self) -> bool:
        return bool(self.stand_ins or self.mark)

    def _note_new(self, symbols: set[str]) -> None:
        self._of_bans._note_new(symbols)

    def _constraints(self, budget: Budget, wanted: frozenset[str]) -> Iterator[Constraint]:
        return iter(self.support)

    def _codes_for(self, batch: Batch) -> Mapping[str, int]:
        return self._of_bans._codes_for(batch) if self.mark else self._codes

    def _violations_in(self, batch: Batch, coded: Coded) -> Iterator[PossibleViolation]:
        return self._of_bans._violations_in(batch, coded)

    def _grades(self, batch: Batch, coded: Coded) -> dict[int, float]:
        return dict(enumerate(self.scorer.scores(batch, coded).tolist()))


def weights_of(weighted: Iterable[WeightedConstraint]) -> list[tuple[Constraint, float]]:
    return [(each.constraint, each.weight) for each in weighted]


def saved_weights(
    saved: Saved, constraints: list[Constraint], local: list[bool]
) -> list[WeightedConstraint]:
    found = []
    for entry, constraint, is_local in zip(
        saved.fields["constraints"], constraints, local, strict=True
    ):
        figures = entry["weight"], entry["observed"], entry["expected"], entry["gain"]
        require(all(map(math.isfinite, figures)), "constraints")
        require(abs(entry["weight"]) <= LARGEST_NUMBER, "weight")
        finding, interval = entry.get("finding"), entry.get("interval")
        require(isinstance(finding, bool | None), "finding")
        if interval is not None:
            require(len(interval := tuple(interval)) == 2 and min(interval) >= 0, "interval")
        found.append(WeightedConstraint(constraint, *figures, is_local, finding, interval))
    return found
