"""State merging for samples that hold every word up to some length."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from subreg.core.errors import InputError, LimitExceeded
from subreg.core.limits import MAX_TABLE_CELLS
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted, shortened, word_text
from subreg.learners.learner import WHOLE_NUMBERS, option
from subreg.learners.state_merging import StateMerger

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from subreg.automata.acceptor import Acceptor
    from subreg.automata.prefix_tree import PrefixTree


@dataclass(frozen=True)
class Complete(StateMerger):
    """Learns an automaton from a sample that has every word up to the length --complete-to.

    This is Trakhtenbrot and Barzdin's method (*Finite Automata: Behavior and Synthesis*, 1973).

    If the sample has every word of up to `complete_to` symbols, what it lacks is evidence too.
    Going breadth first, each state merges into the first kept one whose endings agree with its own
    as far as both can be seen. Longer words are not used. The result is deterministic and agrees
    with the sample up to that length, and it is the target's minimal acceptor once the length
    reaches twice the target's states.

    Endings are compared by 64-bit hashes, one pass over the visible part of the tree per length.

    >>> import subreg
    >>> subreg.learn(["", "aa", "aaaa"], "complete", complete_to=4).accepts("a" * 10)
    True
    """

    complete_to: int | None = option(
        None, "the length up to which the data has every word of the language", values=WHOLE_NUMBERS
    )

    def quotients(self, tree: PrefixTree) -> list[Acceptor]:
        if self.complete_to is None:
            raise InputError(
                "`complete` is right only if the sample has every word up to some length, which "
                "the data cannot show.",
                Sentence("Give that length with %s.", Option("complete_to")),
            )
        return [_merged(tree, self.complete_to)]

    def require_sampling(self, sampling: str) -> None:
        super().require_sampling(sampling)
        if sampling != "shortest" and self.complete_to is None:
            raise InputError(
                "`complete` needs every short word.",
                Sentence("Use %s.", Option("sampling", "shortest")),
            )

    def machines(self, tree: PrefixTree, length: int | None) -> list[Acceptor]:
        # A number of words may stop partway through the longest ones.
        lengths = self.complete_to, length, max(tree.height - 1, 0)
        return [_merged(tree, next(n for n in lengths if n is not None))]

    def _finished(self, tree: PrefixTree) -> list[Acceptor]:
        from subreg.automata.membership import exits

        parts, length = super()._finished(tree), self.complete_to or 0
        if len(rejected := (exits(parts[0], tree.words) >= 0).nonzero()[0]):
            raise InputError(
                f"the machine for the words of up to {counted(length, 'symbol')} rejects "
                f"{len(rejected):,} of the longer ones, such as "
                f"`{shortened(word_text(tree.words[rejected[0]]))}`.",
                Sentence(
                    "Either the sample lacks words of up to that length, or %s is too short to "
                    "show the pattern.",
                    Option("complete_to", length),
                ),
            )
        return parts


def _merged(tree: PrefixTree, complete_to: int) -> Acceptor:
    import numpy as np

    futures = _futures(tree, complete_to)
    blocks = np.full(tree.size, -1, np.int32)
    kept, newly_kept = [0], [0]
    blocks[0] = 0
    for depth in range(1, complete_to + 1):
        future = futures[min(complete_to - depth, tree.height)]
        # Built backwards, so that the first kept state with a future is the one that stays.
        known = dict(zip(future[kept][::-1].tolist(), reversed(range(len(kept))), strict=True))
        parents, newly_kept = newly_kept, []
        for parent in parents:
            children = range(tree.first_child[parent], tree.first_child[parent + 1])
            for state, endings in zip(children, future[children].tolist(), strict=True):
                if endings:
                    blocks[state] = block = known.setdefault(endings, len(kept))
                    if block == len(kept):
                        kept.append(state)
                        newly_kept.append(state)
        if not newly_kept:
            break
    return tree.quotient(blocks)


def _futures(tree: PrefixTree, complete_to: int) -> list[NDArray[np.uint64]]:
    """For each length, a hash of the endings up to it, for the states that can see so far."""
    import numpy as np

    from subreg.automata.kernels.trees import extend_futures

    # How many states lie within each depth.
    within = [1]
    while len(within) <= tree.height:
        within.append(int(tree.first_child[within[-1]]))
    lengths = range(min(complete_to, tree.height) + 1)
    sizes = [within[min(complete_to - length, tree.height)] for length in lengths]
    if sum(sizes[1:]) > MAX_TABLE_CELLS:
        raise LimitExceeded(
            f"comparing endings of up to {complete_to:,} symbols takes a table of over "
            f"{MAX_TABLE_CELLS:,} cells, which is the limit.",
            Sentence("Lower %s.", Option("complete_to")),
        )
    futures = [tree.final[: sizes[0]].astype(np.uint64)]
    for size in sizes[1:]:
        futures.append(np.empty(size, np.uint64))
        extend_futures(tree.first_child, tree.symbol, tree.final, futures[-2], futures[-1])
    return futures
