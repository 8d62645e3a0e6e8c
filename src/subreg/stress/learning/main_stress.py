"""The shortest rules for the main stress of weighed words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from subreg.stress.learning.candidates import (
    DEFAULTS,
    FOOT_CHOICES,
    LENGTH_CHOICES,
    MAIN_FEET,
    SUPERHEAVY,
    SUPERHEAVY_CHOICES,
    WEIGHT_CHOICES,
    Bits,
    Choice,
    Feet,
    Rhythm,
    Shapes,
)
from subreg.stress.learning.lexicon import Lexicon, Rows

# There are about 64 choices, and as many ways to build feet. Each further thing that one says
# takes another bit.
RULE_BITS = 6.0
# `benchmarks/stress_rules.py ablations` varies these: the lists in each half of the beam, the ways
# to build feet that get a whole search, and the share of errors that later choices may reach.
BEAM, FOOTINGS, HOPED_ERRORS = 4, 3, 0.125
# A longer list is no longer a rule that one can read.
_MAX_CHOICES = 5


def all_shapes(weights: int) -> Shapes:
    """No choice looks further than four syllables from each edge, or at lengths over five."""
    return Shapes.up_to(9, 2) if weights < 3 else Shapes.up_to(8, 3)


class MainRules(NamedTuple):
    """Perhaps feet or other stresses; then choices, of which the last is a bare position."""

    feet: Feet | None
    choices: tuple[Choice, ...]
    rhythms: tuple[Rhythm, ...] = ()

    @property
    def _rules(self) -> list[Feet | Rhythm | Choice]:
        return [rule for rule in (self.feet, *self.rhythms, *self.choices) if rule]

    @property
    def weights(self) -> int:
        """How many it would tell apart, if it weighs."""
        return 3 if any(choice.kind == SUPERHEAVY for choice in self.choices) else 2

    @property
    def bits(self) -> float:
        return sum(RULE_BITS + rule.extras for rule in self._rules)

    @property
    def weighs(self) -> bool:
        return any(rule.weighs for rule in self._rules)

    def heads(self, words: Shapes) -> Bits:
        """The syllables that are stressed before the main stress is chosen."""
        no_main = np.zeros_like(words.heavy)
        heads = self.feet.heads(words) if self.feet else no_main
        for rule in self.rhythms:
            heads = rule.secondary(words, no_main, heads)
        return heads

    def applied(self, words: Shapes, heads: Bits) -> Bits:
        main = np.zeros_like(heads)
        for choice in self.choices:
            main = np.where(main, main, choice.main(words, heads))
        return main

    def needed(self) -> tuple[Choice, ...]:
        """The choices, without the last if no word comes to it."""
        others, shapes = self._replace(choices=self.choices[:-1]), all_shapes(self.weights)
        total = others.applied(shapes, self.heads(shapes)).all()
        return others.choices if total else self.choices


class Fit(NamedTuple):
    # Of the rules and their exceptions together.
    bits: float
    errors: float
    rules: MainRules


def main_fits(lexicon: Lexicon, rows: Rows, weight_bits: float) -> list[Fit]:
    """The best rules that were met, the very best first. Rules that weigh take `weight_bits`."""
    search = _ChoiceSearch(lexicon, rows, weight_bits)
    plain = search.offers(_plain_choices(rows), 0 * rows.main)
    fits = list(search.lists(MainRules(None, ()), plain, _MAX_CHOICES))
    footed = {feet: search.offers(FOOT_CHOICES, feet.heads(rows.shapes)) for feet in MAIN_FEET}

    def promise(feet: Feet) -> float:
        """By the errors in the words that its best choice settles, and one half of the others."""
        _, offered, wrong = footed[feet]
        errors = (wrong + (1 - offered) / 2) @ rows.counts
        return float(lexicon.main_bits(errors.min()) + feet.extras)

    for feet in sorted(footed, key=promise)[:FOOTINGS]:
        choices, *tables = zip(footed[feet], plain, strict=True)
        offers = (choices[0] + choices[1], *map(np.concatenate, tables))
        lists = search.lists(MainRules(feet, ()), offers, _MAX_CHOICES - 1)
        fits += (fit for fit in lists if _uses_feet(fit.rules))
    return sorted(fits, key=lambda fit: round(fit.bits, 6))


def main_among(lexicon: Lexicon, rows: Rows, rhythms: tuple[Rhythm, ...]) -> MainRules:
    """The best rules for main stress, once these have placed stresses."""
    search, start = _ChoiceSearch(lexicon, rows, 0), MainRules(None, (), rhythms)
    offers = search.offers([*FOOT_CHOICES, *_plain_choices(rows)], start.heads(rows.shapes))
    return min(search.lists(start, offers, _MAX_CHOICES - 1), key=lambda f: round(f.bits, 6)).rules


def _plain_choices(rows: Rows) -> list[Choice]:
    third_weight = SUPERHEAVY_CHOICES if rows.shapes.superheavy.any() else []
    return [*WEIGHT_CHOICES, *third_weight, *LENGTH_CHOICES]


class _ChoiceSearch:
    def __init__(self, lexicon: Lexicon, rows: Rows, weight_bits: float) -> None:
        self._lexicon, self._rows, self._weight_bits = lexicon, rows, weight_bits
        self._best_bits = np.inf
        self._default_wrong = self.offers(DEFAULTS, 0 * rows.main)[2]

    def offers(self, choices: list[Choice], heads: Bits) -> Any:
        """The choices; and for each, the words that it settles, and those that it gets wrong."""
        given = np.array([choice.main(self._rows.shapes, heads) for choice in choices])
        return choices, 1.0 * (given != 0), 1.0 * ((given != 0) & (given != self._rows.main))

    def lists(self, start: MainRules, offers: Any, longest: int) -> Iterator[Fit]:
        """A beam search that lengthens lists at their ends.

        Half of the beam is judged with its best default. The other half is judged as if later
        choices would get most of the other words right, since a first choice may be needed
        although it only does what the default would.
        """
        choices, offered, wrong = offers
        counts, extras = self._rows.counts, np.array([choice.extras for choice in choices])
        weighs, passed = np.array([choice.weighs for choice in choices]), 1 - offered
        for default, errors in zip(DEFAULTS, self._default_wrong @ counts, strict=True):
            yield self._fit(start._replace(choices=(default,)), errors)
        # A list without its default, the counts of the words that it leaves, and its errors.
        beam = [(start, counts, 0.0)]
        for _ in range(longest):
            halves: tuple[list[Any], list[Any]] = [], []
            for rules, left, before in beam:
                settled_errors = before + wrong @ left
                by_default = settled_errors[:, None] + passed @ (self._default_wrong * left).T
                fewest = by_default.min(axis=1)
                hoped = np.minimum(settled_errors + HOPED_ERRORS * (passed @ left), fewest)
                rule_bits = rules.bits + extras + self._weight_bits * (weighs | rules.weighs)
                # A choice must settle some words, and mostly rightly.
                useful = np.flatnonzero(2 * (wrong @ left) < offered @ left)
                for half, errors in zip(halves, (fewest, hoped), strict=True):
                    bits = (rule_bits + self._lexicon.main_bits(errors)).round(6)
                    for n in useful[np.argsort(bits[useful], kind="stable")[: 2 * BEAM]]:
                        grown = rules._replace(choices=(*rules.choices, choices[n]))
                        half.append(
                            (bits[n], grown, left * passed[n], settled_errors[n], by_default[n])
                        )
            # Lists that leave the same words with as many errors have the same future.
            different: dict[tuple[bytes, float], Any] = {}
            for number, half in enumerate(halves, 1):
                for _, rules, left, settled_errors, by_default in sorted(
                    half, key=lambda entry: entry[0]
                ):
                    if len(different) == number * BEAM:
                        break
                    different.setdefault(
                        (left.tobytes(), settled_errors), (rules, left, settled_errors)
                    )
                    for n in np.flatnonzero(by_default == by_default.min()):
                        whole = rules._replace(choices=(*rules.choices, DEFAULTS[n]))
                        yield self._fit(whole, by_default[n])
            # A longer list keeps these errors, so most lists can no longer come near the best.
            beam = [
                (rules, left, settled_errors)
                for rules, left, settled_errors in different.values()
                if rules.bits + self._lexicon.main_bits(settled_errors) < self._best_bits
            ]

    def _fit(self, rules: MainRules, errors: float) -> Fit:
        bits = rules.bits + self._weight_bits * rules.weighs + self._lexicon.main_bits(errors)
        self._best_bits = min(self._best_bits, bits)
        return Fit(float(bits), float(errors), rules)


def _uses_feet(rules: MainRules) -> bool:
    return any(choice.kind == "stressed" for choice in rules.choices)
