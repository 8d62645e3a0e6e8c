"""A few wide constraints in place of a learned grammar's many.

Most constraints over pairs say only that pairs overlap, or follow from others. So the listing is
built from counterexamples: a shortest word that the constraints so far let through gives a new
one, which is made as wide as the language allows. Last, all that is not needed is taken out.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.determinisation import too_many_states
from subreg.automata.equivalence import only_in
from subreg.automata.minimisation import minimised
from subreg.automata.state_sets import bits
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor, members
from subreg.constraints.pairs import named_pair
from subreg.constraints.relations import Relation
from subreg.core.errors import LimitExceeded
from subreg.core.items import Item
from subreg.core.log import progress
from subreg.grammars.automata.words import avoiding_acceptor
from subreg.grammars.contexts.conversion import Language
from subreg.grammars.contexts.naming import PairNamer
from subreg.grammars.contexts.pairs import any_word_of
from subreg.grammars.tier_grammar import TierGrammar
from subreg.index.hitting_sets import Budget

# Past these, the listing would be neither short nor quick.
MOST_STATES, _MOST_CONSTRAINTS, _MOST_STEPS = 2_000, 100, 2_000_000
# Of a word's violations, so many are widened, and the best is kept.
_TRIED = 6
# Bans are weighed by the words of up to so many pairs that they exclude.
_SHORT = 8
_STEPS_PER_PRODUCT, _MOST_COMPARED = 500, 200_000


class _PairBan(NamedTuple):
    """Sets of pairs are the bits of their places. An edge is the empty set."""

    positions: tuple[int, ...]
    tier: int

    @property
    def symbols(self) -> int:
        symbols = 0
        for position in self.positions:
            symbols |= position
        return symbols

    def having(self, place: int, position: int) -> "_PairBan":
        positions = (*self.positions[:place], position, *self.positions[place + 1 :])
        return _PairBan(positions, self.tier | position)


def few_constraints(over_pairs: TierGrammar, language: Acceptor) -> list[Constraint]:
    """`language` is the minimal acceptor of the grammar's recoded words, and they accept the same.

    Those of a grammar with one tier stay on it. Raises `LimitExceeded` if none is found.
    """
    with suppress(LimitExceeded):
        return _Shortener(over_pairs, language).constraints()
    return _as_they_are(over_pairs, language)


def _as_they_are(over_pairs: TierGrammar, language: Acceptor) -> list[Constraint]:
    """The grammar's own constraints against each counterexample, where widening takes too long."""
    names, budget = over_pairs.alphabet, Budget(_MOST_STEPS, quiet=True)
    allowed, found = any_word_of(names), []
    while (word := only_in([allowed], [language], _MOST_COMPARED)) is not None:
        violations = next(over_pairs.check([Item(word)], _TRIED)).violations
        found.append(smallest := min((v.constraint for v in violations), key=lambda c: len(c.tier)))
        budget.spend(_STEPS_PER_PRODUCT + len(allowed.targets) // 8)
        part = avoiding_acceptor([smallest.factor], smallest.tier, names, MOST_STATES)
        allowed = minimised([allowed, part], _MOST_COMPARED)
    return sorted(found, key=lambda constraint: (len(constraint.tier), sorted(constraint.tier)))


class _Shortener:
    def __init__(self, over_pairs: TierGrammar, language: Acceptor) -> None:
        self._grammar, self._names = over_pairs, over_pairs.alphabet
        self._one_tier = not over_pairs.paths
        self._words = any_word_of(self._names)
        self._language = language.over(self._names)
        self._checker = Language(self._language, Budget(_MOST_STEPS, quiet=True))
        by_right, by_left = Counter[str | None](), Counter[str | None]()
        for name, bit in self._checker.bits.items():
            left, right = named_pair(name)
            by_right[right] += bit
            by_left[left] += bit * (right is not None)
        # What is shortest to write: one symbol in all contexts, and all symbols in one context.
        self._symbols = [pairs for right, pairs in by_right.items() if right]
        self._groups = [*by_right.values(), *filter(None, by_left.values())]
        self._namer = PairNamer(self._names)

    def constraints(self) -> list[Constraint]:
        bans: list[_PairBan] = []
        allowed = self._words
        for ban in () if self._one_tier else self._without_contexts():
            if self._differ([allowed], self._acceptor(ban)):
                allowed = self._add(ban, bans, allowed)
        while (word := only_in([allowed], [self._language], _MOST_COMPARED)) is not None:
            allowed = self._add(max(self._against(word), key=self._worth(allowed)), bans, allowed)
        # The long ones are the first to go.
        for _ in range(2):
            bans = self._needed(sorted(bans, key=self._written_length))
        return list(map(self._constraint, sorted(bans, key=self._written_length)))

    def _add(self, ban: _PairBan, bans: list[_PairBan], allowed: Acceptor) -> Acceptor:
        if len(bans) == _MOST_CONSTRAINTS:
            raise too_many_states(MOST_STATES)
        bans.append(ban)
        progress.info("%d constraints found", len(bans))
        return self._with(allowed, ban)

    def _needed(self, bans: list[_PairBan]) -> list[_PairBan]:
        kept, later = [], self._words
        before = list(accumulate(bans[:-1], self._with, initial=self._words))
        for ban, earlier in reversed(list(zip(bans, before, strict=False))):
            others = minimised([earlier, later], MOST_STATES)
            if self._differ([others], self._language):
                kept.append(self._narrowed(ban, others))
                later = self._with(later, kept[-1])
        return kept

    def _without_contexts(self) -> list[_PairBan]:
        """The bans on two plain symbols, or on one and an edge."""
        plain, found = sum(self._symbols), set[_PairBan]()
        for positions in product([0, *self._symbols], repeat=2):
            if self._holds(ban := _PairBan(positions, plain)):
                ban = self._on_least_tier(ban, self._symbols)
                found.add(self._on_least_tier(self._widened(ban, self._symbols), self._symbols))
        return sorted(found, key=lambda ban: (-sum(map(int.bit_count, ban.positions)), ban))

    def _against(self, word: Sequence[str]) -> Iterator[_PairBan]:
        for violation in next(self._grammar.check([Item(word)], _TRIED)).violations:
            factor, tier = violation.constraint.factor, violation.constraint.tier
            positions = tuple(
                self._checker.mask(members(position)) for position in factor.positions
            )
            ban = _PairBan(positions, self._checker.mask(tier))
            within = ban.tier if self._one_tier else self._checker.every_pair
            # In a wider factor, a pair that joins the tier may part the others.
            if len(positions) > 2:
                within &= ~self._checker.mask(set(word[violation.at[0] : violation.at[-1]]) - tier)
            met = [group for group in self._groups if group & ban.symbols]
            for first in (met, met[::-1], *([*self._symbols, group] for group in met)):
                wider = self._widened(ban, [more & within for more in first])
                yield self._on_least_tier(wider)
                wider = self._widened(wider, [more & within for more in self._groups])
                widest = self._widened(wider, [bit & within for bit in self._checker.bits.values()])
                yield from map(self._on_least_tier, (wider, widest))

    def _widened(self, ban: _PairBan, candidates: Sequence[int]) -> _PairBan:
        places = [place for place, position in enumerate(ban.positions) if position]
        for more, place in product(candidates, places):
            wider = ban.having(place, ban.positions[place] | more)
            if wider != ban and self._holds(wider):
                ban = wider
        return ban

    def _worth(self, allowed: Acceptor) -> Callable[[_PairBan], float]:
        """How many short words a ban takes from those `allowed`, for its written length."""
        count = _short_words(allowed)
        return cache(
            lambda ban: (
                (count - _short_words(self._with(allowed, ban))) / self._written_length(ban) ** 2
            )
        )

    def _narrowed(self, ban: _PairBan, others: Acceptor) -> _PairBan:
        """Add or take out whatever makes it shorter to write, and leaves the language as it is."""
        while True:
            length = self._written_length(ban)
            trials = [
                trial for trial in set(self._near(ban)) if self._written_length(trial) < length
            ]
            for trial in sorted(trials, key=lambda trial: (self._written_length(trial), trial)):
                if self._holds(trial) and not self._differ(
                    [others, self._acceptor(trial)], self._language
                ):
                    ban = trial
                    break
            else:
                return ban

    def _near(self, ban: _PairBan) -> Iterator[_PairBan]:
        def changes(pairs: int) -> set[int]:
            fewer = [pairs & ~part for part in (*self._groups, *(1 << n for n in bits(pairs)))]
            return {*fewer, *(pairs | group for group in self._groups if group & pairs)} - {0}

        for place, position in enumerate(ban.positions):
            for changed in changes(position) if position else ():
                trial = ban.having(place, changed)
                if trial.tier == ban.tier or not self._one_tier:
                    yield trial
                if not self._one_tier:
                    yield trial._replace(tier=trial.tier & ~position | trial.symbols)
        for tier in () if self._one_tier else changes(ban.tier):
            yield ban._replace(tier=tier | ban.symbols)

    def _on_least_tier(self, ban: _PairBan, pieces: Sequence[int] = ()) -> _PairBan:
        for fewer in (
            () if self._one_tier else pieces or (*self._groups, *self._checker.bits.values())
        ):
            trial = ban._replace(tier=ban.tier & ~fewer | ban.symbols)
            ban = trial if trial != ban and self._holds(trial) else ban
        return ban

    def _holds(self, ban: _PairBan) -> bool:
        return self._checker.lacks(*ban)

    def _written_length(self, ban: _PairBan) -> int:
        """The symbols and marks that it takes to write."""
        self._checker.spend(len(self._names))
        shown = self._namer.constraint(self._constraint(ban))
        text = shown.ban() if self._one_tier else str(shown)
        return 1 + text.count(" ") + text.count("/")

    def _differ(self, parts: list[Acceptor], narrower: Acceptor) -> bool:
        self._checker.spend(_STEPS_PER_PRODUCT)
        return only_in(parts, [narrower], _MOST_COMPARED) is not None

    def _with(self, machine: Acceptor, ban: _PairBan) -> Acceptor:
        self._checker.spend(_STEPS_PER_PRODUCT + len(machine.targets) // 8)
        return minimised([machine, self._acceptor(ban)], MOST_STATES)

    def _acceptor(self, ban: _PairBan) -> Acceptor:
        factor = Factor.of([self._named(position) or None for position in ban.positions])
        return avoiding_acceptor([factor], self._named(ban.tier), self._names, MOST_STATES)

    def _named(self, pairs: int) -> frozenset[str]:
        return frozenset(self._names[place] for place in bits(pairs))

    def _constraint(self, ban: _PairBan) -> Constraint:
        # With nothing else on the tier, two are banned at any distance.
        gaps = len(ban.positions) == 2 and all(ban.positions) and ban.tier == ban.symbols
        positions = [self._named(position) or None for position in ban.positions]
        relation: Relation = "precedence" if gaps and not self._one_tier else "dominance"
        return Constraint(Factor.of(positions, relation), self._named(ban.tier))


def _short_words(machine: Acceptor) -> float:
    ways, count, sources = np.eye(1, machine.state_count)[0], 0.0, machine.sources
    for _ in range(_SHORT):
        ways = np.bincount(machine.targets, ways[sources], machine.state_count)
        count += ways[machine.final].sum()
    return count
