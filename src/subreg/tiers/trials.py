"""Random searches that go on side by side, since a grammar judges many items as quickly as one."""

import random
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from subreg.core.errors import LimitExceeded
from subreg.core.log import progress
from subreg.core.symbols import counted

Candidate = TypeVar("Candidate")
Judgement = TypeVar("Judgement")

# It yields candidates, is sent the judgement of each, and returns the one that it settles on.
Trial = Generator[Candidate, Judgement, Candidate]

_MOST_AT_ONCE = 2_000


def run_trials(
    trial: Callable[[random.Random], Trial[Candidate, Judgement]],
    number: int,
    seed: int,
    judge: Callable[[list[Candidate]], Sequence[Judgement]],
    most_tries: int,
    noun: str,
) -> list[Candidate]:
    """The results of so many trials, each with random numbers of its own."""
    results: dict[int, Candidate] = {}
    while len(results) < number:
        # Few at first, so that a hopeless search ends soon.
        stop = min(number, len(results) + min(20 + 4 * len(results), _MOST_AT_ONCE))
        trials = {n: trial(random.Random(f"{seed} {n}")) for n in range(len(results), stop)}
        candidates = {n: next(running) for n, running in trials.items()}
        for _ in range(most_tries):
            for n, judgement in zip(list(candidates), judge([*candidates.values()]), strict=True):
                try:
                    candidates[n] = trials[n].send(judgement)
                except StopIteration as finished:
                    results[n] = finished.value
                    del candidates[n]
            if not candidates:
                break
        else:
            raise LimitExceeded(
                f"gave up on a random {noun} after {most_tries:,} tries. The grammar may have none "
                "of those sizes: change --word-lengths or --max-length."
            )
        progress.info("%s drawn", counted(len(results), noun))
    return [results[n] for n in range(number)]
