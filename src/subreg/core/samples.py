"""Streams of items whose reading a model can steer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import Any, cast

from subreg.core.batches import Batch, batches
from subreg.core.coercion import as_item
from subreg.core.errors import InputError
from subreg.core.items import Item, Kind, WordItems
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

    def word_batches(self, purpose: str) -> Iterator[Batch]:
        """Batches of the items. A tree is an error that says what `purpose` takes words."""
        return _word_batches(self, purpose)


class ValueSample(Sample):
    """Words or trees that a caller passed. Strings are split as the words of a file would be."""

    def __init__(self, values: Iterable[Any], reading: Reading, kind: Kind) -> None:
        self._values, self.reading, self._kind = values, reading, kind

    def read_like(self, remembered: Reading, kind: Kind) -> "ValueSample":
        return ValueSample(self._values, self.reading.over(remembered), kind)

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(self._chunks())

    def word_batches(self, purpose: str) -> Iterator[Batch]:
        for ready, chunks in groupby(self._chunks(), lambda chunk: isinstance(chunk, WordItems)):
            if ready:
                yield from map(Batch.of_words, cast(Iterator[WordItems], chunks))
            else:
                yield from _word_batches(chain.from_iterable(chunks), purpose)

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
                    numbers = range(done + 1, done + 1 + len(texts))
                    yield word_items(texts, segment, self.reading.edge, "", numbers)
                    done += len(texts)
            elif value_type is Item:
                yield run
            else:
                for value in run:
                    done += 1
                    yield [as_item(value, self.reading, self._kind, done)]
        guess.confirm()


def _word_batches(items: Iterable[Item], purpose: str) -> Iterator[Batch]:
    def word(item: Item) -> Item:
        if item.depths is not None:
            raise InputError(
                f"{item.where}: this is a tree, and {purpose} from words. "
                "For trees, use --learner mtsl or cutia."
            )
        return item

    return batches(map(word, items), "words")
