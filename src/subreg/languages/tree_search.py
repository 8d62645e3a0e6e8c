"""Searching all the trees of a listed grammar, small ones first.

What a forest can be part of depends only on its roots on each tier. So there are finitely many
signatures, and one forest with each is enough. There can be exponentially many, so the search
spends a `Budget`.
"""

from collections.abc import Iterable, Iterator
from copy import copy
from itertools import count, product
from typing import NamedTuple

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Position, members
from subreg.core.items import Item
from subreg.index.hitting_sets import Budget


class _Signature(NamedTuple):
    """Each integer has a field for each tier, with a bit for the edge and for each symbol."""

    # The whole field, if the forest has a node on the tier.
    filled: int
    banned_parents: int
    first_root: int
    banned_next: int
    # Whether the forest violates the probe.
    shown: bool = False


_Forests = dict[_Signature, tuple[tuple[str, ...], tuple[int, ...]]]


class TreeSearch:
    def __init__(self, alphabet: Iterable[str], constraints: Iterable[Constraint]) -> None:
        self._places = {symbol: place for place, symbol in enumerate(alphabet, 1)}
        self._width = len(self._places) + 1
        by_tier: dict[frozenset[str], list[Constraint]] = {}
        for constraint in constraints:
            by_tier.setdefault(constraint.tier, []).append(constraint)
        # The lowest field is kept for a probe.
        self._rules = _Rules(self._places)
        for number, (tier, group) in enumerate(by_tier.items(), 1):
            self._rules.add(tier, group, number * self._width)
        self._cost = 1 + len(by_tier) * self._width // 2_000

    def trees(self, budget: Budget, probe: Constraint | None = None) -> Iterator[Item]:
        """A smallest accepted tree of each signature; with `probe`, only those that violate it."""
        rules = self._rules.with_probe(probe) if probe else self._rules
        forests: list[_Forests] = [{_Signature(0, 0, 0, 0): ((), ())}]
        trees: list[_Forests] = [{}]
        known_trees: set[_Signature] = set()
        known_forests = set(forests[0])
        # The sizes that have some new signature.
        sizes = [0]
        for size in count(1):
            if size > 2 * sizes[-1] + 1:
                return
            trees.append({})
            for (below, (labels, depths)), label in product(forests[-1].items(), self._places):
                budget.spend(self._cost)
                if (signature := rules.under(label, below)) and signature not in known_trees:
                    known_trees.add(signature)
                    trees[size][signature] = (label, *labels), (0, *(depth + 1 for depth in depths))
                    if (whole := rules.under(None, signature)) and (whole.shown or not probe):
                        yield Item(*trees[size][signature])
            forests.append({})
            for left_size in sizes:
                for left, right in product(forests[left_size], trees[size - left_size]):
                    budget.spend(self._cost)
                    if (signature := rules.beside(left, right)) and signature not in known_forests:
                        known_forests.add(signature)
                        one, other = forests[left_size][left], trees[size - left_size][right]
                        forests[size][signature] = one[0] + other[0], one[1] + other[1]
            budget.spend(len(sizes))
            if trees[size] or forests[size]:
                sizes.append(size)


class _Rules:
    """How the signatures of forests combine. The label None is ⋊."""

    def __init__(self, places: dict[str, int]) -> None:
        self._places, self._field = places, (2 << len(places)) - 1
        # For each label: the signature of a tree with that root, in the fields of its own tiers.
        self._roots: dict[str | None, _Signature] = dict.fromkeys(
            [None, *places], _Signature(0, 0, 0, 0)
        )
        self._bits = dict.fromkeys(self._roots, 0)
        self._banned_leaves = 0

    def with_probe(self, probe: Constraint) -> "_Rules":
        rules = copy(self)
        rules._roots, rules._bits = dict(self._roots), dict(self._bits)
        rules.add(probe.tier, [probe], 0)
        return rules

    def add(self, tier: frozenset[str], constraints: list[Constraint], shift: int) -> None:
        parents, following = dict.fromkeys(tier, 0), dict.fromkeys(tier, 0)
        # Only a root that cannot follow some sibling needs to be told from others.
        restricted = 0
        for constraint in constraints:
            left, right = constraint.factor.positions
            if constraint.factor.relation == "sibling":
                restricted |= self._mask(right)
                following |= {s: following[s] | self._mask(right) for s in members(left)}
            elif right is None:
                self._banned_leaves |= self._mask(left) << shift
            else:
                parents |= {s: parents[s] | self._mask(left) for s in members(right)}
        self._bits[None] |= 1 << shift
        for label in tier:
            bit = self._mask(label)
            self._bits[label] |= bit << shift
            added = (self._field, parents[label], bit & restricted, following[label])
            fields = (
                old | new << shift for old, new in zip(self._roots[label], added, strict=False)
            )
            self._roots[label] = _Signature(*fields)  # type: ignore[arg-type]

    def under(self, label: str | None, below: _Signature) -> _Signature | None:
        faults = (below.banned_parents | self._banned_leaves & ~below.filled) & self._bits[label]
        root = self._roots[label]
        others = ~root.filled
        return self._signature(
            faults,
            below.shown,
            below.filled | root.filled,
            below.banned_parents & others | root.banned_parents,
            below.first_root & others | root.first_root,
            below.banned_next & others | root.banned_next,
        )

    def beside(self, left: _Signature, right: _Signature) -> _Signature | None:
        return self._signature(
            left.banned_next & right.first_root,
            left.shown or right.shown,
            left.filled | right.filled,
            left.banned_parents | right.banned_parents,
            left.first_root | right.first_root & ~left.filled,
            right.banned_next | left.banned_next & ~right.filled,
        )

    def _signature(
        self, faults: int, shown: bool, filled: int, parents: int, first: int, following: int
    ) -> _Signature | None:
        if faults > self._field:
            return None
        if not (faults or shown):
            return _Signature(filled, parents, first, following)
        rest = ~self._field
        return _Signature(filled & rest, parents & rest, first & rest, following & rest, True)

    def _mask(self, position: Position) -> int:
        return sum(1 << self._places[symbol] for symbol in members(position)) or 1
