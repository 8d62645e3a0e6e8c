"""Words as steps. A step predicts one symbol, or the word's end, from what came before it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.core.coded import CODE, Coded
from subreg.index.coding import EDGE as EDGE

Array = NDArray[Any]


class Steps(NamedTuple):
    # The step that gave the symbol before, or -1. It comes earlier in these arrays.
    before: Array
    symbols: Array
    counts: Array
    # The number of symbols, with the edge.
    size: int

    @classmethod
    def of(cls, words: Coded, size: int, counts: Array | None = None) -> "Steps":
        """Word after word, each with its end."""
        lengths = np.diff(words.bounds) + 1
        symbols = np.insert(words.codes, words.ends, EDGE).astype(CODE)
        before = np.arange(-1, len(symbols) - 1, dtype=np.int32)
        before[first_steps(words)] = -1
        counts = np.ones(len(words)) if counts is None else counts
        return cls(before, symbols, counts.repeat(lengths), size)

    def shared(self) -> "Steps":
        """Steps with the same past and the same symbol as one."""
        return self.shared_by(*self.beginnings())

    def shared_by(self, numbers: Array, kept: Array) -> "Steps":
        """The same, for a caller that has the `beginnings` already."""
        before = np.append(numbers, np.int32(-1))[self.before[kept]]
        return Steps(before, self.symbols[kept], np.bincount(numbers, self.counts), self.size)

    def beginnings(self) -> tuple[Array, Array]:
        """Each step's number among the different beginnings of words, and a step for each."""
        numbers, kept, done = np.full(len(self.before) + 1, -1, np.int32), [], 0
        level = np.flatnonzero(self.before < 0)
        while len(level):
            keys = numbers[self.before[level]].astype(np.int64) * self.size + self.symbols[level]
            which, firsts = numbered(keys + self.size)
            numbers[level], done = done + which, done + len(firsts)
            kept.append(level[firsts])
            level = level[self.symbols[level] != EDGE] + 1
        return numbers[:-1], np.concatenate(kept)

    def previous(self) -> Array:
        """The symbol before each step's own, or the edge."""
        return np.append(self.symbols, EDGE)[self.before].astype(np.int64)

    def pair_counts(self) -> Array:
        """By the symbol before and the step's own."""
        cells = self.previous() * self.size + self.symbols
        return np.bincount(cells, self.counts, self.size**2).reshape(self.size, self.size)

    def windows(self, k: int) -> tuple["Steps", Array]:
        """Far fewer steps with the same counts of k symbols in a row, and each step's among them.

        Some only set a context.
        """
        which, contexts = self.contexts(np.ones(self.size, np.bool_), k - 1)
        cells, firsts = numbered(which * self.size + self.symbols)
        symbols = np.column_stack([contexts[which[firsts]], self.symbols[firsts]]).astype(CODE)
        before, counts = np.arange(-1, symbols.size - 1, dtype=np.int32), np.zeros(symbols.shape)
        before[::k], counts[:, -1] = -1, np.bincount(cells, self.counts)
        return Steps(before, symbols.ravel(), counts.ravel(), self.size), cells * k + k - 1

    def on_tier(self, tier: Array, width: int) -> tuple[Array, Array]:
        """Each step's last `width` places on the tier, as one number; and each symbol's place."""
        places = np.where(tier, tier.cumsum() - 1, -1)
        return self.rows(places, int(tier.sum()), width), places

    def rows(self, places: Array, base: int, width: int) -> Array:
        """The same, for `places` below `base`. That of a symbol off the tier is -1."""
        from subreg.matching.kernels.counts import tier_contexts

        rows = np.zeros(len(self.before), np.int64)
        if width:
            tier_contexts(self.before, self.symbols, places, base, base**width, rows)
        return rows

    def contexts(self, tier: Array, width: int) -> tuple[Array, Array]:
        """The number of each step's context on the tier, and the symbols of each context."""
        rows, members = self.on_tier(tier, width)[0], np.flatnonzero(tier)
        which, firsts = numbered(rows)
        powers = len(members) ** np.arange(width)[::-1]
        return which, members[rows[firsts, None] // powers % len(members)]


def first_steps(words: Coded) -> Array:
    return words.bounds[:-1] + np.arange(len(words))


def numbered(keys: Array) -> tuple[Array, Array]:
    """Each key's rank among the different keys, and a place at which each of those stands."""
    if keys.max() > 4 * len(keys):
        _, places, ranks = np.unique(keys, return_index=True, return_inverse=True)
        return ranks, places
    ranks = ((np.bincount(keys) > 0).cumsum() - 1)[keys]
    places = np.empty(ranks.max() + 1, np.int64)
    places[ranks] = np.arange(len(keys))
    return ranks, places


def different_rows(rows: Array) -> tuple[Array, Array]:
    """Those of a table of truth values, and the number of each row among them."""
    packed = np.ascontiguousarray(np.packbits(rows, axis=1))
    _, firsts, numbers = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], True, True)
    return rows[firsts], numbers
