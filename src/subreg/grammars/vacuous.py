"""Notes on typed constraints that can match nothing in the data, as a misspelt one cannot."""

import logging
from collections.abc import Collection, Iterable, Iterator
from itertools import zip_longest

from subreg.constraints.bundles import attribute_of
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import members
from subreg.constraints.pairs import named_pair
from subreg.constraints.printer import class_text
from subreg.constraints.scope import nearest_feature
from subreg.core.log import notes
from subreg.core.symbols import counted, quoted, shortened
from subreg.matching.labels import Labels
from subreg.matching.on_forests import required_positions

_NAMED = 3


def note_vacuous(
    constraints: Iterable[Constraint],
    symbols: Collection[str],
    mark: str | None,
    quietly: bool = False,
) -> None:
    labels, level, count = (
        Labels(list(symbols), mark),
        logging.INFO if quietly else logging.WARNING,
        0,
    )
    for constraint in constraints:
        reasons = _over_bundles if constraint.domain == "bundles" else _over_symbols
        if (reason := next(reasons(constraint, labels), "")) and (count := count + 1) <= _NAMED:
            notes.log(level, "`%s` %s", shortened(str(constraint), 200), reason)
    if count > _NAMED:
        notes.log(level, "Likewise for %s.", counted(count - _NAMED, "more constraint"))


def _over_symbols(constraint: Constraint, labels: Labels) -> Iterator[str]:
    # A ban on one symbol is meant to match nothing.
    for position in filter(None, constraint.positions) if len(constraint.positions) > 1 else ():
        symbols = set(members(position))
        if constraint.domain == "pairs":
            symbols = {right or left or "" for left, right in map(named_pair, symbols)} - {""}
        if symbols and labels.codes.keys().isdisjoint(symbols):
            lacked = " or ".join(map(quoted, sorted(symbols)))
            yield f"can match nothing: no item has {shortened(lacked)}."


def _over_bundles(constraint: Constraint, labels: Labels) -> Iterator[str]:
    attributes = set(map(attribute_of, labels.features)) if constraint.attribute else set()
    lacking = [
        f"`{shortened(feature)}`.{nearest_feature(feature, labels.features)}"
        for feature in sorted(constraint.features())
        if not labels.having(feature)
    ]
    for attribute in sorted(set(constraint.attributes) - attributes):
        lacking.append(f"`{shortened(attribute)}=…`.{nearest_feature(attribute, attributes)}")
    if lacking:
        yield "names a feature that no label has: " + " Nor has any ".join(lacking[:_NAMED])
    for position, attribute in zip_longest(required_positions(constraint), constraint.attributes):
        if position is None:
            continue
        fitting, text = (
            labels.mask(position) & labels.mask(constraint.tier),
            shortened(class_text(position)),
        )
        if not fitting.any():
            where = " on its tier" if labels.mask(position).any() else ""
            yield f"can match nothing: no label{where} is `{text}`."
        elif attribute and not labels.values(attribute).numbers[fitting].any():
            yield f"can match nothing: no `{text}` has a value of {shortened(attribute)}."
