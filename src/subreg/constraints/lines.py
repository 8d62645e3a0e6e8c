"""The lines of a file that state classes, tiers and constraints."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from subreg.constraints.classes import Description
from subreg.constraints.constraint import Constraint
from subreg.constraints.parser import Written
from subreg.constraints.scope import Scope
from subreg.core.errors import InputError, errors_in, located
from subreg.core.symbols import shortened

STATEMENT = re.compile(r"\*|under(?=\s)|(tier|class)(?![^\s{\[])", re.IGNORECASE)


class Line(NamedTuple):
    number: int
    text: str


def read_constraints(
    lines: Sequence[Line], scope: Scope, source: str, in_features: bool = False
) -> list[Constraint]:
    """A `class` line may stand anywhere. A `tier` line holds for the constraints below it."""
    _define_classes([line for line in lines if _keyword(line) == "class"], scope, source)
    constraints: list[Constraint] = []
    tier: Written | None = None
    for line in lines:
        with errors_in(located(source, line.number)):
            if not (keyword := _keyword(line)):
                constraints.append(scope.constraint(line.text, tier, in_features))
            elif keyword == "tier":
                tier = scope.checked_tier(line.text[len(keyword) :], in_features)
    if not scope.mark or all(constraint.domain == "bundles" for constraint in constraints):
        return constraints
    # As in the listing of a learner that takes labels whole, though they could be split.
    constraints = read_constraints(lines, Scope(scope.alphabet, scope.kind), source)
    if any(constraint.domain == "bundles" for constraint in constraints):
        raise InputError(
            f"{source}: some constraints name whole labels, and others their features. Write each "
            "label as its features in brackets, or remove the line `split-labels`."
        )
    return constraints


def _keyword(line: Line) -> str:
    found = STATEMENT.match(line.text)
    return (found[1] or "").lower() if found else ""


def _define_classes(lines: list[Line], scope: Scope, source: str) -> None:
    """One that names another waits for it."""
    waiting: dict[str, tuple[int, Written]] = {}
    for number, text in lines:
        with errors_in(located(source, number)):
            parts = scope.parser(text[len("class") :]).classes()
            name = parts[0].terms[0] if len(parts) == 2 and not parts[0].in_braces else None
            if not (isinstance(name, Description) and len(name.has) == 1 and parts[1].in_braces):
                raise InputError("give one feature value and its symbols: `class [+back] {a o u}`.")
            if name.has[0] in waiting:
                raise InputError(f"[{shortened(name.has[0])}] is defined twice. Remove one line.")
            waiting[name.has[0]] = number, parts[1]

    def waits(value: str) -> bool:
        terms = (term for term in waiting[value][1].terms if isinstance(term, Description))
        return any(f in waiting and f != value for term in terms for f in term.has + term.lacks)

    while waiting:
        value = next((value for value in waiting if not waits(value)), next(iter(waiting)))
        number, written = waiting.pop(value)
        with errors_in(located(source, number)):
            scope.define(value, written)
