"""The grammar of a treebank as a typologist reads it: in sections, and in words."""

from collections.abc import Hashable, Iterable, Mapping

from subreg.constraints.classes import ANY_LABEL
from subreg.constraints.conditions import GUARD_WORDS
from subreg.constraints.constraint import Constraint
from subreg.constraints.dependencies import (
    CORE_ARGUMENTS,
    RIGHT,
    banned_side,
    is_of_the_language,
    named_value,
    relations_in,
    topic_of,
    without,
)
from subreg.constraints.printer import class_text
from subreg.core.symbols import quoted
from subreg.grammars.evidence import Support

MAIN, FURTHER, SCHEME = SECTIONS = (
    "Agreement and word order",
    "Further cases of agreement and word order",
    "Selection, and the rules of the annotation scheme",
)


def sections_of(support: Mapping[Constraint, Support]) -> dict[Constraint, str]:
    """Of the constraints that say one thing under different conditions, the widest leads."""
    leaders: dict[Hashable, Constraint] = {}
    by_width = sorted(support, key=lambda c: (bool(named_value(c)), -support[c].cases))
    for constraint in filter(is_of_the_language, by_width):
        leaders.setdefault(topic_of(constraint), constraint)
    sections = {c: FURTHER if is_of_the_language(c) else SCHEME for c in support}
    return sections | dict.fromkeys(leaders.values(), MAIN)


def in_typological_order(support: Mapping[Constraint, Support]) -> list[Constraint]:
    """By section. In each, the order of subject and object, their agreement, and the rest."""
    sections = sections_of(support)

    def place(constraint: Constraint) -> tuple[int, bool, bool, float]:
        is_core = sections[constraint] != SCHEME and _is_about(constraint, CORE_ARGUMENTS)
        is_core_order = is_core and not constraint.attribute
        section = SECTIONS.index(sections[constraint])
        return section, not is_core_order, not is_core, support[constraint].log10_p

    return sorted(support, key=place)


def gloss(constraint: Constraint) -> str:
    """What an agreement or a word order says. Nothing for other constraints."""
    if not (constraint.attribute or banned_side(constraint)):
        return ""
    first = "the head" if constraint.factor.relation == "dominance" else "that sister"
    nodes = first, class_text(without(constraint.positions[1], banned_side(constraint)))
    conditions = " and ".join(
        f"{GUARD_WORDS[required]} {nodes[position]} has a dependent {class_text(daughter)}"
        for position, daughter, required in constraint.guards
    )
    return ", ".join(filter(None, [_statement(constraint), conditions]))


def _statement(constraint: Constraint) -> str:
    first, second = constraint.positions
    head = "its head" if first == ANY_LABEL else f"its head {class_text(first)}"
    if side := banned_side(constraint):
        verb = "precedes" if side == RIGHT else "follows"
        return f"{class_text(without(second, side))} {verb} {head}"
    one, other = map(quoted, constraint.attributes)
    if constraint.factor.relation != "dominance":
        head = f"its sister {class_text(first)}"
    elif constraint.tier != ANY_LABEL:
        head = f"the nearest {class_text(first)} above it"
    if one == other:
        return f"{class_text(second)} agrees in {one} with {head}"
    return f"the {other} of {class_text(second)} is the {one} of {head}"


def _is_about(constraint: Constraint, relations: Iterable[str]) -> bool:
    return not set(relations_in(constraint)).isdisjoint(relations)
