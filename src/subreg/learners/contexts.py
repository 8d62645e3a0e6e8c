"""The work of `mtsl` and `tsl` with `context=2`."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import cast

from subreg.constraints.scope import Scope
from subreg.core.batches import Batch
from subreg.core.coded import require_sample_size
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import EASY_STATES, MAX_MTSL_WIDTH
from subreg.core.messages import Option, Sentence
from subreg.grammars.baselines import TierBaseline
from subreg.grammars.contexts.grammar import LearnedContextGrammar
from subreg.grammars.contexts.pairs import paired_acceptor, paired_batches, unpaired
from subreg.grammars.contexts.shortening import MOST_STATES
from subreg.grammars.contexts.tier_choice import shortest_description_tier
from subreg.grammars.indexed import LearnedGrammar
from subreg.index.indexing import build_index
from subreg.languages.approximations import Closures
from subreg.languages.hierarchy.context_tiers import TierSearch
from subreg.learners.string_extension import FactorCollector


def on_many_tiers(
    batches: Iterable[Batch], earlier: Sequence[LearnedContextGrammar], k: int
) -> LearnedContextGrammar:
    indexes = [cast(LearnedGrammar, model.over_pairs).index for model in earlier]
    return LearnedContextGrammar(LearnedGrammar(build_index(paired_batches(batches), indexes, k)))


def on_one_tier(
    batches: Iterable[Batch], k: int, given: Iterable[str] | None
) -> LearnedContextGrammar:
    collector, held, size = FactorCollector(TierBaseline, k, []), [], 0
    for batch in paired_batches(batches):
        require_sample_size(size := size + int(batch.sizes.sum()))
        held.append(batch)
    if not held:
        raise InputError("there are no items to learn from.")
    coded = list(map(collector.inventory.add_batch, held))
    attested = frozenset(collector.inventory.codes)
    if given is None:
        tier = _exact_tier(held, k) if k <= MAX_MTSL_WIDTH else None
        if tier is None:
            tier = shortest_description_tier((w for batch in held for w in batch.words), k)
    else:
        text = given if isinstance(given, str) else " ".join(given)
        tier = Scope(unpaired(attested), contexts=True).tier(text) & attested
        if not tier:
            raise InputError(
                Sentence("no symbol of %s occurs in the data.", Option("tier")),
                "Check their spelling, and put spaces between them.",
            )
    return LearnedContextGrammar(collector.grammar(coded, tier))


def _exact_tier(words: Iterable[Batch], k: int) -> frozenset[str] | None:
    """A tier that alone rejects all that the words' grammar of many tiers does."""
    with suppress(LimitExceeded):
        language = paired_acceptor(
            LearnedContextGrammar(LearnedGrammar(build_index(words, k=k))).acceptor(MOST_STATES)
        )
        return TierSearch(language, Closures(language, EASY_STATES), EASY_STATES, k).tier()
    return None
