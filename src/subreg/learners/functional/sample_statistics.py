"""What a sample says of the words that it lacks."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.automata.transduction import numbered_inputs
from subreg.core.coded import Coded
from subreg.learners.red_blue.coding import OBSERVED, PAST

# A word, or its inputs, in codes.
Word = tuple[int, ...]
Tally = Mapping[Word, int]

# A word is taken for an error if another with its inputs is observed so many times as often.
RARE = 10


def tally(words: Coded) -> tuple[tuple[str, ...], Tally]:
    """The symbols that occur; and over those, the different words in order, each with its count."""
    used, places = np.unique(words.codes, return_inverse=True)
    codes, counts = places.tolist(), Counter[Word]()
    weights = words.weights.tolist() or repeat(1)
    for (start, end), weight in zip(pairwise(words.bounds.tolist()), weights, strict=False):
        counts[tuple(codes[start:end])] += weight
    return tuple(words.alphabet[code] for code in used), dict(sorted(counts.items()))


class SampleStatistics:
    """The different words of a sample with their counts, and how likely each input is.

    A word is taken to be drawn from the language's words of its length, in proportion to the
    product of its inputs' shares in the sample.
    """

    def __init__(self, alphabet: tuple[str, ...], words: Tally) -> None:
        self.alphabet, self.words = alphabet, words
        self._numbers = numbered_inputs(alphabet)
        self._inputs = {word: tuple(map(self._numbers.__getitem__, word)) for word in words}
        self._variants: dict[Word, dict[Word, int]] = {}
        for word, count in words.items():
            self._variants.setdefault(self._inputs[word], {})[word] = count
        lengths, counts = list(map(len, words)), list(words.values())
        codes = np.array([code for inputs in self._inputs.values() for code in inputs], np.int64)
        tokens = np.bincount(codes, np.repeat(counts, lengths))
        self._shares = tokens / max(tokens.sum(), 1)
        # For each symbol, its input's share.
        self.input_shares = self._shares[self._numbers]
        # For each length: what one word is worth, and what all are worth, in independent draws.
        self.overdispersion_discount = self._overdispersion_discount()
        self.draws = np.bincount(lengths, counts) * self.overdispersion_discount
        self.expected = self._expected()
        self._missed = dict(self._missed_inputs())

    def without_rare_variants(self) -> Tally:
        commonest = {inputs: max(variants.values()) for inputs, variants in self._variants.items()}
        return {w: n for w, n in self.words.items() if n * RARE > commonest[self._inputs[w]]}

    def without_variation(self) -> Tally:
        """For each input its commonest word, if one is."""
        kept = {}
        for variants in self._variants.values():
            commonest = max(variants.values())
            if len(best := [word for word, count in variants.items() if count == commonest]) == 1:
                kept[best[0]] = commonest
        return kept

    def trie(self, words: Tally, backwards: bool) -> tuple[Any, Any, Any]:
        """What `surprisal` takes, if these are the words that count.

        If none of them has a variant, a new variant is impossible. Else it weighs by the draws.
        """
        observed, tokens = Counter[Word](), Counter[Word]()
        for word, count in words.items():
            observed[self._inputs[word]] += 1
            tokens[self._inputs[word]] += count
        discount = self.overdispersion_discount.tolist()
        if len(observed) == len(words):
            discount = [math.inf] * len(discount)
        penalties = {inputs: count * discount[len(inputs)] for inputs, count in tokens.items()}
        penalties |= self._missed
        step = -1 if backwards else 1
        rows, node_penalties, path = [[0, 0, 0, observed[()]]], [penalties.get((), 0.0)], [0]
        before: Word = ()
        for inputs in sorted(key[::step] for key in penalties if key):
            shared = 0
            while shared < len(before) and inputs[shared] == before[shared]:
                shared += 1
            while len(path) > shared + 1:
                rows[path.pop()][PAST] = len(rows)
            for depth in range(shared + 1, len(inputs) + 1):
                path.append(len(rows))
                rows.append([depth, inputs[depth - 1], 0, 0])
                node_penalties.append(0.0)
            rows[-1][OBSERVED] = observed[inputs[::step]]
            node_penalties[-1], before = penalties[inputs[::step]], inputs
        for node in path:
            rows[node][PAST] = len(rows)
        return np.array(self._numbers, np.int64), np.array(rows, np.int64), np.array(node_penalties)

    def _missed_inputs(self) -> Iterator[tuple[Word, float]]:
        """The inputs whose absence is too surprising for chance, and by how many nats.

        Some of very many rare inputs will be absent anyway, so the cost of naming one is taken off.
        """
        largest_ahead = np.maximum.accumulate(self.expected[:0:-1])[::-1].tolist()
        level: list[tuple[Word, float]] = [((), 1.0)]
        for expected, ahead in zip(self.expected.tolist(), [*largest_ahead, 0.0], strict=True):
            for inputs, probability in level:
                if inputs not in self._variants and expected * probability > -math.log(probability):
                    yield inputs, expected * probability + math.log(probability)
            level = [
                ((*inputs, code), probability * share)
                for inputs, probability in level
                for code, share in enumerate(self._shares.tolist())
                if ahead * probability * share > -math.log(probability * share)
            ]

    def _overdispersion_discount(self) -> NDArray[np.float64]:
        """In running text, counts vary d times as much as those of independent draws. By the
        negative binomial distribution, an absence is then log(d) / (d - 1) times as surprising.

        Each length has a separate d, which is drawn towards that of all.
        """
        words, logs = self.without_rare_variants(), np.log(self.input_shares).tolist()
        lengths, counts = np.array(list(map(len, words))), np.array(list(words.values()), float)
        log_shares = np.array([sum(map(logs.__getitem__, word)) for word in words], float)
        totals = np.full(lengths.max() + 1, -np.inf)
        np.logaddexp.at(totals, lengths, log_shares)
        fitted = np.log(np.bincount(lengths, counts)[lengths]) + log_shares - totals[lengths]
        deviance = np.bincount(lengths, 2 * counts * (np.log(counts) - fitted))
        freedom = np.maximum(np.bincount(lengths) - 1, 0)
        pooled = deviance.sum() / max(freedom.sum(), 1)
        excess = np.maximum((deviance + pooled) / (freedom + 1) - 1, 1e-9)
        discount: NDArray[np.float64] = np.log1p(excess) / excess
        return discount

    def _expected(self) -> NDArray[np.float64]:
        """The draws; but a length that was not observed would have had half of those of the rarer
        of its neighbours. The empty word is in the language only if it was observed."""
        expected: NDArray[np.float64] = self.draws.copy()
        observed = np.flatnonzero(self.draws)
        for length in np.flatnonzero(self.draws == 0):
            after = observed.searchsorted(length)
            expected[length] = self.draws[observed[max(after - 1, 0) : after + 1]].min() / 2
        expected[0] = self.draws[0] or math.inf
        return expected
