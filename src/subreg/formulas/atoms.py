"""The atoms of formulas, which the manual calls tests: how often a factor occurs on a tier."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.constraints.factors import Factor, members
from subreg.core.coded import CODE, Coded


class Times(NamedTuple):
    """A condition on a count: at least `number`, exactly that, or that modulo `modulus`."""

    number: int = 1
    exactly: bool = False
    modulus: int = 0

    @property
    def last(self) -> int:
        """The highest state of a counter for it. The condition holds in state `number`."""
        return self.modulus - 1 if self.modulus else self.number + self.exactly

    def state(self, count: Any) -> Any:
        return count % self.modulus if self.modulus else np.minimum(count, self.last)


class Atom(NamedTuple):
    """Within the factor, each position follows the last one at once, or at any distance.

    An occurrence is a place at which the factor ends, so `a a a` has `a a` twice.
    """

    factor: Factor
    tier: frozenset[str]
    times: Times = Times()

    @property
    def gaps(self) -> list[bool]:
        """For each position, whether other symbols of the tier may come right before it."""
        inner = self.factor.relations[: len(self.factor.positions) - 1]
        return [False, *(relation == "precedence" for relation in inner)]

    def blocks(self) -> list[list[Any]]:
        """Its positions, cut at the gaps."""
        blocks: list[list[Any]] = [[]]
        for position, gap in zip(self.factor.positions, self.gaps, strict=True):
            if gap:
                blocks.append([])
            blocks[-1].append(position)
        return blocks

    def holds(self, words: Coded) -> NDArray[np.bool_]:
        """For each word, in time linear in their symbols times the positions."""
        projected = self._projected(words)
        *_, ends = self._prefix_ends(projected)
        counts = np.add.reduceat(ends, projected.bounds[:-1] + 2 * np.arange(len(words)))
        return np.asarray(self.times.state(counts) == self.times.number)

    def occurrences(self, word: Sequence[str]) -> list[tuple[int | None, ...]]:
        """For each, the places of its positions, as close together as can be. None is an edge."""
        projected = self._projected(Coded.spelled(tuple(dict.fromkeys(word)), [word]))
        *earlier, last = map(np.flatnonzero, self._prefix_ends(projected))
        columns = [last]
        for ends in reversed(earlier):
            columns.insert(0, ends[ends.searchsorted(columns[0]) - 1])
        places = np.array(columns).T - 1
        places[places == len(projected.codes)] = -1
        return [projected.in_whole_word(0, row) for row in places.tolist()]

    def _projected(self, words: Coded) -> Coded:
        return words.on_tier(np.flatnonzero([s in self.tier for s in words.alphabet]).astype(CODE))

    def _prefix_ends(self, words: Coded) -> Iterator[NDArray[np.bool_]]:
        """For each position, the places at which the factor so far ends. Edges are places too."""
        start, end = len(words.alphabet), len(words.alphabet) + 1
        bounds = np.column_stack([words.bounds[:-1], words.ends]).ravel()
        codes = np.insert(words.codes, bounds, np.tile([start, end], len(words)))
        sizes = np.diff(words.bounds) + 2
        ready = np.ones(len(codes), np.bool_)
        for place, (position, gap) in enumerate(zip(self.factor.positions, self.gaps, strict=True)):
            if gap:
                so_far = ready.cumsum()
                ready = so_far > so_far[codes == start].repeat(sizes)
            symbols = members(position)
            fits = np.array([*(s in symbols for s in words.alphabet), False, False])
            fits[end if place else start] = position is None
            ends = ready & fits[codes]
            yield ends
            ready = np.roll(ends, 1)
