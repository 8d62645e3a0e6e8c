"""Grammars that are read off a path index, and so can be updated, merged and explained."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from types import MappingProxyType

import numpy as np

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor
from subreg.core.advice import ENOUGH, WIDER
from subreg.core.coded import Coded, Codes
from subreg.core.errors import InputError
from subreg.core.items import Item
from subreg.core.model import Fields, Saved, Training
from subreg.core.reading import Reading
from subreg.grammars.automata.ban_automaton import PathBan, index_bans
from subreg.grammars.baselines import BaselineGrammar
from subreg.grammars.explanation import Explanation, class_explanation, explanation
from subreg.grammars.listing import has_part
from subreg.grammars.tier_grammar import TierCount, TierGrammar
from subreg.index.absent_factors import Absent, WideFactors, absent_pairs, parts_of
from subreg.index.coding import EDGE, SEVERAL, factor_code, factor_parts
from subreg.index.hitting_sets import STEPS_PER_CONSTRAINT, Budget, Family
from subreg.index.path_index import IndexedSet, PathIndex
from subreg.index.path_search import FoundPath, PairSearch, WideSearch, banned_path_search
from subreg.index.saving import index_fields, index_from_fields
from subreg.index.trie import ROOT, FactorTrie
from subreg.index.withheld import Withheld
from subreg.matching.on_paths import PossibleViolation

_FAMILIES_KEPT = 20_000
# One factor may take this share of what is left of a budget for counting.
_SHARE_OF_BUDGET = 0.01


class LearnedGrammar(TierGrammar):
    """The canonical grammar of the sample behind `index`, which is what `mtsl` learns.

    A factor's tiers are its own symbols plus each minimal hitting set of its sets, but for those
    that already ban a part of it. It does not list its constraints to judge an item.
    """

    saved_as, has_examples_file = "path-index", True
    usual_settings = MappingProxyType({"k": 2})
    learner = "mtsl"
    training: Training

    def __init__(self, index: PathIndex, reading: Reading | None = None) -> None:
        training = Training(self.learner, {"k": index.k}, index.item_count, index.frequencies)
        super().__init__(index.alphabet.symbols, index.kind, reading, training)
        self._index = self.paths = index
        self.lacks_examples = len(self.examples) < len(index.witnesses)

    @property
    def index(self) -> PathIndex:
        return self._index

    @cached_property
    def examples(self) -> tuple[Item, ...]:
        """The witnesses that are at hand. A model that was opened without its examples has none."""
        return tuple(item for item in self.index.witnesses if not isinstance(item, Withheld))

    @property
    def k(self) -> int:
        return self.index.k

    @property
    def expected_acceptance(self) -> float | None:
        return self.index.expected_acceptance

    def next_steps(self) -> Iterator[str]:
        # Wider factors need more data, so they are no help while there is too little for these.
        if self.kind == "words" and self.k == 2 and (self.expected_acceptance or 0) >= ENOUGH:
            yield WIDER

    def summary_fields(self) -> Fields:
        return {"minimal_sets": len(self.index)}

    def has_evidence(self, constraint: Constraint) -> bool:
        return constraint.tier != constraint.factor.symbols

    def explain(self, constraint: Constraint | str | int, limit: int | None) -> Explanation:
        constraint = replace(self.constraint(constraint), kind=self.kind)
        if constraint.domain == "bundles":
            raise InputError(
                "this model keeps evidence on pairs of whole labels. Name two, as in `*a ◁ b`."
            )
        if constraint.condition or any(isinstance(at, frozenset) for at in constraint.positions):
            return class_explanation(
                partial(self.explain, limit=limit), self.index, constraint, limit
            )
        return explanation(self.index, constraint, self._needing, limit)

    def saved(self) -> tuple[Fields, Fields | None]:
        index, examples = index_fields(self.index)
        return {"learner": self.learner, "k": self.k, "index": index}, examples

    @classmethod
    def restored(cls, saved: Saved) -> "LearnedGrammar":
        alphabet, kind, fields, examples = saved
        return cls(index_from_fields(fields["index"], examples, kind, alphabet, fields["k"]))

    def coded_bans(self, budget: int) -> Iterator[PathBan]:
        return index_bans(self.index, self._to_meet, budget)

    def substring_grammar(self) -> BaselineGrammar:
        """What `sl` learns from the same words, less its estimate. It needs no examples."""
        rows, trie = self.index.coded.rows, self.index.trie
        attested = rows["factor"][rows["size"] == 0]
        if trie is None:
            left, right, _ = factor_parts(attested)
            singles = np.arange(len(self.alphabet) + 1)
            parents = np.concatenate([[ROOT], np.full_like(singles, ROOT), left + 1])
            symbols = np.concatenate([[EDGE], singles, right])
        else:
            nodes = np.union1d([ROOT], attested)
            parents, symbols = nodes.searchsorted(trie.parents[nodes]), trie.symbols[nodes]
        factors, _ = FactorTrie.of(parents, symbols)
        shown_by, tier = np.full(len(factors), SEVERAL), frozenset(self.alphabet)
        return BaselineGrammar(self.alphabet, self.training, factors, shown_by, tier)

    def tier_counts(self, pairs: Sequence[Factor], budget: int) -> list[TierCount]:
        """Earlier pairs get more of the budget. It takes none to tell whether one is banned."""
        counts = []
        for pair in pairs:
            left, right = (self._codes[str(symbol)] for symbol in pair.positions)
            sets = self.index.coded_sets(factor_code(left, right, pair.relation == "sibling"))
            if sets == [[]]:
                counts.append(TierCount(0, exact=True))
                continue
            share = Budget(int(budget * _SHARE_OF_BUDGET), quiet=True)
            counts.append(TierCount(*Family(self._to_meet(sets)).count(share)))
            budget = max(budget - share.spent, 0)
        return counts

    def __repr__(self) -> str:
        width = "" if self.k == 2 else f", k={self.k},"
        return (
            f"<{self.learner} grammar{width} from {self.index.item_count:,} {self.kind} "
            f"over {len(self.alphabet):,} symbols>"
        )

    def _constraints(self, budget: Budget, wanted: frozenset[str]) -> Iterator[Constraint]:
        return self._constraints_with(budget, wanted, ())

    def _constraints_with(
        self, budget: Budget, wanted: frozenset[str], parts: Sequence[Factor]
    ) -> Iterator[Constraint]:
        codes = {self._codes[symbol] for symbol in wanted}
        searches: Iterable[tuple[Absent, Family]] = ()
        # Nothing is banned on the empty tier, where every item shows ⋊ ◁ ⋉.
        for size in range(1, len(self.alphabet) + 3):
            budget.tier_size = size
            # A factor joins the search when the tiers are large enough for its own symbols.
            joining = (
                (absent, Family(self._to_meet(absent.sets)))
                for absent in self._absent(size, budget)
                if not (codes and codes.difference(absent.codes, *absent.sets))
                and (not parts or self._has_any(absent, parts))
            )
            unfinished = []
            for group in (joining, searches):
                for absent, family in group:
                    budget.spend(1)
                    for others in family.hitting_sets(
                        size - len(set(absent.codes) - {EDGE}), budget
                    ):
                        if others is None:
                            unfinished.append((absent, family))
                        elif not _bans_a_part(absent, others):
                            budget.spend(STEPS_PER_CONSTRAINT)
                            factor = self._alphabet.factor(absent.codes, absent.relation)
                            yield self._constraint(factor, others)
            searches = unfinished
            if size >= self.k and not searches:
                return

    def _has_any(self, absent: Absent, parts: Sequence[Factor]) -> bool:
        factor = self._alphabet.factor(absent.codes, absent.relation)
        return any(has_part(factor, part) for part in parts)

    def _absent(self, size: int, budget: Budget) -> Iterable[Absent]:
        if size > self.k:
            return ()
        return (
            self._wide.absent(size, budget)
            if self._wide
            else absent_pairs(self.index, size, budget)
        )

    def _to_meet(self, sets: list[list[int]]) -> list[list[int]]:
        """The sets that a factor's tiers must meet, given its sets in the index."""
        return sets

    def _needing(self, sets: list[IndexedSet], constraint: Constraint) -> list[IndexedSet]:
        """Those of a factor's sets that are the reasons for the symbols of its tier."""
        return [entry for entry in sets if len(entry.interveners & constraint.tier) == 1]

    def _constraint(self, factor: Factor, others: list[int]) -> Constraint:
        return Constraint(factor, factor.symbols | self._alphabet.decode(others), self.kind)

    def _possible_violations(self, coded: Coded) -> Iterator[PossibleViolation]:
        for found in self._search(coded):
            yield PossibleViolation(found.item, found.at, self._violated(found, coded))

    def _violated(self, path: FoundPath, coded: Coded) -> Iterator[Constraint]:
        if self._wide:
            word = coded.item(path.item)
            spelled = [EDGE if place is None else int(word[place]) for place in path.at]
            if _part_is_at_fault(self._wide, word, spelled, path.at):
                return
            factor = self._alphabet.factor(spelled)
        else:
            factor = self._alphabet.pair(path.factor)
        family = self._families.get(path.factor)
        if family is None:
            if len(self._families) >= _FAMILIES_KEPT:
                self._families.clear()
            sets = self._to_meet(self.index.coded_sets(path.factor))
            family = self._families[path.factor] = Family(sets)
        interveners = path.interveners.tolist()
        if set(interveners).isdisjoint(family.forced):
            yield self._constraint(factor, family.hitting_set_avoiding(interveners))

    @cached_property
    def _families(self) -> dict[int, Family]:
        return {}

    @cached_property
    def _wide(self) -> WideFactors | None:
        return None if self.index.trie is None else WideFactors(self.index, self.index.trie)

    @cached_property
    def _search(self) -> PairSearch | WideSearch:
        return banned_path_search(self.index)


def _bans_a_part(absent: Absent, others: list[int]) -> bool:
    tier = set(others) if absent.of_parts else set()
    return any(not any(map(tier.isdisjoint, sets)) for sets in absent.of_parts)


def _part_is_at_fault(
    factors: WideFactors, word: Codes, spelled: list[int], at: tuple[int | None, ...]
) -> bool:
    for places in parts_of(spelled):
        part = tuple([spelled[place] for place in places])
        between = set(word[at[places[0]] : at[places[-1]]].tolist())
        if not any(map(between.issuperset, factors.sets(part))):
            return True
    return False
