"""Where items violate a list of constraints over symbols, found along their paths."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import members
from subreg.core.coded import Coded
from subreg.core.errors import LimitExceeded
from subreg.core.limits import MAX_FACTORS
from subreg.index.coding import ALL_PATHS, EDGE, Alphabet, Sets, factor_code, pair_count
from subreg.index.path_search import FoundPath, PairSearch, WideSearch
from subreg.index.set_table import SetTable
from subreg.index.trie import FactorTrie, GrowingTrie


class PossibleViolation(NamedTuple):
    """Places in an item of a batch, and the constraints to report there, found when asked for."""

    item: int
    at: tuple[int | None, ...]
    constraints: Iterator[Constraint]


class PathMatcher:
    """Finds the violations of constraints that are all of precedence, or none."""

    def __init__(self, constraints: Sequence[Constraint], alphabet: Alphabet) -> None:
        self._constraints, self._alphabet = constraints, alphabet
        self._k = max(len(constraint.factor.positions) for constraint in constraints)
        self._trie, nodes, owners = _spelled_out(constraints, alphabet)
        self._search: PairSearch | WideSearch | None = None
        size = len(alphabet.symbols)
        if constraints[0].factor.relation == "precedence":
            self._table = GrowingTrie(self._trie)
            self._banned = np.bincount(nodes, minlength=len(self._trie)) > 0
        elif all(len(constraint.factor.positions) == 2 for constraint in constraints):
            sibling = np.array([c.factor.relation == "sibling" for c in constraints])[owners]
            symbols = self._trie.symbols
            nodes = factor_code(symbols[self._trie.parents[nodes]], symbols[nodes], sibling)
            self._search = PairSearch(size, *self._tiers(nodes, owners, pair_count(size)))
        else:
            tiers = self._tiers(nodes, owners, len(self._trie))
            self._search = WideSearch(size, *tiers, GrowingTrie(self._trie), self._k)
        order = nodes.argsort(kind="stable")
        self._factors, self._owners = nodes[order], owners[order]

    def possible_violations(self, coded: Coded) -> Iterator[PossibleViolation]:
        if self._search:
            for path in self._search(coded):
                yield PossibleViolation(path.item, path.at, self._violated(path))
            return
        for item, factor, at in self._table.banned_subsequences(coded, self._k, self._banned):
            yield PossibleViolation(item, tuple(at), self._banning(self._trie.find(factor) or 0))

    def _banning(self, factor: int) -> Iterator[Constraint]:
        start, stop = self._factors.searchsorted([factor, factor + 1])
        return map(self._constraints.__getitem__, self._owners[start:stop].tolist())

    def _violated(self, path: FoundPath) -> Iterator[Constraint]:
        unknown = self._alphabet.unknown
        between = self._alphabet.decode(c for c in path.interveners.tolist() if c != unknown)
        yield from (c for c in self._banning(path.factor) if c.tier.isdisjoint(between))

    def _tiers(self, factors: NDArray[Any], owners: NDArray[Any], count: int) -> tuple[Any, Any]:
        """Shortcuts past the factors that are not banned, and the test for the others' paths."""
        numbers: dict[frozenset[str], int] = {}
        chosen = np.array([numbers.setdefault(c.tier, len(numbers)) for c in self._constraints])
        tiers = [list(map(self._alphabet.codes.__getitem__, tier)) for tier in numbers]
        # Rows that follow each other share their members, if they have the same.
        order = chosen[owners].argsort(kind="stable")
        table = SetTable(count, Sets.of(factors[order], chosen[owners][order], tiers))
        shortcuts = np.full(count, ALL_PATHS, np.int64)
        shortcuts[factors[factors < count]] = 0
        return shortcuts, table.has_disjoint


def _spelled_out(
    constraints: Sequence[Constraint], alphabet: Alphabet
) -> tuple[FactorTrie, NDArray[np.int64], NDArray[np.int64]]:
    """A trie of the banned factors; their nodes, and for each the constraint that bans it."""
    parents, symbols = [0], [EDGE]
    nodes: list[int] = []
    owners: list[int] = []
    for number, constraint in enumerate(constraints):
        choices = [
            [alphabet.codes[symbol] for symbol in members(position)] or [EDGE]
            for position in constraint.factor.positions
        ]
        if len(nodes) + math.prod(map(len, choices)) > MAX_FACTORS:
            raise LimitExceeded(
                f"with their classes spelled out, the constraints ban over {MAX_FACTORS:,} "
                "factors, which is the limit. Use smaller classes, or fewer positions."
            )
        level = range(1)
        for codes in choices:
            parents += list(level) * len(codes)
            for code in codes:
                symbols += [code] * len(level)
            level = range(len(parents) - len(level) * len(codes), len(parents))
        nodes += level
        owners += [number] * len(level)
    trie, numbers = FactorTrie.of(np.array(parents), np.array(symbols))
    return trie, numbers[nodes], np.array(owners)
