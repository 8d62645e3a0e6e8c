"""Operations on automata: transforming, comparing and sampling them.

Each takes automata, or the names that `load` takes. Those that may need exponentially many states
stop at `max_states` and raise `LimitExceeded`.
"""

from subreg.api.models import AnyModel, FileName, load
from subreg.automata.automaton import Automaton
from subreg.automata.covering import covering_words
from subreg.automata.determinisation import determinised
from subreg.automata.equivalence import Comparison, compare_parts
from subreg.automata.library import minimised
from subreg.automata.random_words import DEFAULT_LENGTHS, Lengths, random_words
from subreg.automata.shortest_words import shortest_words
from subreg.automata.words import Words
from subreg.core.errors import InputError
from subreg.core.limits import DEFAULT_MAX_STATES, DEFAULT_SAMPLE_SIZE
from subreg.core.log import notes
from subreg.core.model import Model
from subreg.core.symbols import counted

Language = AnyModel | FileName


def determinise(model: Language, *, max_states: int = DEFAULT_MAX_STATES) -> Automaton:
    """An equivalent deterministic automaton. Like every automaton, it has no dead states."""
    machine = as_automaton(model)
    return Automaton([determinised(machine.parts, max_states)], machine.reading)


def minimise(model: Language, *, max_states: int = DEFAULT_MAX_STATES) -> Automaton:
    """The smallest equivalent deterministic automaton, its states in breadth-first order.

    >>> minimise("regex:a|ba").state_count
    3
    """
    machine = determinise(model, max_states=max_states)
    return Automaton([minimised(machine.parts[0])], machine.reading)


def intersect(
    first: Language, second: Language, *, max_states: int = DEFAULT_MAX_STATES
) -> Automaton:
    """A deterministic automaton of the words that both accept."""
    one, other = as_automaton(first), as_automaton(second)
    product = determinised(one.parts + other.parts, max_states)
    return Automaton([product], one.reading if one.reading == other.reading else None)


def reverse(model: Language) -> Automaton:
    """An automaton of the words spelled backwards."""
    machine = as_automaton(model)
    return Automaton([part.reversed().trimmed() for part in machine.parts], machine.reading)


def compare(
    first: Language, second: Language, *, max_states: int = DEFAULT_MAX_STATES
) -> Comparison:
    """Whether both accept the same words, and for each a shortest word that only it accepts.

    >>> compare("regex:a(ba)*", "regex:(ab)*a").equivalent
    True
    >>> compare("regex:a+", "regex:a*")
    Comparison(only_first=None, only_second=())
    """
    return compare_parts(as_automaton(first).parts, as_automaton(second).parts, max_states)


def sample(
    model: Language,
    n: int | None = None,
    method: str = "shortest",
    *,
    max_length: int | None = None,
    seed: int | None = None,
    word_lengths: str | None = None,
    max_states: int = DEFAULT_MAX_STATES,
) -> Words:
    """Words of the language, as a sequence of tuples of symbols.

    - `shortest`: the first `n` by length (20, or with `max_length` all). A seed shuffles ties.
    - `covering`: words that between them use every arc and final state of the minimal automaton.
    - `random`: `n` independent words, each with a length from `word_lengths` (`poisson:4`,
      `geometric:4` or `uniform:2..8`) and uniform among the words of that length.

    >>> list(sample("regex:a+b?", 3))
    [('a',), ('a', 'a'), ('a', 'b')]
    """
    machine = as_automaton(model)
    if any(number is not None and number < 0 for number in (n, max_length, seed)):
        raise InputError("-n, --max-length and --seed cannot be negative.")
    if word_lengths and method != "random":
        raise InputError("--word-lengths is for random words. Add --method random.")
    if n is None and method != "covering" and (max_length is None or method == "random"):
        n = DEFAULT_SAMPLE_SIZE
    bound = "" if max_length is None else f" of up to {counted(max_length, 'symbol')}"
    if method == "shortest":
        words = shortest_words(machine.parts, n, max_length, seed, max_states)
    elif method == "random":
        lengths = Lengths.parse(word_lengths or DEFAULT_LENGTHS, max_length)
        words = random_words(machine.parts, n or 0, lengths, seed or 0, max_states)
        bound = " of those lengths" * bool(word_lengths or bound)
    elif method != "covering":
        raise InputError(f"there is no method {method!r}. Choose from: shortest, covering, random.")
    elif n is not None or max_length is not None:
        raise InputError("a covering sample has the size it needs. Leave out -n and --max-length.")
    else:
        words = covering_words(minimise(machine, max_states=max_states).parts[0], seed)
    if len(words) < (1 if n is None else n):
        notes.warning("The language has only %s%s.", counted(len(words), "word"), bound)
    return words


def as_automaton(model: Language, weighted_acceptor: bool = False) -> Automaton:
    machine = (
        model if isinstance(model, Model) else load(model, weighted_acceptor=weighted_acceptor)
    )
    if not isinstance(machine, Automaton):
        raise InputError(
            f"{'this' if machine is model else model} is a tier grammar, but an automaton is "
            "needed: an .att or .jeff file, regex:PATTERN, or a state-merging learner's model."
        )
    return machine
