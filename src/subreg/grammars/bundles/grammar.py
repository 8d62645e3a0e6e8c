"""A list of constraints on trees, which judges any label by its features."""

import logging
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.coercion import ItemLike
from subreg.core.displays import Bounds
from subreg.core.log import notes
from subreg.core.model import Fields, Model, Saved, Training
from subreg.core.reading import Reading
from subreg.core.samples import Sample
from subreg.core.saved_fields import require
from subreg.core.symbols import counted, spaced
from subreg.core.verdicts import Verdicts
from subreg.grammars.bundles.display import BundleDisplay
from subreg.grammars.bundles.notation import read_tree_constraint
from subreg.grammars.migration import with_plain_features
from subreg.grammars.vacuous import note_vacuous, vacuous_on_trees
from subreg.matching.forests import Forest
from subreg.matching.labels import ANY, Labels, features_of, implied_by
from subreg.matching.on_forests import TreeConstraint
from subreg.matching.steps import Array
from subreg.matching.violations import Located

IN_SUMMARY = 10
_NAMED = 8


@dataclass(frozen=True, repr=False)
class TreeViolation(Located):
    """Where a tree breaks a constraint: the factor's nodes, or the one with the wrong daughters."""

    constraint: TreeConstraint
    mark: str | None

    def lines(self) -> Iterator[str]:
        if self.constraint.tier == ANY:
            # The projection would be the whole tree.
            return iter([self.brief(), f"  at: {self.places_text()}"])
        return super().lines()

    @property
    def tier(self) -> frozenset[str]:
        labels = Labels(list(set(self.item.symbols)), self.mark)
        return frozenset(compress(labels.names, labels.mask(self.constraint.tier)[1:]))


class BundleGrammar(Model[TreeViolation]):
    """Accepts the trees that violate none of its constraints.

    If its `reading` splits labels, then a new label is judged by those of its features that some
    label of the alphabet has, and is unknown only if there are none. Without an alphabet, no label
    is unknown.
    """

    saved_as, is_typed = "bundles", True
    # Whether a person typed its constraints.
    is_hypothesis = False

    def __init__(
        self,
        alphabet: Iterable[str],
        constraints: Iterable[TreeConstraint],
        reading: Reading | None = None,
        training: Training | None = None,
        label_weights: Mapping[str, float] | None = None,
        usual_sizes: str | None = None,
    ) -> None:
        super().__init__(alphabet, "trees", reading, training)
        self.label_weights, self.usual_sizes = dict(label_weights or {}), usual_sizes
        self.listed, self.mark = tuple(dict.fromkeys(constraints)), self.reading.bundle_mark

    def __repr__(self) -> str:
        return f"<grammar over trees, in features: {counted(len(self.listed), 'constraint')}>"

    @cached_property
    def features(self) -> frozenset[str]:
        return frozenset(Labels(self.alphabet, self.mark).features)

    def knows(self, symbol: str) -> bool:
        return not self.alphabet or any(map(self._knows_feature, features_of(symbol, self.mark)))

    def _knows_feature(self, feature: str) -> bool:
        implied = implied_by(feature) if self.mark else ()
        return not self.features.isdisjoint([feature, *implied])

    def constraints(self) -> Iterator[TreeConstraint]:
        return iter(self.listed)

    def schemas(self) -> Sequence[TreeConstraint]:
        return self.listed

    def tree_constraints(self) -> tuple[Sequence[TreeConstraint], str | None]:
        return self.listed, self.mark

    def display(self, bounds: Bounds) -> Any:
        return BundleDisplay(self, self.listed, {}, bounds)

    def summary(self) -> Iterator[str]:
        total = counted(len(self.listed), "constraint")
        yield ""
        if len(self.listed) > IN_SUMMARY:
            yield f"The first {IN_SUMMARY} of {total}:"
        else:
            yield f"The whole grammar ({total}):"
        yield from (f"  {constraint}" for constraint in self.listed[:IN_SUMMARY])

    def summary_fields(self) -> Fields:
        return {"constraints": len(self.listed)}

    def check_batches(
        self, items: Iterable[ItemLike], max_violations: int | None = None
    ) -> Iterator[Verdicts[TreeViolation]]:
        seen: set[str] = set()
        count = 0
        for verdicts in super().check_batches(items, max_violations):
            seen.update(verdicts.batch.symbols)
            count += len(verdicts.batch.items)
            yield verdicts
        from_files = isinstance(items, Sample)
        if self.is_hypothesis and count and (not self.alphabet or (from_files and count > 1)):
            vacuous = vacuous_on_trees(self.listed, Labels(list(seen), self.mark))
            note_vacuous(vacuous, logging.WARNING if from_files or count > 1 else logging.INFO)
        unseen = seen - self._codes.keys() if self.alphabet and self.mark else set()
        new = {feature for label in unseen for feature in features_of(label, self.mark)}
        if new := {feature for feature in new if not self._knows_feature(feature)}:
            notes.info(
                "The model never saw %s, which played no part: %s%s",
                counted(len(new), "feature"),
                spaced(sorted(new)[:_NAMED]),
                " …" * (len(new) > _NAMED),
            )

    def violation_counts(self, batch: Batch) -> Array:
        forest, schemas = Forest.of(batch, self.mark), self.schemas()
        counts = np.zeros((len(forest), len(schemas)), np.int64)
        for column, constraint in zip(counts.T, schemas, strict=True):
            np.add.at(column, forest.items[constraint.violations(forest)[:, 0]], 1)
        return counts

    def saved(self) -> tuple[Fields, Fields | None]:
        fields: Fields = {"constraints": [{"name": str(constraint)} for constraint in self.listed]}
        if self.label_weights:
            fields |= {"weights": dict(self.label_weights), "sizes": self.usual_sizes}
        return fields, None

    @classmethod
    def restored(cls, saved: Saved) -> "BundleGrammar":
        weights, sizes = dict(saved.fields.get("weights", {})), saved.fields.get("sizes")
        require(all(0 < weight < math.inf for weight in weights.values()), "weights")
        require(isinstance(sizes, str | None), "sizes")
        grammar = cls(saved.alphabet, *saved_constraints(saved), None, weights, sizes)
        grammar.is_hypothesis = not (weights or "training" in saved.fields)
        return grammar

    def _codes_for(self, batch: Batch) -> Mapping[str, int]:
        return {label: code for code, label in enumerate(filter(self.knows, batch.symbols), 1)}

    def _broken(self, forest: Forest) -> Iterator[tuple[TreeConstraint, Array]]:
        for constraint in self.listed:
            if constraint.may_apply(forest.labels) and len(rows := constraint.violations(forest)):
                yield constraint, rows

    def _faults(
        self, batch: Batch, coded: Coded, max_violations: int | None
    ) -> tuple[dict[int, list[TreeViolation]], set[int]]:
        forest, faults = Forest.of(batch, self.mark), dict[int, list[TreeViolation]]()
        with_more: set[int] = set()
        for constraint, rows in self._broken(forest):
            for number, row in zip(forest.items[rows[:, 0]].tolist(), rows.tolist(), strict=True):
                if len(found := faults.setdefault(number, [])) == max_violations:
                    with_more.add(number)
                else:
                    at = tuple(map(forest.place, row))
                    found.append(TreeViolation(constraint, at, batch.items[number], self.mark))
        return faults, with_more


def saved_constraints(saved: Saved) -> tuple[list[TreeConstraint], Reading]:
    """A constraint is saved as it is written."""
    reading = Reading.of(saved.fields["reading"])
    labels = Labels(saved.alphabet, reading.bundle_mark)
    features = labels.features if saved.alphabet else None
    names = (entry["name"] for entry in saved.fields["constraints"])
    constraints = [read_tree_constraint(name, None, features) for name in names]
    if saved.fields["version"] < 4 and "training" in saved.fields:
        constraints = [with_plain_features(constraint, labels) for constraint in constraints]
    return constraints, reading
