"""How far one distribution over words is from another."""

import math
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.determinisation import too_many_states
from subreg.automata.probabilistic.automaton import IMPOSSIBLE_STEP
from subreg.automata.probabilistic.distributions import (
    drawn_words,
    log_probabilities,
    probabilities_of,
)
from subreg.automata.walks import explored
from subreg.core.errors import LimitExceeded
from subreg.core.items import Item
from subreg.core.model import Model
from subreg.languages.conversion import distribution_of

# The standard error is then a hundredth of the spread between words.
_DRAWN = 10_000


class Divergence(NamedTuple):
    """The Kullback-Leibler divergence: the bits that a word of the first distribution costs in
    the second's code, over what it costs in its own. It is infinite if the second lacks a word."""

    bits: float
    # What a word costs in its own code.
    entropy: float
    # None if the figures are exact; else they are means over random words.
    standard_error: float | None = None


def divergence_from(source: Acceptor, model: Model[Any], max_states: int) -> Divergence:
    """Exact if both are deterministic automata, whose product has at most `max_states`."""
    other = distribution_of(model)
    if other and other.deterministic and source.deterministic:
        with suppress(LimitExceeded):
            return _exact(source, other, max_states)
    words = drawn_words(source, _DRAWN, seed=0)
    costs = -log_probabilities(source, words) / math.log(2)
    scores = np.array([verdict.score for verdict in model.check(map(Item, words), 0)], float)
    # An unknown symbol gives no score, and so fails this too.
    if not (scores > IMPOSSIBLE_STEP * (np.diff(words.bounds) + 1)).all():
        return Divergence(math.inf, float(costs.mean()), 0.0)
    excess = -scores / math.log(2) - costs
    return Divergence(float(excess.mean()), float(costs.mean()), float(excess.std() / _DRAWN**0.5))


def _exact(source: Acceptor, other: Acceptor, max_states: int) -> Divergence:
    """The sum over pairs of states of their expected visits times the divergence of their steps."""
    from scipy.sparse import coo_array, identity
    from scipy.sparse.linalg import gmres

    (_, moving, stopping), (_, other_moving, other_stopping) = map(
        probabilities_of, (source, other)
    )
    first, ours = source.first.tolist(), list(zip(source.arcs(), moving.tolist(), strict=True))
    theirs = {(p, s): (q, c) for (p, s, q), c in zip(other.arcs(), other_moving, strict=True)}
    expanded = 0

    def moves(pair: tuple[int, int]) -> list[tuple[tuple[float, float], tuple[int, int]]]:
        nonlocal expanded
        if (expanded := expanded + 1) > max_states:
            raise too_many_states(max_states)
        # State -1 of the other machine is where a word has left it.
        return [
            ((chance, other_chance), (target, other_target))
            for (_, symbol, target), chance in ours[first[pair[0]] : first[pair[0] + 1]]
            for other_target, other_chance in [theirs.get((pair[1], symbol), (-1, 0.0))]
        ]

    pairs, rows = explored([(int(source.starts[0]), int(other.starts[0]))], moves)
    size = len(pairs)
    steps = [
        (n, target, *probabilities) for n, row in enumerate(rows) for probabilities, target in row
    ]
    # An ending is a step to one more pair, which has none.
    steps += [(n, size, stopping[p], other_stopping[q]) for n, (p, q) in enumerate(pairs)]
    table = np.array([step for step in steps if step[2]])
    sources, targets, probabilities, others = (
        table[:, 0].astype(int),
        table[:, 1].astype(int),
        *table.T[2:],
    )
    flow = coo_array((probabilities, (targets, sources)), shape=(size + 1, size + 1))
    start = np.zeros(size + 1)
    start[0] = 1
    visits, failed = gmres(identity(size + 1) - flow, start, rtol=1e-12, restart=50, maxiter=100)
    if failed:
        raise too_many_states(max_states)
    taken = visits[sources] * probabilities
    bits = max(float(taken @ np.log2(probabilities / others)), 0.0) if others.all() else math.inf
    return Divergence(bits, abs(float(taken @ np.log2(probabilities))))
