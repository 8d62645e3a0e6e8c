"""Random searches that go on side by side, since a grammar judges many items as quickly as one."""

import random
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import TypeVar

from subreg.core.errors import LimitExceeded
from subreg.core.log import progress
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted

Candidate = TypeVar("Candidate")
Judgement = TypeVar("Judgement")

# It yields candidates, is sent the judgement of each, and returns the one that it settles on.
Trial = Generator[Candidate, Judgement, Candidate]


def run_searches(
    trial: Callable[[random.Random], Trial[Candidate, Judgement]],
    number: int,
    seed: int,
    judge: Callable[[list[Candidate]], Sequence[Judgement]],
    most_tries: int,
    noun: str,
    most_at_once: int,
) -> Iterator[list[Candidate]]:
    """The results of so many trials, each with random numbers of its own, a group at a time."""
    done = 0
    while done < number:
        # Few at first, so that a hopeless search ends soon.
        stop = min(number, done + min(20 + 4 * done, most_at_once))
        trials = {n: trial(random.Random(f"{seed} {n}")) for n in range(done, stop)}
        candidates = {n: next(running) for n, running in trials.items()}
        results: dict[int, Candidate] = {}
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
            short = f", with only {done:,} of the {number:,} drawn" if done else ""
            raise LimitExceeded(
                f"gave up on a random {noun} after {most_tries:,} tries{short}.",
                Sentence(
                    "The grammar may have few or none of those sizes: change %s or %s.",
                    Option("word_lengths"),
                    Option("max_length"),
                ),
            )
        yield [results[n] for n in trials]
        done = stop
        progress.info("%s drawn", counted(done, noun))
