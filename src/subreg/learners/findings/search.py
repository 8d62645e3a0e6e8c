"""The search for findings. `docs/methods/real-data.md` gives the method."""

from collections.abc import Iterator, Sequence

import numpy as np

from subreg.constraints.constraint import Constraint
from subreg.core.coded import Coded
from subreg.learners.findings import blocks
from subreg.learners.findings.intervals import Families
from subreg.learners.findings.null_model import ShapeModel, skeleton
from subreg.learners.findings.rivals import best_statement, fitted, rivals
from subreg.learners.search.greedy import LazyGreedy
from subreg.learners.search.significance import poisson_gain
from subreg.learners.search.vocabulary import CodedClass, CodedTier, Vocabulary
from subreg.learners.weighted.blocks import WeightedCandidate, best_of
from subreg.learners.weighted.search import TierSearch
from subreg.matching.steps import EDGE, Array
from subreg.matching.stepwise import Term

# A pattern that leaves a violation more than this share of its odds is too weak to be a finding.
HIGHEST_ODDS = 0.5
# The search ends when so many tiers in a row have given nothing.
PATIENCE = 5


class FindingSearch:
    def __init__(self, words: Coded, vocabulary: Vocabulary, movable: bool) -> None:
        """The words are all different. Unless they are `movable`, tiers stay as they are given."""
        self._words, self._vocabulary, self._movable = words, vocabulary, movable
        self._sides = skeleton(words, vocabulary.features)
        self._model = ShapeModel(words, self._sides, discounted=True)
        self._blocks = blocks.FindingBlocks(vocabulary)
        self._search = TierSearch(self._blocks, self._model.counts, self._changes)
        self._codes = {symbol: code for code, symbol in enumerate(vocabulary.alphabet, 1)}

    def findings(self, tiers: Sequence[CodedTier], price: float) -> list[Constraint]:
        """`price` multiplies what a finding must gain when each word counts in full."""
        if self._movable:
            tiers = list(filter(self._is_plausible, tiers))
        found = list(self._confirmed(self._revised(self._greedy(tiers)), price))
        return [candidate.constraint(self._vocabulary) for candidate in self._restated(found)]

    def _greedy(self, tiers: Sequence[CodedTier]) -> list[WeightedCandidate]:
        found: list[WeightedCandidate] = []
        whole_sides = list(filter(self._is_whole_side, tiers)) if self._movable else []
        greedy, failures = LazyGreedy(tiers, self._estimate, 0), 0
        for tier, _ in greedy:
            # Moving a tier is for stating a pattern well. It could also make one out of nothing.
            if (start := self._search.best_on(tier)).score <= blocks.PRICE:
                if (failures := failures + 1) == PATIENCE:
                    break
                continue
            sides = self._sides_of(tier.members)
            around = [
                t for t in whole_sides if t is not tier and self._sides_of(t.members) == sides
            ]
            starts = [start, *map(self._search.best_on, around[:1])]
            best = best_of(*map(self._search.climbed, starts)) if self._movable else start
            found.append(best)
            self._model.obey(list(map(self._term, found)))
            greedy.adopt(None if best.tier is tier else best.tier)
            failures = 0
        return found

    def _revised(self, found: list[WeightedCandidate]) -> list[WeightedCandidate]:
        """Each is sought again under all the others, the last first. It may move, or go."""
        for number in reversed(range(len(found) - 1)):
            old = found.pop(number)
            self._model.obey(list(map(self._term, found)))
            best = self._blocks.scored(old, self._model.counts(old.tier))
            moved = self._search.moved_on(best) if self._movable else best
            if moved.score > blocks.PRICE:
                found.insert(number, moved)
        return found

    def _confirmed(
        self, found: list[WeightedCandidate], price: float
    ) -> Iterator[WeightedCandidate]:
        """Discounting flattens the counts, and could itself make a gap. So count in full too."""
        model, terms = ShapeModel(self._words, self._sides, discounted=False), []
        families = Families(self._words, np.ones(len(self._words)))
        for candidate in found:
            by_word = model.violations(self._term(candidate))
            observed, expected = map(np.sum, by_word)
            if (
                poisson_gain(observed, expected) > price * blocks.PRICE * candidate.length
                and families.evidence(*by_word) > candidate.length
            ):
                yield candidate
                terms.append(self._term(candidate))
                model.obey(terms)

    def _restated(self, found: list[WeightedCandidate]) -> Iterator[WeightedCandidate]:
        """Each as the best of its rivals under all the others, unless that is weak."""
        model = ShapeModel(self._words, self._sides, discounted=False, ranked=False)
        terms = list(map(self._term, found))
        for number, old in enumerate(found):
            model.obey(terms[:number] + terms[number + 1 :])
            choices = model.choices(old.tier)
            best = best_statement(old, list(rivals(old, self._blocks)), choices)
            if fitted([best], choices, firsts=False).factors[0] < HIGHEST_ODDS:
                yield best

    def _estimate(self, tier: CodedTier) -> tuple[float, None]:
        return self._blocks.rough(tier, self._model.counts(tier)), None

    def _sides_of(self, members: Array) -> set[int]:
        return set(self._sides[members & self._vocabulary.common].tolist()) - {EDGE}

    def _is_whole_side(self, tier: CodedTier) -> bool:
        side = np.isin(self._sides, list(self._sides_of(tier.members)))
        return bool(tier.members[side & self._vocabulary.common].all())

    def _is_plausible(self, tier: CodedTier) -> bool:
        """With features, a tier that starts with both vowels and consonants has just one value."""
        if not self._vocabulary.values or len(tier.base.values or ()) == 1:
            return True
        return len(self._sides_of(tier.members)) == 1

    def _changes(self, tier: CodedTier) -> list[CodedClass]:
        sides = self._sides_of(tier.members)
        return [c for c in self._vocabulary.changes() if self._sides_of(c.members) <= sides]

    def _term(self, candidate: WeightedCandidate) -> Term:
        return Term.of(candidate.constraint(self._vocabulary), self._codes)
