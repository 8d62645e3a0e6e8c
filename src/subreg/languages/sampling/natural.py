"""Random words that are more like what a child hears."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.probabilistic.distributions import distribution_of, drawn_words
from subreg.automata.transduction import Transducer, input_of, numbered_inputs
from subreg.core.coded import Coded, require_sample_size
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_TABLE_CELLS
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted, spaced
from subreg.languages.sampling.counting import PathCounts
from subreg.languages.sampling.mistakes import with_errors
from subreg.languages.sampling.random_words import Lengths, random_words

# Each syllable's weight, from 0 for the lightest.
Shape = tuple[int, ...]


@dataclass(frozen=True)
class Natural:
    """How a sample departs from independent, right words that are uniform within each length."""

    # Of the syllables, lightest first. Weights past these share the rest equally.
    weight_shares: tuple[float, ...] = ()
    # The size of a vocabulary whose r-th word is heard in proportion to 1 / r.
    zipf: int | None = None
    errors: float = 0.0
    # The shapes of a lexicon's words, with their counts.
    shapes: tuple[tuple[Shape, float], ...] = ()

    def __post_init__(self) -> None:
        shares = self.weight_shares
        if not (all(share > 0 for share in shares) and math.fsum(shares) <= 1 + 1e-9):
            wanted = "numbers above 0 that add up to at most 1, such as 0.7 for 70% light syllables"
            raise _takes("weight_shares", wanted)
        if not 0 <= self.errors <= 1:
            raise _takes("errors", "a share from 0 to 1, such as 0.01")
        if self.zipf is not None and not (hasattr(self.zipf, "__index__") and self.zipf > 0):
            raise _takes("zipf", "the number of words in the vocabulary, such as 2000")

    def __bool__(self) -> bool:
        return self != Natural()

    def source(self, target: Acceptor, lengths: Lengths) -> Acceptor:
        """The distribution of a deterministic target's words, before repeats and errors."""
        if self.shapes:
            return _of_lexicon(target, self._stressed(target, lengths.high)[0])
        return _by_length(target, lengths, self._chances(target.alphabet))

    def words(
        self,
        target: Acceptor,
        distribution: Acceptor | None,
        count: int,
        lengths: Lengths,
        seed: int,
    ) -> Coded:
        """The `distribution` is used if neither weights nor shapes are asked for."""
        drawn = self.zipf or count
        require_sample_size(max(drawn, count))
        if (
            source := self.source(target, lengths)
            if self.weight_shares or self.shapes
            else distribution
        ):
            words = drawn_words(source, drawn if source.state_count else 0, seed, lengths.high)
        else:
            words = random_words([target], drawn, lengths, seed, target.state_count + 1)
        if self.zipf and len(words):
            ranks = np.cumsum(1 / np.arange(1, self.zipf + 1))
            draws = np.random.default_rng([seed, 2]).random(count) * ranks[-1]
            chosen = ranks.searchsorted(draws)
            require_sample_size(np.diff(words.bounds)[chosen].sum() + count)
            words = words.take(chosen)
        return with_errors(words, target, self.errors, seed) if self.errors else words

    def unusable(self, target: Acceptor) -> float:
        """The share of the lexicon for whose shapes the target has no word."""
        return self._stressed(target, math.inf)[1] / sum(count for _, count in self.shapes)

    def _chances(self, alphabet: tuple[str, ...]) -> list[float]:
        """For each symbol, its input's share."""
        inputs = numbered_inputs(alphabet)
        shares = list(self.weight_shares[: len(set(inputs))])
        rest = len(set(inputs)) - len(shares)
        shares += [max(1 - math.fsum(shares), 0.0) / max(rest, 1)] * rest
        return [shares[number] for number in inputs]

    def _stressed(self, target: Acceptor, longest: float) -> tuple[dict[Shape, float], float]:
        """The target's words in codes, each with its part of its shape's count; and what is left.

        A weight above the target's counts as its heaviest.
        """
        names = sorted(set(map(input_of, target.alphabet)))
        if not all(name[:1] == "w" and name[1:].isdecimal() for name in names):
            raise InputError(
                Sentence("%s is for a stress system, with symbols like w0.s2.", Option("lexicon")),
                f"This model has {spaced(target.alphabet[:5])}.",
            )
        codes = {symbol: code for code, symbol in enumerate(target.alphabet)}
        words: dict[Shape, float] = defaultdict(int)
        transducer, left = Transducer(target), 0.0
        for shape, count in self.shapes:
            inputs = [names[min(weight, len(names) - 1)] for weight in shape if names]
            forms = transducer.apply(inputs) if len(shape) <= longest else []
            left += count * (not forms)
            for form in forms:
                words[tuple(map(codes.__getitem__, form))] += count / len(forms)
        return words, left


def _takes(option: str, wanted: str) -> InputError:
    return InputError(Sentence("%s takes %s.", Option(option), wanted))


def _by_length(target: Acceptor, lengths: Lengths, probabilities: list[float]) -> Acceptor:
    """A state for each state of the target at each position, and the mass that lies ahead of it."""
    wanted = lengths.probabilities(PathCounts(target))
    states, arcs, steps = target.state_count, len(target.targets), max(len(wanted), 1)
    if steps * (states + 4 * arcs) > MAX_TABLE_CELLS // 10:
        raise LimitExceeded(
            f"the probabilities of {counted(arcs, 'arc')} at {counted(steps, 'position')} take too "
            "large a table. Ask for shorter words."
        )
    sources, weights = target.sources, np.array(probabilities)[target.symbols]
    # The mass that comes to each state at each position, scaled so that it neither grows nor fades.
    coming, scales = np.zeros((steps, states)), np.ones(steps)
    coming[0, target.starts] = 1
    for position in range(1, steps):
        row = np.bincount(target.targets, coming[position - 1, sources] * weights, states)
        scales[position] = row.sum() or 1
        coming[position] = row / scales[position]
    ended = coming @ target.final
    stopping = np.outer(np.resize(wanted, steps) / np.where(ended, ended, np.inf), target.final)
    ahead, moving = stopping.copy(), np.zeros((steps - 1, arcs))
    for position in reversed(range(steps - 1)):
        moving[position] = weights * ahead[position + 1, target.targets] / scales[position + 1]
        ahead[position] += np.bincount(sources, moving[position], states)
    offsets = np.arange(steps - 1).repeat(arcs) * states
    rows = np.tile(np.column_stack([sources, target.symbols, target.targets]), (steps - 1, 1))
    rows += np.column_stack([offsets, 0 * offsets, offsets + states])
    entering = np.append(coming[0], np.zeros((steps - 1) * states))
    return distribution_of(target.alphabet, entering, stopping.ravel(), rows, moving.ravel())


def _of_lexicon(target: Acceptor, words: dict[Shape, float]) -> Acceptor:
    """The prefix tree of the words, with their counts."""
    arcs: dict[tuple[int, int], int] = {}
    moving, stopping = [0.0], [0.0]
    for word, count in words.items():
        state = 0
        for code in word:
            if (state := arcs.setdefault((state, code), len(arcs) + 1)) == len(moving):
                moving.append(0.0)
                stopping.append(0.0)
            moving[state] += count
        stopping[state] += count
    rows = np.array([(*arc, state) for arc, state in arcs.items()], np.int64).reshape(-1, 3)
    entering = np.arange(len(stopping)) == 0
    return distribution_of(
        target.alphabet, entering, np.array(stopping), rows, np.array(moving[1:])
    )
