"""Derivations: what each rule makes of a word, as text, JSON, tables and a page."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from subreg.alternations.rule_set import Derivation, RuleSet
from subreg.core.displays import Table
from subreg.core.symbols import counted, printable, spaced, spreadsheet_text
from subreg.core.text.spelling import is_long

# A table of derivations has so many words side by side, and a page so many words.
_WORDS_IN_A_TABLE, _WORDS_ON_A_PAGE = 4, 1_000
_NOT_APPLIED = "—"

_is_long = lru_cache(None)(is_long)


def form_text(form: Sequence[str]) -> str:
    """With spaces only if some symbol has several letters."""
    text = "".join(form)
    if len(text) > len(form) and any(map(_is_long, form)):
        text = " ".join(form)
    return printable(text) or "∅"


def derivation_text(derivation: Derivation, rules: RuleSet) -> str:
    underlying = f"/{form_text(derivation.input)}/"
    if derivation.output is None:
        return f"{underlying} has symbols that the rules lack: {spaced(derivation.unknown)}"
    lines = [f"{underlying} → [{form_text(derivation.output)}]"]
    for number, form in derivation.steps:
        lines.append(f"  {form_text(form)}  by {number}. {printable(_label(rules, number))}")
    return "\n".join(lines)


def derivation_row(derivation: Derivation) -> str:
    """For a sheet. A word with unknown symbols has an empty cell."""
    forms = (
        "" if form is None else form_text(form) for form in (derivation.input, derivation.output)
    )
    return "\t".join(map(spreadsheet_text, forms))


def derivation_json(derivation: Derivation, rules: RuleSet) -> dict[str, Any]:
    steps = [
        {"number": number, "rule": rules.texts[number - 1], "form": form}
        for number, form in derivation.steps
    ]
    found = {"input": derivation.input, "output": derivation.output, "steps": steps}
    return found | {"unknown": derivation.unknown} if derivation.unknown else found


def derivation_tables(derivations: Iterable[Derivation], rules: RuleSet) -> Iterator[Table]:
    """As in a textbook: a column for each word, and a row for each rule."""
    stream = iter(derivations)
    while words := list(islice(stream, _WORDS_IN_A_TABLE)):
        results = [{number: form_text(form) for number, form in word.steps} for word in words]
        rows = [
            [f"{number}. {_label(rules, number)}", *(r.get(number, _NOT_APPLIED) for r in results)]
            for number in range(1, len(rules.rules) + 1)
        ]
        outputs = ("?" if w.output is None else f"[{form_text(w.output)}]" for w in words)
        unknown = sorted({symbol for word in words for symbol in word.unknown})
        yield Table(
            "Derivations",
            ["Underlying", *(f"/{form_text(word.input)}/" for word in words)],
            [*rows, ["Surface", *outputs]],
            [f"The rules lack the symbols {spaced(unknown)}."] if unknown else [],
        )


def derivations_page(derivations: Iterable[Derivation], rules: RuleSet, title: str) -> str:
    from subreg.report.pages.rendering import render

    stream = iter(derivations)
    shown = list(islice(stream, _WORDS_ON_A_PAGE))
    total = len(shown) + sum(1 for _ in stream)
    return render(
        "derivations.html",
        title=title,
        subtitle=f"Derivations by {counted(len(rules.rules), 'ordered rule')}",
        facts={"rules": len(rules.rules), "words": f"{total:,}"},
        rules=list(zip(rules.rules, rules.texts, strict=True)),
        tables=list(derivation_tables(shown, rules)),
        shown=len(shown),
        total=total,
    )


def _label(rules: RuleSet, number: int) -> str:
    return rules.rules[number - 1].name or rules.texts[number - 1]
