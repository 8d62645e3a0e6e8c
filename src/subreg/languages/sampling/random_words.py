"""A distribution over a language's words: first a length, then any word of that length."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count as count_from

import numpy as np
from numpy.typing import NDArray

from subreg.automata.acceptor import Acceptor, all_words
from subreg.automata.determinisation import Parts, determinised
from subreg.automata.membership import exits
from subreg.core.coded import Coded, require_sample_size
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import EASY_STATES
from subreg.core.log import notes
from subreg.core.symbols import shortened
from subreg.languages.sampling.counting import PathCounts

DEFAULT_LENGTHS = "poisson:4"

_BY_MEAN = re.compile(r"(poisson|geometric):([0-9]{1,3}(?:\.[0-9]+)?)")
_UNIFORM = re.compile(r"(?:uniform:)?([0-9]{1,6})(?:\.\.([0-9]{1,6}))?")
_MOST_ROUNDS = 200


@dataclass(frozen=True)
class Lengths:
    """A distribution of word lengths, to be restricted to those that a language has."""

    family: str
    mean: float = 0.0
    low: int = 0
    high: float = math.inf

    @classmethod
    def parse(cls, text: str, max_length: int | None = None) -> "Lengths":
        longest = math.inf if max_length is None else max_length
        if (match := _BY_MEAN.fullmatch(text.lower())) and float(match[2]) > (
            match[1] == "geometric"
        ):
            return cls(match[1], float(match[2]), high=longest)
        if (match := _UNIFORM.fullmatch(text.lower())) and int(match[1]) <= int(match[2] or 10**6):
            return cls("uniform", low=int(match[1]), high=min(int(match[2] or match[1]), longest))
        raise InputError(
            f"`{shortened(text)}` is no distribution of lengths. Write poisson:4 or geometric:4 "
            "with a mean under 1,000 (over 1 for geometric), or uniform:2..8."
        )

    def probabilities(self, counts: PathCounts) -> NDArray[np.float64]:
        """For each length from 0, its chance in this language; empty if no length has any."""
        logs: list[float] = []
        best = -math.inf
        for length in count_from():
            weight = self._log_weight(length)
            # Past the mean the weights only fall, and by now they are negligible.
            negligible = length > max(self.mean, self.low) and weight < best - 30
            if length > self.high or negligible or counts.none_from(length):
                break
            logs.append(weight if counts.total(length) else -math.inf)
            best = max(best, logs[-1])
        if best == -math.inf:
            return np.empty(0)
        weights: NDArray[np.float64] = np.exp(np.array(logs) - best)
        weights /= weights.sum()
        return weights

    def unrestricted(self) -> list[float]:
        """The same for a language that has every length."""
        probabilities: list[float] = self.probabilities(PathCounts(all_words(("a",)))).tolist()
        return probabilities

    def _log_weight(self, length: int) -> float:
        if self.family == "poisson":
            return length * math.log(self.mean) - math.lgamma(length + 1)
        if self.family == "geometric":
            return length * math.log(1 - 1 / self.mean)
        return 0.0 if length >= self.low else -math.inf


def random_words(parts: Parts, count: int, lengths: Lengths, seed: int, max_states: int) -> Coded:
    """`count` independent words, repeats and all. A smaller sample begins a larger one."""
    require_sample_size(count)
    try:
        source, filters = determinised(parts, min(max_states, EASY_STATES)), []
    except LimitExceeded:
        notes.warning("The machine is too large to determinise, so a word's chance grows with "
                      "its number of paths.")  # fmt: skip
        source, *filters = parts
    if not filters:
        return random_paths(source, count, lengths, seed)
    if not (draw := _path_source(source, lengths, seed)):
        return Coded.of(source.alphabet, [])
    kept: list[list[int]] = []
    for _ in range(_MOST_ROUNDS + count // 10):
        words = draw(1_000)
        for number in np.flatnonzero(np.all([exits(f, words) < 0 for f in filters], axis=0)):
            kept.append(words.item(int(number)).tolist())
        if len(kept) >= count:
            return Coded.of(source.alphabet, kept[:count])
    raise LimitExceeded(
        "too few random words are accepted by all of the automata that make up this model. Take "
        "its shortest words instead."
    )


def random_paths(source: Acceptor, count: int, lengths: Lengths, seed: int) -> Coded:
    """Among the words of a length, each has a chance in proportion to its number of paths."""
    draw = _path_source(source, lengths, seed)
    return draw(count) if draw else Coded.of(source.alphabet, [])


def _path_source(source: Acceptor, lengths: Lengths, seed: int) -> Callable[[int], Coded] | None:
    counts = PathCounts(source)
    probabilities = lengths.probabilities(counts)
    for_lengths, for_symbols = map(np.random.default_rng, np.random.SeedSequence(seed).spawn(2))

    def draw(number: int) -> Coded:
        drawn = for_lengths.choice(len(probabilities), number, p=probabilities).astype(np.int64)
        require_sample_size(drawn.sum() + number)
        return counts.drawn(drawn, for_symbols)

    return draw if len(probabilities) else None


def graded_scores(
    target: Acceptor, learned: Parts, lengths: Lengths, max_states: int
) -> tuple[float, float]:
    """The share of the target's probability that is accepted, and of the learned that is wrong.

    Each language has the distribution that `random_words` draws from. Both shares are exact.
    """
    machine = determinised(learned, max_states)
    shared = PathCounts(determinised([target, machine], max_states))

    def share_in_both(acceptor: Acceptor) -> float:
        counts = PathCounts(acceptor)
        probabilities = lengths.probabilities(counts).tolist()
        shares = [
            chance * math.exp(shared.log_total(length) - counts.log_total(length))
            for length, chance in enumerate(probabilities)
            if chance
        ]
        return min(math.fsum(shares), 1.0) if shares else 1.0

    return share_in_both(target), 1 - share_in_both(machine)
