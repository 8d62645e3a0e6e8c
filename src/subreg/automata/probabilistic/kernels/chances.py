"""The probabilities of given words, and words drawn by their probabilities."""

import math
from typing import Any

from subreg.core.compiler import kernel, lower_bound


@kernel
def score_words(
    machine: Any, probabilities: Any, codes: Any, bounds: Any, states: Any, masses: Any, scores: Any
) -> None:
    """The natural log of each word's probability, summed over its paths.

    `states` and `masses` have two rows with a place for each state, and `masses` is zeros.
    """
    starts, first, symbols, targets = machine
    entering, moving, stopping = probabilities
    for word in range(len(scores)):
        side, count, score = 0, len(starts), 0.0
        for member in range(count):
            states[0, member], masses[0, starts[member]] = starts[member], entering[member]
        for position in range(bounds[word], bounds[word + 1]):
            reached, total = 0, 0.0
            for state in states[side, :count]:
                arc = lower_bound(symbols, first[state], first[state + 1], codes[position], 0)
                while arc < first[state + 1] and symbols[arc] == codes[position]:
                    mass = masses[side, state] * moving[arc]
                    if mass and not masses[1 - side, targets[arc]]:
                        states[1 - side, reached] = targets[arc]
                        reached += 1
                    masses[1 - side, targets[arc]] += mass
                    total += mass
                    arc += 1
                masses[side, state] = 0
            side, count = 1 - side, reached
            # Scaling at each step keeps a long word from underflowing.
            for state in states[side, :count]:
                masses[side, state] /= total
            score += math.log(total) if total else -math.inf
        total = 0.0
        for state in states[side, :count]:
            total += masses[side, state] * stopping[state]
            masses[side, state] = 0
        scores[word] = score + (math.log(total) if total else -math.inf)


@kernel
def draw_words(
    machine: Any, probabilities: Any, draws: Any, longest: int, codes: Any, bounds: Any
) -> bool:
    """Fill `bounds` with random words of up to `longest` symbols. False if `draws` run out."""
    starts, first, symbols, targets = machine
    entering, moving, stopping = probabilities
    word = end = 0
    state = -1
    for draw in draws:
        if word == len(bounds) - 1:
            break
        if state < 0:
            member = 0
            while member < len(starts) - 1 and draw >= entering[member]:
                draw -= entering[member]
                member += 1
            state, end = starts[member], bounds[word]
        elif draw < stopping[state] or first[state] == first[state + 1]:
            word += 1
            bounds[word], state = end, -1
        elif end - bounds[word] == longest:
            state = -1
        else:
            draw -= stopping[state]
            arc = first[state]
            while arc < first[state + 1] - 1 and draw >= moving[arc]:
                draw -= moving[arc]
                arc += 1
            codes[end], state = symbols[arc], targets[arc]
            end += 1
    return word == len(bounds) - 1
