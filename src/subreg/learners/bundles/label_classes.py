"""The features that a search may name, and the classes of labels that those tell apart."""

from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from subreg.constraints.bundles import attribute_of
from subreg.constraints.classes import Description, SymbolClass, bundles, having
from subreg.constraints.dependencies import SIDES
from subreg.core.errors import InputError
from subreg.core.messages import Option, Sentence
from subreg.core.reading import SIDE
from subreg.learners.search.vocabulary import CHOICE
from subreg.matching.forests import Forest
from subreg.matching.labels import Labels, Values
from subreg.matching.steps import EDGE, Array, different_rows

# Tables have a cell for each two label classes. Rare features are left out until they fit.
MAX_LABEL_CLASSES, MAX_FEATURES = 2_048, 400
# So many of the commonest features may block, or be counted. They fit in the bits of one number.
MOST_COMMON = 62
# A long-distance constraint is looked for among so many of a node's ancestors.
REACH = 32
# The most features in the description of a position.
MAX_LITERALS = 3


class Literals(NamedTuple):
    """What a description is made of, such as a feature or its lack, over one axis of a table."""

    matrix: Array
    lengths: Array
    meanings: list[Any]
    max_literals: int = MAX_LITERALS

    def on(self, cells: Array) -> "Literals":
        """Over these cells alone, less those that say nothing there."""
        matrix = self.matrix[:, cells]
        return self._replace(matrix=matrix).only(matrix.any(axis=1) & ~matrix.all(axis=1))

    def only(self, kept: Any) -> "Literals":
        rows = np.flatnonzero(kept)
        return Literals(
            self.matrix[rows],
            self.lengths[rows],
            [self.meanings[n] for n in rows],
            self.max_literals,
        )


class Ancestry(NamedTuple):
    """Each node with each of its ancestors, and a bit for each common feature between the two."""

    above: Array
    below: Array
    between: Array
    adjacent: Array


class LabelClasses:
    def __init__(
        self, forest: Forest, most: float = MAX_LABEL_CLASSES, for_selection: bool = False
    ) -> None:
        """There are at `most` so many. Selection is by category first, and never by side."""
        self.forest, labels = forest, forest.labels
        self.is_treebank = is_treebank(labels)
        by_label = np.bincount(forest.codes, minlength=labels.size)
        counts = {f: int(by_label[labels.features[f]].sum()) for f in labels.nameable()}
        features = sorted(filter(counts.get, counts), key=lambda f: (-counts[f], f))[:MAX_FEATURES]
        if for_selection:
            features = [feature for feature in features if attribute_of(feature) != SIDE]
            features.sort(key=lambda feature: bool(attribute_of(feature)))
        while True:
            # The first column sets the edge apart from labels that have none of the features.
            table = np.column_stack(
                [labels.mask(position) for position in [None, *map(having, features)]]
            )
            rows, self.of_code = different_rows(table ^ (np.arange(table.shape[1]) == 0))
            if len(rows) <= most:
                break
            features = features[: len(features) * 9 // 10]
        # The side of its head says where a word stands, not what it is, so it is not common.
        order = np.argsort([attribute_of(feature) == SIDE for feature in features], kind="stable")
        self.features = features = [features[number] for number in order]
        # By feature and label class. Class 0 is the edge.
        self.matrix: Array = rows[:, 1 + order].T
        self.size = len(rows)
        self.of_node: Array = self.of_code[forest.codes]
        self.counts = np.bincount(self.of_node, minlength=self.size)
        self.counts[EDGE] = 0
        self.common = [f for f in features if attribute_of(f) != SIDE][:MOST_COMMON]
        self._examples = np.unique(self.of_code, return_index=True)[1]
        # A feature is likelier to be named the more labels have it, and above all if it is no word.
        self._spread = np.array([len(labels.features[feature]) for feature in features])
        shared = self._spread > 1
        odds = self._spread / self._spread.sum() + shared / max(shared.sum(), 1)
        self.lengths: Array = np.log(odds.sum() / odds) + CHOICE
        self._values: dict[str, Values] = {}

    def mask(self, labels: frozenset[Any] | None) -> Array:
        """By label class."""
        return self.forest.labels.mask(labels)[self._examples]

    def values(self, attribute: str) -> Values:
        """By label class."""
        if attribute not in self._values:
            rows = [n for n, name in enumerate(self.features) if attribute_of(name) == attribute]
            names = [self.features[row] for row in rows]
            had = [list(compress(names, column)) for column in self.matrix[rows].T.tolist()]
            self._values[attribute] = Values(had)
        return self._values[attribute]

    def chance_of_agreeing(self, attribute: str) -> Array:
        """By the number of some values: the chance that they agree with those of a random node."""
        values = self.values(attribute)
        counts = np.bincount(values.numbers, self.counts * (values.numbers > 0))
        return np.asarray(values.agreeing(counts) / max(counts.sum(), 1e-9))

    @cached_property
    def attributes(self) -> list[str]:
        """Those that have several values."""
        names = [name for name in map(attribute_of, self.features) if name]
        return [name for name in dict.fromkeys(names) if names.count(name) > 1]

    @cached_property
    def categories(self) -> Array:
        """By label class, a number that is the same for those that differ only in their word."""
        shared = np.vstack([np.arange(self.size) == EDGE, self.matrix[self._spread > 1]])
        return different_rows(shared.T)[1]

    def literals(self, without: str = "", negated: bool = True) -> Literals:
        """Each as a feature and whether it is had. A lack costs more to name."""
        found = Literals(
            np.vstack([self.matrix, ~self.matrix]).astype(np.float32),
            np.append(self.lengths, self.lengths + 2 * CHOICE) + CHOICE / 2,
            [(feature, had) for had in (True, False) for feature in self.features],
        )
        left_out = {f for f in self.features if without and attribute_of(f) == without}
        return found.only([(had or negated) and f not in left_out for f, had in found.meanings])

    @cached_property
    def ancestry(self) -> Ancestry:
        mothers = self.forest.mothers
        powers = np.left_shift(1, np.arange(len(self.common), dtype=np.int64))
        bits = (powers @ self.matrix[: len(powers)])[self.of_node]
        below = np.flatnonzero(mothers >= 0)
        above, between, levels = mothers[below], np.zeros(len(below), np.int64), list[Any]()
        while len(below) and len(levels) < REACH:
            levels.append((above, below, between, np.full(len(below), not levels)))
            more = mothers[above] >= 0
            above, below, between = mothers[above][more], below[more], (between | bits[above])[more]
        return Ancestry(*map(np.concatenate, zip(*levels, strict=True)))


def is_treebank(labels: Labels) -> bool:
    """Whether they are words of dependency trees, each with the side of its head."""
    return any(side in labels.written for side in SIDES)


def described(meanings: list[tuple[str, bool]], order: list[str]) -> SymbolClass:
    """Values of attributes come last; other features are in the `order` of their frequency."""
    ordered = sorted(
        meanings, key=lambda literal: (bool(attribute_of(literal[0])), order.index(literal[0]))
    )
    has, lacks = (tuple(f for f, had in ordered if had == wanted) for wanted in (True, False))
    return bundles(Description(has, lacks))


def require_no_table(features: object) -> None:
    if features:
        raise InputError(
            "the features of a tree come from its labels.",
            Sentence("Leave out %s.", Option("features")),
            Sentence(
                "To read labels as bundles of features, use %s, or %s for CoNLL-U.",
                Option("split_labels"),
                Option("label"),
            ),
        )
