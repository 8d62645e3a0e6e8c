"""The learner of probabilistic tier grammars."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from subreg.learners.learner import (
    CONSTRAINTS_HELP,
    FEATURES_HELP,
    TIER_HELP,
    Learner,
    option,
    width_option,
)

if TYPE_CHECKING:
    from subreg.core.model import Model
    from subreg.core.samples import Sample


@dataclass(frozen=True)
class Weighted(Learner):
    """For real data: finds tendencies on tiers, and gives every word or tree a probability.

    This is the probabilistic grammar that *The Influence of Context on the Learning of Metrical
    Stress Systems* asks for, with tiers as its memory; `docs/methods/real-data.md` gives the
    method. Counts are exact and fitting is convex, but the search for constraints is greedy. It
    uses no random numbers, and the order of the words changes nothing. Time is about the number of
    different beginnings of words, times the number of constraints.
    """

    k: int = width_option(2, 3)
    features: Any = option(None, FEATURES_HELP, "FILE|NAME")
    tier: Any = option(None, TIER_HELP, "SYMBOLS", repeatable=True)
    constraints: Any = option(None, CONSTRAINTS_HELP, "FILE")

    streams = True
    gives_grammars = False

    def learn(self, sample: Sample) -> Model[Any]:
        from subreg.core.compiler import one_thread
        from subreg.core.samples import ValueSample
        from subreg.learners.weighted.training import learn_weighted

        first = list(islice(rest := sample.batches(), 1))
        with one_thread():
            if not first or first[0].kind == "words":
                batches = chain(first, rest)
                return learn_weighted(batches, self.k, self.features, self.tier, self.constraints)
            from subreg.learners.bundles.weighted import learn_weighted_trees

            items = [item for batch in chain(first, rest) for item in batch.items]
            return learn_weighted_trees(ValueSample(items, sample.reading, "trees").held(), self)
