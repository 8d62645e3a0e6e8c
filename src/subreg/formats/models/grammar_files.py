"""The `.grammar` format, as it is printed or typed. See `docs/reference/model-files.md`."""

import re
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

from subreg.constraints.constraint import Constraint
from subreg.constraints.lines import STATEMENT, Line, read_constraints
from subreg.constraints.meaning import identity
from subreg.constraints.parser import Parser
from subreg.constraints.scope import Scope
from subreg.core.errors import InputError, LimitExceeded, MissingAbility, errors_in, located
from subreg.core.limits import MAX_TYPED_CONSTRAINTS
from subreg.core.model import Model
from subreg.core.reading import SWITCHES, Reading
from subreg.core.symbols import shortened
from subreg.formats.text import read_lines, source_name
from subreg.grammars.contexts.grammar import TypedContextGrammar
from subreg.grammars.grammar import Grammar
from subreg.grammars.listed import ListedGrammar
from subreg.grammars.listing import Listing
from subreg.grammars.tier_grammar import has_grammar_file
from subreg.grammars.vacuous import note_vacuous

_SETTING = re.compile(r"([A-Za-z_-]+)\s*:(.*)")
_END = re.compile(r"end\s*(#.*)?", re.IGNORECASE)
_SWITCH_VALUES = {"yes": True, "true": True, "no": False, "false": False}


def read_grammar(lines: Iterable[str], source: str) -> Grammar:
    setting_lines, statements, ended = sorted_lines(lines, source)
    if not (setting_lines or statements or ended):
        raise InputError(f"{source}: the grammar is empty. Start from what `subreg show` prints.")
    settings = read_settings(setting_lines, source)
    if not ended:
        raise InputError(
            f"{source}: there is no `end` line, so the grammar may have been cut short. "
            "If it is whole, add `end` as its last line."
        )
    kind, alphabet, contexts = (
        settings.pop(name, None) for name in ("items", "alphabet", "context")
    )
    reading = Reading.of(settings)
    if alphabet and kind == "words":
        # No stretch holds the mark, so no constraint can name it.
        alphabet = [symbol for symbol in alphabet if symbol != reading.within]
    mark = reading.bundle_mark if kind == "trees" else None
    with errors_in(located(source, statements[0].number if statements else 0)):
        # Bundles need no alphabet, since any label can be judged by its features.
        if not kind or (alphabet is None and not mark):
            raise InputError(
                "a grammar starts with `items: words` or `items: trees`, and `alphabet:` "
                "followed by all of its symbols. Add them above this line."
            )
        scope = Scope(alphabet or (), kind, mark=mark, contexts=bool(contexts))
    constraints = stated_constraints(statements, scope, source)
    if contexts:
        return TypedContextGrammar.of(scope.alphabet, constraints, reading)
    grammar = ListedGrammar(scope.alphabet, constraints, kind, reading)
    grammar.is_hypothesis = True
    return grammar


def grammar_files(model: Model[Any], path: Path) -> dict[Path, Iterable[str]]:
    if not has_grammar_file(model):
        raise MissingAbility(
            "this model has no constraints on tiers, so it cannot be saved as .grammar; save it "
            "as .json, .att or .jeff."
        )
    lines = model.display_of(Listing(tuple(model.constraints()))).lines("text") or ()
    return {path: (line + "\n" for line in lines)}


class TypedConstraints:
    """A `.grammar` file, or just its lines of constraints, to be read with a sample's alphabet."""

    def __init__(self, path: str, encoding: str | None = None) -> None:
        self._source = source_name(path)
        self._statements = sorted_lines(read_lines(path, encoding), self._source)[1]

    def read(self, scope: Scope, in_features: bool = False) -> list[Constraint]:
        """Each meaning once. The file's own classes replace those of the feature table."""
        found = stated_constraints(self._statements, scope, self._source, in_features)
        if not found:
            raise InputError(f"{self._source}: there is no constraint in it, such as `*a b on []`.")
        if len(found) > MAX_TYPED_CONSTRAINTS:
            raise LimitExceeded(
                f"{self._source}: over the limit of {MAX_TYPED_CONSTRAINTS:,} constraints."
            )
        different: dict[Any, Constraint] = {}
        for constraint in found:
            different.setdefault(identity(constraint, scope.mark), constraint)
        return list(different.values())


def stated_constraints(
    statements: list[Line], scope: Scope, source: str, in_features: bool = False
) -> list[Constraint]:
    constraints = read_constraints(statements, scope, source, in_features)
    if scope.alphabet:
        instances = (instance for constraint in constraints for instance in constraint.instances)
        note_vacuous((c for c in instances if c.domain == "bundles"), scope.alphabet, scope.mark)
    return constraints


def sorted_lines(
    lines: Iterable[str], source: str, statement: re.Pattern[str] = STATEMENT
) -> tuple[list[Line], list[Line], bool]:
    """The settings; the classes, tiers and constraints; and whether there is an `end`."""
    settings, statements, ended = [], [], False
    for number, text in enumerate(lines, 1):
        if not (text := text.strip()) or text[0] == "#":
            continue
        if ended:
            raise InputError(
                f"{located(source, number)}: this comes after `end`. Move it above that line."
            )
        if statement.match(text):
            statements.append(Line(number, text))
        elif _SETTING.match(text):
            settings.append(Line(number, text))
        elif not (ended := bool(_END.fullmatch(text))):
            raise InputError(
                f"{located(source, number)}: cannot read `{shortened(text)}`. A line is a setting "
                "(`items: words`), a tier (`tier {a b}`), a class (`class [+back] {o u}`), a "
                "constraint (`*a b`, or for trees `under …`), a comment (`# …`) or `end`."
            )
    return settings, statements, ended


def read_settings(lines: list[Line], source: str) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for number, line in lines:
        with errors_in(located(source, number)):
            _add_setting(settings, line)
    return settings


def _add_setting(settings: dict[str, Any], line: str) -> None:
    name, _, text = line.partition(":")
    name, parser = name.strip().lower().replace("-", "_"), Parser(text, (), "words")
    if name == "incomplete":
        raise InputError(
            "this listing was cut short, so it would accept too much.",
            "List the whole model, as `subreg show --all` does with no filter; or, to keep just "
            "these constraints, change this line to `end`.",
        )
    known = ["items", "alphabet", "context", *(field.name for field in fields(Reading))]
    if name not in known:
        names = ", ".join(known).replace("_", "-")
        raise InputError(f"there is no setting `{name}`. The settings are: {names}.")
    if name in settings:
        raise InputError(f"give `{name}` once.")
    if text.lstrip().startswith("#") or (name in ("alphabet", "edge") and parser.lists_hash()):
        raise InputError(
            'a bare # starts a comment. If it is a symbol, write "#"; the edges need no '
            "symbol in the alphabet. If it is a comment, put it on a line of its own."
        )
    value = " ".join(symbols := parser.symbols())
    if name == "context" and value != "2":
        raise InputError("write `context: 2`, or leave the line out for plain tiers.")
    if name == "items" and (value := value.lower()) not in ("words", "trees"):
        raise InputError("write `items: words` or `items: trees`.")
    settings[name] = symbols if name == "alphabet" else value
    if name in SWITCHES:
        settings[name] = _SWITCH_VALUES.get(value.lower(), value)
    if name not in ("items", "alphabet", "context"):
        Reading.of({name: settings[name]})
