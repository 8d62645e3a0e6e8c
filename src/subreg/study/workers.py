"""Executors for a sweep on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from subreg.core.collector import collect_rarely


def core_count() -> int:
    # On a cluster, a job may use only some of the machine's cores.
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 60)  # Windows can wait for no more processes


@contextmanager
def local_executor(jobs: int) -> Iterator[Executor]:
    """Its workers end at once if the work is abandoned or this process is killed."""
    if jobs == 1:
        yield _InThisProcess()
        return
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
