"""The least k for which a language has a grammar of bans, found one counterexample at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from subreg.automata.acceptor import Acceptor, all_words
from subreg.automata.determinisation import Word
from subreg.automata.equivalence import only_in
from subreg.automata.minimisation import minimised
from subreg.core.log import progress
from subreg.grammars.contexts.pairs import any_word_of, paired, paired_acceptor, unpaired
from subreg.languages.approximations import Closures
from subreg.languages.hierarchy.context_tiers import TierSearch
from subreg.languages.hierarchy.padding import padded_witness
from subreg.languages.hierarchy.witnesses import Witness

_Narrower = Callable[[Sequence[int], int], Acceptor | None]

# Tiers of pairs are far more, so their search gives up at this part of the usual work.
_SHARE_FOR_PAIRS = 0.2
_STEPS_PER_PRODUCT = 1_000
_PATIENCE = 8


class _Step(NamedTuple):
    """A counterexample, and the narrower machine without it; None if this k cannot exclude it."""

    word: Word
    k: int
    machine: Acceptor | None


class Widths:
    """For the minimal acceptor of a language that has some word."""

    def __init__(self, minimal: Acceptor, max_states: int) -> None:
        table, self._max_states = minimal.table(), max_states
        neutral = (table == np.arange(len(table))[:, None]).all(axis=0)
        self.tier = tuple(compress(minimal.alphabet, ~neutral & (table >= 0).any(axis=0)))
        # Symbols that act alike need no more than one of them does.
        kept = np.sort(np.unique(table, axis=1, return_index=True)[1])
        self.language = _over_only(minimal, kept.tolist())
        self.on_tier = _over_only(minimal, kept[~neutral[kept]].tolist())
        self._off_tier = sum(1 << place for place in np.flatnonzero(neutral[kept]).tolist())

    def failures(
        self, name: str, min_k: int, max_k: int, hints: Sequence[Word] = ()
    ) -> Iterator[Witness]:
        """Witnesses against ever larger k, from `min_k`. They end before `max_k` if a k will do.

        The `hints` are words outside the language that may be witnesses.
        """
        if name == "itsl":
            return self._on_one_tier_of_pairs(min_k, max_k)
        if name == "mitsl":
            return self._on_tiers_of_pairs(min_k, max_k, hints)
        closures = Closures(self.language, self._max_states)
        narrower: dict[str, _Narrower] = {
            "sl": partial(closures.on_tier, off_tier=0),
            "tsl": partial(closures.on_tier, off_tier=self._off_tier),
            "sp": closures.of_subsequences,
            "mtsl": closures.on_any_tier,
        }
        start = all_words(self.language.alphabet)
        steps = self._narrowing(self.language, start, narrower[name], range(min_k, max_k + 1))
        return (Witness(step.word, step.k) for step in steps if step.machine is None)

    def _on_tiers_of_pairs(
        self, min_k: int, max_k: int, hints: Sequence[Word]
    ) -> Iterator[Witness]:
        language = paired_acceptor(self.language)
        closures = Closures(language, self._max_states, _SHARE_FOR_PAIRS)
        places = {name: place for place, name in enumerate(language.alphabet)}

        def hides(word: Word) -> bool:
            coded = [places.get(name, -1) for name in paired(word)]
            return -1 not in coded and closures.tier_against(coded, max_k) is None

        def padded(word: Word) -> Word | None:
            first, last = closures.stretch_at_fault([places[name] for name in word])
            gaps = range(max(first, 0), last + 1)
            return padded_witness(self.language, unpaired(word), gaps, max_k, hides)

        start, widths = any_word_of(language.alphabet), range(min_k, max_k + 1)
        guesses: Iterable[Word | None] = (word for word in sorted(hints, key=len) if hides(word))
        products = 0
        for word, k, machine in self._narrowing(language, start, closures.on_any_tier, widths):
            if machine is None:
                yield Witness(unpaired(word), k)
                continue
            closures.spend(_STEPS_PER_PRODUCT + len(machine.targets))
            products += 1
            # Guesses are long words, so they wait; and get rarer, in case the answer is yes.
            if products % (1 + products // _PATIENCE) == 0:
                guesses = chain(guesses, map(padded, [word]))
            if products >= _PATIENCE and (guess := next(filter(None, guesses), None)):
                yield Witness(guess, max_k)
                return

    def _on_one_tier_of_pairs(self, min_k: int, max_k: int) -> Iterator[Witness]:
        language = paired_acceptor(self.language)
        closures = Closures(language, self._max_states, _SHARE_FOR_PAIRS)
        for k in range(min_k, max_k + 1):
            search = TierSearch(language, closures, self._max_states, k)
            if search.off_tier() is not None:
                return
            *others, last = map(unpaired, search.counterexamples)
            yield Witness(last, k, alternatives=tuple(others))

    def _narrowing(
        self, language: Acceptor, machine: Acceptor, narrower: _Narrower, widths: range
    ) -> Iterator[_Step]:
        """Narrow a machine of the class towards the language.

        When the class cannot exclude a counterexample, k must grow.
        """
        places = {symbol: place for place, symbol in enumerate(language.alphabet)}
        word = only_in([machine], [language], self._max_states)
        for k in widths:
            while word is not None and (closure := narrower([places[s] for s in word], k)):
                machine = minimised([machine, closure], self._max_states)
                progress.info("k=%d: %s states built", k, f"{machine.state_count:,}")
                yield _Step(word, k, machine)
                word = only_in([machine], [language], self._max_states)
            if word is None:
                return
            yield _Step(word, k, None)


def _over_only(acceptor: Acceptor, places: list[int]) -> Acceptor:
    new = np.full(len(acceptor.alphabet), -1)
    new[places] = range(len(places))
    kept = new[acceptor.symbols] >= 0
    alphabet = tuple(acceptor.alphabet[place] for place in places)
    arcs = acceptor.sources[kept], new[acceptor.symbols[kept]], acceptor.targets[kept]
    return Acceptor.of(alphabet, [0], acceptor.final, *arcs)
