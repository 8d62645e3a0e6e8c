"""Streams of items whose reading a model can steer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count, groupby, islice
from typing import Any

from subreg.core.coercion import as_item
from subreg.core.items import Item, Kind
from subreg.core.reading import Reading
from subreg.core.segmentation import SegmentGuess, word_items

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

    def __init__(self, values: Iterable[Any], reading: Reading, kind: Kind) -> None:
        self._values, self.reading, self._kind = values, reading, kind

    def read_like(self, remembered: Reading, kind: Kind) -> "ValueSample":
        return ValueSample(self._values, self.reading.over(remembered), kind)

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(self._chunks())

    def _chunks(self) -> Iterator[Iterable[Item]]:
        guessing = self._kind == "words" and self.reading.segment is None
        guess = SegmentGuess(self.reading.edge)
        done = 0
        for value_type, run in groupby(self._values, type):
            # Only strings are read ahead, since other items may be large.
            if issubclass(value_type, str) and self._kind == "words":
                while texts := list(map(str.strip, islice(run, _CHUNK_ITEMS))):
                    if guessing:
                        self.reading = replace(self.reading, segment=guess.after(texts))
                    segment = self.reading.segment or ""
                    yield word_items(texts, segment, self.reading.edge, "", count(done + 1))
                    done += len(texts)
            elif value_type is Item:
                yield run
            else:
                for value in run:
                    done += 1
                    yield [as_item(value, self.reading, self._kind, done)]
        guess.confirm()
