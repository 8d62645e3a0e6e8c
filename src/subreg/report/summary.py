"""What `learn` says about a new grammar."""

from collections.abc import Iterator
from typing import Any

from subreg.core.items import Item
from subreg.core.symbols import braced, counted, printable, quoted
from subreg.report.items import item_text
from subreg.tiers.learned import LearnedGrammar

_RAREST = 5
_FIRST_CONSTRAINTS = 12
# A few tenths of a second: a summary is not worth a long search.
_BUDGET = 100_000


def summary_lines(grammar: LearnedGrammar, first: Item | None) -> Iterator[str]:
    index = grammar.index
    noun = grammar.kind[:-1]
    yield (
        f"Learned with {grammar.learner} from {counted(index.item_count, noun)} "
        f"over {counted(len(grammar.alphabet), 'symbol')}."
    )
    if first is not None:
        yield f"First {noun} ({printable(first.where)}{_how_read(grammar)}): {item_text(first)}"
    if rarest := _rarest(grammar):
        yield "Rarest symbols: " + ", ".join(f"{quoted(s)} ({count:,})" for s, count in rarest)
    if " " in grammar.alphabet and grammar.reading.segment == "characters":
        spaces = counted(index.frequencies[grammar.alphabet.index(" ")], "time")
        yield f"A space became a symbol ({spaces}). To split at spaces, add --segment spaces."
    if grammar.expected_acceptance is not None:
        yield (
            f"Expected acceptance of new {grammar.kind}: {grammar.expected_acceptance:.1%} "
            "(leave-one-out; repeats count as evidence)."
        )
    listing = grammar.listing(limit=_FIRST_CONSTRAINTS, budget=_BUDGET)
    yield ""
    if listing.complete:
        yield f"The whole grammar ({counted(len(listing.constraints), 'constraint')}):"
    elif listing.constraints:
        yield f"The first {counted(len(listing.constraints), 'constraint')}, small tiers first:"
    else:
        yield "No constraint on a small tier was found; `subreg show` searches further."
    for tier, constraints in listing.by_tier():
        bans = "   ".join(constraint.ban(grammar.kind) for constraint in constraints)
        yield f"  on {braced(tier)}:  {bans}"


def summary_json(grammar: LearnedGrammar) -> dict[str, Any]:
    return {
        "items": grammar.index.item_count,
        "symbols": len(grammar.alphabet),
        "expected_acceptance": grammar.expected_acceptance,
        "learner": grammar.learner,
        "kind": grammar.kind,
        "minimal_sets": len(grammar.index),
        "rarest": dict(_rarest(grammar)),
        "reading": grammar.reading.options(),
    }


def _how_read(grammar: LearnedGrammar) -> str:
    if grammar.kind == "words" and grammar.reading.segment:
        return f", split by {grammar.reading.segment}"
    return f", labelled by {printable(grammar.reading.label)}" if grammar.reading.label else ""


def _rarest(grammar: LearnedGrammar) -> list[tuple[str, int]]:
    counts = zip(grammar.alphabet, grammar.index.frequencies, strict=True)
    return sorted(counts, key=lambda pair: pair[1])[:_RAREST]
