"""What the features of a dependency treebank mean, by the guidelines of Universal Dependencies."""

import re
from collections.abc import Hashable
from typing import Any

from subreg.constraints.bundles import VALUE, attribute_of
from subreg.constraints.classes import ANY_LABEL, Description, SymbolClass, bundles, having
from subreg.constraints.constraint import Constraint, on_trees
from subreg.core.reading import SIDE

LEFT, RIGHT = SIDES = f"{SIDE}{VALUE}Left", f"{SIDE}{VALUE}Right"
ROOT, PUNCTUATION, AUXILIARY = "root", "punct", "AUX"
# The relations of an auxiliary, which is the sister of the arguments that it agrees with.
OF_AUXILIARIES = frozenset(["aux", "cop"])
# The guidelines, and not the language, choose the head of these, and so their side.
CONVENTIONAL = frozenset(
    "appos cc conj dep fixed flat goeswith list orphan parataxis punct reparandum".split()
)
# Of those, these join two phrases whose agreement is the language's own.
PARALLEL = frozenset(["appos", "conj"])
# A typologist asks first for the order of these.
SUBJECT, OBJECT = CORE_ARGUMENTS = ("nsubj", "obj")
# The relation of an adposition, and the attribute of a case.
ADPOSITION, CASE = "case", "Case"

# The top word, and no other, has the relation `root`.
BY_CONSTRUCTION = (
    on_trees(ANY_LABEL, (None, bundles(Description(lacks=(ROOT,))))),
    on_trees(ANY_LABEL, (ANY_LABEL, having(ROOT))),
)

_RELATION = re.compile("[a-z]+")


def is_relation(feature: str) -> bool:
    """Whether it is a universal relation, such as `nsubj`: no subtype, and no part of speech."""
    return bool(_RELATION.fullmatch(feature))


def relations_in(ban: Constraint) -> tuple[str, ...]:
    """The universal relations of the dependents that a ban of two nodes is about; "" for any."""
    dependents = ban.positions[1:] if ban.factor.relation == "dominance" else ban.positions
    return tuple(_relation_of(position.terms[0]) for position in dependents)


def _relation_of(position: Description) -> str:
    names = (feature.partition(":")[0] for feature in position.has if not attribute_of(feature))
    return next(filter(is_relation, names), "")


def banned_side(constraint: Constraint) -> str:
    """For a ban of a dependent on one side of its head, that side's feature. Else nothing."""
    is_ban = constraint.factor.relations == ("dominance",) and not constraint.condition
    if not (is_ban and constraint.tier == ANY_LABEL and all(constraint.positions)):
        return ""
    (dependent, *others) = constraint.positions[1].terms
    return "" if others else next((side for side in SIDES if side in dependent.has), "")


def named_value(agreement: Constraint) -> tuple[int, str] | None:
    """The place and the value, if it speaks of just one, as of singular subjects."""
    for place, attribute in enumerate(agreement.attributes):
        for feature in agreement.positions[place].terms[0].has:
            if attribute_of(feature) == attribute:
                return place, feature
    return None


def without(position: Any, feature: str) -> SymbolClass:
    """The wider class that does not ask for this feature."""
    terms = (t._replace(has=tuple(f for f in t.has if f != feature)) for t in position.terms)
    return bundles(*terms)


def topic_of(ban: Constraint) -> Hashable:
    """The same for the agreements or orders that differ only in their conditions."""
    return relations_in(ban), ban.factor.relation, ban.attributes, banned_side(ban)


def is_of_the_language(constraint: Constraint) -> bool:
    """Whether it is about an agreement or an order that the guidelines leave open."""
    if constraint.attribute:
        return (CONVENTIONAL - PARALLEL).isdisjoint(relations_in(constraint))
    return bool(banned_side(constraint)) and CONVENTIONAL.isdisjoint(relations_in(constraint))


def is_leading(constraint: Constraint) -> bool:
    """Whether it is the agreement of a subject or an object, or the side of an adposition."""
    if constraint.attribute:
        return not set(CORE_ARGUMENTS).isdisjoint(relations_in(constraint))
    return bool(banned_side(constraint)) and ADPOSITION in relations_in(constraint)


def is_about_punctuation(constraint: Constraint) -> bool:
    terms = (term for position in filter(None, constraint.positions) for term in position.terms)
    return any(feature.lower() == PUNCTUATION for term in terms for feature in term.has)
