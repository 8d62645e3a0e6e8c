"""Weight pushing (Mohri 2002), which makes each state's probabilities add up to 1."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.probabilistic.distributions import (
    TOLERANCE,
    NoDistribution,
    WeightedArc,
    build_distribution,
)

_MAX_ROUNDS, _MAX_STEPS = 20_000, 100_000_000


def pushed_distribution(
    arcs: Sequence[WeightedArc], start: Hashable, stops: Mapping[Hashable, float]
) -> Acceptor:
    """From a machine whose words' probabilities add up to 1, wherever on their paths they stand.

    Raises `NoDistribution` if they do not. Each round passes over the arcs. A machine without
    cycles takes as many rounds as its longest path has arcs.
    """
    ends = (state for source, _, target, _ in arcs for state in (source, target))
    numbers = {state: number for number, state in enumerate(dict.fromkeys([start, *stops, *ends]))}
    sources, targets = (np.array([numbers[arc[end]] for arc in arcs], np.intp) for end in (0, 2))
    probabilities = np.array([chance for *_, chance in arcs])
    stopping = np.array([stops.get(state, 0.0) for state in numbers])
    # For each state, the probability of all the ways from it to an end.
    ahead = stopping
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(min(_MAX_ROUNDS, _MAX_STEPS // (len(arcs) + len(numbers)))):
            moving = probabilities * ahead[targets]
            before, ahead = ahead, stopping + np.bincount(sources, moving, len(numbers))
            if not ahead[0] <= 1 + TOLERANCE or (ahead - before <= 1e-12 * ahead).all():
                break
        else:
            raise NoDistribution("the probabilities of the words could not be added up.")
    if not abs(ahead[0] - 1) <= TOLERANCE:
        raise NoDistribution("the probabilities of the words do not add up to 1.")
    if not np.isfinite(ahead).all() or ((moving == 0) & (ahead[targets] > 0)).any():
        raise NoDistribution("some probabilities are too far from 1 to be held.")
    totals = ahead.tolist()
    pushed = (
        (source, symbol, target, mass / totals[numbers[source]])
        for (source, symbol, target, _), mass in zip(arcs, moving.tolist(), strict=True)
        if mass
    )
    pushed_stops = {state: chance / totals[numbers[state]] for state, chance in stops.items()}
    return build_distribution(pushed, {start: 1.0}, pushed_stops)
