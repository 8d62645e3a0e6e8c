"""Learned rewrite rules, with their evidence, as text, JSON and tables."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap
from typing import TYPE_CHECKING, Any

from subreg.core.displays import Table
from subreg.core.symbols import counted, json_line, printable
from subreg.report.derivations import form_text
from subreg.report.listings import lines_in
from subreg.report.tableaux import sheet_line

if TYPE_CHECKING:
    from subreg.alternations.learning.evidence import Evidence, Miss
    from subreg.alternations.learning.pairs import LearnedRules
    from subreg.alternations.paradigms.tables import FilledRow, LearnedParadigms
    from subreg.alternations.rule_set import RuleSet
    from subreg.formats.sheets.form_tables import ParadigmTable

_LISTED_EXCEPTIONS, _LINE_LENGTH = 10, 88


def rule_remarks(evidence: "Evidence") -> list[str]:
    """For each rule, how often it applies and fails."""
    return [
        f"applies in {applies:,} of {counted(evidence.pairs, 'word')}, with "
        + counted(len(evidence.exceptions_to(number)), "exception")
        for number, applies in enumerate(evidence.applies, 1)
    ]


def rules_lines(rules: "RuleSet", evidence: "Evidence") -> Iterator[str]:
    yield "Rules, in order:" if rules.rules else "No rule is worth its length."
    for number, (text, remark) in enumerate(
        zip(rules.texts, rule_remarks(evidence), strict=True), 1
    ):
        yield printable(f"  {number}. {text}")
        yield f"     {remark}"
    if len(rules.rules) > 1:
        yield "The data forces these orders:" if evidence.orderings else "The data forces no order."
    for order in evidence.orderings:
        kind = f" ({order.interaction})" if order.interaction else ""
        underlying, surface, wrong = map(form_text, (*order.example[:2], order.otherwise))
        yield (
            f"  {order.earlier} before {order.later}{kind}, by {counted(order.pairs, 'word')}: "
            f"/{underlying}/ is [{surface}], not *[{wrong}]"
        )
    misses = evidence.exceptions
    yield f"Right: {evidence.pairs - len(misses):,} of {counted(evidence.pairs, 'word')}."
    for miss in misses[:_LISTED_EXCEPTIONS]:
        underlying, surface, output = map(form_text, (*miss.pair[:2], miss.output))
        against = f", against rule {' or '.join(map(str, miss.rules))}" if miss.rules else ""
        yield f"  line {miss.pair.line}: /{underlying}/ is [{surface}], not *[{output}]{against}"
    if len(misses) > _LISTED_EXCEPTIONS:
        yield f"  … and {len(misses) - _LISTED_EXCEPTIONS:,} more, which --json lists."


def learned_lines(learned: "LearnedRules") -> Iterator[str]:
    yield from rules_lines(learned.rules, learned.evidence)
    if (held := learned.held_out).pairs:
        share = held.right / held.pairs
        yield f"Right when held out: {held.right:,} of {held.pairs:,} ({share:.1%})."


def paradigms_lines(learned: "LearnedParadigms") -> Iterator[str]:
    yield "Affixes, with _ for the stem:"
    for affixes in learned.rules.affixes:
        yield f"  {printable(affixes.column)}: {form_text(affixes.around(('_',)))}"
    stems = ", ".join(form_text(stem) for stem in learned.stems if stem)
    yield "Stems, by row:"
    yield from wrap(stems, _LINE_LENGTH, initial_indent="  ", subsequent_indent="  ")
    yield from rules_lines(learned.rules, learned.evidence)


def paradigms_json(learned: "LearnedParadigms") -> dict[str, Any]:
    columns, prefixes, suffixes = zip(*learned.rules.affixes, strict=True)
    lexicon = {
        "columns": columns,
        "stems": learned.stems,
        "prefixes": prefixes,
        "suffixes": suffixes,
    }
    return lexicon | rules_json(learned.rules, learned.evidence)


def filled_lines(table: "ParadigmTable", rows: Sequence["FilledRow"]) -> Iterator[str]:
    """With the table's separator. The new forms are spaced if the given ones are."""
    format = "csv" if table.separator == "," else "tsv"
    typed = [cells[place] for cells in table.cells for place in table.places]
    is_spaced = 2 * sum(" " in text for text in typed) > sum(map(bool, typed))
    if table.header:
        yield sheet_line(table.header, format)
    for cells, given, row in zip(table.cells, table.forms, rows, strict=True):
        filled = {
            place: " ".join(form) if is_spaced else form_text(form)
            for place, old, form in zip(table.places, given, row.forms, strict=True)
            if old is None and form is not None
        }
        yield sheet_line((filled.get(place, text) for place, text in enumerate(cells)), format)


def filled_json(row: "FilledRow", names: Sequence[str], line: int) -> dict[str, Any]:
    return {"line": line, "columns": names} | row._asdict()


def rules_json(rules: "RuleSet", evidence: "Evidence") -> dict[str, Any]:
    listed = zip(rules.texts, evidence.applies, strict=True)
    return {
        "rules": [
            {"rule": text, "applies": applies, "exceptions": len(evidence.exceptions_to(number))}
            for number, (text, applies) in enumerate(listed, 1)
        ],
        "orderings": [
            order._asdict() | {"example": order.example._asdict()} for order in evidence.orderings
        ],
        "words": evidence.pairs,
        "accuracy": 1 - len(evidence.exceptions) / evidence.pairs,
        "exceptions": list(map(_miss_json, evidence.exceptions)),
    }


def learned_json(learned: "LearnedRules") -> dict[str, Any]:
    held = learned.held_out
    accuracy = held.right / held.pairs if held.pairs else None
    held_out = {"held_out": held._asdict() | {"accuracy": accuracy}}
    return rules_json(learned.rules, learned.evidence) | held_out


def learned_listing(learned: Any, format: str, paradigms: bool) -> Iterable[str]:
    if format == "text":
        return paradigms_lines(learned) if paradigms else learned_lines(learned)
    if format == "json":
        return [json_line(paradigms_json(learned) if paradigms else learned_json(learned))]
    return lines_in(rules_table(learned.rules, learned.evidence), format)


def rules_table(rules: "RuleSet", evidence: "Evidence") -> Table:
    rows = [
        [number, *rule.values()]
        for number, rule in enumerate(rules_json(rules, evidence)["rules"], 1)
    ]
    orders = ", ".join(f"{order.earlier} before {order.later}" for order in evidence.orderings)
    notes = [f"Of {counted(evidence.pairs, 'word')}, {len(evidence.exceptions):,} come out wrong."]
    notes += [f"The data forces {orders}."] if orders else []
    return Table("Rules", ["", "Rule", "Applies", "Exceptions"], rows, notes)


def _miss_json(miss: "Miss") -> dict[str, Any]:
    return miss.pair._asdict() | {"output": miss.output, "rules": miss.rules}
