"""The path index: for each factor, the minimal intervener sets that a sample shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.constraints.factors import Factor
from subreg.core.items import Item, Kind
from subreg.index.coding import EDGE, Alphabet, Sets, factor_code, pair_count
from subreg.index.trie import ROOT, FactorTrie


class IndexedSet(NamedTuple):
    """A minimal intervener set, how many items show it, and the smallest of those items."""

    interveners: frozenset[str]
    items: int
    witness: Item


@dataclass(frozen=True, eq=False, repr=False)
class PathIndex:
    """All that the tier learners need to know of a sample.

    A factor is absent from a tier just when the tier meets each of the factor's sets. An attested
    factor has the empty set alone. Sets that hold one of the factor's own symbols are left out.
    """

    kind: Kind
    alphabet: Alphabet
    # How often each symbol of the alphabet occurs.
    frequencies: tuple[int, ...]
    item_count: int
    # A row's `witness` is a position in `witnesses`, which are in the order of the sample.
    coded: Sets
    witnesses: tuple[Item, ...]
    # The widest factors. Unless that is 2, a row's `factor` is a node of `trie`.
    k: int = 2
    trie: FactorTrie | None = None

    def __len__(self) -> int:
        return len(self.coded.rows)

    def __repr__(self) -> str:
        return f"<PathIndex: {len(self):,} minimal sets from {self.item_count:,} {self.kind}>"

    @property
    def expected_acceptance(self) -> float:
        """The share of items that the canonical grammar of all the other items accepts.

        An item is rejected just when it alone shows some minimal set, so this leave-one-out
        estimate needs no second pass. Repeats count as evidence.
        """
        rows = self.coded.rows
        return 1 - len(np.unique(rows["witness"][rows["count"] == 1])) / self.item_count

    @property
    def acceptance_without_repeats(self) -> float:
        """A rough `expected_acceptance` for the different items, however often each recurred.

        The sets that a witness alone shows are its rarest. Where few items show no set alone,
        about half as many do so as show just one. It is too low where many show none.
        """
        witnesses, counts = self.coded.rows["witness"], self.coded.rows["count"]
        rarest = np.full(len(self.witnesses), counts.max())
        np.minimum.at(rarest, witnesses, counts)
        shown_alone = np.bincount(witnesses[counts == rarest[witnesses]])
        accepted = (int(np.count_nonzero(shown_alone == 1)) + 1) / 2
        return accepted / (accepted + len(self.witnesses))

    @property
    def factor_count(self) -> int:
        """A bound on the numbers of the dense factors, which in a trie are all."""
        return pair_count(len(self.alphabet.symbols)) if self.trie is None else len(self.trie)

    def covers(self, factor: Factor) -> bool:
        """Whether this is a kind of factor whose paths the index keeps."""
        widths = range(2 if self.trie is None else 1, self.k + 1)
        plain = not any(isinstance(position, frozenset) for position in factor.positions)
        relations = ("dominance", "sibling") if self.kind == "trees" else ("dominance",)
        return plain and len(factor.positions) in widths and factor.relation in relations

    def factor(self, number: int) -> Factor:
        if self.trie is None:
            return self.alphabet.pair(number)
        return self.alphabet.factor(self.trie.codes(number))

    def factors(self) -> Iterator[Factor]:
        """The factors that have a set."""
        found = map(self.factor, np.unique(self.coded.rows["factor"]).tolist())
        return (factor for factor in found if factor.positions != (None,))

    def sets(self, factor: Factor) -> list[IndexedSet]:
        """The factor's minimal sets, small ones first."""
        if not (self.covers(factor) and factor.symbols <= self.alphabet.codes.keys()):
            return []
        codes = [self.alphabet.codes[p] if isinstance(p, str) else EDGE for p in factor.positions]
        if self.trie is None:
            number = factor_code(codes[0], codes[1], factor.relation == "sibling")
        else:
            number = self.trie.find(codes) or ROOT
        rows = self.coded.rows
        found = [
            IndexedSet(
                self.alphabet.decode(self.coded.codes(row)),
                int(rows["count"][row]),
                self.witnesses[rows["witness"][row]],
            )
            for row in self._rows_of(number).tolist()
        ]
        return sorted(found, key=lambda entry: (len(entry.interveners), sorted(entry.interveners)))

    def coded_sets(self, factor: int) -> list[list[int]]:
        """The same as `sets`, in codes and without the evidence."""
        rows, members = self.coded.rows[self._rows_of(factor)], self.coded.members
        spans = zip(rows["start"].tolist(), rows["size"].tolist(), strict=True)
        found = [sorted(members[start : start + size].tolist()) for start, size in spans]
        return sorted(found, key=lambda codes: (len(codes), codes))

    @cached_property
    def attested(self) -> NDArray[np.bool_]:
        """For each node of the trie, whether its set is the empty one."""
        rows, attested = self.coded.rows, np.zeros(self.factor_count, np.bool_)
        attested[rows["factor"][rows["size"] == 0]] = True
        return attested

    def _rows_of(self, factor: int) -> NDArray[np.intp]:
        order, factors = self._by_factor
        return order[factors.searchsorted(factor) : factors.searchsorted(factor + 1)]

    @cached_property
    def _by_factor(self) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        factors = self.coded.rows["factor"]
        order = factors.argsort()
        return order, factors[order]
