"""Local search for the ordered rules with the shortest description of themselves and the data.

A move adds a rule, drops one, moves one, or puts a new rule in the place of one or two. A new rule
is judged by what comes out after all the later rules, so it may feed or bleed them, or fail to.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from functools import lru_cache
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from subreg.alternations.coding import DELETED
from subreg.alternations.inventory import FIRST_SEGMENT, Array, Corpus, Inventory
from subreg.alternations.learning.changes import Changes
from subreg.alternations.learning.descriptions import Descriptions
from subreg.alternations.learning.environments import Environments
from subreg.alternations.learning.objective import Edits, Stage
from subreg.alternations.rules import DIRECTIONS, Form, Pair, Rule
from subreg.constraints.classes import Description, variables_in
from subreg.constraints.features import FeatureTable
from subreg.constraints.parser import Written
from subreg.core.limits import MAX_REWRITE_RULES
from subreg.core.log import progress

Rules = tuple[Rule, ...]

# A smaller saving is an error of rounding.
TOLERANCE = 1e-3
# These bound the time: the changes that are tried for one place, the features that an archiphoneme
# may get one by one, and the rules of which each is tried in each place.
_TRIED_CHANGES, _FILLED_IN_STEPS, _FREELY_MOVED = 16, 3, 6
# The work that restarts may take, in segments gone through; and what each try adds to them.
RESTART_EFFORT, _OVERHEAD = 1_000_000, 2_000


class Handicap(NamedTuple):
    """What keeps a restart from ending where it began."""

    banned: tuple[str | Description | None, ...] = ()
    # No class may have exceptions, or be a union with anything but the edge.
    natural_only: bool = False


class Language:
    """What the searches over one set of data share."""

    def __init__(
        self,
        alphabet: Collection[str],
        features: FeatureTable,
        underlying: Collection[str],
        surface: Sequence[Form],
        error_weight: float = 1.0,
    ) -> None:
        """`underlying` has the symbols that underlying forms may hold."""
        self.inventory = inventory = Inventory(alphabet, features)
        spoken = set(chain.from_iterable(surface))
        self.kept = tuple(name for name in inventory.names[1:FIRST_SEGMENT] if name in spoken)
        abstract = set(underlying).intersection(inventory.symbols) - spoken
        for symbol in sorted(abstract):
            _add_partly_filled(inventory, symbol, sorted(spoken.intersection(inventory.symbols)))
        inventory.closed = True
        used = np.isin(inventory.names, [*spoken, *underlying])
        self.descriptions = Descriptions(inventory, used, abstract)
        self.changes = Changes(self.descriptions)
        self._is_abstract = inventory.members(Written(tuple(sorted(abstract))))
        self.edits = Edits(
            inventory, self.kept, self._is_abstract, sum(map(len, surface)), error_weight
        )

    def with_regular_edits(self) -> "Language":
        """Edits need not say where they apply, as if rules that are still to be found did."""
        other = copy(self)
        other.edits = Edits(self.inventory, self.kept, self._is_abstract, segments=0, weight=1)
        return other


def _add_partly_filled(inventory: Inventory, symbol: str, spoken: list[str]) -> None:
    """The segments on the way from an archiphoneme to a symbol that fills it in."""
    code = inventory.codes[symbol]
    for other in spoken:
        signs, full = inventory.signs[code], inventory.signs[inventory.codes[other]]
        differing = np.flatnonzero(signs != full).tolist()
        if len(differing) <= _FILLED_IN_STEPS and not signs[differing].any():
            for size in range(1, len(differing)):
                for columns in map(list, combinations(differing, size)):
                    bundle = signs.copy()
                    bundle[columns] = full[columns]
                    if not (inventory.signs == bundle).all(axis=1).any():
                        inventory.unnamed(code, bundle)


class RuleSearch:
    def __init__(self, language: Language, underlying: Corpus, surface: Corpus) -> None:
        self._language, self._descriptions = language, language.descriptions
        self._underlying, self._surface = underlying, surface
        self._forms = lru_cache(64)(self._forms_after)
        self._lengths: dict[Rules, float] = {}
        # The gaps between rules that have been searched, with the bar that no rule there passed.
        self._exhausted: dict[tuple[object, ...], float] = {}
        self.handicap = Handicap()
        # The segments that it has gone through, once for each change that it tried.
        self.effort, self.max_effort = 0, math.inf

    @classmethod
    def over(cls, language: Language, pairs: Sequence[Pair]) -> "RuleSearch":
        coded = language.inventory.coded
        return cls(
            language, coded([p.underlying for p in pairs]), coded([p.surface for p in pairs])
        )

    def stage(self, before: Rules, after: Rules) -> Stage:
        later = self._descriptions.cascade(after)
        return Stage(self._forms(before), later, self._surface, self._language.edits)

    def _forms_after(self, rules: Rules) -> Corpus:
        if not rules:
            return self._underlying
        return self._descriptions.cascade(rules[-1:]).rewritten(self._forms(rules[:-1]))

    def costs(self, rules: Rules) -> Array:
        """By word, those of its edits."""
        return self._language.edits.costs(self._forms(rules), self._surface)

    def length(self, rules: Rules) -> float:
        """The objective."""
        if rules not in self._lengths:
            own = sum(map(self._descriptions.rule_length, rules))
            self._lengths[rules] = own + float(self.costs(rules).sum())
        return self._lengths[rules]

    def best(self, rules: Rules = (), effort: float = RESTART_EFFORT) -> Rules:
        """Rules that no move shortens, nor the restarts that fit in so much `effort`."""
        rules = self.settled(rules)
        self.max_effort = self.effort + effort
        restarts = self.restarts(rules)
        while self.effort < self.max_effort and (restart := next(restarts, None)):
            rest, self.handicap = restart
            found = self.extended(rest, len(rules)) if rest else self.settled(rest)
            self.handicap = Handicap()
            if set(found) != set(rules) or self.length(found) < self.length(rules):
                found = self.settled(found)
            if self.length(found) < self.length(rules) - TOLERANCE:
                rules, restarts = found, self.restarts(found)
        self.max_effort = math.inf
        return self.settled(rules)

    def restarts(self, rules: Rules) -> Iterator[tuple[Rules, Handicap]]:
        """Without a rule, and then also those related to it. A long rule is likely a patch."""
        if any(written.in_braces for rule in rules for written in rule.positions):
            yield (), Handicap(natural_only=True)
        for rule in sorted(rules, key=self._descriptions.rule_length, reverse=True):
            yield tuple(other for other in rules if other != rule), Handicap(natural_only=True)
            rest = tuple(other for other in rules if not self.are_related(rule, other))
            if len(rest) < len(rules) - 1:
                yield rest, Handicap(natural_only=True)
                yield rest, Handicap(banned=(rule.change,))

    def settled(self, rules: Rules) -> Rules:
        """Rules that no move shortens, reached from these."""
        while True:
            rules = self.extended(rules)
            before = self.length(rules)
            rules = self.revised(rules)
            if self.length(rules) > before - TOLERANCE:
                return rules

    def extended(self, rules: Rules, most: int = MAX_REWRITE_RULES) -> Rules:
        """With new rules, each found as the first or as the last, and then moved."""
        rules = self.tidied(rules)
        while len(rules) < most:
            progress.info("looking for rule %d", len(rules) + 1)
            if (found := self.with_one_more(rules)) == rules:
                break
            rules = self.tidied(found, rules)
        return rules

    def with_one_more(self, rules: Rules, least_gain: float = 0.0) -> Rules:
        """With the best new first or last rule, if that gains so much."""
        found = rules
        for place in dict.fromkeys([len(rules), 0]):
            spare = max(least_gain - self.length(rules) + self.length(found), 0)
            found = self._with_new_rule(rules[:place], rules[place:], found, spare)
        return found

    def revised(self, rules: Rules) -> Rules:
        for rule in rules:
            if rule in rules:
                place = rules.index(rule)
                progress.info("revising rule %d of %d", place + 1, len(rules))
                rules = self.tidied(
                    self._with_new_rule(rules[:place], rules[place + 1 :], rules), rules
                )
        for one, other in combinations(rules, 2):
            for replaced in (one, other):
                if one in rules and other in rules and self.are_related(one, other):
                    rest = [rule for rule in rules if rule == replaced or rule not in (one, other)]
                    place = rest.index(replaced)
                    before, after = tuple(rest[:place]), tuple(rest[place + 1 :])
                    rules = self.tidied(self._with_new_rule(before, after, rules), rules)
        return rules

    def are_related(self, one: Rule, other: Rule) -> bool:
        """Whether one rule might do for both: they do alike, or one undoes what the other does."""
        if one.change == other.change:
            return True
        touched = []
        for rule in (one, other):
            table = self._descriptions.table(rule)
            targets = np.nonzero(table.masks[:, 0])[1].tolist() if rule.target else []
            touched.append({*targets, *table.outcomes[table.masks[:, 0]].tolist()})
        return any(code >= FIRST_SEGMENT or code == DELETED for code in touched[0] & touched[1])

    def tidied(self, rules: Rules, old: Rules = ()) -> Rules:
        """After the moves that need no new rule. Among many rules, the `old` keep their order."""
        fixed = old if len(rules) > _FREELY_MOVED else ()
        while True:
            best = min(_rearrangements(rules, fixed), key=self.length, default=rules)
            if self.length(best) > self.length(rules) - TOLERANCE:
                return rules
            rules = best

    def _with_new_rule(self, before: Rules, after: Rules, best: Rules, margin: float = 0) -> Rules:
        """The best rules that have one between these, if they are better than the `best` so far."""
        language, descriptions = self._language, self._descriptions
        without = self.length(before + after)

        least = without - self.length(best) + margin

        def bar() -> float:
            return max(without - self.length(best), least) + TOLERANCE

        if self.effort >= self.max_effort:
            return best
        if bar() >= self._exhausted.get((before, after, self.handicap), np.inf):
            return best
        stage = self.stage(before, after)
        for guess, change in language.changes.promising(stage)[:_TRIED_CHANGES]:
            if guess <= bar():
                break
            if change.written in self.handicap.banned:
                continue
            environments = Environments(descriptions, stage, change, self.handicap.natural_only)
            self.effort += len(stage.words) + _OVERHEAD
            for rule in environments.rules(bar) if environments.bound > bar() else ():
                for directed in _in_each_direction(rule):
                    found = (*before, directed, *after)
                    if self.length(found) < self.length(best) - TOLERANCE:
                        best = found
        self._exhausted[before, after, self.handicap] = bar() - TOLERANCE
        return best


def _in_each_direction(rule: Rule) -> list[Rule]:
    """The likeliest first, for where the data does not decide: that in which a value spreads."""
    sides = (True, rule.left, rule.right)
    directions = [direction for direction, side in zip(DIRECTIONS, sides, strict=True) if side]
    if len(directions) == 2 and rule.tier and (rule.target and any(variables_in([rule.change]))):
        directions.reverse()
    return [rule._replace(direction=direction) for direction in directions]


def _rearrangements(rules: Rules, fixed: Rules) -> Iterator[Rules]:
    for place, rule in enumerate(rules):
        rest = rules[:place] + rules[place + 1 :]
        yield rest
        for other in () if rule in fixed else range(len(rules)):
            if other not in (place, place - 1):
                yield (*rest[:other], rule, *rest[other:])
        for directed in _in_each_direction(rule):
            yield (*rest[:place], directed, *rest[place:])
