"""The search of `weighted` on trees: constraints one at a time, by gain for their description."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from subreg.constraints.bundles import attribute_of
from subreg.constraints.classes import ANY_LABEL, SymbolClass, bundle_union, having
from subreg.constraints.conditions import Agreement
from subreg.constraints.constraint import Constraint, on_trees
from subreg.constraints.dependencies import is_leading, topic_of
from subreg.constraints.relations import Relation
from subreg.constraints.scope import Scope
from subreg.core.batches import Batch
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.items import Item
from subreg.core.keywords import one_or_several
from subreg.core.limits import MAX_ROBUST_SAMPLE_SIZE, MAX_WEIGHTED_FEATURES
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.model import Training
from subreg.core.samples import HeldSample
from subreg.core.symbols import counted
from subreg.grammars.weighted import WeightedGrammar, weights_of
from subreg.grammars.weights import WeightedConstraint
from subreg.learners.bundles.label_classes import LabelClasses, described, require_no_table
from subreg.learners.bundles.pairs import Pattern
from subreg.learners.bundles.room import patterns_in
from subreg.learners.bundles.tables import KIND_LENGTH
from subreg.learners.search.greedy import LazyGreedy
from subreg.learners.search.samples import ItemKey, evenly_spaced, item_key
from subreg.learners.search.significance import poisson_gain
from subreg.learners.search.vocabulary import CHOICE
from subreg.learners.weighted import training
from subreg.matching.forests import Forest
from subreg.matching.kernels.counts import best_block
from subreg.matching.steps import EDGE, Array, numbered
from subreg.maxent.fitting import note_unconverged
from subreg.maxent.slots import Choices, Slots, disagreement
from subreg.maxent.trees import TreeScorer

# A larger treebank is searched in trees with about so many nodes. All are then counted and fitted.
SEARCHED_NODES = 40_000
# In nats. With less, it would only lengthen the listing.
_LEAST_GAIN_OF_A_CONDITION = 0.1
_ROUGH, _THOROUGH, _UTMOST = 10, 60, 2_000

# A constraint with its gain for each nat of its description, and that length.
_Found = tuple[float, float, Constraint]


def learn_weighted_trees(sample: HeldSample, options: Any) -> WeightedGrammar:
    require_no_table(options.features)
    if options.k != 2:
        raise InputError(
            "on trees, a factor of weighted has two nodes.", Sentence("Leave %s out.", Option("k"))
        )
    tiers, typed = options.tier, options.constraints
    trees = _different(sample)
    forest = Forest.of(Batch(trees, "trees"), sample.reading.bundle_mark)
    slots, counts = _slots(forest), np.array([tree.weight for tree in trees], float)
    scope = Scope(sample.alphabet, "trees", mark=sample.reading.bundle_mark)
    written = typed.read(scope, in_features=True) if typed else []
    given = [instance for constraint in written for instance in constraint.instances]
    for constraint in given:
        slots.target(constraint)
    # Or a node's label would decide whether the constraint applies to it.
    bans = [replace(ban, tier=bundle_union(ban.tier, ban.positions[1])) for ban in given]
    named: list[Any] = [scope.tier(text, in_features=True) for text in one_or_several(tiers or ())]
    number = math.ceil(len(trees) * min(1, SEARCHED_NODES / len(forest.codes)))
    kept = evenly_spaced(len(trees), number)
    fit = _Fit(Forest(forest.trees.take(kept), forest.labels), slots, counts[kept])
    for ban in bans:
        fit.add(ban)
    if named or not given:
        _TreeSearch(fit, named).run(max(1.0, counts[kept].sum() / training.ENOUGH_WORDS))
    if len(kept) < len(trees):
        bans, fit = [each.constraint for each in fit.found], _Fit(forest, slots, counts, fit.local)
        for ban in bans:
            fit.add(ban)
    frequencies = tuple(sample.counts[label] for label in sample.alphabet)
    origin = Training("weighted", {"k": 2}, sample.total, frequencies)
    found = sorted(fit.finished(), key=lambda weighted: -weighted.gain)
    local = [table.round(4) for table in fit.local]
    scorer = TreeScorer(slots, local, weights_of(found), scope.mark, trees)
    return WeightedGrammar(sample.alphabet, found, scorer, origin, sample.reading)


def _different(sample: HeldSample) -> list[Item]:
    """In an order of their own, each with its whole count."""
    trees: dict[ItemKey, Item] = {}
    for item in sample:
        key = item_key(item, sample.reading.bundle_mark)
        first = trees.get(key) or item.without_folders()._replace(weight=0)
        trees[key] = first._replace(weight=first.weight + item.weight)
    if sum(key[0] for key in trees) > MAX_ROBUST_SAMPLE_SIZE:
        raise LimitExceeded(
            f"weighted takes up to {MAX_ROBUST_SAMPLE_SIZE:,} nodes. Learn from a part."
        )
    return [trees[key] for key in sorted(trees)]


def _slots(forest: Forest) -> Slots:
    labels, counts = forest.labels, np.bincount(forest.codes)
    features = sorted(labels.written, key=lambda f: (-counts[labels.written[f]].sum(), f))
    if (rest := len(features) - MAX_WEIGHTED_FEATURES) > 0:
        if labels.mark is None:
            raise LimitExceeded(
                f"there are over {MAX_WEIGHTED_FEATURES:,} different labels, which is the limit of "
                "weighted on trees.",
                Sentence(
                    "Try %s, or bundles with %s.",
                    Option("drop_words", True),
                    Option("split_labels"),
                ),
            )
        notes.warning("The rarest %s play no part in the scores.", counted(rest, "feature"))
    return Slots.of(labels, features[:MAX_WEIGHTED_FEATURES])


class _Fit:
    """Each slot is a problem of its own, so a new constraint changes only its slot's numbers."""

    def __init__(
        self, forest: Forest, slots: Slots, counts: Array, start: Sequence[Array] = ()
    ) -> None:
        self.forest, self.slots, self.found = forest, slots, list[WeightedConstraint]()
        self.counts: Array = counts[forest.items] * (forest.mothers >= 0)
        self.choices = [Choices(forest, slots, n) for n in range(len(slots.features))]
        shapes = (
            (len(slots.columns(n)), len(values) + 1) for n, values in enumerate(slots.features)
        )
        self.local = list(start) or list(map(np.zeros, shapes))
        self._weights = [np.zeros(0) for _ in self.choices]
        # For each slot, by row and value.
        self.chances = [self._refitted(n, _THOROUGH) for n in range(len(self.choices))]

    def counted(self, ban: Constraint) -> tuple[float, float, float]:
        """Observed, expected and gain."""
        choices, chances = self.choices[slot := self.slots.target(ban)], self.chances[slot]
        cases, table = choices.term(ban)
        observed = float(self.counts @ table[cases, choices.values])
        expected = self.counts @ (chances @ table.T)[choices.rows, cases]
        gain = float(poisson_gain(observed, expected))
        return int(observed) if observed.is_integer() else observed, float(expected), gain

    def add(self, ban: Constraint) -> None:
        slot, (observed, expected, gain) = self.slots.target(ban), self.counted(ban)
        self.choices[slot].add(ban)
        weight = math.log((expected + 1) / (observed + 1))
        self._weights[slot] = np.append(self._weights[slot], weight)
        self.chances[slot] = self._refitted(slot, _ROUGH)
        figures = observed, round(expected, 3), round(gain, 3)
        self.found.append(WeightedConstraint(ban, 0, *figures, ban.tier == ANY_LABEL))

    def finished(self) -> list[WeightedConstraint]:
        for slot, choices in enumerate(self.choices):
            if len(self._weights[slot]):
                self._refitted(slot, _THOROUGH)
            if not choices.converged:
                self._refitted(slot, _UTMOST)
        if not all(choices.converged for choices in self.choices):
            note_unconverged()
        weights = [iter(of_slot.round(4).tolist()) for of_slot in self._weights]
        return [
            c._replace(weight=next(weights[self.slots.target(c.constraint)])) for c in self.found
        ]

    def _refitted(self, slot: int, rounds: int) -> Array:
        choices = self.choices[slot]
        numbers = choices.fitted(self.local[slot], self._weights[slot], self.counts, rounds)
        self.local[slot], self._weights[slot] = numbers
        return np.exp(choices.log_odds(*numbers), dtype=np.float32)


class _TreeSearch:
    """A position is any node, or has one common feature beside that which completes a violation."""

    def __init__(self, fit: _Fit, tiers: list[SymbolClass]) -> None:
        self._fit, self._tiers, self._classes = fit, tiers, LabelClasses(fit.forest)
        classes, common = self._classes, self._classes.common
        # By label class: any label, and then each common feature.
        self._literals = np.vstack(
            [np.arange(classes.size) != EDGE, classes.matrix[: len(common)]]
        ).T
        self._descriptions = [ANY_LABEL, *map(having, common)]
        self._lengths = np.append(CHOICE, classes.lengths[: len(common)] + CHOICE)
        self._slot_of = np.array([-1, *map(fit.slots.number_of, common)])
        self._length_of = dict(zip(classes.features, classes.lengths, strict=True))
        # For each slot: the features that its values give a label, and that may be named.
        self._named: list[list[str]] = [[] for _ in fit.slots.features]
        self._slots_of_features = list(map(fit.slots.number_of, classes.features))
        for feature, slot in zip(classes.features, self._slots_of_features, strict=True):
            if slot < len(self._named):
                self._named[slot].append(feature)
        patterns = patterns_in(classes, (), self._may_name)[0]
        self._patterns = [pattern for pattern in patterns if fit.slots.takes(pattern.constraint)]
        # Sisters have the same ancestors, so long-distance bans are sought by families.
        self._families, self._members = numbered(fit.forest.mothers + 1)
        cells = self._families, np.arange(len(fit.counts))
        self._by_family = csr_array((fit.counts.astype(np.float32), cells))
        self._ends = np.cumsum([len(features) for features in self._named])
        self._sums = np.zeros((2, self._ends[-1], len(self._members)), np.float32)
        self._summed: list[Array | None] = [None] * len(self._named)

    def run(self, price: float) -> None:
        def best(source: Callable[[], Iterator[_Found]]) -> tuple[float, _Found] | None:
            found = max(source(), key=lambda each: round(each[0], 3), default=None)
            return (round(found[0], 3), found) if found and found[0] > price else None

        fit, greedy = self._fit, LazyGreedy(self._sources(), best, 0)
        for _, (_, length, ban) in greedy:
            # The table that suggested it may have been a rough one.
            observed, expected, gain = fit.counted(ban)
            is_new = all(ban != weighted.constraint for weighted in fit.found)
            if observed <= expected and gain >= price * length and is_new:
                fit.add(ban)
                greedy.adopt()
        self._add_conditions()

    def _sources(self) -> Iterator[Callable[[], Iterator[_Found]]]:
        for slot, features in enumerate(self._fit.slots.features):
            for tier in (ANY_LABEL, *self._tiers):
                yield partial(self._on_tier, slot, tier)
            if attribute_of(features[0]) and not self._tiers:
                yield partial(self._distant_agreement, slot)
        for blocker in () if self._tiers else range(len(self._classes.common)):
            yield partial(self._below, blocker)
        for pattern in self._patterns:
            yield partial(self._proposed, pattern)

    def _may_name(self, relation: Relation, agreement: Agreement) -> Array:
        slots = self._fit.slots
        return np.greater.outer(slots.turns(relation, agreement), self._slots_of_features)

    def _proposed(self, pattern: Pattern) -> Iterator[_Found]:
        """An agreement as `robust` finds it, which may be of sisters or of two attributes."""
        observed, expected, gain = self._fit.counted(pattern.constraint)
        if observed < expected:
            yield gain / pattern.length, pattern.length, pattern.constraint

    def _add_conditions(self) -> None:
        """Where a subject or an object agrees at another rate, that has a weight of its own.

        Its gain would understate it, since the weight of the wider agreement then falls. The
        most reliable conditions are tried first.
        """
        fit, adopted = self._fit, {weighted.constraint for weighted in self._fit.found}
        topics = {topic_of(ban) for ban in adopted if ban.attribute and is_leading(ban)}
        for pattern in sorted(self._patterns, key=lambda each: each.violated.mean()):
            if topic_of(ban := pattern.constraint) in topics and ban not in adopted:
                observed, expected, gain = fit.counted(ban)
                if observed < expected and gain > _LEAST_GAIN_OF_A_CONDITION:
                    fit.add(ban)

    def _on_tier(self, slot: int, tier: SymbolClass) -> Iterator[_Found]:
        forest, choices = self._fit.forest, self._fit.choices[slot]
        above = forest.nearest_above(forest.labels.mask(tier))
        alike = choices.rows * self._classes.size + self._classes.of_node[above]
        rows, nodes = numbered(alike * forest.labels.size + forest.codes)
        counts = np.bincount(rows, self._fit.counts).astype(np.float32)
        mothers = self._literals[self._classes.of_node[above[nodes]]] * counts[:, None]
        chances, values = self._fit.chances[slot][choices.rows[nodes]], choices.values[nodes]
        for feature in self._named[slot]:
            giving = self._fit.slots.values_with(slot, feature)
            figures = giving[values], chances[:, giving].sum(axis=1), self._length_of[feature]
            for score, length, upper, lower in self._best(slot, nodes, mothers, *figures):
                yield score, length, _ban(tier, upper, self._with(lower, feature))
        if attribute := attribute_of(self._fit.slots.features[slot][0]):
            figures = *self._disagreeing(slot, nodes, above[nodes]), KIND_LENGTH
            for score, length, upper, lower in self._best(slot, nodes, mothers, *figures):
                yield score, length, _ban(tier, upper, lower, Agreement(attribute))

    def _distant_agreement(self, slot: int) -> Iterator[_Found]:
        forest, values = self._fit.forest, self._fit.choices[slot].values
        attribute = attribute_of(self._fit.slots.features[slot][0])
        for upper, extra in zip(self._descriptions[1:], self._lengths[1:], strict=True):
            above = forest.nearest_above(forest.labels.mask(upper))
            nodes = np.flatnonzero((values[above] > 0) & (above != forest.mothers) & (above >= 0))
            if len(nodes) and attribute_of(upper.terms[0].has[0]) != attribute:
                counts = self._fit.counts[nodes, None]
                figures = *self._disagreeing(slot, nodes, above[nodes]), KIND_LENGTH + extra
                for score, length, _, lower in self._best(slot, nodes, counts, *figures):
                    yield score, length, _ban(upper, upper, lower, Agreement(attribute))

    def _below(self, blocker: int) -> Iterator[_Found]:
        """For each slot, the best first position and value, and then what to add to the value."""
        fit, classes, (above, below, between, _) = self._fit, self._classes, self._classes.ancestry
        families = self._families[below]
        kept = ((between >> blocker & 1) == 0) & (self._members[families] == below)
        cells, shape = (
            (families[kept], classes.of_node[above[kept]]),
            (len(self._members), classes.size),
        )
        ancestors = csr_array((np.ones(kept.sum(), np.float32), cells), shape=shape)
        # Here the first position is not any label but the edge.
        literals = self._literals ^ (np.arange(len(self._descriptions)) == 0)
        reached = ancestors @ literals.astype(np.float32) > 0
        extra = self._lengths[blocker + 1]
        by_slot = np.split(self._family_sums() @ reached.astype(np.float32), self._ends, axis=1)
        for slot, (choices, features) in enumerate(zip(fit.choices, self._named, strict=True)):
            if not features:
                continue
            observed, expected = (np.ascontiguousarray(table.T) for table in by_slot[slot])
            lengths = np.array([self._length_of[feature] for feature in features])
            score, one, value = best_block(
                observed, expected, self._lengths + KIND_LENGTH + extra, lengths, 0.0
            )
            if score > 0:
                nodes, feature = np.flatnonzero(reached[:, one][self._families]), features[value]
                giving = fit.slots.values_with(slot, feature)
                chances = fit.chances[slot][:, giving].sum(axis=1)[choices.rows[nodes]]
                upper, counts = self._descriptions[one] if one else None, fit.counts[nodes, None]
                rest = self._lengths[one] + extra + lengths[value]
                figures = giving[choices.values[nodes]], chances, rest
                for score, length, _, lower in self._best(slot, nodes, counts, *figures):
                    positions = upper, self._with(lower, feature)
                    tier = bundle_union(*positions, self._descriptions[blocker + 1])
                    yield score, length, on_trees(tier, positions)

    def _family_sums(self) -> Array:
        """By named feature and family: how many have it, and how many would by the fit so far."""
        fit = self._fit
        for slot, (choices, chances) in enumerate(zip(fit.choices, fit.chances, strict=True)):
            if self._named[slot] and self._summed[slot] is not chances:
                named = [fit.slots.values_with(slot, feature) for feature in self._named[slot]]
                giving, end = np.array(named, np.float32).T, self._ends[slot]
                by_node = giving[choices.values], (chances @ giving)[choices.rows]
                self._sums[:, end - len(named) : end] = [(self._by_family @ n).T for n in by_node]
                self._summed[slot] = chances
        return self._sums

    def _disagreeing(self, slot: int, nodes: Array, mothers: Array) -> tuple[Array, Array]:
        choices = self._fit.choices[slot]
        values, wanted = choices.values[nodes], choices.values[mothers]
        table = disagreement(*[self._fit.slots.features[slot]] * 2)
        expected = (self._fit.chances[slot] @ table.T)[choices.rows[nodes], wanted]
        return table[wanted, values], expected

    def _best(
        self,
        slot: int,
        nodes: Array,
        mothers: Array,
        violating: Array,
        chances: Array,
        length: float,
    ) -> Iterator[tuple[float, float, SymbolClass, SymbolClass]]:
        """Of the `mothers`' columns and the nodes' earlier features, if any pair gains."""
        earlier = np.flatnonzero(self._slot_of < slot)
        # Most nodes have next to no chance of any one value.
        used = np.flatnonzero(violating | (chances > 1e-3))
        below = self._literals[self._classes.of_node[nodes[used]]][:, earlier].astype(np.float32)
        above = mothers[used].T.astype(np.float32)
        observed, expected = (
            (above * n[used].astype(np.float32)) @ below for n in (violating, chances)
        )
        firsts = self._lengths[: mothers.shape[1]] + KIND_LENGTH + length
        score, one, other = best_block(observed, expected, firsts, self._lengths[earlier], 0.0)
        if score > 0:
            length = firsts[one] + self._lengths[earlier[other]]
            yield score, length, self._descriptions[one], self._descriptions[earlier[other]]

    def _with(self, position: SymbolClass, feature: str) -> SymbolClass:
        features = [*position.terms[0].has, feature]
        return described([(name, True) for name in features], self._classes.features)


def _ban(
    tier: SymbolClass, upper: SymbolClass, lower: SymbolClass, agreement: Agreement | None = None
) -> Constraint:
    """The lower position joins the tier."""
    return on_trees(bundle_union(tier, lower), (upper, lower), condition=agreement)
