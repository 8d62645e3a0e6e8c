"""`subreg draw` and `subreg report`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import subreg
from subreg.cli import console, options
from subreg.cli.options import argument, option, switch
from subreg.core.errors import InputError
from subreg.core.limits import DEFAULT_PAGE_ITEMS, DEFAULT_PAGE_LISTED
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted


@options.reads_data()
def draw(
    reading: dict[str, Any],
    output: Path = options.output(..., "A .svg, .png or .pdf file."),
    model: str | None = argument(None, options.MODELS, "MODEL"),
    item: str | None = option(None, "A word, or a tree in brackets.", "TEXT"),
    data: str | None = option(None, "Take the item from a word list or treebank.", "FILE"),
    number: int | None = option(None, "Which item of --data to draw; by default the first.", min=1),
    violation: int | None = option(
        None, "Draw only the violation with this number; by default the first 3.", min=1
    ),
    tier: str | None = option(
        None, "Also draw the item's tier of these symbols, such as 'a e'.", "SYMBOLS"
    ),
    max_states: int = options.MAX_STATES,
    weighted_acceptor: bool = options.WEIGHTED_ACCEPTOR,
) -> None:
    """Draw a model's automaton, a word or a tree, or a model's verdict on one.

    Give a model alone for its automaton, an item alone for the item, or both to see where the item
    violates the model.

    Example: subreg draw model.json --item takitikä -o word.svg
    """
    from subreg.api.pictures import lone_sample
    from subreg.api.stress import names_a_stress_system
    from subreg.report.pictures.items import FAULTS_DRAWN
    from subreg.report.pictures.picture import require_picture_output

    require_picture_output(output)
    has_item = item is not None or data is not None
    if item is not None and data is not None:
        raise options.not_both(Option("item"), Option("data"))
    if number and data is None:
        raise InputError(
            Sentence("%s picks an item of a file. Add %s FILE.", Option("number"), Option("data"))
        )
    if violation and (model is None or not has_item):
        message = "%s needs a model, and an %s or %s for it to judge."
        raise InputError(Sentence(message, Option("violation"), Option("item"), Option("data")))
    if model is None and not has_item:
        message = "name a model, an %s or %s to draw. See `subreg draw --help`."
        raise InputError(Sentence(message, Option("item"), Option("data")))
    judge = None if model is None else subreg.load(model, weighted_acceptor=weighted_acceptor)
    # By its name, a stress system is drawn in its own weights.
    subject: Any = model if model and names_a_stress_system(model) else judge
    if has_item:
        sample = subreg.read(data, **reading) if data else lone_sample(item or "", **reading)
        subject = _nth(sample.knowing(judge.known) if judge else sample, number or 1, "item")
        if judge:
            judge = judge.judging_within(sample.reading.within or judge.reading.within)
            subject = next(judge.check([subject], violation or FAULTS_DRAWN))
        if violation:
            subject = _nth(subject.violations, violation, "violation")
    picture = subreg.draw(subject, output, tier=tier, max_states=max_states)
    console.say(f"Drew {output}: {picture.description}")


@options.reads_data()
def report(
    reading: dict[str, Any],
    subject: str = argument(..., "A model, or the table of a sweep.", "MODEL|CSV"),
    output: Path = options.output(..., "The page to write.", "FILE.html"),
    data: list[str] | None = argument(None, "Words or trees for the model to judge.", "DATA..."),
    title: str | None = option(None, "The page's title; by default the file's name.", "TEXT"),
    limit: int | None = option(
        None, f"Constraints to list; by default {DEFAULT_PAGE_LISTED:,}.", min=0
    ),
    everything: bool = switch("--all", "List every constraint."),
    max_tier: int | None = options.MAX_TIER,
    symbol: list[str] | None = options.TIER_SYMBOLS,
    budget: int = options.BUDGET,
    evidence: bool = option(False, "Include the training items behind the constraints.", None),
    items: int = option(
        DEFAULT_PAGE_ITEMS, "How many rejected and accepted items of DATA to show.", min=0
    ),
    prune: bool = options.PRUNE,
    weighted_acceptor: bool = options.WEIGHTED_ACCEPTOR,
) -> None:
    """Write a web page about a model or a sweep, as one file that works offline.

    Example: subreg report model.json -o model.html
    """
    subreg.write_report(
        subject,
        output,
        check=subreg.read(*data, **reading) if data else None,
        title=title,
        limit=options.listing_limit(limit, everything, DEFAULT_PAGE_LISTED),
        max_tier=max_tier,
        symbols=symbol or (),
        budget=budget,
        evidence=evidence,
        items=items,
        prune=prune,
        weighted_acceptor=weighted_acceptor,
    )
    console.say(f"Saved to {output}; open it in a browser.")


def _nth(values: Iterable[Any], number: int, noun: str) -> Any:
    count = 0
    for count, value in enumerate(values, 1):
        if count == number:
            return value
    raise InputError(f"there is no {noun} {number:,}, among {counted(count, noun)} in all.")
