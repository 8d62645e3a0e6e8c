"""The one tier of pairs on which a recoded language is strictly local, if it has one.

A plain language has a least tier: the symbols that cannot be freely put in and left out. No pair
can be put in alone, so here there is none, and the tier is searched for.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.determinisation import Word
from subreg.automata.equivalence import only_in
from subreg.automata.state_sets import bits
from subreg.automata.walks import labels_to
from subreg.core.errors import LimitExceeded
from subreg.core.log import progress
from subreg.grammars.contexts.pairs import any_word_of
from subreg.languages.approximations import Closures
from subreg.languages.hierarchy.local import blinding_loops
from subreg.languages.hierarchy.state_pairs import StatePairs
from subreg.languages.hierarchy.witnesses import Witness

# The state that some pairs lead to, or -1, and those pairs.
_Way = tuple[int, tuple[int, ...]]


class TierSearch:
    """For the minimal acceptor of a recoded language that has some word."""

    def __init__(self, language: Acceptor, closures: Closures, max_states: int, k: int) -> None:
        self._language = language
        self._closures = closures
        self._max_states = max_states
        self._k = k
        self._words = any_word_of(language.alphabet)
        self._places = {name: place for place, name in enumerate(language.alphabet)}
        self._rows: list[list[int]] = language.table().tolist()
        # The states of `_words` are last symbols: the arcs from each, and the one for each state.
        self._steps = [self._words.row(place) for place in range(self._words.state_count)]
        entered = dict(zip(self._words.symbols.tolist(), self._words.targets.tolist(), strict=True))
        ways = language.ways_in()
        self._after = [0, *(entered[ways[state][2]] for state in range(1, len(ways)))]
        # Words outside the language. If no tier will do, each tier lets in one of them.
        self.counterexamples: list[Word] = []

    def tier(self) -> frozenset[str] | None:
        """One from which no single pair can be spared."""
        if (off_tier := self.off_tier()) is None:
            return None
        every = (1 << len(self._places)) - 1
        for place in bits(every & ~off_tier):
            if self._wrongly_accepted(off_tier | 1 << place) is None:
                off_tier |= 1 << place
        return frozenset(self._language.alphabet[place] for place in bits(every & ~off_tier))

    def off_tier(self) -> int | None:
        """Start with all that can be on it. A word that is wrongly accepted must come to show a
        banned factor, so the interveners of one of its paths must go; each choice is tried."""
        waiting = [self._surely_off()]
        seen = set(waiting)
        while waiting:
            off_tier = waiting.pop()
            known = (self._ways_to_reject(word, off_tier) for word in self.counterexamples)
            ways = min((found for found in known if found is not None), key=len, default=None)
            if ways != [] and (twin := self._twin(off_tier)) is not None:
                self.counterexamples.append(twin)
                continue
            if ways is None:
                if (word := self._wrongly_accepted(off_tier)) is None:
                    return off_tier
                self.counterexamples.append(word)
                ways = self._ways_to_reject(word, off_tier) or []
            waiting += [way for way in ways if way not in seen]
            seen.update(ways)
            progress.info("%s tiers of pairs tried", f"{len(seen):,}")
        return None

    def _surely_off(self) -> int:
        off_tier = 0
        with suppress(LimitExceeded):
            for loop, family in blinding_loops(StatePairs(self._language, self._max_states)):
                self.counterexamples.append(Witness.of(family, self._k).word)
                off_tier |= sum({1 << self._places[pair] for pair in loop})
        return off_tier

    def _ways_to_reject(self, word: Word, off_tier: int) -> list[int] | None:
        """The larger sets off the tier that would do it; None if this one does."""
        closures, k = self._closures, self._k
        closures.spend(3 * len(word))
        coded = list(map(self._places.__getitem__, word))
        if closures.rejects(coded, k, off_tier):
            return None
        larger = {off_tier | passed for passed in closures.passed_sets(coded, k)}
        return sorted((way for way in larger if closures.rejects(coded, k, way)), key=int.bit_count)

    def _twin(self, off_tier: int) -> Word | None:
        """A word outside the language that has the projection of one inside, and so is accepted
        whatever else leaves the tier. Two ways off the tier part, and end in the same symbol."""
        language, rows = self._language, self._rows
        for source, place in enumerate(self._after):
            order, ways = [(place, source)], {place: (source, tuple[int, ...]())}
            for place, state in order:
                self._closures.spend(len(self._steps[place]))
                for pair, following in self._steps[place]:
                    if not off_tier >> pair & 1:
                        continue
                    reached = rows[state][pair] if state >= 0 else -1, (*ways[place][1], pair)
                    if following not in ways:
                        ways[following] = reached
                        order.append((following, reached[0]))
                    elif ways[following][0] != reached[0]:
                        way, ending = self._parted(ways[following], reached)
                        before = labels_to(source, language.ways_in())
                        return (*(language.alphabet[p] for p in (*before, *way)), *ending)
        return None

    def _parted(self, one: _Way, other: _Way) -> tuple[tuple[int, ...], Word]:
        """One of two ways, and an ending that only the other takes."""
        sides = [
            [replace(self._language, starts=np.array([state] if state >= 0 else [], np.int32))]
            for state, _ in (one, other)
        ]
        if (ending := only_in(sides[0], sides[1], self._max_states)) is not None:
            return other[1], ending
        return one[1], only_in(sides[1], sides[0], self._max_states) or ()

    def _wrongly_accepted(self, off_tier: int) -> Word | None:
        parts = [self._words, self._closures.closure(self._k, off_tier)]
        return only_in(parts, [self._language], self._max_states)
