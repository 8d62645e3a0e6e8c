"""Running words through an acceptor, without determinising it."""

import numpy as np
from numpy.typing import NDArray

from subreg.automata.acceptor import Acceptor
from subreg.automata.words import Words


def exits(
    acceptor: Acceptor, words: Words, expected: NDArray[np.bool_] | None = None
) -> NDArray[np.int64]:
    """For each word, how many symbols are read before it leaves the machine; -1 if accepted.

    A row of `expected` receives the symbols that could have come there, and last the word's end.
    """
    from subreg.automata.kernels.paths import follow

    found = np.empty(len(words), np.int64)
    states = np.empty((2, acceptor.state_count), np.int32)
    marks = np.zeros(acceptor.state_count, np.int64)
    follow(
        acceptor.first, acceptor.symbols, acceptor.targets, acceptor.final, acceptor.starts,
        words.codes, words.bounds, states, marks, found,
        np.empty((0, 0), np.bool_) if expected is None else expected,
    )  # fmt: skip
    return found
