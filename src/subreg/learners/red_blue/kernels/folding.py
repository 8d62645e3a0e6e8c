"""Merging a blue state into a red one, in a way that can be undone."""

import math
from typing import Any

from subreg.core.compiler import inlined, kernel, lower_bound
from subreg.learners.red_blue.coding import (
    ALERGIA,
    BAD,
    EARLIEST,
    EDSM,
    FIELDS,
    FIRST,
    FUNCTIONAL,
    GOOD,
    NEXT,
    NOT_RED,
    RED,
    SYMBOL,
    TAKEN,
    TARGET,
    VISITS,
)

# For so small a count, a product is quicker than the gamma function.
_FEW = 8


@kernel
def load_prefix_tree(
    first_child: Any, symbol: Any, codes: Any, bounds: Any, counts: Any, machine: Any
) -> None:
    """Fill the machine with a prefix tree and its words. A bad word has a negative count."""
    size = len(machine)
    for state in range(size):
        machine[state, SYMBOL], machine[state, TARGET] = symbol[state], state
        machine[state, EARLIEST], machine[state, RED] = size, NOT_RED
        for child in range(first_child[state + 1] - 1, first_child[state] - 1, -1):
            machine[child, NEXT], machine[state, FIRST] = machine[state, FIRST], child
    for word in range(len(counts)):
        state = 0
        for position in range(bounds[word], bounds[word + 1]):
            last_child = first_child[state + 1] - 1
            state = lower_bound(symbol, first_child[state], last_child, codes[position], 0)
        machine[state, GOOD if counts[word] > 0 else BAD] += abs(counts[word])
    for state in range(size - 1, -1, -1):
        visits = machine[state, GOOD]
        for child in range(first_child[state], first_child[state + 1]):
            visits += machine[child, VISITS]
        machine[state, VISITS] = machine[state, TAKEN] = visits
        if visits:
            machine[state, EARLIEST] = state
    machine[0, RED] = 0


@inlined
def _put(machine: Any, row: int, field: int, value: int, log: Any, logged: int) -> int:
    log[logged, 0], log[logged, 1] = row * FIELDS + field, machine[row, field]
    machine[row, field] = value
    return logged + 1


@inlined
def undo(machine: Any, log: Any, logged: int) -> None:
    for entry in range(logged - 1, -1, -1):
        machine[log[entry, 0] // FIELDS, log[entry, 0] % FIELDS] = log[entry, 1]


@inlined
def _arc_with(machine: Any, state: int, symbol: int) -> Any:
    arc = machine[state, FIRST]
    while arc and machine[arc, SYMBOL] != symbol:
        arc = machine[arc, NEXT]
    return arc


@kernel
def _pooling_gain(one: int, other: int, prior: float) -> float:
    """The log of how much likelier two counts are under one Dirichlet distribution than two."""
    fewer, more = min(one, other), max(one, other)
    if fewer > _FEW:
        together = math.lgamma(one + other + prior) + math.lgamma(prior)
        return together - math.lgamma(one + prior) - math.lgamma(other + prior)
    odds = 1.0
    for before in range(fewer):
        odds *= (more + before + prior) / (before + prior)
    return math.log(odds) if fewer else 0.0


@inlined
def _hoeffding(machine: Any, kept: int, folded: int, frequencies: Any) -> float:
    """The log of the Bayes factor for pooling what follows two states; -inf if they differ."""
    margin, prior, whole_prior = frequencies
    ours, theirs = machine[kept, VISITS], machine[folded, VISITS]
    allowed = margin * (1 / math.sqrt(ours) + 1 / math.sqrt(theirs))
    widest = abs(machine[kept, GOOD] / ours - machine[folded, GOOD] / theirs)
    gain = _pooling_gain(machine[kept, GOOD], machine[folded, GOOD], prior)
    gain -= _pooling_gain(ours, theirs, whole_prior)
    arc = machine[folded, FIRST]
    while arc:
        twin = _arc_with(machine, kept, machine[arc, SYMBOL])
        taken = machine[twin, TAKEN] if twin else 0
        widest = max(widest, abs(taken / ours - machine[arc, TAKEN] / theirs))
        gain += _pooling_gain(taken, machine[arc, TAKEN], prior)
        arc = machine[arc, NEXT]
    # No share differs by more than 1.
    arc = machine[kept, FIRST] if allowed < 1 else 0
    while arc:
        if machine[arc, TAKEN] / ours > allowed:
            twin = _arc_with(machine, folded, machine[arc, SYMBOL])
            widest = widest if twin else 1.0
        arc = machine[arc, NEXT]
    # The second bound is the log of alpha / 2.
    return -math.inf if widest > allowed or gain < -2 * margin**2 else gain


@inlined
def _evidence(machine: Any, kept: int, folded: int, criterion: int, frequencies: Any) -> Any:
    """What it adds to a merge's score that these two states become one; -inf forbids it."""
    if criterion == ALERGIA:
        return _hoeffding(machine, kept, folded, frequencies)
    good, bad = machine[kept, GOOD] > 0, machine[kept, BAD] > 0
    if (good and machine[folded, BAD]) or (bad and machine[folded, GOOD]):
        return -math.inf
    agree = (good and machine[folded, GOOD] > 0) or (bad and machine[folded, BAD] > 0)
    if criterion == FUNCTIONAL:
        return 1.0 + agree
    return 1.0 if criterion == EDSM and agree else 0.0


@kernel
def fold(
    machine: Any, blue_arc: int, red: int, criterion: Any, frequencies: Any, log: Any, pending: Any
) -> tuple[float, int]:
    """Turn the arc to the red state, and fold its subtree into what follows that.

    Returns the score, and how much of the `log` undoes it. With a score of -inf it stops halfway.
    """
    pending[0, 0], pending[0, 1] = red, machine[blue_arc, TARGET]
    logged = _put(machine, blue_arc, TARGET, red, log, 0)
    score, done, count = 0.0, 0, 1
    # Breadth first, since near the top there are most words to disagree.
    while done < count:
        kept, folded = pending[done, 0], pending[done, 1]
        done += 1
        score += _evidence(machine, kept, folded, criterion, frequencies)
        if score == -math.inf:
            break
        for field in (GOOD, BAD, VISITS):
            if machine[folded, field]:
                total = machine[kept, field] + machine[folded, field]
                logged = _put(machine, kept, field, total, log, logged)
        if machine[folded, EARLIEST] < machine[kept, EARLIEST]:
            logged = _put(machine, kept, EARLIEST, machine[folded, EARLIEST], log, logged)
        arc = machine[folded, FIRST]
        while arc:
            following = machine[arc, NEXT]
            twin = _arc_with(machine, kept, machine[arc, SYMBOL])
            if twin:
                total = machine[twin, TAKEN] + machine[arc, TAKEN]
                logged = _put(machine, twin, TAKEN, total, log, logged)
                pending[count, 0], pending[count, 1] = machine[twin, TARGET], machine[arc, TARGET]
                count += 1
            else:
                logged = _put(machine, arc, NEXT, machine[kept, FIRST], log, logged)
                logged = _put(machine, kept, FIRST, arc, log, logged)
            arc = following
    return score, logged
