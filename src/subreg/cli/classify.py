"""`subreg classify` and `diagnose`: what can be learned of a language."""

import os
from pathlib import Path
from typing import Any

import typer

import subreg
from subreg.cli import console, options
from subreg.cli.options import argument, option, switch
from subreg.core.errors import LimitExceeded
from subreg.core.limits import DEFAULT_DIAGNOSED, DEFAULT_MAX_K
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import json_line


def classify(
    models: list[str] = argument(..., f"{options.MODELS} Or a folder of models.", "MODEL..."),
    max_k: int = option(
        DEFAULT_MAX_K,
        "The greatest k, or number of symbols in a constraint, to try for MTSL and the "
        "input-sensitive classes ITSL and MITSL.",
    ),
    draw: Path | None = option(None, "Draw the hierarchy, as .svg, .png or .pdf.", "FILE"),
    format: str | None = options.formats(
        "text",
        "tsv",
        "latex",
        default=None,
        help="json; or text, tsv or latex, for a table with a row for each model.",
    ),
    max_states: int = options.MAX_STATES,
    weighted_acceptor: bool = options.WEIGHTED_ACCEPTOR,
) -> None:
    """Say which classes of the subregular hierarchy a model's language is in.

    The language is the set of words or trees that the model accepts. The classes include strictly
    local (SL), strictly piecewise (SP), tier-based strictly local (TSL) and multi-tier strictly
    local (MTSL). Where a language is outside a class, examples show why. Several models give one
    table.

    Example: subreg classify 'regex:a*ba*'
    """
    from subreg.api.targets import minimal_targets
    from subreg.automata.automaton import Automaton
    from subreg.core.displays import Bounds, Display
    from subreg.experiments.plan import TreeTarget
    from subreg.report.classes import (
        classification_json,
        classification_lines,
        classifications_table,
    )
    from subreg.report.listings import listing_lines

    if draw:
        from subreg.report.pictures.picture import require_picture_output

        require_picture_output(draw)
    named: dict[str, Any] = {}
    for name in models:
        if os.path.isdir(name):
            within = minimal_targets(
                name, weighted_acceptor, max_states, False, lambda m: TreeTarget(m, None)
            )
            prefix = os.path.join(name, "") if len(models) > 1 else ""
            named |= {
                prefix + stem: target.trees.model if target.trees else Automaton([target.minimal])
                for stem, target in within.items()
            }
        else:
            named[name] = subreg.load(name, weighted_acceptor=weighted_acceptor)
    alone = len(models) == 1 and not os.path.isdir(models[0]) and format in (None, "json")
    if alone:
        results = [subreg.classify(named[models[0]], max_k, max_states=max_states)]
    else:
        results = subreg.classify(named, max_k, max_states=max_states)
    if format == "json":
        console.write_lines(json_line(classification_json(found)) for found in results)
    elif alone:
        console.write_lines(classification_lines(results[0]))
    else:
        table = Display(classifications_table(results), Bounds())
        console.write_lines(listing_lines(table, format or "text"))
    if draw:
        subreg.draw(results, draw)
        console.say(f"Drew {draw}.")


@options.reads_data()
def diagnose(
    reading: dict[str, Any],
    target: str = argument(..., options.MODELS, "TARGET"),
    data: list[str] = options.DATA,
    learner: str = option("mtsl", "The learner that the sample is for: mtsl or cutia.", "NAME"),
    k: int | None = options.WIDTH,
    context: int | None = options.CONTEXT,
    limit: int = option(DEFAULT_DIAGNOSED, "How many entries to print in each list.", min=0),
    everything: bool = switch("--all", "Print each list whole."),
    budget: int = options.BUDGET,
    json: bool = options.JSON,
    max_states: int = options.MAX_STATES,
    weighted_acceptor: bool = options.WEIGHTED_ACCEPTOR,
) -> None:
    """Say what a sample lacks for learning a known language, the target.

    It lists the missing paths, and the wrong constraints that a learner would draw from the sample.
    A path is a few symbols of an item, together with the set of those that stand between them.

    Exits with 1 if the sample lacks a path, or has an item that the target rejects.

    Example: subreg diagnose stress:lithuanian words.txt
    """
    from subreg.report.classes import diagnosis_json, diagnosis_lines

    found = subreg.diagnose(
        subreg.load(target, weighted_acceptor=weighted_acceptor),
        subreg.read(*data, **reading),
        learner,
        k=k,
        context=context,
        limit=None if everything else limit,
        max_states=max_states,
        budget=budget,
    )
    console.write_result(found, json, diagnosis_json, diagnosis_lines)
    if found.representative is None:
        raise LimitExceeded(
            f"{target}: the search through its trees gave up.",
            Sentence("Raise %s.", Option("budget")),
        )
    raise typer.Exit(0 if found.representative else 1)
