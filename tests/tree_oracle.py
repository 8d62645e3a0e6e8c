"""Constraints on trees of bundles, straight from their definitions. Trees are `subreg.Tree`s."""

import re
from functools import cache

from subreg import Tree
from subreg.constraints.classes import ANY_LABEL, Description, bundles
from subreg.constraints.conditions import Agreement, Count, Guard, Pattern
from subreg.constraints.constraint import on_trees

LABELS = ("a:n=1", "a:b:n=2", "b", "c:n=1,3")
# Two of them also have a second attribute with the same values.
LAYERED = ("a:n=1", "a:b:m=1:n=2", "b:m=2", "c:n=1,3")
FEATURES = ("a", "b", "c", "n=1", "n=2", "n=3")
EDGE = "⋊"


def fits(label, own):
    features = {*label.split(":"), *(f"n={value}" for value in values(label, "n"))}
    if label == EDGE or not own:
        return label == EDGE and not own
    return any(set(d.has) <= features and features.isdisjoint(d.lacks) for d in own)


def projected(tree, tier):
    below = [own for child in tree.children for own in projected(child, tier)]
    return [Tree(tree.label, below)] if fits(tree.label, tier) else below


def nodes(tree):
    yield tree
    for child in tree.children:
        yield from nodes(child)


def values(label, attribute):
    written = (feature[2:] for feature in label.split(":") if feature.startswith(attribute + "="))
    return {value for several in written for value in several.split(",")}


def counts_against(constraint, row):
    """Whether these nodes, which show the factor, disagree and meet the conditions."""
    if constraint.attribute:
        one, other = map(values, (node.label for node in row), constraint.attributes)
        if not one or not other or one & other:
            return False
    return all(
        required == any(fits(child.label, daughter) for child in row[position].children)
        for position, daughter, required in constraint.guards
    )


def chains(sisters, place, positions, relations):
    """The nodes of each occurrence of the factor that begins at this node."""
    node = sisters[place]
    if not fits(node.label, positions[0]):
        return []
    if len(positions) == 1 or (not positions[1] and not node.children):
        return [[node]]
    nexts = [(node.children, n) for n in range(len(node.children))]
    if relations[0] == "sibling":
        nexts = [(sisters, place + 1)] * (place + 1 < len(sisters))
    return [[node, *rest] for at in nexts for rest in chains(*at, positions[1:], relations[1:])]


def violations(tree, constraint):
    top = Tree(EDGE, projected(tree, constraint.tier))
    if constraint.factor.relation == "sisterhood":
        return sum(
            any(
                fits(first.label, constraint.positions[0])
                and counts_against(constraint, [first, second])
                for first in mother.children[:place] + mother.children[place + 1 :]
            )
            for mother in nodes(top)
            for place, second in enumerate(mother.children)
            if fits(second.label, constraint.positions[1])
        )
    if not isinstance(constraint.condition, Count | Pattern):
        starts = [
            ([top], 0),
            *((n.children, k) for n in nodes(top) for k in range(len(n.children))),
        ]
        return sum(
            counts_against(constraint, row)
            for at in starts
            for row in chains(*at, constraint.positions, constraint.factor.relations)
        )
    rows = [
        [c.label for c in n.children] for n in nodes(top) if fits(n.label, constraint.positions[0])
    ]
    if isinstance(count := constraint.condition, Count):
        counts = [sum(fits(label, constraint.positions[1]) for label in row) for row in rows]
        most = float("inf") if count.most is None else count.most
        return sum(not count.least <= number <= most for number in counts)
    pattern = "".join(
        part
        if isinstance(part, str)
        else "[x"
        + "".join(str(n) for n, s in enumerate(LABELS) if fits(s, constraint.positions[part]))
        + "]"
        for part in constraint.condition.parts
    )
    return sum(
        not re.fullmatch(pattern, "".join(str(LABELS.index(s)) for s in row)) for row in rows
    )


def random_constraint(rng):
    def one():
        has, lacks = (tuple(rng.sample(FEATURES, rng.choice(n))) for n in ((0, 1, 1, 2), (0, 0, 1)))
        return bundles(Description(has, lacks))

    def start():
        return None if rng.random() < 0.2 else one()

    tier, kind = ANY_LABEL if rng.random() < 0.3 else bundles(*one(), *one()), rng.randrange(7)
    if kind == 0:
        least = rng.randint(0, 2)
        return on_trees(
            tier, (start(), one()), condition=Count(least, rng.choice([None, least, least + 1]))
        )
    if kind == 1:
        parts = rng.choice([(1, "*", 2, "?"), ("(", 1, "|", 2, 3, ")", "+"), ()])
        letters = [one() for part in parts if isinstance(part, int)]
        return on_trees(tier, (start(), *letters), condition=Pattern(parts))
    if kind == 2:
        return on_trees(tier, (one(), one()), rng.choice(["dominance", "sibling"]), Agreement("n"))
    if kind == 3:
        return on_trees(tier, (one(), one(), one())[: rng.randint(2, 3)], "sibling")
    if kind == 4:
        return on_trees(tier, (start(), one(), one()), ("dominance", "sibling"))
    return on_trees(tier, (start(), one(), start()) if kind == 5 else (start(), start()))


def random_ban_of_two(rng):
    """Over `LAYERED`, in any relation, perhaps with agreement and with conditions."""

    def one():
        return bundles(Description(tuple(rng.sample(FEATURES, rng.choice((0, 0, 1))))))

    relation = rng.choice(["dominance", "sibling", "sisterhood", "sisterhood"])
    agreement = rng.choice([None, Agreement("n"), Agreement("n", "m"), Agreement("m", "n")])
    guards = [Guard(rng.randrange(2), one(), rng.random() < 0.4) for _ in range(rng.randrange(3))]
    return on_trees(bundles(*one(), *one()), (one(), one()), relation, agreement, guards)


@cache
def all_trees(size, labels=LABELS):
    return [Tree(label, below) for label in labels for below in _forests(size - 1, labels)]


@cache
def _forests(size, labels):
    if not size:
        return [()]
    return [
        (first, *rest)
        for own in range(1, size + 1)
        for first in all_trees(own, labels)
        for rest in _forests(size - own, labels)
    ]
