"""The factors that an index lacks, each with what its tiers must meet and must not."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from subreg.constraints.relations import Relation
from subreg.index.coding import EDGE, factor_code
from subreg.index.hitting_sets import Budget
from subreg.index.path_index import PathIndex
from subreg.index.trie import ROOT, FactorTrie

_FACTORS_KEPT = 200_000


class Absent(NamedTuple):
    codes: tuple[int, ...]
    relation: Relation
    sets: list[list[int]]
    # A tier that meets all the sets of one list bans a part of the factor, which says more.
    of_parts: Sequence[list[list[int]]] = ()


def absent_pairs(index: PathIndex, size: int, budget: Budget) -> Iterator[Absent]:
    """With `size` 1, the 2-factors with up to one symbol of their own; with 2, the others."""
    symbols = range(1, len(index.alphabet.symbols) + 1)
    pairs: Iterator[tuple[int, int]]
    if size == 1:
        pairs = iter([*(p for s in symbols for p in ((EDGE, s), (s, s), (s, EDGE))), (EDGE, EDGE)])
    else:
        pairs = ((left, right) for left, right in product(symbols, symbols) if left != right)
    for pair in pairs:
        for sibling in range(2 if index.kind == "trees" and EDGE not in pair else 1):
            sets = index.coded_sets(factor_code(*pair, sibling))
            budget.spend(3 + sum(map(len, sets)) // 8)
            if sets != [[]]:
                yield Absent(pair, "sibling" if sibling else "dominance", sets)


def parts_of(codes: Sequence[int]) -> Iterator[list[int]]:
    """The largest factors within one, as places in it: without an end, or without a symbol."""
    places = range(len(codes))
    without = ([p for p in places if codes[p] != code] for code in set(codes) - {EDGE})
    for part in (list(places[1:]), list(places[:-1]), *without):
        if len(part) > 1 or (part and codes[part[0]] != EDGE):
            yield part


class WideFactors:
    """The factors of an index that has a trie."""

    def __init__(self, index: PathIndex, trie: FactorTrie) -> None:
        self._index, self._trie = index, trie
        self._children = lru_cache(_FACTORS_KEPT)(trie.children)
        self.sets = lru_cache(_FACTORS_KEPT)(self._sets)

    def absent(self, size: int, budget: Budget) -> Iterator[Absent]:
        """Those with `size` symbols of their own that may have a tier which bans no part of them.

        Narrow ones come first. A factor whose beginning or end has no path has no such tier.
        """
        trie, index = self._trie, self._index
        level: list[tuple[int, tuple[int, ...]]] = [(ROOT, ())]
        for width in range(1, index.k + 1):
            shorter, level = level, []
            for node, prefix in shorter:
                children, symbols = self._children(node), set(prefix) - {EDGE}
                choices: Collection[int] = self._children(int(trie.links[node]))
                if len(symbols) == size:
                    choices = [symbol for symbol in (EDGE, *sorted(symbols)) if symbol in choices]
                budget.spend(1 + len(choices) // 16)
                for symbol in choices:
                    count = len(symbols) + (symbol != EDGE and symbol not in symbols)
                    if count > size or count + index.k - width < size - (size == 1):
                        continue
                    codes, child = (*prefix, symbol), children.get(symbol, ROOT)
                    if child and width < index.k and (symbol != EDGE or width == 1):
                        level.append((child, codes))
                    if max(count, 1) == size and not index.attested[child]:
                        yield from self._if_it_may_say_more(codes, child, budget)

    def _if_it_may_say_more(
        self, codes: tuple[int, ...], node: int, budget: Budget
    ) -> Iterator[Absent]:
        budget.spend(3)
        symbols, sets = set(codes), self.sets(codes)
        of_parts = []
        for places in parts_of(codes):
            part = tuple([codes[place] for place in places])
            # A symbol that the part passes over is off the tier on which the part is sought.
            deleted = set(codes[places[0] : places[-1]]).difference(part)
            unmet = list(filter((symbols - deleted).isdisjoint, self.sets(part)))
            if deleted:
                unmet = [[code for code in one if code not in deleted] for one in unmet]
            budget.spend(len(unmet) * len(sets) // 64)
            if all(any(map(set(other).issuperset, sets)) for other in unmet):
                return
            if all(unmet):
                of_parts.append(unmet)
        yield Absent(codes, "dominance", self._index.coded_sets(node), of_parts)

    def _sets(self, codes: tuple[int, ...]) -> list[list[int]]:
        node: int | None = ROOT
        for code in codes:
            if (node := self._children(node).get(code)) is None:
                return []
        assert node is not None
        return [[]] if self._index.attested[node] else self._index.coded_sets(node)
