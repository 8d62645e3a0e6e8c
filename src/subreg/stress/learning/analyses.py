"""A lexicon's rules with their affixes; and where that differs, without the effects of stress."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from subreg.stress.affixes import Affixes
from subreg.stress.learning.affixes import FoundAffixes, Stems, best_affixes
from subreg.stress.learning.effects import placing, suspects
from subreg.stress.learning.lexicon import Lexicon
from subreg.stress.learning.search import (
    StressGrammar,
    StressSearch,
    WeightSearch,
    best_grammar,
    divided,
)
from subreg.stress.syllables import StressedWord
from subreg.stress.transcriptions import SyllableParts, Transcription
from subreg.stress.weighing import Mergers

# The general rule is sought in so many words. Affixes, which are rarer, are sought in all.
RULE_WORDS = 10_000
# The order that puts stress first must save so many bits. In a short list it may save some by luck.
DECISIVE_BITS = 20.0

Word = Transcription | StressedWord


class Analysis(NamedTuple):
    search: StressSearch
    grammar: StressGrammar
    affixes: Affixes
    # Of the rules for main stress, the affixes and the exceptions.
    main_bits: float = 0.0
    effects: tuple[str, ...] = ()

    @property
    def bits(self) -> float:
        return self.main_bits + self.search.secondary_bits(self.grammar)


def analyses(words: Sequence[Word], max_affixes: int, as_written: bool) -> list[Analysis]:
    """The one to give first. If it does without effects of stress, the one with them follows.

    What occurs only under stress, or only outside it, is an effect if the main stress foretells
    it; or if the words take clearly fewer bits when their main stress comes before their vowels.
    """
    if isinstance(words[0], StressedWord):
        table = WeightSearch(cast(Sequence[StressedWord], words))
        return [Analysis(table, table.best(), Affixes())]
    transcribed = cast(Sequence[Transcription], words)
    search, grammar = best_grammar(transcribed[:RULE_WORDS])
    syllables = [*search.lexicon.words, *divided(transcribed[RULE_WORDS:], search.division)]
    written = _with_affixes(search, grammar, syllables, max_affixes)
    lexicon = written.search.lexicon
    mergers = suspects(lexicon)
    if as_written or mergers == Mergers() or not (written.grammar.weighs or written.affixes):
        return [written]
    search = StressSearch(Lexicon(lexicon.words, mergers), written.search.division)
    neutral = _with_affixes(search, search.best(), syllables, max_affixes)
    bits = placing(lexicon, mergers)
    saved = written.main_bits + bits.alone - neutral.main_bits - bits.given_main
    if bits.foretold or saved > DECISIVE_BITS:
        return [neutral._replace(effects=_effects(mergers)), written]
    return [written]


def _with_affixes(
    search: StressSearch, grammar: StressGrammar, words: Sequence[list[SyllableParts]], most: int
) -> Analysis:
    """The general rule need not serve the words that have an affix, so it is fitted again."""
    stems = Stems(words, search.lexicon.mergers)

    def analysis(rules: StressGrammar) -> tuple[Analysis, FoundAffixes]:
        found = best_affixes(stems, search.weighing(rules), rules.main, most)
        bits = search.main_rule_bits(rules) + found.bits
        return Analysis(search, rules, found.affixes, bits), found

    first, found = analysis(grammar)
    # A third weight may only stand in for an ending.
    if grammar.criterion.superheavy:
        plainer = analysis(search.with_rules(grammar.criterion._replace(superheavy=None)))
        first, found = min((first, found), plainer, key=lambda pair: pair[0].bits)
    regular = found.regular[:RULE_WORDS]
    if not (found.affixes and regular.any()):
        return first
    if (refitted := search.refitted(first.grammar, regular)) == first.grammar:
        return first
    return min(first, analysis(refitted)[0], key=lambda each: each.bits)


def _effects(mergers: Mergers) -> tuple[str, ...]:
    vowels = (f"The vowel {one}, which is read as {other}" for one, other in sorted(mergers.vowels))
    return (*(["Length, which is marked only under stress"] if mergers.length else []), *vowels)
