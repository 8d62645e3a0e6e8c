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
from subreg.grammars.weights import WeightedConstraint
from subreg.learners.findings.intervals import Families
from subreg.learners.findings.search import FindingSearch
from subreg.learners.search.significance import poisson_gain
from subreg.learners.search.vocabulary import CodedTier, Vocabulary, seed_tiers, symbol_length
from subreg.learners.weighted.blocks import WeightedBlocks
from subreg.learners.weighted.search import worthwhile_terms
from subreg.matching.steps import EDGE, Steps, first_steps
from subreg.matching.stepwise import Term
from subreg.maxent.fitting import Fit, LocalPart, likeness, note_unconverged, value_table
from subreg.maxent.words import Lexicon, WordScorer, skips_nothing, within_window

# Words share roots and affixes, so past this many they are no new evidence for a constraint. A
# description then costs more in proportion, and the grammar stays about as long.
ENOUGH_WORDS = 4_000
# A larger lexicon is searched in so many of its words. All of it is then counted and fitted.
SEARCHED_WORDS = 4 * ENOUGH_WORDS
FINDING_WORDS = 2 * ENOUGH_WORDS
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
    trainer = _Trainer(lexicon, features)
    in_window = [s for s in given if within_window(s, alphabet, k)]
    given_tiers = scope.given_tiers(tiers) if tiers else None
    searches = bool(alphabet and (tiers or not given))
    findings = findings_in(lexicon.words, features, given_tiers) if searches else []
    findings = [f for f in findings if identity(f) not in map(identity, given)]
    widths, whole = range(2, k + 1), trainer.vocabulary.whole
    # Local constraints are measured against the symbols' frequencies alone.
    local_seeds = [(whole, width) for width in widths if alphabet and not given]
    _, local = trainer.fitted(trainer.steps.windows(k), 1, in_window, local_seeds)
    starts = _starting_tiers(trainer.vocabulary, trainer.steps, given_tiers) if searches else []
    # Other terms need no good names. On a large list, seeking those would take most of the time.
    plain = bool(tiers or (features.values and len(lexicon.words) > ENOUGH_WORDS))
    if plain and not tiers:
        starts = [tier for tier in starts if len(tier.base.values or ()) == 1]
    seeds = [(tier, 2) for tier in starts]
    seeds += [(tier, 3) for tier in starts if k == 3 and (tiers or len(tier.base.values or ()) < 2)]
    wanted = [constraint for constraint in given if constraint not in in_window] + findings
    if seeds and len(lexicon.words) > SEARCHED_WORDS:
        steps = _thinned(lexicon, SEARCHED_WORDS).steps()
        wanted = [each.constraint for each in trainer.fitted(steps, k, wanted, seeds, not plain)[1]]
        seeds = []
    fit, others = trainer.fitted(trainer.steps, k, wanted, seeds, not plain)
    if not trainer.converged:
        note_unconverged()
    tables = LocalPart(fit.local.tables.round(5), fit.local.triples, fit.local.extras.round(5))
    stand_ins = (
        _stand_ins(source.others(alphabet), features, others, training, alphabet) if source else {}
    )
    weighted = [
        each if each.constraint in given else each._replace(finding=each.constraint in findings)
        for each in local + others
    ]
    weighted.sort(key=lambda each: (each.finding is False, each.local, -each.gain))
    scorer = WordScorer(
        alphabet, tables, weights_of(weighted), features, stand_ins, training, lexicon
    )
    return WeightedWords(weighted, scorer, training)


def findings_in(
    words: Coded, features: FeatureTable, given_tiers: list[frozenset[str]] | None
) -> list[Constraint]:
    """Each different word counts once."""
    if len(words) > FINDING_WORDS:
        words = _thinned(Lexicon(words, np.ones(len(words))), FINDING_WORDS).words
    steps, price = Steps.of(words, len(words.alphabet)), max(1.0, len(words) / ENOUGH_WORDS)
    vocabulary = _vocabulary(words.alphabet[1:], features, steps, price)
    search = FindingSearch(words, vocabulary, movable=not given_tiers)
    return search.findings(_starting_tiers(vocabulary, steps, given_tiers), price)


def _vocabulary(
    alphabet: tuple[str, ...], features: FeatureTable, steps: Steps, price: float
) -> Vocabulary:
    # A rarer symbol could not pay for its own name.
    common = np.bincount(steps.symbols, steps.counts, steps.size) > price * symbol_length(
        steps.size
    )
    return Vocabulary(alphabet, features, common | (np.arange(steps.size) == EDGE))


def _starting_tiers(
    vocabulary: Vocabulary, steps: Steps, given: list[frozenset[str]] | None
) -> list[CodedTier]:
    tiers = map(vocabulary.given_tier, given) if given else seed_tiers(vocabulary, steps)
    return [tier for tier in tiers if not tier.members.all()]


class _Trainer:
    def __init__(self, lexicon: Lexicon, features: FeatureTable) -> None:
        words, alphabet = lexicon.words, lexicon.words.alphabet[1:]
        self._apart = Steps.of(words, len(words.alphabet), lexicon.counts)
        self._beginnings, kept = self._apart.beginnings()
        self.steps = self._apart.shared_by(self._beginnings, kept)
        self._price = max(1.0, lexicon.counts.sum() / ENOUGH_WORDS)
        self.vocabulary = _vocabulary(alphabet, features, self.steps, self._price)
        self._families, self._firsts = Families(*lexicon), first_steps(words)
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
            observed, expected = fit.add(term := Term.of(constraint, self._codes))
            interval = self._interval(fit, term, expected)
            gain = poisson_gain(observed, expected)
            local = skips_nothing(constraint, self.vocabulary.alphabet)
            fit.improve(_ROUGH_ITERATIONS)
            weight = round(float(fit.weights[-1]), 5)
            figures = weight, observed, expected, round(gain, 3)
            found.append(WeightedConstraint(constraint, *figures, local, interval=interval))

        for constraint in given:
            add(constraint)
        blocks = WeightedBlocks(self.vocabulary)
        for candidate in worthwhile_terms(fit, blocks, self._price, seeds, movable):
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

    def _interval(self, fit: Fit, term: Term, total: float) -> tuple[float, float] | None:
        """For the term that was just added. Without it, `total` violations were expected."""
        if fit.states.steps is self.steps:
            by_step = fit.states.chances(fit.odds(np.append(fit.weights[:-1], 0)))
            observed, expected = (each[self._beginnings] for each in by_step)
        elif fit.states.k == 1:
            # Windows belong to no word, so each step is given an equal share.
            rows, numbers = term.violating(self._apart)
            observed = rows[numbers, self._apart.symbols]
            expected = np.full(len(observed), total / self.steps.counts.sum())
        else:
            return None
        by_word = (
            np.add.reduceat(each, self._firsts, dtype=float) for each in (observed, expected)
        )
        return self._families.interval(*by_word)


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
