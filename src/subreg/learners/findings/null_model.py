"""What a lexicon would be like without a pattern, given each word's shape and its clusters."""

from collections.abc import Mapping, Sequence

import numpy as np

from subreg.core.coded import Coded
from subreg.learners.search.vocabulary import CodedTier
from subreg.learners.weighted.blocks import Counts
from subreg.learners.weighted.search import counts_on
from subreg.matching.steps import EDGE, Array, Steps, first_steps, numbered
from subreg.matching.stepwise import Term
from subreg.maxent.states import States

# Places past so many vowels, or so many consonants, are taken to be alike.
LAST_RANK = 3
# A place shares its evidence with all that end in the same few symbols.
SHARED_SYMBOLS = 3
_SCALING_ROUNDS, _TINY = 4, 1e-12


def skeleton(words: Coded, values: Mapping[str, Array]) -> Array:
    """By code: 0 for the edge, and 1 or 2 for the two sides, which are vowels and consonants.

    Without a feature for it, they are the two sets that most often stand next to each other, by
    the spectral method of Goldsmith and Xanthos (2009).
    """
    size = len(words.alphabet)
    vowels = next((has for value, has in values.items() if value.lower().startswith("+syl")), None)
    if vowels is None:
        pairs = Steps.of(words, size).pair_counts()[1:, 1:]
        pairs = pairs + pairs.T
        scale = (pairs.sum(axis=0) + 1) ** -0.5
        alternating = np.linalg.eigh(pairs * np.outer(scale, scale))[1][:, 0]
        vowels = np.append(False, alternating * alternating[abs(alternating).argmax()] > _TINY)
    return np.where(np.arange(size) == EDGE, 0, 1 + vowels)


class ShapeModel:
    """Predicts a symbol from the last one, its side, its rank on that side, and the next's side.

    Every such context has its own odds, so nothing that is local or follows from a word's shape is
    left to find. Each finding so far divides the odds of the symbols that would violate it.
    """

    def __init__(self, words: Coded, sides: Array, discounted: bool) -> None:
        """If `discounted`, a place whose last symbols recur n times counts 1/√n."""
        steps, size = Steps.of(words, len(sides)), len(sides)
        counts = (steps.symbols != EDGE).astype(float)
        if discounted:
            counts /= np.sqrt(_recurrences(steps))
        self._steps, self._previous = steps._replace(counts=counts), steps.previous()
        self._firsts = first_steps(words)
        shapes = _shapes(words, sides[steps.symbols])
        self._contexts = numbered(shapes * size + self._previous)[0]
        cells, contexts = self._contexts * size + steps.symbols, self._contexts.max() + 1
        self._seen = np.bincount(cells, counts, contexts * size).reshape(contexts, size)
        self._adjacent = self._steps.pair_counts()
        self.obey([])

    def obey(self, terms: Sequence[Term]) -> None:
        """Fit it anew with these findings, by iterative scaling."""
        self._states = states = self._states_of(terms)
        local, weights = np.log(self._seen + _TINY), np.zeros(len(terms))
        for _ in range(_SCALING_ROUNDS if terms else 0):
            expected = states.expected(states.odds(local, weights))
            weights += np.log((expected + 0.5) / (states.observed + 0.5))
            local += np.log((self._seen + _TINY) / (states.odds(local, weights).by_context + _TINY))
        self._terms, self._local, self._weights = list(terms), local, weights
        self._odds = states.odds(local, weights)

    def counts(self, tier: CodedTier, width: int = 2) -> Counts:
        """Of the neighbours on the tier that are none in the word."""
        adjacent = self._adjacent[np.ix_(tier.members, tier.members)]
        counts = counts_on(self._states, self._odds, tier, width)
        observed, expected = ((table - adjacent).clip(min=0) for table in counts)
        for table in (observed, expected):
            table[EDGE] = table[:, EDGE] = 0
        return Counts(observed, expected)

    def violations(self, term: Term) -> list[Array]:
        """By word: how often it violates the term, and how often it would."""
        states = self._states_of(self._terms)
        states.add(term)
        by_step = states.chances(states.odds(self._local, np.append(self._weights, 0)))
        return [np.add.reduceat(each * self._steps.counts, self._firsts) for each in by_step]

    def _states_of(self, terms: Sequence[Term]) -> States:
        states = States(self._steps, 1).within(self._contexts)
        for term in terms:
            states.add(term, exempt=term.tier[self._previous])
        return states


def _recurrences(steps: Steps) -> Array:
    """By step, how often its last symbols occur; or, if that is more, how often they would.

    Without the latter, a rare sequence would count for more, and every gap would partly close.
    """

    def times(keys: Array) -> Array:
        numbers = numbered(keys)[0]
        return np.bincount(numbers)[numbers]

    earlier, previous = (
        steps.rows(np.arange(steps.size), steps.size, SHARED_SYMBOLS - 1),
        steps.previous(),
    )
    by_chance = times(earlier) * times(previous * steps.size + steps.symbols) / times(previous)
    return np.asarray(np.maximum(times(earlier * steps.size + steps.symbols), by_chance))


def _shapes(words: Coded, sides: Array) -> Array:
    """By step, one number for its side, the next step's, and how many of its side came before."""
    ranks = np.zeros(len(sides), np.int64)
    for side in (1, 2):
        earlier = (sides == side).cumsum() - (sides == side)
        in_word = earlier - earlier[first_steps(words)].repeat(np.diff(words.bounds) + 1)
        ranks[sides == side] = in_word[sides == side].clip(max=LAST_RANK)
    following = np.where(sides == EDGE, EDGE, np.roll(sides, -1))
    return np.asarray((sides * 3 + following) * (LAST_RANK + 1) + ranks)
