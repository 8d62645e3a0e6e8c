"""A probability for any labels on a given shape: from the root down, each label slot by slot."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from subreg.constraints.constraint import Constraint
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.items import Item
from subreg.core.model import Fields, Saved
from subreg.core.reading import Reading
from subreg.core.saved_fields import item_fields, items_from_fields, require
from subreg.matching.forests import Forest
from subreg.matching.steps import Array
from subreg.maxent.fitting import LARGEST_NUMBER
from subreg.maxent.slots import Choices, Slots


class TreeScorer:
    def __init__(
        self,
        slots: Slots,
        local: Sequence[Array],
        weights: Iterable[tuple[Constraint, float]],
        mark: str | None,
        trees: Sequence[Item] | None,
    ) -> None:
        """`local` has a table for each slot, by input and value."""
        self._slots, self._local, self._mark, self.examples = slots, local, mark, trees
        self._weights = [(slots.target(c), c, weight) for c, weight in weights]

    def scores(self, batch: Batch, coded: Coded) -> Array:
        forest, scores = Forest.of(batch, self._mark), np.zeros(len(coded))
        for slot, local in enumerate(self._local):
            choices, weights = self._choices(forest, slot)
            scores += np.add.reduceat(choices.scores(local, weights), forest.starts)
        return scores

    def violating(self, constraint: Constraint) -> list[Item]:
        """The training trees that do. Those with the least probable violations come first."""
        choices, logs, violating = self._in_training(constraint)
        nodes = np.flatnonzero(violating[np.arange(len(logs)), choices.values])
        nodes = nodes[logs[nodes, choices.values[nodes]].argsort(kind="stable")]
        trees = self.examples or ()
        return [trees[number] for number in dict.fromkeys(self._forest.items[nodes].tolist())]

    def measured(self, constraint: Constraint) -> tuple[float, float, float]:
        """Its violations: observed, expected by the local part alone, and by the whole."""
        forest, slot = self._forest, self._slots.target(constraint)
        choices, logs, violating = self._in_training(constraint)
        counts = np.array([tree.weight for tree in self.examples or ()])[forest.items]
        counts = counts * (forest.mothers >= 0)
        alone = Choices(forest, self._slots, slot)
        numbers = alone.fitted(self._local[slot], np.zeros(0), counts, 100)
        by_local, by_all = (
            float(counts @ (np.exp(each) * violating).sum(axis=1))
            for each in (alone.log_odds(*numbers)[alone.rows], logs)
        )
        return (counts @ violating[np.arange(len(logs)), choices.values]).item(), by_local, by_all

    def saved(self) -> tuple[Fields, Fields | None]:
        local = np.concatenate([table.ravel() for table in self._local])
        fields = {"slots": self._slots.features, "inputs": self._slots.inputs, "local": local}
        if self.examples is None:
            return fields, None
        return fields, {"trees": list(map(item_fields, self.examples))}

    @classmethod
    def restored(cls, saved: Saved, weights: list[tuple[Constraint, float]]) -> "TreeScorer":
        alphabet, kind, fields, examples = saved
        slots = Slots(tuple(map(tuple, fields["slots"])), tuple(fields["inputs"]))
        named = [*slots.inputs, *(feature for slot in slots.features for feature in slot)]
        require(slots.features and all(slots.features) and slots.inputs, "slots")
        require(set(map(type, named)) == {str}, "slots")
        shapes = [(len(slots.columns(n)), len(slot) + 1) for n, slot in enumerate(slots.features)]
        numbers, ends = np.array(fields["local"], float), np.cumsum(list(map(math.prod, shapes)))
        require(numbers.shape == (ends[-1],) and (abs(numbers) <= LARGEST_NUMBER).all(), "local")
        local = list(map(np.reshape, np.split(numbers, ends[:-1]), shapes))
        trees = None if examples is None else items_from_fields(examples, "trees", kind, alphabet)
        return cls(slots, local, weights, Reading.of(fields["reading"]).bundle_mark, trees)

    @cached_property
    def _forest(self) -> Forest:
        return Forest.of(Batch(self.examples or (), "trees"), self._mark)

    def _in_training(self, constraint: Constraint) -> tuple[Choices, Array, Array]:
        """By node and value of its slot: the log probability, and whether it would violate it."""
        slot = self._slots.target(constraint)
        choices, weights = self._choices(self._forest, slot)
        cases, table = choices.term(constraint)
        return choices, choices.log_odds(self._local[slot], weights)[choices.rows], table[cases]

    def _choices(self, forest: Forest, slot: int) -> tuple[Choices, Array]:
        choices, weights = Choices(forest, self._slots, slot), []
        for number, constraint, weight in self._weights:
            if number == slot:
                choices.add(constraint)
                weights.append(weight)
        return choices, np.array(weights)
