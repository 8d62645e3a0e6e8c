"""automata-lib, behind one module. It joins long symbols, so it only ever sees codes for them."""

from subreg.automata.acceptor import Acceptor
from subreg.automata.building import Arc, build_acceptor
from subreg.core.errors import InputError

_FIRST_CODE = 0xE000  # private use, so that none is an operator


def code_of(place: int) -> str:
    """The character that stands for the symbol at this place in an alphabet."""
    return chr(_FIRST_CODE + place)


def regex_acceptor(coded_pattern: str, alphabet: tuple[str, ...]) -> Acceptor:
    """The acceptor of a pattern whose symbols are written with `code_of`."""
    from automata.base.exceptions import AutomatonException, RegexException
    from automata.fa.nfa import NFA

    try:
        machine = NFA.from_regex(
            coded_pattern, input_symbols=set(map(code_of, range(len(alphabet))))
        )
    except (AutomatonException, RegexException) as error:
        raise InputError(f"this is not a regular expression: {error}") from None
    arcs: list[Arc] = [
        (source, _symbol(code, alphabet), target)
        for source, outgoing in machine.transitions.items()
        for code, targets in outgoing.items()
        for target in targets
    ]
    return build_acceptor(arcs, [machine.initial_state], machine.final_states, alphabet)


def _symbol(code: str, alphabet: tuple[str, ...]) -> str | None:
    return alphabet[ord(code) - _FIRST_CODE] if code else None
