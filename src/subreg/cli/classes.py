"""`subreg classify` and `subreg diagnose`."""

from typing import Annotated, Any

import typer

import subreg
from subreg.cli import console, options
from subreg.core.errors import LimitExceeded
from subreg.core.limits import DEFAULT_BUDGET, DEFAULT_DIAGNOSED, DEFAULT_MAX_K, DEFAULT_MAX_STATES
from subreg.core.symbols import json_line


def classify(
    model: options.Model,
    max_k: Annotated[
        int, typer.Option(metavar="N", help="The widest factors to try.")
    ] = DEFAULT_MAX_K,
    json: options.Json = False,
    max_states: options.MaxStates = DEFAULT_MAX_STATES,
    weighted_acceptor: options.WeightedAcceptor = False,
) -> None:
    """Find the least k for which a language of words is SL, TSL, SP and MTSL.

    Each no comes with a word outside the language that such a grammar would have to accept.
    """
    from subreg.report.classes import classification_json, classification_lines

    language = subreg.load(model, weighted_acceptor=weighted_acceptor)
    found = subreg.classify(language, max_k, max_states=max_states)
    console.write_lines(
        [json_line(classification_json(found))] if json else classification_lines(found)
    )


@options.reads_data()
def diagnose(
    reading: dict[str, Any],
    target: Annotated[str, typer.Argument(metavar="TARGET", help=options.MODELS)],
    data: options.Data,
    learner: Annotated[str, typer.Option(metavar="NAME", help="mtsl or cutia.")] = "mtsl",
    k: options.Width = None,
    limit: Annotated[
        int, typer.Option(min=0, metavar="N", help="For each list.")
    ] = DEFAULT_DIAGNOSED,
    everything: Annotated[bool, typer.Option("--all", help="List all.")] = False,
    budget: options.Budget = DEFAULT_BUDGET,
    json: options.Json = False,
    max_states: options.MaxStates = DEFAULT_MAX_STATES,
    weighted_acceptor: options.WeightedAcceptor = False,
) -> None:
    """Say which paths of a target a sample lacks, and which constraints it wrongly leads to.

    Exits with 1 if the sample is not representative.
    """
    from subreg.report.classes import diagnosis_json, diagnosis_lines

    found = subreg.diagnose(
        subreg.load(target, weighted_acceptor=weighted_acceptor),
        subreg.read(*data, **reading),
        learner,
        k=k,
        limit=None if everything else limit,
        max_states=max_states,
        budget=budget,
    )
    console.write_lines([json_line(diagnosis_json(found))] if json else diagnosis_lines(found))
    if found.representative is None:
        raise LimitExceeded(f"{target}: the search through its trees gave up. Raise --budget.")
    raise typer.Exit(0 if found.representative else 1)
