"""The greedy loop of every search for constraints."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any, Generic, TypeVar

from subreg.core.log import progress

Source = TypeVar("Source")
Candidate = TypeVar("Candidate")


class LazyGreedy(Generic[Source, Candidate]):
    """Gives the source with the best candidate, again and again (Minoux's accelerated greedy).

    A source is whatever proposes candidates, such as a tier. Its best one as a rule only gets
    worse as the null model takes in more constraints, so it is sought again only when it leads.
    """

    def __init__(
        self,
        sources: Iterable[Source],
        best: Callable[[Source], tuple[float, Candidate] | None],
        min_score: float,
    ) -> None:
        """`best` has a score under the null model as it stands. It must be over `min_score`."""
        self._best, self._min_score = best, min_score
        self._order, self._adopted = count(), 0
        self._queue: list[tuple[float, int, int, Source, Any]] = []
        for source in sources:
            self._ask_again(next(self._order), source)

    def __iter__(self) -> Iterator[tuple[Source, Candidate]]:
        """A source is dropped, unless `adopt` is called before the next is asked for."""
        while self._queue:
            _, number, when, source, candidate = heapq.heappop(self._queue)
            if when == self._adopted:
                self._leader = number, source
                yield source, candidate
                continue
            progress.info("looking for constraints in %d more places", len(self._queue) + 1)
            if (found := self._best(source)) and found[0] > self._min_score:
                heapq.heappush(self._queue, (-found[0], number, self._adopted, source, found[1]))

    def adopt(self, new_source: Source | None = None) -> None:
        """The leader has changed the null model, so all scores are out of date."""
        self._adopted += 1
        self._ask_again(*self._leader)
        if new_source is not None:
            self._ask_again(next(self._order), new_source)

    def _ask_again(self, number: int, source: Source) -> None:
        heapq.heappush(self._queue, (-math.inf, number, -1, source, None))
