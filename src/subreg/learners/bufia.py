"""The exact learner of tier constraints that are stated in features."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from subreg.learners.learner import FEATURES_HELP, Learner, option

if TYPE_CHECKING:
    from subreg.core.model import Model
    from subreg.core.samples import HeldSample


@dataclass(frozen=True)
class Bufia(Learner):
    """Like mtsl, but in features: finds the most general constraints that the data obeys.

    This is MTSL-BUFIA over features, as *Syntactic Learning over Tree Tiers* proposes in its last
    section. A position is the symbols that have some features, and the tier is the two positions
    and the symbols that have one of some more. It identifies any language that such constraints of
    up to `max_features` features in all describe. It reads the path index, and takes time about its
    size times the number of pairs of classes.

    >>> import subreg
    >>> verbs, nouns = ["see", "meet", "like"], ["Ann", "Bob", "Eve"]
    >>> trees = [["will::T", [f"{verb}::V", f"{noun}::N"]] for verb in verbs for noun in nouns]
    >>> model = subreg.learn(trees, "bufia", split_labels=":", max_features=2)
    >>> [model.accepts(tree) for tree in ["(will::T (fear::V (Ann::N)))", "(will::T (Ann::N))"]]
    [True, False]
    """

    features: Any = option(None, FEATURES_HELP, "FILE|NAME")
    max_features: int | None = option(
        None,
        "the most features in one constraint; by default 4, or fewer if that is too slow",
        values=range(1, 9),
    )
    daughters: bool | None = option(
        None, "also limit how many daughters of a kind a node has on a tier"
    )

    def learn(self, sample: HeldSample) -> Model[Any]:
        from subreg.learners.bundles.exact import learn_exactly

        return learn_exactly(sample, self.features, self.max_features, bool(self.daughters))
