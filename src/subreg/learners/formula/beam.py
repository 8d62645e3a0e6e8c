"""The search for one atom: a beam of edits, under any measure of fit to the labels."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from subreg.learners.formula.descriptions import CodedAtom, Descriptions
from subreg.learners.formula.edits import Candidates, Edits, is_well_formed
from subreg.learners.search.vocabulary import CHOICE
from subreg.matching.steps import Array

# For rows that say where atoms hold, the nats that the labels would then take.
Fit = Callable[[Array], Array]

# The atoms that are edited in a step.
WIDTH = 6
# The steps without a better atom after which the search ends.
PATIENCE = 2
# In choosing what to edit, a description counts so much, since a longer atom may pay only later.
OPTIMISM = 0.5
# Of so many of the best candidates, the next beam is chosen.
_SHORTLIST = 150


def best_atoms(
    edits: Edits,
    fit: Fit,
    starts: Sequence[CodedAtom] = (),
    afresh: bool = True,
    sets: bool = True,
    tiers: Container[int] = (),
) -> list[tuple[float, CodedAtom]]:
    """The atoms that it met, each after its fit plus its length, the best first.

    Without `sets`, no position is a spelled-out set. The `tiers` are described already.
    """
    descriptions = edits.descriptions

    def saving(atom: CodedAtom) -> float:
        return descriptions.own_tier_length(atom) - CHOICE if atom.tier in tiers else 0

    found: dict[CodedAtom, float] = {}
    edited = set(starts)
    groups: Iterable[Candidates] = chain(map(edits.of, starts), edits.seeds() if afresh else ())
    best, idle = np.inf, 0
    while idle < PATIENCE:
        # Of atoms of one kind that hold of the same words, only the most promising is edited.
        beam: dict[tuple[tuple[bool, ...], bytes], CodedAtom] = {}
        for atom, fitted, truth in _shortlist(groups, fit, sets, saving):
            found[atom] = fitted + descriptions.length(atom) - saving(atom)
            if atom not in edited and len(beam) < WIDTH:
                beam.setdefault((_kind(atom, descriptions), truth), atom)
        least = min(found.values(), default=np.inf)
        best, idle = (least, 0) if least < best - 1e-9 else (best, idle + 1)
        edited.update(beam.values())
        groups = map(edits.of, beam.values())
    return sorted((round(score, 6), atom) for atom, score in found.items())


def _shortlist(
    groups: Iterable[Candidates], fit: Fit, sets: bool, saving: Callable[[CodedAtom], float]
) -> Iterator[tuple[CodedAtom, float, bytes]]:
    entries = []
    for group in groups:
        fits = fit(group.truths) if sets else np.where(group.has_set, np.inf, fit(group.truths))
        promise = (fits + OPTIMISM * group.lengths).round(6)
        rows = np.argsort(promise, kind="stable")[: _SHORTLIST // 4].tolist()
        rows.append(int(np.argmin(fits + group.lengths)))
        for row in rows:
            atom, truth = group.atom(row), group.truths[row].tobytes()
            entries.append((promise[row] - OPTIMISM * saving(atom), atom, fits[row], truth))
    entries.sort()
    return (entry[1:] for entry in entries if entry[0] < np.inf and is_well_formed(entry[1]))


def _kind(atom: CodedAtom, descriptions: Descriptions) -> tuple[bool, ...]:
    """Atoms of different kinds mimic each other, but their edits lead elsewhere."""
    has_class = any(bits.bit_count() > 1 for bits in atom.classes)
    return atom.tier != descriptions.anything, any(atom.gaps), atom.times.last > 1, has_class
