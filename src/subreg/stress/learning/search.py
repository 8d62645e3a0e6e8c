"""The weighing and the rules that describe a lexicon's stress in the fewest bits.

The bits are those of the criterion for weight, of the rules, and of their exceptions. The search
takes turns: the best rules for a criterion, and the best criterion and syllables for those rules.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.core.log import progress
from subreg.core.text.ipa import sound
from subreg.core.text.onsets import ONSETS
from subreg.stress.learning.candidates import SUPERHEAVY, Choice
from subreg.stress.learning.criteria import Criteria, Criterion
from subreg.stress.learning.grid import best_grid
from subreg.stress.learning.lexicon import Lexicon, Rows
from subreg.stress.learning.main_stress import RULE_BITS, Fit, MainRules, main_among, main_fits
from subreg.stress.learning.secondary_stress import (
    Rhythms,
    best_rhythms,
    rhythm_bits,
    secondary_errors,
    stressed,
)
from subreg.stress.learning.syllabification import (
    has_open_cluster,
    learned_division,
    shows_clusters,
    with_divisions,
)
from subreg.stress.syllables import ANY_SYLLABLE, MAIN, RANKS, USUAL_WEIGHTS, StressedWord
from subreg.stress.transcriptions import (
    Syllabifier,
    SyllableParts,
    Transcription,
    possible_digraphs,
    usually_joined,
    vowel_pairs,
)
from subreg.stress.weighing import Mergers, Weighing

# The criteria that get a search of their own; `benchmarks/stress_rules.py ablations` varies it.
STARTS = 4
_MAX_TURNS = 4
# More than any exceptions take.
_PROHIBITIVE_BITS = 1e6
# The different rows of weights and stresses that the search of the grid takes in seconds.
_MAX_GRID_ROWS = 400


class StressGrammar(NamedTuple):
    criterion: Criterion
    main: MainRules
    rhythms: Rhythms

    @property
    def weights(self) -> int:
        """How many its rules tell apart."""
        rules = (*self.main.choices, *(rule.action for rule in self.main.rhythms + self.rhythms))
        if any(isinstance(rule, Choice) and rule.kind == SUPERHEAVY for rule in rules):
            return 3
        return 2 if self.main.weighs or any(rule.weighs for rule in self.rhythms) else 1

    @property
    def weighs(self) -> bool:
        return self.weights > 1


class StressSearch:
    """For words whose syllables are settled."""

    def __init__(self, lexicon: Lexicon, division: Syllabifier) -> None:
        self.lexicon, self.division, self.criteria = lexicon, division, Criteria(lexicon)
        self.rows, self.fits = lru_cache(100)(self._rows), cache(self._fits)

    def _rows(self, criterion: Criterion) -> Rows:
        return self.lexicon.rows(self.criteria.weights(criterion))

    def weighing(self, grammar: StressGrammar) -> Weighing:
        names, criterion = USUAL_WEIGHTS[: len(grammar.criterion.levels) + 1], grammar.criterion
        if not grammar.weighs:
            return Weighing(ANY_SYLLABLE[:1], (), self.division, mergers=self.lexicon.mergers)
        conditions = tuple(tuple(self.criteria.conditions(level)) for level in criterion.levels)
        ignore = criterion.ignore_final_consonant
        return Weighing(names, conditions, self.division, ignore, mergers=self.lexicon.mergers)

    def errors(self, grammar: StressGrammar) -> tuple[float, float]:
        """Words with another main stress, and syllables with another secondary one."""
        rows = self.rows(grammar.criterion)
        main, secondary = stressed(rows, grammar.main, grammar.rhythms)
        return (main != rows.main) @ rows.counts, secondary_errors(rows, main, secondary)

    def exception_bits(self, grammar: StressGrammar) -> float:
        main, secondary = self.errors(grammar)
        return float(self.lexicon.main_bits(main) + self.lexicon.secondary_bits(secondary))

    def main_rule_bits(self, grammar: StressGrammar) -> float:
        """Of the rules for main stress and the criterion that they need, without exceptions."""
        weight_bits = self._weight_bits(grammar.criterion) if grammar.main.weighs else 0
        return grammar.main.bits + weight_bits

    def secondary_bits(self, grammar: StressGrammar) -> float:
        """All the others, but for the exceptions to the main stress."""
        exceptions = float(self.lexicon.main_bits(self.errors(grammar)[0]))
        return self.bits(grammar) - self.main_rule_bits(grammar) - exceptions

    def bits(self, grammar: StressGrammar) -> float:
        bits = grammar.main.bits + rhythm_bits(grammar.rhythms) + self.exception_bits(grammar)
        return round(bits + (self._weight_bits(grammar.criterion) if grammar.weighs else 0), 6)

    def _fits(self, criterion: Criterion) -> list[Fit]:
        return main_fits(self.lexicon, self.rows(criterion), self._weight_bits(criterion))

    def best(self) -> StressGrammar:
        starts = list(map(self._for_main_stress, self.criteria.promising(STARTS)))
        # If the main stress ignores weight, all are equal, and the first is the most promising.
        criterion = min(starts, key=self._main_bits)
        if self.fits(criterion)[0].rules.weighs:
            criterion = self._with_third_weight(criterion)
        best = self.with_rules(criterion)
        for _ in range(_MAX_TURNS if best.weighs and self.lexicon.has_secondary else 0):
            climbed = self._climbed(best)
            if climbed == best:
                break
            best = min(climbed, self.with_rules(climbed.criterion), key=self.bits)
        return min([best, *self._by_grid(best)], key=self.bits)

    def refitted(self, grammar: StressGrammar, words: NDArray[np.bool_]) -> StressGrammar:
        """With the criterion and the main stress that suit some of the words best."""
        part = StressSearch(self.lexicon.counting(words), self.division)
        criterion = part._for_main_stress(grammar.criterion)
        return self._completed(criterion, part.fits(criterion)[0].rules)

    def _completed(self, criterion: Criterion, main: MainRules) -> StressGrammar:
        rhythms = best_rhythms(
            self.lexicon, self.rows(criterion), main, self._weight_bits(criterion)
        )
        return StressGrammar(criterion, main, rhythms)

    def _main_bits(self, criterion: Criterion) -> float:
        return round(self.fits(criterion)[0].bits, 6)

    def _weight_bits(self, criterion: Criterion) -> float:
        """Rules cannot speak of a weight that no syllable is said to have."""
        sayable = all(map(self.criteria.conditions, criterion.levels))
        return self.criteria.bits(criterion) if sayable else _PROHIBITIVE_BITS

    def _for_main_stress(self, criterion: Criterion) -> Criterion:
        for _ in range(_MAX_TURNS):
            progress.info("searching for weights and rules")
            rules, before = self.fits(criterion)[0].rules, criterion

            def bits(other: Criterion, rules: MainRules = rules) -> float:
                rows = self.rows(other)
                main = rules.applied(rows.shapes, rules.heads(rows.shapes))
                errors = (main != rows.main) @ rows.counts
                return float(self._weight_bits(other) + self.lexicon.main_bits(errors))

            if not rules.weighs or (criterion := self.criteria.climbed(before, bits)) == before:
                break
        return criterion

    def _with_third_weight(self, criterion: Criterion) -> Criterion:
        """What attracts stress beyond these two weights may rank above their heavy, or below."""
        starts = []
        for other in self.criteria.promising(2, criterion):
            ignore = criterion.ignore_final_consonant
            starts.append(criterion._replace(superheavy=other))
            starts.append(other._replace(ignore_final_consonant=ignore, superheavy=criterion))
        if not starts:
            return criterion
        found = self._for_main_stress(min(starts, key=self._main_bits))
        return min(criterion, found, key=self._main_bits)

    def with_rules(self, criterion: Criterion) -> StressGrammar:
        fits = self.fits(criterion)
        best = self._completed(criterion, fits[0].rules)
        # Feet that are dear for the main stress alone may give the secondary ones for nothing.
        footed = next((fit for fit in fits if fit.rules.feet), fits[0])
        if footed != fits[0] and footed.bits < fits[0].bits + rhythm_bits(best.rhythms):
            return min(best, self._completed(criterion, footed.rules), key=self.bits)
        return best

    def _climbed(self, grammar: StressGrammar) -> StressGrammar:
        criterion = self.criteria.climbed(
            grammar.criterion, lambda other: self.bits(grammar._replace(criterion=other))
        )
        return grammar._replace(criterion=criterion)

    def _by_grid(self, best: StressGrammar) -> list[StressGrammar]:
        """Other rules, if the best so far fail although each row of weights has one stressing."""
        rows = self.rows(best.criterion)
        shapes = zip(rows.shapes.lengths, rows.shapes.heavy, rows.shapes.superheavy, strict=True)
        is_pattern = len(rows.counts) <= _MAX_GRID_ROWS and len(set(shapes)) == len(rows.counts)
        if not (is_pattern and any(self.errors(best))):
            return []
        main = main_among(self.lexicon, rows, best_grid(self.lexicon, rows))
        return [StressGrammar(best.criterion, main, ())]


class WeightSearch(StressSearch):
    """For words that are written as weights. Each syllable stands in for one of its weight."""

    _SYLLABLES = (
        SyllableParts((), ("a",), (), 0),
        SyllableParts((), ("aː",), (), 0),
        SyllableParts((), ("aː",), ("n",), 0),
    )
    _CRITERION = Criterion(frozenset(["long vowel"]), superheavy=Criterion(codas=frozenset("n")))

    def __init__(self, words: Sequence[StressedWord]) -> None:
        syllables = [
            [
                self._SYLLABLES[min(RANKS[name], 2)]._replace(stress=stress)
                for name, stress in zip(*word, strict=True)
            ]
            for word in words
        ]
        super().__init__(Lexicon(syllables, Mergers()), Syllabifier())

    def best(self) -> StressGrammar:
        """Such a list shows a pattern, so rules that fit all of it go before shorter ones."""
        best = self.with_rules(self._CRITERION)
        found = [best, *self._by_grid(best)]
        return min(found, key=lambda grammar: (any(self.errors(grammar)), self.bits(grammar)))

    def weighing(self, grammar: StressGrammar) -> Weighing:
        return Weighing.usual(
            USUAL_WEIGHTS[: grammar.weights] if grammar.weighs else ANY_SYLLABLE[:1]
        )

    def _weight_bits(self, criterion: Criterion) -> float:
        return 0.0


def best_grammar(words: Sequence[Transcription]) -> tuple[StressSearch, StressGrammar]:
    """Each word must have one main stress."""
    search = _search(words, learned_division(words))
    grammar = search.best()
    for _ in range(_MAX_TURNS):
        if (division := _better_division(words, search, grammar)) == search.division:
            break
        if (division := with_divisions(division, words)) == search.division:
            break
        search = _search(words, division)
        grammar = search.best()
    return search, grammar


def _better_division(
    words: Sequence[Transcription], search: StressSearch, grammar: StressGrammar
) -> Syllabifier:
    """With each change that saves these rules more bits of exceptions than it takes to say."""
    lexicon, division = search.lexicon, search.division
    whole = search.errors(grammar)

    def errors(affected: Sequence[Transcription], other: Syllabifier) -> tuple[float, float]:
        trial, criterion = _search(affected, other), grammar.criterion
        # If every coda is heavy, so is the one that a digraph leaves when it is taken apart.
        if other.digraphs < division.digraphs and criterion.codas == search.criteria.codas:
            criterion = criterion._replace(codas=trial.criteria.codas)
        return trial.errors(grammar._replace(criterion=criterion))

    def saving(affected: Sequence[Transcription], other: Syllabifier) -> float:
        before, after = errors(affected, division), errors(affected, other)
        main, secondary = (max(w - b + a, 0) for w, b, a in zip(whole, before, after, strict=True))
        bits = lexicon.main_bits(whole[0]) - lexicon.main_bits(main)
        return float(bits + lexicon.secondary_bits(whole[1]) - lexicon.secondary_bits(secondary))

    digraphs = set(division.digraphs)
    for pair, affected in _by_digraph(words).items() if grammar.weighs else ():
        saved = saving(affected, replace(division, digraphs=division.digraphs ^ {pair}))
        # It takes no bits to leave one out.
        if saved >= (0 if pair in digraphs else RULE_BITS):
            digraphs ^= {pair}
    changed = replace(division, digraphs=frozenset(digraphs))
    clustered = list(filter(has_open_cluster, words))
    if clustered and grammar.weighs and not shows_clusters(words):
        others = [
            replace(division, onsets=onsets) for onsets in ONSETS if onsets != division.onsets
        ]
        savings = {other: saving(clustered, other) for other in others}
        if max(savings.values()) > RULE_BITS / 2:
            return replace(changed, onsets=max(savings, key=savings.__getitem__).onsets)
    having: dict[tuple[str, bool], list[Transcription]] = {}
    for word in words:
        pairs = [tuple(map(sound, pair)) for pair in vowel_pairs(word)]
        for key in {(one.name + other.name, usually_joined(one, other)) for one, other in pairs}:
            having.setdefault(key, []).append(word)
    for (pair, joined), affected in sorted(having.items(), key=lambda entry: entry[0]):
        if saving(affected, _toggled(division, pair, joined)) > RULE_BITS:
            changed = _toggled(changed, pair, joined)
    return changed


def _by_digraph(words: Sequence[Transcription]) -> dict[str, list[Transcription]]:
    having: dict[str, list[Transcription]] = {}
    for word in words:
        for pair in set(possible_digraphs(word)):
            having.setdefault(pair, []).append(word)
    return having


def _toggled(division: Syllabifier, pair: str, usually: bool) -> Syllabifier:
    if usually:
        return replace(division, hiatus=division.hiatus ^ {pair})
    return replace(division, diphthongs=division.diphthongs ^ {pair})


def _search(words: Sequence[Transcription], division: Syllabifier) -> StressSearch:
    return StressSearch(Lexicon(divided(words, division), Mergers()), division)


def divided(words: Sequence[Transcription], division: Syllabifier) -> list[list[SyllableParts]]:
    rows = list(map(division.syllables, words))
    for syllables in rows:
        # An unmarked word of one syllable may have become two.
        if not any(syllable.stress == MAIN for syllable in syllables):
            syllables[0] = syllables[0]._replace(stress=MAIN)
    return rows
