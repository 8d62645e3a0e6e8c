"""The learner of grammars with one tier."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from subreg.core.errors import MissingAbility
from subreg.core.messages import Option, Sentence
from subreg.learners.learner import context_option, option
from subreg.learners.sl import Sl

if TYPE_CHECKING:
    from subreg.automata.acceptor import Acceptor
    from subreg.core.batches import Batch
    from subreg.core.coded import Coded
    from subreg.core.model import Model
    from subreg.grammars.baselines import BaselineGrammar
    from subreg.grammars.tier_grammar import TierGrammar
    from subreg.learners.string_extension import FactorCollector


@dataclass(frozen=True)
class Tsl(Sl):
    """Tier-based strictly local: like sl, but skips the symbols that are not on its one tier.

    It identifies the tier-based strictly k-local languages in the limit. Finding the tier, as
    Jardine and McMullin's kTSLIA does, needs the words held in memory. With `context=2` the tier
    is one of the words' overlapping pairs of symbols.
    """

    tier: Iterable[str] | None = option(
        None, "the tier, such as 'a e i'; by default it finds one", "SYMBOLS"
    )
    context: int | None = context_option()

    identifies = "tsl"

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.tier, Iterator):
            object.__setattr__(self, "tier", tuple(self.tier))

    @property
    def merges(self) -> bool:
        return False

    def continues(self, model: Model[Any]) -> bool:
        return self.context != 2 and super().continues(model)

    def representative(self, minimal: Acceptor) -> Coded:
        from subreg.languages.sampling.representative import representative_words

        in_pairs = self.context == 2
        return representative_words(minimal, self.k, "nothing", blockers=True, in_pairs=in_pairs)

    def _grammar_class(self) -> type[BaselineGrammar]:
        from subreg.grammars.baselines import TierBaseline

        return TierBaseline

    def _collected(self, collector: FactorCollector, batches: Iterator[Batch]) -> TierGrammar:
        from subreg.constraints.projection import as_tier
        from subreg.learners.tier_finding import found_tier

        if self.context == 2:
            from subreg.learners.contexts import on_one_tier

            return on_one_tier(batches, self.k, self.tier)
        head = list(islice(batches, 1))
        known = chain(*(batch.symbols for batch in head), collector.inventory.codes)
        tier = None if self.tier is None else as_tier(self.tier, known)
        if earlier := {model.given_tier for model in collector.earlier}:
            tier = tier or next(iter(earlier))
            if tier is None or earlier != {tier}:
                raise MissingAbility(
                    Sentence(
                        "more data may change the tier, so tsl can go on only from models that "
                        "were learned with one and the same %s.",
                        Option("tier"),
                    ),
                    "Learn from all the data at once.",
                )
        coded = map(collector.inventory.add_batch, chain(head, batches))
        if tier is not None:
            return collector.grammar(coded, tier, given=True)
        return collector.grammar(*found_tier(coded, self.k, collector.inventory))
