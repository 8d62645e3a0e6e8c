"""From a grammar of words to its minimal automaton."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Protocol

import numpy as np

from subreg.automata.acceptor import Acceptor, all_words
from subreg.automata.determinisation import subset_acceptor, too_many_states
from subreg.automata.minimisation import minimised
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor, Position, members
from subreg.core.errors import LimitExceeded
from subreg.core.limits import EASY_STATES
from subreg.core.log import progress
from subreg.grammars.automata.ban_automaton import BanAutomaton, PathBan

# What each allowed state brings: steps to list the constraints, arcs to pass through, and steps of
# `BanAutomaton`.
_STEPS, _ARCS, _BAN_STEPS = 10, 60, 40
# After its head start `BanAutomaton` gets so little time that it hardly slows the products.
_ARCS_PER_BAN_STEP = 40
# Setting up a product costs as much as passing through so many arcs.
_OVERHEAD = 500
_BUNDLE_STATES = 40
_START, _ANYWHERE, _FOUND = range(3)


class Bans(Protocol):
    """What a grammar offers to be converted."""

    is_list: bool

    @property
    def alphabet(self) -> tuple[str, ...]: ...
    def constraints(self, budget: int = ...) -> Iterator[Constraint]: ...
    def coded_bans(self, budget: int) -> Iterator[PathBan]: ...
    def substring_grammar(self) -> "Bans": ...
    def small_tiers(self) -> int: ...
    def acceptor(self, max_states: int) -> Acceptor: ...


def grammar_acceptor(grammar: Bans, max_states: int) -> Acceptor:
    """The minimal acceptor.

    Two constructions take turns, and give the same machine. Intersecting a machine for each tier
    is quick where tiers are few; `BanAutomaton` is where they are many, as for a sparse sample.
    """
    allowed = max(max_states, EASY_STATES)
    budget, most_steps = _STEPS * allowed, _BAN_STEPS * allowed
    at_once = BanAutomaton(grammar.alphabet, grammar.coded_bans(budget), max_states, most_steps)
    local = grammar.substring_grammar()
    # More tiers bring more products, and far larger ones.
    head_start = local.small_tiers() ** 3 // 8
    with suppress(LimitExceeded):
        parts = _machines(grammar, local, max_states, budget)
        machine = bundle = all_words(grammar.alphabet)
        work = 0
        while not at_once.within(head_start + work // _ARCS_PER_BAN_STEP):
            part = next(parts, None)
            if part and _may_bundle(machine, bundle, part, max_states):
                bundle = minimised([bundle, part], max_states)
            else:
                machine = minimised([machine, bundle], max_states)
                if not part:
                    return machine
                bundle, work = part, work + len(machine.targets)
                progress.info("%s states built", f"{machine.state_count:,}")
            if (work := work + _OVERHEAD) > _ARCS * allowed:
                break
    if found := at_once.within(most_steps):
        return minimised([found], max_states)
    raise too_many_states(max_states)


def avoiding_acceptor(
    factors: Iterable[Factor], tier: Iterable[str], alphabet: tuple[str, ...], max_states: int
) -> Acceptor:
    """The minimal acceptor of the words that show none of `factors` on `tier`."""
    places = {symbol: place for place, symbol in enumerate(alphabet)}
    on_tier = [places[symbol] for symbol in tier]
    # A nondeterministic machine for the words that do show one: a trie of the factors.
    arcs = [(state, place, max(state, _ANYWHERE)) for state in range(3) for place in on_tier]
    trie: dict[tuple[int, Position, bool], int] = {}
    finals = [_FOUND]
    for factor in factors:
        gaps = factor.relation == "precedence"
        state = _START if factor.left is None else _ANYWHERE
        inner = [position for position in factor.positions if position is not None]
        for number, position in enumerate(inner, 1):
            found = number == len(inner) and factor.right is not None
            target = _FOUND if found else trie.get((state, position, gaps))
            if target is None:
                target = trie[state, position, gaps] = len(trie) + 3
                arcs += [(target, place, target) for place in on_tier if gaps]
            elif not found:
                state = target
                continue
            arcs += [(state, places[symbol], target) for symbol in members(position)]
            state = target
        finals.append(state)
    final = np.bincount(finals, minlength=len(trie) + 3) > 0
    columns = np.array(arcs, np.int32).reshape(-1, 3).T
    showing = subset_acceptor(
        [Acceptor.of(alphabet, [_START, _ANYWHERE], final, *columns)], max_states
    )
    # It has every arc of the tier, so its complement is itself with the other final states.
    avoiding = minimised([replace(showing, final=~showing.final)], max_states)
    return avoiding.passing_over(set(places.values()).difference(on_tier))


def _may_bundle(machine: Acceptor, bundle: Acceptor, part: Acceptor, max_states: int) -> bool:
    """Small machines are first joined to each other, if the large product is sure to fit."""
    states = (bundle.state_count + 1) * (part.state_count + 1)
    room = max_states // (1 + len(machine.alphabet) // 16)
    return states <= min(_BUNDLE_STATES, room // (machine.state_count + 1))


def _machines(grammar: Bans, local: Bans, max_states: int, budget: int) -> Iterator[Acceptor]:
    """Small machines whose intersection is the grammar's language."""
    alphabet = grammar.alphabet
    # What is banned on a tier is banned on the whole word. Starting there keeps the products small.
    if local is not grammar:
        yield local.acceptor(max_states)
    elif grammar.is_list:
        factors = [c.factor for c in grammar.constraints() if c.factor.relation != "precedence"]
        yield avoiding_acceptor(dict.fromkeys(factors), alphabet, alphabet, max_states)
    # A size of tier at a time, so that a hopeless grammar need not be listed to its end.
    for _, constraints in groupby(grammar.constraints(budget), lambda c: len(c.tier)):
        by_tier: dict[frozenset[str], list[Factor]] = {}
        for constraint in constraints:
            if constraint.factor.relation == "precedence":
                yield avoiding_acceptor([constraint.factor], alphabet, alphabet, max_states)
            else:
                by_tier.setdefault(constraint.tier, []).append(constraint.factor)
        for tier, factors in by_tier.items():
            yield avoiding_acceptor(factors, tier, alphabet, max_states)
