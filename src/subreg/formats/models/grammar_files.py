"""The `.grammar` format, as it is printed or typed. See `docs/reference/model-files.md`."""

import re
from collections.abc import Iterable
from dataclasses import fields
from itertools import takewhile
from pathlib import Path
from typing import Any

from subreg.constraints.features import FeatureTable
from subreg.constraints.parser import (
    OPEN,
    Token,
    class_values,
    lists_hash,
    read_tier,
    read_tokens,
    token_symbols,
)
from subreg.constraints.schemas import Schema
from subreg.constraints.variables import read_schema
from subreg.core.displays import Bounds
from subreg.core.errors import InputError, LimitExceeded, errors_in, located
from subreg.core.limits import MAX_TYPED_CONSTRAINTS
from subreg.core.model import Model
from subreg.core.reading import ALL_LABEL, SWITCHES, Reading
from subreg.core.symbols import shortened
from subreg.formats.models.feature_grammars import read_tree_constraints, states_a_constraint
from subreg.formats.text import read_lines, source_name
from subreg.grammars.bundles.grammar import BundleGrammar
from subreg.grammars.bundles.notation import needs_features
from subreg.grammars.contexts.typed import ContextLines
from subreg.grammars.listed import ListedGrammar
from subreg.grammars.listing import Listing
from subreg.grammars.vacuous import note_vacuous, vacuous_on_trees
from subreg.languages.conversion import grammar_of
from subreg.matching.labels import Labels
from subreg.matching.on_forests import TreeConstraint

_SETTING = re.compile(r"([A-Za-z_-]+)\s*:(.*)")
_END = re.compile(r"end\s*(#.*)?", re.IGNORECASE)
_NO_CONSTRAINT = re.compile(rf"#|{_SETTING.pattern}|{_END.pattern}$", re.IGNORECASE)
_OTHER_SPACE = re.compile(r'("(?:[^"\\]|\\.)*+")|[^\S\t ]')
_AFTER_END = "this comes after `end`. Move it above that line."
_SWITCH_VALUES = {"yes": True, "true": True, "no": False, "false": False}


def read_grammar(lines: Iterable[str], source: str) -> Model[Any]:
    lines, reader = list(map(_with_plain_spaces, lines)), _Reader()
    in_features = _is_in_features(lines)
    reader.read(
        ("" if in_features and states_a_constraint(x) else x for x in lines), source, in_features
    )
    if reader.header is None and not reader.settings:
        raise InputError(f"{source}: the grammar is empty. Start from what `subreg show` prints.")
    if reader.header is None or not reader.ended:
        raise InputError(
            f"{source}: there is no `end` line, so the grammar may have been cut short. "
            "If it is whole, add `end` as its last line."
        )
    header = reader.header
    if reader.contexts and not in_features:
        return reader.contexts.grammar(header)
    grammar: BundleGrammar | ListedGrammar
    if in_features:
        on_trees = _tree_constraints(lines, source, header)
        grammar = BundleGrammar(header.alphabet, on_trees, header.reading)
    else:
        constraints = (instance for schema in reader.schemas for instance in schema.instances)
        grammar = ListedGrammar(header.alphabet, constraints, header.kind, header.reading)
    grammar.is_hypothesis = True
    return grammar


def _with_plain_spaces(line: str) -> str:
    """Word processors put no-break spaces where a space was typed. In quotes, one is meant."""
    return _OTHER_SPACE.sub(lambda found: found[1] or " ", line).strip()


def _is_in_features(lines: list[str]) -> bool:
    found = (_SETTING.match(line) for line in lines)
    settings = {
        own[1].lower().replace("-", "_"): own[2].lower().split()[:1] for own in found if own
    }
    split = "split_labels" in settings or settings.get("label") == [ALL_LABEL]
    # Only a listing in features has its alphabet last.
    above = takewhile(lambda line: not line.lower().startswith("alphabet"), lines)
    last = "alphabet" in settings and any(map(states_a_constraint, above))
    return settings.get("items") == ["trees"] and (split or last or any(map(needs_features, lines)))


def _tree_constraints(lines: list[str], source: str, header: Model[Any]) -> list[TreeConstraint]:
    labels = Labels(header.alphabet, header.reading.bundle_mark)
    stating = [(n, line) for n, line in enumerate(lines, 1) if states_a_constraint(line)]
    end = next((n for n, line in enumerate(lines, 1) if _END.fullmatch(line)), len(lines))
    for number in (number for number, _ in stating if number > end):
        raise InputError(f"{located(source, number)}: {_AFTER_END}")
    constraints = read_tree_constraints(stating, source, labels.features or None)
    if header.alphabet:
        note_vacuous(vacuous_on_trees(constraints, labels))
    return constraints


def grammar_files(model: Model[Any], path: Path) -> dict[Path, Iterable[str]]:
    if model.grammar is None and model.is_typed:
        lines = model.display(Bounds()).lines("text") or ()
    else:
        grammar = grammar_of(model, "be saved as .grammar; save it as .json, .att or .jeff")
        lines = grammar.display_of(Listing(tuple(grammar.constraints()))).lines("text")
    return {path: (line + "\n" for line in lines)}


class TypedConstraints:
    """A `.grammar` file, or just its lines of constraints, to be read with a sample's alphabet."""

    def __init__(self, path: str, encoding: str | None = None) -> None:
        self._lines = list(map(_with_plain_spaces, read_lines(path, encoding)))
        self._source = source_name(path)

    def schemas(self, header: ListedGrammar, features: FeatureTable) -> list[Schema]:
        """The file's own classes replace those of the feature table."""
        reader = _Reader()
        reader.header, reader.features = header, FeatureTable(features.values)
        reader.read(
            ("" if _SETTING.match(line.strip()) else line for line in self._lines), self._source
        )
        return self._checked(reader.schemas)

    def on_trees(self, header: Model[Any]) -> list[TreeConstraint]:
        """In the features of the header's labels."""
        lines = [line.strip() for line in self._lines]
        for number, line in enumerate(lines, 1):
            if line and not (states_a_constraint(line) or _NO_CONSTRAINT.match(line)):
                raise InputError(
                    f"{located(self._source, number)}: cannot read `{shortened(line)}`. "
                    "A constraint starts with * or `under`."
                )
        return self._checked(_tree_constraints(lines, self._source, header))

    @property
    def needs_features(self) -> bool:
        return any(needs_features(line.strip()) for line in self._lines)

    def _checked(self, found: list[Any]) -> list[Any]:
        if not found:
            raise InputError(f"{self._source}: there is no constraint in it, such as `*a b on []`.")
        if len(found) > MAX_TYPED_CONSTRAINTS:
            raise LimitExceeded(
                f"{self._source}: over the limit of {MAX_TYPED_CONSTRAINTS:,} constraints."
            )
        return list(dict.fromkeys(found))


class _Reader:
    def __init__(self) -> None:
        self.settings: dict[str, Any] = {}
        # The grammar without its constraints, once the settings are over.
        self.header: ListedGrammar | None = None
        self.tier: frozenset[str] | None = None
        self.schemas: list[Schema] = []
        self.features = FeatureTable({})
        self.defined: set[str] = set()
        self.ended = False
        # It takes the tiers and constraints, after `context: 2`.
        self.contexts: ContextLines | None = None

    def read(self, lines: Iterable[str], source: str, in_features: bool = False) -> None:
        # Bundles need no alphabet, since any label can be judged by its features.
        self._needs_alphabet = not in_features
        for number, line in enumerate(lines, 1):
            with errors_in(located(source, number)):
                self.take(line.strip())

    def take(self, line: str) -> None:
        if not line or line[0] == "#":
            return
        if self.ended:
            raise InputError(_AFTER_END)
        if self.contexts and self.contexts.wants(line):
            self.contexts.take(line, self._header(), self.features)
        elif line[0] == "*":
            self.schemas.append(read_schema(line[1:], self.tier, self._header(), self.features))
        elif setting := _SETTING.match(line):
            self._set(setting[1].lower().replace("-", "_"), setting[2])
        elif (tokens := read_tokens(line))[0].text.lower() == "tier":
            self.tier = read_tier(tokens[1:], self._header(), self.features)
        elif tokens[0].text.lower() == "class":
            self._define(tokens[1:])
        elif len(tokens) == 1 and tokens[0].text.lower() == "end":
            self._header()
            self.ended = True
        else:
            raise InputError(
                f"cannot read `{shortened(line)}`. A line is a setting (`items: words`), a tier "
                "(`tier {a b}`), a class (`class [+back] {o u}`), a constraint (`*a b`), a comment "
                "(`# …`) or `end`."
            )

    def _define(self, tokens: list[Token]) -> None:
        values = class_values(tokens[0], self._header()) if tokens else None
        if not values or len(values) > 1 or tokens[1:2] != [OPEN]:
            raise InputError("give one feature value and its symbols: `class [+back] {a o u}`.")
        if values[0] in self.defined:
            raise InputError(f"[{shortened(values[0])}] is defined twice. Remove one line.")
        self.defined.add(values[0])
        symbols = frozenset(read_tier(tokens[1:], self._header(), self.features))
        self.features.values.update(FeatureTable({values[0]: symbols}).values)

    def _set(self, name: str, text: str) -> None:
        if name == "incomplete":
            raise InputError(
                "this listing was cut short, so it would accept too much. List the model with "
                "--all and no filter or, to keep just these constraints, change this line to `end`."
            )
        known = ["items", "alphabet", "context", *(field.name for field in fields(Reading))]
        if name not in known:
            names = ", ".join(known).replace("_", "-")
            raise InputError(f"there is no setting `{name}`. The settings are: {names}.")
        if self.header is not None or name in self.settings:
            raise InputError(f"give `{name}` once, above the first tier.")
        values = token_symbols(read_tokens(text))
        if text.lstrip().startswith("#") or (name in ("alphabet", "edge") and lists_hash(text)):
            raise InputError(
                'a bare # starts a comment. If it is a symbol, write "#"; the edges need no '
                "symbol in the alphabet. If it is a comment, put it on a line of its own."
            )
        value = " ".join(values)
        if name == "alphabet":
            self.settings[name] = values
        elif name == "context":
            self.contexts = ContextLines(value)
        elif name == "items":
            if value.lower() not in ("words", "trees"):
                raise InputError("write `items: words` or `items: trees`.")
            self.settings[name] = value.lower()
        else:
            switch = _SWITCH_VALUES.get(value.lower(), value)
            self.settings[name] = switch if name in SWITCHES else value
            Reading.of({name: self.settings[name]})

    def _header(self) -> ListedGrammar:
        if self.header is None:
            if not self._needs_alphabet and self.settings.keys() & {"split_labels", "label"}:
                self.settings.setdefault("alphabet", [])
            if not {"items", "alphabet"} <= self.settings.keys():
                raise InputError(
                    "a grammar starts with `items: words` or `items: trees`, and `alphabet:` "
                    "followed by all of its symbols. Add them above this line."
                )
            kind, alphabet = self.settings.pop("items"), self.settings.pop("alphabet")
            self.header = ListedGrammar(alphabet, [], kind, Reading.of(self.settings))
        return self.header
