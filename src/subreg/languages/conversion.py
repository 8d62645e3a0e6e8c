"""Any model's language in the form that a question needs."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from subreg.automata.acceptor import Acceptor
from subreg.automata.automaton import Automaton
from subreg.automata.joining import joined_by
from subreg.automata.minimisation import minimised
from subreg.core.abilities import HasAutomaton, HasDistribution
from subreg.core.errors import LimitExceeded, MissingAbility
from subreg.core.limits import DEFAULT_MAX_STATES, EASY_STATES
from subreg.core.log import notes
from subreg.core.model import Model
from subreg.core.symbols import quoted
from subreg.grammars.tier_grammar import TierGrammar, tier_grammar


def automaton_of(model: Model[Any], max_states: int = DEFAULT_MAX_STATES) -> Automaton:
    if not isinstance(model, HasAutomaton):
        raise model.lacks("give its automaton, which comparing and sampling take", "automaton")
    machine: Automaton = model.automaton(max_states)
    if (mark := model.reading.within) is None:
        return machine
    if distribution_of(model):
        notes.warning(
            "The automaton joins stretches by %s, and has no probabilities.", quoted(mark)
        )
    parts = [joined_by(part, mark) for part in machine.parts]
    return Automaton(parts, replace(model.reading, within=None))


def of_one_stretch(model: Model[Any]) -> Model[Any]:
    """For a question that is answered for single stretches, with a note if the model has them."""
    if mark := model.reading.within:
        notes.warning(
            "This is for single stretches. The model also accepts several, joined by %s.",
            quoted(mark),
        )
    return model.judging_within(None)


def distribution_of(model: Model[Any]) -> Acceptor | None:
    """An acceptor whose probabilities give the model's scores, if it has one."""
    return model.distribution if isinstance(model, HasDistribution) else None


def easy_automaton(model: Model[Any], max_states: int) -> Automaton | None:
    """None for a grammar whose automaton is large, since its constraints may do instead."""
    if tier_grammar(model) is None:
        return automaton_of(model, max_states)
    with suppress(LimitExceeded):
        return automaton_of(model, min(max_states, EASY_STATES + len(model.alphabet)))
    return None


def minimal_acceptor(model: Model[Any], max_states: int) -> Acceptor:
    return minimised(automaton_of(model, max_states).parts, max_states)


def grammar_of(model: Model[Any], purpose: str) -> TierGrammar:
    if (grammar := tier_grammar(model)) is None:
        raise MissingAbility(f"this model has no constraints on tiers, so it cannot {purpose}.")
    return grammar
