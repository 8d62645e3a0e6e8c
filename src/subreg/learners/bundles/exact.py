"""Every most general constraint in features, read off the path index.

A constraint holds just when its tier meets each intervener set of each pair of symbols in its
positions. With a bit for each of those sets, that is a few operations on whole numbers.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from subreg.automata.state_sets import bits
from subreg.core.batches import Batch
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_CLASS_PAIRS
from subreg.core.log import progress
from subreg.core.model import Model, Training
from subreg.core.samples import HeldSample
from subreg.learners.bundles.distant import union
from subreg.learners.bundles.kinds import require_no_table
from subreg.tiers.bundles.constraints import Ban, Count
from subreg.tiers.bundles.forests import Forest
from subreg.tiers.bundles.grammar import BundleGrammar
from subreg.tiers.bundles.labels import ANY, Class, Labels, features_of, having
from subreg.tiers.constraints import Constraint
from subreg.tiers.factors import Factor, Relation
from subreg.tiers.features import FeatureTable, class_union
from subreg.tiers.grammars.from_constraints import ListedGrammar
from subreg.tiers.index.indexing import build_index
from subreg.tiers.index.path_index import PathIndex
from subreg.tiers.weighted.steps import Array

_DEFAULT_FEATURES = 4
# Bounds on daughters are sought for up to so many nodes times pairs of features.
_MOST_COUNTING = 5_000_000_000


class _Class(NamedTuple):
    # None for the edge.
    features: tuple[str, ...] | None
    # A bit for each code. That of the edge is the lowest.
    codes: int

    @property
    def size(self) -> int:
        return len(self.features or ())


class _Found(NamedTuple):
    first: _Class
    second: _Class
    relation: Relation
    blockers: tuple[_Class, ...]

    @property
    def blocking(self) -> int:
        codes = 0
        for own in self.blockers:
            codes |= own.codes
        return codes

    @property
    def tier(self) -> int:
        return self.first.codes | self.second.codes | self.blocking | 1


def learn_exactly(sample: HeldSample, source: Any, most: int | None, daughters: bool) -> Model[Any]:
    index, words = build_index(sample.batches()), sample.kind == "words"
    symbols, mark = index.alphabet.symbols, sample.reading.bundle_mark
    if words and (daughters or not source):
        raise InputError("on words, bufia needs --features, and takes no --daughters.")
    if words:
        table = source.table(symbols)
        having_each = {f: [index.alphabet.codes[s] for s in own] for f, own in table.values.items()}
    else:
        require_no_table(source)
        labels = Labels(symbols, mark)
        # Of features that just the same labels have, the last is least likely to be a word.
        having_each = {f: labels.features[f] for s in symbols for f in features_of(s, mark)[::-1]}
    classes, most = _classes(
        {f: sum(1 << c for c in own) for f, own in having_each.items()}, len(symbols), most
    )
    found = _most_general(_holding(index, classes, most), classes)
    frequencies = tuple(sample.counts[symbol] for symbol in sample.alphabet)
    settings = {"max_features": most, **({"daughters": True} if daughters else {})}
    training = Training("bufia", settings, sample.total, frequencies)
    if words:
        constraints = (_of_words(own, table, frozenset(symbols)) for own in found)
        return ListedGrammar(symbols, constraints, training=training)
    bounds = _bounds(Forest.of(Batch(list(sample), "trees"), mark), classes) if daughters else ()
    return BundleGrammar(symbols, [*map(_of_trees, found), *bounds], sample.reading, training)


def _classes(
    features: Mapping[str, int], symbols: int, wanted: int | None
) -> tuple[list[_Class], int]:
    """Each under its fewest features; and the most features in a constraint."""
    levels = [[_Class((), (2 << symbols) - 2)]]
    seen = {0, levels[0][0].codes}
    for most in range(1, (wanted or _DEFAULT_FEATURES) + 1):
        levels.append([])
        for own, (feature, codes) in product(levels[-2], features.items()):
            if own.codes & codes not in seen and len(seen) < MAX_CLASS_PAIRS:
                seen.add(own.codes & codes)
                levels[-1].append(_Class((*(own.features or ()), feature), own.codes & codes))
        sizes = list(map(len, levels))
        if sum(n * sum(sizes[: most - size + 1]) for size, n in enumerate(sizes)) > MAX_CLASS_PAIRS:
            if wanted:
                raise LimitExceeded(
                    f"with {most} features there are over {MAX_CLASS_PAIRS:,} pairs of classes, "
                    "which is the limit. Lower --max-features, or use --learner robust."
                )
            del levels[-1]
            break
    return [_Class(None, 1), *(own for level in levels for own in level)], len(levels) - 1


def _holding(index: PathIndex, classes: list[_Class], most: int) -> Iterator[_Found]:
    """With each least set of blockers."""
    rows, size = index.coded.rows, len(index.alphabet.symbols) + 1
    numbers, which = np.unique(rows["factor"], return_inverse=True)
    factors = list(map(index.factor, numbers.tolist()))
    ends = np.array([[index.alphabet.codes.get(p, 0) for p in f.positions] for f in factors])[which]  # type: ignore[arg-type]
    sisters = np.array([factor.relation == "sibling" for factor in factors])[which]
    places = np.arange(rows["size"].sum()) + (
        rows["start"] + rows["size"] - rows["size"].cumsum()
    ).repeat(rows["size"])
    cells = (
        np.ones(len(places), np.bool_),
        index.coded.members[places],
        np.append(0, rows["size"].cumsum()),
    )
    sets = csr_array(cells, shape=(len(rows), size))
    relations: list[Relation] = ["dominance", "sibling"]
    for relation in relations[: 1 + (index.kind == "trees")]:
        kept = np.flatnonzero(sisters == (relation == "sibling"))
        own = classes[relation == "sibling" :]
        yield from _Sets(ends[kept], sets[kept], own).holding(relation, most)


class _Sets:
    """The intervener sets of one relation, each a bit."""

    def __init__(self, ends: Array, sets: csr_array, classes: list[_Class]) -> None:
        # Small sets come first, since they leave the fewest choices of blocker.
        order = np.argsort(np.diff(sets.indptr), kind="stable")
        ends, self._sets, self._classes = ends[order], sets[order], classes
        self._singles = [own for own in classes if own.size == 1]
        self._missed, self._firsts, self._seconds = {}, {}, {}
        for own in classes:
            mask = np.zeros(sets.shape[1], np.bool_)
            mask[list(bits(own.codes))] = True
            missed = ~(self._sets @ mask)
            self._firsts[own], self._seconds[own] = (
                _packed(missed & mask[codes]) for codes in ends.T
            )
            if own.size == 1:
                self._missed[own] = _packed(missed)
        self._meeting = cache(self._blockers_of)

    def holding(self, relation: Relation, most: int) -> Iterator[_Found]:
        for number, first in enumerate(self._classes):
            progress.info("%d of %d classes tried", number, len(self._classes))
            for second in self._classes:
                if (room := most - first.size - second.size) < 0:
                    break
                unmet = self._firsts[first] & self._seconds[second]
                if room or not unmet:
                    for blockers in set(self._hitting(unmet, room)):
                        yield _Found(first, second, relation, tuple(sorted(blockers)))

    def _hitting(self, unmet: int, room: int) -> Iterator[frozenset[_Class]]:
        """At least each least one."""
        if not unmet:
            yield frozenset()
        for own in self._meeting((unmet & -unmet).bit_length() - 1) if unmet and room else ():
            yield from (rest | {own} for rest in self._hitting(unmet & self._missed[own], room - 1))

    def _blockers_of(self, row: int) -> list[_Class]:
        start, end = self._sets.indptr[row : row + 2]
        codes = sum(1 << code for code in self._sets.indices[start:end].tolist())
        return [own for own in self._singles if own.codes & codes]


def _packed(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _most_general(found: Iterator[_Found], classes: list[_Class]) -> list[_Found]:
    """One implies another if its positions are wider and it has no more blockers.

    Where a position's own symbols block, they violate it themselves; but for siblings they may not.
    """

    @cache
    def wider(own: int) -> list[int]:
        return [other.codes for other in classes if not own & ~other.codes]

    def order(own: _Found) -> Any:
        first, second = own.first.codes, own.second.codes
        blocking = (own.blocking & ~first & ~second).bit_count()
        return -first.bit_count() - second.bit_count(), blocking, len(own.blockers), str(own)

    kept: dict[tuple[int, int, str], list[_Found]] = {}
    for own in sorted(found, key=order):
        pairs = product(wider(own.first.codes), wider(own.second.codes))
        others = (other for pair in pairs for other in kept.get((*pair, own.relation), ()))
        if not any(_implies(other, own) for other in others):
            kept.setdefault((own.first.codes, own.second.codes, own.relation), []).append(own)
    constraints = [own for group in kept.values() for own in group]
    return sorted(constraints, key=lambda c: c.first.size + c.second.size + len(c.blockers))


def _implies(one: _Found, other: _Found) -> bool:
    harmless = 0 if one.relation == "sibling" else one.first.codes | one.second.codes
    return not one.tier & ~other.tier & ~harmless


def _of_trees(found: _Found) -> Ban:
    first, second, *blockers = (
        () if own.features is None else having(*own.features[::-1])
        for own in (found.first, found.second, *found.blockers)
    )
    return Ban(union(first, second, *blockers), (first, second), (found.relation,))


def _of_words(found: _Found, table: FeatureTable, symbols: frozenset[str]) -> Constraint:
    parts = [own.features for own in (found.first, found.second, *found.blockers)]
    named = [table.members(own, symbols) for own in dict.fromkeys(parts) if own is not None]
    widest = [own for own in named if not any(own < other for other in named)]
    tier = widest[0] if len(widest) == 1 else class_union(widest)
    return Constraint(
        Factor.of(None if own is None else table.members(own, tier) for own in parts[:2]), tier
    )


def _bounds(forest: Forest, classes: list[_Class]) -> Iterator[Count]:
    """At least one, at most one or both; for any two features, on their tier and on that of all."""
    singles: list[Class] = [
        having(*own.features) for own in classes if own.features and own.size == 1
    ]
    if len(singles) ** 2 * len(forest.codes) > _MOST_COUNTING:
        raise LimitExceeded(
            "there are too many features and nodes to try every bound on daughters. Learn from "
            "fewer trees, or use --learner robust."
        )
    for mother, daughter in product(singles, singles):
        for tier in (ANY, union(mother, daughter)):
            on_tier = forest.on(tier)
            counts = on_tier.daughter_counts(forest.labels.mask(daughter))
            counts = counts[forest.labels.mask(mother)[on_tier.codes]]
            # That there are none is a ban, and is found as one.
            if (least := min(int(counts.min()), 1)) or counts.max() == 1:
                yield Count(tier, mother, daughter, least, 1 if counts.max() == 1 else None)
