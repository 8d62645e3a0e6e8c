"""What a regular language never shows, as machines that accept a little more than it does."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence

from subreg.automata.acceptor import Acceptor
from subreg.automata.determinisation import too_many_states
from subreg.automata.state_sets import StateSets, bits
from subreg.automata.walks import explored
from subreg.constraints.factors import Factor
from subreg.core.limits import EASY_STATES
from subreg.grammars.automata.words import avoiding_acceptor

_STEPS_PER_STATE = 30


class Closures:
    """For a minimal acceptor with some word. A set of symbols is the bits of their places.

    The methods that take a word give a machine that rejects it, and accepts all of the language,
    by factors of up to k positions. They give None if the class has no such machine.
    """

    def __init__(self, minimal: Acceptor, max_states: int, share: float = 1) -> None:
        steps = _STEPS_PER_STATE * max(int(share * max_states), EASY_STATES)
        self._states = StateSets(minimal, steps, too_many_states(max_states))
        self._max_states = max_states
        self._every_symbol = (1 << len(minimal.alphabet)) - 1

    def spend(self, steps: int) -> None:
        self._states.spend(steps)

    def on_tier(self, word: Sequence[int], k: int, off_tier: int) -> Acceptor | None:
        return self.closure(k, off_tier) if self.rejects(word, k, off_tier) else None

    def rejects(self, word: Sequence[int], k: int, off_tier: int) -> bool:
        """Whether the word has a factor on this tier that the language never shows."""
        window: tuple[int, ...] | None = self._first_window(k, off_tier)
        for symbol in word:
            if window is not None and not off_tier >> symbol & 1:
                window = self._moved(window, symbol, off_tier)
        return window is None or not self._may_end(window)

    def on_any_tier(self, word: Sequence[int], k: int) -> Acceptor | None:
        off_tier = self.tier_against(word, k)
        return None if off_tier is None else self.closure(k, off_tier)

    def tier_against(self, word: Sequence[int], k: int) -> int | None:
        """The symbols off a tier that rejects the word, if any does."""
        tiers = sorted(self.passed_sets(word, k), key=int.bit_count)
        return next((off_tier for off_tier in tiers if self.rejects(word, k, off_tier)), None)

    def of_subsequences(self, word: Sequence[int], k: int) -> Acceptor | None:
        states, alphabet = self._states, self._states.alphabet
        # By the states that a subsequence can lead to, a shortest one so far.
        shortest: dict[int, tuple[int, ...]] = {states.every: ()}
        for symbol in word:
            self._states.spend(len(shortest))
            for reached, taken in list(shortest.items()):
                following = states.closure(states.moves(reached)[symbol], self._every_symbol)
                if len(taken) < k and len(taken) < len(shortest.get(following, range(k + 1))) - 1:
                    shortest[following] = (*taken, symbol)
        if 0 not in shortest:
            return None
        factor = Factor.of([alphabet[symbol] for symbol in shortest[0]], "precedence")
        return avoiding_acceptor([factor], alphabet, alphabet, self._max_states)

    def closure(self, k: int, off_tier: int) -> Acceptor:
        """All the words that show only the language's factors on this tier."""

        def moves(window: tuple[int, ...]) -> Iterator[tuple[int, tuple[int, ...]]]:
            for symbol in bits(self._every_symbol & ~off_tier):
                if moved := self._moved(window, symbol, off_tier):
                    yield symbol, moved

        windows, rows = explored([self._first_window(k, off_tier)], moves)
        final = list(map(self._may_end, windows))
        return Acceptor.of_rows(self._states.alphabet, final, rows).passing_over(bits(off_tier))

    # A window holds the states that the last 0, 1, … k - 1 positions on the tier can lead to.

    def _first_window(self, k: int, off_tier: int) -> tuple[int, ...]:
        states = self._states
        return (states.every, *[states.closure(states.start, off_tier)] * (k - 1))

    def _moved(self, window: tuple[int, ...], symbol: int, off_tier: int) -> tuple[int, ...] | None:
        self._states.spend(len(window))
        states = self._states
        moved = [states.closure(states.moves(reached)[symbol], off_tier) for reached in window]
        return (states.every, *moved[:-1]) if moved[-1] else None

    def _may_end(self, window: tuple[int, ...]) -> bool:
        return bool(window[-1] & self._states.finals)

    def passed_sets(self, word: Sequence[int], k: int) -> set[int]:
        """The interveners of the word's paths that may be at fault. Only the tiers without one of
        them can reject it."""
        first, last = self.stretch_at_fault(word)
        counts = Counter(word[max(first, 0) : last + 1])
        too_many = sum(1 << symbol for symbol, count in counts.items() if count > k)
        found = {0}
        # The open paths, as the symbols taken and passed, each with its fewest positions.
        paths = {(0, 0): 1} if k > 1 else {}
        for place, symbol in enumerate(word):
            self._states.spend(len(paths))
            bit, earlier, paths = 1 << symbol, paths, {}
            for (taken, passed), width in earlier.items():
                if not (passed | too_many) & bit:
                    if place >= last:
                        found.add(passed)
                    if width + 1 < paths.get((taken | bit, passed), k):
                        paths[taken | bit, passed] = width + 1
                if not taken & bit and width < paths.get((taken, passed | bit), k):
                    paths[taken, passed | bit] = width
            if k > 1 and place <= first and not too_many & bit:
                paths[bit, 0] = 1
        return found.union(passed for _, passed in paths)

    def stretch_at_fault(self, word: Sequence[int]) -> tuple[int, int]:
        """For a word outside the language: a path at fault begins at the first place or before,
        and ends at the second or after. The edges are at -1 and at the word's length."""
        states = self._states

        def dies_at(start: int, reached: int) -> int | None:
            states.spend(len(word) - start)
            for place in range(start, len(word)):
                if not (reached := states.moves(reached)[word[place]]):
                    return place
            return None if reached & states.finals else len(word)

        def may_end_a_word(start: int) -> bool:
            return dies_at(start, states.every) is None

        first = bisect_left(range(len(word)), True, key=may_end_a_word) - 1
        return first, dies_at(0, states.start) or 0
