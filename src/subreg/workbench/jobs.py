"""A question about some files, with its options, and the command that answers it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import subreg
from subreg.workbench.questions import FIELDS, QUESTIONS, ROLES, UPLOADED, YES_OR_NO, Question


class Job(NamedTuple):
    asked: str
    # Where the files are, and the results go.
    folder: Path
    # The names of the data, and those of all files that the question uses.
    data: list[str]
    files: list[str]
    # Those of the form that are filled in.
    given: dict[str, Any]

    @classmethod
    def of(cls, form: Mapping[str, str], uploads: Mapping[str, list[str]], folder: Path) -> "Job":
        """Only an upload becomes the name of a file, and never the form's own text."""
        if form.get("question") not in QUESTIONS or not uploads.get("data"):
            raise subreg.InputError("choose a file and a question first.")
        question = QUESTIONS[form["question"]]
        data, files, given = list(uploads["data"]), list(uploads["data"]), dict[str, Any]()
        for name in question.fields:
            value, field = form.get(name, "").strip(), FIELDS[name]
            if field.choices and value not in field.choices:
                raise subreg.InputError(f"“{field.label}” has no such choice.")
            if name in ROLES and value == UPLOADED:
                if not uploads.get(name):
                    raise subreg.InputError(f"“{field.label}” needs its file. Choose one.")
                files.append(value := uploads[name][-1])
            if value:
                given[name] = value == "yes" if field.choices == YES_OR_NO else value
        return cls(form["question"], folder, data, files, given)

    @property
    def question(self) -> Question:
        return QUESTIONS[self.asked]

    @property
    def title(self) -> str:
        first, *others = self.data
        return f"{first} and {len(others):,} more" if others else first

    def preview(self, **more: Any) -> subreg.Table:
        return subreg.preview(self.data, self.question.task, **self.options | more)

    @property
    def options(self) -> dict[str, Any]:
        return {**self.question.defaults(self.data[0]), **self.given}

    def output(self, ending: str) -> str:
        """The name of a result, which is no name of its input."""
        name = f"{self.data[0].partition('.')[0]}-{ending}"
        while name.casefold() in map(str.casefold, self.files):
            name = "_" + name
        return name

    @property
    def report(self) -> Path:
        return self.folder / self.output("evidence.html")

    def learning_command(self, **more: Any) -> str:
        task, learner = self.question.task, self.question.learner
        if learner:
            return subreg.shell_command(
                "learn", *self.data, learner=learner, **self.options, **more
            )
        name = "stress learn" if task == "stress" else "alternations learn"
        switch = {"paradigms": True} if task == "paradigms" else {}
        return subreg.shell_command(name, *self.data, **switch, **self.options, **more)
