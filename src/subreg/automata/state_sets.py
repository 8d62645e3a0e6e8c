"""Sets of a deterministic machine's states, as the bits of an integer."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.core.errors import LimitExceeded

# So many cells of an array cost about as much as one step in Python.
_CELLS_PER_STEP = 30


class StateSets:
    """For a minimal acceptor with some word. Each move is worked out once.

    Its work and its caller's share `max_steps`, after which it raises `refusal`.
    """

    def __init__(self, minimal: Acceptor, max_steps: int, refusal: LimitExceeded) -> None:
        self.alphabet = minimal.alphabet
        self._steps_left, self._refusal = max_steps, refusal
        self._cells = minimal.state_count * len(minimal.alphabet)
        self.spend(self._cells // 2)
        self._table = minimal.table()
        self.start, self.every = 1, (1 << minimal.state_count) - 1
        self.finals = int.from_bytes(np.packbits(minimal.final, bitorder="little"), "little")
        self.moves = cache(self._moves)
        self.closure = cache(self._closure)

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise self._refusal

    def _moves(self, states: int) -> list[int]:
        """For each symbol, where it leads from these states."""
        count, symbols = self._table.shape
        self.spend(30 + symbols + self._cells // _CELLS_PER_STEP)
        packed = np.frombuffer(states.to_bytes(count // 8 + 1, "little"), np.uint8)
        sources = np.flatnonzero(np.unpackbits(packed, bitorder="little"))
        # The last column takes the missing arcs.
        reached = np.zeros((symbols, count + 1), np.bool_)
        reached[np.arange(symbols), self._table[sources]] = True
        rows = np.packbits(reached[:, :-1], axis=1, bitorder="little")
        return [int.from_bytes(row, "little") for row in rows]

    def _closure(self, states: int, symbols: int) -> int:
        """With the states to which strings of these symbols lead."""
        new = states if symbols else 0
        while new:
            moves, reached = self.moves(new), 0
            self.spend(symbols.bit_count())
            for symbol in bits(symbols):
                reached |= moves[symbol]
            new = reached & ~states
            states |= new
        return states


def bits(number: int) -> Iterator[int]:
    while number:
        lowest = number & -number
        yield lowest.bit_length() - 1
        number ^= lowest
