"""What every tier grammar can do: judge items, say why, and list its constraints."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from subreg.automata.acceptor import Acceptor
from subreg.automata.automaton import Automaton
from subreg.constraints.constraint import Constraint, grammar_size
from subreg.constraints.factors import Position, members
from subreg.constraints.schemas import Schema
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.coercion import ItemLike
from subreg.core.displays import Bounds
from subreg.core.errors import InputError, LimitExceeded, MissingAbility, checks_keywords
from subreg.core.items import Item
from subreg.core.limits import (
    DEFAULT_BUDGET,
    DEFAULT_MAX_STATES,
    MAX_TYPED_CONSTRAINTS,
    PREVIEW_BUDGET,
)
from subreg.core.model import Model
from subreg.core.samples import Sample
from subreg.core.symbols import as_symbol, briefly_braced, counted, quoted, shortened, spaced
from subreg.core.verdicts import Verdicts
from subreg.grammars.automata.ban_automaton import Ban, listed_bans
from subreg.grammars.automata.words import grammar_acceptor
from subreg.grammars.display import GrammarDisplay
from subreg.grammars.listing import Listing, take_listing
from subreg.grammars.vacuous import note_vacuous
from subreg.index.coding import Alphabet
from subreg.index.hitting_sets import Budget
from subreg.index.path_index import PathIndex
from subreg.matching.violations import Violation

_IN_SUMMARY = 12


class PossibleViolation(NamedTuple):
    """Places in an item of a batch, and the constraints to report there, found when asked for."""

    item: int
    at: tuple[int | None, ...]
    constraints: Iterator[Constraint]


class TierGrammar(Model[Violation]):
    """Factors that are banned on tiers, over words or trees. It never changes once built."""

    is_typed = True
    # Whether its constraints are simply listed, so that going through them takes no search.
    is_list = False
    # The index of all that it accepts, if it is the canonical grammar of that index.
    paths: PathIndex | None = None
    # Whether an item with a possible violation is rejected, there or at fewer of its places.
    _always_rejects = True
    # Whether a person typed its constraints.
    is_hypothesis = False

    @property
    def grammar(self) -> Self:
        return self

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

    def constraints(self, budget: int = DEFAULT_BUDGET) -> Iterator[Constraint]:
        """The constraints, found as they are asked for, small tiers first.

        Raises `LimitExceeded` if the search takes more than `budget` steps.
        """
        return self._constraints(Budget(budget), frozenset())

    @checks_keywords
    def listing(
        self,
        *,
        limit: int | None = None,
        max_tier: int | None = None,
        symbols: Iterable[str] = (),
        budget: int = DEFAULT_BUDGET,
    ) -> Listing:
        """The first `limit` constraints whose tier has all `symbols` and at most `max_tier`."""
        wanted = frozenset(map(as_symbol, [symbols] if isinstance(symbols, str) else symbols))
        self.require_known(wanted)
        matching: Iterator[Constraint]
        matching = (c for c in self._constraints(Budget(budget), wanted) if wanted <= c.tier)
        if max_tier is not None:
            matching = self._fitting_first(matching, max_tier)
        return take_listing(matching, limit, max_tier, wanted)

    def size(self, budget: int = DEFAULT_BUDGET) -> int:
        """The grammar's size as in Definition 11. This lists all of its constraints."""
        return grammar_size(self.constraints(budget))

    def schemas(self) -> list[Schema]:
        listing = self.listing(limit=MAX_TYPED_CONSTRAINTS)
        if listing.cut:
            raise LimitExceeded(
                f"this takes a whole grammar of up to {MAX_TYPED_CONSTRAINTS:,} constraints. Save "
                "those of interest from `subreg show` as a .grammar file, and give that."
            )
        return list(map(Schema.plain, listing.constraints))

    def tree_constraints(self) -> tuple[Iterator[Any], None]:
        from subreg.matching.on_forests import Ban as TreeBan

        return map(TreeBan.of, self.constraints()), None

    def violation_counts(self, batch: Batch) -> NDArray[np.int64]:
        columns = {own.instances[0]: number for number, own in enumerate(self.schemas())}
        counts = np.zeros((len(batch.items), len(columns)), np.int64)
        for number, _, constraints in self._possible_violations(batch.coded(self._codes)):
            counts[number, [columns[constraint] for constraint in constraints]] += 1
        return counts

    def display(self, bounds: Bounds) -> GrammarDisplay:
        limit, max_tier, symbols, budget, _ = bounds
        return self.display_of(
            self.listing(limit=limit, max_tier=max_tier, symbols=symbols, budget=budget)
        )

    def display_of(self, listing: Listing) -> GrammarDisplay:
        return GrammarDisplay(self, listing)

    def summary(self) -> Iterator[str]:
        return self._preview("small tiers")

    def _preview(self, first: str) -> Iterator[str]:
        if self.expected_acceptance is not None:
            yield (
                f"Expected acceptance of new {self.kind}: {self.expected_acceptance:.1%} "
                "(leave-one-out; repeats count as evidence)."
            )
        listing = self.listing(limit=_IN_SUMMARY, budget=PREVIEW_BUDGET)
        yield ""
        if listing.complete:
            yield f"The whole grammar ({counted(len(listing.constraints), 'constraint')}):"
        elif listing.constraints:
            yield f"The first {counted(len(listing.constraints), 'constraint')}, {first} first:"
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

    def bans(self, budget: int) -> Iterator[Ban]:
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

    def screen(self, words: Batch) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For words over the alphabet: which break no constraint before their end, which none."""
        may_go_on, accepted = np.ones((2, len(words.items)), np.bool_)
        for number, at, constraints in self._possible_violations(words.coded(self._codes)):
            if may_go_on[number] and (self._always_rejects or next(constraints, None)):
                accepted[number], may_go_on[number] = False, at[-1] is None
        return may_go_on, accepted

    def check_batches(
        self, items: Iterable[ItemLike], max_violations: int | None = None
    ) -> Iterator[Verdicts[Violation]]:
        seen: set[str] = set()
        count = 0
        for verdicts in super().check_batches(items, max_violations):
            if self.is_hypothesis:
                seen.update(verdicts.batch.symbols)
                count += len(verdicts.batch.items)
            yield verdicts
        if isinstance(items, Sample) and count > 1 and not seen.issuperset(self.alphabet):
            note_vacuous(list(self._vacuous(seen)))

    def _vacuous(self, seen: set[str]) -> Iterator[tuple[object, str]]:
        for constraint in self.constraints():
            positions = map(self._symbols_at, filter(None, constraint.factor.positions))
            absent = next((symbols for symbols in positions if symbols.isdisjoint(seen)), None)
            # A ban on one symbol is meant to match nothing.
            if absent and len(constraint.factor.positions) > 1:
                lacked = " or ".join(map(quoted, sorted(absent)))
                yield constraint, f"can match nothing: no item has {shortened(lacked)}."

    def _symbols_at(self, position: Position) -> frozenset[str]:
        return frozenset(members(position))

    def require_known(self, symbols: frozenset[str]) -> None:
        if unknown := symbols.difference(self._alphabet.codes):
            raise InputError(
                f"the grammar's alphabet has no {spaced(sorted(unknown))}. "
                f"It has: {spaced(self.alphabet[:100])}" + " …" * (len(self.alphabet) > 100)
            )

    @abstractmethod
    def _constraints(self, budget: Budget, wanted: frozenset[str]) -> Iterator[Constraint]:
        """Small tiers first. Those whose tier lacks a `wanted` symbol may be left out."""

    def _fitting_first(self, listed: Iterator[Constraint], max_tier: int) -> Iterator[Constraint]:
        """Those with up to `max_tier` symbols before the rest. As a rule they are so already."""
        return listed

    @abstractmethod
    def _possible_violations(self, coded: Coded) -> Iterator[PossibleViolation]:
        """At least each place where an item violates a constraint."""

    def _faults(
        self, batch: Batch, coded: Coded, max_violations: int | None
    ) -> tuple[dict[int, list[Violation]], set[int]]:
        if max_violations == 0 and self._always_rejects:
            return {}, {found.item for found in self._possible_violations(coded)}
        violations: dict[int, list[Violation]] = {}
        with_more: set[int] = set()
        for number, at, constraints in self._possible_violations(coded):
            if number in with_more:
                continue
            for constraint in constraints:
                found = violations.setdefault(number, [])
                if len(found) == max_violations:
                    with_more.add(number)
                    break
                found.append(Violation(constraint, at, batch.items[number]))
        return violations, with_more
