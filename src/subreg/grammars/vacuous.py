"""Notes on typed constraints that can match nothing in the data, as a misspelt one cannot."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches

from subreg.core.log import notes
from subreg.core.symbols import counted, shortened
from subreg.matching.labels import VALUE, Class, Labels, attribute_of, class_text
from subreg.matching.on_forests import Ban, Count, TreeConstraint

_NAMED = 3


def note_vacuous(found: Sequence[tuple[object, str]], level: int = logging.WARNING) -> None:
    """Each constraint comes with the reason."""
    for constraint, reason in found[:_NAMED]:
        notes.log(level, "`%s` %s", shortened(str(constraint), 200), reason)
    if len(found) > _NAMED:
        more = counted(len(found) - _NAMED, "more constraint")
        notes.log(level, "Likewise for %s.", more)


def vacuous_on_trees(
    constraints: Iterable[TreeConstraint], labels: Labels
) -> list[tuple[object, str]]:
    reasons = ((constraint, next(_reasons(constraint, labels), "")) for constraint in constraints)
    return [(constraint, reason) for constraint, reason in reasons if reason]


def _reasons(constraint: TreeConstraint, labels: Labels) -> Iterator[str]:
    descriptions = [d for c in (*constraint.classes, constraint.tier) for d in c]
    for feature in (f for d in descriptions for f in d.has + d.lacks):
        if not labels.having(feature):
            yield _lacking(feature, feature, labels.features)
    attribute = constraint.attribute if isinstance(constraint, Ban) else ""
    if attribute and attribute not in (attributes := set(map(attribute_of, labels.features))):
        yield _lacking(f"{attribute}{VALUE}…", attribute, attributes)
    for position in filter(None, _needed(constraint)):
        fitting = labels.mask(position) & labels.mask(constraint.tier)
        if not fitting.any():
            where = " on its tier" if labels.mask(position).any() else ""
            yield f"can match nothing: no label{where} is {_text(position)}."
        elif attribute and not labels.values(attribute).numbers[fitting].any():
            yield f"can match nothing: no {_text(position)} has a value of {shortened(attribute)}."


def _needed(constraint: TreeConstraint) -> tuple[Class, ...]:
    """The classes that must all have members for it to be violated."""
    if isinstance(constraint, Ban) or (isinstance(constraint, Count) and not constraint.least):
        return constraint.classes
    return constraint.classes[:1]


def _text(position: Class) -> str:
    return f"`{shortened(class_text(position))}`"


def _lacking(shown: str, name: str, known: Iterable[str]) -> str:
    by_lower_case = {other.lower(): other for other in sorted(known) if other}
    nearest = get_close_matches(name.lower(), by_lower_case, 1)
    hint = f" The nearest is `{shortened(by_lower_case[nearest[0]])}`." if nearest else ""
    return f"names a feature that no label has: `{shortened(shown)}`.{hint}"
