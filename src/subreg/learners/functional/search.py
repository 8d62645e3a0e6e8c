"""The search for the machine that describes a sample most briefly."""

import math
from typing import NamedTuple

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.membership import exits
from subreg.core.coded import Coded
from subreg.learners.functional.sample_statistics import SampleStatistics, Tally, Word
from subreg.learners.red_blue.coding import FUNCTIONAL, PROMOTE
from subreg.learners.red_blue.kernels.variants import log_masses
from subreg.learners.red_blue.merging import Merged, Merger

# `benchmarks/merging.py ablations` varies each of these.
# The code for machines takes all to be equally likely, and so overstates what a real one costs.
MACHINE_WEIGHT = 0.5
# So does that for errors. The lower this is, the more readily a word is taken for one.
ERROR_WEIGHT = 0.75
# The work of trying other decisions for one machine: some hundredths of a second.
REVISION_STEPS = 3_000_000
# A word may be an error if it needs an arc that only so many words take.
SUPPORTS = (1, 8)
ENDS = (False, True)

# These only save time. A run is given up once it has so many more states than the best machine.
_SPARE_STATES = 2
# Most patterns are much smaller from one end, so the runs from both start under a small limit.
_FIRST_STATES, _GROWTH = 40, 4
_REVISED_TURNS = 200
_TIE = 1e-6


class Hypothesis(NamedTuple):
    """A machine, and the nats that describe the sample by means of it."""

    cost: float
    merged: Merged
    attempt: "_Attempt"

    @property
    def states(self) -> int:
        return len(self.merged.endings)

    def acceptor(self) -> Acceptor:
        machine = self.merged.acceptor(self.attempt.statistics.alphabet)
        return machine.reversed() if self.attempt.backwards else machine

    def or_better(self, other: "Hypothesis | None") -> "Hypothesis":
        return other if other and other.cost < self.cost - _TIE else self


class _Attempt:
    """Merging some of the sample's words, from one of their ends."""

    def __init__(self, statistics: SampleStatistics, words: Tally, backwards: bool) -> None:
        self.statistics, self.words, self.backwards = statistics, words, backwards
        others = {word: count for word, count in statistics.words.items() if word not in words}
        merged_words, self._others = (
            Coded.of(statistics.alphabet, [word[:: -1 if backwards else 1] for word in part])
            for part in (words, others)
        )
        self._other_counts = np.array(list(others.values()))
        counts = np.array(list(words.values()), np.int64)
        self.merger = Merger(
            merged_words, counts, FUNCTIONAL, trie=statistics.trie(words, backwards)
        )

    def run(self, first: list[int], max_states: int) -> Hypothesis | None:
        merged = self.merger.steered(first, max_states, _REVISED_TURNS)
        return merged and Hypothesis(self._cost(merged), merged, self)

    def _cost(self, merged: Merged) -> float:
        """Without the cost of naming each word's inputs, which is the same for every machine."""
        statistics, final = self.statistics, merged.endings > 0
        states, arcs = len(final), len(merged.arcs)
        # Its size, final states, arcs and their targets, less the orders of the states.
        machine = states * math.log(2) + _subset_cost(states, int(final.sum()))
        machine += _subset_cost(states * len(statistics.alphabet), arcs) + arcs * math.log(states)
        cost = MACHINE_WEIGHT * (machine - math.lgamma(states))
        masses = np.empty(len(statistics.draws))
        log_masses(merged.arcs, final, statistics.input_shares, np.empty((2, states)), masses)
        cost += statistics.expected[(statistics.draws == 0) & (masses > -np.inf)].sum()
        errors = np.zeros(len(masses))
        if len(self._others):
            rejected = exits(merged.acceptor(statistics.alphabet), self._others) >= 0
            lengths = np.diff(self._others.bounds)[rejected]
            counts = np.bincount(lengths, self._other_counts[rejected], len(masses))
            errors = counts * statistics.overdispersion_discount
        if errors.any():
            # Which words are errors; and each may be any string of its length.
            cost += ERROR_WEIGHT * _subset_cost(statistics.draws.sum(), errors.sum())
            cost += errors @ np.arange(len(errors)) * math.log(statistics.input_shares.sum())
        right = masses > -np.inf
        return float(cost + (statistics.draws - errors)[right] @ masses[right])


def best_machine(statistics: SampleStatistics) -> Hypothesis:
    """Where an input has several words, all but one may be errors, or they may vary freely."""
    varying = statistics.without_rare_variants()
    plain = statistics.without_variation() or varying
    max_states = _FIRST_STATES
    while not (best := _from_both_ends(statistics, plain, max_states)):
        max_states *= _GROWTH
    best = _without_errors(best)
    if varying != plain:
        other = _from_both_ends(statistics, varying, max(2 * best.states, _FIRST_STATES // 2))
        return best.or_better(other and _without_errors(other))
    return best


def _from_both_ends(
    statistics: SampleStatistics, words: Tally, max_states: int
) -> Hypothesis | None:
    best = None
    for backwards in ENDS:
        if found := _Attempt(statistics, words, backwards).run([], max_states):
            found = _revised(found)
            best = best.or_better(found) if best else found
            max_states = min(max_states, 2 * best.states + _SPARE_STATES)
    return best


def _revised(best: Hypothesis) -> Hypothesis:
    """In each turn, try the next best merge and a promotion, and let the loop go on from there."""
    merger, turn = best.attempt.merger, 0
    limit = merger.steps + REVISION_STEPS
    while turn < len(best.merged.decisions) and merger.steps < limit:
        *before, taken = best.merged.decisions[: turn + 1].tolist()
        scores = best.merged.scores[turn]
        merges = [int(red) for red in np.argsort(-scores, kind="stable")[:2] if scores[red] >= 0]
        for decision in [*merges, PROMOTE]:
            if decision != taken:
                other = best.attempt.run([*before, decision], best.states + _SPARE_STATES)
                best = best.or_better(other)
        turn += 1
    return best


def _without_errors(best: Hypothesis) -> Hypothesis:
    """A wrong word needs arcs of its own, so learn again without the words that have such arcs."""
    tried, supports = [best.attempt.words], list(SUPPORTS)
    while supports:
        words = _well_supported(best, supports.pop(0))
        if words and words not in tried:
            tried.append(words)
            other = _from_both_ends(best.attempt.statistics, words, best.states + _SPARE_STATES)
            if best.or_better(other) is not best:
                best, supports = best.or_better(other), list(SUPPORTS)
    return best


def _well_supported(found: Hypothesis, support: int) -> Tally:
    """The words whose arcs and ending are each used by more than so many."""
    merged, step = found.merged, -1 if found.attempt.backwards else 1
    arcs = {(p, symbol): q for p, symbol, q, count in merged.arcs.tolist() if count > support}
    finals = set(np.flatnonzero(merged.endings > support).tolist())
    if len(arcs) == len(merged.arcs) and len(finals) == np.count_nonzero(merged.endings):
        return found.attempt.words

    def supported(word: Word) -> bool:
        state = 0
        for symbol in word[::step]:
            state = arcs.get((state, symbol), -1)
        return state in finals

    return {word: count for word, count in found.attempt.words.items() if supported(word)}


def _subset_cost(size: float, chosen: float) -> float:
    """The nats that say how many of so many things are chosen, and which."""
    return math.lgamma(size + 2) - math.lgamma(chosen + 1) - math.lgamma(size - chosen + 1)
