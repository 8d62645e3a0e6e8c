"""The red-blue loop."""

import math
from typing import Any

from numpy import int64

from subreg.core.compiler import inlined, kernel
from subreg.learners.red_blue.coding import (
    ALERGIA,
    BAD,
    DECISIONS,
    EARLIEST,
    EDSM,
    FIRST,
    FUNCTIONAL,
    GOOD,
    NEXT,
    NOT_RED,
    PROMOTE,
    RED,
    REDS,
    RPNI,
    STEPS,
    SYMBOL,
    TAKEN,
    TARGET,
    UNDECIDED,
)
from subreg.learners.red_blue.kernels.folding import fold, undo
from subreg.learners.red_blue.kernels.variants import surprisal


@inlined
def _fringe(machine: Any, reds: Any, criterion: int, blues: Any) -> int:
    """Write down the arcs to the blue states that are to be tried, and return their number."""
    count, best = 0, -math.inf
    for red in reds:
        arc = machine[red, FIRST]
        while arc:
            blue = machine[arc, TARGET]
            # An arc that only bad words take is to be left out of the machine.
            is_blue = machine[blue, RED] == NOT_RED and machine[arc, TAKEN] > 0
            if is_blue and criterion == EDSM:
                blues[count] = arc
                count += 1
            elif is_blue:
                # The first in the prefix tree, which also settles a tie of the most travelled.
                urgency = -machine[blue, EARLIEST] / len(machine)
                urgency += 0 if criterion == RPNI else machine[arc, TAKEN]
                if urgency > best:
                    blues[0], count, best = arc, 1, urgency
            arc = machine[arc, NEXT]
    return count


@kernel
def _may_score_over(machine: Any, blue: int, score: float, pending: Any) -> tuple[bool, int]:
    """For `edsm`, whether the subtree has more labelled states than this; and the steps taken."""
    pending[0, 0], labelled, done, count = blue, 0, 0, 1
    while done < count and labelled <= score:
        state = pending[done, 0]
        done += 1
        labelled += machine[state, GOOD] + machine[state, BAD] > 0
        arc = machine[state, FIRST]
        while arc:
            pending[count, 0] = machine[arc, TARGET]
            count += 1
            arc = machine[arc, NEXT]
    return labelled > score, count


@kernel
def merge_states(
    machine: Any,
    reds: Any,
    counters: Any,
    criterion: int,
    frequencies: Any,
    stop_at: int,
    decisions: Any,
    scores: Any,
    conflicts: Any,
    log: Any,
    pending: Any,
    blues: Any,
    surprisal_arguments: Any,
) -> bool:
    """Go on until no state is blue, and then return True; or until `reds` is full or the steps
    reach `stop_at`.

    As far as `decisions` reaches, one that is there is followed and another is written down, with
    the `scores` of at least its two best red states.
    By arc and red state, as far as it reaches, `conflicts` keeps the merges that failed. It is for
    `edsm`, whose failures are final.

    For `alergia`, a merge must make the words likelier. For `functional`, it must save at least as
    many states and endings as the nats of surprisal that it adds.
    """
    inputs, trie, penalties, reached, ends = surprisal_arguments
    while counters[STEPS] < stop_at:
        turn, red_count = counters[DECISIONS], counters[REDS]
        blue_count = _fringe(machine, reds[:red_count], criterion, blues)
        if not blue_count:
            return True
        counters[STEPS] += red_count
        chosen, decision, best = blues[0], PROMOTE, -math.inf
        if turn < len(decisions) and decisions[turn] != UNDECIDED:
            decision, blue_count = decisions[turn], 0
        before = 0.0
        if criterion == FUNCTIONAL and blue_count:
            before, steps = surprisal(machine, inputs, trie, penalties, math.inf, reached, ends)
            counters[STEPS] += steps
        for arc in blues[:blue_count]:
            mergeable, runner_up = False, -1.0
            may_win = True
            if criterion == EDSM and turn >= len(scores):
                may_win, steps = _may_score_over(machine, machine[arc, TARGET], best, pending)
                counters[STEPS] += steps
            for place in range(red_count):
                remembered = place < conflicts.shape[1]
                if remembered and conflicts[arc, place]:
                    counters[STEPS] += 1
                    continue
                score, logged = fold(
                    machine, arc, reds[place], criterion, frequencies, log, pending
                )
                if criterion == ALERGIA and score < 0:
                    score = -math.inf
                if criterion == FUNCTIONAL and score <= runner_up:
                    score = -math.inf
                elif criterion == FUNCTIONAL:
                    bound = before + score - max(runner_up, 0.0)
                    cost, steps = surprisal(machine, inputs, trie, penalties, bound, reached, ends)
                    score -= cost - before
                    counters[STEPS] += steps
                undo(machine, log, logged)
                counters[STEPS] += logged
                if remembered:
                    conflicts[arc, place] = score == -math.inf
                if turn < len(scores):
                    scores[turn, place] = score
                mergeable |= score > -math.inf
                runner_up = max(runner_up, min(score, best))
                if score > best:
                    chosen, decision, best = arc, place, score
                if mergeable and (criterion == RPNI or not may_win):
                    break
            if not mergeable:
                chosen, decision = arc, PROMOTE
                break
        if decision != PROMOTE:
            # The merge has passed its test, and that of `rpni` is the quickest to repeat.
            quickest = int64(RPNI)
            _, logged = fold(machine, chosen, reds[decision], quickest, frequencies, log, pending)
            counters[STEPS] += logged
        elif red_count == len(reds):
            counters[REDS] += 1
            return False
        else:
            reds[red_count] = machine[chosen, TARGET]
            machine[reds[red_count], RED] = red_count
            counters[REDS] += 1
        if turn < len(decisions):
            decisions[turn] = decision
        counters[DECISIONS] += 1
    return False


@kernel
def red_arcs(machine: Any, reds: Any, arcs: Any) -> int:
    """Write each arc between red states as source, symbol, target and count; return how many."""
    count = 0
    for place, red in enumerate(reds):
        arc = machine[red, FIRST]
        while arc:
            target = machine[machine[arc, TARGET], RED]
            if target != NOT_RED:
                arcs[count, 0], arcs[count, 1] = place, machine[arc, SYMBOL]
                arcs[count, 2], arcs[count, 3] = target, machine[arc, TAKEN]
                count += 1
            arc = machine[arc, NEXT]
    return count
