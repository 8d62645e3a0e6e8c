"""Simulated annealing over the arcs of a small machine."""

from typing import Any

import numpy as np

from subreg.core.compiler import kernel


@kernel
def run_words(table: Any, codes: Any, states: Any) -> None:
    """The state in which each word ends. `codes` is by place and word, so no step waits."""
    states[:] = 0
    for place in range(len(codes)):
        for word in range(len(states)):
            states[word] = table[states[word], codes[place, word]]


@kernel
def anneal(
    table: Any, codes: Any, labels: Any, lengths: Any, moves: Any, slack: Any, best: Any
) -> None:
    """A move is a state, a group of symbols and a target. It may lengthen the labels by `slack`.

    `lengths` has those of a state's labels, by the numbers of its bad and good words.
    """
    states, counts = np.zeros(len(labels), np.uint8), np.zeros((len(table), 2), np.int64)
    present = least = np.inf
    for move in range(len(moves)):
        source, group, target = moves[move]
        before = table[source, group]
        if before == target:
            continue
        table[source, group] = target
        run_words(table, codes, states)
        counts[:] = 0
        for word in range(len(labels)):
            counts[states[word], labels[word]] += 1
        length = 0.0
        for state in range(len(table)):
            length += lengths[counts[state, 0], counts[state, 1]]
        if length > present + slack[move]:
            table[source, group] = before
            continue
        present = length
        if length < least:
            least = length
            for state, column in np.ndindex(table.shape):
                best[state, column] = table[state, column]
