"""The learner that gives each factor one tier."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from subreg.learners.learner import width_option
from subreg.learners.mtsl import Mtsl

if TYPE_CHECKING:
    from subreg.grammars.indexed import LearnedGrammar
    from subreg.index.path_index import PathIndex


@dataclass(frozen=True)
class Cutia(Mtsl):
    """Like mtsl, but finds at most one tier for each banned pair of symbols.

    This is Algorithm 1 of *Syntactic Learning over Tree Tiers*, read off the same index as `mtsl`.
    It identifies the CUTI-MTSL₂ languages, and may accept too much outside them.
    """

    k: int = width_option(2, 2)
    context: None = field(default=None, init=False, repr=False)

    def from_index(self, index: PathIndex) -> LearnedGrammar:
        from subreg.grammars.one_tier import OneTierGrammar

        return OneTierGrammar(index)
