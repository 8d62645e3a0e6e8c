"""The `.rules` format, as it is saved or typed. See `docs/reference/rewrite-rules.md`."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from subreg.alternations.notation import RuleReader, affixes_text
from subreg.alternations.rule_set import RuleSet
from subreg.alternations.rules import BOUNDARIES, SYLLABLE_BOUNDARY
from subreg.constraints.features import FeatureTable
from subreg.constraints.lines import Line, read_constraints
from subreg.constraints.parser import Parser
from subreg.constraints.scope import Scope
from subreg.core.errors import InputError, LimitExceeded, errors_in, located
from subreg.core.limits import MAX_REWRITE_RULES
from subreg.core.symbols import braced, json_line, quoted, shortened, spaced
from subreg.formats.sheets.rule_features import IPA, ipa_values

_SETTINGS = ("alphabet", "features", "new-symbols", "keep")
_SETTING = re.compile(rf"({'|'.join(_SETTINGS)})\s*:(.*)", re.IGNORECASE)
_CLASS = re.compile(r"class\s*\[[^\]]*\]\s*\{", re.IGNORECASE)
_COLUMN = re.compile(r'column\s+("(?:[^"\\]|\\.)*+"|[^:]*?)\s*:(?!.*(?:→|->))(.*)', re.IGNORECASE)
_NONE = "none"

# From the name of a table and some symbols, if any: the symbols and their features.
TableOpener = Callable[[str, list[str]], tuple[list[str], FeatureTable]]


class _Lines(NamedTuple):
    settings: dict[str, Line]
    classes: list[Line]
    columns: list[Line]
    rules: list[Line]


def read_rules(lines: Iterable[str], source: str, open_table: TableOpener) -> RuleSet:
    parts = _sorted_lines(lines, source)
    settings = {}
    for name, (number, text) in parts.settings.items():
        with errors_in(located(source, number)):
            settings[name] = _setting(name, text)
    alphabet, table = settings.get("alphabet", []), FeatureTable({})
    if "features" in settings:
        with errors_in(located(source, parts.settings["features"].number)):
            alphabet, table = open_table(settings["features"][0], alphabet)
    if not alphabet:
        raise InputError(
            f"{source}: the rules have no symbols, so the file may have been cut short. Add a "
            "line `alphabet:` with all of them, or `features:` with the name of a feature table."
        )
    scope = Scope(alphabet, table=table)
    read_constraints(parts.classes, scope, source)
    with errors_in(source):
        blank = RuleSet(
            alphabet, scope.table, kept=settings.get("keep", [SYLLABLE_BOUNDARY]),
            values_of_new=ipa_values if "new-symbols" in settings else None,
        )  # fmt: skip
    reader, rules, affixes = RuleReader(blank.inventory), [], {}
    for number, text in parts.rules:
        with errors_in(located(source, number)):
            rules.append(reader.rule(text))
    for number, text in parts.columns:
        with errors_in(located(source, number)):
            name, around = _COLUMN.findall(text)[0]
            if (name := " ".join(Parser(name, (), "words").symbols())) in affixes:
                raise InputError(f"the column `{shortened(name)}` comes twice. Remove one line.")
            affixes[name] = reader.affixes(name, around)
    return blank.with_rules(rules, affixes=affixes.values())


def rule_file_lines(rules: RuleSet, remarks: Iterable[str] = ()) -> Iterator[str]:
    """`remarks` has one for each rule. The alphabet is last, so a file cut short is refused."""
    yield "# The rules apply in this order. A line that begins with # is a comment."
    remarks = iter(remarks)
    for rule, text in zip(rules.rules, rules.texts, strict=True):
        yield ""
        if remark := next(remarks, ""):
            yield f"# {remark}"
        yield f"{rule.name}: {text}" if rule.name else text
    yield ""
    for affixes in rules.affixes:
        name = json_line(affixes.column) if ":" in affixes.column else quoted(affixes.column)
        yield f"column {name}: {affixes_text(affixes)}"
    if rules.affixes:
        yield ""
    if rules.kept != (SYLLABLE_BOUNDARY,):
        yield f"keep: {spaced(rules.kept) or _NONE}"
    if rules.values_of_new:
        yield f"new-symbols: {IPA}"
    for value, members in rules.features.values.items():
        yield f"class [{value}] {braced(members)}"
    yield f"alphabet: {spaced(rules.alphabet)}"


def _sorted_lines(lines: Iterable[str], source: str) -> _Lines:
    parts = _Lines({}, [], [], [])
    for number, text in enumerate(lines, 1):
        if not (text := text.strip()) or text[0] == "#":
            continue
        if setting := _SETTING.match(text):
            if (name := setting[1].lower()) in parts.settings:
                raise InputError(f"{located(source, number)}: give `{name}` once.")
            parts.settings[name] = Line(number, setting[2].strip())
        elif _CLASS.match(text):
            parts.classes.append(Line(number, text))
        elif _COLUMN.match(text):
            parts.columns.append(Line(number, text))
        elif "→" in text or "->" in text:
            parts.rules.append(Line(number, text))
        else:
            raise InputError(
                f"{located(source, number)}: cannot read `{shortened(text)}`. A line is a rule "
                "(`d → t / _ #`), a class (`class [+back] {o u}`), a column (`column plural: _ + "
                f"i`), a comment (`# …`), or a setting: {', '.join(_SETTINGS)}."
            )
    if len(parts.rules) > MAX_REWRITE_RULES:
        raise LimitExceeded(f"{source}: over the limit of {MAX_REWRITE_RULES} rules.")
    return parts


def _setting(name: str, text: str) -> list[str]:
    if name == "features" and text:
        return [text.strip('"')]
    parser = Parser(text, (), "words")
    values = parser.symbols()
    if not values or parser.lists_hash():
        raise InputError(f"`{name}:` needs a value, and a comment needs a line of its own.")
    if name == "new-symbols" and text.lower() != IPA:
        raise InputError(f"write `new-symbols: {IPA}`, or leave the line out.")
    if name == "keep" and text.lower() == _NONE:
        return []
    if name == "keep" and not set(values) <= set(BOUNDARIES):
        raise InputError(f"`keep:` takes the boundaries {spaced(BOUNDARIES)} or the word {_NONE}.")
    return values
