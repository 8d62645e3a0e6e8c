"""An acceptor from arcs as people and files give them: any state names, and empty arcs."""

from collections.abc import Hashable, Iterable

import numpy as np

from subreg.automata.acceptor import Acceptor, breadth_first
from subreg.core.errors import LimitExceeded
from subreg.core.symbols import as_alphabet, normalised

Arc = tuple[Hashable, str | None, Hashable]

_MAX_CLOSURE_STEPS = 10_000_000


def build_acceptor(
    arcs: Iterable[Arc],
    starts: Iterable[Hashable],
    finals: Iterable[Hashable],
    alphabet: Iterable[str] = (),
) -> Acceptor:
    """A trimmed acceptor. An arc is (source, symbol, target), with None for the empty symbol."""
    numbers: dict[Hashable, int] = {}

    def number(state: Hashable) -> int:
        return numbers.setdefault(state, len(numbers))

    start_numbers = list(map(number, starts))
    empty: dict[int, list[int]] = {}
    labelled: dict[int, list[tuple[str, int]]] = {}
    for source, symbol, target in arcs:
        if symbol is None:
            empty.setdefault(number(source), []).append(number(target))
        else:
            labelled.setdefault(number(source), []).append((symbol, number(target)))
    final_numbers = set(map(number, finals))
    labels = {symbol for outgoing in labelled.values() for symbol, _ in outgoing}
    symbols = as_alphabet([*labels, *alphabet])
    places = {symbol: place for place, symbol in enumerate(symbols)}
    codes = {label: places[normalised(label)] for label in labels}

    final = np.zeros(len(numbers), np.bool_)
    columns: tuple[list[int], list[int], list[int]] = ([], [], [])
    entered = {*start_numbers, *(target for arcs in labelled.values() for _, target in arcs)}
    steps = -sum(map(len, labelled.values())) - len(numbers)
    for state in entered:
        for near in breadth_first([state], lambda q: empty.get(q, ())):
            final[state] |= near in final_numbers
            steps += 1 + len(labelled.get(near, ()))
            for label, end in labelled.get(near, ()):
                columns[0].append(state)
                columns[1].append(codes[label])
                columns[2].append(end)
        if steps > _MAX_CLOSURE_STEPS:
            raise LimitExceeded(
                f"removing the empty arcs would add over {_MAX_CLOSURE_STEPS:,} others. "
                "Use a machine with fewer empty arcs."
            )
    return Acceptor.of(symbols, start_numbers, final, *map(np.array, columns)).trimmed()
