"""Signs that pairs are not what they are taken for."""

import random
from collections.abc import Sequence

from subreg.alternations.inventory import Array
from subreg.alternations.learning.pairs import LearnedRules, language_of
from subreg.alternations.learning.search import RuleSearch
from subreg.alternations.rule_set import RuleSet
from subreg.alternations.rules import MORPHEME_BOUNDARY, Form, Pair
from subreg.core.errors import InputError, LimitExceeded, located
from subreg.core.limits import MAX_PAIRS
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted, shortened, spaced

_SWAP = Sentence("Name the underlying column first, as in %s.", Option("columns", "2,1"))
# Past this share of exceptions, the other direction is tried on so many pairs.
_POOR_FIT, _TRIED_PAIRS = 0.03, 300


def require_plausible(pairs: Sequence[Pair], blank: RuleSet, source: str) -> None:
    if len(pairs) > MAX_PAIRS:
        raise LimitExceeded(f"{source}: over the limit of {MAX_PAIRS:,} pairs. Take a sample.")
    underlying = {symbol for pair in pairs for symbol in pair.underlying}
    surface = {symbol for pair in pairs for symbol in pair.surface}
    if (abstract := _abstract(surface, underlying, blank)) and not _abstract(
        underlying, surface, blank
    ):
        raise InputError(
            f"{source}: the columns seem to be swapped. Only the surface forms have "
            f"{shortened(spaced(abstract))}, as an archiphoneme or a morpheme boundary.",
            _SWAP,
        )
    unrelated = sum(2 * len(set(u) & set(s)) < min(len(set(u)), len(set(s))) for u, s, _ in pairs)
    if 2 * unrelated > len(pairs):
        raise InputError(
            f"{source}: in most rows, the two forms have few symbols in common.",
            Sentence("Spell them alike, or pick other columns with %s.", Option("columns")),
        )
    first: dict[Form, Pair] = {}
    rivals = [p for p in pairs if first.setdefault(p.underlying, p).surface != p.surface]
    for pair in rivals[:1]:
        other = first[pair.underlying]
        forms = (shortened(spaced(form)) for form in (*pair[:2], other.surface))
        notes.warning(
            "%s: `%s` has the surface form `%s` here, but `%s` on line %d (%s like this in all). "
            "Rules give one form, so the other will be an exception.",
            located(source, pair.line), *forms, other.line, counted(len(rivals), "row"),
        )  # fmt: skip


def note_poor_fit(learned: LearnedRules, pairs: Sequence[Pair], source: str) -> None:
    """Rules neutralise contrasts, so the wrong direction takes more rules or has more errors."""
    if len(learned.evidence.exceptions) <= _POOR_FIT * learned.evidence.pairs:
        return
    sample = random.Random(0).sample(sorted(pairs), min(len(pairs), _TRIED_PAIRS))
    lengths = []
    for tried in (sample, [Pair(pair.surface, pair.underlying) for pair in sample]):
        search = RuleSearch.over(language_of(tried, learned.rules), tried)
        lengths.append(search.length(search.settled(())))
    if lengths[1] < 0.75 * lengths[0]:
        message = "%s: the columns may be swapped, since rules the other way fit better. %s"
        notes.warning(message, source, _SWAP)


def _abstract(symbols: set[str], others: set[str], blank: RuleSet) -> list[str]:
    """Those that the other side lacks, and that several of its symbols could fill in."""
    signs, codes = blank.inventory.signs, blank.inventory.codes
    rows = signs[[codes[symbol] for symbol in others]]

    def is_abstract(own: Array) -> bool:
        fills = ((rows == own) | (own == 0)).all(axis=1) & (rows != own).any(axis=1)
        return bool(own.any() and fills.sum() > 1)

    lacking = sorted(symbols - others)
    return [s for s in lacking if s == MORPHEME_BOUNDARY or is_abstract(signs[codes[s]])]
