"""Grammars constraint by constraint: how often items violate each, and which ones two share."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from subreg.constraints.constraint import Constraint
from subreg.constraints.meaning import meaning
from subreg.core.batches import Batch
from subreg.core.displays import Record
from subreg.core.errors import InputError
from subreg.core.items import Item
from subreg.core.model import Model
from subreg.core.samples import Sample
from subreg.core.stretches import all_stretches
from subreg.core.symbols import quoted
from subreg.core.text.item_text import item_cell
from subreg.grammars.counting import ViolationCounter
from subreg.grammars.grammar import as_grammar

if TYPE_CHECKING:
    from subreg.grammars.weighted_words import WeightedWords


class Tableau(NamedTuple):
    constraints: list[str]
    items: list[Item]
    # For each item, how often it violates each constraint.
    counts: list[list[int]]

    def without_repeats(self) -> "Tableau":
        """A row for each different item, with the sum of its counts."""
        rows: dict[tuple[Any, ...], tuple[Item, list[int]]] = {}
        for item, counts in zip(self.items, self.counts, strict=True):
            key = tuple(item.symbols), tuple(item.depths or ())
            if key in rows:
                first, _ = rows[key]
                item = first._replace(weight=first.weight + item.weight)
            rows[key] = item, counts
        items = [item for item, _ in rows.values()]
        return Tableau(self.constraints, items, [counts for _, counts in rows.values()])

    def records(self) -> Iterator[Record]:
        for item, counts in zip(self.items, self.counts, strict=True):
            row = {"item": item_cell(item), "count": item.weight}
            yield row | dict(zip(self.constraints, counts, strict=True))


class Match(NamedTuple):
    """A constraint, with its rank in each grammar, or None in one that lacks it."""

    name: str
    first: int | None
    second: int | None
    # Whether the grammars differ in it. For findings, that is whether the intervals lie apart.
    differs: bool = False
    # Of observed over expected in each grammar's own words, if both have findings.
    first_interval: tuple[float, float] | None = None
    second_interval: tuple[float, float] | None = None


def tableau(model: Model[Any], sample: Sample) -> Tableau:
    mark = sample.reading.within or model.reading.within
    model = model.judging_within(mark)
    counter = ViolationCounter(as_grammar(model))
    found = Tableau(list(map(str, counter.constraints)), [], [])
    found.items.extend(sample.knowing(model.known._replace(keeps_zero_counts=True)))
    # A batch holds no item with a count of 0.
    once_each = (item._replace(weight=1) for item in found.items)
    for verdicts in model.check_batches(once_each, max_violations=0):
        for verdict in (each for each in verdicts.notable.values() if each.unknown):
            raise InputError(
                f"{verdict.item.where}: the model does not know {quoted(verdict.unknown[0])}, so "
                "this item's violations cannot be counted. Mend or remove it."
            )
        parts, owners = all_stretches(verdicts.batch.items, mark)
        by_stretch = counter.counts(Batch(parts, model.kind))
        firsts = np.searchsorted(owners, range(len(verdicts.batch.items)))
        found.counts.extend(np.add.reduceat(by_stretch, firsts).tolist())
    return found


def matches(first: Model[Any], second: Model[Any]) -> list[Match]:
    """Two constraints match if they ban the same on the same tier, among the shared symbols.

    One with a variable also matches the plain ones that it stands for, if the other has them all.
    """
    if first.kind != second.kind:
        raise InputError(
            "one grammar is over words, and the other over trees. Give two of one kind."
        )
    shared = frozenset(first.alphabet).intersection(second.alphabet)
    one, two = as_grammar(first), as_grammar(second)
    # A ranked listing may have tendencies between its bans, and they have numbers too.
    ours, theirs = (list(g.support) if g.is_ranked else g.all_constraints() for g in (one, two))
    meaning_of = partial(meaning, symbols=shared, mark=one.mark or two.mark)
    pairs = {
        *_pairs(ours, theirs, meaning_of),
        *((a, b) for b, a in _pairs(theirs, ours, meaning_of)),
    }
    if one.has_findings and two.has_findings:
        return _matched_findings(cast("WeightedWords", one), cast("WeightedWords", two), pairs)
    return _matched(dict(enumerate(ours, 1)), dict(enumerate(theirs, 1)), pairs)


def _matched_findings(
    one: "WeightedWords", two: "WeightedWords", alike: set[tuple[int, int]]
) -> list[Match]:
    """Each is measured in both lexicons, so one that just fell short in one is no difference."""
    from subreg.experiments.replication import are_apart, intervals, say_the_same

    ours, theirs = (
        {rank: w.constraint for rank, w in enumerate(each.weighted, 1) if w.finding is not False}
        for each in (one, two)
    )
    pairs = {
        (a, b)
        for a, b in product(ours, theirs)
        if (a, b) in alike or say_the_same(ours[a], theirs[b], (one, two))
    }
    found = _matched(ours, theirs, pairs)
    measured = [ours[match.first] if match.first else theirs[match.second or 0] for match in found]
    rows = zip(found, intervals(one, measured), intervals(two, measured), strict=True)
    return [
        Match(*match[:3], are_apart(first, second), first, second) if first and second else match
        for match, first, second in rows
    ]


def _matched(
    ours: Mapping[int, Constraint], theirs: Mapping[int, Constraint], pairs: set[tuple[int, int]]
) -> list[Match]:
    partners: dict[int, list[int | None]] = {}
    for rank, other in sorted(pairs):
        partners.setdefault(rank, []).append(other)
    found = [
        Match(str(constraint), rank, other, differs=other is None)
        for rank, constraint in ours.items()
        for other in partners.get(rank) or [None]
    ]
    matched = {other for _, other in pairs}
    return found + [
        Match(str(c), None, n, differs=True) for n, c in theirs.items() if n not in matched
    ]


def _pairs(
    ours: Sequence[Constraint],
    theirs: Sequence[Constraint],
    meaning_of: Callable[[Constraint], Hashable],
) -> Iterator[tuple[int, int]]:
    ranks = {
        meaning_of(constraint): rank for rank, constraint in reversed(list(enumerate(theirs, 1)))
    }
    for rank, constraint in enumerate(ours, 1):
        for parts in ([constraint], constraint.instances):
            meanings = list(filter(None, map(meaning_of, parts)))
            if meanings and all(each in ranks for each in meanings):
                yield from ((rank, ranks[each]) for each in meanings)
                break
