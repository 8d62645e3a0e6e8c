"""The search of `robust` in features: each kind of constraint in turn, strongest first.

Its prices are those of the search over symbols. `docs/methods/real-data.md` gives the method.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, product

import numpy as np

from subreg.automata.trees.automaton import TooManyTreeStates
from subreg.constraints.classes import (
    ANY_LABEL,
    SymbolClass,
)
from subreg.constraints.constraint import Constraint
from subreg.core.log import notes
from subreg.core.messages import Option
from subreg.grammars.automata.trees import tree_automaton
from subreg.grammars.evidence import counts_text
from subreg.learners.bundles.distant import Places, chance_disagreements, distant_agreement
from subreg.learners.bundles.kinds import Kinds
from subreg.learners.bundles.tables import Candidate, OnTier, Prices, Source, joined_bounds
from subreg.learners.bundles.typed import expected_violations
from subreg.learners.robust import search
from subreg.learners.search import significance
from subreg.learners.search.greedy import LazyGreedy
from subreg.matching.forests import Forest
from subreg.matching.on_forests import violating_trees

# A larger sample is searched in so many of its trees. Exceptions are counted in all.
SEARCHED_TREES = 10_000
_HELD_BACK_NAMED = 3
# Past this, telling which constraints the others imply would take longer than finding them.
_MOST_STATES = 600


Finding = significance.Finding[Constraint]


def _claim(finding: Finding) -> tuple[bool, float]:
    return not finding.constraint.attribute, len(finding.exceptions) / finding.expected


class BundleSearch:
    def __init__(self, forest: Forest, allowed: int) -> None:
        """At most `allowed` trees may become exceptions."""
        self._forest, self._allowed = forest, allowed
        kept = np.unique(np.linspace(0, len(forest) - 1, SEARCHED_TREES).astype(int))
        self._kinds = Kinds(Forest(forest.trees.take(kept), forest.labels))
        self._strict = len(forest) / allowed if allowed else math.inf
        self.findings: list[Finding] = []

    def typed(self, constraint: Constraint, tiers: Sequence[SymbolClass]) -> Finding:
        """As the search would first find it, if it were given these `tiers`; or at its best."""
        distant, findings = constraint.tier not in (ANY_LABEL, *tiers), []
        for expected in expected_violations(constraint, self._kinds, self._constraints(), distant):
            findings.append(self._weighed(constraint, expected, 0.0))
            if findings[-1].is_significant:
                return findings[-1]
        return max(findings, key=lambda finding: finding.expected)

    def _weighed(self, constraint: Constraint, violations: float, length: float) -> Finding:
        """From the violations that are expected in the searched trees."""
        if constraint.attribute:
            # Nodes whose values hardly vary do not agree.
            violations = min(violations, chance_disagreements(constraint, self._kinds.forest))
        # An expected violation is as likely to fall in a tree that has another as in any.
        trees = -math.expm1(-violations / len(self._kinds.forest)) * len(self._forest)
        return Finding(constraint, violating_trees(self._forest, constraint), trees, length)

    def exceptions_with(self, *more: Finding) -> int:
        return len(set().union(*(own.exceptions.tolist() for own in (*self.findings, *more))))

    def run(self, k: int, tiers: Sequence[SymbolClass]) -> None:
        """Given some `tiers`, it looks for no others."""
        on_tiers = [OnTier(self._kinds, tier) for tier in (ANY_LABEL, *tiers)]
        held_back: list[Finding] = []
        room = math.ceil(self._allowed * (1 - search.LOCAL_ROOM))
        # The room goes first to agreement, and to what has few exceptions for its strength.
        for own in sorted(self._patterns(on_tiers), key=_claim):
            seen = len(own.exceptions)
            few = not seen or self._strict * seen <= search.LENIENCE * own.expected
            fits = few and self.exceptions_with(own) <= max(room, self.exceptions_with())
            (self.findings if fits else held_back).append(own)
        stages = [OnTier.dominance, OnTier.counts, OnTier.siblings, *[OnTier.triples] * (k > 2)]
        self._add_gaps(on_tiers, stages)
        self._join_bounds()
        self._drop_implied()
        for own in sorted(held_back, key=lambda own: own.log_p)[:_HELD_BACK_NAMED]:
            notes.warning(
                "%s is strong (%s), but has too many exceptions. To take it, raise %s.",
                own.constraint,
                counts_text(len(own.exceptions), own.expected),
                Option("max_exceptions"),
            )

    def _patterns(self, tiers: list[OnTier]) -> list[Finding]:
        """Those whose idea of chance is so close to the data that being significant is enough."""
        kinds, found = self._kinds, list[Finding]()
        # Agreement is a rule of grammar even with exceptions, while a rare order is just rare.
        lenient, strict = (Prices(max(search.EXCEPTION_PRICE, own), 1) for own in (0, self._strict))

        def earlier() -> list[Constraint]:
            return [own.constraint for own in (*self.findings, *found)]

        found += self._found(chain(*(own.agreement() for own in tiers)), lenient, 0)
        found += self._found(chain(*(own.sides() for own in tiers)), strict, 0)
        if len(tiers) == 1:
            found += self._found(distant_agreement(kinds, earlier()), lenient, 0)
            places = Places(kinds, [own for own in earlier() if own.tier != ANY_LABEL])
            for sources in (places.dominance, places.dominance_again, places.counts):
                found += self._found(sources(), strict, 0)
        return found

    def _add_gaps(
        self, tiers: list[OnTier], stages: Sequence[Callable[..., Iterator[Source]]]
    ) -> None:
        """At ever higher prices, until their exceptions fit in their share of the room."""
        before, lowest = list(self.findings), max(search.EXCEPTION_PRICE, self._strict)
        most = self.exceptions_with() + math.ceil(self._allowed * search.LOCAL_ROOM)

        least = search.LEAST_SCORE * len(self._kinds.forest)

        def fits(price: float) -> bool:
            # Descriptions get dearer too, or they would grow to dodge single exceptions.
            prices = Prices(price, search.NAT_PRICE * (price / lowest if self._allowed else 1))
            for stage, tier in product(stages, tiers):
                for finding in self._found(stage(tier, self._constraints()), prices, least):
                    if self.exceptions_with(finding) <= min(most, self._allowed):
                        self.findings.append(finding)
                    elif price <= len(self._forest):
                        return False
            return True

        price = lowest
        while not fits(price):
            self.findings, price = list(before), 2 * price

    def _found(self, sources: Iterable[Source], prices: Prices, least: float) -> Iterator[Finding]:
        def best(source: Source) -> tuple[float, Candidate] | None:
            candidate = source.best(prices)
            return candidate and (candidate.score(prices), candidate)

        for source, candidate in (greedy := LazyGreedy(sources, best, least)):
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
        machine = tree_automaton([], labels, bool)
        with suppress(TooManyTreeStates):
            for own in sorted(
                self.findings, key=lambda own: (own.constraint.tier != ANY_LABEL, own.log_p)
            ):
                alone = tree_automaton([own.constraint], labels, bool)
                if machine.intersected(alone.complement(), _MOST_STATES).accepting.any():
                    machine = machine.intersected(alone, _MOST_STATES)
                else:
                    implied.add(own.constraint)
        self.findings = [own for own in self.findings if own.constraint not in implied]
