"""Grammars of trees that were learned and saved in format 3.

There `[nmod]` left out `nmod:poss`, and `[Case=Acc]` left out `Case=Acc,Dat`. The learner chose
each class for the labels that it had then, so it keeps just those.
"""

from dataclasses import replace
from typing import Any

from subreg.constraints.bundles import PLAIN
from subreg.constraints.classes import Description, bundles
from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import Factor
from subreg.constraints.scope import Scope
from subreg.matching.labels import Labels


def with_plain_features(constraints: list[Constraint], scope: Scope) -> list[Constraint]:
    known = Labels(sorted(scope.alphabet), scope.mark).features

    def plain(features: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(f + PLAIN if f + PLAIN in known else f for f in features)

    def narrowed(labels: Any) -> Any:
        return labels and bundles(
            *(Description(plain(t.has), plain(t.lacks)) for t in labels.terms)
        )

    return [
        replace(
            c,
            factor=Factor.of(map(narrowed, c.positions), c.factor.relations),
            tier=narrowed(c.tier),
        )
        for c in constraints
    ]
