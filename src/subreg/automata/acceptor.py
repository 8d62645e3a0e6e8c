"""Finite acceptors as arrays, and the operations that only rearrange their arcs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.automata.walks import Rows, Ways, breadth_first, shortest_ways
from subreg.core.errors import LimitExceeded
from subreg.core.limits import MAX_TABLE_CELLS

Numbers = NDArray[np.int32]

_KEY_BITS = 63


class Probabilities(NamedTuple):
    """The probability of each of a machine's starts and arcs, and of ending in each state."""

    starts: NDArray[np.float64]
    arcs: NDArray[np.float64]
    stops: NDArray[np.float64]


@dataclass(frozen=True, eq=False, repr=False)
class Acceptor:
    """A machine without empty arcs. It may be nondeterministic, partial, or have several starts.

    The arcs of state q are those from `first[q]` to `first[q + 1]`, by symbol and then by target.
    A symbol is its place in `alphabet`, which is in order of code points. An operation that gives
    another machine drops the `probabilities`.
    """

    alphabet: tuple[str, ...]
    starts: Numbers
    final: NDArray[np.bool_]
    first: Numbers
    symbols: Numbers
    targets: Numbers
    probabilities: Probabilities | None = None

    @classmethod
    def of(
        cls,
        alphabet: tuple[str, ...],
        starts: Any,
        final: NDArray[np.bool_],
        sources: Any,
        symbols: Any,
        targets: Any,
    ) -> "Acceptor":
        """From arcs in any order, with repeats."""
        symbol_bits, state_bits = len(alphabet).bit_length(), len(final).bit_length()
        starts = np.array(sorted(set(starts)), np.int32)
        if symbol_bits + 2 * state_bits > _KEY_BITS:
            # An arc does not fit in one number.
            arcs = np.array([sources, symbols, targets], np.int32)
            arcs = arcs[:, np.lexsort(arcs[::-1])]
            sources, symbols, targets = arcs.compress(np.diff(arcs, prepend=-1).any(axis=0), axis=1)
            first = sources.searchsorted(np.arange(len(final) + 1)).astype(np.int32)
            return cls(alphabet, starts, final, first, symbols, targets)
        keys = np.array(sources, np.int64)
        for bits, part in ((symbol_bits, symbols), (state_bits, targets)):
            keys <<= bits
            keys |= part if len(part) else 0
        if (keys[1:] < keys[:-1]).any():
            keys.sort()
        keys = np.concatenate([keys[:1], keys[1:][keys[1:] != keys[:-1]]])
        first = keys.searchsorted(np.arange(len(final) + 1) << symbol_bits + state_bits)
        return cls(
            alphabet,
            starts,
            final,
            first.astype(np.int32),
            (keys >> state_bits & (1 << symbol_bits) - 1).astype(np.int32),
            (keys & (1 << state_bits) - 1).astype(np.int32),
        )

    @classmethod
    def of_rows(cls, alphabet: tuple[str, ...], final: list[bool], rows: Rows[int]) -> "Acceptor":
        """From each state's symbols and targets. The start is state 0."""
        arcs = np.array([(state, *arc) for state, row in enumerate(rows) for arc in row], np.int32)
        return cls.of(alphabet, [0], np.array(final), *arcs.reshape(-1, 3).T)

    @property
    def state_count(self) -> int:
        return len(self.final)

    @property
    def sources(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(self.state_count), np.diff(self.first))

    @property
    def deterministic(self) -> bool:
        repeated = (np.diff(self.sources) == 0) & (np.diff(self.symbols) == 0)
        return len(self.starts) <= 1 and not repeated.any()

    def arcs(self) -> Iterator[tuple[int, str, int]]:
        labels = map(self.alphabet.__getitem__, self.symbols.tolist())
        return zip(self.sources.tolist(), labels, self.targets.tolist(), strict=True)

    def row(self, state: int) -> list[tuple[int, int]]:
        """The symbol and the target of each of a state's arcs."""
        arcs = slice(self.first[state], self.first[state + 1])
        return list(zip(self.symbols[arcs].tolist(), self.targets[arcs].tolist(), strict=True))

    def finals(self) -> list[int]:
        return np.flatnonzero(self.final).tolist()

    def with_probabilities(self, starts: Any, arcs: Any, stops: Any) -> "Acceptor":
        return replace(self, probabilities=Probabilities(starts, arcs, stops))

    def over(self, alphabet: tuple[str, ...]) -> "Acceptor":
        """The same machine over an alphabet that includes the present one."""
        if alphabet == self.alphabet:
            return self
        codes = {symbol: code for code, symbol in enumerate(alphabet)}
        symbols = np.array([codes[symbol] for symbol in self.alphabet], np.int32)[self.symbols]
        return Acceptor(alphabet, self.starts, self.final, self.first, symbols, self.targets)

    def table(self) -> Numbers:
        """For a deterministic machine: by state and symbol, the next state, or -1."""
        self._require_few_cells(len(self.alphabet))
        table = np.full((self.state_count, len(self.alphabet)), -1, np.int32)
        table[self.sources, self.symbols] = self.targets
        return table

    def passing_over(self, symbols: Iterable[int]) -> "Acceptor":
        """The same machine with a loop on each state for each of these symbols."""
        loops = np.fromiter(symbols, np.int32)
        self._require_few_cells(len(loops))
        states = np.arange(self.state_count).repeat(len(loops))
        return Acceptor.of(
            self.alphabet,
            self.starts.tolist(),
            self.final,
            np.concatenate([self.sources, states]),
            np.concatenate([self.symbols, np.tile(loops, self.state_count)]),
            np.concatenate([self.targets, states]),
        )

    def reversed(self) -> "Acceptor":
        final = np.zeros_like(self.final)
        final[self.starts] = True
        arcs = self.targets, self.symbols, self.sources
        return Acceptor.of(self.alphabet, self.finals(), final, *arcs)

    def trimmed(self) -> "Acceptor":
        """Without the states that are on no accepting path. The empty language has none left."""
        return self.renumbered(self.useful_states())

    def useful_states(self) -> list[int]:
        """Those on an accepting path, breadth first."""
        live = np.zeros_like(self.final)
        live[self.reversed().reachable()] = True
        return [state for state in self.reachable() if live[state]]

    def reachable(self) -> list[int]:
        """States in the order in which a breadth-first walk meets them."""
        first, targets = self.first.tolist(), self.targets.tolist()
        return breadth_first(self.starts.tolist(), lambda q: targets[first[q] : first[q + 1]])

    def ways_in(self) -> Ways:
        return shortest_ways(self.starts.tolist(), self.row)

    def renumbered(self, kept: Sequence[int]) -> "Acceptor":
        """Only the `kept` states, numbered in that order."""
        new = np.full(self.state_count, -1, np.int32)
        new[np.array(kept, np.intp)] = np.arange(len(kept))
        return self.quotient(new)

    def quotient(self, new: Numbers) -> "Acceptor":
        """Each state q becomes `new[q]`, or is dropped if that is -1."""
        final = np.zeros(new.max(initial=-1) + 1, np.bool_)
        final[new[self.final & (new >= 0)]] = True
        sources, targets, starts = new[self.sources], new[self.targets], new[self.starts]
        inside = (sources >= 0) & (targets >= 0)
        arcs = sources[inside], self.symbols[inside], targets[inside]
        return Acceptor.of(self.alphabet, starts[starts >= 0].tolist(), final, *arcs)

    def with_one_start(self) -> "Acceptor":
        """An equivalent machine whose only start is state 0."""
        if self.starts.tolist() == [0]:
            return self
        sources = self.sources
        initial = np.isin(sources, self.starts)
        return Acceptor.of(
            self.alphabet,
            [0],
            np.concatenate([[self.final[self.starts].any()], self.final]),
            np.concatenate([np.zeros(initial.sum(), np.intp), sources + 1]),
            np.concatenate([self.symbols[initial], self.symbols]),
            np.concatenate([self.targets[initial], self.targets]) + 1,
        )

    def _require_few_cells(self, symbols: int) -> None:
        if self.state_count * symbols > MAX_TABLE_CELLS:
            raise LimitExceeded(
                f"this takes a table of {self.state_count:,} states by {symbols:,} symbols, over "
                f"the limit of {MAX_TABLE_CELLS:,} cells. Use a model with fewer different symbols."
            )


def all_words(alphabet: tuple[str, ...]) -> Acceptor:
    return Acceptor.of_rows(alphabet, [True], [[]]).passing_over(range(len(alphabet)))


def common_alphabet(acceptors: Sequence[Acceptor]) -> tuple[str, ...]:
    alphabet = acceptors[0].alphabet
    if all(acceptor.alphabet == alphabet for acceptor in acceptors):
        return alphabet
    return tuple(sorted({symbol for acceptor in acceptors for symbol in acceptor.alphabet}))
