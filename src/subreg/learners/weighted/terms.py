"""Fitting constraints one after another, with the figures that a listing gives for each."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from subreg.constraints.constraint import Constraint
from subreg.constraints.features import FeatureTable
from subreg.constraints.meaning import identity
from subreg.grammars.weights import WeightedConstraint
from subreg.learners.findings.intervals import Families
from subreg.learners.search.significance import poisson_gain
from subreg.learners.search.vocabulary import Vocabulary
from subreg.learners.weighted.blocks import WeightedBlocks
from subreg.learners.weighted.search import Seed, worthwhile_terms
from subreg.matching.steps import Array, Steps, first_steps
from subreg.matching.stepwise import Term
from subreg.maxent.fitting import Fit, likeness, value_table
from subreg.maxent.shapes import sides_of
from subreg.maxent.words import Lexicon, skips_nothing

# Between two constraints, the fit need only be near enough to measure the next.
_ROUGH_ITERATIONS = 8


class MergedSteps(NamedTuple):
    steps: Steps
    # How often each word of the lexicon takes each of them. None if they are of other words.
    by_word: Any = None


class TermFitter:
    def __init__(self, lexicon: Lexicon, features: FeatureTable, price: float) -> None:
        """A constraint must gain `price` times the length of its description."""
        words, alphabet = lexicon.words, lexicon.words.alphabet[1:]
        self._apart = Steps.of(words, len(words.alphabet), lexicon.counts)
        self._bounds = np.append(first_steps(words), len(self._apart.symbols))
        beginnings, kept = self._apart.beginnings()
        self.shared = self._merged(self._apart.shared_by(beginnings, kept), beginnings)
        self._price = price
        self.vocabulary = Vocabulary.of_steps(alphabet, features, self.shared.steps, self._price)
        self._families = Families(*lexicon)
        self._likeness = likeness(value_table(features, alphabet))
        self._sides = sides_of(features, alphabet)
        self._codes = {symbol: code for code, symbol in enumerate(alphabet, 1)}
        self.converged = True

    def local(self, k: int, given: list[Constraint], searched: bool) -> list[WeightedConstraint]:
        """Constraints within k symbols, measured against the symbols' frequencies alone."""
        windows = self._merged(*self._apart.windows(k))
        fit = self._started(Fit(windows.steps, 1, self._likeness))
        seeds = [(self.vocabulary.whole, width) for width in range(2, k + 1) if searched]
        found = self._added(fit, windows, given, seeds)
        # These only describe the tables, and later ones would blur what an earlier one says.
        return self._refitted(fit, found) if given else found

    def distant(
        self, merged: MergedSteps, k: int, given: list[Constraint], seeds: list[Seed], movable: bool
    ) -> tuple[Fit, list[WeightedConstraint]]:
        """The `given` constraints, and then those that a search from the `seeds` finds."""
        fit = self._started(Fit(merged.steps, k, self._likeness, self._sides))
        return fit, self._refitted(fit, self._added(fit, merged, given, seeds, movable))

    def _merged(self, steps: Steps, numbers: Array) -> MergedSteps:
        shape = len(self._bounds) - 1, len(steps.symbols)
        return MergedSteps(steps, csr_array((np.ones(len(numbers)), numbers, self._bounds), shape))

    def _started(self, fit: Fit) -> Fit:
        self.converged &= fit.refit(for_counts=True)
        return fit

    def _refitted(self, fit: Fit, found: list[WeightedConstraint]) -> list[WeightedConstraint]:
        self.converged &= fit.refit()
        weights = fit.weights.round(5).tolist()
        return [each._replace(weight=w) for each, w in zip(found, weights, strict=True)]

    def _added(
        self,
        fit: Fit,
        merged: MergedSteps,
        given: list[Constraint],
        seeds: list[Seed],
        movable: bool = False,
    ) -> list[WeightedConstraint]:
        found = []
        for constraint in given:
            found.append(self._measured(fit, merged, constraint))
            fit.improve(_ROUGH_ITERATIONS)
        blocks, known = WeightedBlocks(self.vocabulary), set(map(identity, given))
        for candidate in worthwhile_terms(fit, blocks, self._price, seeds, movable):
            constraint = candidate.constraint(self.vocabulary)
            # The fit could not close this gap, so it would be found for ever.
            if (meaning := identity(constraint)) in known:
                break
            known.add(meaning)
            measured = self._measured(fit, merged, constraint)
            fit.rescale()
            found.append(measured._replace(weight=round(float(fit.weights[-1]), 5)))
        return found

    def _measured(
        self, fit: Fit, merged: MergedSteps, constraint: Constraint
    ) -> WeightedConstraint:
        """Add it to the fit. Its figures are those of the fit without it."""
        observed, expected, by_step = fit.add(Term.of(constraint, self._codes))
        interval = None
        if merged.by_word is not None:
            interval = self._families.interval(*(merged.by_word @ each for each in by_step))
        gain = round(poisson_gain(observed, expected), 3)
        local = skips_nothing(constraint, self.vocabulary.alphabet)
        return WeightedConstraint(constraint, 0, observed, expected, gain, local, interval=interval)
