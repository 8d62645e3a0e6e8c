"""The search of `robust` in features: each kind of constraint in turn, strongest first.

Its prices are those of the search over symbols. `docs/methods/real-data.md` gives the method.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, product

import numpy as np

from subreg.automata.trees.automaton import TooManyTreeStates
from subreg.constraints.classes import ANY_LABEL, SymbolClass
from subreg.constraints.constraint import Constraint
from subreg.core.log import notes
from subreg.core.messages import Option
from subreg.grammars.automata.trees import tree_automaton
from subreg.grammars.evidence import counts_text
from subreg.learners.bundles.distant import (
    DistantNullModel,
    chance_disagreements,
    distant_agreement,
)
from subreg.learners.bundles.label_classes import LabelClasses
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
_HELD_BACK_NAMED = 3
# Past this, telling which constraints the others imply would take longer than finding them.
_MOST_STATES = 600


Finding = significance.Finding[Constraint]


def _priority(finding: Finding) -> tuple[bool, float]:
    return not finding.constraint.attribute, len(finding.exceptions) / finding.expected


class BundleSearch:
    def __init__(self, forest: Forest, allowed: int) -> None:
        """At most `allowed` trees may become exceptions."""
        self._forest, self._allowed = forest, allowed
        kept = evenly_spaced(len(forest), SEARCHED_TREES)
        self._classes = LabelClasses(Forest(forest.trees.take(kept), forest.labels))
        self._strict = len(forest) / allowed if allowed else math.inf
        self.findings: list[Finding] = []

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
            violations = min(violations, chance_disagreements(constraint, self._classes.forest))
        # An expected violation is as likely to fall in a tree that has another as in any.
        trees = -math.expm1(-violations / len(self._classes.forest)) * len(self._forest)
        return Finding(constraint, violating_trees(self._forest, constraint), trees, length)

    def exceptions_with(self, *more: Finding) -> int:
        return len(
            set().union(*(finding.exceptions.tolist() for finding in (*self.findings, *more)))
        )

    def run(self, k: int, tiers: Sequence[SymbolClass]) -> None:
        """Given some `tiers`, it looks for no others."""
        on_tiers = [OnTier(self._classes, tier) for tier in (ANY_LABEL, *tiers)]
        held_back: list[Finding] = []
        room = math.ceil(self._allowed * (1 - search.LOCAL_ROOM))
        # The room goes first to agreement, and to what has few exceptions for its strength.
        for finding in sorted(self._patterns(on_tiers), key=_priority):
            observed = len(finding.exceptions)
            few = not observed or self._strict * observed <= search.LENIENCE * finding.expected
            fits = few and self.exceptions_with(finding) <= max(room, self.exceptions_with())
            (self.findings if fits else held_back).append(finding)
        stages = [OnTier.dominance, OnTier.counts, OnTier.siblings]
        self._add_gaps(on_tiers, [*stages, OnTier.triples] if k > 2 else stages)
        self._join_bounds()
        self._drop_implied()
        for finding in sorted(held_back, key=lambda finding: finding.log_p)[:_HELD_BACK_NAMED]:
            notes.warning(
                "%s is strong (%s), but has too many exceptions. To take it, raise %s.",
                finding.constraint,
                counts_text(len(finding.exceptions), finding.expected),
                Option("max_exceptions"),
            )

    def _patterns(self, tiers: list[OnTier]) -> list[Finding]:
        """Agreement, order and island constraints, which are selected by significance alone."""
        classes, found = self._classes, list[Finding]()
        # Agreement is a rule of grammar even with exceptions, while a rare order is just rare.
        lenient, strict = (
            Prices(max(search.EXCEPTION_PRICE, price), 1) for price in (0, self._strict)
        )

        def earlier() -> list[Constraint]:
            return [finding.constraint for finding in (*self.findings, *found)]

        found += self._found(chain(*(tier.agreement() for tier in tiers)), lenient, 0)
        found += self._found(chain(*(tier.sides() for tier in tiers)), strict, 0)
        if len(tiers) == 1:
            found += self._found(distant_agreement(classes, earlier()), lenient, 0)
            null_model = DistantNullModel(classes, earlier())
            for sources in (null_model.dominance, null_model.dominance_again, null_model.counts):
                found += self._found(sources(), strict, 0)
        return found

    def _add_gaps(
        self, tiers: list[OnTier], stages: Sequence[Callable[..., Iterator[Source]]]
    ) -> None:
        """At ever higher prices, until their exceptions fit in their share of the room."""
        before, lowest = list(self.findings), max(search.EXCEPTION_PRICE, self._strict)
        room = self.exceptions_with() + math.ceil(self._allowed * search.LOCAL_ROOM)
        min_score = search.LEAST_SCORE * len(self._classes.forest)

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

    def _drop_implied(self) -> None:
        """Local constraints come first. Once the automaton is large, all the rest are kept."""
        labels, implied = self._forest.labels, set()
        ordered = sorted(self.findings, key=lambda f: (f.constraint.tier != ANY_LABEL, f.log_p))
        machine = tree_automaton([], labels, bool)
        with suppress(TooManyTreeStates):
            for finding in ordered:
                alone = tree_automaton([finding.constraint], labels, bool)
                if machine.intersected(alone.complement(), _MOST_STATES).accepting.any():
                    machine = machine.intersected(alone, _MOST_STATES)
                else:
                    implied.add(finding.constraint)
        self.findings = [kept for kept in self.findings if kept.constraint not in implied]
