"""What a lexicon would be like without a pattern, given each word's shape and its clusters."""

from collections.abc import Sequence

import numpy as np

from subreg.constraints.features import FeatureTable
from subreg.core.coded import Coded
from subreg.learners.search.vocabulary import CodedTier
from subreg.learners.weighted.blocks import Counts
from subreg.learners.weighted.search import counts_on
from subreg.matching.steps import EDGE, Array, Steps, first_steps, numbered
from subreg.matching.stepwise import Term
from subreg.maxent.shapes import CONSONANT, VOWEL, syllabic_class
from subreg.maxent.states import States

# Places past so many vowels, or so many consonants, are taken to be alike.
LAST_RANK = 3
# A place shares its evidence with all that end in the same few symbols.
SHARED_SYMBOLS = 3
_SCALING_ROUNDS, _TINY = 4, 1e-12


def skeleton(words: Coded, features: FeatureTable) -> Array:
    """By code: 0 for the edge, and 1 or 2 for the two sides, which are vowels and consonants.

    Without a feature for it, they are the two sets that most often stand next to each other, by
    the spectral method of Goldsmith and Xanthos (2009).
    """
    size = len(words.alphabet)
    if (syllabic := syllabic_class(features, "+")) is not None:
        vowels = np.array([symbol in syllabic for symbol in words.alphabet[1:]])
    else:
        pairs = Steps.of(words, size).pair_counts()[1:, 1:]
        pairs = pairs + pairs.T
        scale = (pairs.sum(axis=0) + 1) ** -0.5
        alternating = np.linalg.eigh(pairs * np.outer(scale, scale))[1][:, 0]
        vowels = alternating * alternating[abs(alternating).argmax()] > _TINY
    return np.append(EDGE, np.where(vowels, VOWEL, CONSONANT))


class ShapeModel:
    """Predicts a symbol from the last one, its side, its rank on that side, and the next's side.

    Every such context has its own odds, so nothing that is local or follows from a word's shape is
    left to find. Each finding so far divides the odds of the symbols that would violate it.
    """

    def __init__(self, words: Coded, sides: Array, discounted: bool, ranked: bool = True) -> None:
        """If `discounted`, a place whose last symbols recur n times counts 1/√n.

        Unless it is `ranked`, a word's first vowel is like its later ones, and so for consonants.
        """
        steps, size = Steps.of(words, len(sides)), len(sides)
        counts = (steps.symbols != EDGE).astype(float)
        if discounted:
            counts /= np.sqrt(_recurrences(steps))
        self._steps, self._previous = steps._replace(counts=counts), steps.previous()
        self._firsts, self._sides = first_steps(words), sides
        shapes = _shapes(words, sides[steps.symbols], LAST_RANK if ranked else 0)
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
        counts = self._distant(tier)
        for table in counts:
            table[EDGE] = table[:, EDGE] = 0
        return counts

    def choices(self, tier: CodedTier) -> Counts:
        """The same, and the edge's row has the words' first symbols on the tier.

        The edge's column has the symbols off the tier that stand where its own could.
        """
        competing = np.isin(self._sides, self._sides[tier.members])
        rows, _ = self._steps.on_tier(tier.members, 1)
        totals = np.bincount(
            rows, self._steps.counts * competing[self._steps.symbols], tier.members.sum()
        )
        totals -= self._adjacent[tier.members] @ competing
        counts = self._distant(tier)
        for table in counts:
            table[:, EDGE] = (totals - table[:, 1:].sum(axis=1)).clip(min=0)
        return counts

    def _distant(self, tier: CodedTier) -> Counts:
        adjacent = self._adjacent[np.ix_(tier.members, tier.members)]
        counts = counts_on(self._states, self._odds, tier, 2)
        return Counts(*((table - adjacent).clip(min=0) for table in counts))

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


def _shapes(words: Coded, sides: Array, last_rank: int) -> Array:
    """By step, one number for its side, the next step's, and how many of its side came before."""
    ranks = np.zeros(len(sides), np.int64)
    for side in (CONSONANT, VOWEL):
        earlier = (sides == side).cumsum() - (sides == side)
        in_word = earlier - earlier[first_steps(words)].repeat(np.diff(words.bounds) + 1)
        ranks[sides == side] = in_word[sides == side].clip(max=last_rank)
    following = np.where(sides == EDGE, EDGE, np.roll(sides, -1))
    return np.asarray((sides * 3 + following) * (last_rank + 1) + ranks)
