"""From a sample to a `WeightedGrammar`."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np

from subreg.constraints.constraint import Constraint
from subreg.constraints.features import FeatureTable
from subreg.constraints.meaning import identity
from subreg.constraints.scope import Scope
from subreg.core.batches import Batch, Inventory
from subreg.core.coded import Coded
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import (
    MAX_WEIGHTED_SAMPLE_SIZE,
    MAX_WEIGHTED_SYMBOLS,
    MAX_WEIGHTED_WORD_SIZE,
)
from subreg.core.messages import Option, Sentence
from subreg.core.model import Training
from subreg.grammars.weighted import weights_of
from subreg.grammars.weighted_words import WeightedWords
from subreg.grammars.weights import WeightedConstraint
from subreg.learners.search.significance import poisson_gain
from subreg.learners.search.vocabulary import CodedTier, Vocabulary, seed_tiers, symbol_length
from subreg.learners.weighted.blocks import WeightedBlocks
from subreg.learners.weighted.search import WeightedSearch
from subreg.matching.steps import Steps
from subreg.matching.stepwise import Term
from subreg.maxent.fitting import Fit, LocalPart, likeness, note_unconverged, value_table
from subreg.maxent.words import Lexicon, WordScorer, skips_nothing, within_window

# Words share roots and affixes, so past this many they are no new evidence for a constraint. A
# description then costs more in proportion, and the grammar stays about as long.
ENOUGH_WORDS = 4_000
# A larger lexicon is searched in so many of its words. All of it is then counted and fitted.
SEARCHED_WORDS = 4 * ENOUGH_WORDS
# Between two constraints, the fit need only be near enough to choose the next.
_ROUGH_ITERATIONS = 15


def learn_weighted(
    batches: Iterable[Batch], k: int, source: Any, tiers: Any, constraints: Any
) -> WeightedWords:
    lexicon, training = _lexicon(batches, k)
    alphabet = lexicon.words.alphabet[1:]
    features = source.table(alphabet) if source else FeatureTable({})
    scope = Scope(alphabet, table=features)
    given = constraints.read(scope) if constraints else []
    trainer = _Trainer(lexicon.steps(), alphabet, features, lexicon.counts.sum())
    in_window = [s for s in given if within_window(s, alphabet, k)]
    widths, whole = range(2, k + 1), trainer.vocabulary.whole
    if tiers:
        seeds = list(product(map(trainer.vocabulary.given_tier, scope.given_tiers(tiers)), widths))
    elif not given:
        seeds = [(tier, 2) for tier in seed_tiers(trainer.vocabulary, trainer.steps)]
        seeds += [(tier, 3) for tier, _ in seeds if k == 3 and len(tier.base.values or ()) < 2]
    else:
        seeds = []
    # Local constraints are measured against the symbols' frequencies alone.
    local_seeds = [(whole, width) for width in widths if alphabet and not given]
    _, local = trainer.fitted(trainer.steps.windows(k), 1, in_window, local_seeds)
    distant = [(tier, width) for tier, width in seeds if not tier.members.all()]
    wanted = [constraint for constraint in given if constraint not in in_window]
    if distant and len(lexicon.words) > SEARCHED_WORDS:
        steps = _thinned(lexicon).steps()
        wanted = [
            each.constraint for each in trainer.fitted(steps, k, wanted, distant, not tiers)[1]
        ]
        distant = []
    fit, others = trainer.fitted(trainer.steps, k, wanted, distant, not tiers)
    if not trainer.converged:
        note_unconverged()
    tables = LocalPart(fit.local.tables.round(5), fit.local.triples, fit.local.extras.round(5))
    stand_ins = (
        _stand_ins(source.others(alphabet), features, others, training, alphabet) if source else {}
    )
    weighted = sorted(local + others, key=lambda each: (each.local, -each.gain))
    scorer = WordScorer(
        alphabet, tables, weights_of(weighted), features, stand_ins, training, lexicon
    )
    return WeightedWords(weighted, scorer, training)


class _Trainer:
    def __init__(
        self, steps: Steps, alphabet: tuple[str, ...], features: FeatureTable, words: float
    ) -> None:
        self.steps, self._price = steps, max(1.0, words / ENOUGH_WORDS)
        # A rarer symbol could not pay for its own name.
        counts = np.bincount(steps.symbols, steps.counts, steps.size)
        common = (counts > self._price * symbol_length(steps.size)) | (np.arange(steps.size) == 0)
        self.vocabulary = Vocabulary(alphabet, features, common)
        self._likeness = likeness(value_table(features, alphabet))
        self._codes = {symbol: code for code, symbol in enumerate(alphabet, 1)}
        self.converged = True

    def fitted(
        self,
        steps: Steps,
        k: int,
        given: list[Constraint],
        seeds: list[tuple[CodedTier, int]],
        movable: bool = False,
    ) -> tuple[Fit, list[WeightedConstraint]]:
        """The `given` constraints, and then those that a search from the `seeds` finds."""
        fit, found = Fit(steps, k, self._likeness), []
        self.converged &= fit.refit()

        def add(constraint: Constraint) -> None:
            observed, expected = fit.add(Term.of(constraint, self._codes))
            gain = poisson_gain(observed, expected)
            local = skips_nothing(constraint, self.vocabulary.alphabet)
            fit.improve(_ROUGH_ITERATIONS)
            weight = round(float(fit.weights[-1]), 5)
            found.append(
                WeightedConstraint(constraint, weight, observed, expected, round(gain, 3), local)
            )

        for constraint in given:
            add(constraint)
        search = WeightedSearch(fit, WeightedBlocks(self.vocabulary), self._price)
        for candidate in search.candidates(seeds, movable):
            constraint = candidate.constraint(self.vocabulary)
            # The fit could not close this gap, so it would be found for ever.
            if identity(constraint) in (identity(each.constraint) for each in found):
                break
            add(constraint)
        # These only describe the tables, and later ones would blur what an earlier one says.
        if k == 1 and not given:
            return fit, found
        self.converged &= fit.refit()
        weights = fit.weights.round(5).tolist()
        return fit, [each._replace(weight=w) for each, w in zip(found, weights, strict=True)]


def _lexicon(batches: Iterable[Batch], k: int) -> tuple[Lexicon, Training]:
    counts: dict[tuple[str, ...], float] = defaultdict(float)
    inventory, total, size = Inventory(), 0, 0
    for batch in batches:
        total += inventory.add_batch(batch).total
        if len(inventory.codes) > MAX_WEIGHTED_SYMBOLS[k]:
            raise LimitExceeded(
                f"there are over {MAX_WEIGHTED_SYMBOLS[k]} different symbols, which is the limit "
                f"of weighted with k={k}.",
                Sentence("Check %s and %s.", Option("segment"), Option("column")),
            )
        for item in batch.items:
            # One string for each symbol, and not for each occurrence, saves most of the memory.
            word = tuple(map(sys.intern, item.symbols))
            size += (len(word) + 1) * (word not in counts)
            if len(word) > MAX_WEIGHTED_WORD_SIZE or size > MAX_WEIGHTED_SAMPLE_SIZE:
                raise LimitExceeded(
                    f"{item.where}: weighted takes words of up to {MAX_WEIGHTED_WORD_SIZE:,} "
                    f"symbols, and {MAX_WEIGHTED_SAMPLE_SIZE:,} in all. Learn from a part."
                )
            counts[word] += item.weight
    if not counts:
        raise InputError("there are no items to learn from.")
    alphabet, words = sorted(inventory.codes), sorted(counts)
    weights = np.array([float(f"{counts[word]:.12g}") for word in words])
    training = Training("weighted", {"k": k}, total, inventory.frequencies(alphabet))
    return Lexicon(Coded.spelled(("", *alphabet), words), weights), training


def _thinned(lexicon: Lexicon) -> Lexicon:
    """Words at even steps through the sorted list, which count for those between them."""
    step = lexicon.counts.sum() / SEARCHED_WORDS
    counts = np.diff(np.append(0, lexicon.counts.cumsum() // step)) * step
    kept = np.flatnonzero(counts)
    return Lexicon(lexicon.words.take(kept), counts[kept])


def _stand_ins(
    others: FeatureTable,
    features: FeatureTable,
    constraints: Iterable[WeightedConstraint],
    training: Training,
    alphabet: tuple[str, ...],
) -> dict[str, str]:
    """For each of the other symbols, the one that differs least from it; of equals, the commonest.

    A feature counts once more for each long-distance constraint that names it.
    """
    symbols = sorted(frozenset[str]().union(*others.values.values()))
    if not (symbols and alphabet):
        return {}
    named = [{value.lstrip("+-") for value in each.constraint.features()} for each in constraints]
    weights = np.array(
        [1.0 + sum(value[1:] in names for names in named) for value in features.values]
    )
    new = value_table(FeatureTable({v: others.values.get(v, ()) for v in features.values}), symbols)
    old = value_table(features, alphabet) * weights[:, None]
    distances = (old.sum(axis=0) - 2 * new.T @ old)[1:, 1:]
    nearest = (distances + 1 / (1 + np.array(training.frequencies))).argmin(axis=1)
    return {symbol: alphabet[place] for symbol, place in zip(symbols, nearest, strict=True)}
