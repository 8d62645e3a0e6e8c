"""A lexicon's rules with their affixes; and where that differs, without the effects of stress."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from subreg.stress.affixes import Affixes
from subreg.stress.learning.affixes import best_affixes
from subreg.stress.learning.effects import placing, suspects
from subreg.stress.learning.lexicon import Lexicon
from subreg.stress.learning.search import StressGrammar, StressSearch, WeightSearch, best_grammar
from subreg.stress.syllables import StressedWord
from subreg.stress.transcriptions import Transcription
from subreg.stress.weighing import Mergers

Word = Transcription | StressedWord


class Analysis(NamedTuple):
    search: StressSearch
    grammar: StressGrammar
    affixes: Affixes
    # Of the rules, the affixes and the exceptions.
    bits: float = 0.0
    effects: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


def analyses(words: Sequence[Word], max_affixes: int, as_written: bool) -> list[Analysis]:
    """The one to give first. If it does without effects of stress, the one with them follows.

    What occurs only under stress, or only outside it, is an effect if the main stress foretells
    it; or if the words take fewer bits with their stress first than with their vowels first.
    """
    if isinstance(words[0], StressedWord):
        table = WeightSearch(cast(Sequence[StressedWord], words))
        return [Analysis(table, table.best(), Affixes())]
    written = _with_affixes(*best_grammar(cast(Sequence[Transcription], words)), max_affixes)
    lexicon = written.search.lexicon
    mergers = suspects(lexicon)
    if as_written or mergers == Mergers() or not (written.grammar.weighs or written.affixes):
        return [written]
    search = StressSearch(Lexicon(lexicon.words, mergers), written.search.division)
    neutral, bits = _with_affixes(search, search.best(), max_affixes), placing(lexicon, mergers)
    print("DEBUG", mergers, bits, neutral.bits, written.bits)
    if bits.foretold or neutral.bits + bits.given_stress < written.bits + bits.alone:
        return [neutral._replace(effects=_effects(mergers)), written]
    return [written]


def _with_affixes(search: StressSearch, grammar: StressGrammar, most: int) -> Analysis:
    affixes, saved = Affixes(), 0.0
    if most and search.errors(grammar)[0]:
        affixes, saved = best_affixes(search.lexicon, search.weighing(grammar), grammar.main, most)
    return Analysis(search, grammar, affixes, search.bits(grammar) - saved)


def _effects(mergers: Mergers) -> tuple[str, ...]:
    vowels = (f"The vowel {one}, which is read as {other}" for one, other in sorted(mergers.vowels))
    return (*(["Length, which is marked only under stress"] if mergers.length else []), *vowels)
