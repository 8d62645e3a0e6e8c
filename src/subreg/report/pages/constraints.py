"""A listing as the data from which a page's script draws the tiers that are in view."""

from typing import Any, NamedTuple

from subreg.core.items import Item
from subreg.core.log import progress
from subreg.core.symbols import counted, quoted, shortened
from subreg.report.items import marked_text, places_text
from subreg.tiers.constraints import Constraint
from subreg.tiers.evidence import Evidence, explain_constraint
from subreg.tiers.grammar import TierGrammar
from subreg.tiers.learned import LearnedGrammar
from subreg.tiers.listing import Listing

# Each example takes a search through its item, so a large item counts as several.
_MOST_EXAMPLES, _LARGE_ITEM = 2_000, 1_000
_EVIDENCE_HEADER = ("Without", "this training item would be rejected", "Items like it", "From")


class Constraints(NamedTuple):
    # As `page.js` describes it.
    data: dict[str, Any]
    tier_count: int
    # How many different training items the data holds, and how many constraints lack theirs.
    item_count: int
    unexplained: int


def constraints_of(grammar: TierGrammar, listing: Listing, evidence: bool) -> Constraints:
    numbers = {symbol: number for number, symbol in enumerate(grammar.alphabet)}
    details = _Details(grammar, evidence)

    def entry(constraint: Constraint) -> list[Any]:
        symbols = sorted(numbers[symbol] for symbol in constraint.factor.symbols)
        return [constraint.ban(grammar.kind), symbols, *details.of(constraint)]

    tiers = [
        [[numbers[symbol] for symbol in tier], list(map(entry, constraints))]
        for tier, constraints in listing.by_tier()
    ]
    data = {
        "symbols": grammar.alphabet,
        "written": list(map(quoted, grammar.alphabet)),
        "tiers": tiers,
        "learned": getattr(grammar, "training", None) is not None,
    }
    return Constraints(data, len(tiers), len(details.items), details.unexplained)


class _Details:
    """The evidence for one constraint after another, until the page has its fill of examples."""

    def __init__(self, grammar: TierGrammar, evidence: bool) -> None:
        self._grammar = grammar
        self._room = _MOST_EXAMPLES if evidence else 0
        self.items: set[Item] = set()
        self.unexplained = 0

    def of(self, constraint: Constraint) -> list[Any]:
        if not isinstance(self._grammar, LearnedGrammar):
            return []
        if constraint.tier == constraint.factor.symbols:
            return []
        if self._room <= 0:
            self.unexplained += 1
            return [0]
        reasons = explain_constraint(self._grammar, constraint, 1).reasons
        rows = [self._row(symbol, found[0]) for symbol, found in reasons.items() if found]
        progress.info("evidence from %s found", counted(len(self.items), "item"))
        return [{"header": _EVIDENCE_HEADER, "rows": rows}]

    def _row(self, symbol: str, evidence: Evidence) -> list[str]:
        shown = evidence.shown
        self.items.add(shown.item)
        self._room -= 1 + len(shown.item.symbols) // _LARGE_ITEM
        if sentence := shown.item.sentence():
            example = f"{shortened(sentence, 200)} — {places_text(shown)}"
        else:
            example = marked_text(shown.item, *(n for n in shown.at if n is not None))
        where = shortened(shown.item.where, 80)
        return [quoted(symbol), example, f"{evidence.items:,}", where]
