"""The classes that look at substrings: the definite ones, SL and LT.

All are read off the graph of pairs. If one word e leads each of two states back to itself, no
window can tell which of them the machine is in after a long run of e. Each test gives None if the
language is in the class.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.automata.determinisation import Word
from subreg.languages.hierarchy.state_pairs import Flags, StatePairs, pairs_in
from subreg.languages.hierarchy.witnesses import Family, Pattern, Witness, spelled


def not_definite(machine: StatePairs) -> Family | None:
    """Two words that end alike for as long as one likes."""
    for p, q in pairs_in(machine.looping & machine.different):
        loop = machine.loop(p, q)
        return machine.contrast(0, (*machine.way_in(p), loop), (*machine.way_in(q), loop))
    return None


def not_reverse_definite(machine: StatePairs) -> Family | None:
    """Two words that begin alike for as long as one likes: a state on a cycle can be left."""
    leaving = machine.table != np.arange(machine.count)[:, None]
    for p, symbol in pairs_in(machine.looping.diagonal()[:, None] & leaving):
        loop = machine.loop(p, p)
        return machine.contrast(p, (loop,), (loop, machine.alphabet[symbol]))
    return None


def not_generalized_definite(machine: StatePairs) -> Family | None:
    for p, q in pairs_in(machine.looping & machine.different & machine.reaches):
        loop = machine.loop(p, q)
        return machine.contrast(p, (loop,), (loop, *machine.way(p, q), loop))
    return None


def not_strictly_local(machine: StatePairs) -> Family | None:
    """Words that share a long stretch must be able to swap their endings."""
    for p, q in pairs_in(machine.looping & _live(machine)):
        return _swapped(machine, p, q, (machine.loop(p, q),))
    return None


def blinding_loops(machine: StatePairs) -> Iterator[tuple[Word, Family]]:
    """Loops that no window sees across, with words that show it. Between them they have every
    symbol of any such loop, and none of these can be on the tier of a strictly local grammar."""
    live, covered = _live(machine), set[str]()
    for place, symbol in enumerate(machine.alphabet):
        if symbol in covered:
            continue
        if found := next(pairs_in(machine.on_cycle[:, :, place] & live), None):
            p, q = found
            moved = machine.after(p, (symbol,)), machine.after(q, (symbol,))
            loop = (symbol, *machine.joint_way(moved, found))
            covered.update(loop)
            yield loop, _swapped(machine, p, q, (loop,))


def least_window(machine: StatePairs) -> tuple[int, Witness | None]:
    """For a strictly local language: k is two more than the longest word that leaves a doubt about
    the state (Caron, *Families of locally testable languages*, 2000)."""
    # The pairs that stay apart for at least 0, 1, 2, … more symbols.
    levels = [np.flatnonzero(_live(machine))]
    if not len(levels[0]):
        return 1, None
    while len(levels[-1]):
        apart, moves = np.zeros(machine.count**2, np.bool_), machine.moves[levels[-1]]
        machine.spend(len(apart) // 8 + moves.size)
        apart[levels[-1]] = True
        levels.append(levels[-1][apart[moves].any(axis=1)])
    node = first = int(levels[-2][0])
    stretch = []
    for level in reversed(levels[:-2]):
        symbol = int(np.isin(machine.moves[node], level).argmax())
        stretch.append(machine.alphabet[symbol])
        node = machine.moves[node, symbol]
    family = _swapped(machine, *divmod(first, machine.count), tuple(stretch))
    return len(stretch) + 2, Witness(tuple(spelled(family.outside, 0)), len(stretch) + 1)


def alternation(machine: StatePairs) -> tuple[int, Pattern, Pattern, Pattern] | None:
    """A state, a loop, and ways to and back from another state with the same loop, if any.

    No LTT language has one, and every language that is not star-free has.
    """
    together = machine.components[:, None] == machine.components
    for p, q in pairs_in(machine.looping & machine.different & together):
        return p, machine.loop(p, q), machine.way(p, q), machine.way(q, p)
    return None


def not_locally_testable(machine: StatePairs) -> Family | None:
    """The test of Kim, McNaughton and McCloskey, in Trahtman's form.

    Where p leads to q and the two share a loop, no word may keep just one of them in reach of q.
    """
    if found := alternation(machine):
        p, loop, there, back = found
        once = (loop, *there, loop, *back, loop)
        return machine.contrast(p, once, (*once, *there, loop))
    starts = machine.looping & machine.different & machine.reaches
    for q in np.flatnonzero(starts.any(axis=0)).tolist():
        before = machine.reaches[:, q]
        if (partner := _first_to_part(machine, starts[:, q], q)) is None:
            continue
        p = partner
        loop, word = machine.loop(p, q), machine.joint_way((p, q), before[:, None] != before)
        if before[state := machine.after(p, word)]:
            once = (loop, *word, *machine.way(state, q), loop)
            return machine.contrast(p, once, (*once, *once[1:]))
        stay, there = (*word, *machine.way(machine.after(q, word), q)), machine.way(p, q)
        return machine.contrast(
            p, (loop, *there, loop, *stay, loop), (loop, *stay, loop, *there, loop)
        )
    return None


def _first_to_part(machine: StatePairs, partners: Flags, q: int) -> int | None:
    """A partner p such that some word leaves just one of p and q in reach of q."""
    before, origins = machine.reaches[:, q], np.flatnonzero(partners)
    nodes: NDArray[Any] = origins * machine.count + q
    seen = np.zeros(machine.count**2, np.bool_)
    while len(nodes):
        seen[nodes] = True
        machine.spend(5_000 + 20 * len(nodes) * len(machine.alphabet))
        nodes, origins = machine.moves[nodes].ravel(), origins.repeat(len(machine.alphabet))
        first, second = (before[states] for states in np.divmod(nodes, machine.count))
        if (first != second).any():
            return int(origins[(first != second).argmax()])
        new = first & ~seen[nodes]
        nodes, places = np.unique(nodes[new], return_index=True)
        origins = origins[new][places]
    return None


def _live(machine: StatePairs) -> Flags:
    """Pairs of different states from which a word can still be ended."""
    live = machine.different.copy()
    live[machine.live :] = live[:, machine.live :] = False
    return live


def _swapped(machine: StatePairs, p: int, q: int, shared: Pattern) -> Family:
    """The beginning of one word of the language and the ending of another make none."""
    ends = machine.after(p, shared), machine.after(q, shared)
    ending = machine.telling(*ends)
    if machine.final[machine.after(ends[0], ending)]:
        p, q, ends = q, p, ends[::-1]
    completion = machine.joint_way((ends[0], ends[0]), np.diag(machine.final))
    one, other = ((*machine.way_in(state), *shared) for state in (p, q))
    return Family(((*one, *completion), (*other, *ending)), (*one, *ending))
