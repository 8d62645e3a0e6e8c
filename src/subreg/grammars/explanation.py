"""Which training items put each symbol on a constraint's tier."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, product
from typing import Any

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor, members
from subreg.core.displays import Explained, Record, Table
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.symbols import braced, counted, quoted
from subreg.core.text.item_text import headline, item_cell, item_json
from subreg.grammars.listed import ListedGrammar
from subreg.index.path_index import IndexedSet, PathIndex
from subreg.index.withheld import NOT_AT_HAND, Withheld
from subreg.matching.violations import Violation

_MOST_FACTORS = 20_000


@dataclass(frozen=True)
class Evidence:
    """An intervener set of the factor, and where its witness shows it."""

    interveners: frozenset[str]
    # How many training items show the factor across just these symbols.
    items: int
    # The witness, on its own symbols of the tier but those, where it shows the factor. None if the
    # model lacks that example.
    shown: Violation | None

    def lines(self) -> Iterator[str]:
        yield f"  {headline(self.shown.item) if self.shown else NOT_AT_HAND}"
        if self.shown and self.shown.at != (None, None):
            yield f"    at: {self.shown.places_text()}"
        yield f"    interveners: {braced(self.interveners)}, in {counted(self.items, 'item')}"

    def as_json(self) -> dict[str, Any]:
        shown = self.shown
        return {
            "interveners": sorted(self.interveners),
            "items": self.items,
            **(item_json(shown.item) | shown.places_json() if shown else {"item": None}),
        }


@dataclass(frozen=True)
class Explanation(Explained):
    constraint: Constraint
    # For each symbol of the tier but the factor's own; none for a symbol that nothing needs.
    reasons: dict[str, tuple[Evidence, ...]]
    # Training items that violate the constraint. If there are any, no reasons are given.
    counterexamples: tuple[Evidence, ...]
    # True if some reasons or counterexamples were left out for the limit.
    cut: bool

    @property
    def holds(self) -> bool:
        return not self.counterexamples

    @property
    def lacks_examples(self) -> bool:
        return any(one.shown is None for one in chain(self.counterexamples, *self.reasons.values()))

    def lines(self) -> Iterator[str]:
        yield str(self.constraint)
        if not self.holds:
            yield "does not hold. Training items violate it:"
        elif not self.reasons:
            yield (
                "The tier has only the factor's own symbols: "
                "no training item shows the factor on it."
            )
        for evidence in self.counterexamples:
            yield from evidence.lines()
        them = "the two" if len(self.constraint.factor.positions) == 2 else "them"
        for symbol, reasons in self.reasons.items():
            if reasons:
                yield f"{quoted(symbol)} is on the tier because it stands between {them} in:"
            else:
                yield f"{quoted(symbol)} is not needed: the constraint holds without it."
            for evidence in reasons:
                yield from evidence.lines()
        if self.cut:
            yield "… there is more evidence; raise --limit to see it"

    def as_json(self) -> dict[str, Any]:
        return {
            **self.constraint.as_json(),
            "holds": self.holds,
            "reasons": {s: list(map(Evidence.as_json, e)) for s, e in self.reasons.items()},
            "counterexamples": list(map(Evidence.as_json, self.counterexamples)),
            "complete": not (self.cut or self.lacks_examples),
        }

    def records(self) -> tuple[list[Record], str | None]:
        records = [
            {
                "symbol": symbol,
                "counterexample": symbol is None,
                "item": item_cell(evidence.shown.item) if evidence.shown else None,
                "interveners": tuple(sorted(evidence.interveners)),
                "items": evidence.items,
            }
            for symbol, group in [(None, self.counterexamples), *self.reasons.items()]
            for evidence in group
        ]
        return records, "only the first items for each symbol" if self.cut else None

    def card(self) -> Table:
        """As a page shows it: the first item for each symbol."""
        firsts = ((symbol, found[0]) for symbol, found in self.reasons.items() if found)
        rows = [[quoted(symbol), first.shown, f"{first.items:,}"] for symbol, first in firsts]
        header = ["Without", "this training item would be rejected", "From", "Items like it"]
        return Table("", header, rows)


def explanation(
    index: PathIndex,
    constraint: Constraint,
    needing: Callable[[list[IndexedSet], Constraint], list[IndexedSet]],
    limit: int | None,
) -> Explanation:
    """For each symbol, up to `limit` items that show the factor if that symbol leaves the tier."""
    factor, tier = constraint.factor, constraint.tier
    if not index.covers(factor):
        width = f"up to {index.k}" if index.k > 2 else index.k
        raise InputError(
            f"the model keeps evidence on factors of {width} adjacent "
            f" symbols, and so none on {constraint.ban()}."
        )
    sets = index.sets(factor)

    def located(entry: IndexedSet) -> Evidence:
        if isinstance(entry.witness, Withheld):
            return Evidence(entry.interveners, entry.items, None)
        # On this tier the factor shows only across a subset of the set, and the set is minimal.
        symbols = frozenset(entry.witness.symbols)
        outside = symbols - entry.interveners
        probe = ListedGrammar(symbols, [Constraint(factor, outside)], index.kind)
        at = next(probe.check([entry.witness], max_violations=1)).violations[0].at
        shown = Violation(Constraint(factor, tier & outside, index.kind), at, entry.witness)
        return Evidence(entry.interveners, entry.items, shown)

    def size(entry: IndexedSet) -> float:
        return math.inf if isinstance(entry.witness, Withheld) else len(entry.witness.symbols)

    def first(entries: list[IndexedSet]) -> tuple[Evidence, ...]:
        best = sorted(entries, key=lambda entry: (-entry.items, size(entry)))
        return tuple(map(located, best[:limit]))

    if unmet := [entry for entry in sets if tier.isdisjoint(entry.interveners)]:
        return Explanation(constraint, {}, first(unmet), len(unmet) > (limit or len(unmet)))
    by_symbol: dict[str, list[IndexedSet]] = {s: [] for s in sorted(tier - factor.symbols)}
    for entry in needing(sets, constraint):
        for symbol in entry.interveners & tier:
            by_symbol[symbol].append(entry)
    cut = limit is not None and any(len(entries) > limit for entries in by_symbol.values())
    return Explanation(constraint, {s: first(entries) for s, entries in by_symbol.items()}, (), cut)


def class_explanation(
    explain: Callable[[Constraint], Explanation],
    index: PathIndex,
    constraint: Constraint,
    limit: int | None,
    located: Callable[[Evidence], Evidence] = lambda evidence: evidence,
) -> Explanation:
    """The evidence on all the factors that a constraint's classes and variables stand for."""
    attested, width = frozenset(index.alphabet.symbols), len(constraint.positions)
    tier, relation = constraint.tier & attested, constraint.factor.relation
    choices = [
        [sorted(attested.intersection(members(at))) if at else [None] for at in instance.positions]
        for instance in constraint.instances
    ]
    if (count := sum(math.prod(map(len, each)) for each in choices)) > _MOST_FACTORS:
        raise LimitExceeded(
            f"this constraint stands for {count:,} factors, and {_MOST_FACTORS:,} can be explained "
            "at once. Ask about fewer symbols."
        )
    # Two are banned at any distance just if they are on the tier of the two.
    if relation == "precedence" and width == 2:
        relation = "dominance"
    # A symbol occurs just if it is somewhere the first on its own tier.
    start = [None] if width == 1 and index.k > 1 else []
    named = (instance.factor.symbols for instance in constraint.instances)
    reasons: dict[str, list[Evidence]] = {symbol: [] for symbol in sorted(tier.difference(*named))}
    against: list[Evidence] = []
    cut = False
    for chosen in chain.from_iterable(product(*each) for each in choices):
        factor = Factor.of([*start, *chosen], relation)
        found = explain(Constraint(factor, tier if constraint.needs_tier else factor.symbols))
        against += found.counterexamples
        for symbol in reasons.keys() & found.reasons.keys():
            reasons[symbol] += found.reasons[symbol]
        cut |= found.cut

    def first(entries: list[Evidence]) -> tuple[Evidence, ...]:
        return tuple(map(located, sorted(entries, key=lambda entry: -entry.items)[:limit]))

    groups = [against] if against else list(reasons.values())
    cut |= limit is not None and any(len(group) > limit for group in groups)
    shown = {} if against else {symbol: first(entries) for symbol, entries in reasons.items()}
    return Explanation(constraint, shown, first(against), cut)
