"""Leaving out the constraints that the others imply, over the labels of the sample."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from subreg.automata.trees.automaton import TooManyTreeStates
from subreg.constraints.classes import ANY_LABEL
from subreg.constraints.constraint import Constraint
from subreg.constraints.dependencies import banned_side, without
from subreg.grammars.automata.trees import tree_automaton
from subreg.learners.bundles.label_classes import is_treebank
from subreg.learners.search.significance import Finding
from subreg.matching.labels import Labels
from subreg.matching.steps import Array, different_rows

# Past this, telling which constraints the others imply would take longer than finding them.
_MOST_STATES = 600

Findings = list[Finding[Constraint]]


def without_implied(
    bans: Findings, tendencies: Findings, labels: Labels
) -> tuple[Findings, Findings]:
    """A ban goes only if bans imply it. A tendency goes if any of the others do."""
    bans = _without_covered(bans, [], labels)
    bans = _by_one_other(bans, [], labels) if is_treebank(labels) else _by_automaton(bans, labels)
    return bans, _by_one_other(_without_covered(tendencies, bans, labels), bans, labels)


def _without_covered(findings: Findings, given: Findings, labels: Labels) -> Findings:
    """The weakest are tried first."""
    for finding in sorted(findings, key=lambda each: -each.log_p):
        others = [other for other in findings if other is not finding]
        if _is_covered(finding.constraint, [each.constraint for each in given + others], labels):
            findings = others
    return findings


def _is_covered(ban: Constraint, others: Sequence[Constraint], labels: Labels) -> bool:
    """Whether each two labels that it keeps apart are kept apart by another of its kind."""
    side = banned_side(ban)

    def is_wider(other: Constraint) -> bool:
        same_kind = (other.tier, other.factor.relations) == (ban.tier, ban.factor.relations)
        return (
            same_kind
            and (other.positions[-1] is None) == (ban.positions[-1] is None)
            and other.condition in (ban.condition, *([None] if ban.attribute else []))
            and set(other.guards) <= set(ban.guards)
            and banned_side(other) in ("", side)
        )

    def mask(constraint: Constraint, place: int) -> Array:
        """The sample need have no word on the banned side, so any that might stand there counts."""
        position = constraint.positions[place]
        return labels.mask(without(position, side) if side and place else position)

    if len(ban.positions) != 2 or (ban.condition and not ban.attribute):
        return False
    if not (wider := list(filter(is_wider, others))):
        return False
    # For each position: the different sets of wider bans that its labels are in.
    firsts, seconds = (
        different_rows(np.column_stack([mask(other, place) for other in wider])[mask(ban, place)])[
            0
        ]
        for place in (0, 1)
    )
    return bool((firsts @ seconds.T).all())


def _by_one_other(findings: Findings, given: Findings, labels: Labels) -> Findings:
    """Where the automaton of all would be too large, those of two at a time still tell much."""
    machines = {
        each.constraint: tree_automaton([each.constraint], labels, bool)
        for each in given + findings
        if not (each.constraint.attribute or banned_side(each.constraint))
    }
    for finding in sorted(findings, key=lambda each: -each.log_p):
        if (machine := machines.pop(ban := finding.constraint, None)) is None:
            continue
        violating = machine.complement()
        related = (machines[other] for other in machines if other.features() & ban.features())
        if all(other.intersected(violating).accepting.any() for other in related):
            machines[ban] = machine
        else:
            findings = [other for other in findings if other is not finding]
    return findings


def _by_automaton(findings: Findings, labels: Labels) -> Findings:
    """Local constraints come first. Once the automaton is large, all the rest are kept."""
    ordered = sorted(findings, key=lambda f: (f.constraint.tier != ANY_LABEL, f.log_p))
    machine, implied = tree_automaton([], labels, bool), set()
    with suppress(TooManyTreeStates):
        for finding in ordered:
            alone = tree_automaton([finding.constraint], labels, bool)
            if machine.intersected(alone.complement(), _MOST_STATES).accepting.any():
                machine = machine.intersected(alone, _MOST_STATES)
            else:
                implied.add(finding.constraint)
    return [kept for kept in findings if kept.constraint not in implied]
