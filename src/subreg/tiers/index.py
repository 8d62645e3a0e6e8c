"""The path index: for each factor, the minimal intervener sets that a sample shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.core.items import Item, Kind
from subreg.tiers.coding import Alphabet, Sets
from subreg.tiers.factors import Factor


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

    def factors(self) -> Iterator[Factor]:
        """The factors that have a set."""
        return map(self.alphabet.decode_factor, np.unique(self.coded.rows["factor"]).tolist())

    def sets(self, factor: Factor) -> list[IndexedSet]:
        """The factor's minimal sets, small ones first."""
        if not factor.symbols <= self.alphabet.codes.keys():
            return []
        rows = self.coded.rows
        found = [
            IndexedSet(
                self.alphabet.decode(self.coded.codes(row)),
                int(rows["count"][row]),
                self.witnesses[rows["witness"][row]],
            )
            for row in self._rows_of(self.alphabet.encode_factor(factor)).tolist()
        ]
        return sorted(found, key=lambda entry: (len(entry.interveners), sorted(entry.interveners)))

    def coded_sets(self, factor: int) -> list[list[int]]:
        """The same as `sets`, in codes and without the evidence."""
        rows, members = self.coded.rows[self._rows_of(factor)], self.coded.members
        spans = zip(rows["start"].tolist(), rows["size"].tolist(), strict=True)
        found = [sorted(members[start : start + size].tolist()) for start, size in spans]
        return sorted(found, key=lambda codes: (len(codes), codes))

    def _rows_of(self, factor: int) -> NDArray[np.intp]:
        order, factors = self._by_factor
        return order[factors.searchsorted(factor) : factors.searchsorted(factor + 1)]

    @cached_property
    def _by_factor(self) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        factors = self.coded.rows["factor"].astype(np.int64)
        order = factors.argsort()
        return order, factors[order]
