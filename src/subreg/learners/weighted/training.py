"""From a sample to a `WeightedGrammar`."""

import sys
from collections import defaultdict
from collections.abc import Iterable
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
from subreg.learners.findings.search import FindingSearch
from subreg.learners.search.vocabulary import CodedTier, Vocabulary, seed_tiers
from subreg.learners.weighted.stand_ins import stand_ins
from subreg.learners.weighted.terms import MergedSteps, TermFitter
from subreg.matching.steps import Steps
from subreg.maxent.fitting import note_unconverged
from subreg.maxent.words import Lexicon, WordScorer, within_window

# Words share roots and affixes, so past this many they are no new evidence for a constraint. A
# description then costs more in proportion, and the grammar stays about as long.
ENOUGH_WORDS = 4_000
# A larger lexicon is searched in so many of its words. All of it is then counted and fitted.
SEARCHED_WORDS = 4 * ENOUGH_WORDS
FINDING_WORDS = 2 * ENOUGH_WORDS


def learn_weighted(
    batches: Iterable[Batch], k: int, source: Any, tiers: Any, constraints: Any
) -> WeightedWords:
    lexicon, training = _lexicon(batches, k)
    alphabet = lexicon.words.alphabet[1:]
    features = source.table(alphabet) if source else FeatureTable({})
    scope = Scope(alphabet, table=features)
    given = constraints.read(scope) if constraints else []
    fitter = TermFitter(lexicon, features, max(1.0, lexicon.counts.sum() / ENOUGH_WORDS))
    in_window = [s for s in given if within_window(s, alphabet, k)]
    given_tiers = scope.given_tiers(tiers) if tiers else None
    searches = bool(alphabet and (tiers or not given))
    findings = findings_in(lexicon.words, features, given_tiers) if searches else []
    findings = [f for f in findings if identity(f) not in map(identity, given)]
    local = fitter.local(k, in_window, searched=bool(alphabet and not given))
    steps = fitter.shared.steps
    starts = _starting_tiers(fitter.vocabulary, steps, given_tiers) if searches else []
    # Other terms need no good names. On a large list, seeking those would take most of the time.
    plain = bool(tiers or (features.values and len(lexicon.words) > ENOUGH_WORDS))
    if plain and not tiers:
        starts = [tier for tier in starts if len(tier.base.values or ()) == 1]
    seeds = [(tier, 2) for tier in starts]
    seeds += [(tier, 3) for tier in starts if k == 3 and (tiers or len(tier.base.values or ()) < 2)]
    wanted = [constraint for constraint in given if constraint not in in_window] + findings
    if seeds and len(lexicon.words) > SEARCHED_WORDS:
        part = MergedSteps(_thinned(lexicon, SEARCHED_WORDS).steps())
        wanted = [each.constraint for each in fitter.distant(part, k, wanted, seeds, not plain)[1]]
        seeds = []
    fit, others = fitter.distant(fitter.shared, k, wanted, seeds, not plain)
    if not fitter.converged:
        note_unconverged()
    new = stand_ins(source.others(alphabet), features, others, training, alphabet) if source else {}
    weighted = [
        each if each.constraint in given else each._replace(finding=each.constraint in findings)
        for each in local + others
    ]
    weighted.sort(key=lambda each: (each.finding is False, each.local, -each.gain))
    scorer = WordScorer(
        alphabet, fit.local.rounded(5), weights_of(weighted), features, new, training, lexicon
    )
    return WeightedWords(weighted, scorer, training)


def findings_in(
    words: Coded, features: FeatureTable, given_tiers: list[frozenset[str]] | None
) -> list[Constraint]:
    """Each different word counts once."""
    if len(words) > FINDING_WORDS:
        words = _thinned(Lexicon(words, np.ones(len(words))), FINDING_WORDS).words
    steps, price = Steps.of(words, len(words.alphabet)), max(1.0, len(words) / ENOUGH_WORDS)
    vocabulary = Vocabulary.of_steps(words.alphabet[1:], features, steps, price)
    search = FindingSearch(words, vocabulary, movable=not given_tiers)
    return search.findings(_starting_tiers(vocabulary, steps, given_tiers), price)


def _starting_tiers(
    vocabulary: Vocabulary, steps: Steps, given: list[frozenset[str]] | None
) -> list[CodedTier]:
    tiers = map(vocabulary.given_tier, given) if given else seed_tiers(vocabulary, steps)
    return [tier for tier in tiers if not tier.members.all()]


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


def _thinned(lexicon: Lexicon, size: int) -> Lexicon:
    """Words at even steps through the sorted list, which count for those between them."""
    step = lexicon.counts.sum() / size
    counts = np.diff(np.append(0, lexicon.counts.cumsum() // step)) * step
    kept = np.flatnonzero(counts)
    return Lexicon(lexicon.words.take(kept), counts[kept])
