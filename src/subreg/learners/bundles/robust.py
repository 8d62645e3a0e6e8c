"""The search of `robust` in features: each kind of constraint in turn, strongest first.

Its prices are those of the search over symbols. `docs/methods/real-data.md` gives the method.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product

import numpy as np

from subreg.constraints.classes import ANY_LABEL, SymbolClass
from subreg.constraints.constraint import Constraint
from subreg.constraints.dependencies import BY_CONSTRUCTION, is_of_the_language
from subreg.learners.bundles.distant import (
    DistantNullModel,
    chance_disagreements,
    distant_agreement,
)
from subreg.learners.bundles.implied import without_implied
from subreg.learners.bundles.label_classes import LabelClasses, is_treebank
from subreg.learners.bundles.pairs import Pattern
from subreg.learners.bundles.room import Room, bans_among, patterns_in, tendencies_among
from subreg.learners.bundles.tables import BundleCandidate, OnTier, Prices, Source, joined_bounds
from subreg.learners.bundles.typed import expected_violations
from subreg.learners.robust import search
from subreg.learners.search import significance
from subreg.learners.search.greedy import LazyGreedy
from subreg.learners.search.samples import evenly_spaced
from subreg.matching.forests import Forest
from subreg.matching.on_forests import violating_trees

# A larger sample is searched in so many of its trees. Exceptions are counted in all.
SEARCHED_TREES = 10_000
# In a treebank, selection and islands are stated in so many classes of labels.
SELECTION_CLASSES = 500
# And a ban of that kind must rule out what chance would put in this share of the sentences.
SELECTION_SCORE = 0.05
# Nearly anything occurs somewhere, so such a ban is worth stating only if it all but always holds.
SELECTION_PRICES = Prices(exception=30.0, nat=6.0)

Finding = significance.Finding[Constraint]


class BundleSearch:
    def __init__(self, forest: Forest, allowed: int) -> None:
        """At most `allowed` trees may become exceptions."""
        self._forest, self._allowed = forest, allowed
        kept = evenly_spaced(len(forest), SEARCHED_TREES)
        self._searched = Forest(forest.trees.take(kept), forest.labels)
        self._is_treebank = is_treebank(forest.labels)
        self._strict = len(forest) / allowed if allowed else math.inf
        self.findings: list[Finding] = []
        # What is strong, but has too many exceptions to be a ban.
        self.tendencies: list[Finding] = []

    @cached_property
    def _classes(self) -> LabelClasses:
        return LabelClasses(self._searched)

    def typed(self, constraint: Constraint, tiers: Sequence[SymbolClass]) -> Finding:
        """As the search would first find it, if it were given these `tiers`; or at its best."""
        distant, findings = constraint.tier not in (ANY_LABEL, *tiers), []
        for expected in expected_violations(
            constraint, self._classes, self._constraints(), distant
        ):
            findings.append(self._weighed(constraint, expected, 0.0))
            if findings[-1].is_significant:
                return findings[-1]
        return max(findings, key=lambda finding: finding.expected)

    def _weighed(self, constraint: Constraint, violations: float, length: float) -> Finding:
        """From the violations that are expected in the searched trees."""
        if constraint.attribute:
            # Nodes whose values hardly vary do not agree.
            violations = min(violations, chance_disagreements(constraint, self._searched))
        # An expected violation is as likely to fall in a tree that has another as in any.
        trees = -math.expm1(-violations / len(self._searched)) * len(self._forest)
        return Finding(constraint, violating_trees(self._forest, constraint), trees, length)

    def exceptions_with(self, *more: Finding) -> int:
        return len(
            set().union(*(finding.exceptions.tolist() for finding in (*self.findings, *more)))
        )

    def run(self, k: int, tiers: Sequence[SymbolClass]) -> None:
        """Given some `tiers`, it looks for no others."""
        stages = [OnTier.dominance, OnTier.counts, OnTier.siblings]
        if k > 2:
            stages.append(OnTier.triples)
        if self._is_treebank:
            self._run_on_treebank(tiers, stages)
        else:
            room = self._room(math.ceil(self._allowed * (1 - search.LOCAL_ROOM)))
            self._add_pairs(self._classes, tiers, room)
            if not tiers:
                self._add_fitting(self._distant(self._classes, self._classes, 0), room)
            self._add_gaps([OnTier(self._classes, tier) for tier in (ANY_LABEL, *tiers)], stages)
        self._join_bounds()
        self.findings, self.tendencies = without_implied(
            self.findings, self.tendencies, self._forest.labels
        )

    def _run_on_treebank(
        self, tiers: Sequence[SymbolClass], stages: Sequence[Callable[..., Iterator[Source]]]
    ) -> None:
        """Agreement and order have the first claim on all the room, and selection has the rest."""
        room, in_full = self._room(self._allowed), LabelClasses(self._searched, math.inf)
        self._add_pairs(in_full, tiers, room)
        classes = LabelClasses(self._searched, SELECTION_CLASSES, for_selection=True)
        min_score = SELECTION_SCORE * len(self._searched)
        found = [] if tiers else self._distant(in_full, classes, min_score)
        assumed = [ban for ban in BY_CONSTRUCTION if not len(violating_trees(self._forest, ban))]
        prices = Prices(max(SELECTION_PRICES.exception, self._strict), SELECTION_PRICES.nat)
        # The classes may not tell apart what a given tier does.
        on_tiers = [OnTier(classes, ANY_LABEL), *(OnTier(self._classes, tier) for tier in tiers)]
        for stage, tier in product(stages, on_tiers):
            earlier = [
                *assumed,
                *(each.constraint for each in found if not each.constraint.attribute),
            ]
            found += self._found(stage(tier, earlier), prices, min_score)
        self._add_fitting(found, self._room(self._allowed))

    def _room(self, allowed: int) -> Room:
        room = Room(len(self._forest), allowed, self._is_treebank)
        for finding in self.findings:
            room.take(finding)
        return room

    def _add_pairs(self, classes: LabelClasses, tiers: Sequence[SymbolClass], room: Room) -> None:
        """Agreement and word order. The conventions of a treebank come after the language."""
        patterns, coverage = patterns_in(classes, tiers)
        findings: dict[Constraint, Finding] = {}

        def weighed(pattern: Pattern) -> Finding:
            ban, _, _, expected, length = pattern
            if ban not in findings:
                findings[ban] = self._weighed(ban, expected, length)
            return findings[ban]

        for of_language in (True, False):
            group = [p for p in patterns if is_of_the_language(p.constraint) == of_language]
            self.findings += map(weighed, bans_among(group, coverage, room, weighed))
            self.tendencies += map(weighed, tendencies_among(group, coverage, weighed))

    def _distant(self, in_full: LabelClasses, classes: LabelClasses, least: float) -> list[Finding]:
        """Agreement at a distance, islands and counts of movers, with at `least` this score."""
        found = list[Finding]()
        # Agreement is a rule of grammar even with exceptions, while a rare place is just rare.
        lenient, strict = (
            Prices(max(search.EXCEPTION_PRICE, price), 1) for price in (0, self._strict)
        )

        def earlier() -> list[Constraint]:
            return [finding.constraint for finding in (*self.findings, *self.tendencies, *found)]

        found += self._found(distant_agreement(in_full, earlier()), lenient, least)
        null_model = DistantNullModel(classes, earlier())
        for sources in (null_model.dominance, null_model.dominance_again, null_model.counts):
            found += self._found(sources(), strict, least)
        return found

    def _add_fitting(self, found: Iterable[Finding], room: Room) -> None:
        """The room goes to those that rule out most for each exception."""

        def worth(finding: Finding) -> float:
            return finding.expected / (room.cost(finding) + 1)

        for finding in sorted(found, key=worth, reverse=True):
            observed = len(finding.exceptions)
            few = not observed or self._strict * observed <= search.LENIENCE * finding.expected
            if few and room.fits(finding):
                self.findings.append(finding)
                room.take(finding)
            else:
                self.tendencies.append(finding)

    def _add_gaps(
        self, tiers: list[OnTier], stages: Sequence[Callable[..., Iterator[Source]]]
    ) -> None:
        """At ever higher prices, until their exceptions fit in their share of the room."""
        before, lowest = list(self.findings), max(search.EXCEPTION_PRICE, self._strict)
        room = self.exceptions_with() + math.ceil(self._allowed * search.LOCAL_ROOM)
        min_score = search.LEAST_SCORE * len(self._searched)

        def fits(price: float) -> bool:
            # Descriptions get dearer too, or they would grow to dodge single exceptions.
            prices = Prices(price, search.NAT_PRICE * (price / lowest if self._allowed else 1))
            for stage, tier in product(stages, tiers):
                for finding in self._found(stage(tier, self._constraints()), prices, min_score):
                    if self.exceptions_with(finding) <= min(room, self._allowed):
                        self.findings.append(finding)
                    elif price <= len(self._forest):
                        return False
            return True

        price = lowest
        while not fits(price):
            self.findings, price = list(before), 2 * price

    def _found(
        self, sources: Iterable[Source], prices: Prices, min_score: float
    ) -> Iterator[Finding]:
        def best(source: Source) -> tuple[float, BundleCandidate] | None:
            candidate = source.best(prices)
            return candidate and (candidate.score(prices), candidate)

        for source, candidate in (greedy := LazyGreedy(sources, best, min_score)):
            finding = self._weighed(candidate.constraint, candidate.expected, candidate.length)
            if finding.is_significant:
                yield finding
            source.set_aside(candidate)
            greedy.adopt()

    def _constraints(self) -> list[Constraint]:
        return [finding.constraint for finding in self.findings]

    def _join_bounds(self) -> None:
        kept: list[Finding] = []
        for new in self.findings:
            for number, old in enumerate(kept):
                same = old.constraint if old.constraint == new.constraint else None
                if both := same or joined_bounds(old.constraint, new.constraint):
                    exceptions = np.union1d(old.exceptions, new.exceptions)
                    kept[number] = Finding(
                        both, exceptions, max(old.expected, new.expected), old.length
                    )
                    break
            else:
                kept.append(new)
        self.findings = kept
