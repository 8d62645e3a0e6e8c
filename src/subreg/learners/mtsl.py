"""The learner of multi-tier grammars."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from subreg.core.errors import InputError
from subreg.core.limits import MAX_MTSL_WIDTH, suggesting_smaller_k
from subreg.core.messages import Option, Sentence
from subreg.learners.learner import Learner, context_option, width_option

if TYPE_CHECKING:
    from subreg.automata.acceptor import Acceptor
    from subreg.core.coded import Coded
    from subreg.core.model import Model
    from subreg.core.samples import Sample
    from subreg.grammars.indexed import LearnedGrammar
    from subreg.grammars.tier_grammar import TierGrammar
    from subreg.index.path_index import PathIndex


@dataclass(frozen=True)
class Mtsl(Learner):
    """For clean data: bans each sequence of symbols on every smallest tier where it never occurs.

    This is the grammar of MTSL-BUFIA, Algorithm 2 of *Syntactic Learning over Tree Tiers*. It
    identifies any MTSL language in the limit. It takes one pass over the data, in time about nodes
    times symbols, never walks the power set, and finds constraints only when they are listed. It
    goes past the paper in having the factor ⋊ ◁ ⋉, the empty projection, and on words in its `k`.
    With `context=2` the same is done for the words' overlapping pairs of symbols.
    """

    k: int = width_option(1, MAX_MTSL_WIDTH)
    context: int | None = context_option()

    streams = True
    identifies = "mtsl"

    def learn(self, sample: Sample) -> TierGrammar:
        return self.update([], sample)

    def update(self, models: Sequence[Any], sample: Sample | None) -> TierGrammar:
        from subreg.index.indexing import build_index

        batches = sample.batches(models[0].kind if models else None) if sample else ()
        with suggesting_smaller_k(self.k):
            if self.context == 2:
                from subreg.learners.contexts import on_many_tiers

                return on_many_tiers(batches, models, self.k)
            return self.from_index(build_index(batches, [m.index for m in models], self.k))

    def merge(self, models: Sequence[Any]) -> TierGrammar:
        return self.update(models, None)

    def continues(self, model: Model[Any]) -> bool:
        from subreg.grammars.indexed import LearnedGrammar

        grammar = getattr(model, "over_pairs", None) if self.context == 2 else model
        return isinstance(grammar, LearnedGrammar) and grammar.k == self.k

    def for_bundles(self) -> Learner:
        from subreg.learners.bufia import Bufia

        if self != Mtsl():
            raise InputError(
                f"{self.described()} takes each label as a whole.",
                Sentence(
                    "For bundles of features, use %s, weighted or bufia.",
                    Option("learner", "robust"),
                ),
            )
        return Bufia()

    def from_index(self, index: PathIndex) -> LearnedGrammar:
        from subreg.grammars.indexed import LearnedGrammar

        return LearnedGrammar(index)

    def representative(self, minimal: Acceptor) -> Coded:
        from subreg.languages.sampling.representative import representative_words

        return representative_words(minimal, self.k, in_pairs=self.context == 2)
