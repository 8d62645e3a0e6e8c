"""Learning rules from pairs of an underlying and a surface form."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from subreg.alternations.inventory import Inventory
from subreg.alternations.learning.evidence import Evidence, evidence_for
from subreg.alternations.learning.search import RESTART_EFFORT, Language, Rules, RuleSearch
from subreg.alternations.rule_set import RuleSet
from subreg.alternations.rules import SYLLABLE_BOUNDARY, Form, Pair, Rule
from subreg.core.log import notes

# Restarts are made on so many pairs, and the rules are then revised on at most so many.
_FIRST_PAIRS, MAX_SEARCHED_PAIRS = 1_000, 22_000
# A tenth is held out. If that is under so many pairs, a fifth is, in turns.
_HELD_OUT, _FOLDS = 100, 5


class HeldOut(NamedTuple):
    """Pairs that were kept from a search, and how many of them its rules got right."""

    pairs: int
    right: int


class LearnedRules(NamedTuple):
    rules: RuleSet
    evidence: Evidence
    held_out: HeldOut


def learn_from_pairs(pairs: Sequence[Pair], blank: RuleSet) -> LearnedRules:
    """The ordered rules with the shortest description of themselves and of their errors.

    `blank` has the symbols and their features. The search is local, so shorter rules may exist.
    The order of the pairs does not matter.
    """
    # A pair that comes again is no more evidence.
    pairs = sorted({pair[:2]: pair for pair in reversed(pairs)}.values(), key=lambda p: p.line)
    by_form: dict[Form, list[Pair]] = {}
    for pair in sorted(pairs):
        by_form.setdefault(pair.underlying, []).append(pair)
    groups = list(by_form.values())
    random.Random(0).shuffle(groups)
    if len(groups) > MAX_SEARCHED_PAIRS:
        notes.warning(
            "The rules were sought in %s of the underlying forms, and counted in all.",
            f"{MAX_SEARCHED_PAIRS:,}",
        )
        groups = groups[:MAX_SEARCHED_PAIRS]
    size = max(len(groups) // 10, min(_HELD_OUT, len(groups) // _FOLDS))
    folds = min(_FOLDS, math.ceil(_HELD_OUT / size)) if size else 0
    language = language_of(pairs, blank)
    blank = blank.with_rules((), kept_boundaries(pairs, language))
    starts: list[Rules] = [()]
    tested = right = 0
    for fold in range(folds):
        held = _joined(groups[fold * size : (fold + 1) * size])
        rest = _joined(groups[: fold * size] + groups[(fold + 1) * size :])
        starts.append(_best_rules(language, rest, RESTART_EFFORT / folds))
        derived = blank.with_rules(starts[-1]).derive(pair.underlying for pair in held)
        right += sum(each.output == pair.surface for each, pair in zip(derived, held, strict=True))
        tested += len(held)
    search = RuleSearch.over(language, _joined(groups))
    start = min(starts, key=search.length)
    if len(groups) > 2 * _FIRST_PAIRS:
        found = search.extended(start)
    else:
        found = search.best(start, RESTART_EFFORT if len(groups) < _FIRST_PAIRS / 2 else 0)
    rules = blank.with_rules(with_plain_target(rule, blank.inventory) for rule in found)
    return LearnedRules(rules, evidence_for(rules, pairs, language), HeldOut(tested, right))


def language_of(pairs: Sequence[Pair], blank: RuleSet) -> Language:
    underlying = {symbol for pair in pairs for symbol in pair.underlying}
    return Language(blank.alphabet, blank.features, underlying, [pair.surface for pair in pairs])


def kept_boundaries(pairs: Sequence[Pair], language: Language) -> list[str]:
    """Syllable boundaries stay, as they do by default, unless the pairs show that they go."""
    is_shown = any(SYLLABLE_BOUNDARY in pair.underlying for pair in pairs)
    return sorted({*language.kept, *([] if is_shown else [SYLLABLE_BOUNDARY])})


def with_plain_target(rule: Rule, inventory: Inventory) -> Rule:
    """A target that is the whole tier is written as the tier is, if that is a natural class."""
    if not (rule.target and rule.tier) or rule.tier.in_braces:
        return rule
    is_whole = (inventory.members(rule.target) >= inventory.members(rule.tier)).all()
    return rule._replace(target=rule.tier) if is_whole else rule


def _best_rules(language: Language, pairs: list[Pair], effort: float) -> Rules:
    rules = RuleSearch.over(language, pairs[:_FIRST_PAIRS]).best((), effort)
    return RuleSearch.over(language, pairs).settled(rules) if pairs[_FIRST_PAIRS:] else rules


def _joined(groups: list[list[Pair]]) -> list[Pair]:
    return [pair for group in groups for pair in group]
