"""`subreg sample`."""

from typing import Any

import subreg
from subreg.cli import console, options
from subreg.cli.options import option
from subreg.core.errors import InputError
from subreg.core.limits import DEFAULT_SAMPLE_SIZE
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import json_line, printable


@options.draws_words
@options.reads_data("encoding", "separator", "column", "count_column", "header")
def sample(
    reading: dict[str, Any],
    randomness: dict[str, Any],
    model: str = options.MODEL,
    n: int | None = option(
        None,
        f"How many items; by default {DEFAULT_SAMPLE_SIZE}, or all up to --max-length.",
        "N",
        "-n",
    ),
    method: str | None = option(
        None,
        "shortest (the default for words); random (the default for trees); covering, for words "
        "that use every arc of the automaton; or representative, for all that a learner needs.",
        "NAME",
    ),
    k: int | None = options.WIDTH,
    context: int | None = options.CONTEXT,
    learner: str | None = option(
        None,
        "The learner that a representative sample is for: mtsl (default), cutia, sl, tsl or sp.",
        "NAME",
    ),
    max_length: int | None = option(None, "Print no item of more than N symbols."),
    seed: int | None = option(
        None, "Another seed gives other random items, or another order to words of one length."
    ),
    spoken: bool = options.switch(
        "--spoken", "Print the words of each Minimalist tree, in their spoken order."
    ),
    json: bool = options.JSON,
    max_states: int = options.MAX_STATES,
    weighted_acceptor: bool = options.WEIGHTED_ACCEPTOR,
) -> None:
    """Print words or trees that a model accepts, one a line.

    Example: subreg sample stress:latin --method random -n 100
    """
    from subreg.api.natural import RandomWordOptions
    from subreg.api.sampling import draw_sample
    from subreg.core.coded import Coded
    from subreg.report.word_lists import word_lines

    machine = subreg.load(model, weighted_acceptor=weighted_acceptor)
    mark = machine.reading.bundle_mark if machine.kind == "trees" else None
    if spoken and not mark:
        message = "%s is for Minimalist trees, such as those of a .lexicon file. Leave it out."
        raise InputError(Sentence(message, Option("spoken")))
    lexicon = randomness.pop("lexicon")
    for name in () if lexicon else (name for name in reading if reading[name] is not None):
        raise InputError(
            Sentence("%s is for reading %s. Leave it out.", Option(name), Option("lexicon"))
        )
    words = subreg.read(lexicon, **reading) if lexicon else None
    chosen = RandomWordOptions(**randomness, lexicon=words)
    items = draw_sample(
        machine, n, method, k, context, learner, max_length, seed, chosen, max_states
    )
    if isinstance(items, Coded):
        console.write_lines(map(json_line, items) if json else word_lines(items, machine.reading))
        return

    def line(tree: Any) -> str:
        if not (spoken and mark):
            return json_line(str(tree)) if json else str(tree)
        sentence = subreg.spoken(tree, split_labels=mark)
        return json_line({"tree": str(tree), "sentence": sentence}) if json else printable(sentence)

    for trees in items:
        console.write_lines(map(line, trees))
