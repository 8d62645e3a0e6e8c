"""Learning from many files side by side, and merging."""

import logging
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from typing import Any

from subreg.core.log import notes, progress
from subreg.core.model import Model
from subreg.core.symbols import counted
from subreg.experiments.workers import Portable
from subreg.formats.samples.file_sample import FileSample
from subreg.learners.learner import Learner

# A file's model and the notes on it; and the file, which now knows how it is read.
_Learned = tuple[Portable, FileSample]


def learn_by_file(
    sample: FileSample,
    learner: Learner,
    earlier: Sequence[Model[Any]],
    executor: Executor,
    ahead: int,
) -> Model[Any]:
    """The same model as the learner gives. At most `ahead` files are with the executor."""
    models = []
    for done, (learned, part) in enumerate(_in_order(sample, learner, executor, ahead), 1):
        for level, template, arguments in learned["notes"]:
            notes.log(level, template, *arguments)
        sample.absorb(part)
        models.append(learned["model"])
        # A merge passes over all that it joins, so runs of 2, 4, 8 … files are joined once each.
        if (count := (done & -done).bit_length()) > 1:
            models[-count:] = [learner.merged(models[-count:])]
        progress.info("%s learned", counted(done, "file"))
    sample.finish()
    reading = earlier[0].reading.over(sample.reading) if earlier else sample.reading
    return learner.merged([*earlier, *models]).with_origin(reading)


def _in_order(
    sample: FileSample, learner: Learner, executor: Executor, ahead: int
) -> Iterator[_Learned]:
    running: deque[Future[_Learned]] = deque()
    for part in sample.parts():
        running.append(executor.submit(_learn_part, part, Portable(learner=learner)))
        if len(running) >= ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _learn_part(part: FileSample, sent: Portable) -> _Learned:
    held: list[tuple[int, object, object]] = []
    thread = threading.get_ident()

    def held_back(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            held.append((record.levelno, record.msg, record.args))
        return record.thread != thread

    # Ahead of the filter that fills in a note's arguments.
    notes.filters.insert(0, held_back)
    try:
        return Portable(model=sent["learner"](part), notes=held), part
    finally:
        notes.removeFilter(held_back)
