"""Any model's language in the form that a question needs."""

from contextlib import suppress
from typing import Any

from subreg.automata.acceptor import Acceptor
from subreg.automata.automaton import Automaton
from subreg.automata.minimisation import minimised
from subreg.core.errors import LimitExceeded, MissingAbility
from subreg.core.limits import EASY_STATES
from subreg.core.model import Model
from subreg.grammars.grammar import TierGrammar


def automaton_of(model: Model[Any], max_states: int) -> Automaton:
    machine: Automaton = model.automaton(max_states)
    return machine


def easy_automaton(model: Model[Any], max_states: int) -> Automaton | None:
    """None for a grammar whose automaton is large, since its constraints may do instead."""
    if model.grammar is None:
        return automaton_of(model, max_states)
    with suppress(LimitExceeded):
        return automaton_of(model, min(max_states, EASY_STATES + len(model.alphabet)))
    return None


def minimal_acceptor(model: Model[Any], max_states: int) -> Acceptor:
    return minimised(automaton_of(model, max_states).parts, max_states)


def grammar_of(model: Model[Any], purpose: str) -> TierGrammar:
    grammar: TierGrammar | None = model.grammar
    if grammar is None:
        raise MissingAbility(f"this model has no constraints on tiers, so it cannot {purpose}.")
    return grammar
