"""What pairs say of some rules: how often each applies, its exceptions, and the forced orders."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from subreg.alternations.inventory import Array
from subreg.alternations.learning.search import Language, RuleSearch
from subreg.alternations.rule_set import RuleSet, differing
from subreg.alternations.rules import Form, Pair

_EXAMPLES = 50


class Miss(NamedTuple):
    """A pair that the rules get wrong: an exception."""

    pair: Pair
    output: Form
    # The numbers of the rules that should not have applied, or should have applied once more.
    rules: tuple[int, ...]


class Ordering(NamedTuple):
    """With the rule `later` before the rule `earlier`, so many more `pairs` would be wrong."""

    earlier: int
    later: int
    # As in the example: feeding, bleeding, counterfeeding or counterbleeding; or nothing.
    interaction: str
    pairs: int
    example: Pair
    # What the other order makes of the example.
    otherwise: Form


class Evidence(NamedTuple):
    pairs: int
    # By rule, the number of pairs that it changes, and the first of them.
    applies: list[int]
    examples: list[list[Pair]]
    exceptions: list[Miss]
    orderings: list[Ordering]

    def exceptions_to(self, rule: int) -> list[Miss]:
        return [miss for miss in self.exceptions if rule in miss.rules]


def evidence_for(rules: RuleSet, pairs: Sequence[Pair], language: Language) -> Evidence:
    before = rules.inventory.coded([pair.underlying for pair in pairs])
    applies, examples = [], []
    for after in rules.stages(before):
        applies.append(len(changed := differing(before, after)))
        examples.append([pairs[number] for number in changed[:_EXAMPLES]])
        before = after
    outputs = rules.inventory.spelled(before)
    wrong = [number for number, pair in enumerate(pairs) if outputs[number] != pair.surface]
    blamed = _blamed(rules, [pairs[number] for number in wrong], language)
    exceptions = [Miss(pairs[n], outputs[n], each) for n, each in zip(wrong, blamed, strict=True)]
    orderings = list(_orderings(rules, pairs, wrong))
    return Evidence(len(pairs), applies[:-1], examples[:-1], exceptions, orderings)


def _blamed(rules: RuleSet, wrong: list[Pair], language: Language) -> list[tuple[int, ...]]:
    if not wrong:
        return []
    search = RuleSearch.over(language, wrong)
    blamed = np.zeros((len(wrong), len(rules.rules)), np.bool_)
    for place, rule in enumerate(rules.rules):
        before, after = rules.rules[:place], rules.rules[place + 1 :]
        blamed[:, place] = search.costs(before + after) < search.costs(rules.rules)
        table = language.descriptions.table(rule)
        stage = search.stage(before, (rule, *after))
        for targets, outcomes in zip(table.masks[:, 0], table.outcomes, strict=True):
            codes = stage.forms.codes
            places = np.flatnonzero(targets[codes]) if rule.target else stage.gaps
            gains = stage.gains(places, outcomes[codes[places]], inserts=not rule.target)
            blamed[stage.words[places[gains > stage.edits.place / 2]], place] = True
    return [tuple((np.flatnonzero(row) + 1).tolist()) for row in blamed]


def _orderings(rules: RuleSet, pairs: Sequence[Pair], wrong: list[int]) -> Iterator[Ordering]:
    """Those that do not follow from others. A rule moves up with the rules that it must follow."""
    count = len(rules.rules)
    forced = np.zeros((count, count), np.bool_)
    # The codes of symbols are the same in each order.
    underlying = rules.inventory.coded([pair.underlying for pair in pairs])
    surface = rules.inventory.coded([pair.surface for pair in pairs])
    for first, second in sorted(combinations(range(count), 2), key=lambda two: two[1] - two[0]):
        if (forced[first] & forced[:, second]).any():
            forced[first, second] = True
            continue
        moved = [n for n in range(first + 1, second) if forced[n, second]] + [second]
        order = [*range(first), *moved, *(n for n in range(first, count) if n not in moved)]
        other = rules.with_rules(rules.rules[n] for n in order)
        *_, outputs = other.stages(underlying)
        failing = differing(outputs, surface)
        if len(failing) > len(wrong):
            forced[first, second] = True
            example = _shortest(pairs, np.setdiff1d(failing, wrong))
            (actual,), (swapped,) = (each.derive([example.underlying]) for each in (rules, other))
            applied = {step.rule - 1 for step in actual.steps}
            otherwise = {order[step.rule - 1] for step in swapped.steps}
            yield Ordering(
                first + 1, second + 1, _interaction(first, second, applied, otherwise),
                len(failing) - len(wrong), example, swapped.output or (),
            )  # fmt: skip


def _shortest(pairs: Sequence[Pair], numbers: Array) -> Pair:
    chosen: list[Pair] = [pairs[number] for number in numbers]
    return min(chosen, key=lambda pair: len(pair.underlying))


def _interaction(first: int, second: int, applied: set[int], otherwise: set[int]) -> str:
    kinds = {
        "feeding": second in applied - otherwise,
        "bleeding": second in otherwise - applied,
        "counterfeeding": first in otherwise - applied,
        "counterbleeding": first in applied - otherwise,
    }
    return next((kind for kind, holds in kinds.items() if holds), "")
