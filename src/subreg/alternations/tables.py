"""Rules as the tables that the kernels and the transducers read."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from subreg.alternations.coding import DELETED, FOLLOWS, PRECEDES, REPLACES
from subreg.alternations.inventory import EDGE_CODE, NOWHERE, Array, Corpus, Inventory, Values
from subreg.alternations.rules import ANY_SEGMENT, Rule
from subreg.constraints.classes import Description, Variable, variables_in
from subreg.constraints.parser import Written


class Shape(NamedTuple):
    """A rule from right to left is `mirrored`: it is one from left to right on reversed words."""

    instances: int
    behind: int
    ahead: int
    placement: int
    # Whether the context behind is read on the output.
    iterative: bool
    mirrored: bool


class RuleTable(NamedTuple):
    """A rule has an instance for each choice of signs for its variables. No two match one place.

    An insertion's target is the segment that it follows or, with no left context, precedes.
    """

    shape: Shape
    tier: Array
    # By instance, position and code. The target is first; then those behind it and those ahead
    # of it, each from the nearest on.
    masks: Array
    # By instance and the target's code.
    outcomes: Array


class Cascade(NamedTuple):
    """Some tables of one width in a few arrays, for the kernels."""

    # A row for each rule: its `Shape`, and where its masks and its outcomes begin.
    shapes: Array
    tiers: Array
    # Whether the rule can do anything to a segment.
    targets: Array
    masks: Array
    outcomes: Array

    @classmethod
    def of(cls, tables: Sequence[RuleTable], width: int) -> "Cascade":
        shapes, masks, outcomes = [], [np.zeros((0, width), np.bool_)], [np.zeros((0, width))]
        for table in tables:
            shapes.append((*table.shape, sum(map(len, masks)), sum(map(len, outcomes))))
            masks.append(table.masks.reshape(-1, width))
            outcomes.append(table.outcomes)
        return cls(
            np.array(shapes, np.int64).reshape(-1, len(Shape._fields) + 2),
            np.array([table.tier for table in tables], np.bool_).reshape(-1, width),
            np.array([t.masks[:, 0].any(axis=0) for t in tables], np.bool_).reshape(-1, width),
            np.concatenate(masks),
            np.concatenate(outcomes).astype(np.int32),
        )

    def rewritten(self, corpus: Corpus) -> Corpus:
        from subreg.alternations.kernels.rewriting import rewrite_words

        for number in range(len(self.shapes)):
            codes, starts = np.empty(2 * len(corpus.codes), np.int32), np.empty_like(corpus.starts)
            rewrite_words(*self, number, *corpus, codes, starts)
            corpus = Corpus(codes[: starts[-1]], starts)
        return corpus


def tier_of(rule: Rule, inventory: Inventory) -> Array:
    tier = inventory.members(rule.tier or ANY_SEGMENT).copy()
    tier[[EDGE_CODE, *map(inventory.codes.__getitem__, rule.boundaries)]] = True
    tier[NOWHERE] = rule.tier is None
    return tier


def rule_table(rule: Rule, inventory: Inventory, present: Array | None = None) -> RuleTable:
    """Only the codes that are `present` are targets, so that no needless segment is made."""
    behind, ahead = list(rule.left[::-1]), list(rule.right)
    placement = REPLACES if rule.target else FOLLOWS if behind else PRECEDES
    target = rule.target or (behind or ahead).pop(0)
    choices = list(_choices(rule))
    present = np.ones(inventory.size, np.bool_) if present is None else present
    present = present & tier_of(rule, inventory)
    targets = [_members(target, plus, inventory) & present for plus in choices]
    # The outcomes come first, since they may add segments that the contexts then have to know.
    outcomes = [
        _outcomes(rule, plus, inventory, _widened(among, inventory.size))
        for plus, among in zip(choices, targets, strict=True)
    ]
    outcome_rows = np.array([_widened(row, inventory.size) for row in outcomes], np.int32)
    tier = tier_of(rule, inventory)
    masks = tier & np.array([
        [_widened(among, inventory.size), *(_members(w, plus, inventory) for w in behind + ahead)]
        for plus, among in zip(choices, targets, strict=True)
    ])  # fmt: skip
    if placement == REPLACES:
        masks[:, 0] &= outcome_rows != np.arange(inventory.size)
    if rule.if_identical:
        masks, outcome_rows = _for_each_segment(masks, outcome_rows, 1 + len(behind) * bool(ahead))
    if mirrored := rule.direction == "right to left":
        masks[:, 1:] = np.roll(masks[:, 1:], len(ahead), axis=1)
        behind, ahead = ahead, behind
        placement = {FOLLOWS: PRECEDES, PRECEDES: FOLLOWS}.get(placement, placement)
    iterative = rule.direction != "at once"
    shape = Shape(len(masks), len(behind), len(ahead), placement, iterative, mirrored)
    return RuleTable(shape, tier, masks, outcome_rows)


def present_after(table: RuleTable, present: Array) -> Array:
    """The codes that words may hold once the rule has applied."""
    present = _widened(present, len(table.tier))
    made = table.outcomes[table.masks[:, 0]]
    present[made[made != DELETED]] = True
    return present


def _choices(rule: Rule) -> Iterator[dict[str, bool]]:
    letters = sorted({variable.letter for variable in rule.variables()})
    for choice in product([True, False], repeat=len(letters)):
        yield dict(zip(letters, choice, strict=True))


def _value(variable: Variable, plus: Mapping[str, bool], opposite: bool = False) -> str:
    is_plus = plus[variable.letter] != variable.negated
    return ("+" if is_plus != opposite else "-") + variable.feature


def _members(written: Written, plus: Mapping[str, bool], inventory: Inventory) -> Array:
    members = inventory.members(written)
    for variable in variables_in(written.terms):
        # A contour has both values, and so gives the variable neither.
        members = members & inventory.having(_value(variable, plus))
        members &= ~inventory.having(_value(variable, plus, opposite=True))
    return members


def _outcomes(rule: Rule, plus: Mapping[str, bool], inventory: Inventory, among: Array) -> Array:
    if isinstance(rule.change, Description):
        values: Values = (*rule.change.has, *(_value(v, plus) for v in rule.change.variables))
        return inventory.changed(values, among)
    return np.full(inventory.size, DELETED if rule.change is None else inventory.codes[rule.change])


def _for_each_segment(masks: Array, outcomes: Array, twin: int) -> tuple[Array, Array]:
    instances, codes = np.nonzero(masks[:, 0] & masks[:, twin])
    masks = masks[instances]
    masks[:, 0] = masks[:, twin] = codes[:, None] == np.arange(masks.shape[2])
    return masks, outcomes[instances]


def _widened(row: Array, width: int) -> Array:
    return np.concatenate([row, np.zeros(width - len(row), row.dtype)])
