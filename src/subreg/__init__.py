"""Learn readable grammars from positive examples.

>>> import subreg
>>> model = subreg.learn(["abc", "ebd"])
>>> model.accepts("abd")
False
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from subreg.alternations.rule_set import RuleSet
    from subreg.api.alternations import (
        compare_rules,
        fill_paradigms,
        learn_paradigms,
        learn_rules,
        load_rules,
        save_rules,
    )
    from subreg.api.classes import canonical, classify, diagnose
    from subreg.api.contract import check_learner
    from subreg.api.cooccurrence import cooccurrence
    from subreg.api.data import read
    from subreg.api.descriptions import describe
    from subreg.api.evaluation import cross_validate, evaluate
    from subreg.api.frames import data_frame
    from subreg.api.languages import (
        compare,
        determinise,
        divergence,
        intersect,
        minimise,
        reverse,
        tree_automaton,
    )
    from subreg.api.learning import learn, merge
    from subreg.api.models import explain, load, save, show
    from subreg.api.movement import gap_paths, spoken
    from subreg.api.pages import write_report
    from subreg.api.pictures import draw
    from subreg.api.previews import preview
    from subreg.api.sampling import sample
    from subreg.api.stress import identify_stress, learn_stress, stress_catalogue, stress_system
    from subreg.api.studies import analyze, sweep
    from subreg.api.tableaux import compare_constraints, nonce_words, violation_matrix
    from subreg.automata.automaton import Automaton, Exit
    from subreg.automata.probabilistic.automaton import ProbabilisticAutomaton
    from subreg.automata.trees.automaton import TreeAutomaton
    from subreg.constraints.constraint import Constraint
    from subreg.constraints.factors import Factor, TwoPath, factors, paths
    from subreg.constraints.projection import project
    from subreg.core.displays import Table
    from subreg.core.errors import InputError, LimitExceeded, MissingAbility, SubregError
    from subreg.core.items import Item
    from subreg.core.messages import shell_command
    from subreg.core.model import Model
    from subreg.core.text.segmentation import characters
    from subreg.core.trees import Tree
    from subreg.core.verdicts import UnknownSymbol, Verdict
    from subreg.formulas.model import Formula
    from subreg.grammars.grammar import Grammar
    from subreg.grammars.listed import ListedGrammar
    from subreg.learners.learner import Learner, option
    from subreg.matching.violations import Violation
    from subreg.report.pictures.picture import Picture
    from subreg.report.plots import figures
    from subreg.stress.syllables import StressedWord
    from subreg.stress.system import StressSystem

__all__ = [
    "Automaton",
    "Constraint",
    "Exit",
    "Factor",
    "Formula",
    "Grammar",
    "InputError",
    "Item",
    "Learner",
    "LimitExceeded",
    "ListedGrammar",
    "MissingAbility",
    "Model",
    "Picture",
    "ProbabilisticAutomaton",
    "RuleSet",
    "StressSystem",
    "StressedWord",
    "SubregError",
    "Table",
    "Tree",
    "TreeAutomaton",
    "TwoPath",
    "UnknownSymbol",
    "Verdict",
    "Violation",
    "analyze",
    "canonical",
    "characters",
    "check_learner",
    "classify",
    "compare",
    "compare_constraints",
    "compare_rules",
    "cooccurrence",
    "cross_validate",
    "data_frame",
    "describe",
    "determinise",
    "diagnose",
    "divergence",
    "draw",
    "evaluate",
    "explain",
    "factors",
    "figures",
    "fill_paradigms",
    "gap_paths",
    "identify_stress",
    "intersect",
    "learn",
    "learn_paradigms",
    "learn_rules",
    "learn_stress",
    "load",
    "load_rules",
    "merge",
    "minimise",
    "nonce_words",
    "option",
    "paths",
    "preview",
    "project",
    "read",
    "reverse",
    "sample",
    "save",
    "save_rules",
    "shell_command",
    "show",
    "spoken",
    "stress_catalogue",
    "stress_system",
    "sweep",
    "tree_automaton",
    "violation_matrix",
    "write_report",
]  # fmt: skip

# Searched in order on first use of a name, so that `subreg --help` does not wait for NumPy.
_MODULES = (
    "core.errors", "core.messages", "core.items", "core.text.segmentation", "core.trees",
    "core.verdicts",
    "learners.learner", "core.model", "constraints.projection", "constraints.factors",
    "constraints.constraint", "matching.violations", "automata.automaton", "api.models", "api.data",
    "api.learning", "api.languages", "api.studies", "api.classes", "api.evaluation", "api.sampling",
    "api.stress", "grammars.listed", "api.frames", "api.pictures", "api.pages", "api.contract",
    "automata.probabilistic.automaton", "api.cooccurrence", "api.tableaux", "report.plots",
    "api.movement", "api.alternations", "formulas.model", "api.previews", "api.descriptions",
)  # fmt: skip

if "IPython" in sys.modules:
    from subreg.api.notebooks import register_displays

    register_displays()


def __dir__() -> list[str]:
    return list(__all__)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module in _MODULES if name in __all__ else ():
            if value := getattr(import_module(f"subreg.{module}"), name, None):
                globals()[name] = value
                return value
        raise AttributeError(f"module 'subreg' has no attribute {name!r}")
