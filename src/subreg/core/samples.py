"""Streams of items whose reading a model can steer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from subreg.core.coercion import ItemLike, as_item
from subreg.core.items import Item, Kind
from subreg.core.reading import Reading
from subreg.core.segmentation import SegmentGuess

_CHUNK_ITEMS = 5_000


class Sample(ABC):
    """Once it has been read, `reading` holds the options that were used."""

    reading: Reading

    @abstractmethod
    def __iter__(self) -> Iterator[Item]: ...

    @abstractmethod
    def read_like(self, remembered: Reading, kind: Kind) -> "Sample":
        """The same data, read as a model's own sample was, where no option says otherwise."""


class ValueSample(Sample):
    """Words or trees that a caller passed. Strings are split as the words of a file would be."""

    def __init__(self, values: Iterable[ItemLike], reading: Reading, kind: Kind) -> None:
        self._values, self.reading, self._kind = values, reading, kind

    def read_like(self, remembered: Reading, kind: Kind) -> "ValueSample":
        return ValueSample(self._values, self.reading.over(remembered), kind)

    def __iter__(self) -> Iterator[Item]:
        values = iter(self._values)
        guessing = self._kind == "words" and self.reading.segment is None
        guess = SegmentGuess(self.reading.edge)
        done = 0
        while chunk := _take(values):
            if guessing and (texts := [v.strip() for v in chunk if isinstance(v, str)]):
                self.reading = replace(self.reading, segment=guess.after(texts))
            for number, value in enumerate(chunk, done + 1):
                yield as_item(value, self.reading, self._kind, number)
            done += len(chunk)
        guess.confirm()


def _take(values: Iterator[ItemLike]) -> list[ItemLike]:
    """Strings come many at a time, so that their spacing can be judged."""
    chunk = []
    for value in islice(values, _CHUNK_ITEMS):
        chunk.append(value)
        if not isinstance(value, str):
            break
    return chunk
