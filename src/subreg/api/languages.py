"""Operations on the languages of models: transforming and comparing them.

Each takes automata, grammars of words, or the names that `load` takes. Those that may need
exponentially many states stop at `max_states` and raise `LimitExceeded`.
"""

from dataclasses import replace
from typing import Any

from subreg.api.models import ModelLike, as_model
from subreg.automata.automaton import Automaton
from subreg.automata.determinisation import determinised
from subreg.automata.equivalence import Comparison
from subreg.automata.trees.automaton import TreeAutomaton
from subreg.core.errors import InputError, MissingAbility, checks_keywords
from subreg.core.limits import DEFAULT_MAX_STATES
from subreg.languages.comparison import compare_models
from subreg.languages.conversion import automaton_of, distribution_of, minimal_acceptor
from subreg.languages.divergence import Divergence, divergence_from
from subreg.languages.trees import automaton_of_trees


@checks_keywords
def determinise(model: ModelLike, *, max_states: int = DEFAULT_MAX_STATES) -> Automaton:
    """An equivalent deterministic automaton. Like every automaton, it has no dead states."""
    machine = automaton_of(as_model(model), max_states)
    return Automaton([determinised(machine.parts, max_states)], machine.reading)


@checks_keywords
def minimise(model: ModelLike, *, max_states: int = DEFAULT_MAX_STATES) -> Automaton:
    """The smallest equivalent deterministic automaton, its states in breadth-first order.

    >>> minimise("regex:a|ba").state_count
    3
    """
    model = as_model(model)
    # The marks between stretches are among its symbols.
    return Automaton([minimal_acceptor(model, max_states)], replace(model.reading, within=None))


@checks_keywords
def intersect(
    first: ModelLike, second: ModelLike, *, max_states: int = DEFAULT_MAX_STATES
) -> Automaton:
    """A deterministic automaton of the words that both accept."""
    one, other = (automaton_of(as_model(model), max_states) for model in (first, second))
    product = determinised(one.parts + other.parts, max_states)
    return Automaton([product], one.reading if one.reading == other.reading else None)


@checks_keywords
def reverse(model: ModelLike, *, max_states: int = DEFAULT_MAX_STATES) -> Automaton:
    """An automaton of the words spelled backwards."""
    machine = automaton_of(as_model(model), max_states)
    return Automaton([part.reversed().trimmed() for part in machine.parts], machine.reading)


@checks_keywords
def compare(
    first: ModelLike, second: ModelLike, *, max_states: int = DEFAULT_MAX_STATES
) -> Comparison[Any]:
    """Whether both accept the same words, and for each a shortest word that only it accepts.

    Two grammars over trees give a smallest `Tree` instead, unless their automata are too large.

    >>> compare("regex:a(ba)*", "regex:(ab)*a").equivalent
    True
    >>> compare("regex:a+", "regex:a*")
    Comparison(only_first=None, only_second=())
    """
    return compare_models(as_model(first), as_model(second), max_states)


@checks_keywords
def divergence(
    first: ModelLike, second: ModelLike, *, max_states: int = DEFAULT_MAX_STATES
) -> Divergence:
    """How many bits a word is lost if `second` is used for the distribution `first`.

    `first` is a probabilistic automaton, and `second` any model that gives probabilities. The
    result is exact if both are deterministic automata, and else a mean over 10,000 random words.
    """
    source, model = distribution_of(as_model(first)), as_model(second)
    if source is None or not model.probabilistic or model.kind != "words":
        raise MissingAbility(
            "a divergence is from a probabilistic automaton to a model that gives words "
            "probabilities. `alergia` learns both, and `weighted` the second."
        )
    return divergence_from(source, model, max_states)


def tree_automaton(model: ModelLike) -> TreeAutomaton:
    """The minimal automaton of a grammar of trees, over the labels of its alphabet."""
    if (model := as_model(model)).kind != "trees":
        raise InputError("this model is over words. For its automaton, use `minimise`.")
    return automaton_of_trees(model)
