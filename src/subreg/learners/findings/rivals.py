"""Other statements of a finding, and which fits best once the symbols' own odds are fitted anew.

With two classes on a tier, too few `[+back][-back]` looks just like too few `[-back][+back]`, or
too few of both. Only the words' first symbols on the tier can tell them apart.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from subreg.constraints.conditions import EITHER_ORDER
from subreg.learners.findings import blocks
from subreg.learners.search.vocabulary import CodedClass
from subreg.learners.weighted.blocks import Counts, WeightedBlocks, WeightedCandidate
from subreg.matching.steps import EDGE, Array

_SCALING_ROUNDS, _TINY = 50, 1e-9


class BlockFits(NamedTuple):
    """By candidate."""

    log_likelihoods: Array
    # What the odds of a violation are multiplied by.
    factors: Array


def fitted(candidates: Sequence[WeightedCandidate], choices: Counts, firsts: bool) -> BlockFits:
    """With a factor for the block, each row and each column. `firsts` counts the edge's row too."""
    rows = slice(0 if firsts else 1, None)
    cells = np.array([each.cells()[rows] for each in candidates])
    observed = choices.observed[rows]
    means = np.repeat(choices.expected[None, rows] + _TINY, len(cells), axis=0)
    violations, factors = (cells * observed).sum(axis=(1, 2)) + _TINY, np.ones(len(cells))
    for _ in range(_SCALING_ROUNDS):
        step = violations / ((cells * means).sum(axis=(1, 2)) + _TINY)
        means *= np.where(cells, step[:, None, None], 1)
        factors *= step
        for axis in (-1, -2):
            means *= (observed.sum(axis, keepdims=True) + _TINY) / means.sum(axis, keepdims=True)
    return BlockFits((observed * np.log(means)).sum(axis=(1, 2)), factors)


def best_statement(
    found: WeightedCandidate, others: Sequence[WeightedCandidate], choices: Counts
) -> WeightedCandidate:
    """The one with the most likelihood, less its description.

    In many languages a word's first vowel or consonant has odds of its own, and then shows nothing.
    The one that was found may assume so, for a nat for each of those odds and a second description.
    """
    statements = [found, *others]
    costs = np.array([blocks.PRICE * each.length for each in statements])
    # A shorter name is no evidence, and picking a rival has a cost of its own.
    costs[1:] = np.maximum(costs[1:], costs[0]) + np.log(len(statements))
    fits = fitted(statements, choices, firsts=True)
    scores = np.where(fits.factors < 1, fits.log_likelihoods - costs, -np.inf)
    firsts = choices.observed[EDGE]
    apart = fitted([found], choices, firsts=False).log_likelihoods[0]
    apart += firsts @ np.log(firsts + _TINY) - (choices.expected[EDGE] > 1).sum()
    scores[0] = max(scores[0], apart - 2 * costs[0])
    return statements[scores.round(3).argmax()]


def rivals(found: WeightedCandidate, known: WeightedBlocks) -> Iterator[WeightedCandidate]:
    """On its tier: in other orders, with the other classes, or with a variable for its feature."""
    tier, (one, other), vocabulary = found.tier, found.positions, known.vocabulary
    counted = tier.members & vocabulary.common
    classes = vocabulary.classes(tier.members, 1)

    def named(members: Array) -> Iterator[CodedClass]:
        """The class of one value that has just these, if there is one."""
        wanted = (members & vocabulary.anything.members)[counted]
        return map(
            classes.one,
            np.flatnonzero((classes.members[:, counted] == wanted).all(axis=1)).tolist(),
        )

    pairs: list[tuple[CodedClass, ...]] = []
    if not found.variable:
        pairs += product(named(~one.members), named(~other.members))
        if not (one.members & other.members & tier.members).any():
            yield found._replace(variable=known.either_order)
    elif found.variable.condition == EITHER_ORDER:
        pairs += (one, other), (other, one)
    common_cells = found.cells() & np.outer(counted[tier.members], counted[tier.members])
    for link in known.links_on(tier):
        whole = WeightedCandidate(tier, (vocabulary.anything,) * 2, link)
        if link.marks and whole.cells()[common_cells].all():
            yield whole
            pairs += product([side for value in link.values for side in named(value)], repeat=2)
    yield from (WeightedCandidate(tier, pair) for pair in pairs)
