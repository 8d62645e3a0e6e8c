"""`subreg violations` and `subreg nonce`."""

from typing import Any

import typer

import subreg
from subreg.cli import console, options
from subreg.cli.options import option
from subreg.core.limits import DEFAULT_SAMPLE_SIZE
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
        "Each word violates just this constraint, typed or given by its number. With none, it "
        "violates no constraint.",
        "CONSTRAINT",
    ),
    allow: str | None = option(
        None, "Words may also violate the constraints with these numbers, such as 3,12.", "LIST"
    ),
    exclude: list[str] | None = option(
        None, "Leave out the words of this list too. May be repeated.", "DATA"
    ),
    seed: int = option(0, "Another seed gives other words."),
    json: bool = options.JSON,
) -> None:
    """Make up new words for an experiment, from a model of the learner weighted.

    Likely words are drawn more often, and training words never. Exits with 1 if it finds fewer than
    were asked for.

    Example: subreg nonce model.json -n 10 --violates 1
    """
    from subreg.report.word_lists import word_lines

    source, real = subreg.load(model), subreg.read(*exclude, **reading) if exclude else None
    allowed = options.number_list(allow, "allow") or ()
    words = subreg.nonce_words(
        source, n, template=template, violates=violates, allow=allowed, exclude=real, seed=seed
    )
    console.write_lines(map(json_line, words) if json else word_lines(words, source.reading))
    raise typer.Exit(int(len(words) < n))
