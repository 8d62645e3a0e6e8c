"""What was learned, and what can be done with it. Each action comes with its command."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import subreg
from subreg.workbench.jobs import Job

# Items that are tried at once, and examples behind one count.
MAX_TRIED, MAX_EXAMPLES = 100, 50
PICTURES = (".svg", ".png", ".pdf")
# By format: the label of its download, and the ending of its name.
TABLES = {"tsv": ("Spreadsheet", "table.tsv"), "latex": ("LaTeX", "table.tex")}


class Download(NamedTuple):
    label: str
    command: str
    # It writes the file, whose name it is given. None if that was done when learning.
    write: Callable[[str], object] | None = None


class Overview(NamedTuple):
    summary: str
    # Each has a `label`; and its `examples`, or else the `constraint` whose test shows them.
    counts: list[dict[str, Any]]
    # What may be typed, and an example of that.
    typing: str
    typed_example: str
    # None if no constraint can be tested.
    tested_example: str | None = None


class Result(ABC):
    """Its files are in the current folder. All but `learn` need only those."""

    # The ending of the file that keeps it.
    ending: str

    def __init__(self, job: Job) -> None:
        self.job, self.name = job, job.output(self.ending)

    @abstractmethod
    def learn(self) -> Overview:
        """It also writes the job's report."""

    @abstractmethod
    def judge(self, text: str) -> tuple[list[dict[str, Any]], str]:
        """For each item its `text`, whether it is `accepted`, perhaps a `picture`; the command."""

    @abstractmethod
    def downloads(self) -> dict[str, Download]:
        """By the endings of their names."""

    def test(self, text: str) -> tuple[str, str]:
        """The evidence on a constraint, and the command."""
        raise subreg.InputError("this answer has no constraints to test.")

    def verdict_picture(self, text: str, number: int, name: str) -> str:
        """It saves the picture of the verdict on one of these items, and gives the command."""
        raise subreg.InputError("this answer draws no verdicts.")

    def _page(self) -> dict[str, Download]:
        command = subreg.shell_command("report", self.name, output=self.job.output("report.html"))
        page = Download(
            "The report, to share", command, lambda n: subreg.write_report(self.name, n)
        )
        return {"report.html": page}

    def _diagrams(self) -> dict[str, Download]:
        return {
            f"diagram{suffix}": Download(
                f"Diagram ({suffix[1:].upper()})",
                subreg.shell_command("draw", self.name, output=self.job.output(f"diagram{suffix}")),
                lambda name: subreg.draw(self.name, name),
            )
            for suffix in PICTURES
        }

    def _into(self, command: str, ending: str) -> str:
        return f"{command} > {shlex.quote(self.job.output(ending))}"


def lines_of(text: str) -> list[str]:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    require_few(len(lines))
    return lines


def require_few(items: int) -> None:
    if not items:
        raise subreg.InputError("type something to try.")
    if items > MAX_TRIED:
        raise subreg.InputError(
            f"up to {MAX_TRIED} can be tried at once. For more, download the model and use the "
            "command."
        )


def piped(lines: list[str], command: str) -> str:
    return f"printf '%s\\n' {shlex.join(lines)} | {command}"


def write_text(name: str, text: str) -> None:
    Path(name).write_text(text + "\n", encoding="utf-8")
