"""Steps run in another process, so that they can be cancelled and cannot stall the server."""

import logging
import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, suppress
from typing import Any

import subreg
from subreg.workbench.jobs import Job
from subreg.workbench.readings import choices_after
from subreg.workbench.steps import STEPS

# Seconds between two events. Only by sending one does the server see that the browser has hung up.
BEAT = 0.2
_ENDED = "the work was stopped, perhaps for lack of memory. Try again, or with a smaller file."


class Worker:
    def __init__(self) -> None:
        self._process: Any = None
        self._pipe: Any = None

    @property
    def is_up(self) -> bool:
        return self._process is not None and self._process.is_alive()

    def start(self) -> None:
        # A fork would copy the server's threads and sockets.
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        process = context.Process(target=_work, args=(far_end,), daemon=True)
        process.start()
        self._process = process
        far_end.close()

    def stop(self) -> None:
        if process := self._process:
            process.kill()
            process.join()

    def events(self, step: str, job: Job, form: Mapping[str, str]) -> Iterator[dict[str, Any]]:
        """Notes and progress, or nothing new; and at last an `answer` or an `error`."""
        if not self.is_up:
            self.start()
        event: dict[str, Any] = {}
        try:
            self._pipe.send((step, job, form))
            while not event.keys() & {"answer", "error"}:
                event = self._pipe.recv() if self._pipe.poll(BEAT) else {}
                yield event
        except (EOFError, OSError):
            self.stop()
            yield {"error": _ENDED}


class _Forwarding(logging.Handler):
    def __init__(self, kind: str, send: Callable[[dict[str, Any]], None]) -> None:
        super().__init__()
        self._kind, self._send = kind, send

    def emit(self, record: logging.LogRecord) -> None:
        # The page shows commands, so a note names an option as they do.
        record.args = tuple(getattr(each, "on_command_line", each) for each in record.args or ())
        kind = "progress" if getattr(record, "passing", False) else self._kind
        self._send({kind: record.getMessage()})


def _work(pipe: Any) -> None:
    # Ctrl-C reaches the whole group of processes. It is for the server, which stops this one.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Several workers share the processors.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for kind, name in (("note", "subreg.notes"), ("progress", "subreg.progress")):
        logging.getLogger(name).addHandler(_Forwarding(kind, pipe.send))
        logging.getLogger(name).setLevel(logging.INFO)
    # This loads most of the library, while the user is still choosing a file.
    _ = subreg.describe, subreg.preview
    with suppress(EOFError, OSError):
        while True:
            step, job, form = pipe.recv()
            # So that messages and commands name the files as the user does.
            with chdir(job.folder):
                outcome = _outcome(step, job, form)
            pipe.send(outcome)


def _outcome(step: str, job: Job, form: Mapping[str, str]) -> dict[str, Any]:
    try:
        return {"answer": STEPS[step](job, form)}
    except subreg.SubregError as error:
        return {"error": error.on_command_line, "choices": choices_after(job, error)}
    except MemoryError:
        return {"error": _ENDED}
    except Exception as error:
        traceback.print_exc()
        return {"error": f"subreg itself failed: {error!r}. Its window has the details."}
