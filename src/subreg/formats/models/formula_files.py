"""The `.formula` format, as it is printed or typed. See `docs/reference/formulas.md`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from subreg.automata.building import build_acceptor
from subreg.constraints.lines import STATEMENT, Line, read_constraints
from subreg.constraints.scope import Scope
from subreg.core.abilities import HasFormulaFile
from subreg.core.errors import InputError, MissingAbility, errors_in, located
from subreg.core.model import Model
from subreg.core.reading import Reading
from subreg.formats.models.grammar_files import read_settings, sorted_lines
from subreg.formulas.logic import AND, joined
from subreg.formulas.model import ARROW, FINAL, Formula, SmallAutomaton
from subreg.formulas.parser import parse_formula, require_few_tests

_NOT_A_SETTING = re.compile(r"(?![A-Za-z_-]+\s*:|end\s*(#|$))", re.IGNORECASE)
_ARC = re.compile(rf"([0-9]{{1,9}})\s*(?:{ARROW}|->)\s*([0-9]{{1,9}})\s+on\b(.*)", re.IGNORECASE)
_FINALS = re.compile(rf"{FINAL}((?:\s+[0-9]{{1,9}})*)\s*(#.*)?", re.IGNORECASE)


def read_formula(lines: Iterable[str], source: str) -> Formula | SmallAutomaton:
    setting_lines, statements, ended = sorted_lines(lines, source, _NOT_A_SETTING)
    settings = read_settings(setting_lines, source)
    if not ended:
        raise InputError(
            f"{source}: there is no `end` line, so the formula may have been cut short. "
            "If it is whole, add `end` as its last line."
        )
    if settings.pop("items", "words") != "words" or "context" in settings:
        raise InputError(f"{source}: a formula is for words, and takes no `context`.")
    if not (alphabet := settings.pop("alphabet", None)):
        raise InputError(f"{source}: add a line with all of the symbols, as in `alphabet: a b c`.")
    reading = Reading.of(settings)
    scope = Scope(symbol for symbol in alphabet if symbol != reading.within)
    classes = [line for line in statements if _keyword(line) == "class"]
    read_constraints(classes, scope, source)
    if not (statements := [line for line in statements if _keyword(line) != "class"]):
        raise InputError(f"{source}: there is no condition in it, such as `not <a b>`.")
    if any(_ARC.fullmatch(line.text) or _FINALS.fullmatch(line.text) for line in statements):
        return _automaton(statements, scope, source, reading)
    conditions = []
    for line in statements:
        with errors_in(located(source, line.number)):
            if _keyword(line) == "tier":
                raise InputError("in a formula, each test names its own tier: `<a b on {a b}>`.")
            conditions.append(parse_formula(line.text, scope))
    with errors_in(source):
        return Formula(
            scope.alphabet, require_few_tests(joined(AND, conditions)), scope.table, reading
        )


def formula_files(model: Model[Any], path: Path) -> dict[Path, Iterable[str]]:
    if not isinstance(model, HasFormulaFile):
        raise MissingAbility("this model is no formula. Save it as .json.")
    return {path: (line + "\n" for line in model.formula_lines())}


def _keyword(line: Line) -> str:
    found = STATEMENT.match(line.text)
    return (found[1] or "").lower() if found else ""


def _automaton(lines: list[Line], scope: Scope, source: str, reading: Reading) -> SmallAutomaton:
    arcs: list[tuple[int, str, int]] = []
    finals: list[int] = []
    for number, text in lines:
        with errors_in(located(source, number)):
            if arc := _ARC.fullmatch(text):
                arcs += [(int(arc[1]), symbol, int(arc[2])) for symbol in scope.tier(arc[3])]
            elif states := _FINALS.fullmatch(text):
                finals += map(int, states[1].split())
            else:
                raise InputError(
                    "an automaton has just arcs, such as `0 -> 1 on {a b}`, and a line such as "
                    "`final 0 2`. Put conditions in a file of their own."
                )
    if not finals:
        raise InputError(f"{source}: name the states in which a word may end, as in `final 0 2`.")
    return SmallAutomaton([build_acceptor(sorted(arcs), [0], finals, scope.alphabet)], reading)
