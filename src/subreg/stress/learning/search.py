"""The weighing and the rules that describe a lexicon's stress in the fewest bits.

The bits are those of the criterion for weight, of the rules, and of their exceptions. The search
takes turns: the best rules for a criterion, and the best criterion and syllables for those rules.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from subreg.core.log import progress
from subreg.core.text.ipa import sound
from subreg.stress.learning.criteria import Criteria, Criterion
from subreg.stress.learning.lexicon import Lexicon, Rows
from subreg.stress.learning.main_stress import RULE_BITS, Fit, MainRules, main_fits
from subreg.stress.learning.secondary_stress import (
    Rhythms,
    best_rhythms,
    rhythm_bits,
    secondary_errors,
    stressed,
)
from subreg.stress.syllables import MAIN
from subreg.stress.transcriptions import (
    ONSETS,
    Syllabifier,
    Transcription,
    letter_pairs,
    possible_digraphs,
    usually_joined,
    vowel_pairs,
)

# The criteria that get a search of their own; `benchmarks/stress_rules.py ablations` varies it.
STARTS = 4
_MAX_TURNS = 4
# More than any exceptions take.
_PROHIBITIVE_BITS = 1e6


class StressGrammar(NamedTuple):
    criterion: Criterion
    main: MainRules
    rhythms: Rhythms

    @property
    def weighs(self) -> bool:
        return self.main.weighs or any(rule.action.weighs for rule in self.rhythms)


class StressSearch:
    """For words whose syllables are settled."""

    def __init__(self, words: Sequence[Transcription], division: Syllabifier) -> None:
        self.division, self.lexicon = division, _lexicon(words, division)
        self.criteria = Criteria(self.lexicon)
        self._fits: dict[Criterion, list[Fit]] = {}

    def rows(self, criterion: Criterion) -> Rows:
        return self.lexicon.rows(self.criteria.heavy(criterion))

    def errors(self, grammar: StressGrammar) -> tuple[float, float]:
        """Words with another main stress, and syllables with another secondary one."""
        rows = self.rows(grammar.criterion)
        main, secondary = stressed(rows, grammar.main, grammar.rhythms)
        return (main != rows.main) @ rows.counts, secondary_errors(rows, main, secondary)

    def exception_bits(self, grammar: StressGrammar) -> float:
        main, secondary = self.errors(grammar)
        return float(self.lexicon.main_bits(main) + self.lexicon.secondary_bits(secondary))

    def bits(self, grammar: StressGrammar) -> float:
        bits = grammar.main.bits + rhythm_bits(grammar.rhythms) + self.exception_bits(grammar)
        return round(bits + (self._weight_bits(grammar.criterion) if grammar.weighs else 0), 6)

    def fits(self, criterion: Criterion) -> list[Fit]:
        if criterion not in self._fits:
            bits = self._weight_bits(criterion)
            self._fits[criterion] = main_fits(self.lexicon, self.rows(criterion), bits)
        return self._fits[criterion]

    def best(self) -> StressGrammar:
        starts = list(map(self._for_main_stress, self.criteria.promising(STARTS)))
        # If the main stress ignores weight, all are equal, and the first is the most promising.
        criterion = min(starts, key=lambda start: round(self.fits(start)[0].bits, 6))
        best = self._with_rules(criterion)
        for _ in range(_MAX_TURNS if best.weighs else 0):
            climbed = self._climbed(best)
            if climbed == best:
                break
            best = min(climbed, self._with_rules(climbed.criterion), key=self.bits)
        return best

    def _weight_bits(self, criterion: Criterion) -> float:
        """Rules cannot speak of weight where nothing is said to be heavy."""
        sayable = self.criteria.conditions(criterion)
        return self.criteria.bits(criterion) if sayable else _PROHIBITIVE_BITS

    def _for_main_stress(self, criterion: Criterion) -> Criterion:
        for _ in range(_MAX_TURNS):
            progress.info("searching for weights and rules")
            rules, before = self.fits(criterion)[0].rules, criterion

            def bits(other: Criterion, rules: MainRules = rules) -> float:
                errors = self.errors(StressGrammar(other, rules, ()))[0]
                return float(self.criteria.bits(other) + self.lexicon.main_bits(errors))

            if not rules.weighs or (criterion := self.criteria.climbed(before, bits)) == before:
                break
        return criterion

    def _with_rules(self, criterion: Criterion) -> StressGrammar:
        fits, bits = self.fits(criterion), self._weight_bits(criterion)

        def completed(main: MainRules) -> StressGrammar:
            rhythms = best_rhythms(self.lexicon, self.rows(criterion), main, bits)
            return StressGrammar(criterion, main, rhythms)

        best = completed(fits[0].rules)
        # Feet that are dear for the main stress alone may give the secondary ones for nothing.
        footed = next((fit for fit in fits if fit.rules.feet), fits[0])
        if footed != fits[0] and footed.bits < fits[0].bits + rhythm_bits(best.rhythms):
            return min(best, completed(footed.rules), key=self.bits)
        return best

    def _climbed(self, grammar: StressGrammar) -> StressGrammar:
        criterion = self.criteria.climbed(
            grammar.criterion, lambda other: self.bits(grammar._replace(criterion=other))
        )
        return grammar._replace(criterion=criterion)


def best_grammar(words: Sequence[Transcription]) -> tuple[StressSearch, StressGrammar]:
    """Each word must have one main stress."""
    search = StressSearch(words, _first_division(words))
    grammar = search.best()
    for _ in range(_MAX_TURNS):
        if (division := _better_division(words, search, grammar)) == search.division:
            break
        search = StressSearch(words, division)
        grammar = search.best()
    return search, grammar


def _first_division(words: Sequence[Transcription]) -> Syllabifier:
    """What begins words may begin syllables, and what never does may not."""
    initial = {pair for word in words for pair in letter_pairs(word.vowels[0].before)[:1]}
    possible = {pair for word in words for pair in possible_digraphs(word)}
    division = Syllabifier(digraphs=frozenset(initial & possible))
    clusters = any(
        not division.digraphs.issuperset(letter_pairs(word.vowels[0].before)) for word in words
    )
    medial = any(map(_has_open_cluster, words))
    return replace(division, onsets="single") if medial and not clusters else division


def _better_division(
    words: Sequence[Transcription], search: StressSearch, grammar: StressGrammar
) -> Syllabifier:
    """With each change that saves these rules more bits of exceptions than it takes to say."""
    lexicon, division = search.lexicon, search.division
    whole = search.errors(grammar)

    def errors(affected: Sequence[Transcription], other: Syllabifier) -> tuple[float, float]:
        trial, criterion = StressSearch(affected, other), grammar.criterion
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
    clustered = list(filter(_has_open_cluster, words))
    if clustered and grammar.weighs:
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


def _has_open_cluster(word: Transcription) -> bool:
    return any(len(vowel.before) > 1 and vowel.cut is None for vowel in word.vowels[1:])


def _toggled(division: Syllabifier, pair: str, usually: bool) -> Syllabifier:
    if usually:
        return replace(division, hiatus=division.hiatus ^ {pair})
    return replace(division, diphthongs=division.diphthongs ^ {pair})


def _lexicon(words: Sequence[Transcription], division: Syllabifier) -> Lexicon:
    divided = list(map(division.syllables, words))
    for syllables in divided:
        # An unmarked word of one syllable may have become two.
        if not any(syllable.stress == MAIN for syllable in syllables):
            syllables[0] = syllables[0]._replace(stress=MAIN)
    return Lexicon(divided)
