"""`subreg sweep` and `subreg analyze`."""

from pathlib import Path
from typing import Any

import subreg
from subreg.cli import console, interrupts, options
from subreg.cli.options import argument, option, switch
from subreg.core.errors import InputError
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted, json_line
from subreg.learners.registry import DEFAULT_SWEPT

_IMAGE_FORMATS = ("png", "svg", "pdf")
_OUTCOMES = ("learned", "wrong", "gave_up")


def _numbers(help: str, *names: str) -> Any:
    return option(None, help, "LIST", *names)


@options.draws_words
@options.reads_data("encoding", "segment", "separator", "column", "count_column", "header", "edge")
def sweep(
    reading: dict[str, Any],
    randomness: dict[str, Any],
    output: Path = options.output(..., "The table to write or resume.", "CSV"),
    targets: list[str] | None = argument(
        None,
        "Models, or folders of them; by default every built-in stress system, as heinz:NAME.",
        "TARGET...",
    ),
    learner: list[str] | None = option(
        None,
        "A learner to test, from the list of learners; by default kl. May be repeated.",
        "NAME",
    ),
    k: str | None = _numbers(
        "For kl, how many symbols before a state count; by default 0..10. For others, the most "
        "symbols in a constraint; by default 2.",
        "-k",
    ),
    l: str | None = _numbers(
        "For kl, how many symbols after a state count; by default 0..10.", "-l"
    ),
    sizes: str | None = _numbers(
        "The numbers of items in the samples; by default 10 to 100 by tens, then to 500 by fifties."
    ),
    lengths: str | None = _numbers("Instead of sizes: every word up to each of these lengths."),
    sampling: str = option(
        "shortest",
        "How samples are drawn, as in `subreg sample`: shortest, covering, random or "
        "representative. Trees need one of the last two.",
        "NAME",
    ),
    samples: str | None = option(
        None,
        "Use your own words: one list for all targets, or a folder with a list named after each.",
        "FILE|FOLDER",
    ),
    seeds: str | None = _numbers(
        "Repeat each run with these seeds, which choose random words (by default 0..9) or reorder "
        "words of one length.",
        "--seeds",
        "--seed",
    ),
    labelled: bool = switch(
        "--labelled", "Draw as many bad words as good ones, for the learners that need them."
    ),
    near_misses: bool = switch(
        "--near-misses", "The same, but each bad word is one edit from a good one."
    ),
    until_learned: bool = switch(
        "--until-learned", "Give a learner no larger sample of a target that it has learned."
    ),
    jobs: int | None = option(
        None, "How many processes to run at once; by default one for each core.", min=1
    ),
    scheduler: str | None = options.SCHEDULER,
    json: bool = options.JSON,
    max_states: int = options.MAX_STATES,
    weighted_acceptor: bool = options.WEIGHTED_ACCEPTOR,
    **learning: Any,
) -> None:
    """Test which learners find which known languages, and from how much data.

    A sweep gives each learner samples of each target, which is a known language of words or trees,
    and writes a row of a table for each run. A LIST is like 1,2,5 or 0..10. Run the same command
    again to resume a sweep that was stopped.

    Example: subreg sweep stress:latin --learner kl,sl -k 2..4 -l 0 --sizes 20,200 -o runs.csv
    """
    if output.suffix.lower() != ".csv":
        raise InputError(f"{output}: a sweep's table ends in .csv. Rename it.")
    lists = {"k": k, "l": l, "sizes": sizes, "lengths": lengths, "seeds": seeds}
    learning |= {name: options.number_list(text, name) for name, text in lists.items()}
    with interrupts.cleaning_up_first():
        runs = subreg.sweep(
            targets or None,
            output,
            learners=[name for names in learner or [DEFAULT_SWEPT] for name in names.split(",")],
            sampling=sampling,
            samples=samples,
            labelled=labelled,
            near_misses=near_misses,
            until_learned=until_learned,
            max_states=max_states,
            weighted_acceptor=weighted_acceptor,
            jobs=jobs,
            scheduler=scheduler,
            **randomness,
            **learning,
            **reading,
        )
    counts = {name: sum(run.outcome == name for run in runs) for name in _OUTCOMES}
    outcomes = ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items())
    text = f"{counted(len(runs), 'run')}: {outcomes}."
    console.write_lines([json_line({"runs": len(runs), **counts}) if json else text])
    console.say(f"Saved to {output}; `subreg analyze` sums it up.")


def analyze(
    table: str = argument(..., "The table that `subreg sweep` wrote.", "CSV"),
    prune: bool = options.PRUNE,
    plots: Path | None = option(
        None,
        "Draw plots in this folder: a heat map of the settings, a learning curve, and each "
        "target's effect in the regression (a caterpillar plot).",
        "FOLDER",
    ),
    plot_format: str = option("png", "The format of the plots: png, svg or pdf.", "NAME"),
    json: bool = options.JSON,
) -> None:
    """Sum up a sweep's table: what was learned, by setting, sample size and target.

    For runs of kl, it also fits a logistic regression, which says how much success depends on the
    amount of data and how much on the setting.

    Example: subreg analyze runs.csv --plots plots
    """
    from subreg.report.analyses import analysis_json, analysis_lines

    if plot_format not in _IMAGE_FORMATS:
        choices = ", ".join(_IMAGE_FORMATS)
        raise InputError(Sentence("%s takes one of: %s.", Option("plot_format"), choices))
    analysis = subreg.analyze(table, prune=prune)
    console.write_result(analysis, json, analysis_json, analysis_lines)
    if analysis.missing:
        console.say(f"{table}: the sweep is not finished. Run it again to resume it.")
    if json and analysis.no_regression:
        console.say(f"No regression: {analysis.no_regression}.")
    if plots:
        from subreg.report.plots import save_figures

        with interrupts.cleaning_up_first():
            paths = save_figures(analysis, plots, plot_format)
        console.say(f"Drew {', '.join(map(str, paths)) or 'nothing, for lack of data'}.")
