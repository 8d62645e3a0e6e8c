"""What `weighted` learns from trees: a probability for any labels on a given shape."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, cast

import numpy as np

from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.displays import Bounds
from subreg.core.errors import InputError
from subreg.core.items import Item, fingerprint
from subreg.core.model import Fields, Saved, Training
from subreg.core.reading import Reading
from subreg.core.saved_fields import item_fields, items_from_fields, require
from subreg.core.symbols import counted
from subreg.grammars.bundles.grammar import IN_SUMMARY, BundleGrammar, saved_constraints
from subreg.grammars.bundles.notation import read_tree_constraint
from subreg.grammars.evidence import by_rank
from subreg.grammars.vacuous import note_vacuous, vacuous_on_trees
from subreg.grammars.weights import Tendency, Weighted, WeightedDisplay, constraint_lines
from subreg.index.withheld import lack_of_examples
from subreg.matching.forests import Forest
from subreg.matching.labels import ANY, implied_by
from subreg.matching.on_forests import Ban, TreeConstraint
from subreg.matching.steps import Array
from subreg.maxent.fitting import LARGEST_NUMBER
from subreg.maxent.slots import Choices, Slots


class WeightedTrees(BundleGrammar):
    """From the root down, it predicts each label slot by slot. Only a ban makes it reject a tree.

    A tree's score is the natural log of the probability of its labels, given its shape.
    """

    saved_as, has_examples_file, is_typed = "weighted-trees", True, False
    probabilistic = True

    def __init__(
        self,
        alphabet: Iterable[str],
        slots: Slots,
        local: Sequence[Array],
        constraints: Iterable[Weighted],
        reading: Reading,
        trees: Sequence[Item] | None,
        training: Training | None = None,
    ) -> None:
        """`local` has a table for each slot, by input and value."""
        self.weighted = tuple(sorted(constraints, key=lambda own: -own.gain))
        super().__init__(alphabet, (c.schema for c in self.weighted if c.is_ban), reading, training)
        self._slots, self._local, self._trees = slots, local, trees
        self.lacks_examples = trees is None

    def __repr__(self) -> str:
        return f"<weighted grammar over trees: {counted(len(self.weighted), 'constraint')}>"

    @cached_property
    def fingerprints(self) -> frozenset[int] | None:  # type: ignore[override]
        return None if self._trees is None else frozenset(map(fingerprint, self._trees))

    @cached_property
    def features(self) -> frozenset[str]:
        written = [feature for slot in self._slots.features for feature in slot]
        return frozenset(written).union(*map(implied_by, written))

    def schemas(self) -> list[TreeConstraint]:
        return [own.schema for own in self.weighted]

    def display(self, bounds: Bounds) -> WeightedDisplay:
        return WeightedDisplay(self, self.weighted, bounds)

    def summary(self) -> Iterator[str]:
        yield ""
        total = counted(len(self.weighted), "constraint")
        yield f"It has {total} beyond its local part." + " The strongest:" * bool(self.weighted)
        for rank, own in enumerate(self.weighted[:IN_SUMMARY], 1):
            yield from constraint_lines(rank, own)

    def summary_fields(self) -> Fields:
        distant = sum(not own.local for own in self.weighted)
        return {"constraints": len(self.weighted), "long_distance": distant}

    def explain(self, constraint: Any, limit: int | None) -> Tendency:
        """The least probable violations come first. A constraint may be given by its rank."""
        if str(constraint).strip().lower() == "all":
            raise InputError(
                "`all` is for a model of robust. Here, give a constraint or its number."
            )
        own = by_rank(constraint, self.weighted)
        ban = own.schema if own else read_tree_constraint(str(constraint), None, self.features)
        own = next((listed for listed in self.weighted if listed.schema == ban), None)
        if self._trees is None:
            if own is None:
                raise lack_of_examples()
            return Tendency(ban, own.observed, own.expected, own, None, (), None)
        forest = Forest.of(Batch(self._trees, "trees"), self.mark)
        note_vacuous(vacuous_on_trees([ban], forest.labels))
        number = self._slots.target(ban)[0]
        choices, weights = self._choices(forest, number)
        cases, table = choices.term(cast(Ban, ban))
        logs = choices.log_odds(self._local[number], weights)[choices.rows]
        broken = np.flatnonzero(table[cases, choices.values])
        broken = broken[logs[broken, choices.values[broken]].argsort(kind="stable")]
        trees = [self._trees[n] for n in dict.fromkeys(forest.items[broken].tolist())]
        verdicts = BundleGrammar((), [ban], self.reading).check(trees[:limit], 1)
        shown = tuple(fault for verdict in verdicts for fault in verdict.violations)
        if own:
            return Tendency(ban, own.observed, own.expected, own, None, shown, len(trees))
        counts = np.array([tree.weight for tree in self._trees])[forest.items]
        alone = Choices(forest, self._slots, number)
        counts = counts * (forest.mothers >= 0)
        local, none = alone.fitted(self._local[number], np.zeros(0), counts, 100)
        by_local, by_all = (
            float(counts @ (np.exp(own) * table[cases]).sum(axis=1))
            for own in (alone.log_odds(local, none)[alone.rows], logs)
        )
        return Tendency(ban, counts[broken].sum().item(), by_local, None, by_all, shown, len(trees))

    def saved(self) -> tuple[Fields, Fields | None]:
        fields = {
            "slots": self._slots.features,
            "inputs": self._slots.inputs,
            "local": np.concatenate([table.ravel() for table in self._local]),
            "constraints": [{"name": own.name} | own.figures() for own in self.weighted],
        }
        return fields, None if self._trees is None else {
            "trees": list(map(item_fields, self._trees))
        }

    @classmethod
    def restored(cls, saved: Saved) -> "WeightedTrees":
        alphabet, kind, fields, examples = saved
        slots = Slots(tuple(map(tuple, fields["slots"])), tuple(fields["inputs"]))
        named = [*slots.inputs, *(feature for slot in slots.features for feature in slot)]
        require(slots.features and all(slots.features) and slots.inputs, "slots")
        require(set(map(type, named)) == {str}, "slots")
        shapes = [(len(slots.columns(n)), len(own) + 1) for n, own in enumerate(slots.features)]
        numbers, ends = np.array(fields["local"], float), np.cumsum(list(map(math.prod, shapes)))
        require(numbers.shape == (ends[-1],) and (abs(numbers) <= LARGEST_NUMBER).all(), "local")
        local = [
            own.reshape(shape)
            for own, shape in zip(np.split(numbers, ends[:-1]), shapes, strict=True)
        ]
        (bans, reading), constraints = saved_constraints(saved), []
        for ban, entry in zip(bans, fields["constraints"], strict=True):
            weight, observed, expected, gain = figures = [entry[n] for n in Weighted._fields[1:-1]]
            require(
                all(map(math.isfinite, figures)) and abs(weight) <= LARGEST_NUMBER, "constraints"
            )
            slots.target(ban)
            constraints.append(Weighted(ban, weight, observed, expected, gain, ban.tier == ANY))
        trees = None if examples is None else items_from_fields(examples, "trees", kind, alphabet)
        return cls(alphabet, slots, local, constraints, reading, trees)

    def _choices(self, forest: Forest, slot: int) -> tuple[Choices, Array]:
        choices = Choices(forest, self._slots, slot)
        constraints = [own for own in self.weighted if self._slots.target(own.schema)[0] == slot]
        for own in constraints:
            choices.add(own.schema)
        return choices, np.array([own.weight for own in constraints])

    def _grades(self, batch: Batch, coded: Coded) -> dict[int, float]:
        forest, scores = Forest.of(batch, self.mark), np.zeros(len(coded))
        for slot, local in enumerate(self._local):
            choices, weights = self._choices(forest, slot)
            scores += np.add.reduceat(choices.scores(local, weights), forest.starts)
        return dict(enumerate(scores.tolist()))
