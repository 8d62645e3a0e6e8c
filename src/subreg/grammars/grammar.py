"""What every model that is made of constraints can do: judge items, say why, and list them."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any

from subreg.constraints.classes import Domain
from subreg.constraints.constraint import Constraint, grammar_size
from subreg.constraints.factors import Factor
from subreg.constraints.features import FeatureTable
from subreg.constraints.meaning import identity
from subreg.constraints.scope import Scope, require_known
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.coercion import ItemLike
from subreg.core.displays import Bounds
from subreg.core.errors import InputError, LimitExceeded, MissingAbility, checks_keywords
from subreg.core.limits import DEFAULT_BUDGET, MAX_TYPED_CONSTRAINTS
from subreg.core.messages import Option, Sentence
from subreg.core.model import Model
from subreg.core.samples import Sample
from subreg.core.symbols import shortened
from subreg.core.verdicts import Verdicts
from subreg.grammars.display import GrammarDisplay
from subreg.grammars.listing import (
    Listing,
    has_part,
    mentioned,
    take_listing,
    take_ranked,
    wanted_symbols,
)
from subreg.grammars.vacuous import note_vacuous
from subreg.index.hitting_sets import Budget
from subreg.matching.on_paths import PossibleViolation
from subreg.matching.violations import Violation


class Grammar(Model[Violation]):
    """Constraints on tiers, over words or trees, perhaps with evidence and scores."""

    # What its classes are made of.
    domain: Domain = "symbols"
    features = FeatureTable({})
    # For each symbol that only its feature table knows, the training symbol that it is judged as.
    stand_ins: Mapping[str, str] = MappingProxyType({})
    is_ranked = False
    # Whether its findings were told from the terms that only improve scores.
    has_findings = False
    # Whether its constraints are simply listed, so that going through them takes no search.
    is_list = False
    # Whether a person typed them.
    is_hypothesis = False
    # Whether an item with a possible violation is rejected, there or at fewer of its places.
    _always_rejects = True

    @property
    def mark(self) -> str | None:
        """What stands between the features of a label, if it judges labels by their features."""
        return self.reading.bundle_mark if self.domain == "bundles" else None

    @property
    def support(self) -> Mapping[Constraint, Any]:
        """If it ranks its constraints: the figures of each, strongest first."""
        return {}

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.alphabet, self.kind, self.features, self.mark, self.domain == "pairs")

    def constraints(self, budget: int = DEFAULT_BUDGET) -> Iterator[Constraint]:
        """The constraints, found as they are asked for: the strongest, or small tiers, first.

        Raises `LimitExceeded` if the search takes more than `budget` steps.
        """
        return self._constraints(Budget(budget), frozenset())

    def bans(self) -> Iterator[Constraint]:
        """Those that an item must obey to be accepted."""
        return self.constraints()

    def all_constraints(self) -> tuple[Constraint, ...]:
        listing = self.listing(limit=None if self._is_short_list else MAX_TYPED_CONSTRAINTS)
        if listing.cut:
            raise LimitExceeded(
                f"this takes a whole grammar of up to {MAX_TYPED_CONSTRAINTS:,} constraints. Save "
                "those of interest from `subreg show` as a .grammar file, and give that."
            )
        return listing.constraints

    def constraint(self, given: Constraint | str | int) -> Constraint:
        """As it is typed, or by its rank. If the grammar ranks one that says the same, that one."""
        ranked, text = list(self.support), str(given).strip()
        if self.is_ranked and text.isdecimal():
            if len(text) > 9 or not 0 < int(text) <= len(ranked):
                raise InputError(
                    f"there is no constraint {shortened(text)}: the model has {len(ranked)}. "
                    "`subreg show` lists them."
                )
            return ranked[int(text) - 1]
        if not isinstance(given, Constraint):
            given = self.scope.constraint(text, in_features=self.domain == "bundles")
        elif self.domain == given.domain == "symbols":
            require_known(given.tier, self.known.symbols)
        same = (c for c in ranked if c.tier == given.tier or self.mark)
        return next(
            (c for c in same if identity(c, self.mark) == identity(given, self.mark)), given
        )

    @checks_keywords
    def listing(
        self,
        *,
        limit: int | None = None,
        max_tier: int | None = None,
        symbols: Iterable[str] = (),
        factors: Iterable[str] = (),
        budget: int = DEFAULT_BUDGET,
    ) -> Listing:
        """The first `limit` constraints whose tier has all `symbols` and at most `max_tier`.

        With `factors`, such as `["a b"]`, a constraint's factor must contain one of them.
        """
        parts = list(map(self._part, [factors] if isinstance(factors, str) else factors))
        wanted = wanted_symbols(symbols)
        if self._is_short_list:
            return take_ranked(list(self.constraints()), limit, max_tier, wanted)
        require_known(wanted, self.known.symbols)
        matching = self._constraints_with(Budget(budget), wanted, [c.factor for c in parts])
        if wanted:
            matching = (c for c in matching if wanted <= mentioned(c))
        if max_tier is not None:
            matching = self._fitting_first(matching, max_tier)
        return take_listing(matching, limit, max_tier, wanted, parts)

    def size(self, budget: int = DEFAULT_BUDGET) -> int:
        """The grammar's size as in Definition 11. This lists all of its constraints."""
        return grammar_size(self.constraints(budget))

    def display(self, bounds: Bounds) -> GrammarDisplay:
        limit, max_tier, symbols, budget, _, factors = bounds
        listing = self.listing(
            limit=limit, max_tier=max_tier, symbols=symbols, factors=factors, budget=budget
        )
        if listing.cut and not (listing.constraints or listing.gave_up or limit == 0):
            raise InputError(f"the filter leaves no constraints ({listing.cut}). Widen it.")
        return self.display_of(listing)

    def display_of(self, listing: Listing) -> GrammarDisplay:
        support = self.support if self.is_ranked else None
        return GrammarDisplay(self, listing, self.domain, self._ranks, support)

    def has_evidence(self, constraint: Constraint) -> bool:
        """Whether `explain` has any training item to show for it."""
        return self.is_ranked and self.support[constraint].observed > 0

    def check_batches(
        self, items: Iterable[ItemLike], max_violations: int | None = None
    ) -> Iterator[Verdicts[Violation]]:
        seen: set[str] = set()
        count = 0
        for verdicts in super().check_batches(items, max_violations):
            if self._takes_new_symbols or self.is_hypothesis:
                seen.update(verdicts.batch.symbols)
                count += len(verdicts.batch.items)
            yield verdicts
        given = items.reading.within if isinstance(items, Sample) else None
        seen.discard(given or self.reading.within or "")
        if self._takes_new_symbols:
            self._note_new(seen.difference(self.alphabet))
        # Most constraints match nothing in a single item, or in items that subreg made up.
        is_data = isinstance(items, Sample) and count > 1
        if self.is_hypothesis and count and (is_data or not self.alphabet):
            quietly = count == 1 and not isinstance(items, Sample)
            note_vacuous(self.constraints(), seen, self.mark, quietly)

    @property
    def _takes_new_symbols(self) -> bool:
        """Whether it judges some symbols that are not in its alphabet."""
        return False

    def _note_new(self, symbols: set[str]) -> None:
        """Say how it did that."""

    @property
    def _is_short_list(self) -> bool:
        """Whether a listing can count what it leaves out."""
        return self.domain == "bundles"

    @cached_property
    def _ranks(self) -> Mapping[Constraint, int]:
        numbered = self.constraints() if self.is_ranked or self._is_short_list else ()
        return {constraint: rank for rank, constraint in enumerate(numbered, 1)}

    @abstractmethod
    def _constraints(self, budget: Budget, wanted: frozenset[str]) -> Iterator[Constraint]:
        """Those whose tier lacks a `wanted` symbol may be left out."""

    def _constraints_with(
        self, budget: Budget, wanted: frozenset[str], parts: Sequence[Factor]
    ) -> Iterator[Constraint]:
        """The same, if there are no `parts`; else those whose factor has one of them."""
        for constraint in self._constraints(budget, wanted):
            factors = (instance.factor for instance in constraint.instances)
            if not parts or any(has_part(factor, part) for factor in factors for part in parts):
                yield constraint

    def _part(self, text: str) -> Constraint:
        if self.domain != "symbols":
            raise InputError(
                Sentence("%s is for constraints on whole symbols.", Option("factors")),
                Sentence("For features or contexts, use %s.", Option("symbols")),
            )
        return self.scope.constraint(f"*{text.strip().removeprefix('*')} on []")

    def _fitting_first(self, listed: Iterator[Constraint], max_tier: int) -> Iterator[Constraint]:
        """Those with up to `max_tier` symbols before the rest. As a rule they are so already."""
        if self.is_ranked or self.domain == "pairs":
            return iter(sorted(listed, key=lambda constraint: len(constraint.tier) > max_tier))
        return listed

    @abstractmethod
    def _violations_in(self, batch: Batch, coded: Coded) -> Iterator[PossibleViolation]:
        """At least each place where an item violates a ban."""

    def _faults(
        self, batch: Batch, coded: Coded, max_violations: int | None
    ) -> tuple[dict[int, list[Violation]], set[int]]:
        if max_violations == 0 and self._always_rejects:
            return {}, {found.item for found in self._violations_in(batch, coded)}
        violations: dict[int, list[Violation]] = {}
        with_more: set[int] = set()
        mark = self.mark
        for number, at, constraints in self._violations_in(batch, coded):
            if number in with_more:
                continue
            for constraint in constraints:
                found = violations.setdefault(number, [])
                if len(found) == max_violations:
                    with_more.add(number)
                    break
                found.append(Violation(constraint, at, batch.items[number], mark))
        return violations, with_more


def as_grammar(model: Model[Any]) -> Grammar:
    if not isinstance(model, Grammar):
        raise MissingAbility("this model has no constraints to count or to match. Give a grammar.")
    return model
