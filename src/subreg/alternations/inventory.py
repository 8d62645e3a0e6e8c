"""The segments that rules work on, by code, and what a change of features makes of each."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.alternations.rules import BOUNDARIES, EDGE, RESERVED
from subreg.constraints.classes import Description
from subreg.constraints.features import FeatureTable
from subreg.constraints.parser import Written
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_REWRITTEN_SYMBOLS, MAX_SEGMENTS
from subreg.core.symbols import spaced

Array = NDArray[Any]
# Feature values, such as ("+back", "-round").
Values = tuple[str, ...]

# `NOWHERE` is in no class. It lies past the edges, and is any segment that a search gives up on.
EDGE_CODE, NOWHERE, FIRST_SEGMENT = 0, 3, 4
# A counterpart may differ in so many features that a change does not name.
MAX_SIDE_EFFECTS = 3
_PLUS, _MINUS = 1, 2
_FAR = 10_000


class Corpus(NamedTuple):
    """Words as one row of codes. Each has an edge at both ends."""

    codes: Array
    # Where each word begins, and last where the row ends.
    starts: Array

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    def chosen(self, numbers: Array) -> "Corpus":
        lengths = np.diff(self.starts)[numbers]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        places = np.arange(starts[-1]) + np.repeat(self.starts[numbers] - starts[:-1], lengths)
        return Corpus(self.codes[places], starts)

    def followed_by(self, *others: "Corpus") -> "Corpus":
        """Each word joined with the words that have its number in the others."""
        parts = [self, *others]
        words = np.concatenate([np.repeat(np.arange(p.size), np.diff(p.starts)) for p in parts])
        codes = np.concatenate([part.codes for part in parts])[np.argsort(words, kind="stable")]
        starts = np.sum([part.starts for part in parts], axis=0)
        is_kept = codes != EDGE_CODE
        is_kept[starts[:-1]] = is_kept[starts[1:] - 1] = True
        return Corpus(codes[is_kept], starts - 2 * len(others) * np.arange(len(starts)))


class Inventory:
    """The edge, the boundaries and the symbols; and then the segments that have no symbol.

    Such a segment is a symbol with some values changed, such as `H[+back]`, and is added when a
    rule first makes it. It is still in every class that lists its symbol.
    """

    def __init__(self, symbols: Iterable[str], table: FeatureTable) -> None:
        self.symbols = tuple(sorted(set(symbols).difference(BOUNDARIES)))
        if reserved := RESERVED.intersection(self.symbols):
            raise InputError(
                f"{spaced(sorted(reserved))} cannot be a symbol, since rules are written with it. "
                "Remove or respell it. The edges of a word need no mark."
            )
        if len(self.symbols) > MAX_REWRITTEN_SYMBOLS:
            raise LimitExceeded(
                f"there are {len(self.symbols):,} symbols, over the limit of "
                f"{MAX_REWRITTEN_SYMBOLS} for rules. Check how the words are cut into symbols."
            )
        having = {value: members & set(self.symbols) for value, members in table.values.items()}
        self.table = FeatureTable(having)
        self.features = list(dict.fromkeys(value[1:] for value in having))
        self._columns = {feature: column for column, feature in enumerate(self.features)}
        self.names = [EDGE, *BOUNDARIES, "", *self.symbols]
        self.codes = {name: code for code, name in enumerate(self.names) if name and code}
        # For each code, that of its symbol.
        self._origins = list(range(len(self.names)))
        # By code and feature. A contour has both signs, and an unspecified value neither.
        self.signs = np.zeros((len(self.names), len(self.features)), np.int8)
        for value, members in having.items():
            column, sign = self._place_of(value)
            self.signs[[self.codes[symbol] for symbol in members], column] |= sign
        self._named = slice(FIRST_SEGMENT, len(self.names))
        # Once it is closed, a new segment without a symbol is `NOWHERE`.
        self.closed = False
        self._masks: dict[Written, Array] = {}
        self._changes: dict[Values, Array] = {}

    @property
    def size(self) -> int:
        return len(self.names)

    def _place_of(self, value: str) -> tuple[int, int]:
        return self._columns[value[1:]], _PLUS if value[0] == "+" else _MINUS

    def values_of(self, code: int, columns: Iterable[int]) -> Values:
        """Its values for these features, where it has just one."""
        signs = self.signs[code].tolist()
        specified = (column for column in columns if signs[column] in (_PLUS, _MINUS))
        return tuple(" +-"[signs[column]] + self.features[column] for column in specified)

    def having(self, value: str) -> Array:
        column, sign = self._place_of(value)
        return self.signs[:, column] & sign > 0

    def members(self, written: Written) -> Array:
        """By code, whether it is in the class. Variables are left aside."""
        if len(self._masks.get(written, ())) != self.size:
            origins, found = np.array(self._origins), np.zeros(self.size, np.bool_)
            for term in written.terms:
                if isinstance(term, Description):
                    part = origins >= FIRST_SEGMENT
                    for value in term.has:
                        part &= self.having(value)
                    for value in term.lacks:
                        part &= ~self.having(value)
                    found |= part
                else:
                    found |= origins == self.codes.get(str(term), EDGE_CODE)
            for symbol in written.excepted:
                found &= origins != self.codes[symbol]
            self._masks[written] = found
        return self._masks[written]

    def changed(self, values: Values, among: Array) -> Array:
        """By code, the segment that it becomes with these values, if it is `among` those asked for.

        That is the symbol with just the resulting values; or else the segment's counterpart, which
        is the nearest symbol that has the new values, if no other symbol is nearer to that one.
        """
        if self.closed and values in self._changes:
            return self._changes[values]
        outcomes = np.arange(self.size, dtype=np.int32)
        columns, signs = (list(each) for each in zip(*map(self._place_of, values), strict=True))
        pending = (self.signs[:, columns] != signs).any(axis=1) & (outcomes >= FIRST_SEGMENT)
        codes = np.flatnonzero(pending if self.closed else pending & among)
        if not len(codes):
            return outcomes
        bundles = self.signs[codes]
        bundles[:, columns] = signs
        symbols = self._counterparts(codes, bundles, columns)
        outcomes[codes] = symbols
        for place in np.flatnonzero(symbols == NOWHERE):
            outcomes[codes[place]] = self.unnamed(self._origins[codes[place]], bundles[place])
        if self.closed:
            self._changes[values] = outcomes
        return outcomes

    def _counterparts(self, codes: Array, bundles: Array, columns: list[int]) -> Array:
        named = self.signs[self._named]
        fitting = np.flatnonzero((named[:, columns] == bundles[:1, columns]).all(axis=1))
        if not len(fitting):
            return np.full(len(codes), NOWHERE)
        differs = bundles[:, None] != named[fitting]
        distances = differs.sum(axis=2)
        conflicts = (differs & (bundles[:, None] > 0)).sum(axis=2)
        rows, nearest = np.arange(len(codes)), distances.argmin(axis=1)
        least = distances[rows, nearest]
        is_unique = (distances == least[:, None]).sum(axis=1) == 1
        # An archiphoneme that could still become several symbols waits for a later rule.
        waits = (conflicts == 0).sum(axis=1) > 1
        others = np.delete(named, columns, axis=1)
        rivals = (others[fitting[nearest]][:, None] != others).sum(axis=2)
        alike = (self.signs[codes][:, None, columns] == named[:, columns]).all(axis=2)
        is_mutual = np.where(alike, rivals, _FAR).min(axis=1) >= least
        is_near = conflicts[rows, nearest] <= MAX_SIDE_EFFECTS
        found = (least == 0) | (is_unique & is_mutual & is_near & ~waits)
        return np.where(found, fitting[nearest] + FIRST_SEGMENT, NOWHERE)

    def unnamed(self, origin: int, bundle: Array) -> int:
        """The code of the symbol `origin` with the signs of `bundle`."""
        if self.closed and self.size == self._named.stop:
            return NOWHERE
        columns = np.flatnonzero(bundle != self.signs[origin]).tolist()
        values = (" +-"[bundle[column]] + self.features[column] for column in columns)
        name = f"{self.names[origin]}[{','.join(values)}]"
        if name not in self.codes and not self.closed:
            if self.size >= MAX_SEGMENTS:
                raise LimitExceeded(
                    f"the rules make over {MAX_SEGMENTS:,} segments that have no symbol, which is "
                    "the limit. Narrow their targets, or add the symbols that they should make."
                )
            self.codes[name] = self.size
            self.names.append(name)
            self._origins.append(origin)
            self.signs = np.vstack([self.signs, bundle])
        return self.codes.get(name, NOWHERE)

    def coded(self, words: Sequence[Sequence[str]]) -> Corpus:
        starts = np.zeros(len(words) + 1, np.int64)
        np.cumsum([len(word) + 2 for word in words], out=starts[1:])
        inside = np.ones(starts[-1], np.bool_)
        inside[starts[:-1]] = inside[starts[1:] - 1] = False
        codes = np.zeros(starts[-1], np.int32)
        codes[inside] = list(map(self.codes.__getitem__, chain.from_iterable(words)))
        return Corpus(codes, starts)

    def spelled(self, corpus: Corpus) -> list[tuple[str, ...]]:
        names = tuple(map(self.names.__getitem__, corpus.codes.tolist()))
        starts = corpus.starts.tolist()
        return [names[start + 1 : end - 1] for start, end in pairwise(starts)]
