"""Where trees violate a constraint over bundles, found in many trees at once."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Literal

import numpy as np

from subreg.automata.regexes import parse_regex
from subreg.automata.state_sets import bits
from subreg.constraints.classes import bundles
from subreg.constraints.conditions import Count, Movement, Pattern
from subreg.constraints.constraint import Constraint
from subreg.constraints.dependencies import SIDES, banned_side
from subreg.constraints.factors import Factor
from subreg.matching.forests import Forest, Projection
from subreg.matching.labels import Labels
from subreg.matching.movement import MovementChecker
from subreg.matching.on_paths import PossibleViolation
from subreg.matching.steps import Array

_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


def violations_in(forest: Forest, constraint: Constraint) -> Array:
    """A row of nodes for each, of which the first is a node of the tree or its edge. ⋉ is -1."""
    tier, labels = forest.on(constraint.tier), forest.labels
    mother, *others = constraint.positions
    if isinstance(constraint.condition, Count):
        allowed = constraint.condition.allows(tier.daughter_counts(labels.mask(others[0])))
        places = np.flatnonzero(labels.mask(mother)[tier.codes] & ~allowed)[:, None]
    elif isinstance(constraint.condition, Pattern):
        places = _mismatches(constraint, pattern_machine(constraint.condition), tier, labels)
    elif isinstance(constraint.condition, Movement):
        places = MovementChecker(constraint.condition).violations(tier, labels)
    elif constraint.factor.relation == "sisterhood":
        places = _sisters(constraint, tier, labels)
    else:
        places = _occurrences(constraint, tier, labels)
    return np.append(tier.nodes, -1)[places]


def cases_in(forest: Forest, ban: Constraint) -> Array:
    """The pairs of nodes that an agreement speaks of, whether they agree or not."""
    tier, labels = forest.on(ban.tier), forest.labels
    find = _sisters if ban.factor.relation == "sisterhood" else _occurrences
    return np.asarray(tier.nodes[find(ban, tier, labels, agreeing_too=True)])


def case_count(forest: Forest, ban: Constraint) -> int:
    """How often an agreement or a word order could have been violated. 0 for other constraints."""
    if ban.attribute:
        return len(cases_in(forest, ban))
    if not (side := banned_side(ban)):
        return 0
    mother, (dependent,) = ban.positions
    either = (dependent._replace(has=(*set(dependent.has) - {side}, each)) for each in SIDES)
    return len(violations_in(forest, replace(ban, factor=Factor(mother, bundles(*either)))))


def possible_violations(
    forest: Forest, constraints: Iterable[Constraint]
) -> Iterator[PossibleViolation]:
    for constraint in constraints:
        # A quick test that spares most of a long list of constraints.
        if all(forest.labels.mask(position).any() for position in required_positions(constraint)):
            rows = violations_in(forest, constraint)
            for tree, row in zip(forest.items[rows[:, 0]].tolist(), rows.tolist(), strict=True):
                yield PossibleViolation(tree, tuple(map(forest.place, row)), iter([constraint]))


def violating_trees(forest: Forest, constraint: Constraint) -> Array:
    return np.unique(forest.items[violations_in(forest, constraint)[:, 0]])


def required_positions(constraint: Constraint) -> tuple[frozenset[str] | None, ...]:
    """Those that must all have members for it to be violated."""
    condition = constraint.condition
    demands = isinstance(condition, Pattern | Movement) or (
        isinstance(condition, Count) and condition.least
    )
    return constraint.positions[:1] if demands else constraint.positions


def _fitting(constraint: Constraint, place: int, tier: Projection, labels: Labels) -> Array:
    """By node of the tier: whether it can stand in this position."""
    mask = labels.mask(constraint.positions[place])
    if constraint.attribute:
        mask = mask & (labels.compared(constraint.attributes)[1][place] > 0)
    fitting = mask[tier.codes]
    for guard in constraint.guards:
        if guard.position == place:
            fitting &= (tier.daughter_counts(labels.mask(guard.daughter)) > 0) == guard.required
    return np.asarray(fitting)


def _disagreeing(ban: Constraint, pairs: Array, tier: Projection, labels: Labels) -> Array:
    values, numbers = labels.compared(ban.attributes)
    first, second = tier.codes[pairs.T]
    return np.asarray(pairs[values.disagree(numbers[0][first], numbers[1][second])])


def _occurrences(
    constraint: Constraint, tier: Projection, labels: Labels, agreeing_too: bool = False
) -> Array:
    """From the last position back: each step up or to the left leads to one node at most."""
    relations = list(constraint.factor.relations)
    fitting = np.ones(len(tier.nodes), np.bool_)
    if at_leaf := constraint.positions[-1] is None:
        fitting = tier.daughter_counts() == 0
        del relations[-1]
    columns = [np.flatnonzero(fitting & _fitting(constraint, len(relations), tier, labels))]
    sisters = tier.left_sisters() if "sibling" in relations and len(columns[0]) else tier.mothers
    for place, relation in reversed(list(enumerate(relations))):
        before = (sisters if relation == "sibling" else tier.mothers)[columns[0]]
        kept = (before >= 0) & _fitting(constraint, place, tier, labels)[before]
        columns = [column[kept] for column in (before, *columns)]
    if at_leaf:
        columns.append(np.full_like(columns[0], -1))
    found = np.column_stack(columns)
    if constraint.attribute and not agreeing_too:
        return _disagreeing(constraint, found, tier, labels)
    return found


def _sisters(
    ban: Constraint, tier: Projection, labels: Labels, agreeing_too: bool = False
) -> Array:
    """Each second node once, with the leftmost sister that makes a violation with it."""
    firsts, seconds = (np.flatnonzero(_fitting(ban, place, tier, labels)) for place in (0, 1))
    kinds = np.zeros(len(firsts), np.int64)
    if ban.attribute:
        kinds = labels.compared(ban.attributes)[1][0][tier.codes[firsts]]
    # Of sisters with the same values two will do, so that a flat tree takes linear time.
    keys = tier.mothers[firsts].astype(np.int64) * (kinds.max(initial=0) + 1) + kinds
    order = keys.argsort(kind="stable")
    firsts = firsts[order[np.arange(len(keys)) - keys[order].searchsorted(keys[order]) < 2]]
    starts, ends = (
        tier.mothers[firsts].searchsorted(tier.mothers[seconds], side) for side in _SIDES
    )
    sizes = ends - starts
    places = np.arange(sizes.sum()) + (starts + sizes - sizes.cumsum()).repeat(sizes)
    pairs = np.column_stack([firsts[places], seconds.repeat(sizes)])
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    if ban.attribute and not agreeing_too:
        pairs = _disagreeing(ban, pairs, tier, labels)
    pairs = pairs[np.lexsort(pairs.T)]
    return np.asarray(pairs[np.unique(pairs[:, 1], return_index=True)[1]])


class PatternMachine:
    """An acceptor over a constraint's classes. A set of its states is a number with a bit each."""

    def __init__(self, pattern: Pattern) -> None:
        acceptor = parse_regex(pattern.expression)[0]
        self.size = acceptor.state_count
        self.starts = sum(1 << state for state in acceptor.starts.tolist())
        self.finals = sum(1 << state for state in acceptor.finals())
        self._arcs = [(source, int(name), target) for source, name, target in acceptor.arcs()]

    def moves(self, constraint: Constraint, labels: Labels) -> list[tuple[int, ...]]:
        """By code, where each state may go. A label may be read as any class that it is in."""
        moves = [[0] * self.size for _ in range(labels.size)]
        for source, position, target in self._arcs:
            for code in np.flatnonzero(labels.mask(constraint.positions[position])).tolist():
                moves[code][source] |= 1 << target
        return list(map(tuple, moves))


pattern_machine = lru_cache(1_000)(PatternMachine)


def _mismatches(
    constraint: Constraint, machine: PatternMachine, tier: Projection, labels: Labels
) -> Array:
    moves = machine.moves(constraint, labels)
    mothers = labels.mask(constraint.positions[0])[tier.codes]
    states = dict.fromkeys(np.flatnonzero(mothers).tolist(), machine.starts)
    daughters = np.flatnonzero(mothers[tier.mothers] & (tier.mothers >= 0))
    steps = zip(tier.mothers[daughters].tolist(), tier.codes[daughters].tolist(), strict=True)
    for mother, code in steps:
        states[mother] = reached(states[mother], moves[code])
    broken = [mother for mother, last in states.items() if not last & machine.finals]
    return np.array(broken, np.int64)[:, None]


def reached(states: int, moves: tuple[int, ...]) -> int:
    found = 0
    for state in bits(states):
        found |= moves[state]
    return found
