"""The compiled subset construction, which serves to determinise, to intersect and to compare.

A language is given as *parts*: acceptors that must all accept. The construction can be
exponential, so it is lazy and runs under a limit on states.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from subreg.automata.acceptor import Acceptor, Numbers, common_alphabet
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.log import progress
from subreg.core.messages import Option, Sentence

Parts = Sequence[Acceptor]
Word = tuple[str, ...]

FIRST_ROOM = 4_096
_GROWTH = 8
# Beyond this, places in the arrays would overflow 32 bits.
_MAX_STATES = 50_000_000
# What each allowed state may use on average, so that the limit bounds memory and time too.
_MEMBERS, _ARCS, _STEPS = 32, 16, 1_000
_PARENT, _SYMBOL, _ACCEPTING = 1, 2, 4


class Exploration(NamedTuple):
    """As much of the construction as there was room for."""

    alphabet: tuple[str, ...]
    subsets: Numbers
    expanded: int
    arcs: Numbers
    # A shortest word of each side that the other lacks, if one was met.
    only_first: Word | None
    only_second: Word | None

    @property
    def finished(self) -> bool:
        return self.expanded == len(self.subsets)


def explorations(
    first: Parts, second: Parts, max_states: int, both_sides: bool = True
) -> Iterator[Exploration]:
    """Ever larger parts of the construction, until it is finished or reaches `max_states`.

    With `second` empty it builds the acceptor of `first`; else it looks for their differences.
    Without `both_sides`, it looks only for `only_first`.
    """
    from subreg.automata.kernels.subsets import explore

    alphabet = common_alphabet([*first, *second])
    parts = [part.over(alphabet) for part in (*first, *second)]
    sizes = [part.state_count for part in parts]
    *state_offsets, states = accumulate(sizes, initial=0)
    *arc_offsets, arc_count = accumulate((len(part.targets) for part in parts), initial=0)
    placed = list(zip(parts, state_offsets, arc_offsets, strict=True))
    starts = np.concatenate([part.starts + offset for part, offset, _ in placed])
    union = (
        np.concatenate([parts[0].first[:1], *(part.first[1:] + at for part, _, at in placed)]),
        np.concatenate([part.symbols for part in parts]),
        np.concatenate([part.targets + offset for part, offset, _ in placed]),
        np.concatenate([part.final for part in parts]),
        np.array([1 << n for n in range(len(parts))], np.int32).repeat(sizes),
    )
    one = (1 << len(first)) - 1
    other = (1 << len(parts)) - 1 - one
    if not 1 <= max_states <= _MAX_STATES:
        raise InputError(
            Sentence("%s takes a number from 1 to %s.", Option("max_states"), f"{_MAX_STATES:,}")
        )
    room = min(FIRST_ROOM, max_states)
    while True:
        search = workspace(room, states, arc_count, len(alphabet), not second)
        subsets, members, _, arcs, *_ = search
        members[: len(starts)] = starts
        count, expanded, arcs_made, *telling = explore(
            *union, len(starts), one, other, both_sides, _STEPS * room + arc_count, *search
        )
        words = [None if s < 0 else _word_to(s, subsets, alphabet) for s in telling]
        found = Exploration(alphabet, subsets[:count], expanded, arcs[:arcs_made], *words)
        yield found
        if found.finished or room == max_states:
            return
        progress.info("%s states built", f"{count:,}")
        room = min(room * _GROWTH, max_states)


def workspace(room: int, states: int, arcs: int, symbols: int, recording: bool) -> tuple[Any, ...]:
    """The kernel's arrays from `subsets` on, for `room` subsets of a machine of this size."""
    return (
        # One spare row, since a subset is written down before it is known to be new.
        np.empty((room + 1, 5), np.int32),
        np.empty(_MEMBERS * room + 2 * states, np.int32),
        np.zeros(2 * room + 3, np.int32),
        np.empty((_ARCS * room + arcs if recording else 0, 3), np.int32),
        np.zeros(symbols + 1, np.int32),
        np.empty(symbols + 1, np.int32),
        np.empty(arcs, np.int32),
        np.zeros(states, np.int64),
    )


def determinisations(parts: Parts, max_states: int) -> Iterator[tuple[Acceptor, int | None]]:
    """Deterministic acceptors, each with the length up to which it is right; None for all."""
    if len(parts) == 1 and parts[0].deterministic:
        yield parts[0], None
        return
    for found in explorations(parts, (), max_states):
        acceptor = _acceptor(found, len(parts))
        if found.finished:
            yield acceptor, None
        else:
            yield acceptor, len(_word_to(found.expanded, found.subsets, found.alphabet))


def subset_acceptor(parts: Parts, max_states: int) -> Acceptor:
    """A deterministic acceptor of the words that all `parts` accept. It may have dead states."""
    if len(parts) == 1 and parts[0].deterministic:
        return parts[0]
    for found in explorations(parts, (), max_states):
        if found.finished:
            return _acceptor(found, len(parts))
    raise too_many_states(max_states)


def determinised(parts: Parts, max_states: int) -> Acceptor:
    return subset_acceptor(parts, max_states).trimmed()


def _acceptor(found: Exploration, part_count: int) -> Acceptor:
    final = found.subsets[:, _ACCEPTING] == (1 << part_count) - 1
    return Acceptor.of(found.alphabet, [0], final, *found.arcs.T)


def too_many_states(max_states: int, known: str = "") -> LimitExceeded:
    return LimitExceeded(
        f"gave up at the limit of {max_states:,} states, or of the work allowed for so many"
        f"{known}.",
        Sentence("Raise it with %s.", Option("max_states")),
    )


def _word_to(subset: int, subsets: Numbers, alphabet: tuple[str, ...]) -> Word:
    steps = subsets.data
    symbols = []
    while subset:
        symbols.append(alphabet[steps[subset, _SYMBOL]])
        subset = steps[subset, _PARENT]
    return tuple(reversed(symbols))
