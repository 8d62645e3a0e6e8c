"""Learning from many files side by side, and merging."""

import logging
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from typing import NamedTuple

from subreg.core.log import notes, progress
from subreg.core.reading import Reading
from subreg.core.samples import ValueSample
from subreg.core.symbols import counted
from subreg.formats.file_sample import FileSample
from subreg.tiers.learned import LearnedGrammar
from subreg.tiers.learners import Updatable, learn_grammar

# The others need all the data in one place.
MERGEABLE = ("mtsl", "cutia", "sl", "sp")


class _Learned(NamedTuple):
    model: Updatable
    # Now that it has been read, it knows how.
    part: FileSample
    notes: list[str]


def learn_by_file(
    sample: FileSample,
    learner: str,
    k: int,
    earlier: Sequence[Updatable],
    executor: Executor,
    ahead: int,
) -> Updatable:
    """The same grammar as `learn_grammar` gives. At most `ahead` files are with the executor."""

    def merged(models: list[Updatable], reading: Reading) -> Updatable:
        return learn_grammar(ValueSample([], reading, models[0].kind), learner, k, None, models)

    models = list(earlier)
    for done, (model, part, said) in enumerate(_in_order(sample, learner, k, executor, ahead), 1):
        for note in said:
            notes.warning("%s", note)
        sample.absorb(part)
        models.append(model)
        # A merge passes over all that came before, so it waits for as much again.
        if sum(map(_size, models[1:])) > _size(models[0]):
            models = [merged(models, Reading())]
        progress.info("%s learned", counted(done, "file"))
    sample.finish()
    return merged(models, earlier[0].reading.over(sample.reading) if earlier else sample.reading)


def _in_order(
    sample: FileSample, learner: str, k: int, executor: Executor, ahead: int
) -> Iterator[_Learned]:
    running: deque[Future[_Learned]] = deque()
    for part in sample.parts():
        running.append(executor.submit(_learn_part, part, learner, k))
        if len(running) >= ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _learn_part(part: FileSample, learner: str, k: int) -> _Learned:
    said: list[str] = []
    thread = threading.get_ident()

    def held_back(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            said.append(record.getMessage())
        return record.thread != thread

    notes.addFilter(held_back)
    try:
        return _Learned(learn_grammar(part, learner, k), part, said)
    finally:
        notes.removeFilter(held_back)


def _size(model: Updatable) -> int:
    return len(model.index) if isinstance(model, LearnedGrammar) else len(model.attested)
