"""The one coded form of items, on which every kernel works. Millions of items fit in it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.core.errors import LimitExceeded
from subreg.core.limits import MAX_SAMPLE_SIZE
from subreg.core.symbols import counted, word_text

CODE = np.int32
Codes = NDArray[CODE]

_PIECE = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Coded(Sequence[tuple[str, ...]]):
    """Items laid end to end: item n is `codes[bounds[n] : bounds[n + 1]]`.

    With an `alphabet`, in which a code is a place, it is also a sequence of words.
    """

    alphabet: tuple[str, ...]
    codes: Codes
    bounds: NDArray[np.int64]
    # For trees, each node's depth.
    depths: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    # How many times each item counts, unless each counts once.
    weights: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    # For words on a tier, each symbol's place in its whole word.
    origins: NDArray[np.int64] | None = None

    @classmethod
    def of(cls, alphabet: tuple[str, ...], coded: Sequence[Sequence[int]]) -> "Coded":
        codes = np.array([code for word in coded for code in word], CODE)
        return cls(alphabet, codes, np.cumsum([0, *map(len, coded)], dtype=np.int64))

    @classmethod
    def spelled(cls, alphabet: tuple[str, ...], words: Iterable[Sequence[str]]) -> "Coded":
        places = {symbol: place for place, symbol in enumerate(alphabet)}
        return cls.of(alphabet, [[places[symbol] for symbol in word] for word in words])

    def __repr__(self) -> str:
        first = ", ".join(map(word_text, self[:10] if self.alphabet else []))
        return f"<{counted(len(self), 'word')}: {first}{', …' if len(self) > 10 else ''}>"

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        for start in range(0, len(self), _PIECE):
            bounds = self.bounds[start : start + _PIECE + 1]
            symbols = [self.alphabet[code] for code in self.codes[bounds[0] : bounds[-1]].tolist()]
            yield from (tuple(symbols[a:b]) for a, b in pairwise((bounds - bounds[0]).tolist()))

    def __getitem__(self, place: Any) -> Any:
        number = range(len(self))[place]
        if isinstance(number, range):
            return [self[n] for n in number]
        return tuple(self.alphabet[code] for code in self.item(number).tolist())

    @property
    def trees(self) -> bool:
        return len(self.depths) > 0

    @property
    def ends(self) -> NDArray[np.int64]:
        return self.bounds[1:]

    @property
    def longest(self) -> int:
        return int(np.diff(self.bounds).max(initial=0))

    @property
    def total(self) -> int:
        """The number of items, each as many times as it counts."""
        return int(self.weights.sum()) or len(self)

    def item(self, number: int) -> Codes:
        return self.codes[self.bounds[number] : self.bounds[number + 1]]

    def take(self, items: NDArray[np.integer[Any]]) -> "Coded":
        lengths = np.diff(self.bounds)[items]
        bounds = np.concatenate([[0], lengths.cumsum()])
        places = np.arange(bounds[-1]) + np.repeat(self.bounds[items] - bounds[:-1], lengths)
        depths = self.depths[places] if self.trees else self.depths
        return Coded(self.alphabet, self.codes[places], bounds, depths)

    def reversed(self) -> "Coded":
        """Each word backwards."""
        return Coded(self.alphabet, self.codes[::-1].copy(), len(self.codes) - self.bounds[::-1])

    def on_tier(self, tier: Codes) -> "Coded":
        """The words without the codes that are not in `tier`."""
        on_tier = np.zeros(max(self.codes.max(initial=0), tier.max(initial=0)) + 1, np.bool_)
        on_tier[tier] = True
        if len(kept := np.flatnonzero(on_tier.take(self.codes))) == len(self.codes):
            return self
        bounds = kept.searchsorted(self.bounds)
        origins = kept - self.bounds[:-1].repeat(np.diff(bounds))
        return replace(self, codes=self.codes[kept], bounds=bounds, origins=origins)

    def in_whole_word(self, number: int, places: Iterable[int]) -> tuple[int | None, ...]:
        """Places on the tier as places in the word. An edge, which is negative, becomes None."""
        if self.origins is None:
            return tuple(None if place < 0 else place for place in places)
        origins = self.origins[self.bounds[number] :]
        return tuple(None if place < 0 else int(origins[place]) for place in places)


def require_sample_size(symbols_and_words: float) -> None:
    if symbols_and_words > MAX_SAMPLE_SIZE:
        raise LimitExceeded(
            f"the words come to over {MAX_SAMPLE_SIZE:,} symbols, counting one for each word's "
            "end, which is the limit. Use fewer or shorter words."
        )
