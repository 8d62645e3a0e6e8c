"""A tier of pairs for a sample that is too small to settle it.

The objective is the length of a description in bits: one for each choice that the grammar allows
or bans, and then the sample's different words, each symbol as one among those allowed there.
"""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from subreg.constraints.pairs import named_pair
from subreg.core.log import notes, progress

# Each pair is tried in and out, and each trial reads all the words. Past this, it reads only some.
_MOST_PAIRS_TIMES_SIZE = 50_000_000

_Flags = NDArray[np.bool_]


def shortest_description_tier(words: Iterable[Sequence[str]], k: int) -> frozenset[str]:
    """For recoded words. Pairs go on or off it, singly or in groups, while that saves bits."""
    different = sorted(set(map(tuple, words)))
    work = len(set().union(*different)) * sum(map(len, different))
    if (step := -(-work // _MOST_PAIRS_TIMES_SIZE)) > 1:
        notes.warning("The tier is chosen on one word in %d. The grammar is from them all.", step)
    sample = _Description(different[::step], k)
    groups: dict[object, list[int]] = {}
    for code, (left, right) in enumerate(map(named_pair, sample.names), 1):
        for key in (
            code,
            ("after", left),
            ("symbol", right),
            ("at an edge", None in (left, right)),
        ):
            groups.setdefault(key, []).append(code)
    moves = [(codes, on) for codes in groups.values() for on in (False, True)]
    starts = (np.arange(len(sample.names) + 1) <= count for count in (len(sample.names), 0))
    on_tier = min((_descent(sample, start, moves) for start in starts), key=sample.bits)
    return frozenset(compress(sample.names, on_tier[1:]))


def _descent(
    sample: "_Description", on_tier: _Flags, moves: list[tuple[list[int], bool]]
) -> _Flags:
    least = sample.bits(on_tier)

    def after(move: tuple[list[int], bool]) -> tuple[float, _Flags]:
        changed = on_tier.copy()
        changed[move[0]] = move[1]
        return least if (changed == on_tier).all() else sample.bits(changed), changed

    while better := sorted((bits, move) for move in moves if (bits := after(move)[0]) < least):
        for _, move in better:
            if (trial := after(move))[0] < least:
                least, on_tier = trial
        progress.info("%d pairs are on the tier", on_tier.sum() - 1)
    return on_tier


class _Description:
    """The words lie end to end. Code 0 stands between them, and is on every tier."""

    def __init__(self, words: list[tuple[str, ...]], k: int) -> None:
        self.names, self._k = sorted({name for word in words for name in word}), k
        codes = {name: code for code, name in enumerate(self.names, 1)}
        self._codes = np.array([0, *(c for word in words for c in (*map(codes.get, word), 0))])
        pairs = list(map(named_pair, self.names))
        self._lefts = np.unique(["", *(left or "" for left, _ in pairs)], return_inverse=True)[1]
        self._final = np.array([False, *(right is None for _, right in pairs)])
        self._sides, self._room = int(self._lefts.max()) + 1, np.empty_like(self._codes)

    def bits(self, on_tier: _Flags) -> float:
        from subreg.grammars.contexts.kernels.description import description_bits

        histories = self._histories(self._codes.compress(on_tier[self._codes]), len(on_tier))
        kinds, sides = (on_tier, ~on_tier & self._final, ~on_tier & ~self._final), self._sides
        by_left = np.array([np.bincount(self._lefts[1:][k[1:]], minlength=sides) for k in kinds])
        bits = description_bits(self._codes, on_tier, histories, self._lefts, by_left, self._room)
        # Rounded, so that equal descriptions are equal on every machine.
        return round(bits, 6)

    def _histories(self, on_tier: NDArray[np.int64], code_count: int) -> NDArray[np.int64]:
        """For each place, a number for the k - 1 pairs of its word that end there."""
        histories = on_tier * (self._k > 1)
        for _ in range(self._k - 2):
            longer = (np.roll(histories, 1) * code_count + on_tier) * (on_tier > 0)
            histories = np.unique(longer, return_inverse=True)[1]
        return histories
