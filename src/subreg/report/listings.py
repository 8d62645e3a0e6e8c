"""A listing of constraints as text, JSON or TSV."""

from collections.abc import Callable, Iterator

from subreg.core.errors import InputError
from subreg.core.symbols import braced, json_line
from subreg.formats.grammar_files import grammar_lines
from subreg.tiers.grammar import TierGrammar
from subreg.tiers.listing import Listing

Writer = Callable[[TierGrammar, Listing], Iterator[str]]


def listing_writer(format_name: str) -> Writer:
    writers: dict[str, Writer] = {"text": grammar_lines, "json": _json_lines, "tsv": _tsv_lines}
    if format_name not in writers:
        raise InputError(
            f"a tier grammar has no format {format_name!r}. Choose from: {', '.join(writers)}."
        )
    return writers[format_name]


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
