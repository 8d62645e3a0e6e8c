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
from subreg.stress.learning.analyses import Analysis, Word, analyses
from subreg.stress.learning.doubts import undecided
from subreg.stress.learning.writing import rule_text
from subreg.stress.rule_files import read_rules
from subreg.stress.syllables import (
    POSITIONS,
    RANKS,
    SECONDARY,
    USUAL_WEIGHTS,
    StressedWord,
    main_place,
    place_of_position,
)
from subreg.stress.system import StressSystem
from subreg.stress.weighing import Weighing

# One word in so many is held out.
_FOLDS = 5
# More words would hardly change the rules. Nor would the held-out ones, beside so many others.
_MAX_SEARCHED, _ENOUGH = 20_000, 4_000
_NEAREST, _SHAPES_COMPARED = 3, 300

Stresses = tuple[int, ...]


class Entry(NamedTuple):
    item: Item
    word: Word


class Missed(NamedTuple):
    """A word whose main stress the rules put elsewhere."""

    item: Item
    word: StressedWord
    predicted: StressedWord


class AsWritten(NamedTuple):
    """The rules that the words give if the effects of stress are taken for its causes."""

    description: str
    rules: str
    accuracy: float | None


@dataclass(frozen=True, repr=False)
class LearnedStress:
    """The accuracies are those of rules that were learned without the held-out words, and None if
    there are too few for that. The rules of a smaller lexicon are then learned from all of it."""

    system: StressSystem
    words: int
    held_out: int
    # The share of held-out words with the right main stress: with the endings and beginnings, and
    # by the general rules alone; and, if the lexicon marks secondary stress, with every stress.
    accuracy: float | None
    rule_accuracy: float | None
    pattern_accuracy: float | None
    # The position that suits the other words best, and its accuracy on the held-out ones.
    fixed_position: str
    fixed_accuracy: float | None
    exceptions: tuple[Missed, ...]
    # Of all the words, those with the right main stress but a wrong secondary one.
    secondary_exceptions: int
    # What was found to be an effect of stress, so that the rules do without it.
    effects: tuple[str, ...]
    as_written: AsWritten | None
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


def learn_stress(
    entries: Sequence[Entry], source: str, max_affixes: int, as_written: bool
) -> LearnedStress:
    """Each entry has one main stress. Their order does not matter."""
    # Words that differ only in stress are held out together.
    keys = [(_key(word), tuple(item.symbols)) for item, word in entries]
    order = sorted(range(len(entries)), key=keys.__getitem__)
    tested = [number for number in order if keys[number][0] % _FOLDS == 0]
    trained = [number for number in order if keys[number][0] % _FOLDS]
    if not (tested and trained):
        tested, trained = [], order

    def words(numbers: list[int]) -> list[Word]:
        return [entries[number].word for number in numbers]

    @cache
    def compiled(analysis: Analysis) -> StressSystem:
        text = rule_text(analysis.search, analysis.grammar, analysis.affixes)
        return StressSystem(read_rules(text.splitlines(), source))

    trials = found = analyses(words(trained[:_MAX_SEARCHED]), max_affixes, as_written)
    if tested and len(trained) < _ENOUGH:
        found = analyses(words(order), max_affixes, as_written)
    system, trial = compiled(found[0]), compiled(trials[0])
    observed, predicted = _stressed(system, [entry.word for entry in entries])
    exceptions = tuple(
        Missed(entry.item, word, word.restressed(stresses))
        for entry, word, stresses in zip(entries, observed, predicted, strict=True)
        if word.stresses != stresses and _main(word.stresses) != _main(stresses)
    )
    differing = sum(word.stresses != form for word, form in zip(observed, predicted, strict=True))
    secondary = any(SECONDARY in word.stresses for word in observed)
    if trial is system:
        test_words, guesses = [observed[n] for n in tested], [predicted[n] for n in tested]
    else:
        test_words, guesses = _stressed(trial, words(tested))
    by_rules = cache(lambda weights: trial.stressings(weights)[0].stresses)
    position = _best_position(trials[0])
    other = None
    if len(found) > 1:
        description = compiled(found[1]).description
        accuracy = _accuracy(*_stressed(compiled(trials[-1]), words(tested)))
        other = AsWritten(description.description, description.text, accuracy)
    pairs = list(zip(test_words, guesses, strict=True))
    weighing = system.description.weighing
    if len(weighing.names) == 1:
        usual = replace(Weighing.usual(USUAL_WEIGHTS[:2]), division=weighing.division)
        observed = [_weighed(entry.word, usual) for entry in entries]
    return LearnedStress(
        system=system,
        words=len(entries),
        held_out=len(tested),
        accuracy=_accuracy(test_words, guesses),
        rule_accuracy=_accuracy(test_words, [by_rules(word.weights) for word in test_words]),
        pattern_accuracy=_share([w.stresses == guess for w, guess in pairs]) if secondary else None,
        fixed_position=position,
        fixed_accuracy=_share(
            [place_of_position(position, len(w.weights)) == _main(w.stresses) for w in test_words]
        ),
        exceptions=exceptions,
        secondary_exceptions=differing - len(exceptions),
        effects=found[0].effects,
        as_written=other,
        nearest=_nearest(observed, secondary),
        undecided=tuple(undecided(found[0].search, found[0].grammar)),
    )


def _key(word: Word) -> int:
    if isinstance(word, StressedWord):
        return zlib.crc32(" ".join(word.weights).encode())
    sounds = [symbol for vowel in word.vowels for symbol in (*vowel.before, *vowel.sounds)]
    return zlib.crc32(" ".join([*sounds, *word.last_coda]).encode())


def _weighed(word: Word, weighing: Weighing) -> StressedWord:
    return word if isinstance(word, StressedWord) else weighing.weighed(word)


def _stressed(
    system: StressSystem, words: Sequence[Word]
) -> tuple[list[StressedWord], list[Stresses]]:
    """The words as the rule file weighs them, and the stresses that it gives them."""
    weighed = [_weighed(word, system.description.weighing) for word in words]
    return weighed, [system.forms(word)[0].stresses for word in weighed]


def _main(stresses: Stresses) -> int:
    return main_place(stresses) or 0


def _share(right: Sequence[bool]) -> float | None:
    return sum(right) / len(right) if right else None


def _accuracy(words: Sequence[StressedWord], guesses: Sequence[Stresses]) -> float | None:
    return _share([_main(w.stresses) == _main(g) for w, g in zip(words, guesses, strict=True)])


def _best_position(analysis: Analysis) -> str:
    lexicon = analysis.search.lexicon
    places = Counter(zip(lexicon.lengths.tolist(), lexicon.main.tolist(), strict=True))

    def right(position: str) -> int:
        return sum(
            n
            for (size, main), n in places.items()
            if main == 1 << place_of_position(position, size)
        )

    return max(POSITIONS, key=right)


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
        numbers = {weight: systems[name].weights.named_number(weight) for weight in RANKS}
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
