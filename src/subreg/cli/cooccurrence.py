"""`subreg cooccurrence`."""

from pathlib import Path
from typing import Any

import subreg
from subreg.cli import console, options
from subreg.cli.options import option
from subreg.core.symbols import json_line


@options.reads_data()
def cooccurrence(
    reading: dict[str, Any],
    data: list[str] = options.argument(..., "Word lists; - is standard input.", "DATA..."),
    tier: str = option(
        None,
        "The symbols to count, such as 'a e i' or, with --features, '[+syl]'; by default all.",
        "CLASS",
    ),
    features: str | None = option(
        None, "A table of the symbols' features, or the built-in ipa or arpabet.", "FILE|NAME"
    ),
    by: list[str] | None = option(None, "Group symbols by this feature. May be repeated.", "NAME"),
    format: str = options.formats("text", "latex", help="text (default), json or latex."),
    output: Path | None = options.output(None, "Draw a heat map: .svg, .png or .pdf."),
) -> None:
    """Count how often symbols follow each other in words, and compare that with chance.

    On a tier, such as the vowels, all other symbols are skipped.

    Example: subreg cooccurrence words.txt --tier 'a e i o u'
    """
    from subreg.formats.output import write_atomically
    from subreg.report.cooccurrences import cooccurrence_figure, cooccurrence_tables
    from subreg.report.latex import latex_lines
    from subreg.report.pictures.picture import require_picture_output
    from subreg.report.tables import table_lines

    if output:
        require_picture_output(output)
    sample = subreg.read(*data, **reading)
    found = subreg.cooccurrence(sample, tier or "[]", features=features, by=by or ())
    # First, since the reader of the tables may stop early.
    if output:
        from subreg.report.pictures.painting import image_of

        write_atomically(
            output, [image_of(cooccurrence_figure(found), output.suffix.lower()[1:], 150)]
        )
        console.say(f"Drew {output}.")
    if format == "json":
        console.write_lines([json_line({"tier": found.tier, "pairs": list(found.records())})])
    elif format == "latex":
        console.write_lines(latex_lines(next(cooccurrence_tables(found))))
    else:
        console.write_lines(
            ["\n\n".join("\n".join(table_lines(t)) for t in cooccurrence_tables(found))]
        )
