"""A listing of constraints as text, JSON, TSV or LaTeX."""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Any

from subreg.core.errors import InputError
from subreg.core.symbols import braced, json_line
from subreg.formats.grammar_files import grammar_lines
from subreg.report.latex import latex_lines
from subreg.report.support import (
    SUPPORT_COLUMNS,
    ranked_entries,
    ranked_lines,
    ranked_table,
    support_cells,
)
from subreg.report.tables import Table
from subreg.tiers.constraints import Constraint
from subreg.tiers.grammar import TierGrammar
from subreg.tiers.listing import Listing
from subreg.tiers.robust.grammar import RobustGrammar


def listed(grammar: TierGrammar, format_name: str, **bounds: Any) -> tuple[Listing, Iterator[str]]:
    """The listing within `bounds`, which are those of `TierGrammar.listing`, and its lines."""
    writers = {"text": text_lines, "json": _json_lines, "tsv": _tsv_lines, "latex": _latex_lines}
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
    if isinstance(grammar, RobustGrammar):
        return ranked_table(grammar, listing)
    rows = [
        [braced(tier) * (number == 0), constraint.ban(grammar.kind)]
        for tier, constraints in listing.by_tier()
        for number, constraint in enumerate(constraints)
    ]
    return Table("Constraints by tier", ["Tier", "Constraint"], rows, cut=listing.cut)


def _latex_lines(grammar: TierGrammar, listing: Listing) -> Iterator[str]:
    return latex_lines(listing_table(grammar, listing))


def text_lines(grammar: TierGrammar, listing: Listing) -> Iterator[str]:
    """A `.grammar` file."""
    if isinstance(grammar, RobustGrammar):
        return ranked_lines(grammar, listing)
    return grammar_lines(grammar, listing)


def _in_order(grammar: TierGrammar, listing: Listing) -> Iterator[Constraint]:
    if isinstance(grammar, RobustGrammar):
        return iter(listing.constraints)
    return chain.from_iterable(constraints for _, constraints in listing.by_tier())


def _json_lines(grammar: TierGrammar, listing: Listing) -> Iterator[str]:
    about = {
        "items": grammar.kind,
        "alphabet": grammar.alphabet,
        "complete": listing.complete,
        "cut": listing.cut,
        "size": listing.size,
    }
    yield json_line(about)[:-1] + ', "constraints": ['
    entries = map(Constraint.as_json, _in_order(grammar, listing))
    for number, entry in enumerate(
        ranked_entries(grammar, listing) if isinstance(grammar, RobustGrammar) else entries, 1
    ):
        yield json_line(entry) + "," * (number < len(listing.constraints))
    yield "]}"


def _tsv_lines(grammar: TierGrammar, listing: Listing) -> Iterator[str]:
    # No cell starts with a user's symbol, so a spreadsheet takes none for a formula.
    extra = SUPPORT_COLUMNS if isinstance(grammar, RobustGrammar) else ()
    yield "\t".join(("relation", "factor", "tier", "tier_size", *extra))
    tier_cells = cache(lambda tier: f"{braced(tier)}\t{len(tier)}")
    for constraint in _in_order(grammar, listing):
        cells = [
            constraint.factor.relation,
            constraint.ban(grammar.kind),
            tier_cells(constraint.tier),
        ]
        if isinstance(grammar, RobustGrammar):
            cells += support_cells(grammar.support[constraint])
        yield "\t".join(cells)
    if not listing.complete:
        yield f"incomplete\tcut short, {listing.cut}" + "\t" * (2 + len(extra))
