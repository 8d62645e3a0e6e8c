"""From constraints on pairs to an automaton over the user's symbols."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from subreg.automata.acceptor import Acceptor, all_words
from subreg.automata.determinisation import too_many_states
from subreg.automata.minimisation import minimised
from subreg.automata.state_sets import StateSets, bits
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor, members
from subreg.core.errors import LimitExceeded
from subreg.core.limits import EASY_STATES
from subreg.core.log import progress
from subreg.grammars.automata.words import avoiding_acceptor
from subreg.grammars.contexts.pairs import any_word_of, paired_acceptor, unpaired_acceptor
from subreg.grammars.tier_grammar import TierGrammar
from subreg.index.hitting_sets import Budget

# What each allowed state brings: steps to list the constraints, and steps to apply them.
_LISTING_STEPS, _STEPS = 25, 60
_STEPS_PER_PRODUCT = 2_000


class Language(StateSets):
    """Says which constraints a trimmed machine's words obey. A set is the bits of its places."""

    def __init__(self, machine: Acceptor, budget: Budget) -> None:
        self._budget = budget
        super().__init__(machine, 0, LimitExceeded())
        self.bits = {name: 1 << place for place, name in enumerate(machine.alphabet)}
        self.every_pair = (1 << len(machine.alphabet)) - 1

    def spend(self, steps: int) -> None:
        """From a budget that several machines may share."""
        self._budget.spend(steps)

    def mask(self, names: Iterable[str]) -> int:
        return sum(self.bits.get(name, 0) for name in names)

    def obeys(self, constraint: Constraint) -> bool:
        written = constraint.factor.positions
        positions = [self.mask(members(position)) for position in written]
        lacking = any(at and not mask for at, mask in zip(written, positions, strict=True))
        return lacking or self.lacks(positions, self.mask(constraint.tier))

    def lacks(self, positions: Sequence[int], tier: int) -> bool:
        """Whether no word shows the factor on the tier. An edge is the empty set."""
        off_tier = self.every_pair & ~tier
        reached = self.every if positions[0] else self.closure(self.start, off_tier)
        for position in filter(None, positions):
            moves, following = self.moves(reached), 0
            self.spend(position.bit_count())
            for place in bits(position):
                following |= moves[place]
            reached = self.closure(following, off_tier)
        return not reached & (self.every if positions[-1] else self.finals)


def breakable(constraints: Iterable[Constraint], names: tuple[str, ...]) -> Iterator[Constraint]:
    """Those that a word of these pairs could violate. The others say only that pairs overlap."""
    # The search for the constraints has its own budget.
    words = Language(any_word_of(names), Budget(sys.maxsize, quiet=True))
    return (constraint for constraint in constraints if not words.obeys(constraint))


def typed_acceptor(
    constraints: Iterable[Constraint], alphabet: tuple[str, ...], max_states: int
) -> Acceptor:
    by_tier: dict[frozenset[str], list[Factor]] = {}
    # Bans on single pairs come first, since they only make the machine smaller.
    for constraint in sorted(constraints, key=lambda each: len(each.factor.positions) > 1):
        by_tier.setdefault(constraint.tier, []).append(constraint.factor)
    machine = all_words(alphabet)
    for tier, factors in by_tier.items():
        machine = _without(machine, factors, tier, max_states)
    return machine


def learned_acceptor(grammar: TierGrammar, alphabet: tuple[str, ...], max_states: int) -> Acceptor:
    """For a grammar of many tiers two constructions take turns, first each with little work.

    Nearly all constraints from a full sample follow from a few. Those from a sparse one are too
    many to list, and the machine over pairs is then the quicker way.
    """

    def over_pairs(states: int) -> Acceptor:
        return unpaired_acceptor(grammar.acceptor(states), alphabet, states)

    for states in sorted({min(max_states, EASY_STATES), max_states}) if grammar.paths else ():
        for construction in (partial(_from_new_constraints, grammar, alphabet), over_pairs):
            with suppress(LimitExceeded):
                return construction(states)
    if grammar.paths:
        raise too_many_states(max_states)
    return over_pairs(max_states)


def _from_new_constraints(
    grammar: TierGrammar, alphabet: tuple[str, ...], max_states: int
) -> Acceptor:
    allowed = max(max_states, EASY_STATES)
    budget = Budget(_STEPS * allowed, quiet=True)
    machine = unpaired_acceptor(
        grammar.substring_grammar().acceptor(max_states), alphabet, max_states
    )
    language = Language(paired_acceptor(machine), budget)
    for constraint in grammar.constraints(_LISTING_STEPS * allowed):
        if not language.obeys(constraint):
            machine = _without(machine, [constraint.factor], constraint.tier, max_states)
            budget.spend(_STEPS_PER_PRODUCT)
            language = Language(paired_acceptor(machine), budget)
    return machine


def _without(
    machine: Acceptor, factors: list[Factor], tier: frozenset[str], max_states: int
) -> Acceptor:
    """The tier's machine is read back as one of symbols first, which keeps the product small."""
    on_tier = avoiding_acceptor(factors, tier, tuple(sorted(tier)), max_states)
    part = unpaired_acceptor(on_tier, machine.alphabet, max_states, others_pass=True)
    progress.info("%s states built", f"{machine.state_count:,}")
    return minimised([machine, part], max_states)
