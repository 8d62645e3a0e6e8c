"""The learner of strictly local grammars, and what the other baselines share with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, cast

from subreg.core.limits import suggesting_smaller_k
from subreg.learners.learner import Learner, width_option

if TYPE_CHECKING:
    from collections.abc import Iterator

    from subreg.automata.acceptor import Acceptor
    from subreg.core.batches import Batch
    from subreg.core.coded import Coded
    from subreg.core.model import Model
    from subreg.core.samples import Sample
    from subreg.grammars.baselines import BaselineGrammar
    from subreg.grammars.tier_grammar import TierGrammar
    from subreg.languages.sampling.language_paths import Passing
    from subreg.learners.string_extension import FactorCollector


@dataclass(frozen=True)
class Sl(Learner):
    """Strictly local: allows just the sequences of up to k adjacent symbols in the words.

    This is one of Heinz's string extension learners. It identifies the strictly k-local languages
    in the limit, and takes one step a symbol.

    >>> import subreg
    >>> subreg.learn(["", "a", "b", "ab", "aab", "abb"], "sl").accepts("aaabb")
    True
    """

    k: int = width_option()

    streams = True
    identifies = "sl"
    # What a factor may pass over.
    _passing: ClassVar[Passing] = "nothing"

    def learn(self, sample: Sample) -> TierGrammar:
        return self.update([], sample)

    def update(self, models: Sequence[BaselineGrammar], sample: Sample | None) -> TierGrammar:
        from subreg.learners.string_extension import FactorCollector

        collector = FactorCollector(self._grammar_class(), self.k, models)
        with suggesting_smaller_k(self.k):
            batches = sample.word_batches(f"{self.name} learns") if sample else iter(())
            return self._collected(collector, batches)

    def merge(self, models: Sequence[BaselineGrammar]) -> TierGrammar:
        return self.update(models, None)

    def continues(self, model: Model[Any]) -> bool:
        return type(model) is self._grammar_class() and cast(Any, model).k == self.k

    def representative(self, minimal: Acceptor) -> Coded:
        from subreg.languages.sampling.representative import representative_words

        return representative_words(minimal, self.k, self._passing)

    def _grammar_class(self) -> type[BaselineGrammar]:
        from subreg.grammars.baselines import BaselineGrammar

        return BaselineGrammar

    def _collected(self, collector: FactorCollector, batches: Iterator[Batch]) -> TierGrammar:
        return collector.grammar(map(collector.inventory.add_batch, batches))
