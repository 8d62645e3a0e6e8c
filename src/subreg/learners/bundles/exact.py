"""Every most general constraint in features, read off the path index.

A constraint holds just when its tier meets each intervener set of each pair of symbols in its
positions. With a bit for each of those sets, that is a few operations on whole numbers.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from subreg.automata.state_sets import bits
from subreg.constraints.classes import ANY_LABEL, SymbolClass, bundle_union, having, symbol_union
from subreg.constraints.conditions import Count
from subreg.constraints.constraint import Constraint, on_trees
from subreg.constraints.factors import Factor
from subreg.constraints.features import FeatureTable
from subreg.constraints.relations import Relation
from subreg.core.batches import Batch
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_CLASS_PAIRS, MAX_SISTER_CONSTRAINTS
from subreg.core.log import progress
from subreg.core.messages import Option, Sentence
from subreg.core.model import Model, Training
from subreg.core.samples import HeldSample
from subreg.grammars.listed import ListedGrammar
from subreg.index.coding import factor_parts, mask_of
from subreg.index.indexing import build_index
from subreg.index.path_index import PathIndex
from subreg.learners.bundles.label_classes import require_no_table
from subreg.matching.forests import Forest
from subreg.matching.labels import Labels
from subreg.matching.steps import Array

_DEFAULT_FEATURES = 4
# Bounds on daughters are sought for up to so many nodes times pairs of features.
_MOST_COUNTING = 5_000_000_000
# The number of constraints that hold is estimated from one pair of classes in so many.
_SAMPLING_STEP = 53

_ROBUST = Option("learner", "robust")
_FEWER_FEATURES = Sentence("Lower %s, or use %s.", Option("max_features"), _ROBUST)


class _FeatureClass(NamedTuple):
    # None for the edge.
    features: tuple[str, ...] | None
    # A bit for each code. That of the edge is the lowest.
    codes: int

    @property
    def size(self) -> int:
        return len(self.features or ())


class _FeatureBan(NamedTuple):
    first: _FeatureClass
    second: _FeatureClass
    relation: Relation
    blockers: tuple[_FeatureClass, ...]

    @property
    def blocking(self) -> int:
        codes = 0
        for blocker in self.blockers:
            codes |= blocker.codes
        return codes

    @property
    def tier(self) -> int:
        return self.first.codes | self.second.codes | self.blocking | 1

    @property
    def needed(self) -> int:
        """It implies the constraints with narrower positions whose tier has these codes.

        Where a position's own symbols block, they violate it themselves; but sisters may not.
        """
        if self.relation == "sibling":
            return self.tier
        return self.blocking & ~self.first.codes & ~self.second.codes


def learn_exactly(
    sample: HeldSample, source: Any, wanted: int | None, daughters: bool
) -> Model[Any]:
    index, words = build_index(sample.batches()), sample.kind == "words"
    symbols, mark = index.alphabet.symbols, sample.reading.bundle_mark
    if words and (daughters or not source):
        refusal = "on words, bufia needs %s, and takes no %s."
        raise InputError(Sentence(refusal, Option("features"), Option("daughters")))
    if words:
        table, codes = source.table(symbols), index.alphabet.codes
        masks = {f: mask_of(codes[s] for s in members) for f, members in table.values.items()}
    else:
        require_no_table(source)
        labels = Labels(symbols, mark)
        masks = {f: mask_of(labels.features[f]) for f in labels.nameable()}
    classes, max_features = _classes(masks, len(symbols), wanted)
    sisters = None if words else _IntervenerSets(index, classes, "sibling")
    while sisters and sisters.too_many_hold(max_features):
        if wanted or max_features == 1:
            raise LimitExceeded(
                f"with {max_features} features, over {MAX_SISTER_CONSTRAINTS:,} constraints on "
                "sisters hold, which is the limit.",
                _FEWER_FEATURES,
            )
        max_features -= 1
    classes = [candidate for candidate in classes if candidate.size <= max_features]
    bounds = []
    if daughters:
        bounds = list(_bounds(Forest.of(Batch(list(sample), "trees"), mark), classes))
    found = _IntervenerSets(index, classes, "dominance").most_general(max_features)
    found = _in_order(found + sisters.most_general(max_features) if sisters else found, classes)
    frequencies = tuple(sample.counts[symbol] for symbol in sample.alphabet)
    settings = {"max_features": max_features, **({"daughters": True} if daughters else {})}
    training = Training("bufia", settings, sample.total, frequencies)
    if words:
        constraints = (_of_words(ban, table, frozenset(symbols)) for ban in found)
        return ListedGrammar(symbols, constraints, training=training)
    return ListedGrammar(
        symbols, [*_of_trees(found, classes), *bounds], "trees", sample.reading, training
    )


def _classes(
    features: Mapping[str, int], symbols: int, wanted: int | None
) -> tuple[list[_FeatureClass], int]:
    """Each under its fewest features; and the most features in a constraint."""
    levels = [[_FeatureClass((), (2 << symbols) - 2)]]
    seen = {0, levels[0][0].codes}
    for max_features in range(1, (wanted or _DEFAULT_FEATURES) + 1):
        levels.append([])
        for wider, (feature, codes) in product(levels[-2], features.items()):
            if (shared := wider.codes & codes) not in seen and len(seen) < MAX_CLASS_PAIRS:
                seen.add(shared)
                levels[-1].append(_FeatureClass((*(wider.features or ()), feature), shared))
        sizes = list(map(len, levels))
        pairs = sum(n * sum(sizes[: max_features - size + 1]) for size, n in enumerate(sizes))
        if pairs > MAX_CLASS_PAIRS:
            if wanted:
                raise LimitExceeded(
                    f"with {max_features} features there are over {MAX_CLASS_PAIRS:,} pairs of "
                    "classes, which is the limit.",
                    _FEWER_FEATURES,
                )
            del levels[-1]
            break
    return [_FeatureClass(None, 1), *(each for level in levels for each in level)], len(levels) - 1


class _IntervenerSets:
    """The intervener sets of one relation, each a bit."""

    def __init__(self, index: PathIndex, classes: list[_FeatureClass], relation: Relation) -> None:
        rows = index.coded.rows
        left, right, sisters = factor_parts(rows["factor"])
        bounds = np.append(0, rows["size"].cumsum())
        places = np.arange(bounds[-1]) + (rows["start"] - bounds[:-1]).repeat(rows["size"])
        cells = np.ones(len(places), np.bool_), index.coded.members[places], bounds
        sets = csr_array(cells, shape=(len(rows), len(index.alphabet.symbols) + 1))
        kept = np.flatnonzero(sisters == (relation == "sibling"))
        # Small sets come first, since they leave the fewest choices of blocker.
        order = kept[np.argsort(rows["size"][kept], kind="stable")]
        self._sets, self._relation = sets[order], relation
        # The edge, which is the first class, has no sister.
        self._classes = classes[1:] if relation == "sibling" else classes
        self._singles = [position for position in self._classes if position.size == 1]
        self._missed, self._firsts, self._seconds = {}, {}, {}
        for position in self._classes:
            mask = np.zeros(sets.shape[1], np.bool_)
            mask[list(bits(position.codes))] = True
            missed = ~(self._sets @ mask)
            self._firsts[position] = _packed(missed & mask[left[order]])
            self._seconds[position] = _packed(missed & mask[right[order]])
            if position.size == 1:
                self._missed[position] = _packed(missed)
        self._meeting = cache(self._blockers_of)

    def too_many_hold(self, max_features: int) -> bool:
        """By an estimate, which is much quicker than finding them."""
        count, partners = 0, _by_room(self._classes, max_features)
        for number, first in enumerate(partners[max_features]):
            seconds = partners[max_features - first.size]
            for second in seconds[number % _SAMPLING_STEP :: _SAMPLING_STEP]:
                count += _SAMPLING_STEP * len(self._holding(first, second, max_features))
                if count > MAX_SISTER_CONSTRAINTS:
                    return True
        return False

    def most_general(self, max_features: int) -> list[_FeatureBan]:
        """Wider classes come first, so whatever implies a constraint is found before it."""
        partners = _by_room(sorted(self._classes, key=lambda c: -c.codes.bit_count()), max_features)
        classes, kept = partners[max_features], []
        wider = cache(lambda codes: [c.codes for c in classes if not codes & ~c.codes])
        # By the codes of the first position and of the second, what the kept constraints need.
        needs: dict[int, dict[int, set[int]]] = {c.codes: defaultdict(set) for c in classes}
        for number, first in enumerate(classes):
            progress.info("%d of %d classes tried", number, len(classes))
            inherited: dict[int, set[int]] = defaultdict(set)
            for codes in wider(first.codes):
                for second_codes, needed in needs[codes].items():
                    inherited[second_codes] |= needed
            for second in partners[max_features - first.size]:
                if not (holding := self._holding(first, second, max_features)):
                    continue
                implying = set[int]().union(*filter(None, map(inherited.get, wider(second.codes))))
                for found in sorted(holding, key=_fewest_blockers) if holding[1:] else holding:
                    off_tier = ~found.tier
                    if all(map(off_tier.__and__, implying)):
                        kept.append(found)
                        implying.add(needed_codes := found.needed)
                        inherited[second.codes].add(needed_codes)
                        needs[first.codes][second.codes].add(needed_codes)
        return kept

    def _holding(
        self, first: _FeatureClass, second: _FeatureClass, max_features: int
    ) -> list[_FeatureBan]:
        """With each least set of blockers."""
        unmet = self._firsts[first] & self._seconds[second]
        if not unmet:
            return [_FeatureBan(first, second, self._relation, ())]
        if not (room := max_features - first.size - second.size):
            return []
        return [
            _FeatureBan(first, second, self._relation, tuple(sorted(blockers)))
            for blockers in set(self._hitting(unmet, room))
        ]

    def _hitting(self, unmet: int, room: int) -> Iterator[frozenset[_FeatureClass]]:
        """At least each least one."""
        if not unmet:
            yield frozenset()
        for blocker in self._meeting((unmet & -unmet).bit_length() - 1) if unmet and room else ():
            yield from (
                rest | {blocker} for rest in self._hitting(unmet & self._missed[blocker], room - 1)
            )

    def _blockers_of(self, row: int) -> list[_FeatureClass]:
        start, end = self._sets.indptr[row : row + 2]
        codes = mask_of(self._sets.indices[start:end].tolist())
        return [blocker for blocker in self._singles if blocker.codes & codes]


def _packed(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _by_room(classes: list[_FeatureClass], max_features: int) -> list[list[_FeatureClass]]:
    """For each number of features, the classes that have no more."""
    return [[c for c in classes if c.size <= room] for room in range(max_features + 1)]


def _fewest_blockers(found: _FeatureBan) -> tuple[int, int, list[str]]:
    blocking = found.blocking & ~found.first.codes & ~found.second.codes
    return blocking.bit_count(), len(found.blockers), [str(c.features) for c in found.blockers]


def _in_order(constraints: list[_FeatureBan], classes: list[_FeatureClass]) -> list[_FeatureBan]:
    """Those of few features first, and then the wide ones. Those of one factor stay together."""
    ranks = {c: rank for rank, c in enumerate(sorted(classes, key=str))}
    factors = defaultdict(list)
    for found in constraints:
        factors[found[:3]].append(found)

    def order(group: list[_FeatureBan]) -> tuple[Any, ...]:
        first, second, relation, _ = group[0]
        width = first.codes.bit_count() + second.codes.bit_count()
        return -width, *_fewest_blockers(group[0])[:2], ranks[first], ranks[second], relation

    widest_first = (found for group in sorted(factors.values(), key=order) for found in group)
    return sorted(widest_first, key=lambda c: c.first.size + c.second.size + len(c.blockers))


def _of_trees(
    constraints: Iterable[_FeatureBan], classes: list[_FeatureClass]
) -> Iterator[Constraint]:
    described = {c: None if c.features is None else having(*c.features[::-1]) for c in classes}
    for found in constraints:
        first, second = described[found.first], described[found.second]
        tier = bundle_union(first, second, *map(described.__getitem__, found.blockers))
        yield on_trees(tier, (first, second), found.relation)


def _of_words(found: _FeatureBan, table: FeatureTable, symbols: frozenset[str]) -> Constraint:
    parts = [part.features for part in (found.first, found.second, *found.blockers)]
    named = [table.members(part, symbols) for part in dict.fromkeys(parts) if part is not None]
    widest = [one for one in named if not any(one < other for other in named)]
    tier = widest[0] if len(widest) == 1 else symbol_union(widest)
    positions = [None if part is None else table.members(part, tier) for part in parts[:2]]
    return Constraint(Factor.of(positions), tier)


def _bounds(forest: Forest, classes: list[_FeatureClass]) -> Iterator[Constraint]:
    """At least one, at most one or both; for any two features, on their tier and on that of all."""
    singles: list[SymbolClass] = [
        having(*single.features) for single in classes if single.features and single.size == 1
    ]
    if len(singles) ** 2 * len(forest.codes) > _MOST_COUNTING:
        raise LimitExceeded(
            "there are too many features and nodes to try every bound on daughters.",
            Sentence("Learn from fewer trees, or use %s.", _ROBUST),
        )
    for mother, daughter in product(singles, singles):
        for tier in (ANY_LABEL, bundle_union(mother, daughter)):
            on_tier = forest.on(tier)
            counts = on_tier.daughter_counts(forest.labels.mask(daughter))
            counts = counts[forest.labels.mask(mother)[on_tier.codes]]
            # That there are none is a ban, and is found as one.
            if (least := min(int(counts.min()), 1)) or counts.max() == 1:
                bounds = Count(least, 1 if counts.max() == 1 else None)
                yield on_trees(tier, (mother, daughter), condition=bounds)
