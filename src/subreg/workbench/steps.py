"""What the page may ask a worker to do. Each step gives its answer as the fields of JSON."""

import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import subreg
from subreg.workbench.jobs import Job
from subreg.workbench.model_results import ModelResult
from subreg.workbench.readings import other_readings, preview, quietly
from subreg.workbench.results import PICTURES, Result
from subreg.workbench.rule_results import AlternationResult, StressResult

Form = Mapping[str, str]

# The last result stays open, so that a typed word is judged at once.
_opened: dict[Path, Result] = {}


def _result(job: Job) -> Result:
    if job.folder not in _opened:
        _opened.clear()
        if job.question.learner:
            _opened[job.folder] = ModelResult(job)
        else:
            kind = StressResult if job.question.task == "stress" else AlternationResult
            _opened[job.folder] = kind(job)
    return _opened[job.folder]


def _learn(job: Job, form: Form) -> dict[str, Any]:
    result = _result(job)
    overview = result.learn()
    # The first verdict loads code and fonts, which takes longer than a user should wait.
    with quietly(), suppress(subreg.SubregError):
        subreg.draw("a")
        result.judge(overview.typed_example or "(a (b))")
    downloads = [[ending, each.label] for ending, each in result.downloads().items()]
    command = job.learning_command(output=result.name)
    return overview._asdict() | {"downloads": downloads, "command": command}


def _judge(job: Job, form: Form) -> dict[str, Any]:
    verdicts, command = _result(job).judge(form.get("text", ""))
    return {"verdicts": verdicts, "command": command}


def _test(job: Job, form: Form) -> dict[str, Any]:
    text, command = _result(job).test(form.get("text", "").strip())
    return {"text": text, "command": command}


def _save(job: Job, form: Form) -> dict[str, Any]:
    """`file` only picks among the result's own files."""
    result, wanted, number = _result(job), form.get("file", ""), form.get("number", "")
    if download := result.downloads().get(wanted):
        name, command = job.output(wanted), download.command
        if download.write:
            download.write(name)
    elif wanted in PICTURES and re.fullmatch("[0-9]{1,3}", number):
        name = job.output(f"verdict{wanted}")
        command = result.verdict_picture(form.get("text", ""), int(number), name)
    else:
        raise subreg.InputError("there is no such download.")
    content = b64encode(Path(name).read_bytes()).decode()
    return {"name": name, "content": content, "command": command}


STEPS: dict[str, Callable[[Job, Form], dict[str, Any]]] = {
    "preview": preview,
    "others": other_readings,
    "learn": _learn,
    "judge": _judge,
    "test": _test,
    "save": _save,
}
# These start from the uploads, and the others from the last result.
FROM_FILES = ("preview", "others", "learn")
