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
    choices = _working(job, _DOUBTFUL, table.rows[:_SHOWN_IN_A_CHOICE])
    return {
        "table": table._asdict() | {"rows": rows},
        "advised": _advised(job, named),
        "choices": list(choices),
        "command": job.learning_command(),
    }


def choices_after(job: Job, error: subreg.SubregError) -> list[dict[str, Any]]:
    """The options that the error names, as far as they are the question's."""
    with_values = {option.name for option in error.options if option.value is not None}
    others = [option.name for option in error.options if option.name not in with_values]
    return [*_advised(job, error.options), *_working(job, others, None)]


def _advised(job: Job, options: Iterable[Any]) -> list[dict[str, Any]]:
    """Those that a message names with their values. None of them may name a file."""
    return [
        _choice(job, name, value)[0]
        for name, value in dict.fromkeys(options)
        if name in job.question.fields and value is not None
        if name not in ROLES or value in FIELDS[name].choices
    ]


def _working(job: Job, names: Iterable[str], usual: Any) -> Iterator[dict[str, Any]]:
    """Those that read the file's beginning, each in a way of its own."""
    seen = [None, usual]
    for name in dict.fromkeys(names):
        for value in _TRIED.get(name, ()) if name in job.question.fields else ():
            choice, rows = _choice(job, name, value)
            if rows not in seen:
                seen.append(rows)
                yield choice


def _choice(job: Job, name: str, value: Any) -> tuple[dict[str, Any], Any]:
    """A button; and the first rows as it would read them, or None if it would not."""
    options: dict[str, Any] = {name: value, "limit": _SHOWN_IN_A_CHOICE, "whole": False}
    try:
        with quietly():
            rows = job.preview(**options).rows
    except subreg.SubregError:
        rows = None
    text = {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)
    # A row's first cell is its line.
    sample = " · ".join(", ".join(map(str, row[1:]))[:40] for row in rows or ())
    return {
        "label": f"{FIELDS[name].label}: {text}",
        "sample": sample,
        "options": {name: text},
    }, rows


@contextmanager
def quietly() -> Iterator[None]:
    """The notes on a reading that was only tried would mislead."""
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
