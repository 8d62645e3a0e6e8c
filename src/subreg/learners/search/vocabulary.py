"""The classes of symbols that a constraint may name, each with the length of its description.

A length is in nats, and is also the correction for having searched among all such descriptions.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from subreg.constraints.classes import Description, SymbolClass, Variable
from subreg.constraints.factors import Position
from subreg.constraints.features import FeatureTable
from subreg.grammars.naming import Namer, familiarity
from subreg.matching.steps import EDGE, Array, Steps
from subreg.maxent.fitting import value_table

# Each step of `familiarity` makes a feature value so many times as likely to be named.
FAMILIARITY_ODDS = 4.0
# The most feature values in a tier's class, and in a position's within the tier.
TIER_VALUES, POSITION_VALUES = 2, 3
# Each two of so many of the commonest symbols are a tier to start from. It bounds the time.
PAIRED_SYMBOLS = 24
# A choice between two ways to go on, such as one more value or none.
CHOICE = math.log(2)
# Before a value, for the symbols that do not have it.
LACKS = "¬"


def symbol_length(size: int) -> float:
    """That of one symbol among so many."""
    return math.log(size) + 2 * CHOICE


@lru_cache(256)
def spelled_lengths(among: int) -> Array:
    """By size, that of any set: its size, and then which of the sets of that size."""
    ways = [math.log(among * math.comb(among, size)) for size in range(among)]
    return np.array([CHOICE + length for length in (*ways, 0)])


class CodedClass(NamedTuple):
    # By code. The edge is a class by itself.
    members: Array
    length: float
    # None for a set that is spelled out.
    values: tuple[str, ...] | None = None
    # If it is a union of described classes and single symbols.
    parts: tuple["CodedClass", ...] = ()

    def widened(self, other: "CodedClass") -> "CodedClass":
        parts = (*(self.parts or (self,)), other)
        return CodedClass(self.members | other.members, self.length + other.length, (), parts)


class CodedClasses(NamedTuple):
    """Several, as rows over the places of one tier, short descriptions first."""

    rows: Array
    lengths: Array
    # Over all codes.
    members: Array
    values: list[tuple[str, ...] | None]

    def one(self, number: int) -> CodedClass:
        return CodedClass(self.members[number], float(self.lengths[number]), self.values[number])


class CodedTier(NamedTuple):
    """With the edge. It is `base` with classes or symbols `more`, or else with symbols `less`."""

    members: Array
    base: CodedClass
    more: tuple[CodedClass, ...] = ()
    less: tuple[CodedClass, ...] = ()

    @property
    def length(self) -> float:
        return sum(part.length for part in (self.base, *self.more, *self.less))


class Vocabulary:
    def __init__(self, alphabet: tuple[str, ...], features: FeatureTable, common: Array) -> None:
        """Classes that have the same `common` codes are one, under the shortest description."""
        self.features, self.common = features, common
        self.alphabet, self.size = alphabet, len(alphabet) + 1
        self.values = dict(zip(features.values, value_table(features, alphabet), strict=True))
        odds = {value: FAMILIARITY_ODDS ** familiarity(value) for value in self.values}
        self.value_lengths = {v: math.log(sum(odds.values()) / odds[v]) for v in odds}
        self.edge = CodedClass(np.arange(self.size) == EDGE, 2 * CHOICE, ())
        self.anything = CodedClass(~self.edge.members, CHOICE, ())
        self.whole = CodedTier(np.ones(self.size, np.bool_), self.anything)
        self.singles = [
            CodedClass(members, symbol_length(self.size))
            for members in np.eye(self.size, dtype=np.bool_)[common][1:]
        ]
        self.natural = sorted(self._natural_classes(), key=lambda each: each.length)
        self.natural_members = np.array([each.members for each in self.natural])
        self._sizes = np.array([len(each.values or ()) for each in self.natural])
        self.within = lru_cache(2_000)(self._within)

    @classmethod
    def of_steps(
        cls, alphabet: tuple[str, ...], features: FeatureTable, steps: Steps, price: float
    ) -> "Vocabulary":
        """A symbol is common if it could pay `price` times the length of its own name."""
        frequencies = np.bincount(steps.symbols, steps.counts, steps.size)
        common = frequencies > price * symbol_length(steps.size)
        return cls(alphabet, features, common | (np.arange(steps.size) == EDGE))

    def natural_tiers(self) -> Iterator[CodedTier]:
        for natural in self.natural:
            if 0 < len(natural.values or ()) <= TIER_VALUES:
                yield CodedTier(natural.members | self.edge.members, natural)

    def spelled(self, members: Array, among: int) -> CodedClass:
        return CodedClass(members, float(spelled_lengths(among)[members.sum()]))

    def rest(self, one: CodedClass, tier: Array) -> CodedClass:
        """The other symbols of the tier. Naming them takes only a reference to this class."""
        members = ~one.members & self.anything.members
        parts = []
        for value in one.values or ():
            lacking = ~self.values[value] & self.anything.members
            names = (
                name
                for name, having in self.values.items()
                if (having == lacking)[tier & self.common].all()
            )
            name = min(names, key=lambda name: name[1:] != value[1:], default=LACKS + value)
            parts.append(CodedClass(self.values.get(name, lacking), 0, (name,)))
        if parts:
            members = np.any([part.members for part in parts], axis=0)
        if len(parts) == 1:
            return parts[0]._replace(length=2 * CHOICE)
        return CodedClass(members, 2 * CHOICE, () if parts else None, tuple(parts))

    def spelled_tier(self, members: Array) -> CodedTier:
        return CodedTier(members | self.edge.members, self.spelled(members, self.size - 1))

    def given_tier(self, symbols: frozenset[str]) -> CodedTier:
        """One that the user gave, and so costs no description."""
        members = np.array([False, *(symbol in symbols for symbol in self.alphabet)])
        term = None
        if isinstance(symbols, SymbolClass) and not symbols.excepted:
            term = symbols.description
        values = term.has if term and not term.lacks else None
        return CodedTier(members | self.edge.members, CodedClass(members, 0.0, values))

    def reused(self, tier: CodedTier) -> CodedTier:
        """One that an earlier constraint has described, so that a pointer to that will do."""
        members = tier.members & self.anything.members
        return CodedTier(tier.members, CodedClass(members, 2 * CHOICE, tier.base.values))

    def changes(self) -> list[CodedClass]:
        """What may be put on a tier or taken off it: a symbol, or all that have one value."""
        return self.singles + [each for each in self.natural if len(each.values or ()) == 1]

    def changed(self, tier: CodedTier, change: CodedClass) -> CodedTier | None:
        adds = bool((change.members & self.common & ~tier.members).any())
        members = tier.members | change.members if adds else tier.members & ~change.members
        if not 1 < members.sum() < self.size or members[self.common].all():
            return None
        if tier.base.values is None:
            return self.spelled_tier(members & self.anything.members)
        if adds:
            return None if tier.less else tier._replace(members=members, more=(*tier.more, change))
        if tier.more or change.values:
            return None
        return tier._replace(members=members, less=(*tier.less, change))

    def classes(
        self, tier: Array, max_values: int, sets: list[Array] | None = None
    ) -> CodedClasses:
        """The edge, single symbols, natural classes, and any `sets` of places."""
        known = self.within(tier.tobytes(), max_values)
        if not sets:
            return known
        members = np.zeros((len(sets), self.size), np.bool_)
        members[:, tier] = sets
        lengths = [self.spelled(row, int(tier.sum()) - 1).length for row in members]
        return self._different(
            tier, np.vstack([known.members, members]), np.append(known.lengths, lengths),
            known.values + [None] * len(sets),
        )  # fmt: skip

    def _within(self, packed_tier: bytes, max_values: int) -> CodedClasses:
        tier = np.frombuffer(packed_tier, np.bool_)
        single = symbol_length(tier.sum())
        symbols = np.eye(self.size, dtype=np.bool_)[tier & self.common][1:]
        numbers = np.flatnonzero(self._sizes <= max_values).tolist()
        natural = [self.edge, *map(self.natural.__getitem__, numbers)]
        return self._different(
            tier,
            np.vstack([self.edge.members, self.natural_members[numbers], symbols]),
            np.array([each.length for each in natural] + [single] * len(symbols)),
            [each.values for each in natural] + [None] * len(symbols),
        )

    def _different(
        self, tier: Array, members: Array, lengths: Array, values: list[tuple[str, ...] | None]
    ) -> CodedClasses:
        kept = self._firsts(members & tier, lengths)
        members = members[kept]
        return CodedClasses(members[:, tier], lengths[kept], members, [values[n] for n in kept])

    def _firsts(self, members: Array, lengths: Array) -> Array:
        """The shortest of the rows that have the same common codes, and any; the shortest first."""
        order = np.argsort(lengths.round(6), kind="stable")
        packed = np.ascontiguousarray(np.packbits(members[order] & self.common, axis=1))
        firsts = np.sort(np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)[1])
        return order[firsts[packed[firsts].any(axis=1)]]

    def _natural_classes(self) -> list[CodedClass]:
        """Each under its shortest description; of equals, the first in the table."""
        names, last = list(self.values), [self.anything]
        found = {np.packbits(self.anything.members & self.common).tobytes(): self.anything}
        having = np.array(list(self.values.values()), np.bool_).reshape(-1, self.size)
        added = np.array(list(self.value_lengths.values()))
        for _ in range(POSITION_VALUES):
            wider, last = last, []
            bases = np.array([each.members for each in wider], np.bool_).reshape(-1, 1, self.size)
            members = (bases & having).reshape(-1, self.size)
            lengths = np.add.outer([each.length for each in wider], added).ravel() + CHOICE
            for number in self._firsts(members, lengths).tolist():
                key = np.packbits(members[number] & self.common).tobytes()
                if key not in found:
                    base, value = divmod(number, len(names))
                    values = sorted((*(wider[base].values or ()), names[value]), key=names.index)
                    found[key] = CodedClass(members[number], float(lengths[number]), tuple(values))
                    last.append(found[key])
        return list(found.values())

    def symbols(self, members: Array) -> list[str]:
        return [self.alphabet[code - 1] for code in np.flatnonzero(members) if code != EDGE]

    def position(
        self, symbols: CodedClass, tier: Array, variable: Variable | None = None
    ) -> Position:
        """Under its description."""
        members = self.symbols(symbols.members & tier)
        if symbols.members[EDGE]:
            return None
        if symbols.parts and len(members) > 1:
            return self._union(members, symbols.parts, tier)
        if variable or (symbols.values is not None and len(members) > 1):
            variables = (variable,) if variable else ()
            has = tuple(value for value in symbols.values or () if value[0] != LACKS)
            lacks = tuple(value[1:] for value in symbols.values or () if value[0] == LACKS)
            return SymbolClass.of(members, [Description(has, lacks, variables)])
        return members[0] if len(members) == 1 else _listed(members, self.symbols(tier))

    def described(self, tier: CodedTier) -> frozenset[str]:
        members = self.symbols(tier.members)
        if len(members) == 1:
            return frozenset(members)
        if tier.base.values is None:
            return _listed(members, self.alphabet)
        excepted = [symbol for each in tier.less for symbol in self.symbols(each.members)]
        return self._union(members, (tier.base, *tier.more), self.whole.members, excepted)

    def _union(
        self,
        members: list[str],
        parts: Sequence[CodedClass],
        tier: Array,
        excepted: Sequence[str] = (),
    ) -> SymbolClass:
        positions: list[Any] = [
            self.position(part, tier) for part in parts if (part.members & tier).any()
        ]
        terms = [each if isinstance(each, str) else each.terms[0] for each in positions]
        return SymbolClass.of(members, terms, excepted=excepted)


def position_of(codes: Array, alphabet: Sequence[str]) -> Position:
    """The symbols with these codes, with no description. None if there is just the edge."""
    symbols = [alphabet[code - 1] for code in codes if code != EDGE]
    return frozenset(symbols) if len(symbols) > 1 else next(iter(symbols), None)


def _listed(members: Sequence[str], among: Sequence[str]) -> frozenset[str]:
    return Namer(FeatureTable({})).named(frozenset(members), frozenset(among))


def seed_tiers(vocabulary: Vocabulary, steps: Steps) -> list[CodedTier]:
    """Pairs of symbols; and natural classes or else the clusters that have like neighbours."""
    commonest = np.argsort(-np.bincount(steps.symbols, steps.counts)[1:], kind="stable") + 1
    twos = combinations(commonest[:PAIRED_SYMBOLS], 2)
    tiers = [vocabulary.spelled_tier(np.isin(np.arange(steps.size), two)) for two in twos]
    if vocabulary.values or vocabulary.size < 3:
        return [*vocabulary.natural_tiers(), *tiers]
    from scipy.cluster.hierarchy import linkage

    pairs = steps.pair_counts()
    clusters = list(np.eye(vocabulary.size, dtype=np.bool_)[1:])
    shares = [table / table.sum(axis=1, keepdims=True) for table in (pairs, pairs.T)]
    for one, other, *_ in linkage(np.hstack(shares)[1:] ** 0.5, "ward")[:-1].astype(int):
        clusters.append(clusters[one] | clusters[other])
    return [*map(vocabulary.spelled_tier, clusters[steps.size - 1 :]), *tiers]
