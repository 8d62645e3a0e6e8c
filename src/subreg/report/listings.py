"""A listing of constraints as text, JSON, TSV or LaTeX."""

from collections.abc import Iterator
from typing import Any

from subreg.core.errors import InputError
from subreg.core.symbols import braced, json_line
from subreg.formats.grammar_files import grammar_lines
from subreg.report.latex import latex_lines
from subreg.report.tables import Table
from subreg.tiers.grammar import TierGrammar
from subreg.tiers.listing import Listing


def listed(grammar: TierGrammar, format_name: str, **bounds: Any) -> tuple[Listing, Iterator[str]]:
    """The listing within `bounds`, which are those of `TierGrammar.listing`, and its lines."""
    writers = {"text": grammar_lines, "json": _json_lines, "tsv": _tsv_lines, "latex": _latex_lines}
    if format_name not in writers:
        raise InputError(
            f"a tier grammar has no format {format_name!r}. Choose from: {', '.join(writers)}; "
            "or, for its automaton, att, jeff, dot."
        )
    listing = filtered_listing(grammar, **bounds)
    return listing, writers[format_name](grammar, listing)


def filtered_listing(grammar: TierGrammar, **bounds: Any) -> Listing:
    listing = grammar.listing(**bounds)
    if not (listing.constraints or listing.complete or listing.gave_up or bounds["limit"] == 0):
        raise InputError(f"the filter leaves no constraints ({listing.cut}). Widen it.")
    return listing


def listing_table(grammar: TierGrammar, listing: Listing) -> Table:
    rows = [
        [braced(tier) * (number == 0), constraint.ban(grammar.kind)]
        for tier, constraints in listing.by_tier()
        for number, constraint in enumerate(constraints)
    ]
    return Table("Constraints by tier", ["Tier", "Constraint"], rows, cut=listing.cut)


def _latex_lines(grammar: TierGrammar, listing: Listing) -> Iterator[str]:
    return latex_lines(listing_table(grammar, listing))


def _json_lines(grammar: TierGrammar, listing: Listing) -> Iterator[str]:
    about = {
        "items": grammar.kind,
        "alphabet": grammar.alphabet,
        "complete": listing.complete,
        "cut": listing.cut,
        "size": listing.size,
    }
    yield json_line(about)[:-1] + ', "constraints": ['
    left = len(listing.constraints)
    for _, constraints in listing.by_tier():
        for constraint in constraints:
            left -= 1
            yield json_line(constraint.as_json()) + "," * (left > 0)
    yield "]}"


def _tsv_lines(grammar: TierGrammar, listing: Listing) -> Iterator[str]:
    # No cell starts with a user's symbol, so a spreadsheet takes none for a formula.
    yield "relation\tfactor\ttier\ttier_size"
    for tier, constraints in listing.by_tier():
        tier_cells = f"{braced(tier)}\t{len(tier)}"
        for constraint in constraints:
            yield f"{constraint.factor.relation}\t{constraint.ban(grammar.kind)}\t{tier_cells}"
    if not listing.complete:
        yield f"incomplete\tcut short, {listing.cut}\t\t"
