"""Each tab of the browser has its own files, its own result and its own worker."""

import re
import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Generator, Mapping
from pathlib import Path
from typing import IO, Any

import subreg
from subreg.workbench.jobs import Job
from subreg.workbench.steps import FROM_FILES
from subreg.workbench.workers import BEAT, Worker

# Past so many, the worker that has been idle longest is stopped. It starts again when needed.
MAX_WORKERS = 4
_LONGEST_NAME = 60


class Tab:
    def __init__(self, folder: Path) -> None:
        self._folder, self._uploads = folder, folder / "uploads"
        self._uploads.mkdir(parents=True)
        self._names: dict[str, list[str]] = {}
        self.learned: Job | None = None
        self.worker, self.busy, self.last_used = Worker(), threading.Lock(), time.monotonic()

    def store(self, role: str, name: str, content: IO[bytes], adding: bool = False) -> str:
        """Under a plain form of its name, which it returns. The extension tells the format."""
        name = re.sub(r"[^\w.+-]", "_", name)[-_LONGEST_NAME:].strip(".-") or role
        with self.busy:
            for replaced in () if adding else self._names.pop(role, ()):
                (self._uploads / replaced).unlink()
            used = {each.casefold() for names in self._names.values() for each in names}
            while name.casefold() in used:
                name = f"{role}-{name}"
            with (self._uploads / name).open("wb") as file:
                shutil.copyfileobj(content, file)
            self._names.setdefault(role, []).append(name)
        return name

    def run(self, step: str, form: Mapping[str, str]) -> Generator[dict[str, Any]]:
        """Its events. If this is closed early, the work stops, and the last result stays."""
        while not self.busy.acquire(timeout=BEAT):
            yield {}
        job = self.learned
        try:
            if step in FROM_FILES:
                job = Job.of(form, self._names, self._uploads)
            elif job is None:
                raise subreg.InputError("nothing has been learned yet.")
            if step == "learn":
                job = self._with_own_folder(job)
            yield from self._events(step, job, form)
        except subreg.InputError as error:
            yield {"error": error.on_command_line}
        finally:
            if step == "learn" and job and job is not self.learned:
                self._discard(job)
            self.last_used = time.monotonic()
            self.busy.release()

    def _events(self, step: str, job: Job, form: Mapping[str, str]) -> Generator[dict[str, Any]]:
        finished = False
        try:
            for event in self.worker.events(step, job, form):
                finished = "answer" in event or "error" in event
                if step == "learn" and "answer" in event:
                    old, self.learned = self.learned, job
                    self._discard(old)
                yield event
        finally:
            if not finished:
                self.worker.stop()

    def _with_own_folder(self, job: Job) -> Job:
        """So that a later upload changes nothing of its result."""
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        for name in job.files:
            shutil.copyfile(job.folder / name, folder / name)
        return job._replace(folder=folder)

    def _discard(self, job: Job | None) -> None:
        if job and job.folder != self._uploads:
            shutil.rmtree(job.folder, ignore_errors=True)


class Tabs:
    def __init__(self, folder: Path) -> None:
        self._folder, self._tabs = folder, dict[str, Tab]()

    def add(self) -> str:
        """Its key, which no other tab can guess. Its worker warms up while the user chooses."""
        key = secrets.token_urlsafe(12)
        self._tabs[key] = tab = Tab(Path(tempfile.mkdtemp(dir=self._folder)))
        tab.worker.start()
        self._stop_idle(but=tab)
        return key

    def get(self, key: str) -> Tab | None:
        if tab := self._tabs.get(key):
            self._stop_idle(but=tab)
        return tab

    def _stop_idle(self, but: Tab) -> None:
        others = [tab for tab in list(self._tabs.values()) if tab is not but and tab.worker.is_up]
        for tab in sorted(others, key=lambda tab: -tab.last_used)[MAX_WORKERS - 1 :]:
            if tab.busy.acquire(blocking=False):
                tab.worker.stop()
                tab.busy.release()

    def close(self) -> None:
        for tab in list(self._tabs.values()):
            tab.worker.stop()
