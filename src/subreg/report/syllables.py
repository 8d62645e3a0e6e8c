"""A stress system in its own names for weights: `ˈH`, where its acceptor has `w1.s2`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from subreg.automata.acceptor import Acceptor
from subreg.core.displays import Table
from subreg.core.verdicts import Verdict
from subreg.stress.syllables import WRITTEN_MARKS, Syllable
from subreg.stress.system import StressSystem

_LONGEST_EXAMPLE, _EXAMPLES_OF_A_LENGTH, _MAX_VARIANTS = 6, 8, 3


def named_acceptor(system: StressSystem) -> Acceptor:
    """Its states are numbered as in the system's automaton."""
    (part,), names = system.automaton().parts, _names(system)
    alphabet = tuple(sorted(names[symbol] for symbol in part.alphabet))
    symbols = [alphabet.index(names[symbol]) for _, symbol, _ in part.arcs()]
    return Acceptor.of(alphabet, part.starts, part.final, part.sources, symbols, part.targets)


def named_verdicts(
    system: StressSystem, verdicts: Iterable[Verdict[Any]]
) -> Iterator[Verdict[Any]]:
    """Those of the system's automaton."""
    names = _names(system)

    def named(symbols: Iterable[str]) -> tuple[str, ...]:
        return tuple(names.get(symbol, symbol) for symbol in symbols)

    for verdict in verdicts:
        item = verdict.item._replace(symbols=named(verdict.item.symbols))
        faults = (replace(f, item=item, expected=named(f.expected)) for f in verdict.violations)
        yield verdict._replace(item=item, violations=tuple(faults), unknown=named(verdict.unknown))


def example_table(system: StressSystem) -> Table:
    names, rows = system.description.weights.names, []
    for length in range(1, _LONGEST_EXAMPLE + 1):
        shapes = list(product(names, repeat=length))
        # One more than an even share, so that the last syllables vary too.
        step = len(shapes) // _EXAMPLES_OF_A_LENGTH + 1
        if len(shapes) <= _EXAMPLES_OF_A_LENGTH:
            step = 1
        words = filter(None, (_forms_text(system, shape) for shape in shapes[::step]))
        rows.append([length, ", ".join(words) or "none"])
    weights = f"The weights, lightest first: {' '.join(names)}. " if len(names) > 1 else ""
    note = (
        f"{weights}ˈ{names[0]} has the main stress and ˌ{names[0]} a secondary one. "
        "Dots stand between syllables, and ~ between variants."
    )
    return Table("Example words", ["Syllables", "Words"], rows, [note])


def _forms_text(system: StressSystem, shape: tuple[str, ...]) -> str:
    forms = [str(form) for form in system.stressings(shape) if system.attests(form)]
    if len(forms) > _MAX_VARIANTS:
        forms[_MAX_VARIANTS:] = ["…"]
    return " ~ ".join(form.replace(" ", ".") for form in forms)


def _names(system: StressSystem) -> dict[str, str]:
    return {
        Syllable(weight, stress).symbol: WRITTEN_MARKS[stress] + name
        for weight, name in enumerate(system.description.weights.names)
        for stress in range(len(WRITTEN_MARKS))
    }
