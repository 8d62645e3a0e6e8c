"""Whether the findings of one lexicon hold in another: by their meaning, and by their intervals."""

from collections.abc import Sequence

import numpy as np

from subreg.constraints.constraint import Constraint
from subreg.grammars.weighted_words import WeightedWords
from subreg.learners.findings.intervals import Families
from subreg.matching.steps import EDGE, Array, Steps, different_rows, first_steps
from subreg.matching.stepwise import Term
from subreg.maxent.states import States

# Two constraints say the same if the places that violate them have this F1.
SAME = 0.6
# Longer words are too few to matter.
_LONGEST_WORD = 30

Interval = tuple[float, float]


def say_the_same(one: Constraint, other: Constraint, grammars: Sequence[WeightedWords]) -> bool:
    """In the words that the grammars' pairs of adjacent symbols would give."""
    if any(len(c.positions) != 2 or c.factor.relation == "precedence" for c in (one, other)):
        return False
    shared, total = np.sum([_violations(one, other, grammar) for grammar in grammars], axis=0)
    return bool(shared > 0 and 2 * shared >= SAME * total)


def _violations(one: Constraint, other: Constraint, grammar: WeightedWords) -> Array:
    """The expected number of places in a word that violate both; and the sum of each one's."""
    odds = np.exp(grammar.scorer.local.by_last_symbol())
    following = odds / odds.sum(axis=1, keepdims=True)
    (bans, moves, start), (other_bans, other_moves, other_start) = (
        _memory(grammar.scorer.term(constraint)) for constraint in (one, other)
    )
    # By the last symbol, and by what each of the two then bans.
    mass, counts = np.zeros((len(odds), bans.shape[1], other_bans.shape[1])), np.zeros(2)
    mass[EDGE, start, other_start] = 1
    for _ in range(_LONGEST_WORD):
        mass = np.tensordot(following.T, mass, 1)
        first, second = mass * bans[:, :, None], mass * other_bans[:, None]
        counts += (first * other_bans[:, None]).sum(), first.sum() + second.sum()
        mass = moves.transpose(0, 2, 1) @ mass @ other_moves
        mass[EDGE] = 0
    return counts


def _memory(term: Term) -> tuple[Array, Array, int]:
    """A term as a machine: by symbol, the states that ban it and its moves; and the first state."""
    rows, numbers = different_rows(term.completing(np.arange(len(term.tier))[:, None]))
    staying = np.eye(len(rows))
    moves = np.where(term.tier[:, None, None], staying[numbers][:, None], staying)
    return rows.T, moves, int(numbers[EDGE])


def intervals(grammar: WeightedWords, constraints: Sequence[Constraint]) -> list[Interval | None]:
    """Of observed over expected in its different words, given their adjacent pairs alone."""
    if grammar.scorer.lexicon is None:
        return [None] * len(constraints)
    words = grammar.scorer.lexicon.words
    steps, firsts = Steps.of(words, len(words.alphabet)), first_steps(words)
    pairs = np.log(steps.pair_counts() + 1e-12)
    families, found = Families(words, np.ones(len(words))), list[Interval | None]()
    for constraint in constraints:
        states = States(steps, 2)
        states.add(grammar.scorer.term(constraint))
        by_step = states.chances(states.odds(pairs[states.contexts[:, 0]], np.zeros(1)))
        found.append(families.interval(*(np.add.reduceat(s, firsts, dtype=float) for s in by_step)))
    return found


def are_apart(one: Interval, other: Interval) -> bool:
    return one[1] < other[0] or other[1] < one[0]
