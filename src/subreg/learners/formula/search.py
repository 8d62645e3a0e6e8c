"""From labelled words to a model: the steps of the search, in their order."""

import math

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
from subreg.learners.formula.machines import MachineSearch
from subreg.learners.formula.rivals import has_language, rivals_of
from subreg.learners.formula.selection import chosen_atoms
from subreg.learners.formula.size_principle import SizePrinciple
from subreg.learners.formula.words import LabelledWords
from subreg.matching.steps import Array

# With `exact`, the labels count so many times, and so an error costs more than a test does.
_EXACT_WEIGHT = 20
# Up to so many words, a formula that fits them all is named even if chance could explain it.
_FEW_WORDS = 40


def shortest_model(
    words: Coded, good: Array, features: FeatureTable, exact: bool
) -> Formula | SmallAutomaton:
    descriptions = Descriptions(words.alphabet, features)
    usual = Assembly(Edits(LabelledWords(words, good), descriptions))
    strict = usual
    if exact or len(words) <= _FEW_WORDS:
        strict = Assembly(Edits(LabelledWords(words, good, _EXACT_WEIGHT), descriptions))
    assembly = strict if exact else usual
    shortest, pool = shortest_formula(assembly)
    principle = SizePrinciple(assembly, shortest)
    formula = principle.narrowed()
    machines = MachineSearch(assembly.words, pool)
    machine = machines.shorter_than(assembly.length(formula))
    if machine and not has_language(formula, machine, descriptions):
        verdicts = machines.verdicts(machine)
        if principle.prefers(machine, machines.length(machine), verdicts, formula):
            return _automaton(machine, _fit(usual, verdicts, machines.description(machine)), words)
    others = [shortest]
    if not atoms(formula) and strict is not assembly:
        others.append(shortest_formula(strict)[0])
    verdicts = usual.words.members(usual.accepted(formula))
    fit = _fit(usual, verdicts, descriptions.formula_length(formula))
    rivals = rivals_of(formula, others, usual)
    return Formula(words.alphabet, descriptions.spelled(formula), features, rivals=rivals, fit=fit)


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


def _automaton(machine: Transitions, fit: Fit, words: Coded) -> SmallAutomaton:
    model = SmallAutomaton([machine.acceptor(words.alphabet).trimmed()])
    model.fit = fit
    return model


def _fit(assembly: Assembly, verdicts: Array, model_length: float) -> Fit:
    words = assembly.words
    wrong = np.flatnonzero(verdicts != words.labels).tolist()
    mislabelled = sorted(Mislabelled(words.words[n], bool(words.labels[n])) for n in wrong)
    length = model_length + float(words.errors_length(len(wrong)))
    without = assembly.length(assembly.constant())
    return Fit(words.count, tuple(mislabelled), length / math.log(2), without / math.log(2))
