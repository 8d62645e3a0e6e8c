"""Running the red-blue loop on a sample."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.automata.acceptor import Acceptor
from subreg.automata.prefix_tree import PrefixTree
from subreg.core.coded import Coded
from subreg.core.compiler import STEPS_PER_CALL
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_MERGED_PREFIXES, MAX_MERGING_STEPS
from subreg.core.log import progress
from subreg.core.symbols import counted, shortened, word_text
from subreg.learners.red_blue import coding
from subreg.learners.red_blue.kernels.folding import load_prefix_tree
from subreg.learners.red_blue.kernels.loop import merge_states, red_arcs

Counts = NDArray[np.int64]

# A fold changes four fields of a state, and two for its arc.
_CHANGES_PER_STATE = 6
# A state may be reached at each depth of an input. A merge that needs more room is refused.
_SPARE_REACHED = 1_000_000
# `edsm` remembers the failed merges with so many red states, in a table of at most so many bytes.
_REMEMBERED_REDS, _CONFLICT_CELLS = 1_024, 200_000_000
_NO_TRIE = np.empty(0, np.int64), np.empty((0, 4), np.int64), np.empty(0)


class Merged(NamedTuple):
    """A deterministic machine, whose start is state 0."""

    # For each state, how many good words end in it.
    endings: Counts
    # Rows of source, symbol, target and the number of good words that take the arc.
    arcs: Counts
    # If they were asked for: what was decided in each turn, and the scores of the red states.
    decisions: Counts
    scores: NDArray[np.float64]

    def acceptor(self, alphabet: tuple[str, ...]) -> Acceptor:
        return Acceptor.of(alphabet, [0], self.endings > 0, *self.arcs.T[:3])

    def breadth_first(self, alphabet: tuple[str, ...]) -> "Merged":
        """With its states in the order that trimming would give them."""
        order, arcs = self.acceptor(alphabet).reachable(), self.arcs.copy()
        arcs[:, [0, 2]] = np.argsort(order)[arcs[:, [0, 2]]]
        return self._replace(endings=self.endings[order], arcs=arcs)


class Merger:
    """The prefix tree of some words, to be merged under one criterion of `coding`.

    A bad word has a negative count. `alergia` gives its `frequencies`: the factor in Hoeffding's
    bound, and the prior count of one symbol and of all. `functional` gives its `trie`.
    """

    def __init__(
        self,
        words: Coded,
        counts: Counts,
        criterion: int,
        frequencies: tuple[float, ...] = (0.0, 0.0, 0.0),
        trie: tuple[Any, Any, Any] = _NO_TRIE,
    ) -> None:
        tree = PrefixTree(words)
        if tree.size > MAX_MERGED_PREFIXES:
            raise LimitExceeded(
                f"the words have {tree.size:,} different beginnings, over the limit of "
                f"{MAX_MERGED_PREFIXES:,} for this learner. Use fewer or shorter words."
            )
        self._tree = np.zeros((tree.size, coding.FIELDS), np.int64)
        load_prefix_tree(
            tree.first_child, tree.symbol, words.codes, words.bounds, counts, self._tree
        )
        if counts.min() < 0:
            _refuse_contradiction(tree, self._tree)
        self._criterion, self._frequencies = criterion, frequencies
        # Only the parts that are written take memory.
        reached = np.empty((tree.size + _SPARE_REACHED if len(trie[1]) else 0, 2), np.int64)
        ends = np.empty(trie[1][:, coding.DEPTH].max(initial=0) + 2, np.int64)
        self._room = (
            np.empty((_CHANGES_PER_STATE * tree.size, 2), np.int64),
            np.empty((tree.size, 2), np.int64),
            np.empty(tree.size, np.int64),
            (*trie, reached, ends),
        )
        self._arcs = np.empty((tree.size, 4), np.int64)
        # Of all its runs together.
        self.steps = 0

    def merged(self) -> Merged:
        """The result without steering. This uses up the tree."""
        merged = self._run(self._tree, len(self._tree), np.empty(0, np.int64))
        assert merged is not None
        return merged

    def steered(self, first: Sequence[int], max_states: int, turns: int) -> Merged | None:
        """The result if the `first` decisions are these; None if it has too many states.

        The decisions and scores of so many `turns` are kept.
        """
        decisions = np.full(turns, coding.UNDECIDED, np.int64)
        decisions[: len(first)] = first
        return self._run(self._tree.copy(), max_states, decisions)

    def _run(self, machine: Counts, max_states: int, decisions: Counts) -> Merged | None:
        reds, counters = np.zeros(max_states, np.int64), np.array([1, 0, self.steps], np.int64)
        scores = np.full((len(decisions), max_states), -np.inf)
        remembered = min(_REMEMBERED_REDS, _CONFLICT_CELLS // len(machine), max_states)
        columns = remembered if self._criterion == coding.EDSM else 0
        conflicts = np.zeros((len(machine), columns), np.bool_)
        while True:
            done = merge_states(
                machine, reds, counters, self._criterion, self._frequencies,
                self.steps + STEPS_PER_CALL, decisions, scores, conflicts, *self._room,
            )  # fmt: skip
            states, turns, self.steps = counters.tolist()
            if states > max_states:
                return None
            if done:
                arcs = self._arcs[: red_arcs(machine, reds[:states], self._arcs)].copy()
                return Merged(machine[reds[:states], coding.GOOD], arcs, decisions[:turns], scores)
            if self.steps > MAX_MERGING_STEPS:
                raise LimitExceeded(
                    f"merging gave up at {counted(states, 'state')}, at the limit of "
                    f"{MAX_MERGING_STEPS:,} steps. The words seem to fit no small machine. Check "
                    "them for errors, or use fewer different symbols."
                )
            progress.info("%s kept", counted(states, "state"))


def _refuse_contradiction(tree: PrefixTree, machine: Counts) -> None:
    both = np.flatnonzero((machine[:, coding.GOOD] > 0) & (machine[:, coding.BAD] > 0))
    if len(both):
        state, backwards = both[0], []
        while state:
            backwards.append(tree.words.alphabet[tree.symbol[state]])
            state = tree.parent[state]
        more = f", and so are {len(both) - 1:,} more" if len(both) > 1 else ""
        raise InputError(
            f"`{shortened(word_text(backwards[::-1]))}` is both a good word and a bad one{more}. "
            "Take it out of one list."
        )
