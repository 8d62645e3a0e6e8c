"""The learner `islands`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from subreg.learners.learner import Learner

if TYPE_CHECKING:
    from subreg.core.model import Model
    from subreg.core.samples import HeldSample, Sample
    from subreg.grammars.islands.grammar import IslandGrammar


@dataclass(frozen=True)
class Islands(Learner):
    """For treebanks with traces: the phrases that no filler-gap dependency leaves.

    Each filler chooses its gap among the phrases of that category below its clause. The odds of a
    site follow from its own label and its depth, and fall with each blocker on the way. A tree's
    score is the log probability of its paths under a trigram, after Pearl and Sprouse (2013).
    The time is linear in the number of trees.

    >>> import subreg
    >>> question = "(SBARQ (WHNP-1 who) (SQ (NP *T*-1) (VP left)))"
    >>> subreg.learn([question], "islands").census["dependencies"]
    1
    """

    def __call__(self, sample: Sample, earlier: Sequence[Model[Any]] = ()) -> Model[Any]:
        from subreg.core.movement.dependencies import hints_for_movement

        return super().__call__(sample.knowing(hints_for_movement(sample.reading)), earlier)

    def learn(self, sample: HeldSample) -> IslandGrammar:
        from subreg.learners.islands.training import learn_islands

        return learn_islands(sample, self.name)
