"""Sets of a deterministic machine's states, as the bits of an integer."""

from collections.abc import Iterator
from functools import cache

from subreg.automata.acceptor import Acceptor


class StateSets:
    """For a minimal acceptor with some word. Each step is worked out once."""

    def __init__(self, minimal: Acceptor) -> None:
        self.alphabet = minimal.alphabet
        self.start, self.every = 1, (1 << minimal.state_count) - 1
        self.finals = sum(1 << state for state in minimal.finals())
        self._first, self._arcs = minimal.first.tolist(), minimal
        self.steps = cache(self._steps)
        self.closure = cache(self._closure)
        # How many arcs have been followed, for callers that must give up at some point.
        self.work = 0

    def _steps(self, states: int) -> list[int]:
        """For each symbol, where it leads from these states."""
        reached, machine = [0] * len(self.alphabet), self._arcs
        for state in bits(states):
            arcs = slice(self._first[state], self._first[state + 1])
            for symbol, target in zip(
                machine.symbols[arcs].tolist(), machine.targets[arcs].tolist(), strict=True
            ):
                reached[symbol] |= 1 << target
        self.work += (states.bit_count() + 1) * len(reached) * (1 + len(self._first) // 2_000)
        return reached

    def _closure(self, states: int, symbols: int) -> int:
        """With the states to which strings of these symbols lead."""
        new = states
        while new:
            steps, reached = self.steps(new), 0
            for symbol in bits(symbols):
                reached |= steps[symbol]
            new = reached & ~states
            states |= new
        return states


def bits(number: int) -> Iterator[int]:
    while number:
        lowest = number & -number
        yield lowest.bit_length() - 1
        number ^= lowest
