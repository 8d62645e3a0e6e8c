"""The learner of strictly piecewise grammars."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from subreg.learners.sl import Sl

if TYPE_CHECKING:
    from subreg.grammars.baselines import BaselineGrammar


@dataclass(frozen=True)
class Sp(Sl):
    """Strictly piecewise: like sl, but the symbols of a sequence may be at any distance.

    It identifies the strictly k-piecewise languages in the limit (Heinz), and takes one step for
    each different subsequence of a word.

    >>> import subreg
    >>> subreg.learn(["", "a", "b", "ab", "aab", "abb"], "sp").accepts("aba")
    False
    """

    identifies = "sp"
    _passing = "anything"

    def _grammar_class(self) -> type[BaselineGrammar]:
        from subreg.grammars.baselines import SubsequenceBaseline

        return SubsequenceBaseline
