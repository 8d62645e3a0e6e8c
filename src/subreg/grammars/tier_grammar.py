"""Grammars of bans alone, and what their automata and searches are built from."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, TypeGuard

import numpy as np
from numpy.typing import NDArray

from subreg.automata.acceptor import Acceptor
from subreg.automata.automaton import Automaton
from subreg.constraints.factors import Factor
from subreg.core.advice import has_many_gaps
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.errors import MissingAbility
from subreg.core.items import Item
from subreg.core.limits import DEFAULT_MAX_STATES, PREVIEW_BUDGET
from subreg.core.model import Model
from subreg.core.symbols import briefly_braced, counted
from subreg.grammars.automata.ban_automaton import PathBan, listed_bans
from subreg.grammars.automata.words import grammar_acceptor
from subreg.grammars.grammar import Grammar
from subreg.index.coding import Alphabet
from subreg.index.hitting_sets import BudgetSpent
from subreg.index.path_index import PathIndex
from subreg.matching.on_paths import PossibleViolation

_IN_SUMMARY = 12


class TierCount(NamedTuple):
    """On how many tiers a factor is banned: just so many, or if the search gave up, no fewer."""

    tiers: int
    exact: bool


class TierGrammar(Grammar):
    """It accepts the items that violate none of its constraints."""

    # The index of all that it accepts, if it is the canonical grammar of that index.
    paths: PathIndex | None = None
    # Whether its listing as text is a `.grammar` file.
    has_grammar_file = True
    _listed_first = "small tiers"

    @property
    def examples(self) -> tuple[Item, ...]:
        """Training items that it accepts, as far as it keeps any."""
        return ()

    @cached_property
    def _alphabet(self) -> Alphabet:
        return Alphabet(self.alphabet)

    @property
    def k(self) -> int:
        """The widest factors that it may ban."""
        return max([2, *(len(constraint.factor.positions) for constraint in self.constraints())])

    @property
    def path_width(self) -> int | None:
        """A k whose paths decide if it accepts a word. Subsequences have none."""
        return max(self.k, 2)

    def summary(self) -> Iterator[str]:
        if self.expected_acceptance is not None:
            yield (
                f"Expected acceptance of new {self.kind}: {self.expected_acceptance:.1%} "
                "(leave-one-out; repeats count as evidence)."
            )
        if has_many_gaps(self.expected_acceptance):
            yield "Its bans are left out here, since many may be accidental. See `subreg show`."
            return
        listing = self.listing(limit=_IN_SUMMARY, budget=PREVIEW_BUDGET)
        yield ""
        count = counted(len(listing.constraints), "constraint")
        heading = f"The whole grammar ({count})" if listing.complete else f"The first {count}"
        if self.domain == "pairs":
            yield f"{heading}, where b/a_ is b after a:"
            yield from (f"  {constraint}" for constraint in listing.constraints)
            return
        if listing.complete:
            yield f"{heading}:"
        elif listing.constraints:
            yield f"{heading}, {self._listed_first} first:"
        else:
            yield "No constraint on a small tier was found; `subreg show` searches further."
        for tier, constraints in listing.by_tier():
            bans = "   ".join(constraint.ban() for constraint in constraints)
            yield f"  on {briefly_braced(frozenset(tier))}:  {bans}"

    def automaton(self, max_states: int = DEFAULT_MAX_STATES) -> Automaton:
        """The minimal one. It can be exponentially large, so this may raise `LimitExceeded`."""
        if self.kind != "words":
            raise MissingAbility(
                "this needs an automaton of words, but the grammar is over trees. Give a model of "
                "words."
            )
        return Automaton([self.acceptor(max_states)], self.reading)

    def acceptor(self, max_states: int) -> Acceptor:
        return grammar_acceptor(self, max_states)

    def coded_bans(self, budget: int) -> Iterator[PathBan]:
        return listed_bans(self.constraints(budget), self._alphabet)

    def substring_grammar(self) -> "TierGrammar":
        """A grammar of no fewer words whose automaton is quick to build; or this one."""
        return self

    def small_tiers(self) -> int:
        """About how many tiers hold little but a factor's own symbols, as in a sparse sample."""
        return sum(
            c.factor.relation == "precedence" or len(c.tier) <= len(c.factor.positions) + 1
            for c in self.constraints()
        )

    def tier_counts(self, pairs: Sequence[Factor], budget: int) -> list[TierCount]:
        """For factors of two symbols, in a grammar that has no wider ones and no classes."""
        counts, exact = Counter[Factor](), False
        with suppress(BudgetSpent):
            for constraint in self.constraints(budget):
                factor = constraint.factor
                counts[factor if self.kind == "trees" else Factor.of(factor.positions)] += 1
            exact = True
        return [TierCount(counts[pair], exact) for pair in pairs]

    def screen(self, words: Batch) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For words over the alphabet: which break no constraint before their end, which none."""
        may_go_on, accepted = np.ones((2, len(words.items)), np.bool_)
        for number, at, constraints in self._possible_violations(words.coded(self._codes)):
            if may_go_on[number] and (self._always_rejects or next(constraints, None)):
                accepted[number], may_go_on[number] = False, at[-1] is None
        return may_go_on, accepted

    def _violations_in(self, batch: Batch, coded: Coded) -> Iterator[PossibleViolation]:
        return self._possible_violations(coded)

    @abstractmethod
    def _possible_violations(self, coded: Coded) -> Iterator[PossibleViolation]:
        """The same from the codes alone."""


def has_grammar_file(model: Model[Any]) -> TypeGuard[TierGrammar]:
    return isinstance(model, TierGrammar) and model.has_grammar_file


def tier_grammar(model: Model[Any]) -> TierGrammar | None:
    """The model, if it consists of bans on the symbols of a fixed alphabet."""
    return model if isinstance(model, TierGrammar) and model.domain != "bundles" else None
