"""What a lexicon leaves undecided: other rules and weighings that fit it about as well."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from subreg.stress.learning.candidates import Bits, Shapes
from subreg.stress.learning.criteria import FLAGS
from subreg.stress.learning.main_stress import RULE_BITS, MainRules, all_shapes
from subreg.stress.learning.search import StressGrammar, StressSearch
from subreg.stress.learning.writing import condition_phrase, main_clause
from subreg.stress.syllables import MAIN, USUAL_WEIGHTS, StressedWord

# Odds of 8 to 1 decide nothing.
_CLOSE_BITS = 3.0
_MAX_RIVALS = 3


def undecided(search: StressSearch, grammar: StressGrammar) -> list[str]:
    doubts = [] if grammar.main.rhythms else list(_rival_rules(search, grammar))
    if grammar.weighs and not search.weighing(grammar).assumed:
        doubts += _open_conditions(search, grammar)
    if not search.lexicon.has_secondary:
        doubts.append("Whether there is secondary stress: none is marked.")
    return doubts


def _rival_rules(search: StressSearch, grammar: StressGrammar) -> Iterator[str]:
    """Rules that have no more exceptions and are hardly longer, with a word that would tell."""

    shapes = all_shapes(grammar.main.weights)

    def main(rules: MainRules) -> Bits:
        return rules.applied(shapes, rules.heads(shapes))

    ours, told, errors = main(grammar.main), set[int](), search.errors(grammar)[0]
    for fit in search.fits(grammar.criterion):
        rival = fit.errors <= errors and fit.rules.bits < grammar.main.bits + RULE_BITS
        # A rival that weighs would need a criterion, which these rules have not settled.
        sayable = not fit.rules.weighs or fit.rules.weights <= grammar.weights
        if rival and sayable and len(told) < _MAX_RIVALS:
            theirs = main(fit.rules)
            for first in set(np.flatnonzero(theirs != ours)[:1].tolist()) - told:
                told.add(first)
                one, other = (
                    _word(shapes, first, bits[first], grammar.weighs) for bits in (ours, theirs)
                )
                yield (
                    f"Whether main stress rather {main_clause(fit.rules)}. That would give "
                    f"{other} for {one}."
                )


def _word(shapes: Shapes, number: int, main: int, weighs: bool) -> StressedWord:
    places, heavy, superheavy = (
        range(shapes.lengths[number]),
        shapes.heavy[number],
        shapes.superheavy[number],
    )
    ranks = ((heavy >> n & 1) + (superheavy >> n & 1) for n in places)
    weights = tuple(USUAL_WEIGHTS[rank] if weighs else "σ" for rank in ranks)
    return StressedWord(weights, tuple(MAIN * int(main >> n & 1) for n in places))


def _open_conditions(search: StressSearch, grammar: StressGrammar) -> Iterator[str]:
    criteria, ours = search.criteria, grammar.criterion
    absent = [flag for flag in FLAGS[:2] if flag not in criteria.flags]
    if not criteria.codas:
        absent.append("coda")
    for text in absent:
        yield f"Whether {condition_phrase(text)} would make a syllable heavy: no word has one."
    heavy, bits = criteria.weights(ours), search.exception_bits(grammar)

    def is_open(**change: Any) -> bool:
        other = ours._replace(**change)
        gap = search.exception_bits(grammar._replace(criterion=other)) - bits
        return (
            bool((criteria.weights(other) != heavy).any())
            and abs(gap) < _CLOSE_BITS * search.lexicon.scale
        )

    texts = [
        flag
        for flag in sorted(criteria.flags & set(FLAGS[:3]))
        if is_open(flags=ours.flags ^ {flag})
    ]
    codas = [sound for sound in sorted(criteria.codas) if is_open(codas=ours.codas ^ {sound})]
    vowels = [sound for sound in sorted(criteria.vowels) if is_open(vowels=ours.vowels ^ {sound})]
    texts += [" ".join([part, *row]) for part, row in (("coda", codas), ("vowel", vowels)) if row]
    for text in texts:
        yield f"Whether {condition_phrase(text)} makes a syllable heavy: too few words tell."
