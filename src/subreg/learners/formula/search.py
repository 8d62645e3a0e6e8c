"""From labelled words to a model: the steps of the search, in their order."""

import math
from typing import NamedTuple

import numpy as np

from subreg.automata.transitions import Transitions
from subreg.constraints.features import FeatureTable
from subreg.core.coded import Coded
from subreg.formulas.fit import Fit, Mislabelled
from subreg.formulas.logic import Expression, atoms
from subreg.formulas.model import Formula, SmallAutomaton
from subreg.learners.formula.assembly import Assembly
from subreg.learners.formula.descriptions import CodedAtom, Descriptions
from subreg.learners.formula.edits import Edits
from subreg.learners.formula.machines import MachineSearch, machine_length, machine_verdicts
from subreg.learners.formula.rivals import has_language, rivals_of
from subreg.learners.formula.selection import chosen_atoms
from subreg.learners.formula.size_principle import SizePrinciple
from subreg.learners.formula.words import LabelledWords
from subreg.matching.steps import Array

# With `exact`, the labels count so many times, and so an error costs more than a test does.
_EXACT_WEIGHT = 20
# Up to so many words, a formula that fits them all is named even if chance could explain it.
_FEW_WORDS = 40
# In a sample of over twice so many words, these are tried first, and often settle it.
_PILOT = 2_000


class _Found(NamedTuple):
    shortest: Expression
    # The same after the size principle.
    formula: Expression
    # If it is better than that.
    machine: Transitions | None

    def verdicts(self, assembly: Assembly) -> Array:
        if self.machine:
            return machine_verdicts(self.machine, assembly.words.words)
        return assembly.words.members(assembly.accepted(self.formula))


def shortest_model(
    words: Coded, good: Array, features: FeatureTable, exact: bool
) -> Formula | SmallAutomaton:
    """The words are different ones, in no meaningful order."""
    descriptions, weight = Descriptions(words.alphabet, features), _EXACT_WEIGHT if exact else 1

    def first_words(count: int, weight: int) -> Assembly:
        labelled = LabelledWords(words.take(np.arange(count)), good[:count], weight)
        return Assembly(Edits(labelled, descriptions))

    whole = first_words(len(words), 1)
    found = _search(first_words(_PILOT, weight)) if len(words) > 2 * _PILOT else None
    if not found or (found.verdicts(whole) != whole.words.labels).any():
        found = _search(first_words(len(words), weight) if exact else whole)
    if found.machine:
        model = SmallAutomaton([found.machine.acceptor(words.alphabet).trimmed()])
        model.fit = _fit(whole, found, machine_length(found.machine))
        return model
    formula, others = found.formula, [found.shortest]
    if not atoms(formula) and len(words) <= _FEW_WORDS:
        others.append(shortest_formula(first_words(len(words), _EXACT_WEIGHT))[0])
    fit = _fit(whole, found, descriptions.formula_length(formula))
    rivals = rivals_of(formula, others, whole)
    return Formula(words.alphabet, descriptions.spelled(formula), features, rivals=rivals, fit=fit)


def _search(assembly: Assembly) -> _Found:
    shortest, pool = shortest_formula(assembly)
    principle, machines = SizePrinciple(assembly, shortest), MachineSearch(assembly.words, pool)
    formula = principle.narrowed()
    machine = machines.shorter_than(assembly.length(formula))
    if machine and not has_language(formula, machine, assembly.descriptions):
        verdicts = machine_verdicts(machine, assembly.words.words)
        if principle.prefers(machine, machines.length(machine), verdicts, formula):
            return _Found(shortest, formula, machine)
    return _Found(shortest, formula, None)


def shortest_formula(assembly: Assembly) -> tuple[Expression, list[CodedAtom]]:
    """With the atoms that it was chosen from.

    Sets of symbols that must be spelled out can mimic almost anything, so they come second.
    """
    best, pool = assembly.constant(), list[CodedAtom]()
    for sets in (False, True):
        chosen = chosen_atoms(assembly.edits, atoms(best), sets)
        best = min(best, assembly.polished(assembly.assembled(chosen)), key=assembly.length)
        pool += chosen
        if not assembly.errors(best):
            break
    return best, pool


def _fit(assembly: Assembly, found: _Found, model_length: float) -> Fit:
    words = assembly.words
    wrong = np.flatnonzero(found.verdicts(assembly) != words.labels).tolist()
    mislabelled = sorted(Mislabelled(words.words[n], bool(words.labels[n])) for n in wrong)
    length = model_length + float(words.errors_length(len(wrong)))
    without = assembly.length(assembly.constant())
    return Fit(words.count, tuple(mislabelled), length / math.log(2), without / math.log(2))
