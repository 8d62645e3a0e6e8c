"""A distribution over words is an acceptor with probabilities: building it, and walking it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.automata.acceptor import Acceptor, Probabilities
from subreg.core.coded import CODE, Coded
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_SAMPLE_SIZE
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import as_alphabet, normalised, shortened

# Source, symbol, target and probability. None is the empty symbol.
WeightedArc = tuple[Hashable, str | None, Hashable, float]

# Programs print as few as four digits.
TOLERANCE = 1e-3
_NEGLIGIBLE = 1e-15
_MAX_CLOSURE_STEPS = 10_000_000


class NoDistribution(InputError):
    """The numbers on a machine are not the probabilities of its words."""


def distribution_of(
    alphabet: tuple[str, ...], entering: Any, stopping: Any, arcs: Any, moving: Any
) -> Acceptor:
    """From a weight for each state as a start and as an end, and for each of the `arcs`.

    These are rows of source, symbol and target, all different. The weights of each state are
    scaled to add up to 1, and what has no chance is dropped.
    """
    arcs, moving = arcs[moving > 0], moving[moving > 0]
    order = np.lexsort(arcs.T[::-1])
    arcs, moving = arcs[order], moving[order]
    whole = Acceptor.of(alphabet, np.flatnonzero(entering).tolist(), stopping > 0, *arcs.T)
    kept = np.array(whole.useful_states(), np.intp)
    new = np.full(len(stopping), -1, np.int32)
    new[kept] = range(len(kept))
    sources, targets = new[arcs[:, 0]], new[arcs[:, 2]]
    inside = np.flatnonzero((sources >= 0) & (targets >= 0))
    inside = inside[np.lexsort((targets[inside], arcs[inside, 1], sources[inside]))]
    machine = whole.quotient(new)
    totals = stopping[kept] + np.bincount(sources[inside], moving[inside], len(kept))
    starts = entering[kept[machine.starts]]
    probabilities = (
        starts / starts.sum(),
        moving[inside] / totals[sources[inside]],
        stopping[kept] / totals,
    )
    return machine.with_probabilities(*probabilities)


def build_distribution(
    arcs: Iterable[WeightedArc], starts: Mapping[Any, float], stops: Mapping[Any, float]
) -> Acceptor:
    """From probabilities as files give them. Raises `NoDistribution` unless they add up."""
    leaving: dict[Hashable, list[tuple[str | None, Hashable, float]]] = {s: [] for s in starts}
    for source, symbol, target, chance in arcs:
        if chance:
            leaving.setdefault(source, []).append((symbol and normalised(symbol), target, chance))
            leaving.setdefault(target, [])
    _require_one(list(starts.values()), "the start states")
    alphabet = as_alphabet(symbol for row in leaving.values() for symbol, _, _ in row if symbol)
    codes = {symbol: code for code, symbol in enumerate(alphabet)}
    states = [state for state, chance in starts.items() if chance]
    numbers = {state: number for number, state in enumerate(states)}
    moving: dict[tuple[int, int, int], float] = defaultdict(int)
    stopping, steps = [], 0
    for source, state in enumerate(states):
        # Follow the empty arcs, until next to nothing is left on them.
        stop, pending = 0.0, {state: 1.0}
        while pending:
            mass = pending.pop(near := next(iter(pending)))
            outgoing = [stops.get(near, 0.0), *(chance for _, _, chance in leaving[near])]
            _require_one(outgoing, f"state {shortened(str(near))}")
            stop += mass * outgoing[0]
            for symbol, target, chance in leaving[near]:
                if symbol:
                    if numbers.setdefault(target, len(states)) == len(states):
                        states.append(target)
                    moving[source, codes[symbol], numbers[target]] += mass * chance
                elif mass * chance > _NEGLIGIBLE:
                    pending[target] = pending.get(target, 0.0) + mass * chance
            if pending or near != state:
                steps += len(outgoing)
            if steps > _MAX_CLOSURE_STEPS:
                raise NoDistribution("the empty arcs are too many, or go round for ever.")
        stopping.append(stop)
    entering = np.array([starts.get(state, 0.0) for state in states])
    rows = np.array(list(moving), np.int64).reshape(-1, 3)
    weights = np.array(list(moving.values()))
    machine = distribution_of(alphabet, entering, np.array(stopping), rows, weights)
    if machine.state_count < len(states):
        raise NoDistribution("from some state no word can end.")
    return machine


def log_probabilities(machine: Acceptor, words: Coded) -> NDArray[np.float64]:
    """A code past the machine's alphabet has no chance."""
    from subreg.automata.probabilistic.kernels.chances import score_words

    shape, scores = (2, machine.state_count), np.empty(len(words))
    room = np.empty(shape, np.int32), np.zeros(shape)
    score_words(*_arrays(machine), words.codes, words.bounds, *room, scores)
    return scores


def drawn_words(machine: Acceptor, count: int, seed: int, longest: float = np.inf) -> Coded:
    """Independent words, given that none is longer. A smaller sample begins a larger one."""
    from subreg.automata.probabilistic.kernels.chances import draw_words

    bounds, size = np.zeros(count + 1, np.int64), min(8 * count + 64, MAX_SAMPLE_SIZE)
    while True:
        draws, codes = np.random.default_rng(seed).random(size), np.empty(size, CODE)
        if draw_words(*_arrays(machine), draws, int(min(longest, size)), codes, bounds):
            return Coded(machine.alphabet, codes[: bounds[-1]].copy(), bounds)
        if size == MAX_SAMPLE_SIZE:
            raise LimitExceeded(
                f"drawing these words takes over {MAX_SAMPLE_SIZE:,} symbols, which is the limit.",
                "Ask for fewer."
                if longest == np.inf
                else Sentence("Raise %s.", Option("max_length")),
            )
        size = min(4 * size, MAX_SAMPLE_SIZE)


def probabilities_of(machine: Acceptor) -> Probabilities:
    assert machine.probabilities is not None
    return machine.probabilities


def _arrays(machine: Acceptor) -> tuple[Any, Any]:
    arcs = machine.starts, machine.first, machine.symbols, machine.targets
    return tuple(map(np.ascontiguousarray, arcs)), tuple(probabilities_of(machine))


def _require_one(probabilities: list[float], whose: str) -> None:
    if not (min(probabilities, default=0) >= 0 and abs(sum(probabilities) - 1) <= TOLERANCE):
        raise NoDistribution(
            f"the probabilities of {whose} add up to {sum(probabilities):.4g}, not 1."
        )
