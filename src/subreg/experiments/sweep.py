"""Running a plan over targets, on any `concurrent.futures` executor."""

from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from itertools import product
from pathlib import Path

from subreg.automata.building import build_acceptor
from subreg.automata.transduction import syllable_symbol
from subreg.core.log import notes, progress
from subreg.core.symbols import counted
from subreg.experiments.journal import Journal, opened_journal
from subreg.experiments.plan import Amount, Plan, Target
from subreg.experiments.runs import Task, run_task
from subreg.formats.sheets.sweep_tables import Run
from subreg.learners.registry import BUILT_IN


def run_sweep(
    targets: Mapping[str, Target],
    plan: Plan,
    path: Path | None,
    executor: Executor,
    ahead: int,
) -> list[Run]:
    """Every run of the plan, of which those already in `path` are not run again.

    `targets` are sorted by name. At most `ahead` tasks are with the executor at a time.
    """
    with opened_journal(path, plan.stamp(targets)) as journal:
        if journal.runs:
            notes.warning("Resuming: %s already in %s.", counted(len(journal.runs), "run"), path)
        # A series of tasks goes one at a time; most have just one.
        steps = [plan.amounts] if plan.until_learned else [(amount,) for amount in plan.amounts]
        waiting = deque(
            _series(Task(plan, name, targets[name], seed), amounts, journal)
            for name, seed, amounts in product(targets, plan.seeds, steps)
        )
        total = len(waiting)
        _compile(plan)
        running: dict[Future[list[Run]], Iterator[Task]] = {}
        while waiting or running:
            while waiting and len(running) < ahead:
                series = waiting.popleft()
                if task := next(series, None):
                    running[executor.submit(run_task, task)] = series
            for future in wait(running, 1, FIRST_COMPLETED).done:
                journal.add(future.result())
                waiting.appendleft(running.pop(future))
            share, runs = 1 - (len(waiting) + len(running)) / total, len(journal.runs)
            progress.info("%d%%, %s", 100 * share, counted(runs, "run"), extra={"share": share})
        return journal.finish(product(targets, plan.settings, plan.amounts, plan.seeds))


def _series(task: Task, amounts: tuple[Amount, ...], journal: Journal) -> Iterator[Task]:
    """The tasks still to do. Each is taken only once the one before it is in the journal."""
    plan, name, seed, settings = task.plan, task.name, task.seed, task.plan.settings
    for amount in amounts:
        if missing := tuple(s for s in settings if (name, s, amount, seed) not in journal.runs):
            yield task._replace(amount=amount, settings=missing, stamp=journal.stamp)
        if plan.until_learned:
            outcomes = {s: journal.runs[name, s, amount, seed].outcome for s in settings}
            settings = tuple(s for s in settings if outcomes[s] != "learned")


def _compile(plan: Plan) -> None:
    """Once and here, where it can be reported, rather than in each worker."""
    target = Target(build_acceptor([(0, syllable_symbol(0, 0), 0)], [0], [0]))
    # With k=2, `mtsl` has kernels of its own.
    ours = (s for s in plan.settings if s.learner in BUILT_IN and not plan.options)
    settings = tuple({(s.learner, s.k == 2): s for s in ours}.values())
    if settings:
        run_task(Task(plan, "", target, plan.seeds[0], Amount(size=3), settings))
