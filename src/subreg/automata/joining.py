"""The words that consist of a machine's words with marks between them."""

import numpy as np

from subreg.automata.acceptor import Acceptor


def joined_by(machine: Acceptor, mark: str) -> Acceptor:
    """Words whose stretches between marks are all accepted, in time linear in the arcs.

    Marks may repeat, and stand first or last. Marks alone are accepted if the empty word is.
    """
    machine = machine.over(tuple(sorted({*machine.alphabet, mark})))
    code, finals = machine.alphabet.index(mark), np.flatnonzero(machine.final)
    arcs = np.array([machine.sources, machine.symbols, machine.targets]).T
    arcs = arcs[arcs[:, 1] != code]
    # Two new states stand before a stretch: the first, and any later one.
    first, later = machine.state_count, machine.state_count + 1
    opening = arcs[np.isin(arcs[:, 0], machine.starts), 1:]
    added = [np.insert(opening, 0, state, axis=1) for state in (first, later)]
    on_marks = [(first, code, first), *((state, code, later) for state in (*finals, later))]
    final = np.append(machine.final, [machine.final[machine.starts].any(), True])
    arcs = np.concatenate([arcs, *added, on_marks])
    return Acceptor.of(machine.alphabet, [first], final, *arcs.T).trimmed()
