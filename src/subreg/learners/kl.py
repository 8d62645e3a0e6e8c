"""k,l-local state merging."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from subreg.core.errors import InputError
from subreg.core.keywords import no_such
from subreg.core.messages import Option, Sentence
from subreg.learners.learner import WHOLE_NUMBERS, option
from subreg.learners.state_merging import StateMerger

if TYPE_CHECKING:
    from subreg.automata.acceptor import Acceptor
    from subreg.automata.prefix_tree import PrefixTree


_PAPER_CONTEXTS = range(11)
_ALL, _LAST = _ARCS = ("all", "last")


@dataclass(frozen=True)
class Kl(StateMerger):
    """Learns an automaton by merging states with the same k symbols before and l symbols after.

    This is Algorithm 2 of *The Influence of Context on the Learning of Metrical Stress Systems*.
    Two states share a context when the same k symbols lead into both and some string of l symbols
    leads out of both. That is not transitive, and the paper leaves the order open. Here states go
    by depth and then by prefix, and each one not yet placed takes all unplaced ones that share a
    context with it. Merging is done once, so the result may be nondeterministic. With
    `arcs="last"`, a state keeps one arc on each symbol: the last in that same order. The machine
    is then deterministic, and may reject words of its own sample.

    With l = 0 it identifies the strictly (k+1)-local languages in the limit. A context is the last
    k + l symbols of a descendant's prefix, so settings share their tables, and each takes one pass.

    >>> import subreg
    >>> subreg.learn(["ab", "abab"], "kl", k=1).accepts("ababab")
    True
    """

    k: int = option(
        2, "how many symbols before a state count", values=WHOLE_NUMBERS, swept=_PAPER_CONTEXTS
    )
    l: int = option(
        0, "how many symbols after a state count", values=WHOLE_NUMBERS, swept=_PAPER_CONTEXTS
    )
    arcs: str = option(
        _ALL, "whether a merged state keeps all its arcs on a symbol, or the last one", "all|last"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.arcs not in _ARCS:
            cause = no_such("choice", str(self.arcs), _ARCS)
            raise InputError(Sentence("%s: %s", Option("arcs"), cause))

    @property
    def settings(self) -> dict[str, Any]:
        return {name: v for name, v in super().settings.items() if (name, v) != ("arcs", _ALL)}

    def quotients(self, tree: PrefixTree) -> list[Acceptor]:
        import numpy as np

        from subreg.automata.kernels.trees import share_contexts

        blocks, owners = np.empty(tree.size, np.int32), np.full(tree.size, -1, np.int32)
        share_contexts(tree.below(self.l), tree.suffixes(self.k + self.l), owners, blocks)
        return [tree.quotient(blocks, last_arcs=self.arcs == _LAST)]

    def compare_grid(
        self, tree: PrefixTree, grid: Sequence[tuple[int, int]], target: Acceptor, max_states: int
    ) -> Sequence[Any]:
        from subreg.learners.kl_grid import compare_local_settings

        # A subclass may merge otherwise.
        if type(self).quotients is not Kl.quotients:
            return super().compare_grid(tree, grid, target, max_states)
        return compare_local_settings(tree, grid, target, max_states, self.arcs == _LAST)
