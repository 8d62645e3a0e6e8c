"""`subreg check`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import typer

import subreg
from subreg.cli import console, options
from subreg.core.errors import InputError
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted

_VIOLATIONS_IN_TEXT, _VIOLATIONS_IN_JSON = 3, 100


@options.reads_data()
def check(
    reading: dict[str, Any],
    model: str = options.MODEL,
    data: list[str] = options.DATA,
    rejected: bool = options.switch("--rejected", "Print only rejected items."),
    max_violations: int | None = options.option(
        None,
        f"How many violations to show for each item; by default {_VIOLATIONS_IN_TEXT}, "
        f"or {_VIOLATIONS_IN_JSON} with --json and for conllu.",
        min=0,
    ),
    format: str = options.formats(
        "text",
        "tsv",
        "csv",
        "conllu",
        help="text (default) or json; tsv or csv, for the rows of DATA with the verdict and score "
        "beside each; or conllu, for its sentences with each fault noted on its words.",
    ),
    weighted_acceptor: bool = options.WEIGHTED_ACCEPTOR,
) -> None:
    """Judge each word or tree by a model, and say why any is rejected.

    A model of weighted or alergia also gives each a score, and higher is better. The data is read
    as the model's training data was. Exits with 1 if anything is rejected.

    Example: subreg check model.json new.txt --rejected
    """
    from subreg.api.sheets import checked_rows, checked_sentences
    from subreg.core.reading import Reading
    from subreg.report.tableaux import SEPARATORS
    from subreg.report.verdicts import batch_text, verdict_text

    judge = subreg.load(model, weighted_acceptor=weighted_acceptor)
    sample, json = subreg.read(*data, **reading), format == "json"
    if max_violations is None:
        max_violations = _VIOLATIONS_IN_JSON if json or format == "conllu" else _VIOLATIONS_IN_TEXT
    tally: Counter[str] = Counter()

    if format in SEPARATORS:
        if len(data) > 1:
            raise InputError(Sentence("%s needs just one data file.", Option("format", format)))
        rows = checked_rows(judge, data[0], Reading.of(reading), format, max_violations)
        console.write_lines(_tallied(rows, tally, rejected))
    elif format == "conllu":
        for path in data:
            sentences = checked_sentences(judge, path, Reading.of(reading), max_violations)
            console.write_lines(_tallied(sentences, tally, rejected))
    else:
        for verdicts in judge.check_batches(sample, max_violations):
            refused = [verdict for verdict in verdicts.notable.values() if not verdict.accepted]
            tally["accepted"] += len(verdicts.batch.items) - len(refused)
            tally["rejected"] += len(refused)
            tally["unknown"] += sum(bool(verdict.unknown) for verdict in refused)
            if rejected:
                console.write_lines(verdict_text(verdict, json) for verdict in refused)
            else:
                console.write_lines([batch_text(verdicts, json)])
    total = tally["accepted"] + tally["rejected"]
    summary = (
        f"Accepted {tally['accepted']:,} of {counted(total, judge.kind[:-1])} "
        f"({tally['accepted'] / total:.1%})."
    )
    if tally["unknown"]:
        summary += f" Unknown symbols are in {tally['unknown']:,} of those rejected."
    if 2 * tally["unknown"] > total and judge.kind == "words":
        summary += " If the words were cut wrongly, see --segment, --column and --edge."
    console.say(summary)
    raise typer.Exit(1 if tally["rejected"] else 0)


def _tallied(rows: Iterable[tuple[Any, str]], tally: Counter[str], rejected: bool) -> Iterator[str]:
    for verdict, line in rows:
        if verdict:
            tally["accepted" if verdict.accepted else "rejected"] += 1
            tally["unknown"] += bool(verdict.unknown)
        if not (rejected and verdict and verdict.accepted):
            yield line
