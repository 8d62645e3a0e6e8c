"""A model's constraints as the data from which a page's script draws those that are in view."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor
from subreg.constraints.relations import RELATION_SIGNS, Relation
from subreg.core.abilities import ExplainsConstraints
from subreg.core.items import Item
from subreg.core.log import progress
from subreg.core.symbols import counted, quoted, shortened
from subreg.core.text.ipa import RESPELLINGS
from subreg.core.text.item_text import excerpt
from subreg.core.trees import Tree
from subreg.grammars.display import GrammarDisplay
from subreg.grammars.exceptions import Exceptions
from subreg.grammars.grammar import Grammar
from subreg.grammars.tier_grammar import TierGrammar
from subreg.index.withheld import NOT_AT_HAND
from subreg.matching.violations import Violation
from subreg.report.pages.entries import Entry, entry_of
from subreg.report.pages.sentences import spoken_text

# Each example takes a search through its item, so a large item counts as several.
_MOST_EXAMPLES, _LARGE_ITEM = 2_000, 1_000
# The chart of pairs has this many of the commonest symbols, which fit across a wide page.
_CHARTED = 40
# A page that is cut counts the constraints on each pair of so many symbols, in so many steps.
_COUNTED, _COUNTING_BUDGET = 200, 500_000
_EXCEPTIONS_ON_A_CARD = 20
_PAST_CUT = "Past the cut: one of the tiers for each banned pair of common symbols"


class Constraints(NamedTuple):
    # As `constraints.js` describes it.
    data: dict[str, Any]
    # How many different training items the data holds, and how many constraints lack theirs.
    item_count: int
    unexplained: int
    # How many of the constraints are from past the cut.
    added: int
    # All of them as written, from which the page's key takes the signs to explain.
    text: str


def constraints_of(
    model: Grammar, display: GrammarDisplay, source: str, evidence: bool, past_cut: bool
) -> Constraints:
    entries, common = [entry_of(c, display) for c in display.constraints], _commonest(model)
    charted = common[:_CHARTED]
    sections = {"": entries}
    if display.ranked:
        sections = {}
        for entry in display.by_section(entries):
            sections.setdefault(display.title_of(entry.constraint, entry.local), []).append(entry)
    added: list[Entry] = []
    plain = display.domain == "symbols"
    if past_cut and display.cut and plain and model.training and not display.ranked:
        sections[_PAST_CUT] = added = [
            entry_of(c, display) for c in _further_pairs(model, charted, entries)
        ]
    # What lies past the cut is for the commonest symbols, so it has first claim on the examples.
    details, classes = _Details(model, evidence), _Classes(model, display.domain == "bundles")
    tiers = {title: _tiers(part, details, classes) for title, part in reversed(sections.items())}
    data = {
        "symbols": classes.symbols,
        "written": list(map(quoted, classes.symbols)),
        "classes": classes.listed,
        "sections": [[title, tiers[title]] for title in sections],
        "charted": [classes.number(s) for s in sorted(charted)]
        if plain and model.kind == "words"
        else [],
        "counts": _pair_counts(model, common, classes) if display.cut and plain else None,
        "respellings": RESPELLINGS if model.kind == "words" else {},
        "source": source,
        "cut": bool(display.cut),
        "learned": model.training is not None,
        "ranked": display.ranked,
        "features": display.domain == "bundles",
        "contexts": display.domain == "pairs",
        "trees": model.kind == "trees",
        "mark": model.reading.bundle_mark,
    }
    text = " ".join({*(e.ban for e in entries), *(e.tier_name for e in entries)})
    return Constraints(data, len(details.items), details.unexplained, len(added), text)


def _commonest(model: Grammar) -> list[str]:
    frequencies = model.training.frequencies if model.training else ()
    counts = dict(zip(model.alphabet, frequencies, strict=False))
    return sorted(model.alphabet, key=lambda symbol: -counts.get(symbol, 0))[:_COUNTED]


def _pair_counts(model: Grammar, symbols: list[str], classes: "_Classes") -> dict[str, Any] | None:
    """As `constraints.js` describes them. Where factors are wider, a pair is in many of them."""
    if not isinstance(model, TierGrammar) or model.is_list or model.k != 2:
        return None
    relations: list[Relation] = ["dominance", "sibling"] if model.kind == "trees" else ["dominance"]
    pairs = [
        Factor.of(pair, relation) for pair in product(symbols, repeat=2) for relation in relations
    ]
    counts = model.tier_counts(pairs, _COUNTING_BUDGET)
    numbers = [tiers if exact else -1 - tiers for tiers, exact in counts]
    return {
        "symbols": list(map(classes.number, symbols)),
        "tiers": {RELATION_SIGNS[r]: numbers[n :: len(relations)] for n, r in enumerate(relations)},
    }


def _further_pairs(model: Grammar, symbols: list[str], listed: list[Entry]) -> Iterator[Constraint]:
    """A factor that some tier bans is a fault in the item that consists of it alone."""
    pairs = list(product(symbols, repeat=2))
    items: list[Any] = list(map(list, pairs))
    if model.kind == "trees":
        items = [Tree(a, [b]) for a, b in pairs] + [Tree(a, [a, b]) for a, b in pairs]
    seen = {entry.constraint.factor for entry in listed}
    for verdict in model.check(items):
        for violation in verdict.violations:
            if (constraint := violation.constraint).factor not in seen:
                seen.add(constraint.factor)
                yield constraint


def _tiers(entries: Iterable[Entry], details: "_Details", classes: "_Classes") -> list[Any]:
    groups: dict[tuple[int, str], list[Any]] = {}
    for entry in entries:
        factors = [list(map(classes.number, factor)) for factor in entry.factors]
        more = {name: getattr(entry, name) for name in ("rank", "figures", "gloss")}
        more |= {"weight": round(entry.weight, 2)}
        more = {name: value for name, value in more.items() if value} | details.of(entry)
        group = groups.setdefault((classes.number(entry.tier), entry.tier_name), [])
        group.append([entry.ban, factors, more] if more else [entry.ban, factors])
    return [[*tier, group] for tier, group in groups.items()]


class _Classes:
    """Numbers for the positions and tiers. Those of single symbols are their own."""

    def __init__(self, model: Grammar, in_features: bool) -> None:
        self.symbols = () if in_features else model.alphabet
        self._in_features = in_features
        self._numbers: dict[Any, int] = {symbol: n for n, symbol in enumerate(self.symbols)}
        self.listed: list[Any] = [[n] for n in range(len(self.symbols))]

    def number(self, position: Any) -> int:
        if position is None:
            return -1
        if position not in self._numbers:
            self._numbers[position] = len(self.listed)
            # A feature table may name symbols that the alphabet lacks.
            known = (self._numbers[s] for s in position if s in self._numbers)
            self.listed.append(position if self._in_features else sorted(known))
        return self._numbers[position]


class _Details:
    """The evidence for one constraint after another, until the page has its fill of examples."""

    def __init__(self, grammar: Grammar, evidence: bool) -> None:
        self._grammar = grammar
        self._room = _MOST_EXAMPLES if evidence else 0
        self.items: set[Item] = set()
        self.unexplained = 0

    def of(self, entry: Entry) -> dict[str, Any]:
        grammar = self._grammar
        if not (
            isinstance(grammar, ExplainsConstraints) and grammar.has_evidence(entry.constraint)
        ):
            return {}
        if self._room <= 0 or (grammar.probabilistic and grammar.lacks_examples):
            self.unexplained += 1
            return {"card": 0}
        limit = _EXCEPTIONS_ON_A_CARD if grammar.is_ranked else 1
        explained = grammar.explain(entry.constraint, limit)
        card = explained.card()
        rows = [[text for cell in row for text in self._texts(cell)] for row in card.rows]
        note: dict[str, Any] = {"text": card.notes[0]} if card.notes else {}
        if isinstance(explained, Exceptions) and explained.left_out:
            note["total"] = explained.total
        return {"card": {"header": card.header, "rows": rows, **note}}

    def _texts(self, cell: str | Violation | None) -> list[str]:
        return [cell] if isinstance(cell, str) else self._example(cell)

    def _example(self, shown: Violation | None) -> list[str]:
        if shown is None:
            self._room -= 1
            return [NOT_AT_HAND, ""]
        item = shown.item
        self.items.add(item)
        self._room -= 1 + len(item.symbols) // _LARGE_ITEM
        progress.info("evidence from %s found", counted(len(self.items), "item"))
        text = excerpt(item, shown.at)
        if item.sentence():
            text += f" — {shown.places_text()}"
        elif spoken := spoken_text(item, self._grammar.reading.bundle_mark):
            text = f"{spoken} — {text}"
        return [
            text,
            shortened(item.without_folders().where, 80) if item.source or item.line else "",
        ]
