"""Operations on the languages of models: transforming and comparing them.

Each takes automata, grammars of words, or the names that `load` takes. Those that may need
exponentially many states stop at `max_states` and raise `LimitExceeded`.
"""

from typing import Any

from subreg.api.models import AnyModel, FileName, load
from subreg.automata.automaton import Automaton
from subreg.automata.determinisation import determinised
from subreg.automata.equivalence import Comparison
from subreg.core.limits import DEFAULT_MAX_STATES
from subreg.core.model import Model
from subreg.study.comparison import compare_models
from subreg.tiers.conversion import as_automaton, minimal_acceptor

Language = AnyModel | FileName


def determinise(model: Language, *, max_states: int = DEFAULT_MAX_STATES) -> Automaton:
    """An equivalent deterministic automaton. Like every automaton, it has no dead states."""
    machine = as_automaton(as_model(model), max_states)
    return Automaton([determinised(machine.parts, max_states)], machine.reading)


def minimise(model: Language, *, max_states: int = DEFAULT_MAX_STATES) -> Automaton:
    """The smallest equivalent deterministic automaton, its states in breadth-first order.

    >>> minimise("regex:a|ba").state_count
    3
    """
    model = as_model(model)
    return Automaton([minimal_acceptor(model, max_states)], model.reading)


def intersect(
    first: Language, second: Language, *, max_states: int = DEFAULT_MAX_STATES
) -> Automaton:
    """A deterministic automaton of the words that both accept."""
    one, other = (as_automaton(as_model(model), max_states) for model in (first, second))
    product = determinised(one.parts + other.parts, max_states)
    return Automaton([product], one.reading if one.reading == other.reading else None)


def reverse(model: Language, *, max_states: int = DEFAULT_MAX_STATES) -> Automaton:
    """An automaton of the words spelled backwards."""
    machine = as_automaton(as_model(model), max_states)
    return Automaton([part.reversed().trimmed() for part in machine.parts], machine.reading)


def compare(
    first: Language, second: Language, *, max_states: int = DEFAULT_MAX_STATES
) -> Comparison[Any]:
    """Whether both accept the same words, and for each a shortest word that only it accepts.

    Two grammars over trees give a small `Tree` instead.

    >>> compare("regex:a(ba)*", "regex:(ab)*a").equivalent
    True
    >>> compare("regex:a+", "regex:a*")
    Comparison(only_first=None, only_second=())
    """
    return compare_models(as_model(first), as_model(second), max_states)


def as_model(model: Language, weighted_acceptor: bool = False) -> AnyModel:
    return model if isinstance(model, Model) else load(model, weighted_acceptor=weighted_acceptor)
