"""A fast path for sweeps: all settings of `kl` on one sample, each compared with the target.

It is `Kl.quotients` and `first_difference` without the Python between them, which would take most
of the time on samples of the stress paper's size.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from subreg.automata.acceptor import Acceptor
from subreg.automata.determinisation import FIRST_ROOM, Word, workspace
from subreg.automata.equivalence import Comparison
from subreg.automata.prefix_tree import PrefixTree
from subreg.core.coded import CODE

# Past these the overhead no longer matters, and the tables would be large.
_LARGEST_TREE = 20_000
_SETTINGS_AT_ONCE = 256

Result = tuple[int, Comparison[Word]]


def compare_local_settings(
    tree: PrefixTree,
    settings: Sequence[tuple[int, int]],
    target: Acceptor,
    max_states: int,
    last_arcs: bool = False,
) -> list[Result | None]:
    """For each (k, l), the quotient's states and its comparison; None where that is not quick.

    `target` is a minimal acceptor over the tree's alphabet.
    """
    if tree.size > _LARGEST_TREE or not target.state_count:
        return [None] * len(settings)
    return [
        result
        for start in range(0, len(settings), _SETTINGS_AT_ONCE)
        for result in _compare(
            tree, settings[start : start + _SETTINGS_AT_ONCE], target, max_states, last_arcs
        )
    ]


def _compare(
    tree: PrefixTree,
    settings: Sequence[tuple[int, int]],
    target: Acceptor,
    max_states: int,
    last_arcs: bool,
) -> list[Result | None]:
    from subreg.automata.kernels.grid import LEARNED, TARGET, compare_settings

    distances, lengths = sorted({l for _, l in settings}), sorted({k + l for k, l in settings})
    tables = np.array(list(map(tree.below, distances))), np.array(list(map(tree.suffixes, lengths)))
    rows = np.array([(distances.index(l), lengths.index(k + l)) for k, l in settings])
    spare = np.zeros(tree.size + 1, np.int32)
    machine = (
        *(
            np.concatenate([array, spare])
            for array in (target.first, target.symbols, target.targets)
        ),
        np.concatenate([target.final, spare.astype(np.bool_)]),
        np.array([TARGET, LEARNED], np.int32).repeat([target.state_count, tree.size]),
    )
    room = min(FIRST_ROOM, max_states)
    search = workspace(room, len(machine[3]), len(machine[1]), len(target.alphabet), False)
    results = np.empty((len(settings), 4), np.int64)
    words = np.empty((len(settings), 2, room + 1), CODE)
    latest = np.empty(tree.size * (len(target.alphabet) + 1) if last_arcs else 0, np.int32)
    compare_settings(
        (tree.parent, tree.symbol, tree.final), tables, rows, machine, target.state_count,
        (*np.empty((3, tree.size), np.int32), latest), search, results, words,
    )  # fmt: skip

    @cache
    def spelled(backwards: bytes) -> Word:
        return tuple(map(target.alphabet.__getitem__, memoryview(backwards).cast("i")[::-1]))

    found: list[Result | None] = []
    for number, (states, settled, over, under) in enumerate(results.tolist()):
        if states < 0:
            found.append(found[-1 - states])
        elif settled:
            only_first = None if over < 0 else spelled(words[number, 0, :over].tobytes())
            only_second = None if under < 0 else spelled(words[number, 1, :under].tobytes())
            found.append((states, Comparison(only_first, only_second)))
        else:
            found.append(None)
    return found
