"""`subreg learn`."""

from pathlib import Path
from typing import Any

import subreg
from subreg.cli import console, options
from subreg.cli.options import argument, option
from subreg.core.errors import InputError
from subreg.core.symbols import json_line
from subreg.learners.registry import DEFAULT_LEARNER, as_learner


@options.reads_data()
def learn(
    reading: dict[str, Any],
    data: list[str] | None = argument(None, options.DATA.help, "DATA..."),
    output: Path | None = options.output(
        None,
        "Save the model: whole as .json, its constraints as .grammar, its formula as .formula, or "
        "its automaton as .att or .jeff.",
    ),
    learner: str | None = option(
        None, "The method of learning, from the list of learners; by default mtsl.", "NAME"
    ),
    bad: list[str] | None = option(
        None, "Words that must be rejected, for formula, rpni and edsm. May be repeated.", "DATA"
    ),
    label_column: str | None = option(
        None,
        "The column of DATA that labels each item as good or bad. With none, every row is good.",
        "N|NAME",
    ),
    good_label: str | None = options.GOOD_LABEL,
    update: list[str] | None = option(
        None,
        "Add the data to this saved model of mtsl, cutia, sl, tsl or sp. Repeat it to merge "
        "models.",
        "MODEL",
    ),
    jobs: int | None = option(None, "Learn from this many files at the same time.", min=1),
    scheduler: str | None = options.SCHEDULER,
    json: bool = options.JSON,
    **learning: Any,
) -> None:
    """Learn a grammar or an automaton from words or trees, and print a summary.

    A grammar is a list of constraints. Each bans a factor, which is a few symbols in a row, on a
    tier. A tier is a set of symbols, such as the vowels, that are neighbours once all others are
    skipped. An automaton reads a word symbol by symbol, and goes from state to state.

    For a real lexicon or treebank, use --learner weighted or --learner robust. The default, mtsl,
    suits clean data: one exception erases a constraint.

    Example: subreg learn words.txt --learner weighted -o model.json
    """
    from subreg.api.models import require_model_output
    from subreg.formats.models.saved_models import examples_path
    from subreg.report.summary import summary_json, summary_lines

    if not data and not update:
        raise InputError("name a word list or a treebank to learn from. See `subreg learn --help`.")
    sample = subreg.read(*data or [], **reading)
    learning["bad"] = subreg.read(*bad, **reading) if bad else None
    if output:
        # Before the work, so that none is lost.
        chosen = as_learner(learner or DEFAULT_LEARNER)
        require_model_output(output, chosen.gives_grammars, True, chosen.gives_formulas)
    learning |= {"label_column": label_column, "good_label": good_label}
    model = subreg.learn(sample, learner, update=update, jobs=jobs, scheduler=scheduler, **learning)
    examples = None
    if output:
        subreg.save(model, output)
        if output.suffix.lower() == ".json" and examples_path(output).exists():
            examples = str(examples_path(output))
    if json:
        console.write_lines([json_line(summary_json(model) | {"examples": examples})])
    else:
        console.write_lines(summary_lines(model, sample.found, examples, output, bool(update)))
    if output:
        console.say(f"Saved to {output}; `subreg show` lists it and `subreg check` applies it.")
    else:
        console.say("Nothing was saved. To keep the model, add -o FILE.json.")
    if model.lacks_examples:
        console.say(
            "A model came without its examples file, so `subreg explain` cannot show its training "
            "items."
        )
