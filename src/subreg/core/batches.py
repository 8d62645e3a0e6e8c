"""Items a bounded batch at a time, on their way to the coded form."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice, repeat
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subreg.core.coded import CODE, Coded
from subreg.core.errors import InputError, LimitExceeded
from subreg.core.items import Item, Kind, WordItems
from subreg.core.limits import MAX_ITEM_SIZE, MAX_SYMBOLS, item_too_large
from subreg.core.messages import Option, Sentence
from subreg.core.symbols import as_symbol

# Past this, counts would not be exact, and a saved model could not hold them.
LARGEST_COUNT = 2**53

_BATCH_SIZE = 1 << 16
_LONGEST_STEP = 256
_SYMBOLS, _DEPTHS, _WEIGHT = itemgetter(0), itemgetter(1), attrgetter("weight")


class Batch:
    """Items of one kind."""

    def __init__(self, items: Sequence[Item], kind: Kind) -> None:
        self.items, self.kind = items, kind
        if isinstance(items, WordItems):
            self.words, weights, shapes = items.words, items.weights or [], []
        else:
            self.words, shapes = list(map(_SYMBOLS, items)), list(map(_DEPTHS, items))
            weights = list(map(_WEIGHT, items))
        self.sizes = np.fromiter(map(len, self.words), np.int64, len(items))
        self._bounds = np.concatenate([[0], self.sizes.cumsum()])
        self._depths = self._checked_depths(shapes)
        # Learners count whole items.
        whole = [] if weights.count(1) == len(weights) else list(map(math.ceil, weights))
        if whole and min(whole) < 1:
            raise InputError("an Item's weight must be above 0.")
        self._weights = np.array(whole, np.int64)
        # Most words have one code point a symbol, and these are coded without a Python loop.
        self._points = None
        with suppress(TypeError):
            text = "".join(self.words).encode("utf-32-le", "surrogatepass")  # type: ignore[arg-type]
            self._points = np.frombuffer(text, np.uint32).astype(np.intp)

    @cached_property
    def symbols(self) -> dict[str, int]:
        """The different symbols, in order, and how often each occurs."""
        if len(self._weights):
            tally: Counter[str] = Counter()
            for word, weight in zip(self.words, self._weights.tolist(), strict=True):
                for symbol in word:
                    tally[symbol] += weight
            return dict(sorted(tally.items()))
        if self._points is None:
            return dict(sorted(Counter(chain.from_iterable(self.words)).items()))
        counts = np.bincount(self._points)
        points = np.flatnonzero(counts)
        return dict(zip(map(chr, points.tolist()), counts[points].tolist(), strict=True))

    def coded(self, codes: Mapping[str, int], unknown: int = 0) -> Coded:
        if self._points is None:
            found = map(codes.get, chain.from_iterable(self.words), repeat(unknown))
            coded = np.fromiter(found, CODE, self._bounds[-1])
        else:
            by_point = np.full(int(self._points.max(initial=0)) + 1, unknown, CODE)
            for symbol in self.symbols:
                by_point[ord(symbol)] = codes.get(symbol, unknown)
            coded = by_point.take(self._points)
        return Coded((), coded, self._bounds, self._depths, self._weights)

    def _checked_depths(self, shapes: list[Any]) -> NDArray[np.int32]:
        trees = len(shapes) - shapes.count(None)
        if trees != (len(self.items) if self.kind == "trees" else 0):
            odd = next(item for item in self.items if item.kind != self.kind)
            raise InputError(
                f"{odd.where}: this is a {odd.kind[:-1]}, but the model is over {self.kind}. "
                "One model cannot take both."
            )
        if self.kind == "words":
            return np.empty(0, np.int32)
        # The kernels do not check bounds, and an Item can be built by hand.
        sizes, roots = self.sizes, self._bounds[:-1]
        if sizes.all() and list(map(len, shapes)) == sizes.tolist():
            depths = np.fromiter(chain.from_iterable(shapes), np.int32, self._bounds[-1])
            if np.array_equal(np.flatnonzero(depths < 1), roots) and not (
                depths[roots].any() or (np.diff(depths) > 1).any()
            ):
                return depths
        raise InputError("an Item's depths are not those of one tree in preorder. Use Tree.")


def batches(items: Iterable[Item], kind: Kind | None = None) -> Iterator[Batch]:
    """Of bounded size, so that memory does not grow. By default the first item sets the kind."""
    stream, pending = iter(items), list[Item]()
    size, step = 0, 1
    while taken := list(islice(stream, step)):
        kind = kind or taken[0].kind
        added = sum(map(len, map(_SYMBOLS, taken)), len(taken))
        for item in taken if added > MAX_ITEM_SIZE else ():
            if len(item.symbols) > MAX_ITEM_SIZE:
                raise item_too_large(item.where)
        pending += taken
        size += added
        # Small items are taken many at a time, which is quicker; large ones singly, to hold few.
        step = min(2 * step, _LONGEST_STEP) if added < _BATCH_SIZE // 8 else max(step // 2, 1)
        if size > _BATCH_SIZE:
            yield Batch(pending, kind)
            pending, size = [], 0
    if pending and kind:
        yield Batch(pending, kind)


class Inventory:
    """The symbols of a sample, numbered from 1 and counted as they are met."""

    def __init__(self) -> None:
        self.codes: dict[str, int] = {}
        self.counts: Counter[str] = Counter()
        self._total = 0

    def add_batch(self, batch: Batch) -> Coded:
        """Count the batch's symbols, and return it in codes."""
        new = [symbol for symbol in batch.symbols if symbol not in self.codes]
        if len(self.codes) + len(new) > MAX_SYMBOLS:
            raise self._too_many_symbols(batch, len(self.codes) + len(new))
        if list(map(as_symbol, new)) != new:
            raise InputError("an Item's symbols must be in NFC. Pass the word or the Tree itself.")
        self.add_counts(batch.symbols)
        return batch.coded(self.codes)

    def add_counts(self, counts: dict[str, int]) -> None:
        new = [symbol for symbol in counts if symbol not in self.codes]
        if (total := len(self.codes) + len(new)) > MAX_SYMBOLS:
            raise LimitExceeded(
                f"together the models have {total:,} symbols, over the limit of {MAX_SYMBOLS:,}."
            )
        self.codes.update({symbol: code for code, symbol in enumerate(new, len(self.codes) + 1)})
        self.counts.update(counts)
        self._total += sum(counts.values())
        if self._total >= LARGEST_COUNT:
            raise LimitExceeded("the counts come to more than can be held. Divide them all alike.")

    def frequencies(self, symbols: Iterable[str]) -> tuple[int, ...]:
        return tuple(self.counts[symbol] for symbol in symbols)

    def _too_many_symbols(self, batch: Batch, count: int) -> LimitExceeded:
        seen = set(self.codes)
        for item in batch.items:
            seen.update(item.symbols)
            if len(seen) > MAX_SYMBOLS:
                break
        if item.kind == "words":
            advice = Sentence(
                "If whole words became symbols, check %s and %s.",
                Option("segment"),
                Option("column"),
            )
        elif item.numbers is None:
            advice = Sentence(
                "If the leaves are words, add %s; %s merges more labels.",
                Option("drop_words", True),
                Option("strip_tags", True),
            )
        else:
            advice = Sentence("Choose a %s with fewer values.", Option("label"))
        return LimitExceeded(
            f"{item.where}: at least {count:,} different symbols, "
            f"over the limit of {MAX_SYMBOLS:,}.",
            advice,
        )
