"""Which stress systems fit some words, and which word would tell them apart."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from subreg.core.errors import InputError
from subreg.stress.syllables import NUMBERED_WEIGHTS, RANKS, STRESSES, USUAL_WEIGHTS, StressedWord
from subreg.stress.system import START, StressSystem


class Prediction(NamedTuple):
    """How some systems stress a word. They give no form if they have no such word."""

    forms: tuple[StressedWord, ...]
    systems: tuple[str, ...]


class TellingWord(NamedTuple):
    """A word's weights, and what the systems make of it, the largest group first."""

    weights: tuple[str, ...]
    predictions: tuple[Prediction, ...]

    @property
    def stressed_differently(self) -> bool:
        return sum(bool(prediction.forms) for prediction in self.predictions) > 1


class Identification(NamedTuple):
    word_count: int
    # The systems that give every word.
    fitting: tuple[str, ...]
    # A shortest word on which they disagree. If they disagree only on whether it is possible,
    # which positive examples may never settle, also a shortest one that they stress differently.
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
        if any(word.stressed_differently for word in telling):
            break
    return Identification(len(different), tuple(s.name for s in fitting), telling, {})


def _telling_words(
    systems: Sequence[StressSystem], names: Sequence[str]
) -> tuple[TellingWord, ...]:
    found: list[TellingWord] = []
    for words in _disputed_by_length(systems, names):
        # Whatever the word turns out to be, the fewest systems should be left.
        ranked = sorted(
            (_predicted(word, systems) for word in words),
            key=lambda word: [len(prediction.systems) for prediction in word.predictions],
        )
        if best := next((word for word in ranked if word.stressed_differently), None):
            return (*found, best)
        found = found or ranked[:1]
    return tuple(found)


def _predicted(word: tuple[str, ...], systems: Sequence[StressSystem]) -> TellingWord:
    groups: dict[tuple[StressedWord, ...], list[str]] = {}
    for system in systems:
        groups.setdefault(tuple(system.stressings(word)), []).append(system.name)
    predictions = [Prediction(forms, tuple(names)) for forms, names in groups.items()]
    return TellingWord(word, tuple(sorted(predictions, key=lambda p: -len(p.systems))))


def _disputed_by_length(
    systems: Sequence[StressSystem], names: Sequence[str]
) -> Iterator[list[tuple[str, ...]]]:
    """Breadth first through the product of the machines, with a word for each of its states.

    Each machine is followed twice: along the stressed word, and along all ways to stress it.
    """
    start = (START,) * len(systems)
    level: dict[tuple[tuple[frozenset[int], ...], ...], tuple[str, ...]] = {(start, start): ()}
    seen = set(level)
    while level:
        shorter, level = level, {}
        for (pair, word), name, stress in product(shorter.items(), names, STRESSES):
            after = tuple(
                tuple(s.step(q, name, allowed) for s, q in zip(systems, states, strict=True))
                for states, allowed in zip(pair, ([stress], STRESSES), strict=True)
            )
            if any(after[0]) and after not in seen:
                seen.add(after)
                level[after] = (*word, name)
        disputed = {
            word
            for (states, _), word in level.items()
            if len(set(map(StressSystem.may_end, systems, states))) > 1
        }
        yield sorted(disputed, key=lambda word: list(map(names.index, word)))
