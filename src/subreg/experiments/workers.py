"""Executors: processes on this machine, a cluster, or the caller's own."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from subreg.core.collector import collect_rarely
from subreg.core.errors import InputError, SubregError, needs_extra
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import shortened

_CONNECT_SECONDS = 10
# Workers that a batch system starts later should find work waiting.
_MIN_THREADS = 32


class Portable(dict[str, Any]):
    """Reaches another process even if it holds a function that a notebook or a script defined."""

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        return pickle.loads, (cloudpickle.dumps(dict(self)),)


def core_count() -> int:
    # On a cluster, a job may use only some of the machine's cores.
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 60)  # Windows can wait for no more processes


@contextmanager
def chosen_executor(
    jobs: int | None, scheduler: str | None, executor: Executor | None, tasks: int
) -> Iterator[tuple[Executor, int]]:
    """The executor for so many tasks, and how many to hand it at a time."""
    if jobs is not None and jobs < 1:
        raise InputError(Sentence("%s must be at least 1.", Option("jobs")))
    if scheduler is not None and (jobs or executor):
        message = "give %s or %s, not both. A cluster uses all its workers."
        raise InputError(Sentence(message, Option("jobs"), Option("scheduler")))
    try:
        if scheduler is not None:
            with _cluster_executor(scheduler) as (cluster, threads):
                yield cluster, 4 * threads
        elif executor is not None:
            yield executor, 2 * (jobs or core_count())
        elif (jobs := min(jobs or core_count(), tasks)) <= 1:
            yield _InThisProcess(), 1
        else:
            with _local_executor(jobs) as pool:
                yield pool, 2 * jobs
    except BrokenExecutor:
        raise SubregError(
            "a worker process died, perhaps for lack of memory.",
            Sentence(
                "Run the command again with fewer %s; a sweep goes on from its saved rows.",
                Option("jobs"),
            ),
            'In a Python script, call it under `if __name__ == "__main__":`.',
        ) from None


@contextmanager
def _local_executor(jobs: int) -> Iterator[Executor]:
    """Its workers end at once if the work is abandoned or this process is killed."""
    # Not fork: the caller may have threads, and macOS and Windows spawn anyway.
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    with lifeline, held, ProcessPoolExecutor(jobs, context, _follow, (lifeline,)) as pool:
        try:
            yield pool
        except BaseException:
            held.close()
            raise


class _InThisProcess(Executor):
    def submit(self, job: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(job(*arguments, **options))
        return future


def _follow(lifeline: Any) -> None:
    """In a worker: leave Ctrl-C to the parent, and end when it lets go of the pipe."""

    def wait_and_end() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_and_end, daemon=True).start()


@contextmanager
def _cluster_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor, and how many workers to keep busy. Dask repeats a lost worker's tasks."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise SubregError(f"a cluster {needs_extra('Dask', 'cluster')}") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        cause = "%s %s: no Dask scheduler answers there (%s)."
        raise InputError(
            Sentence(cause, Option("scheduler"), shortened(address), shortened(str(error), 100)),
            "Give the address that `dask scheduler` printed, such as tcp://HOST:8786.",
        ) from None
    with client:
        _require_same_version(client)
        threads = sum(client.nthreads().values())
        if not threads:
            notes.warning("The cluster has no workers yet. Waiting for some.")
        try:
            yield _Opaque(client.get_executor(pure=False)), max(threads, _MIN_THREADS)
        except KilledWorker:
            raise SubregError(
                "one task has ended several workers, perhaps for lack of memory. Give them more, "
                "and run the same command again."
            ) from None
        except CancelledError:
            raise SubregError(
                f"the scheduler at {shortened(address)} is gone, or has cancelled the work. "
                "Start it, and run the same command again."
            ) from None


class _Opaque(Executor):
    """Dask would search a task's arguments for other tasks, and rebuild their tuples."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, job: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        return self._executor.submit(partial(job, *arguments, **options))


def _require_same_version(client: Any) -> None:
    # Defined here, so that it is sent whole and runs on a worker that lacks subreg.
    def installed() -> str | None:
        try:
            return version("subreg")
        except PackageNotFoundError:
            return None

    for worker, found in client.run(installed).items():
        if found != installed():
            raise SubregError(
                f"the worker at {worker} has {f'subreg {found}' if found else 'no subreg'}, and "
                f"this is subreg {installed()}. Start the workers from the same environment."
            )
