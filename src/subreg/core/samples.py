"""Streams of items whose reading a model can steer."""

import math
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby, repeat
from typing import Any

import numpy as np

from subreg.core.batches import Batch, Inventory, batches
from subreg.core.coded import CODE, Coded, require_sample_size
from subreg.core.coercion import as_item, dependency_trees
from subreg.core.errors import InputError
from subreg.core.items import Item, Kind, WordItems
from subreg.core.log import notes
from subreg.core.messages import Option, Sentence
from subreg.core.movement.traces import with_traces
from subreg.core.reading import ReaderHints, Reading
from subreg.core.stretches import all_stretches, stretches
from subreg.core.symbols import as_symbol, counted
from subreg.core.text.conllu import DEFAULT_LABEL, require_features
from subreg.core.text.parsed import is_parsed
from subreg.core.text.prosody import Prosody
from subreg.core.text.spelling import Spelling, chunked
from subreg.core.text.treebank_marks import TreeNotes

_GROUP_SIZE = 1 << 16


class Sample(ABC):
    """Once it has been read, `reading` holds the options that were used."""

    reading: Reading
    # Negative examples, for a learner that needs them.
    bad: "Sample | None" = None

    @abstractmethod
    def _chunks(self) -> Iterator[Iterable[Item]]: ...

    @abstractmethod
    def knowing(self, known: ReaderHints) -> "Sample":
        """The same data, read with the help of what is known, where no option says otherwise."""

    def __iter__(self) -> Iterator[Item]:
        return chain.from_iterable(self.chunks())

    def chunks(self) -> Iterator[Iterable[Item]]:
        """The items, some at a time."""
        chunks = self._chunks()
        if self.reading.traces:
            chunks = (map(with_traces, chunk) for chunk in chunks)
        if self.reading.repeats == "ignore":
            return iter([_different(chain.from_iterable(chunks))])
        return chunks

    def stretches(self) -> "Sample":
        """With the option `within`, each stretch of a word as an item; else this sample."""
        return _Stretches(self, self.reading.within) if self.reading.within else self

    def batches(self, kind: Kind | None = None) -> Iterator[Batch]:
        """By default the first item sets the kind."""
        for ready, chunks in groupby(self.chunks(), lambda chunk: isinstance(chunk, WordItems)):
            run: Iterable[Batch] = batches(chain.from_iterable(chunks), kind)
            if ready:
                run = (Batch(c, kind or "words") for c in chunks if isinstance(c, WordItems) and c)
            for batch in run:
                kind = batch.kind
                yield batch

    def word_batches(self, purpose: str) -> Iterator[Batch]:
        """A tree is an error that says what `purpose` takes words."""
        for batch in self.batches():
            if batch.kind == "trees":
                raise InputError(
                    f"{batch.items[0].where}: this is a tree, and {purpose} from words.",
                    Sentence(
                        "For trees, use %s, weighted, mtsl, cutia or bufia.",
                        Option("learner", "robust"),
                    ),
                )
            yield batch

    def held(self) -> "HeldSample":
        """All the items at once."""
        inventory, items = Inventory(), list[Item]()
        for batch in self.batches():
            inventory.add_batch(batch)
            items += (item._replace(symbols=tuple(item.symbols)) for item in batch.items)
        if not items:
            raise InputError("there are no items to learn from.")
        held = HeldSample(items, self.reading, inventory.counts)
        if self.bad is not None:
            bad = self._bad_sample(inventory).batches(held.kind)
            items = [item._replace(symbols=tuple(item.symbols)) for b in bad for item in b.items]
            held.bad = ValueSample(items, self.reading, held.kind)
        return held

    def coded_words(self, counter: str = "") -> tuple[Coded, tuple[int, ...]]:
        """All the words at once, and how often each symbol occurs.

        A learner that uses the counts gives its name as `counter`, and they must then be whole.
        """
        inventory = Inventory()
        return self._joined(self._coded_pieces(inventory, counter=counter), inventory)

    def labelled_words(self) -> tuple[Coded, int, tuple[int, ...]]:
        """As `coded_words`, with the bad words after the good; and how many are good."""
        inventory = Inventory()
        good = self._coded_pieces(inventory)
        bad = self._bad_sample(inventory)._coded_pieces(inventory, may_be_none=True)
        words, frequencies = self._joined(good + bad, inventory)
        return words, sum(map(len, good)), frequencies

    def _bad_sample(self, inventory: Inventory) -> "Sample":
        """To be read as the good items were."""
        known = ReaderHints(self.reading.lasting(), None, frozenset(inventory.codes), judging=True)
        return (self.bad or ValueSample([], Reading(), "words")).knowing(known)

    def _coded_pieces(
        self, inventory: Inventory, may_be_none: bool = False, counter: str = ""
    ) -> list[Coded]:
        pieces, size = [], 0
        for batch in self.word_batches("automata are learned"):
            pieces.append(inventory.add_batch(batch))
            if counter and len(pieces[-1].weights):
                for item in batch.items:
                    item.whole_count(counter)
            size += len(pieces[-1].codes) + len(batch.items)
            require_sample_size(size)
        if not (pieces or may_be_none):
            raise InputError("there are no items to learn from.")
        return pieces

    @staticmethod
    def _joined(pieces: list[Coded], inventory: Inventory) -> tuple[Coded, tuple[int, ...]]:
        alphabet = tuple(sorted(inventory.codes))
        places = np.zeros(len(alphabet) + 1, CODE)
        places[[inventory.codes[symbol] for symbol in alphabet]] = range(len(alphabet))
        codes = np.concatenate([places[piece.codes] for piece in pieces])
        bounds = np.concatenate([[0], *(np.diff(piece.bounds) for piece in pieces)]).cumsum()
        words = Coded(alphabet, codes, bounds)
        if any(len(piece.weights) for piece in pieces):
            weights = [p.weights if len(p.weights) else np.ones(len(p), np.int64) for p in pieces]
            words = replace(words, weights=np.concatenate(weights))
        return words, inventory.frequencies(alphabet)


class ValueSample(Sample):
    """Words or trees that a caller passed. Strings are split as the words of a file would be."""

    def __init__(
        self, values: Iterable[Any], reading: Reading, kind: Kind, known: ReaderHints | None = None
    ) -> None:
        self._values, self._given, self._kind = values, reading, kind
        self._known = known or ReaderHints()
        self.reading = reading.over(self._known.reading)

    def knowing(self, known: ReaderHints) -> "ValueSample":
        return ValueSample(self._values, self._given, known.kind or self._kind, known)

    def _chunks(self) -> Iterator[Iterable[Item]]:
        spelling = Spelling(self._given, self._known)
        # Many different leaves matter only to a model that is being learned.
        done, remarks = 0, TreeNotes(set() if self._known.judging else None)
        has_parsed, features = False, set[str]()
        for value_type, run in groupby(self._values, type):
            # Only strings are read ahead, since other items may be large.
            if issubclass(value_type, str) and self._kind == "words":
                for texts in chunked(map(str.strip, run)):
                    _refuse_several_lines(texts, done)
                    words = spelling.words(texts, range(done + 1, done + 1 + len(texts)))
                    self.reading = replace(self.reading, segment=spelling.segment)
                    done += len(texts)
                    yield words
            elif value_type is Item:
                yield run
            elif value_type in (list, tuple) and self._kind == "words" and not self._known.judging:
                for values in _in_groups(run):
                    yield self._listed_words(
                        values, range(done + 1, done + 1 + len(values)), remarks
                    )
                    done += len(values)
            else:
                for value in run:
                    if is_parsed(value):
                        has_parsed, label = True, self.reading.label or DEFAULT_LABEL
                        self.reading = replace(self.reading, label=label)
                        items = list(dependency_trees(value, self.reading, done + 1, features))
                    else:
                        items = [as_item(value, self.reading, self._kind, done + 1, remarks)]
                    done += len(items)
                    yield items
        remarks.report("the trees")
        if has_parsed and self._given.label and self._known.kind is None:
            require_features(self._given.label, features)

    def _listed_words(
        self, values: list[tuple[Any, ...]], numbers: range, remarks: TreeNotes
    ) -> Iterable[Item]:
        """Checking each different symbol once is far quicker than checking each word."""
        with suppress(TypeError, InputError):
            symbols = set(chain.from_iterable(values))
            plain = all(type(symbol) is str and as_symbol(symbol) == symbol for symbol in symbols)
            if plain and not Prosody.of(self.reading):
                short = all(len(symbol) == 1 for symbol in symbols)
                return WordItems(list(map("".join, values)) if short else values, "", numbers)
        return map(
            as_item, values, repeat(self.reading), repeat(self._kind), numbers, repeat(remarks)
        )


class HeldSample(ValueSample):
    """Items that are in memory, so that a learner may go through them as often as it likes."""

    def __init__(self, items: Sequence[Item], reading: Reading, counts: Mapping[str, int]) -> None:
        self.items, self.kind = items, items[0].kind
        super().__init__(items, reading, self.kind)
        # How often each symbol occurs.
        self.counts = counts
        self.alphabet = tuple(sorted(counts))
        self.total = sum(math.ceil(item.weight) for item in items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, place: Any) -> Any:
        return self.items[place]

    def held(self) -> "HeldSample":
        return self


class _Stretches(Sample):
    def __init__(self, words: Sample, mark: str) -> None:
        self._words, self._mark, self.reading = words, mark, words.reading
        # The different stretches so far, if there are bad words to hold against them.
        self._seen: set[tuple[str, ...]] = set()
        if words.bad is not None:
            self.bad = _BadStretches(words.bad, mark, self._seen)

    def knowing(self, known: ReaderHints) -> Sample:
        return _Stretches(self._words.knowing(known), self._mark)

    def stretches(self) -> Sample:
        return self

    def _chunks(self) -> Iterator[Iterable[Item]]:
        is_marked = False
        for batch in self._words.batches():
            is_marked = is_marked or self._mark in batch.symbols
            found, _ = all_stretches(batch.items, self._mark)
            if self.bad is not None:
                self._seen.update(tuple(stretch.symbols) for stretch in found)
            self.reading = self._words.reading
            yield found
        self.reading = self._words.reading
        if not is_marked:
            notes.warning("No word has the mark of %s.", Option("within", self._mark))


class _BadStretches(Sample):
    """Those stretches of bad words that no good word has. The good words are read first."""

    def __init__(self, words: Sample, mark: str, good: Container[tuple[str, ...]]) -> None:
        self._words, self._mark, self._good, self.reading = words, mark, good, words.reading

    def knowing(self, known: ReaderHints) -> Sample:
        return _BadStretches(self._words.knowing(known), self._mark, self._good)

    def _chunks(self) -> Iterator[Iterable[Item]]:
        doubtful = 0
        for word in self._words:
            new = [s for s in stretches(word, self._mark) if tuple(s.symbols) not in self._good]
            if not new:
                raise InputError(
                    f"{word.where}: each stretch of this bad word is also in a good word, so no "
                    "constraint inside them can reject it.",
                    Sentence("Remove it, or leave out %s.", Option("within")),
                )
            doubtful += len(new) > 1
            yield new
        if doubtful:
            notes.warning(
                "In %s, several stretches are in no good word. Each of those was taken as bad.",
                counted(doubtful, "bad word"),
            )


def spelled_sample(words: Coded, bad: Coded | None = None) -> Sample:
    sample = ValueSample(map(Item, words), Reading(), "words")
    sample.bad = None if bad is None else spelled_sample(bad)
    return sample


def _refuse_several_lines(texts: list[str], done: int) -> None:
    """The text of a whole file would otherwise be one long word."""
    if "\n" in "".join(texts):
        number = next(number for number, text in enumerate(texts, done + 1) if "\n" in text)
        raise InputError(
            f"item {number}: this string has several lines, so it is no word.",
            Sentence("If it is a tree or the text of a file, add %s.", Option("input_format")),
        )


def _in_groups(values: Iterable[Sequence[Any]]) -> Iterator[list[tuple[Any, ...]]]:
    """A value that holds anything but text may be a large tree, and so ends its group."""
    group, size = [], 0
    for value in values:
        group.append(tuple(value))
        size += len(value) + 1
        if size > _GROUP_SIZE or (value and type(value[-1]) is not str):
            yield group
            group, size = [], 0
    if group:
        yield group


def _different(items: Iterable[Item]) -> Iterator[Item]:
    seen = set()
    for item in items:
        key = (tuple(item.symbols), item.depths and tuple(item.depths))
        if key not in seen:
            seen.add(key)
            yield item._replace(weight=1)
