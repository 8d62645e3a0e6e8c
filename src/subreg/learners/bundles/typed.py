"""What the null models expect of a typed constraint: just what the search would expect of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from subreg.constraints.classes import ANY_LABEL, having
from subreg.constraints.conditions import Count
from subreg.constraints.constraint import Constraint, on_trees
from subreg.constraints.dependencies import banned_side
from subreg.constraints.factors import Factor
from subreg.learners.bundles.distant import DistantNullModel, chance_disagreements, tied_nodes
from subreg.learners.bundles.label_classes import LabelClasses
from subreg.learners.bundles.tables import OnTier
from subreg.matching.forests import Forest
from subreg.matching.on_forests import case_count, cases_in, violations_in


def expected_violations(
    constraint: Constraint, classes: LabelClasses, earlier: Sequence[Constraint], distant: bool
) -> Iterator[float]:
    """Under each null model by which the search could find it, in the order of the search.

    A `distant` constraint is on a tier that the search would have to find for itself.
    """
    if constraint.attribute:
        yield from _of_agreement(constraint, classes, earlier, distant)
        return
    if banned_side(constraint):
        yield case_count(classes.forest, constraint) / 2
    if constraint.guards or constraint.factor.relation == "sisterhood":
        yield _of_pair(constraint, classes.forest)
        return
    null_model = DistantNullModel(classes, earlier) if distant else None
    if not constraint.condition:
        yield from _of_factor(constraint, classes, earlier, null_model)
        return
    if null_model and isinstance(constraint.condition, Count):
        yield from _of_distant_count(constraint.positions, constraint.condition, null_model)
    yield _with_any_daughters(constraint, classes.forest)


def _of_agreement(
    ban: Constraint, classes: LabelClasses, earlier: Sequence[Constraint], distant: bool
) -> Iterator[float]:
    forest = classes.forest
    is_searched = ban.factor.relation == "dominance" and len(set(ban.attributes)) == 1
    if distant and is_searched:
        pairs, numbers = cases_in(forest, ban), classes.values(ban.attribute).numbers
        chances = classes.chance_of_agreeing(ban.attribute)[numbers[classes.of_node[pairs]]]
        (above, below), tied = pairs.T, tied_nodes(ban.attribute, earlier, forest)
        yield float(
            (1 - chances.max(axis=1))[(forest.mothers[below] != above) & ~tied[below]].sum()
        )
    yield chance_disagreements(ban, forest)


def _of_pair(ban: Constraint, forest: Forest) -> float:
    """If the second node's label were that of any node in its place."""
    anything = replace(ban, factor=Factor.of([ban.positions[0], ANY_LABEL], ban.factor.relation))
    seconds, nodes = (_number(c, ban.tier, forest) for c in (ban.positions[1], ANY_LABEL))
    return len(violations_in(forest, anything)) * seconds / max(nodes, 1)


def _of_factor(
    ban: Constraint,
    classes: LabelClasses,
    earlier: Sequence[Constraint],
    null_model: DistantNullModel | None,
) -> Iterator[float]:
    on_tier, forest, last = OnTier(classes, ban.tier), classes.forest, ban.positions[-1]
    masks = list(map(classes.mask, ban.positions))
    if len(ban.positions) == 3:
        if all(ban.positions):
            yield sum(t.expected(masks) for t in on_tier.triples(earlier, [ban.factor.relations]))
        else:
            yield _by_the_middle(ban, forest)
    elif ban.factor.relations == ("sibling",):
        yield sum(table.expected(masks) for table in on_tier.siblings(earlier))
    elif not last:
        yield _with_any_daughters(ban, forest)
    else:
        if null_model:
            yield null_model.expected_at_a_distance(ban)
        yield sum(table.expected(masks) for table in on_tier.dominance(earlier))
        yield _with_any_daughters(replace(ban, condition=Count(most=0)), forest)


def _of_distant_count(
    positions: Sequence[Any], count: Count, null_model: DistantNullModel
) -> Iterator[float]:
    (mother, daughter), counted = positions, list(map(having, null_model.classes.common))
    if mother and daughter in counted and count.least < 2 and count.most in (1, None):
        several, none = null_model.daughters(mother)[1][:, counted.index(daughter)]
        yield float(max(several if count.most else 0, none if count.least else 0))


def _with_any_daughters(constraint: Constraint, forest: Forest) -> float:
    """If any label had the daughters of any node."""
    mother, *others = constraint.positions
    of_any_label = replace(constraint, factor=Factor.of([ANY_LABEL, *others]))
    breaking = len(violations_in(forest, of_any_label))
    mothers, nodes = (_number(c, constraint.tier, forest) for c in (mother, ANY_LABEL))
    return mothers * breaking / max(nodes, 1)


def _by_the_middle(ban: Constraint, forest: Forest) -> float:
    """If the last of three positions depended on the middle one alone."""
    pairs = (on_trees(ban.tier, ban.positions[n : n + 2], ban.factor.relations[n]) for n in (0, 1))
    first, last = (len(violations_in(forest, pair)) for pair in pairs)
    return first * last / max(_number(ban.positions[1], ban.tier, forest), 1)


def _number(position: Any, tier: Any, forest: Forest) -> int:
    return int(np.count_nonzero(forest.labels.mask(position)[forest.on(tier).codes]))
