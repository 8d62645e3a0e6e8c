"""Grammars whose tiers take a symbol or leave it by its neighbour (De Santo and Graf 2019)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from types import MappingProxyType
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from subreg.automata.acceptor import Acceptor
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor
from subreg.constraints.pairs import named_pair, pair_name, require_few_symbols
from subreg.core.abilities import no_training_data
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.errors import LimitExceeded
from subreg.core.model import Fields, Saved, Training
from subreg.core.reading import Reading
from subreg.core.saved_fields import require
from subreg.core.symbols import as_alphabet, counted
from subreg.grammars.baselines import TierBaseline
from subreg.grammars.contexts.conversion import breakable, learned_acceptor, typed_acceptor
from subreg.grammars.contexts.naming import PairNamer
from subreg.grammars.contexts.pairs import all_pairs, pair_table, paired_acceptor, unpaired_item
from subreg.grammars.contexts.shortening import MOST_STATES, few_constraints
from subreg.grammars.contexts.violations import ContextViolation
from subreg.grammars.explanation import Evidence, Explanation, class_explanation
from subreg.grammars.indexed import LearnedGrammar
from subreg.grammars.listed import ListedGrammar
from subreg.grammars.tier_grammar import TierGrammar
from subreg.index.hitting_sets import Budget
from subreg.matching.on_paths import PossibleViolation
from subreg.matching.violations import Violation


class ContextGrammar(TierGrammar):
    """Accepts a word if the grammar `over_pairs` accepts its overlapping pairs of symbols.

    The symbols of its constraints are pairs, named as in `b/a_`.
    """

    saved_as, has_examples_file = "context", True
    usual_settings = MappingProxyType({"k": 2})
    context = 2
    domain = "pairs"

    def __init__(
        self,
        alphabet: Iterable[str],
        over_pairs: TierGrammar,
        reading: Reading | None = None,
        training: Training | None = None,
    ) -> None:
        super().__init__(alphabet, "words", reading, training)
        require_few_symbols(len(self.alphabet))
        self.over_pairs, self.lacks_examples = over_pairs, over_pairs.lacks_examples

    def __repr__(self) -> str:
        return f"<grammar with contexts, k={self.k}, over {counted(len(self.alphabet), 'symbol')}>"

    @property
    def k(self) -> int:
        return self.over_pairs.k

    @property
    def path_width(self) -> None:
        """No paths of plain symbols decide it."""

    def screen(self, words: Batch) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        may_go_on, accepted = np.ones((2, len(words.items)), np.bool_)
        for number, at, _ in self._possible_violations(words.coded(self._codes)):
            accepted[number] = False
            may_go_on[number] &= at[-1] in (None, words.sizes[number])
        return may_go_on, accepted

    def saved(self) -> tuple[Fields, Fields | None]:
        inner = self.over_pairs
        fields, examples = inner.saved()
        if inner.training and "learner" not in fields:
            fields["training"] = inner.training._asdict()
        return {"pairs": inner.alphabet, "over_pairs": {"type": inner.saved_as} | fields}, examples

    @classmethod
    def restored(cls, saved: Saved) -> "ContextGrammar":
        names, fields = as_alphabet(saved.fields["pairs"]), saved.fields["over_pairs"]
        require(list(names) == saved.fields["pairs"] and saved.kind == "words", "pairs")
        require_few_symbols(len(saved.alphabet))
        require(set(names) <= set(map(pair_name, all_pairs(saved.alphabet))), "pairs")
        inner = Saved(names, "words", fields, saved.examples)
        if fields["type"] == ListedGrammar.saved_as:
            return TypedContextGrammar(saved.alphabet, ListedGrammar.restored(inner))
        require(fields["type"] in (LearnedGrammar.saved_as, TierBaseline.saved_as), "over_pairs")
        several = fields["type"] == LearnedGrammar.saved_as
        learned = LearnedContextGrammar(
            (LearnedGrammar if several else TierBaseline).restored(inner)
        )
        require(learned.alphabet == saved.alphabet, "alphabet")
        return learned

    def _constraints(self, budget: Budget, wanted: frozenset[str]) -> Iterator[Constraint]:
        return map(self._namer.constraint, self.over_pairs._constraints(budget, frozenset()))

    @property
    def _namer(self) -> PairNamer:
        return self._exact_namer

    @cached_property
    def _exact_namer(self) -> PairNamer:
        return PairNamer(map(pair_name, all_pairs(self.alphabet)))

    @cached_property
    def _pair_codes(self) -> NDArray[np.int32]:
        """By the codes of two neighbours. An unknown symbol makes unknown pairs."""
        names = self.over_pairs.alphabet
        return np.pad(pair_table(self.alphabet, names), (0, 1), constant_values=len(names)) + 1

    def _sides(self, coded: Coded) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.int64]]:
        """The codes on the left and on the right of each pair, and the bounds of the words."""
        lefts, rights = (np.insert(coded.codes, at, 0) for at in (coded.bounds[:-1], coded.ends))
        return lefts, rights, coded.bounds + np.arange(len(coded.bounds))

    def _possible_violations(self, coded: Coded) -> Iterator[PossibleViolation]:
        """Their places are among the word's pairs."""
        lefts, rights, bounds = self._sides(coded)
        pairs = Coded((), self._pair_codes[lefts, rights], bounds)
        for number, at, constraints in self.over_pairs._possible_violations(pairs):
            yield PossibleViolation(number, at, map(self._namer.constraint, constraints))

    def _faults(
        self, batch: Batch, coded: Coded, max_violations: int | None
    ) -> tuple[dict[int, list[Violation]], set[int]]:
        found, with_more = super()._faults(batch, coded, max_violations)
        return {
            number: [ContextViolation.of(v.constraint, v.at, v.item) for v in violations]
            for number, violations in found.items()
        }, with_more


class TypedContextGrammar(ContextGrammar):
    """A list of constraints. A pair that none of them names may occur anywhere."""

    saved_as = "context"
    is_list = is_hypothesis = True

    @classmethod
    def of(
        cls, alphabet: Iterable[str], constraints: list[Constraint], reading: Reading | None = None
    ) -> "TypedContextGrammar":
        names = frozenset().union(*(c.tier for each in constraints for c in each.instances))
        return cls(alphabet, ListedGrammar(names, constraints), reading)

    def acceptor(self, max_states: int) -> Acceptor:
        return typed_acceptor(self.over_pairs.constraints(), self.alphabet, max_states)


class LearnedContextGrammar(ContextGrammar):
    """What `mtsl` or `tsl` learned from recoded words. A pair that they lack is banned."""

    saved_as = "context"
    training: Training

    def __init__(self, over_pairs: TierGrammar, reading: Reading | None = None) -> None:
        learner, settings, item_count, frequencies = cast(Training, over_pairs.training)
        counts: Counter[str] = Counter()
        for name, count in zip(over_pairs.alphabet, frequencies, strict=True):
            if (right := named_pair(name)[1]) is not None:
                counts[right] += count
        alphabet = sorted(counts)
        frequencies = tuple(counts[symbol] for symbol in alphabet)
        training = Training(learner, settings | {"context": self.context}, item_count, frequencies)
        super().__init__(alphabet, over_pairs, reading, training)

    @property
    def expected_acceptance(self) -> float | None:
        return self.over_pairs.expected_acceptance

    def summary_fields(self) -> Fields:
        return self.over_pairs.summary_fields()

    def explain(self, constraint: Constraint | str | int, limit: int | None) -> Explanation:
        if not isinstance(over_pairs := self.over_pairs, LearnedGrammar):
            raise no_training_data()
        typed = self.constraint(constraint)
        named = typed if typed.condition else self._exact_namer.constraint(typed)

        def in_word(evidence: Evidence) -> Evidence:
            if (shown := evidence.shown) is None:
                return evidence
            at, word = shown.at[-len(named.positions) :], unpaired_item(shown.item)
            return replace(evidence, shown=ContextViolation.of(named, at, word))

        explain = partial(over_pairs.explain, limit=limit)
        return class_explanation(explain, over_pairs.index, named, limit, in_word)

    def acceptor(self, max_states: int) -> Acceptor:
        return learned_acceptor(self.over_pairs, self.alphabet, max_states)

    @cached_property
    def _namer(self) -> PairNamer:
        return PairNamer(self.over_pairs.alphabet)

    @cached_property
    def _few(self) -> list[Constraint] | None:
        """A short listing, if one is found."""
        try:
            plain = few_constraints(self.over_pairs, paired_acceptor(self.acceptor(MOST_STATES)))
        except LimitExceeded:
            return None
        shown = list(map(self.scope.widened, map(self._namer.constraint, plain)))
        unbanned: Iterable[str] = map(pair_name, all_pairs(self.alphabet))
        # They may already ban some of the pairs that never occur.
        with suppress(LimitExceeded):
            unbanned = paired_acceptor(typed_acceptor(shown, self.alphabet, MOST_STATES)).alphabet
        return [*self._lacking(unbanned), *shown]

    def _constraints(self, budget: Budget, wanted: frozenset[str]) -> Iterator[Constraint]:
        if self._few is not None:
            return iter(self._few)
        listed = breakable(
            self.over_pairs._constraints(budget, frozenset()), self.over_pairs.alphabet
        )
        lacking = self._lacking(map(pair_name, all_pairs(self.alphabet)))
        return chain(lacking, map(self._namer.constraint, listed))

    def _lacking(self, names: Iterable[str]) -> Iterator[Constraint]:
        """Bans on those of these pairs that the sample lacks."""
        lefts: dict[str | None, set[str | None]] = {}
        for left, right in map(named_pair, sorted(set(names) - self.over_pairs.known.symbols)):
            lefts.setdefault(right, set()).add(left)
        for right, before in lefts.items():
            every = (pair_name((left, right)) for left in self.alphabet)
            if before - {None} and self.over_pairs.known.symbols.isdisjoint(every):
                before.update(self.alphabet)
        alike: dict[object, list[str]] = {}
        for right, before in lefts.items():
            group = alike.setdefault((right is None, frozenset(before)), [])
            group += (pair_name((left, right)) for left in before)
        return map(self._banned, alike.values())

    def _fitting_first(self, listed: Iterator[Constraint], max_tier: int) -> Iterator[Constraint]:
        # In the long listing only the bans on single pairs, which come first, are out of order.
        first = list(islice(listed, None if self._few else len(self.alphabet) + 1))
        yield from (c for c in first if len(c.tier) <= max_tier)
        yield from chain(listed, (c for c in first if len(c.tier) > max_tier))

    def _banned(self, names: Iterable[str]) -> Constraint:
        pairs = frozenset(names)
        return self._exact_namer.constraint(Constraint(Factor.of([pairs]), pairs))

    def _possible_violations(self, coded: Coded) -> Iterator[PossibleViolation]:
        return chain(self._unattested(coded), super()._possible_violations(coded))

    def _unattested(self, coded: Coded) -> Iterator[PossibleViolation]:
        lefts, rights, bounds = self._sides(coded)
        sides = [None, *self.alphabet]
        new = self._pair_codes[lefts, rights] > len(self.over_pairs.alphabet)
        places = np.flatnonzero(new & (lefts < len(sides)) & (rights < len(sides)))
        for place, number in zip(places, bounds[1:].searchsorted(places, "right"), strict=True):
            name = pair_name((sides[lefts[place]], sides[rights[place]]))
            at = (int(place - bounds[number]),)
            yield PossibleViolation(int(number), at, map(self._banned, [[name]]))
