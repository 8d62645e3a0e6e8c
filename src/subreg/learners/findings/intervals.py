"""How sure a ratio of observed to expected is, when words share roots and affixes."""

import numpy as np

from subreg.core.coded import Coded
from subreg.matching.steps import Array, Steps, first_steps

CONFIDENCE = 0.95


class Families:
    """The words by their beginnings, and again by their endings. A family is one witness."""

    def __init__(self, words: Coded, counts: Array) -> None:
        self._counts = counts
        self._families = [_by_beginning(words), _by_beginning(words.reversed())[::-1]]

    def interval(self, observed: Array, expected: Array) -> tuple[float, float]:
        """From each word's violations: the exact interval of a Poisson count of witnesses.

        A witness is as many violations as the cluster-robust variance is over the count.
        """
        from scipy.special import gammaincinv

        count, total = float(self._counts @ observed), max(float(self._counts @ expected), 1e-9)
        variance = self._variance(observed - expected * count / total)
        # Where there are no violations to tell by: how often a word that could have one counts.
        unit = total / max(expected.sum(), 1e-9)
        witness = (variance + unit**2) / (count + unit)
        tail = (1 - CONFIDENCE) / 2
        lower = gammaincinv(count / witness, tail) if count else 0.0
        upper = gammaincinv(count / witness + 1, 1 - tail)
        return float(f"{lower * witness / total:.4g}"), float(f"{upper * witness / total:.4g}")

    def evidence(self, observed: Array, expected: Array) -> float:
        """In nats, against a ratio of 1: half the square of the cluster-robust score."""
        lacking = self._counts @ (expected - observed)
        return float(lacking**2 / (2 * self._variance(observed - expected) + 1e-9))

    def _variance(self, residuals: Array) -> float:
        """That of their sum, by whichever grouping makes it larger."""
        sums = (np.bincount(each, self._counts * residuals) for each in self._families)
        return max(float(each @ each) for each in sums)


def _by_beginning(words: Coded) -> Array:
    """Each word's family: its shortest beginning that no other word would share by chance."""
    steps, firsts = Steps.of(words, len(words.alphabet)), first_steps(words)
    previous = steps.previous()
    pairs = previous * steps.size + steps.symbols
    surprise = np.log(np.bincount(previous)[previous] / np.bincount(pairs)[pairs])
    so_far = surprise.cumsum()
    telling = so_far.searchsorted((so_far - surprise)[firsts] + np.log(len(words)))
    families: Array = steps.beginnings()[0][np.minimum(telling, firsts + np.diff(words.bounds))]
    return families
