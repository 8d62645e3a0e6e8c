"""`subreg compare`."""

import math
from typing import Any

import typer

import subreg
from subreg.cli import console, options
from subreg.core.symbols import json_line, word_text
from subreg.formats.table import REWRITE_RULES
from subreg.formats.text import suffix_of

_DIRECTIONS = {
    "divergence": "from the first to the second",
    "reverse_divergence": "from the second to the first",
}


def compare(
    first: str = options.MODEL,
    second: str = options.MODEL,
    constraints: bool = options.switch(
        "--constraints", "Instead, list the constraints that the two share, and those of only one."
    ),
    json: bool = options.JSON,
    max_states: int = options.MAX_STATES,
    weighted_acceptor: bool = options.WEIGHTED_ACCEPTOR,
) -> None:
    """Decide whether two models accept the same words or trees.

    If they differ, it gives for each model a smallest item that only that one accepts, and exits
    with 1. If one is a probabilistic automaton and the other gives probabilities too, it adds the
    divergence, which says in bits how far apart their probabilities are.

    Two .rules files are equivalent if they rewrite every word alike. If they do not, it gives a
    word and both results.

    Example: subreg compare model.json stress:latin
    """
    if not constraints and {suffix_of(first), suffix_of(second)} == set(REWRITE_RULES.suffixes):
        _compare_rules(first, second, json, max_states)
    models = [subreg.load(name, weighted_acceptor=weighted_acceptor) for name in (first, second)]
    if constraints:
        from subreg.report.tableaux import match_lines

        pairs = subreg.compare_constraints(*models)
        console.write_lines((json_line(m._asdict()) for m in pairs) if json else match_lines(pairs))
        raise typer.Exit(1 if any(pair.differs for pair in pairs) else 0)
    comparison = subreg.compare(*models, max_states=max_states)
    sides, lines = comparison._asdict(), ["Equivalent."]
    divergences = {
        name: subreg.divergence(source, other, max_states=max_states)
        for name, (source, other) in zip(_DIRECTIONS, (models, models[::-1]), strict=True)
        if isinstance(source, subreg.ProbabilisticAutomaton) and other.probabilistic
    }
    if json:
        # A word is a list of symbols, and a tree is in brackets.
        plain = {s: str(v) if isinstance(v, subreg.Tree) else v for s, v in sides.items()}
        for name, found in divergences.items():
            # JSON has no infinity.
            plain[name] = found._asdict() | ({"bits": None} if math.isinf(found.bits) else {})
        lines = [json_line({"equivalent": comparison.equivalent} | plain)]
    elif not comparison.equivalent:
        only = zip(("first", "second"), map(_text, comparison), strict=True)
        lines = ["Different.", *(f"Only the {side} accepts: {text}" for side, text in only)]
    for name, found in () if json else divergences.items():
        lines.append(f"Divergence {_DIRECTIONS[name]}: {_divergence_text(found)}")
    console.write_lines(lines)
    raise typer.Exit(0 if comparison.equivalent else 1)


def _compare_rules(first: str, second: str, json: bool, max_states: int) -> None:
    found = subreg.compare_rules(first, second, max_states=max_states)
    lines = ["Equivalent."]
    if json:
        lines = [json_line({"equivalent": found.equivalent} | found._asdict())]
    elif not found.equivalent:
        names = ("Word", "The first gives", "The second gives")
        lines = ["Different.", *map("{}: {}".format, names, map(_text, found))]
    console.write_lines(lines)
    raise typer.Exit(0 if found.equivalent else 1)


def _divergence_text(found: Any) -> str:
    if math.isinf(found.bits):
        return "infinite, since a word has no chance"
    how = "exact" if found.standard_error is None else f"standard error {found.standard_error:.2g}"
    return f"{found.bits:.4g} bits a word ({how}), over an entropy of {found.entropy:.4g}"


def _text(item: Any) -> str:
    if isinstance(item, tuple):
        return word_text(item) if item else "the empty word"
    return "nothing" if item is None else str(item)
