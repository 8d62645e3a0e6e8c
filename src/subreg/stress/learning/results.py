"""Learning stress rules, and judging them: on held-out words, and beside the catalogue."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from subreg.core.items import Item
from subreg.stress import catalogue
from subreg.stress.compiler import compile_rules
from subreg.stress.learning.candidates import POSITIONS, WEIGHTS
from subreg.stress.learning.doubts import undecided
from subreg.stress.learning.search import best_grammar
from subreg.stress.learning.writing import rule_text
from subreg.stress.rule_files import read_rules
from subreg.stress.syllables import MAIN, SECONDARY, StressedWord
from subreg.stress.system import StressSystem
from subreg.stress.transcriptions import Transcription
from subreg.stress.weighing import TranscribedWord, Weighing

# One word in so many is held out.
_FOLDS = 5
# More words would not change the rules, which must pay for themselves in far fewer.
_MAX_SEARCHED = 15_000
_NEAREST, _SHAPES_COMPARED = 3, 300


class Entry(NamedTuple):
    item: Item
    word: Transcription


class Missed(NamedTuple):
    """A word whose main stress the rules put elsewhere."""

    item: Item
    word: StressedWord
    predicted: StressedWord


@dataclass(frozen=True, repr=False)
class LearnedStress:
    """The rules are learned from all the words. The accuracies are those of rules that were
    learned in the same way without the held-out words, and None if there are too few for that."""

    system: StressSystem
    words: int
    held_out: int
    # The share of held-out words with the right main stress; and, if the lexicon marks secondary
    # stress, with every stress right.
    accuracy: float | None
    pattern_accuracy: float | None
    # The position that suits the other words best, and its accuracy on the held-out ones.
    fixed_position: str
    fixed_accuracy: float | None
    exceptions: tuple[Missed, ...]
    # Systems of the catalogue, each with the share of the words that it stresses as they are.
    nearest: dict[str, float]
    undecided: tuple[str, ...]

    @property
    def description(self) -> str:
        return self.system.description.description

    @property
    def rules(self) -> str:
        """The text of the rule file."""
        return self.system.description.text

    def __repr__(self) -> str:
        return f"<learned stress: {self.description}>"


def learn_stress(entries: Sequence[Entry], source: str) -> LearnedStress:
    """Each entry has one main stress. Their order does not matter."""
    # Words that differ only in stress are held out together.
    keys = {entry.word: _key(entry.word) for entry in entries}
    words = sorted((entry.word for entry in entries), key=lambda word: (keys[word], repr(word)))
    tested = [word for word in words if keys[word] % _FOLDS == 0]
    trained = [word for word in words if keys[word] % _FOLDS]
    if not (tested and trained):
        tested, trained = [], words

    def learned(training: list[Transcription]) -> tuple[StressSystem, list[str]]:
        search, grammar = best_grammar(training[:_MAX_SEARCHED])
        rules = read_rules(rule_text(search, grammar).splitlines(), source)
        return StressSystem(rules), undecided(search, grammar)

    system, doubts = learned(words)
    trial = learned(trained)[0] if tested else system
    observed, predicted = _stressed(system, [entry.word for entry in entries])
    exceptions = tuple(
        Missed(entry.item, word, word.restressed(stresses))
        for entry, word, stresses in zip(entries, observed, predicted, strict=True)
        if _main(word.stresses) != _main(stresses)
    )
    secondary = any(SECONDARY in word.stresses for word in observed)
    test_words, test_predicted = _stressed(trial, tested)
    pairs = [
        (word.stresses, stresses) for word, stresses in zip(test_words, test_predicted, strict=True)
    ]
    divided = map(trial.description.weighing.weighed, trained)
    places = Counter((len(word.stresses), _main(word.stresses)) for word in divided)
    position = max(
        POSITIONS, key=lambda p: sum(n for (size, at), n in places.items() if _at(p, size) == at)
    )

    def share(right: int) -> float | None:
        return right / len(pairs) if pairs else None

    weighing = system.description.weighing
    if len(weighing.names) == 1:
        usual = replace(Weighing.usual(WEIGHTS.names), division=weighing.division)
        observed = [usual.weighed(entry.word) for entry in entries]
    return LearnedStress(
        system=system,
        words=len(entries),
        held_out=len(tested),
        accuracy=share(sum(_main(one) == _main(other) for one, other in pairs)),
        pattern_accuracy=share(sum(one == other for one, other in pairs)) if secondary else None,
        fixed_position=position,
        fixed_accuracy=share(sum(_at(position, len(one)) == _main(one) for one, _ in pairs)),
        exceptions=exceptions,
        nearest=_nearest(observed, secondary),
        undecided=tuple(doubts),
    )


def _key(word: Transcription) -> int:
    sounds = [symbol for vowel in word.vowels for symbol in (*vowel.before, *vowel.sounds)]
    return zlib.crc32(" ".join([*sounds, *word.last_coda]).encode())


def _stressed(
    system: StressSystem, words: Sequence[Transcription]
) -> tuple[list[TranscribedWord], list[tuple[int, ...]]]:
    """The words as the rule file weighs them, and the stresses that it gives them."""
    weighed = list(map(system.description.weighing.weighed, words))
    stresses = cache(lambda weights: system.stressings(weights)[0].stresses)
    return weighed, [stresses(word.weights) for word in weighed]


def _main(stresses: tuple[int, ...]) -> int:
    return stresses.index(MAIN) if MAIN in stresses else 0


def _at(position: str, length: int) -> int:
    place = POSITIONS[position]
    return min(place, length - 1) if place >= 0 else max(length + place, 0)


def _nearest(words: Sequence[StressedWord], secondary: bool) -> dict[str, float]:
    """A system with several forms of a word gets that part of the credit."""
    by_shape: dict[tuple[str, ...], Counter[tuple[int, ...]]] = {}
    for weights, stresses in words:
        by_shape.setdefault(weights, Counter())[stresses] += 1
    shapes = sorted(by_shape, key=lambda shape: (-by_shape[shape].total(), shape))

    systems = {rules.name: rules for rules in catalogue.descriptions()}
    transducers = {
        name: compile_rules(rules, main_only=not secondary).named.transducer()
        for name, rules in systems.items()
    }

    def share(name: str, compared: Sequence[tuple[str, ...]]) -> float:
        numbers = {weight: systems[name].weights.named_number(weight) for weight in WEIGHTS.names}
        forms_of, credit = cache(transducers[name].apply), 0.0
        for shape in compared:
            if forms := forms_of(tuple(map(numbers.__getitem__, shape))):
                credit += sum(by_shape[shape][form] for form in forms) / len(forms)
        return credit / len(words)

    # The commonest shapes are enough to find the few that are worth an exact count.
    commonest = shapes[:_SHAPES_COMPARED]
    names = sorted(systems, key=lambda name: (-share(name, commonest), len(systems[name].rules)))
    shares = {name: share(name, shapes) for name in names[: 4 * _NEAREST]}
    # Those that tie with the last are just as near.
    ranked = sorted(shares.items(), key=lambda pair: -round(pair[1], 9))
    return {name: fit for name, fit in ranked if fit > ranked[_NEAREST - 1][1] - 1e-9}
