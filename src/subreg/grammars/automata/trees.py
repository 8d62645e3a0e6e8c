"""The tree automaton of some constraints.

For one constraint, all that matters of a forest is a summary of its roots on the tier: how many are
in a class, say. So each has a small automaton, and the grammar's is their intersection.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from subreg.automata.trees.automaton import TreeAutomaton
from subreg.constraints.classes import ANY_LABEL
from subreg.constraints.conditions import Count, Guard, Movement, Pattern
from subreg.constraints.constraint import Constraint
from subreg.core.limits import MAX_TREE_STATES
from subreg.matching.labels import Labels, Values
from subreg.matching.movement import MovementChecker
from subreg.matching.on_forests import PatternMachine, pattern_machine, reached
from subreg.matching.steps import EDGE

# The state of a forest that has a violation in it.
_BROKEN = None


class _Summaries(NamedTuple):
    # By code, all that the functions need to know of a label.
    letters: list[Any]
    empty: Hashable
    # That of one node, from its letter and the summary of its daughters.
    single: Callable[[Any, Any], Hashable]
    joined: Callable[[Any, Any], Hashable]
    # Whether a node with this letter may have such daughters.
    allows: Callable[[Any, Any], bool]


def tree_automaton(
    constraints: Iterable[Constraint],
    labels: Labels,
    known: Callable[[str], bool],
    limit: int = MAX_TREE_STATES,
) -> TreeAutomaton:
    """The minimal one, over the labels. It accepts no tree that has one which is not `known`."""
    letters = list(map(known, labels.names))
    machine = TreeAutomaton.built(labels.names, letters, True, bool.__and__, bool.__and__, bool)
    for constraint in constraints:
        machine = machine.intersected(_automaton(constraint.over_bundles(), labels), limit)
    return machine.minimised()


def _automaton(constraint: Constraint, labels: Labels) -> TreeAutomaton:
    if isinstance(constraint.condition, Movement):
        return MovementChecker(constraint.condition).automaton(labels).minimised()
    summaries, on_tier = _summaries(constraint, labels), labels.mask(constraint.tier).tolist()
    if constraint.guards:
        summaries = _guarded(summaries, constraint.guards, labels)

    def under(letter: Any, below: Any) -> Any:
        if letter is None or below is _BROKEN:
            return below
        return summaries.single(letter, below) if summaries.allows(letter, below) else _BROKEN

    def beside(left: Any, right: Any) -> Hashable:
        return _BROKEN if _BROKEN in (left, right) else summaries.joined(left, right)

    def accepts(tree: Any) -> bool:
        return tree is not _BROKEN and summaries.allows(summaries.letters[EDGE], tree)

    letters = [
        letter if on else None for letter, on in zip(summaries.letters, on_tier, strict=True)
    ]
    return TreeAutomaton.built(labels.names, letters[1:], summaries.empty, under, beside, accepts)


def _summaries(constraint: Constraint, labels: Labels) -> _Summaries:
    if isinstance(constraint.condition, Pattern):
        return _of_pattern(constraint, pattern_machine(constraint.condition), labels)
    if isinstance(constraint.condition, Count):
        return _of_count(constraint.positions, constraint.condition, labels)
    if constraint.attribute or constraint.factor.relation == "sisterhood":
        return _of_pair(constraint, labels)
    if "sibling" in constraint.factor.relations:
        return _of_sisters(constraint, labels)
    if len(constraint.positions) == 3:
        return _of_chain(constraint, labels)
    mother, daughter = constraint.positions
    if daughter is None:
        return _of_count((mother, ANY_LABEL), Count(least=1), labels)
    return _of_count((mother, daughter), Count(most=0), labels)


def _letters(labels: Labels, positions: Iterable[Any]) -> list[Any]:
    """By code, whether it is in each of the positions."""
    return list(map(tuple, np.transpose(list(map(labels.mask, positions))).tolist()))


def _of_count(positions: Iterable[Any], count: Count, labels: Labels) -> _Summaries:
    enough = count.least if count.most is None else count.most + 1
    return _Summaries(
        _letters(labels, positions),
        0,
        lambda letter, _: min(int(letter[1]), enough),
        lambda left, right: min(left + right, enough),
        lambda letter, number: not letter[0] or bool(count.allows(number)),
    )


def _guarded(inner: _Summaries, guards: Sequence[Guard], labels: Labels) -> _Summaries:
    """Beside the inner summary, whether some root is in the class of each guard."""

    def letter_over(letter: Any, below: Any) -> Any:
        """A node is not in a position whose guard it fails."""
        failed = {g.position for g, had in zip(guards, below[1], strict=True) if had != g.required}
        return tuple(0 if place in failed else part for place, part in enumerate(letter[0]))

    def joined(left: Any, right: Any) -> Hashable:
        both = inner.joined(left[0], right[0])
        return _BROKEN if both is _BROKEN else (both, tuple(map(max, left[1], right[1])))

    in_classes = _letters(labels, (guard.daughter for guard in guards))
    return _Summaries(
        list(zip(inner.letters, in_classes, strict=True)),
        (inner.empty, (False,) * len(guards)),
        lambda letter, below: (inner.single(letter_over(letter, below), below[0]), letter[1]),
        joined,
        lambda letter, below: inner.allows(letter_over(letter, below), below[0]),
    )


def _of_pair(ban: Constraint, labels: Labels) -> _Summaries:
    """A plain ban is an agreement in which the two positions never have the same value."""
    values, by_code = Values([(), ("first",), ("second",)]), np.array([[1], [2]])
    if ban.attribute:
        values, by_code = labels.compared(ban.attributes)
    # By code, the number of its values in each of the two positions; 0 where it does not fit.
    numbers = (by_code * list(map(labels.mask, ban.positions))).tolist()
    letters, firsts = list(zip(*numbers, strict=True)), np.unique(numbers[0])

    @cache
    def ruled_out(second: int) -> frozenset[int]:
        """The values of the first position that disagree with these of the second."""
        return frozenset(firsts[values.disagree(firsts, np.array(second))].tolist())

    if ban.factor.relation == "sisterhood":
        # A summary is the roots' values as first nodes, and those that they rule out in a sister.
        def among(left: Any, right: Any) -> Any:
            clash = left[0] & right[1] or left[1] & right[0]
            return _BROKEN if clash else (left[0] | right[0], left[1] | right[1])

        return _Summaries(
            letters,
            (frozenset(), frozenset()),
            lambda letter, _: (frozenset(letter[:1]) - {0}, ruled_out(letter[1])),
            among,
            lambda *_: True,
        )

    if ban.factor.relations == ("dominance",):
        # A summary is the values that the roots' mother may not have.
        return _Summaries(
            letters,
            frozenset(),
            lambda letter, _: ruled_out(letter[1]),
            frozenset.union,
            lambda letter, forbidden: letter[0] not in forbidden,
        )

    # A summary is the first root's values as a right sister, and the last root's as a left one.
    def joined(left: Any, right: Any) -> Any:
        if not (left and right):
            return left or right
        return _BROKEN if left[1] in ruled_out(right[0]) else (left[0], right[1])

    return _Summaries(letters, (), lambda letter, _: letter[::-1], joined, lambda *_: True)


def _of_chain(ban: Constraint, labels: Labels) -> _Summaries:
    """Whether some root is the last position, and whether one begins the last two."""
    leaf = not ban.positions[-1]
    return _Summaries(
        _letters(labels, ban.positions),
        (False, False),
        lambda letter, below: (leaf or letter[2], letter[1] and below[0] != leaf),
        lambda left, right: (left[0] or right[0], left[1] or right[1]),
        lambda letter, below: not (letter[0] and below[1]),
    )


def _of_sisters(ban: Constraint, labels: Labels) -> _Summaries:
    """The letters of the first few roots and of the last few, and whether the factor occurs."""
    first = int(ban.factor.relations[0] == "dominance")
    width = len(ban.positions) - first

    def joined(left: Any, right: Any) -> Hashable:
        middle = left[1] + right[0]
        windows = (middle[start : start + width] for start in range(len(middle) - width + 1))
        if left[2] or right[2] or any(all(w[n][n] for n in range(width)) for w in windows):
            return (), (), True
        return (left[0] + right[0])[: width - 1], (left[1] + right[1])[1 - width :], False

    return _Summaries(
        _letters(labels, ban.positions),
        ((), (), False),
        lambda letter, _: ((letter[first:],), (letter[first:],), False),
        joined,
        lambda letter, below: not (below[2] and (letter[0] or not first)),
    )


def _of_pattern(constraint: Constraint, machine: PatternMachine, labels: Labels) -> _Summaries:
    """For each state of the pattern's acceptor, those to which the roots may lead from it."""
    mothers = labels.mask(constraint.positions[0]).tolist()
    return _Summaries(
        list(zip(mothers, machine.moves(constraint, labels), strict=True)),
        tuple(1 << state for state in range(machine.size)),
        lambda letter, _: letter[1],
        lambda left, right: tuple(reached(states, right) for states in left),
        lambda letter, moves: (
            not letter[0] or bool(reached(machine.starts, moves) & machine.finals)
        ),
    )
