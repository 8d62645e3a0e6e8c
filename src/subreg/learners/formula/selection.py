"""Choosing atoms, before it is known how a formula will join them.

A set of atoms is measured by a decision tree over them. That credits an atom which only makes a
label likelier, as the half of a conjunction or the beginning of a factor does.
"""

from collections.abc import Sequence

import numpy as np

from subreg.core.log import progress
from subreg.core.symbols import counted
from subreg.learners.formula.beam import Fit, best_atoms
from subreg.learners.formula.descriptions import CodedAtom
from subreg.learners.formula.edits import Edits
from subreg.learners.formula.words import LabelledWords
from subreg.learners.search.vocabulary import CHOICE
from subreg.matching.steps import Array

MAX_ATOMS = 16
# So many atoms may be added that do not pay until the next one is.
PATIENCE = 1
# Of the best atoms of a search, so many are tried in the tree.
_TRIED = 3
_SPLIT = 2 * CHOICE


def chosen_atoms(edits: Edits, atoms: Sequence[CodedAtom], sets: bool) -> list[CodedAtom]:
    """Add the best atom and revise the others, for as long as that shortens the description."""
    words = edits.words

    def length(atoms: list[CodedAtom]) -> float:
        tree = decision_tree(words, list(map(words.truth, atoms)), words.everything)[0]
        return round(tree + edits.descriptions.joint_length(atoms), 6)

    def with_best(
        others: list[CodedAtom], starts: list[CodedAtom], afresh: bool
    ) -> list[list[CodedAtom]]:
        cells = decision_tree(words, list(map(words.truth, others)), words.everything)[1]
        if not (mixed := [cell for cell in cells if 0 != cell & words.good != cell]):
            return []
        tiers = {atom.tier for atom in others}
        found = best_atoms(edits, splitting(words, mixed), starts, afresh, sets, tiers)
        return [[*others, atom] for _, atom in found[:_TRIED] if atom not in others]

    def revised(atoms: list[CodedAtom], afresh: bool) -> list[CodedAtom]:
        for atom in list(atoms):
            others = [other for other in atoms if other != atom]
            atoms = min([atoms, others, *with_best(others, [atom], afresh)], key=length)
        return atoms

    best = chosen = list(atoms)
    idle = 0
    while (
        idle <= PATIENCE
        and len(chosen) < MAX_ATOMS
        and (options := with_best(chosen, chosen, True))
    ):
        longer = min(options, key=length)
        is_stuck = length(longer) >= length(best)
        chosen = revised(longer, afresh=is_stuck) if len(longer) > 1 else longer
        if length(chosen) < length(best):
            best, idle = chosen, 0
        else:
            chosen, idle = longer, idle + 1
        progress.info("%s chosen", counted(len(best), "test"))
    # A formula may have a use for an atom that a tree cannot afford.
    return list(dict.fromkeys([*best, *chosen]))


def splitting(words: LabelledWords, cells: Sequence[int]) -> Fit:
    """What the labels take if each cell of words is split by an atom, less what they take now."""
    sets = [cell & words.good for cell in cells] + [cell & ~words.good for cell in cells]
    rows, sizes = words.rows(sets), np.array([[each.bit_count()] for each in sets])
    whole = words.code_length(*np.split(sizes, 2))

    def fit(truths: Array) -> Array:
        inside = words.common(truths, rows)
        outside, half = sizes - inside, len(cells)
        split = words.code_length(inside[:half], inside[half:])
        split += words.code_length(outside[:half], outside[half:])
        return np.asarray(np.minimum(split - whole, 0).sum(axis=0))

    return fit


def decision_tree(words: LabelledWords, truths: list[int], cell: int) -> tuple[float, list[int]]:
    """The length of a tree and of the labels at its leaves; and the words at each leaf.

    It is grown greedily to its full depth, and then pruned.
    """

    def labels_length(part: int) -> float:
        good = (part & words.good).bit_count()
        return float(words.code_length(good, part.bit_count() - good))

    unsplit = labels_length(cell)
    truths = [truth for truth in truths if 0 != truth & cell != cell]
    if not truths or cell & words.good in (0, cell):
        return unsplit, [cell]
    best = min(truths, key=lambda t: labels_length(cell & t) + labels_length(cell & ~t))
    (one, cells), (other, more) = (decision_tree(words, truths, cell & t) for t in (best, ~best))
    split = one + other + _SPLIT
    return (split, cells + more) if split < unsplit else (unsplit, [cell])
