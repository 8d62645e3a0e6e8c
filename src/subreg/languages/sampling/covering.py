"""The covering sample: Algorithm 1 of the stress paper."""

import random

from subreg.automata.acceptor import Acceptor
from subreg.automata.walks import labels_to, shortest_ways
from subreg.core.coded import Coded, require_sample_size


def covering_words(minimal: Acceptor, seed: int | None) -> Coded:
    """Words that between them use every arc and end in every final state.

    The algorithm walks all paths breadth first, and emits a word if it covers something new. So
    it emits just the first word through each arc and to each final state, and those are built here
    directly. A state's arcs go in symbol order or, with a seed, are shuffled.
    """
    generator, rows = random.Random(seed), []
    for arcs in map(minimal.row, range(minimal.state_count)):
        if seed is not None:
            generator.shuffle(arcs)
        # With its place, so that paths sort in the order of the walk.
        rows.append([((place, symbol), target) for place, (symbol, target) in enumerate(arcs)])
    ways_in = shortest_ways(minimal.starts.tolist(), rows.__getitem__)
    distance = {state: way[0] for state, way in minimal.reversed().ways_in().items()}
    way_out = {q: min(row, key=lambda arc: distance[arc[1]]) for q, row in enumerate(rows) if row}
    paths, size = set(), 0
    for state, row in enumerate(rows):
        # An arc on the way in to a state that is not final is covered from that state.
        firsts = [([arc], q) for arc, q in row if not distance[q] or ways_in[q][1:] != (state, arc)]
        if not distance[state]:
            firsts.append(([], state))
        for ending, reached in firsts:
            while distance[reached]:
                arc, reached = way_out[reached]
                ending.append(arc)
            paths.add(path := (*labels_to(state, ways_in), *ending))
            size += len(path) + 1
            require_sample_size(size)
    ordered = sorted(paths, key=lambda path: (len(path), path))
    return Coded.of(minimal.alphabet, [[symbol for _, symbol in path] for path in ordered])
