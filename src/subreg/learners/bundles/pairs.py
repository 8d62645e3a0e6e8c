"""Candidates for agreement and word order, each with the conditions under which it holds.

A pattern is about a *role*: a relation in a treebank, and else a common feature. The node with
that role agrees with its mother or with a sister of another role, or it keeps to one side.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from subreg.constraints.bundles import attribute_of, bare_values
from subreg.constraints.classes import Description, SymbolClass, bundles, having
from subreg.constraints.conditions import Agreement, Guard
from subreg.constraints.constraint import Constraint, on_trees
from subreg.constraints.dependencies import (
    AUXILIARY,
    LEFT,
    OBJECT,
    OF_AUXILIARIES,
    PUNCTUATION,
    RIGHT,
    SIDES,
    SUBJECT,
    is_relation,
)
from subreg.constraints.relations import Relation
from subreg.core.reading import SIDE
from subreg.learners.bundles.label_classes import LabelClasses, described
from subreg.learners.bundles.splits import Splitter, Subset
from subreg.learners.bundles.tables import KIND_LENGTH
from subreg.learners.search.significance import SIGNIFICANCE, log_p_value
from subreg.learners.search.vocabulary import CHOICE
from subreg.matching.labels import Values
from subreg.matching.steps import EDGE, Array

# The search pairs a node with so many of the sisters on each side of it.
SISTER_REACH = 16
# A tendency has at most this share of the violations that chance would give it. For word order,
# that is Dryer's dominant order, which is twice as common as the other.
AGREEMENT_SHARE, ORDER_SHARE = 1 / 3, 2 / 3
# A linguist looks for these in any language, so their roles take next to nothing to name.
_LOOKED_FOR = (("", SUBJECT), (SUBJECT, AUXILIARY), ("", OBJECT), (OBJECT, AUXILIARY))

# For an agreement in a relation: by place and feature, whether it may be a condition.
MayName = Callable[[Relation, Agreement], Array]


class Pattern(NamedTuple):
    constraint: Constraint
    # The pairs of nodes that it speaks of, and whether each violates it.
    pairs: Array
    violated: Array
    # Violations by chance, and its description in nats.
    expected: float
    length: float

    @property
    def most_violations(self) -> float:
        """With more, it would be no tendency."""
        return self.expected * (AGREEMENT_SHARE if self.constraint.attribute else ORDER_SHARE)


def is_significant(observed: float, expected: float, length: float) -> bool:
    return log_p_value(observed, expected, length) < math.log(SIGNIFICANCE)


class _Topic(NamedTuple):
    """What all the patterns of one decision tree are about."""

    relation: Relation
    # That of each node; "" for any.
    roles: tuple[str, str]
    agreement: Agreement | None
    length: float
    # As places on the tier.
    pairs: Array


class PairSearch:
    def __init__(
        self, classes: LabelClasses, tier: SymbolClass, may_name: MayName | None = None
    ) -> None:
        """Given `may_name`, a pattern names only the features that it allows, and has no guard."""
        self._classes, self._tier, self._may_name = classes, tier, may_name
        self._labels, self._projection = classes.forest.labels, classes.forest.on(tier)
        self._roles = _roles(classes)
        self._guards = [role for role in self._roles if role not in ("", PUNCTUATION)]
        # By node of the tier: its features, and then the roles that its daughters have.
        features = csr_array(classes.matrix.T)[classes.of_code[self._projection.codes]]
        daughters = [self._projection.daughter_counts(self._mask(role)) for role in self._guards]
        had = np.array(daughters, np.bool_).reshape(len(daughters), features.shape[0]).T
        self._traits = csr_array(hstack([features, csr_array(had)]), dtype=np.float32)
        guard_length = math.log(len(self._guards) or 1) + 2 * CHOICE
        self._lengths = np.append(classes.lengths, [guard_length] * len(self._guards)) + CHOICE
        self._attributes = [*map(attribute_of, classes.features), *[""] * len(self._guards)]

    def agreements(self) -> Iterator[Pattern]:
        """By chance, the values that the pairs have are paired anew."""
        agreements, codes = list(_comparable(self._classes)), self._projection.codes
        related: dict[Relation, Array] = {
            "dominance": self._daughters(),
            "sisterhood": self._sisters(),
        }
        for (relation, pairs), agreement in product(related.items(), agreements):
            values, numbers = self._labels.compared((agreement.attribute, agreement.other))
            valued = pairs[numbers[[0, 1], codes[pairs]].all(axis=1)]
            for topic in self._topics(relation, agreement, len(agreements), valued):
                by_place = numbers[[0, 1], codes[topic.pairs]].T
                if values.chance_disagreements(*by_place) > topic.length:
                    yield from self._agreeing(topic, values, by_place)

    def orders(self) -> Iterator[Pattern]:
        """By chance, a word is as likely to follow its head as to precede it."""
        pairs, codes = self._daughters(), self._projection.codes
        sided = pairs[(self._mask(LEFT) | self._mask(RIGHT))[codes[pairs[:, 1]]]]
        for topic in self._topics("dominance", None, 2, sided):
            follows = self._mask(RIGHT)[codes[topic.pairs[:, 1]]]
            splitter = self._splitter(topic, follows)
            for subset in splitter.subsets():
                side = LEFT if follows[subset.cases].mean() > 0.5 else RIGHT
                violated = follows == (side == RIGHT)
                yield from self._strong(topic, splitter, subset, violated, _half, side)

    def _agreeing(self, topic: _Topic, values: Values, numbers: Array) -> Iterator[Pattern]:
        """`numbers` are those of the values, by place and pair.

        In many languages a plural subject need not agree, so each value of one is also tried alone.
        """
        assert topic.agreement
        violated = values.disagree(*numbers)
        splitter = self._splitter(topic, violated)
        place = int(topic.relation == "dominance")
        attribute = topic.agreement.other if place else topic.agreement.attribute
        of_values = [
            (place * len(self._attributes) + number, True)
            for number, name in enumerate(self._attributes)
            if name == attribute and topic.roles[place] == SUBJECT
        ]

        def chance(subset: Subset) -> float:
            wider = splitter.subset(test for test in subset.tests if test not in of_values)
            one, other = numbers[place][subset.cases], numbers[1 - place][wider.cases]
            return values.chance_disagreements(one, other)

        for subset in chain(splitter.subsets(), *map(splitter.subsets, of_values)):
            yield from self._strong(topic, splitter, subset, violated, chance)

    def _mask(self, role: str) -> Array:
        return self._labels.mask(having(role) if role else having())

    def _daughters(self) -> Array:
        """Each with its mother, as places on the tier."""
        mothers, codes = self._projection.mothers, self._projection.codes
        daughters = np.flatnonzero((mothers >= 0) & (codes[mothers] != EDGE))
        return np.column_stack([mothers[daughters], daughters])

    def _sisters(self) -> Array:
        """Each two in both orders."""
        previous, found = self._projection.left_sisters(), []
        right = left = np.arange(len(previous))
        for _ in range(SISTER_REACH):
            right, left = right[previous[left] >= 0], previous[left][previous[left] >= 0]
            found += [np.column_stack([left, right]), np.column_stack([right, left])]
        return np.concatenate(found)

    def _topics(
        self, relation: Relation, agreement: Agreement | None, choices: int, pairs: Array
    ) -> Iterator[_Topic]:
        """Those that enough of the pairs bear on."""
        firsts, seconds = [""], self._roles
        if relation == "sisterhood":
            if self._classes.is_treebank:
                seconds = [role for role in seconds if role not in OF_AUXILIARIES] + [AUXILIARY]
            firsts = seconds
        shortest = KIND_LENGTH + math.log(choices)
        usual = shortest + math.log(max(len(firsts) * len(seconds), 1))
        codes = self._projection.codes[pairs]
        for number, first in enumerate(firsts):
            with_first = np.flatnonzero(self._mask(first)[codes[:, 0]])
            second_codes = codes[with_first, 1]
            for second in seconds[number:] if len(with_first) > shortest else ():
                length = shortest + CHOICE if (first, second) in _LOOKED_FOR else usual
                if len(among := with_first[self._mask(second)[second_codes]]) > length:
                    yield _Topic(relation, (first, second), agreement, length, pairs[among])

    def _splitter(self, topic: _Topic, outcomes: Array) -> Splitter:
        """What a pattern predicts is not among its conditions, nor is the side of a mother."""
        agreement = topic.agreement
        predicted = {agreement.attribute, agreement.other} if agreement else {SIDE}
        barred = [predicted | {SIDE} if topic.relation == "dominance" else predicted, predicted]
        allowed = [[name not in of_node for name in self._attributes] for of_node in barred]
        lengths = np.where(allowed, self._lengths, np.inf)
        if self._may_name and agreement:
            of_features = lengths[:, : len(self._classes.features)]
            of_features[~self._may_name(topic.relation, agreement)] = np.inf
        traits = csr_array(hstack([self._traits[nodes] for nodes in topic.pairs.T]))
        trees = self._classes.forest.items[self._projection.nodes[topic.pairs[:, 0]]]
        return Splitter(traits, lengths.ravel(), outcomes, trees)

    def _strong(
        self,
        topic: _Topic,
        splitter: Splitter,
        subset: Subset,
        violated: Array,
        chance: Callable[[Subset], float],
        side: str = "",
    ) -> Iterator[Pattern]:
        """The pattern in this subset, if it is a tendency at least, and significant."""
        share = ORDER_SHARE if side else AGREEMENT_SHARE
        if violated[subset.cases].sum() > share * chance(subset):
            return
        tests, cases = subset = splitter.pruned(subset, wanted=side == LEFT)
        observed, expected = int(violated[cases].sum()), chance(subset)
        if self._may_name:
            # A guard has still helped to find the other conditions.
            features = len(self._classes.features)
            tests = tuple(test for test in tests if test[0] % len(self._lengths) < features)
        length = topic.length + sum(self._lengths[t % len(self._lengths)] for t, _ in tests)
        if observed <= share * expected and is_significant(observed, expected, length):
            nodes = self._projection.nodes[topic.pairs[cases]]
            yield Pattern(self._ban(topic, tests, side), nodes, violated[cases], expected, length)

    def _ban(self, topic: _Topic, tests: Sequence[tuple[int, bool]], side: str) -> Constraint:
        features, guards = self._classes.features, []
        literals: list[list[tuple[str, bool]]] = [[], []]
        for trait, had in sorted(tests):
            place, number = divmod(trait, len(self._lengths))
            if number >= len(features):
                guards.append(Guard(place, having(self._guards[number - len(features)]), had))
            elif features[number] in SIDES and not had:
                literals[place].append((LEFT if features[number] == RIGHT else RIGHT, True))
            else:
                literals[place].append((features[number], had))
        positions = [
            _position(role, described(named, features).terms[0], last)
            for role, named, last in zip(topic.roles, literals, ("", side), strict=True)
        ]
        return on_trees(self._tier, positions, topic.relation, topic.agreement, guards)


def _position(role: str, conditions: Description, side: str) -> SymbolClass:
    """A subtype, such as `nsubj:pass`, stands in place of its relation."""
    subtyped = any(feature.startswith(role + ":") for feature in conditions.has)
    has = ("" if subtyped else role, *conditions.has, side)
    return bundles(Description(tuple(filter(None, has)), conditions.lacks))


def _roles(classes: LabelClasses) -> list[str]:
    """The commonest first."""
    labels, counts = classes.forest.labels, np.bincount(classes.forest.codes)
    if not classes.is_treebank:
        return ["", *(f for f in classes.common if not attribute_of(f))]
    counts = np.pad(counts, (0, labels.size - len(counts)))
    relations = filter(is_relation, labels.features)
    return sorted(relations, key=lambda name: (-counts[labels.features[name]].sum(), name))


def _comparable(classes: LabelClasses) -> Iterator[Agreement]:
    """Each two attributes that share several values, as `Number` and `Number[abs]` do."""
    values: dict[str, set[str]] = {name: set() for name in classes.attributes if name != SIDE}
    for feature in classes.forest.labels.written:
        values.get(attribute_of(feature), set()).update(bare_values(feature))
    for first, second in product(values, repeat=2):
        if len(values[first] & values[second]) > 1:
            yield Agreement(first, second)


def _half(subset: Subset) -> float:
    return int(np.count_nonzero(subset.cases)) / 2
