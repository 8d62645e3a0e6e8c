"""The models of the PAutomaC competition (Verwer, Eyraud and de la Higuera 2014).

Four sections give the probability that a state is the start (I), that a word ends there (F), of
each symbol if it does not (S), and of the next state after that symbol (T).
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from subreg.automata.acceptor import Acceptor
from subreg.automata.probabilistic.distributions import NoDistribution, build_distribution
from subreg.core.errors import InputError, located
from subreg.core.symbols import quoted, shortened

_HEADINGS = {"I": "state", "F": "state", "S": "state,symbol", "T": "state,symbol,state"}
_HEADING = re.compile(r"([IFST]):\(([a-z,]+)\)", re.IGNORECASE)
_ROW = re.compile(r"\(([0-9]{1,9}(?:,[0-9]{1,9})*)\)([0-9]+\.?[0-9]*(?:[eE][-+]?[0-9]+)?)")


def read_pautomac(lines: Iterable[str], source: str) -> Acceptor:
    sections: dict[str, dict[tuple[int, ...], float]] = {}
    name = ""
    for number, line in enumerate(lines, 1):
        if not (text := "".join(line.split())):
            continue
        if (heading := _HEADING.fullmatch(text)) and heading[1].upper() not in sections:
            sections[name := heading[1].upper()] = {}
            continue
        row = _ROW.fullmatch(text)
        key = tuple(map(int, row[1].split(","))) if row else ()
        if not (row and name and len(key) == _HEADINGS[name].count(",") + 1) or (
            key in sections[name] or float(row[2]) > 1
        ):
            raise InputError(
                f"{located(source, number)}: cannot read `{shortened(line.strip())}`. A PAutomaC "
                "model has the sections I, F, S and T, and in each a row like `(0,1) 0.25` once."
            )
        sections[name][key] = float(row[2])
    for name in sorted(_HEADINGS.keys() - sections.keys()):
        raise InputError(f"{source}: the section `{name}` is missing. The file may be cut short.")
    starts, stops = ({key[0]: p for key, p in sections[name].items()} for name in "IF")
    arcs = (
        (p, str(symbol), q, (1 - stops.get(p, 0)) * sections["S"].get((p, symbol), 0) * probability)
        for (p, symbol, q), probability in sections["T"].items()
    )
    try:
        return build_distribution(arcs, starts, stops)
    except NoDistribution as error:
        raise InputError(*error.args, "The file may be cut short.").at(source) from None


def pautomac_lines(machine: Acceptor) -> Iterator[str]:
    if machine.probabilities is None:
        raise InputError("a PAutomaC file holds probabilities, and this model has none. Use att.")
    for symbol in machine.alphabet:
        if not re.fullmatch("0|[1-9][0-9]{0,8}", symbol):
            raise InputError(
                f"PAutomaC files have numbers for symbols, not {quoted(symbol)}. Save as .att."
            )
    entering, moving, stopping = (probabilities.tolist() for probabilities in machine.probabilities)
    arcs = dict(zip(machine.arcs(), moving, strict=True))
    emitting: dict[tuple[int, str], float] = defaultdict(int)
    going_on = [0.0] * machine.state_count
    for (state, symbol, _), probability in arcs.items():
        emitting[state, symbol] += probability
        going_on[state] += probability
    sections: list[Iterable[tuple[tuple[object, ...], float]]] = [
        (((state,), p) for state, p in zip(machine.starts.tolist(), entering, strict=True)),
        (((state,), p) for state, p in enumerate(stopping) if p),
        ((key, p / going_on[key[0]]) for key, p in emitting.items()),
        ((key, p / emitting[key[:2]]) for key, p in arcs.items()),
    ]
    for (name, columns), rows in zip(_HEADINGS.items(), sections, strict=True):
        yield f"{name}: ({columns})"
        yield from (
            f"\t({','.join(map(str, key))}) {probability:.12g}" for key, probability in rows
        )
