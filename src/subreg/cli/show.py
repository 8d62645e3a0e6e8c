"""`subreg show` and `subreg explain`."""

import typer

import subreg
from subreg.cli import console, options
from subreg.cli.options import argument, option, switch
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import DEFAULT_LISTED
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import json_line
from subreg.formats.table import MACHINE_FORMATS


def show(
    model: str = options.MODEL,
    format: str = options.formats(
        "text",
        "tsv",
        "latex",
        "grew",
        *MACHINE_FORMATS,
        help="text (default), json, tsv or latex; grew, for requests that find each constraint's "
        "exceptions in a treebank; or, as an automaton, att, syms, jeff or dot.",
    ),
    limit: int | None = option(None, f"List this many; by default {DEFAULT_LISTED:,}.", min=0),
    everything: bool = switch("--all", "List every constraint or arc."),
    max_tier: int | None = options.MAX_TIER,
    symbol: list[str] | None = options.TIER_SYMBOLS,
    factor: list[str] | None = option(
        None,
        "List only the constraints whose factor has these symbols in a row, such as 'a e'. May be "
        "repeated.",
        "TEXT",
    ),
    budget: int = options.BUDGET,
    minimise: bool = switch(
        "--minimise", "Show the smallest deterministic automaton that accepts the same words."
    ),
    canonical: bool = switch(
        "--canonical",
        "Show the canonical grammar: every constraint that the language obeys, on its smallest "
        "tiers.",
    ),
    k: int | None = options.WIDTH,
    context: int | None = options.CONTEXT,
    max_states: int = options.MAX_STATES,
    weighted_acceptor: bool = options.WEIGHTED_ACCEPTOR,
) -> None:
    """List a grammar's constraints, or an automaton's arcs.

    The constraint `*a b` on the tier `{a b c}` says that, if all symbols but a, b and c are
    skipped, no a comes right before a b. ⋊ is the start of a word, and ⋉ is its end. An arc is a
    step from one state of an automaton to the next.

    A grammar's text can be saved as a .grammar file, edited, and used as a model.

    Example: subreg show model.json --limit 20
    """
    from subreg.api.models import listed
    from subreg.core.displays import Bounds

    limit = options.listing_limit(limit, everything, DEFAULT_LISTED)
    grammar = subreg.load(model, weighted_acceptor=weighted_acceptor)
    if canonical:
        grammar = subreg.canonical(grammar, k, context=context, max_states=max_states)
    elif k is not None or context is not None:
        message = "%s and %s are for the canonical grammar. Add %s."
        raise InputError(Sentence(message, Option("k"), Option("context"), Option("canonical")))
    if minimise:
        grammar = subreg.minimise(grammar, max_states=max_states)
    bounds = Bounds(limit, max_tier, symbol or (), budget, max_states, factor or ())
    display, lines = listed(grammar, format, bounds)
    console.write_lines(lines)
    if display and display.gave_up:
        raise LimitExceeded(
            f"{model}: the listing is cut short, since the search used up its {budget:,} steps.",
            Sentence("Raise %s, or narrow it with %s.", Option("budget"), Option("max_tier")),
            "`check` uses the whole grammar anyway.",
        )
    if display and display.cut:
        console.say(
            f"The listing is cut short: {display.cut}. For all of it, give --all and no filter."
        )


def explain(
    model: str = argument(
        ..., "A .json model of mtsl, cutia, robust, weighted or islands.", "MODEL"
    ),
    constraint: str = argument(
        ...,
        "A constraint in quotes, such as '*a d on {a c d}'. For robust and weighted, its number "
        "in the listing will do. For robust, all gives the exceptions to every constraint.",
        "CONSTRAINT",
    ),
    limit: int = option(
        3, "How many exceptions to show, or how many items for each symbol.", min=1
    ),
    json: bool = options.JSON,
) -> None:
    """Show the evidence for a constraint in the training data.

    For a model of robust or weighted, it shows how often the constraint is violated, how often
    chance would have it, and the exceptions. For one of mtsl or cutia, it shows the training items
    that put each symbol on the constraint's tier.

    Exits with 1 if training items violate the constraint.

    Example: subreg explain model.json '*a d on {a c d}'
    """
    explanation = subreg.explain(model, constraint, limit=limit)
    console.write_lines([json_line(explanation.as_json())] if json else explanation.lines())
    raise typer.Exit(0 if explanation.holds else 1)
