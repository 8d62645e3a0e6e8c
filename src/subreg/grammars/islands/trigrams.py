"""The probability of a path, as a word of labels."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from subreg.core.batches import LARGEST_COUNT
from subreg.core.saved_fields import require

WIDTH = 3

Gram = tuple[str, ...]


def grams(path: Sequence[str]) -> Iterator[Gram]:
    """The two ends are marked: that paths begin at a clause says nothing of their crossing it."""
    marked = list(path) or [""]
    marked[0] = "⋊" + marked[0]
    marked[-1] += "⋉"
    padded = (*[""] * (WIDTH - 1), *marked)
    return (padded[start : start + WIDTH] for start in range(len(marked)))


class PathTrigrams:
    """Interpolated as by Witten and Bell (1991), which has no number to set.

    All labels that no training path has share the place of one more.
    """

    def __init__(self, counts: Mapping[Gram, int]) -> None:
        self._counts = dict(counts)
        following = defaultdict[Gram, Counter[str]](Counter)
        for gram, count in counts.items():
            for start in range(WIDTH):
                following[gram[start:-1]][gram[-1]] += count
        self._following = {context: (seen, seen.total()) for context, seen in following.items()}

    @classmethod
    def of(cls, paths: Mapping[tuple[str, ...], int]) -> "PathTrigrams":
        counts = Counter[Gram]()
        for path, count in sorted(paths.items()):
            for gram in grams(path):
                counts[gram] += count
        return cls(counts)

    def log_probability(self, path: Sequence[str]) -> float:
        return math.fsum(math.log(self.probability(gram)) for gram in grams(path))

    def probability(self, gram: Gram) -> float:
        """Of its last label, after the others."""
        chance = 1 / (len(self._following[()][0]) + 1)
        for start in reversed(range(WIDTH)):
            if gram[start:-1] in self._following:
                seen, total = self._following[gram[start:-1]]
                chance = (seen[gram[-1]] + len(seen) * chance) / (total + len(seen))
        return chance

    def saved(self) -> list[list[Any]]:
        return [[*gram, count] for gram, count in self._counts.items()]

    @classmethod
    def restored(cls, rows: list[list[Any]]) -> "PathTrigrams":
        require(rows, "trigrams")
        for *gram, count in rows:
            require(len(gram) == WIDTH and all(type(label) is str for label in gram), "trigrams")
            require(type(count) is int and 0 < count < LARGEST_COUNT, "trigrams")
        return cls({tuple(gram): count for *gram, count in rows})
