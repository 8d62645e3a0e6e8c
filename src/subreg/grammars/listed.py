"""A grammar that is a plain list of constraints, such as one typed by hand."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.constraints.constraint import Constraint, feature_values
from subreg.constraints.factors import members
from subreg.constraints.features import FeatureTable
from subreg.constraints.parser import parse_constraint
from subreg.core.coded import Coded
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.items import Kind
from subreg.core.limits import MAX_FACTORS
from subreg.core.model import Fields, Saved, Training
from subreg.core.reading import Reading
from subreg.core.saved_fields import require
from subreg.core.symbols import counted
from subreg.grammars.grammar import PossibleViolation, TierGrammar
from subreg.index.coding import ALL_PATHS, EDGE, Alphabet, Sets, factor_code, pair_count
from subreg.index.hitting_sets import Budget
from subreg.index.path_search import Found, PairSearch, WideSearch
from subreg.index.set_table import SetTable
from subreg.index.trie import FactorTrie, GrowingTrie


class ListedGrammar(TierGrammar):
    """Accepts the items over `alphabet` that violate none of `constraints` (Definition 7).

    >>> from subreg import Factor
    >>> grammar = ListedGrammar("abx", [Constraint(Factor("a", "b"), frozenset("ab"))])
    >>> grammar.accepts("bxa"), grammar.accepts("axb")
    (True, False)
    """

    saved_as = "constraints"
    is_list = True

    def __init__(
        self,
        alphabet: Iterable[str],
        constraints: Iterable[Constraint],
        kind: Kind = "words",
        reading: Reading | None = None,
        training: Training | None = None,
    ) -> None:
        super().__init__(alphabet, kind, reading, training)
        own = (c if c.kind == kind else replace(c, kind=kind) for c in dict.fromkeys(constraints))
        self._listed = sorted(own, key=lambda constraint: len(constraint.tier))
        for tier in {constraint.tier for constraint in self._listed}:
            self.require_known(tier)
        for constraint in self._listed:
            factor = constraint.factor
            if kind == "words" and factor.relation == "sibling":
                raise InputError(f"words have no siblings, so {constraint} would ban nothing.")
            if kind == "trees" and (len(factor.positions) != 2 or factor.relation == "precedence"):
                raise InputError(
                    f"a factor of a tree is a parent and a child, or two siblings; not *{factor}."
                )

    def __repr__(self) -> str:
        return f"<grammar over {self.kind}: {counted(len(self._listed), 'constraint')}>"

    @property
    def path_width(self) -> int | None:
        return None if any(c.factor.relation == "precedence" for c in self._listed) else self.k

    def saved(self) -> tuple[Fields, Fields | None]:
        fields: Fields = {"constraints": [constraint.as_json() for constraint in self._listed]}
        if values := feature_values(self._listed):
            fields["features"] = {v: sorted(values[v] & self.known.symbols) for v in sorted(values)}
            fields["names"] = list(map(str, self._listed))
        return fields, None

    @classmethod
    def restored(cls, saved: Saved) -> "ListedGrammar":
        constraints = list(map(Constraint.from_json, saved.fields["constraints"]))
        if "names" in saved.fields:
            header = cls(saved.alphabet, [], saved.kind)
            table = FeatureTable(saved.fields["features"])
            named = [parse_constraint(name, header, table) for name in saved.fields["names"]]
            require(named == constraints, "names")
            constraints = named
        grammar = cls(saved.alphabet, constraints, saved.kind)
        grammar.is_hypothesis = "training" not in saved.fields
        return grammar

    def _constraints(self, budget: Budget, wanted: frozenset[str]) -> Iterator[Constraint]:
        return iter(self._listed)

    def _possible_violations(self, coded: Coded) -> Iterator[PossibleViolation]:
        return chain.from_iterable(matcher.possible_violations(coded) for matcher in self._matchers)

    @cached_property
    def _matchers(self) -> list["_Matcher"]:
        groups = (
            [c for c in self._listed if (c.factor.relation == "precedence") == precedence]
            for precedence in (False, True)
        )
        return [_Matcher(group, self._alphabet) for group in groups if group]


class _Matcher:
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

    def _violated(self, path: Found) -> Iterator[Constraint]:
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
