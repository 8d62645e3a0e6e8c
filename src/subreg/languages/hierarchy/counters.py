"""Whether a language is star-free: no word may lead its machine round a cycle of several states.

No polynomial test is known (the problem is PSPACE-complete), so the syntactic monoid is listed.
A cycle stays within one component of the machine, so each is taken alone; and an element that
leaves fewer than two of its states apart is not extended.
"""

import numpy as np
from numpy.typing import NDArray

from subreg.automata.determinisation import Word, too_many_states
from subreg.automata.walks import labels_to
from subreg.core.limits import MAX_TABLE_CELLS
from subreg.core.log import progress
from subreg.languages.hierarchy.state_pairs import StatePairs
from subreg.languages.hierarchy.witnesses import Family


def not_star_free(machine: StatePairs) -> Family | None:
    """None if it is star-free. Raises `LimitExceeded` past `max_states` elements."""
    for component in np.flatnonzero(np.bincount(machine.components) > 1):
        states = np.flatnonzero(machine.components == component)
        if found := _counter(machine, states):
            state, word = found
            period, reached = 1, machine.after(state, word)
            while reached != state:
                period, reached = period + 1, machine.after(reached, word)
            return machine.contrast(state, (word * period,), (word * period, *word))
    return None


def _counter(machine: StatePairs, states: NDArray[np.intp]) -> tuple[int, Word] | None:
    """A shortest word that leads some of these states round a cycle, and one of them."""
    count = len(states)
    # One more state stands for all that are outside.
    inner = np.full(machine.count, count, np.min_scalar_type(count))
    inner[states] = range(count)
    by_symbol = np.pad(inner[machine.table[states]].T, ((0, 0), (0, 1)), constant_values=count)
    identity = np.arange(count + 1, dtype=inner.dtype)
    # Each element, with the length of its word, the element before it and its last symbol.
    elements, ways = [identity.tobytes()], {0: (0, 0, "")}
    seen = set(elements)
    for number, element in enumerate(elements):
        machine.spend(2_000 + by_symbol.size)
        products = by_symbol.take(np.frombuffer(element, inner.dtype).astype(np.intp), axis=1)
        for symbol, product in zip(machine.alphabet, products, strict=True):
            if (key := product.tobytes()) in seen:
                continue
            seen.add(key)
            machine.spend(3_000 + count * count.bit_length())
            if len(seen) > min(machine.max_states, MAX_TABLE_CELLS // count):
                raise too_many_states(machine.max_states)
            if not (product[product != product.min()] < count).any():
                continue
            ways[len(elements)] = ways[number][0] + 1, number, symbol
            elements.append(key)
            settled = product
            for _ in range(count.bit_length()):
                settled = settled[settled]
            if (cycling := settled[product[settled] != settled]).size:
                return int(states[cycling.min()]), tuple(labels_to(len(elements) - 1, ways))
        progress.info("%d elements of the monoid listed", len(seen))
    return None
