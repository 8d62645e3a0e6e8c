"""How a file was read, and the other readings that a click would choose."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import subreg
from subreg.workbench.jobs import Job
from subreg.workbench.questions import FIELDS, ROLES

_SHOWN_IN_A_CHOICE = 3
_FIRST_FEW = [str(number) for number in range(1, 9)]
# The values that are tried for an option, where the library names none.
_TRIED: dict[str, list[Any]] = {
    "column": _FIRST_FEW,
    "label_column": _FIRST_FEW,
    "sheet": _FIRST_FEW,
    "columns": [f"{a},{b}" for a in "1234" for b in "1234" if a != b],
    "header": [True, False],
    "segment": ["spaces", "characters"],
    "separator": ["tab", ",", ";", "space", "none"],
}
# Those that may be meant otherwise, although a file reads well.
_DOUBTFUL = ("column", "header", "segment")


def preview(job: Job, form: Mapping[str, str]) -> dict[str, Any]:
    named: list[Any] = []

    def collect(record: logging.LogRecord) -> bool:
        named.extend(each for each in record.args or () if hasattr(each, "flag"))
        return True

    notes = logging.getLogger("subreg.notes")
    notes.addFilter(collect)
    try:
        table = job.preview()
    finally:
        notes.removeFilter(collect)
    rows = [list(map(str, row)) for row in table.rows]
    return {
        "table": table._asdict() | {"rows": rows},
        "advised": _advised(job, named),
        "command": job.learning_command(),
    }


def other_readings(job: Job, form: Mapping[str, str]) -> dict[str, Any]:
    return {"choices": list(_working(job, _DOUBTFUL, _tried(job, {})[1]))}


def choices_after(job: Job, error: subreg.SubregError) -> list[dict[str, Any]]:
    """The options that the error names, as far as they are the question's."""
    with_values = {option.name for option in error.options if option.value is not None}
    others = [option.name for option in error.options if option.name not in with_values]
    return [*_advised(job, error.options), *_working(job, others, None)]


def _advised(job: Job, options: Iterable[Any]) -> list[dict[str, Any]]:
    return [_choice(*_tried(job, {name: value})) for name, value in _with_values(job, options)]


def _with_values(job: Job, options: Iterable[Any]) -> list[Any]:
    """Of the options that a message names, those that a click can set. None may name a file."""
    return [
        option
        for option in dict.fromkeys(options)
        if option.name in job.question.fields and option.value is not None
        if option.name not in ROLES or option.value in FIELDS[option.name].choices
    ]


def _working(job: Job, names: Iterable[str], usual: Any) -> Iterator[dict[str, Any]]:
    """Those that read the file's beginning, each in a way of its own."""
    seen = [None, usual]
    for name in dict.fromkeys(names):
        for value in _TRIED.get(name, ()) if name in job.question.fields else ():
            options, rows = _tried(job, {name: value})
            if rows not in seen:
                seen.append(rows)
                yield _choice(options, rows)


def _tried(job: Job, options: dict[str, Any], again: bool = True) -> tuple[dict[str, Any], Any]:
    """The options and the first rows, or None. After an error, it tries the advice once."""
    try:
        with quietly():
            return options, job.preview(limit=_SHOWN_IN_A_CHOICE, whole=False, **options).rows
    except subreg.SubregError as error:
        for name, value in _with_values(job, error.options) if again else ():
            if (advised := _tried(job, options | {name: value}, again=False))[1]:
                return advised
        return options, None


def _choice(options: dict[str, Any], rows: Any) -> dict[str, Any]:
    """A button, with the beginning of the file as it would read it."""
    texts = {
        name: ("yes" if value else "no") if isinstance(value, bool) else str(value)
        for name, value in options.items()
    }
    label = ". ".join(f"{FIELDS[name].label}: {text}" for name, text in texts.items())
    # A row's first cell is its line.
    sample = " · ".join(", ".join(map(str, row[1:]))[:40] for row in rows or ())
    return {"label": label, "sample": sample, "options": texts}


@contextmanager
def quietly() -> Iterator[None]:
    """The notes on a reading that was only tried would mislead."""
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
