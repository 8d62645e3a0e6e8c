"""`subreg alternations` and its commands."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

import subreg
from subreg.cli import console, options
from subreg.cli.options import argument, option
from subreg.core.errors import InputError
from subreg.core.symbols import counted, json_line, shortened, spaced

if TYPE_CHECKING:
    from subreg.alternations.rule_set import Derivation, RuleSet

alternations = typer.Typer(
    no_args_is_help=True,
    help="Learn and apply ordered rewrite rules, which turn underlying forms into surface forms.",
)

_RULES = argument(..., "A .rules file.", "RULES")
_OF_SHEETS = ("encoding", "segment", "separator", "sheet", "header", "edge")


@alternations.command()
@options.reads_data(*_OF_SHEETS)
def learn(
    reading: dict[str, Any],
    data: str = argument(
        ...,
        "A sheet of underlying and surface forms, or of paradigms; - is standard input.",
        "DATA",
    ),
    features: str | None = option(
        None, "A feature table, or ipa or arpabet. Without one, rules list their symbols.", "TABLE"
    ),
    paradigms: bool = options.switch(
        "--paradigms",
        "The data is a table of surface forms, with a row for each stem. Find its affixes and its "
        "underlying stems too.",
    ),
    columns: str = option(
        "", "The columns to use, by number or header; for pairs, the underlying one first.", "A,B"
    ),
    output: Path | None = options.output(None, "Save the rules as .rules."),
    format: str = options.formats(
        "text", "tsv", "latex", help="text (default), json, tsv or latex."
    ),
) -> None:
    """Find the shortest ordered rules that turn underlying forms into surface forms.

    Example: subreg alternations learn pairs.tsv --features ipa -o polish.rules
    """
    from subreg.api import alternations as api
    from subreg.report.alternations import learned_listing

    learner: Any = api.learn_paradigms if paradigms else api.learn_rules
    learned = learner(data, output, features=features, columns=columns, **reading)
    console.write_lines(learned_listing(learned, format, paradigms))
    if output:
        console.say(f"Saved to {output}, which you can edit; `subreg alternations apply` takes it.")
    else:
        console.say("Nothing was saved. To keep the rules, add -o FILE.rules.")


@alternations.command()
@options.reads_data(*_OF_SHEETS, "column")
def apply(
    reading: dict[str, Any],
    rules: str = _RULES,
    words: list[str] = argument(
        ..., "Lists of underlying forms, - for standard input, or the forms themselves.", "WORDS..."
    ),
    output: Path | None = options.output(None, "Instead, save the derivations as an .html page."),
    format: str = options.formats(
        "text", "tsv", "latex", help="text (default), json, latex, or tsv, which has no steps."
    ),
) -> None:
    """Rewrite underlying forms, and show each derivation step by step.

    Exits with 1 if a word has a symbol that the rules lack.

    Example: subreg alternations apply polish.rules bɔb klub+ɨ
    """
    from subreg.api import alternations as api
    from subreg.formats.output import require_output, write_atomically
    from subreg.report.derivations import derivations_page

    if output and output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: a page's name ends in .html. For a sheet, use --format tsv.")
    if output:
        require_output(output)
    rule_set = api.load_rules(rules)
    forms = chain.from_iterable(_forms(text, rule_set, reading) for text in words)
    unknown, unnamed = Counter[tuple[str, ...]](), set[str]()

    def watched() -> Iterator["Derivation"]:
        for derivation in rule_set.derive(forms, steps=format != "tsv" or bool(output)):
            if derivation.output is None:
                unknown[derivation.unknown] += 1
            elif not rule_set.known.symbols.issuperset(derivation.output):
                unnamed.update(
                    set(derivation.output) - rule_set.known.symbols - {*derivation.input}
                )
            yield derivation

    if output:
        write_atomically(output, [derivations_page(watched(), rule_set, Path(rules).name)])
    else:
        console.write_lines(_derivation_lines(watched(), rule_set, format))
    if unnamed:
        console.say(
            f"The rules made {shortened(' '.join(sorted(unnamed)))}, for which the alphabet has no "
            "symbol. Add one, or a rule that goes on."
        )
    if unknown:
        console.say(
            f"No output for {counted(unknown.total(), 'word')}, since the rules lack "
            f"{shortened(spaced(sorted(set().union(*unknown))))}. Add such symbols to their "
            "alphabet and classes."
        )
    raise typer.Exit(1 if unknown else 0)


def _forms(text: str, rules: "RuleSet", reading: dict[str, Any]) -> Iterable[Sequence[str]]:
    from subreg.formats.table import SAMPLE_SUFFIXES
    from subreg.formats.text import STDIN, suffix_of

    is_path = text == STDIN or suffix_of(text) in SAMPLE_SUFFIXES or "/" in text.strip("/")
    if not (is_path or os.path.isfile(text)):
        return [text.strip("/")]
    return (tuple(item.symbols) for item in subreg.read(text, **reading).knowing(rules.known))


def _derivation_lines(
    found: Iterable["Derivation"], rules: "RuleSet", format: str
) -> Iterable[str]:
    from subreg.report import derivations as report
    from subreg.report.latex import latex_lines

    if format == "json":
        return (json_line(report.derivation_json(each, rules)) for each in found)
    if format == "latex":
        tables = report.derivation_tables(found, rules)
        return (line for table in tables for line in (*latex_lines(table), r"\par\medskip"))
    if format == "tsv":
        return chain(["underlying\tsurface"], map(report.derivation_row, found))
    return (report.derivation_text(each, rules) for each in found)


@alternations.command()
@options.reads_data(*_OF_SHEETS)
def fill(
    reading: dict[str, Any],
    rules: str = argument(..., "A .rules file that has the affixes of each column.", "RULES"),
    table: str = argument(..., "Paradigms with empty cells; - is standard input.", "TABLE"),
    columns: str = option(
        "", "The columns that are those of the rules, by number or header.", "A,B"
    ),
    json: bool = options.JSON,
) -> None:
    """Print a table of paradigms with its gaps filled.

    A row may be new, and needs only one form. Exits with 1 if a row cannot be filled.

    Example: subreg alternations fill polish.rules nouns.tsv
    """
    from subreg.api import alternations as api
    from subreg.core.reading import Reading
    from subreg.formats.text import note_lines
    from subreg.report.alternations import filled_json, filled_lines

    given, rows = api.filled_table(api.load_rules(rules), table, columns, Reading.of(reading))
    numbered = list(zip(given.lines, rows, strict=True))
    if json:
        console.write_lines(
            json_line(filled_json(row, given.names, line)) for line, row in numbered
        )
    else:
        console.write_lines(filled_lines(given, rows))
    irregular = [line for line, row in numbered if row.stem and not row.fits]
    unfilled = [line for line, row in numbered if None in row.forms]
    note_lines(given.source, "the rules do not fit the given forms of %s", "row", irregular)
    note_lines(
        given.source, "for want of a form in known symbols, left gaps in %s", "row", unfilled
    )
    raise typer.Exit(1 if unfilled else 0)


@alternations.command()
def constraints(rules: str = _RULES, json: bool = options.JSON) -> None:
    """Print the surface constraints that the rules enforce: a ban on what each rule mends.

    `subreg learn --learner weighted --constraints FILE` weighs them in a list of words.

    Example: subreg alternations constraints polish.rules
    """
    from subreg.alternations.surface import constraint_lines
    from subreg.api import alternations as api

    lines = list(constraint_lines(api.load_rules(rules)))
    bans = [line for line in lines if not line.startswith("#")]
    console.write_lines([json_line({"constraints": bans})] if json else lines)


@alternations.command()
def transducer(
    rules: str = _RULES,
    output: Path | None = options.output(
        None, "Save it as .foma; or as .att, with its table of symbols beside it as .syms."
    ),
    format: str = options.formats(
        "att", "foma", default="att", help="att (default), foma, or json, which has both."
    ),
    max_states: int = options.MAX_STATES,
) -> None:
    """Print rules as one transducer in the AT&T format, or as a script for foma.

    Example: subreg alternations transducer polish.rules -o polish.foma
    """
    from subreg.api import alternations as api

    rule_set = api.load_rules(rules)
    if output:
        api.save_rules(rule_set, output, max_states=max_states)
    elif format == "json":
        texts = {
            f: "\n".join(api.exported_lines(rule_set, f, max_states)) + "\n"
            for f in ("att", "foma")
        }
        console.write_lines([json_line(texts)])
    else:
        console.write_lines(api.exported_lines(rule_set, format, max_states))
