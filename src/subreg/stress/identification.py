"""Which stress systems fit some words, and which word would tell them apart."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from subreg.core.errors import InputError
from subreg.stress.syllables import NUMBERED_WEIGHTS, RANKS, STRESSES, USUAL_WEIGHTS, StressedWord
from subreg.stress.system import START, StressSystem

_States = tuple[frozenset[int], ...]


class Prediction(NamedTuple):
    """How some systems stress a word. They give no form if they have no such word."""

    forms: tuple[StressedWord, ...]
    systems: tuple[str, ...]


class TellingWord(NamedTuple):
    """A word's weights, and what the systems make of it, the largest group first."""

    weights: tuple[str, ...]
    predictions: tuple[Prediction, ...]

    @property
    def decisive(self) -> bool:
        """Whether two systems have the word and share no form of it, so that one must fail."""
        forms = [set(prediction.forms) for prediction in self.predictions if prediction.forms]
        return any(one.isdisjoint(other) for one, other in combinations(forms, 2))


class Identification(NamedTuple):
    word_count: int
    # The systems that give every word.
    fitting: tuple[str, ...]
    # A shortest word on which they disagree. If that is not decisive, positive examples may never
    # settle it, and a shortest decisive word follows.
    telling_words: tuple[TellingWord, ...]
    # If none fits: those that miss the fewest words but not all, each with the words it misses.
    closest: dict[str, tuple[StressedWord, ...]]


def identify(words: Iterable[StressedWord], systems: Sequence[StressSystem]) -> Identification:
    """A system fits a word if that is one of its ways to stress it. Repeats count once."""
    different = list(dict.fromkeys(words))
    if not different:
        raise InputError("there are no words to identify a stress system from.")
    fitting = [system for system in systems if all(map(system.predicts, different))]
    if not fitting:
        missed = {s.name: tuple(w for w in different if not s.predicts(w)) for s in systems}
        fewest = min(len(different) - 1, *map(len, missed.values()))
        closest = {name: wrong for name, wrong in missed.items() if len(wrong) == fewest}
        return Identification(len(different), (), (), closest)
    used = {name for word in different for name in word.weights}
    names = USUAL_WEIGHTS if used.isdisjoint(NUMBERED_WEIGHTS) else NUMBERED_WEIGHTS
    # The language may have no heavier syllables than the words show, so those are a last resort.
    for count in range(max(RANKS[name] for name in used) + 1, len(names) + 1):
        telling = _telling_words(fitting, names[:count])
        if any(word.decisive for word in telling):
            break
    return Identification(len(different), tuple(s.name for s in fitting), telling, {})


def _telling_words(
    systems: Sequence[StressSystem], names: Sequence[str]
) -> tuple[TellingWord, ...]:
    found: list[TellingWord] = []
    for words in _words_by_length(systems, names):
        predicted = [_predicted(word, systems) for word in words]
        disputed = [word for word in predicted if len(word.predictions) > 1]
        # Whatever the word turns out to be, the fewest systems should be left.
        disputed.sort(key=lambda word: [len(prediction.systems) for prediction in word.predictions])
        if best := next((word for word in disputed if word.decisive), None):
            return (*found, best)
        found = found or disputed[:1]
    return tuple(found)


def _predicted(word: tuple[str, ...], systems: Sequence[StressSystem]) -> TellingWord:
    groups: dict[tuple[StressedWord, ...], list[str]] = {}
    for system in systems:
        groups.setdefault(tuple(system.stressings(word)), []).append(system.name)
    predictions = [Prediction(forms, tuple(names)) for forms, names in groups.items()]
    return TellingWord(word, tuple(sorted(predictions, key=lambda p: -len(p.systems))))


def _words_by_length(
    systems: Sequence[StressSystem], names: Sequence[str]
) -> Iterator[list[tuple[str, ...]]]:
    """A first word for each set of states that its stressings reach in the machines' product.

    Two words with one set are treated alike by every system, however they go on.
    """
    level: dict[frozenset[_States], tuple[str, ...]] = {frozenset([(START,) * len(systems)]): ()}
    seen = set(level)
    while level:
        shorter, level = level, {}
        for (reached, word), name in product(shorter.items(), names):
            steps = (
                tuple(s.step(q, name, stress) for s, q in zip(systems, states, strict=True))
                for states, stress in product(reached, STRESSES)
            )
            if (after := frozenset(filter(any, steps))) not in seen:
                seen.add(after)
                level[after] = (*word, name)
        yield list(level.values())
