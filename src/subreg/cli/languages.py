"""`subreg compare` and `subreg sample`."""

from typing import Annotated

import typer

import subreg
from subreg.cli import console, options
from subreg.core.limits import DEFAULT_MAX_STATES, DEFAULT_SAMPLE_SIZE
from subreg.core.symbols import json_line, word_text


def compare(
    first: options.Model,
    second: options.Model,
    json: options.Json = False,
    max_states: options.MaxStates = DEFAULT_MAX_STATES,
    weighted_acceptor: options.WeightedAcceptor = False,
) -> None:
    """Decide whether two automata accept the same words.

    If not, gives a shortest word that only each accepts, and exits with 1.
    """
    from subreg.api.languages import as_automaton

    machines = [as_automaton(model, weighted_acceptor) for model in (first, second)]
    comparison = subreg.compare(*machines, max_states=max_states)
    if json:
        lines = [json_line({"equivalent": comparison.equivalent} | comparison._asdict())]
    elif comparison.equivalent:
        lines = ["Equivalent."]
    else:
        lines = ["Different."]
        for side, word in zip(("first", "second"), comparison, strict=True):
            text = "nothing" if word is None else word_text(word) if word else "the empty word"
            lines.append(f"Only the {side} accepts: {text}")
    console.write_lines(lines)
    raise typer.Exit(0 if comparison.equivalent else 1)


def sample(
    model: options.Model,
    n: Annotated[
        int | None,
        typer.Option(
            "-n",
            metavar="N",
            help=f"How many words; by default {DEFAULT_SAMPLE_SIZE}, or all up to --max-length.",
        ),
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="shortest, covering (every arc) or random.")
    ] = "shortest",
    max_length: Annotated[int | None, typer.Option(metavar="N", help="No longer words.")] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="For random words, or to shuffle ties.")
    ] = None,
    word_lengths: options.WordLengths = None,
    json: options.Json = False,
    max_states: options.MaxStates = DEFAULT_MAX_STATES,
    weighted_acceptor: options.WeightedAcceptor = False,
) -> None:
    """Print words that an automaton accepts, one a line."""
    from subreg.api.languages import as_automaton
    from subreg.report.word_lists import word_lines

    machine = as_automaton(model, weighted_acceptor)
    words = subreg.sample(
        machine,
        n,
        method,
        max_length=max_length,
        seed=seed,
        word_lengths=word_lengths,
        max_states=max_states,
    )
    console.write_lines(map(json_line, words) if json else word_lines(words, machine.reading))
