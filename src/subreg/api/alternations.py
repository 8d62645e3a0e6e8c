"""Rewrite rules: learned from pairs or paradigms, opened, saved, compared, and put to use."""

import os
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from subreg.alternations.foma import foma_lines
from subreg.alternations.rule_set import RuleSet
from subreg.alternations.rules import BOUNDARIES, Form
from subreg.api.learning import open_features
from subreg.api.models import FileName
from subreg.automata.att_text import transducer_lines
from subreg.automata.functions import differing_input
from subreg.constraints.features import FeatureTable
from subreg.core.errors import InputError, checks_keywords
from subreg.core.limits import DEFAULT_MAX_STATES
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.reading import Reading
from subreg.core.symbols import json_line, shortened, spaced
from subreg.formats.inputs import guarding_inputs
from subreg.formats.models.att import symbol_table_lines
from subreg.formats.models.rule_files import read_rules, rule_file_lines
from subreg.formats.output import require_output, write_together
from subreg.formats.sheets.form_tables import FormSheet, ParadigmTable
from subreg.formats.sheets.ipa_features import IpaFeatures
from subreg.formats.sheets.rule_features import IPA, ipa_values, symbols_and_features
from subreg.formats.table import REWRITE_RULES
from subreg.formats.text import read_lines, source_name, suffix_of

if TYPE_CHECKING:
    from subreg.alternations.learning.pairs import LearnedRules
    from subreg.alternations.paradigms.tables import FilledRow, LearnedParadigms

RulesLike = RuleSet | FileName
# A file, or rows of cells. A cell is text, a list of symbols, or None for a gap.
Rows = FileName | Iterable[Sequence[str | Sequence[str] | None]]

_BUILT_IN_FEATURES = (IPA, "arpabet")


class RuleComparison(NamedTuple):
    """A word that two rule sets rewrite differently, and what each makes of it; or None."""

    word: Form | None = None
    first: Form | None = None
    second: Form | None = None

    @property
    def equivalent(self) -> bool:
        return self.word is None


@checks_keywords
@guarding_inputs()
def learn_rules(
    pairs: Rows,
    output: FileName | None = None,
    *,
    features: FileName | None = None,
    columns: str | Sequence[str | int] = (),
    **options: Any,
) -> "LearnedRules":
    """Find the shortest ordered rules that turn underlying forms into surface forms.

    `features` is a feature table, "ipa" or "arpabet". `output` gets the `.rules` file. `options`
    are those of `read`.

    >>> stems = ["rad", "lid", "mod", "sud", "kid", "bed", "pal", "dom", "dar", "tin"]
    >>> pairs = [(stem + "a", stem + "a") for stem in stems]
    >>> pairs += [(stem, stem[:2] + stem[2].replace("d", "t")) for stem in stems]
    >>> print(learn_rules(pairs).rules)
    d → t / _ #
    """
    from subreg.alternations.learning.pairs import learn_from_pairs
    from subreg.alternations.learning.plausibility import note_poor_fit, require_plausible
    from subreg.report.alternations import rule_remarks

    path = _rules_output(output)
    sheet, table = form_sheet(pairs, features, Reading.of(options))
    found = sheet.pairs(listed_columns(columns))
    blank = _without_rules(table, chain.from_iterable(pair[:2] for pair in found))
    require_plausible(found, blank, sheet.source)
    learned = learn_from_pairs(found, blank)
    note_poor_fit(learned, found, sheet.source)
    if path:
        _write({path: rule_file_lines(learned.rules, rule_remarks(learned.evidence))})
    return learned


@checks_keywords
@guarding_inputs()
def learn_paradigms(
    table: Rows,
    output: FileName | None = None,
    *,
    features: FileName | None = None,
    columns: str | Sequence[str | int] = (),
    **options: Any,
) -> "LearnedParadigms":
    """Find affixes, underlying stems and rules in a table of surface forms.

    The table has a row for each stem and a column for each cell of the paradigm. The other
    arguments are those of `learn_rules`.

    >>> table = [("rat", "rada"), ("lit", "lida"), ("pot", "pota"), ("mut", "muda")]
    >>> table += [("dom", "doma"), ("sel", "sela")]
    >>> ["".join(stem) for stem in learn_paradigms(table).stems]
    ['rad', 'lid', 'pot', 'mud', 'dom', 'sel']
    """
    from subreg.alternations.paradigms.tables import learn_from_paradigms
    from subreg.report.alternations import rule_remarks

    path = _rules_output(output)
    sheet, source = form_sheet(table, features, Reading.of(options))
    found = sheet.paradigms(listed_columns(columns))
    blank = _without_rules(source, filter(None, chain.from_iterable(found.forms)))
    learned = learn_from_paradigms(found.forms, found.names, found.lines, blank)
    if path:
        _write({path: rule_file_lines(learned.rules, rule_remarks(learned.evidence))})
    return learned


@checks_keywords
def fill_paradigms(
    rules: RulesLike, table: Rows, *, columns: str | Sequence[str | int] = (), **options: Any
) -> "list[FilledRow]":
    """For each row its `stem`, and its `forms` in the rules' columns, with the gaps predicted."""
    return filled_table(as_rules(rules), table, columns, Reading.of(options))[1]


def filled_table(
    rules: RuleSet, table: Rows, columns: str | Sequence[str | int], reading: Reading
) -> "tuple[ParadigmTable, list[FilledRow]]":
    from subreg.alternations.paradigms.tables import filled_rows

    if not rules.affixes:
        raise InputError(
            "these rules have no affixes, so they cannot fill a table. Learn them from paradigms, "
            "or add a line such as `column plural: _ + i` for each column."
        )
    names = [affixes.column for affixes in rules.affixes]
    found = _sheet(table, reading, rules.alphabet).paradigms_in(names, listed_columns(columns))
    return found, filled_rows(rules, found.forms)


def load_rules(path: FileName) -> RuleSet:
    """Open a `.rules` file."""
    name = os.fspath(path)
    if suffix_of(name) not in (*REWRITE_RULES.suffixes, ".txt", ""):
        raise InputError(f"{name}: rewrite rules are read from a .rules file, and this is none.")

    def open_table(table: str, alphabet: list[str]) -> tuple[list[str], FeatureTable]:
        is_built_in = table.lower() in _BUILT_IN_FEATURES
        source = open_features(table if is_built_in else str(Path(name).parent / table), None)
        return symbols_and_features(source, alphabet or source.names, with_unused=False)

    return read_rules(read_lines(name), source_name(name), open_table)


def as_rules(rules: RulesLike) -> RuleSet:
    if not isinstance(rules, RuleSet | str | os.PathLike):
        raise InputError(f"give a RuleSet or a .rules file; not {shortened(repr(rules))}.")
    return rules if isinstance(rules, RuleSet) else load_rules(rules)


@checks_keywords
@guarding_inputs()
def save_rules(rules: RulesLike, path: FileName, *, max_states: int = DEFAULT_MAX_STATES) -> None:
    """Write rules as `.rules`, as a `.foma` script, or as an `.att` transducer with its `.syms`."""
    rules, path = as_rules(rules), Path(path)
    if (format := path.suffix.lower()[1:]) not in ("rules", "foma", "att"):
        raise InputError(f"{path}: rules are saved as .rules, .foma or .att. Rename the file.")
    require_output(path)
    files = {path: exported_lines(rules, format, max_states)}
    if format == "att":
        files[path.with_suffix(".syms")] = symbol_table_lines(files[path])
    _write(files)


def exported_lines(rules: RuleSet, format: str, max_states: int) -> list[str]:
    if format == "att":
        return list(transducer_lines(rules.transducer(max_states)))
    return list(foma_lines(rules) if format == "foma" else rule_file_lines(rules))


@checks_keywords
def compare_rules(
    first: RulesLike, second: RulesLike, *, max_states: int = DEFAULT_MAX_STATES
) -> RuleComparison:
    """Whether two rule sets rewrite alike every word of the symbols that both know."""
    one, other = as_rules(first), as_rules(second)
    one, other = one.knowing(other.alphabet), other.knowing(one.alphabet)
    if not (shared := sorted(set(one.alphabet) & set(other.alphabet))):
        raise InputError("the two rule sets have no symbol in common. Spell them alike.")
    if apart := set(one.alphabet) ^ set(other.alphabet):
        listed = shortened(spaced(sorted(apart)))
        notes.warning("Words with %s are not compared, since only one side knows them.", listed)
    machines = one.transducer(max_states), other.transducer(max_states)
    word = differing_input(*machines, [*shared, *BOUNDARIES], max_states)
    return (
        RuleComparison()
        if word is None
        else RuleComparison(word, one.apply(word), other.apply(word))
    )


def _rules_output(output: FileName | None) -> Path | None:
    if output is None:
        return None
    if (path := Path(output)).suffix.lower() not in REWRITE_RULES.suffixes:
        raise InputError(f"{path}: the name of a file of rewrite rules ends in .rules. Rename it.")
    require_output(path)
    return path


def _write(files: dict[Path, Any]) -> None:
    write_together({path: [line + "\n" for line in lines] for path, lines in files.items()})


def listed_columns(columns: str | Sequence[str | int]) -> list[str]:
    names = columns.split(",") if isinstance(columns, str) else map(str, columns)
    return [name.strip() for name in names if name.strip()]


def form_sheet(rows: Rows, features: FileName | None, reading: Reading) -> tuple[FormSheet, Any]:
    """With the feature table, whose symbols show where forms are to be cut."""
    table = None if features is None else open_features(os.fspath(features), reading.encoding)
    return _sheet(rows, reading, table.names if table else ()), table


def _sheet(rows: Rows, reading: Reading, symbols: Iterable[str]) -> FormSheet:
    for name in reading.options().keys() - FormSheet.OPTIONS:
        raise InputError(Sentence("%s does not apply to a sheet of forms.", Option(name)))
    if isinstance(rows, str | os.PathLike):
        name = os.fspath(rows)
        lines = read_lines(name, reading.encoding, reading.sheet)
        return FormSheet(lines, suffix_of(name), source_name(name), reading, symbols)
    texts = []
    for row in rows:
        if isinstance(row, str):
            raise InputError(
                f"give a file, or rows that are lists of forms; not {shortened(row)!r}."
            )
        cells = (
            cell if isinstance(cell, str) else json_line(list(cell)) if cell else "" for cell in row
        )
        texts.append("\t".join(cells))
    return FormSheet(texts, ".tsv", "the rows", reading.over(Reading(separator="tab")), symbols)


def _without_rules(table: Any, forms: Iterable[Form]) -> RuleSet:
    """The symbols of the forms and of the table, with their features."""
    alphabet, features = symbols_and_features(table, set().union(*forms), with_unused=True)
    is_ipa = isinstance(table, IpaFeatures)
    return RuleSet(alphabet, features, values_of_new=ipa_values if is_ipa else None)
