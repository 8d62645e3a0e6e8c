"""A stress system in its own names for weights: `ˈH`, where its acceptor has `w1.s2`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

from subreg.automata.acceptor import Acceptor
from subreg.core.displays import Table
from subreg.core.symbols import counted
from subreg.core.verdicts import Verdict
from subreg.stress.choices import in_short_words
from subreg.stress.rules import Description, Placement
from subreg.stress.syllables import MAIN, WRITTEN_MARKS, Syllable, Weights
from subreg.stress.system import StressSystem

_LONGEST_EXAMPLE, _EXAMPLES_OF_A_LENGTH, _MAX_VARIANTS = 6, 8, 3
# By name and moras, since a rule file may call a short syllable S.
_WEIGHTS_IN_FULL = {("L", 1): "light", ("H", 2): "heavy", ("S", 3): "superheavy"}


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


def whole_description(system: StressSystem) -> Description:
    """With a sentence on short words, which examples have and a rule passes over."""
    described = system.description
    placements = (rule.action for rule in described.rules if isinstance(rule.action, Placement))
    names = described.weights.names
    monosyllables = [form for name in names for form in system.stressings((name,))]
    if any(p.stress == MAIN and in_short_words(p.choices[-1].text) for p in placements):
        short = "If a word is too short to have that position, the nearest syllable is stressed."
    elif monosyllables and all(MAIN in form.stresses for form in monosyllables):
        short = "A word of one syllable is stressed."
    else:
        return described
    return replace(described, description=f"{described.description} {short}".strip())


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
    note = (
        f"{_weights_text(system.description.weights)} "
        f"ˈ{names[0]} has the main stress and ˌ{names[0]} a secondary one. "
        "Dots stand between syllables, and ~ between variants."
    )
    return Table("Example words", ["Syllables", "Words"], rows, [note])


def _weights_text(weights: Weights) -> str:
    if len(weights.names) == 1:
        return f"{weights.names[0]} is any syllable."
    spelled = (
        f"{name} ({_WEIGHTS_IN_FULL.get((name, moras), counted(moras, 'mora'))})"
        for name, moras in zip(weights.names, weights.moras, strict=True)
    )
    return f"The weights of syllables, lightest first, are {', '.join(spelled)}."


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
