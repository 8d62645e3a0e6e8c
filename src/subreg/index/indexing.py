"""Building a path index from items and from other indexes, in one pass."""

from collections.abc import Iterable, Sequence

import numpy as np

from subreg.core.batches import Batch, Inventory
from subreg.core.errors import InputError
from subreg.core.items import Item, Kind
from subreg.core.log import progress
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import counted
from subreg.index.coding import Alphabet, pair_count, recoding
from subreg.index.path_index import PathIndex
from subreg.index.path_stream import path_stream, wide_path_stream
from subreg.index.set_table import SetTable
from subreg.index.trie import GrowingTrie

_FIRST_SYMBOLS = 32
_SPARE_WITNESSES = 1_024


def build_index(
    batches: Iterable[Batch], earlier: Sequence[PathIndex] = (), k: int = 2
) -> PathIndex:
    """The index of the samples behind `earlier`, which have the same `k`, followed by `batches`.

    Only the choice between equally small witnesses depends on the order. Memory follows the size
    of the index, not of the sample.
    """
    builder = None
    for index in earlier:
        builder = builder or _Builder(index.kind, k)
        builder.add_index(index)
    for batch in batches:
        builder = builder or _Builder(batch.kind, k)
        builder.add_batch(batch)
    if builder is None:
        raise InputError("there are no items to learn from.")
    return builder.finished()


class _Builder:
    def __init__(self, kind: Kind, k: int) -> None:
        if kind == "trees" and k != 2:
            raise InputError(
                Sentence(
                    "for this learner, %s is for words only: a factor of a tree is a parent and a "
                    "child, or two siblings.",
                    Option("k", k),
                ),
                Sentence("Leave %s out.", Option("k")),
                Sentence("For three nodes, use %s.", Option("learner", "robust")),
            )
        self.kind, self.k = kind, k
        self.factors = None if k == 2 else GrowingTrie()
        self.inventory = Inventory()
        self.table = SetTable(pair_count(_FIRST_SYMBOLS) if self.factors is None else 1)
        self.item_count = 0
        self.witnesses: dict[int, Item] = {}

    def add_batch(self, batch: Batch) -> None:
        coded = self.inventory.add_batch(batch)
        table, first = self.table, self.item_count
        # The table adds shortcuts as it goes, and the walk takes them from its next call on.
        if self.factors is None:
            table.make_room(pair_count(len(self.inventory.codes)))
            stream = path_stream(coded, table.shortcuts, first_item=first, counted_in=table)
        else:
            stream = wide_path_stream(coded, self.k, self.factors, table, first)
        for paths, _ in stream:
            table.add(paths)
        self._keep_witnesses(batch.items)
        self.item_count += coded.total
        progress.info("%s indexed", counted(self.item_count, self.kind[:-1]))

    def add_index(self, index: PathIndex) -> None:
        if index.kind != self.kind:
            raise InputError("a grammar over words and one over trees cannot be merged.")
        symbols = index.alphabet.symbols
        self.inventory.add_counts(dict(zip(symbols, index.frequencies, strict=True)))
        new_codes, new_nodes = recoding(symbols, self.inventory.codes), None
        if self.factors is None or index.trie is None:
            self.table.make_room(pair_count(len(self.inventory.codes)))
        else:
            new_nodes = self.factors.add(index.trie.parents, new_codes[index.trie.symbols])
            self.table.make_room(len(self.factors))
        sets = index.coded.recoded(new_codes, new_nodes)
        sets.rows["witness"] += self.item_count
        sets.rows["last"] = sets.rows["witness"]
        self.table.add(sets)
        self._keep_witnesses(index.witnesses)
        self.item_count += index.item_count

    def finished(self) -> PathIndex:
        alphabet = Alphabet(sorted(self.inventory.codes))
        new_codes = recoding(self.inventory.codes, alphabet.codes)
        trie, new_nodes = self.factors.frozen(new_codes) if self.factors else (None, None)
        sets = self.table.minimal().recoded(new_codes, new_nodes)
        numbers, sets.rows["witness"] = np.unique(sets.rows["witness"], return_inverse=True)
        witnesses = tuple(self.witnesses[number].without_folders() for number in numbers.tolist())
        frequencies = self.inventory.frequencies(alphabet.symbols)
        return PathIndex(
            self.kind, alphabet, frequencies, self.item_count, sets, witnesses, self.k, trie
        )

    def _keep_witnesses(self, latest: Sequence[Item]) -> None:
        """Keep those of the `latest` items that the table now points to."""
        numbers = self.table.held().rows["witness"]
        for number in set(numbers[numbers >= self.item_count].tolist()):
            self.witnesses[number] = latest[number - self.item_count]
        if len(self.witnesses) > 2 * len(numbers) + _SPARE_WITNESSES:
            self.witnesses = {number: self.witnesses[number] for number in numbers.tolist()}
