"""`subreg violations` and `subreg nonce`."""

from typing import Any

import typer

import subreg
from subreg.cli import console, options
from subreg.cli.options import option
from subreg.core.errors import InputError
from subreg.core.limits import DEFAULT_SAMPLE_SIZE
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import json_line


@options.reads_data()
def violations(
    reading: dict[str, Any],
    model: str = options.MODEL,
    data: list[str] = options.DATA,
    format: str = options.formats(
        "tsv",
        "csv",
        "otsoft",
        default="tsv",
        help="tsv (default), csv or json; or otsoft, which programs for maximum entropy grammars "
        "read.",
    ),
) -> None:
    """Print a table of how often each item violates each of a grammar's constraints.

    Example: subreg violations model.json words.txt --format csv
    """
    from subreg.report.tableaux import tableau_lines

    found = subreg.violation_matrix(model, subreg.read(*data, **reading))
    console.write_lines(tableau_lines(found, format))


@options.reads_data()
def nonce(
    reading: dict[str, Any],
    model: str = options.argument(..., "A .json model of the weighted learner.", "MODEL"),
    n: int = option(DEFAULT_SAMPLE_SIZE, "How many words.", "N", "-n"),
    template: str | None = option(
        None,
        "The shape of each word, such as CVCV or '[-syl] {a o} t'. C, V and [-syl] need a model "
        "with features.",
        "TEXT",
    ),
    violates: str | None = option(
        None,
        "Each word violates this constraint, typed or given by its number, and if possible no "
        "other finding or ban. With none, it violates no finding or ban.",
        "CONSTRAINT",
    ),
    allow: str | None = option(
        None, "Words may also violate the constraints with these numbers, such as 3,12.", "LIST"
    ),
    exclude: list[str] | None = option(
        None, "Leave out the words of this list too. May be repeated.", "DATA"
    ),
    pairs: bool = options.switch(
        "--pairs",
        "Print a sheet, with a control for each word: one that differs in one symbol, does not "
        "violate the constraint, and has about the same local score.",
    ),
    seed: int = option(0, "Another seed gives other words."),
    format: str = options.formats(
        "text",
        "tsv",
        "csv",
        help="text (default) or json. With --pairs, tsv (default), csv or json.",
    ),
) -> None:
    """Make up new words for an experiment, from a model of the learner weighted.

    Likely words are drawn more often, and training words never. Exits with 1 if it finds fewer than
    were asked for.

    Example: subreg nonce model.json -n 10 --violates 1

    Example: subreg nonce model.json -n 10 --violates 1 --pairs --format csv
    """
    from subreg.report.nonce_pairs import match_text, pair_lines
    from subreg.report.word_lists import word_lines

    if format not in ("text", "json") and not pairs:
        raise InputError(Sentence("%s needs %s.", Option("format", format), Option("pairs", True)))
    source, real = subreg.load(model), subreg.read(*exclude, **reading) if exclude else None
    allowed = options.number_list(allow, "allow") or ()
    asked = {"template": template, "violates": violates, "allow": allowed, "exclude": real}
    if pairs:
        rows = subreg.nonce_words(source, n, pairs=True, seed=seed, **asked)
        console.write_lines(pair_lines(rows, source, "tsv" if format == "text" else format))
        if rows:
            console.say(match_text(rows))
        raise typer.Exit(int(len(rows) < n))
    words = subreg.nonce_words(source, n, seed=seed, **asked)
    json = format == "json"
    console.write_lines(map(json_line, words) if json else word_lines(words, source.reading))
    raise typer.Exit(int(len(words) < n))
