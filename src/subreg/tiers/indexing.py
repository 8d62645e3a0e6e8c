"""Building a path index from items and from other indexes, in one pass."""

from collections.abc import Iterable, Sequence
from itertools import chain
from os.path import basename

import numpy as np

from subreg.core.errors import InputError, LimitExceeded
from subreg.core.items import Item, Kind
from subreg.core.limits import MAX_SYMBOLS
from subreg.core.log import progress
from subreg.core.symbols import as_symbol, counted
from subreg.tiers.coding import CODES, EDGE, Alphabet, Batch, Codes, batches
from subreg.tiers.index import PathIndex
from subreg.tiers.path_stream import path_stream
from subreg.tiers.set_table import SetTable

_FIRST_SYMBOLS = 32
_SPARE_WITNESSES = 1_024


def build_index(items: Iterable[Item], earlier: Sequence[PathIndex] = ()) -> PathIndex:
    """The index of the samples behind `earlier`, followed by `items`.

    Only the choice between equally small witnesses depends on the order. Memory follows the size
    of the index, not of the sample.
    """
    stream = iter(items)
    first = next(stream, None)
    if first is None and not earlier:
        raise InputError("there are no items to learn from.")
    builder = _Builder(earlier[0].kind if earlier or first is None else first.kind)
    for index in earlier:
        builder.add_index(index)
    if first is not None:
        for batch in batches(chain([first], stream), builder.kind):
            builder.add_batch(batch)
    return builder.finished()


class _Builder:
    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.codes: dict[str, int] = {}
        self.frequencies = np.zeros(CODES, np.int64)
        self.table = SetTable(_FIRST_SYMBOLS)
        self.item_count = 0
        self.witnesses: dict[int, Item] = {}

    def add_batch(self, batch: Batch) -> None:
        new = [symbol for symbol in batch.symbols if symbol not in self.codes]
        if len(self.codes) + len(new) > MAX_SYMBOLS:
            raise self._too_many_symbols(batch, len(self.codes) + len(new))
        self._add_symbols(map(as_symbol, new))
        codes = batch.encode(self.codes, EDGE)
        if not codes.all():
            raise InputError("an Item's symbols must be in NFC. Pass the word or the Tree itself.")
        self.frequencies += np.bincount(codes, minlength=CODES)
        # The table adds shortcuts as it goes, and the walk takes them from its next call on.
        for paths, _ in path_stream(
            batch, codes, self.table.shortcuts, first_item=self.item_count, counted_in=self.table
        ):
            self.table.add(paths)
        self._keep_witnesses(batch.items)
        self.item_count += len(batch.items)
        progress.info("%s indexed", counted(self.item_count, self.kind[:-1]))

    def add_index(self, index: PathIndex) -> None:
        if index.kind != self.kind:
            raise InputError("a grammar over words and one over trees cannot be merged.")
        symbols = index.alphabet.symbols
        if (total := len(self.codes.keys() | symbols)) > MAX_SYMBOLS:
            raise LimitExceeded(
                f"together the models have {total:,} symbols, over the limit of {MAX_SYMBOLS:,}."
            )
        self._add_symbols(symbols)
        new_codes = _recoding(symbols, self.codes)
        self.frequencies[new_codes[1:]] += np.array(index.frequencies, np.int64)
        sets = index.coded.recoded(new_codes)
        sets.rows["witness"] += self.item_count
        sets.rows["last"] = sets.rows["witness"]
        self.table.add(sets)
        self._keep_witnesses(index.witnesses)
        self.item_count += index.item_count

    def finished(self) -> PathIndex:
        alphabet = Alphabet(sorted(self.codes))
        sets = self.table.minimal().recoded(_recoding(self.codes, alphabet.codes))
        numbers, sets.rows["witness"] = np.unique(sets.rows["witness"], return_inverse=True)
        witnesses = tuple(_kept(self.witnesses[number]) for number in numbers.tolist())
        frequencies = self.frequencies[_recoding(alphabet.symbols, self.codes)[1:]].tolist()
        return PathIndex(self.kind, alphabet, tuple(frequencies), self.item_count, sets, witnesses)

    def _add_symbols(self, symbols: Iterable[str]) -> None:
        for symbol in symbols:
            self.codes.setdefault(symbol, len(self.codes) + 1)
        self.table.make_room(len(self.codes))

    def _keep_witnesses(self, latest: Sequence[Item]) -> None:
        """Keep those of the `latest` items that the table now points to."""
        numbers = self.table.held().rows["witness"]
        for number in set(numbers[numbers >= self.item_count].tolist()):
            self.witnesses[number] = latest[number - self.item_count]
        if len(self.witnesses) > 2 * len(numbers) + _SPARE_WITNESSES:
            self.witnesses = {number: self.witnesses[number] for number in numbers.tolist()}

    def _too_many_symbols(self, batch: Batch, count: int) -> LimitExceeded:
        seen = set(self.codes)
        for item in batch.items:
            seen.update(item.symbols)
            if len(seen) > MAX_SYMBOLS:
                break
        if self.kind == "words":
            advice = "If whole words became symbols, check --segment and --column."
        elif item.numbers is None:
            advice = "If the leaves are words, add --drop-words; --strip-tags merges more labels."
        else:
            advice = "Choose a --label with fewer values."
        return LimitExceeded(
            f"{item.where}: at least {count:,} different symbols, "
            f"over the limit of {MAX_SYMBOLS:,}. {advice}"
        )


def _recoding(symbols: Iterable[str], codes: dict[str, int]) -> Codes:
    return np.array([EDGE, *(codes[symbol] for symbol in symbols)], np.int16)


def _kept(item: Item) -> Item:
    # Models get passed around, so they name the file but not the folders above it.
    return Item(tuple(item.symbols), item.depths, basename(item.source), *item[3:])
