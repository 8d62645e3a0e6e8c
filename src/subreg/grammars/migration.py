"""Grammars of trees that were learned and saved in format 3.

There `[nmod]` left out `nmod:poss`, and `[Case=Acc]` left out `Case=Acc,Dat`. The learner chose
each class for the labels that it had then, so it keeps just those.
"""

from dataclasses import replace

from subreg.matching.labels import PLAIN, Class, Description, Labels
from subreg.matching.on_forests import Ban, Count, TreeConstraint


def with_plain_features(constraint: TreeConstraint, labels: Labels) -> TreeConstraint:
    def plain(features: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(f + PLAIN if f + PLAIN in labels.features else f for f in features)

    def narrowed(position: Class) -> Class:
        return tuple(Description(plain(has), plain(lacks)) for has, lacks in position)

    if isinstance(constraint, Ban):
        constraint = replace(constraint, positions=tuple(map(narrowed, constraint.positions)))
    elif isinstance(constraint, Count):
        mother, daughter = map(narrowed, constraint.classes)
        constraint = replace(constraint, mother=mother, daughter=daughter)
    return replace(constraint, tier=narrowed(constraint.tier))
