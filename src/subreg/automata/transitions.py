"""Complete deterministic machines as tables, in which a column may stand for several symbols."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.automata.acceptor import Acceptor
from subreg.automata.minimisation import minimised


class Transitions(NamedTuple):
    """It starts in state 0."""

    # By state and column.
    targets: NDArray[Any]
    final: NDArray[np.bool_]
    # The column of each symbol.
    columns: NDArray[np.intp]

    @classmethod
    def of(cls, acceptor: Acceptor) -> "Transitions":
        """That of a trimmed deterministic acceptor, with a last state for what has no arc."""
        dead, symbols = acceptor.state_count, len(acceptor.alphabet)
        targets = np.vstack([acceptor.table(), np.full(symbols, dead)])
        targets[targets < 0] = dead
        return cls(targets, np.append(acceptor.final, False), np.arange(symbols))

    def acceptor(self, alphabet: tuple[str, ...]) -> Acceptor:
        """It is not trimmed."""
        sources, symbols = np.indices((len(self.final), len(alphabet))).reshape(2, -1)
        targets = self.targets[:, self.columns].ravel()
        return Acceptor.of(alphabet, [0], self.final, sources, symbols, targets)

    def complement(self) -> "Transitions":
        return self._replace(final=~self.final)

    def minimal(self) -> "Transitions":
        """With the fewest states but for the last, from which nothing is accepted."""
        numbers = np.arange(self.targets.shape[1])
        by_column = self._replace(columns=numbers).acceptor(tuple(map(chr, numbers)))
        smallest = Transitions.of(minimised([by_column], len(self.final) + 1))
        return smallest._replace(columns=self.columns)

    def grouped(self) -> "Transitions":
        """With one column for all symbols that act alike."""
        targets, columns = np.unique(self.targets[:, self.columns], axis=1, return_inverse=True)
        return Transitions(targets, self.final, columns.ravel())
