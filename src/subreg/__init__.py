"""Learn readable grammars from positive examples.

>>> import subreg
>>> model = subreg.learn(["abc", "ebd"])
>>> model.accepts("abd")
False
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from subreg.api import explain, learn, load, merge, read, save, show
    from subreg.core.errors import InputError, LimitExceeded, SubregError
    from subreg.core.items import Item
    from subreg.core.segmentation import characters
    from subreg.core.trees import Tree
    from subreg.tiers.constraints import Constraint
    from subreg.tiers.factors import Factor, TwoPath, factors, paths
    from subreg.tiers.grammar import TierGrammar
    from subreg.tiers.learned import LearnedGrammar
    from subreg.tiers.listed import ListedGrammar
    from subreg.tiers.projection import project
    from subreg.tiers.verdicts import UnknownSymbol, Verdict, Violation

__all__ = [
    "Constraint", "Factor", "InputError", "Item", "LearnedGrammar", "LimitExceeded",
    "ListedGrammar", "SubregError", "TierGrammar", "Tree", "TwoPath", "UnknownSymbol", "Verdict",
    "Violation", "characters", "explain", "factors", "learn", "load", "merge", "paths", "project",
    "read", "save", "show",
]  # fmt: skip

# Searched in order on first use of a name, so that `subreg --help` does not wait for NumPy.
_MODULES = (
    "core.errors", "core.items", "core.segmentation", "core.trees", "tiers.projection",
    "tiers.factors", "tiers.constraints", "tiers.verdicts", "tiers.listed", "api",
)  # fmt: skip


def __dir__() -> list[str]:
    return list(__all__)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module in _MODULES if name in __all__ else ():
            if value := getattr(import_module(f"subreg.{module}"), name, None):
                globals()[name] = value
                return value
        raise AttributeError(f"module 'subreg' has no attribute {name!r}")
