"""The questions that every model answers, and the abilities that one may add."""

import copy
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, islice
from operator import itemgetter
from os import PathLike
from typing import Any, ClassVar, Generic, NamedTuple, Self

import numpy as np

from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.coercion import ItemLike, as_many, is_one_item, only_sentence, require_not_a_frame
from subreg.core.displays import Bounds, Display, Table
from subreg.core.errors import InputError, MissingAbility
from subreg.core.items import Item, Kind
from subreg.core.log import progress
from subreg.core.reading import ReaderHints, Reading
from subreg.core.samples import Sample, ValueSample
from subreg.core.stretches import all_stretches
from subreg.core.symbols import as_alphabet, counted
from subreg.core.text.spelling import is_long
from subreg.core.verdicts import (
    FaultType,
    StatedFault,
    UnknownSymbol,
    Verdict,
    Verdicts,
    joined_verdict,
)

# The fields of a saved model, as JSON holds them.
Fields = dict[str, Any]


class Training(NamedTuple):
    """How a model was learned."""

    learner: str
    settings: dict[str, Any]
    item_count: int
    # How often each symbol of the alphabet occurs.
    frequencies: tuple[int, ...]

    def described(self, usual: Mapping[str, Any] | None = None) -> str:
        """The learner and its settings, but for the `usual` ones."""
        shown = [f" {n}={v}" for n, v in self.settings.items() if (usual or {}).get(n) != v]
        return self.learner + "".join(shown)


class Saved(NamedTuple):
    """A saved model as it was read. Its `fields` and `examples` are not yet checked."""

    alphabet: tuple[str, ...]
    kind: Kind
    fields: Fields
    examples: Any


class Model(Generic[FaultType]):
    """Whatever judges words or trees over an alphabet. It never changes once built.

    A model of your own passes its alphabet to `__init__`, and defines `faults`. It may add `table`
    to be listed, `grade` to score items, `fields` to be saved, and `automaton` to be compared and
    sampled. A command that needs an ability which is missing says so.

    >>> class NoDoubles(Model):
    ...     def faults(self, item):
    ...         return [f"{a} twice" for a, b in zip(item.symbols, item.symbols[1:]) if a == b]
    >>> NoDoubles("ab").accepts("aba"), str(NoDoubles("ab").violations("abb")[0])
    (True, 'b twice')
    """

    # The `type` in a saved file. By default, the name of the class. It is not inherited.
    saved_as: ClassVar[str] = ""
    has_examples_file: ClassVar[bool] = False
    # Whether a score is the natural log of the item's probability.
    probabilistic: ClassVar[bool] = False
    # Settings that go without saying in a summary.
    usual_settings: ClassVar[Mapping[str, Any]] = {}
    # Whether it was opened without its examples file.
    lacks_examples = False
    # And so without the record of which rare factors come from one item.
    lacks_links = False

    def __init__(
        self,
        alphabet: Iterable[str],
        kind: Kind = "words",
        reading: Reading | None = None,
        training: Training | None = None,
    ) -> None:
        if kind not in ("words", "trees"):
            raise InputError(f"a model is over words or trees, not {kind!r}.")
        self._kind, self._symbols, self._training = kind, as_alphabet(alphabet), training
        self._codes = {symbol: code for code, symbol in enumerate(self._symbols, 1)}
        self._keep(reading or Reading())

    def __repr__(self) -> str:
        return f"<{type(self).__name__} over {counted(len(self.alphabet), 'symbol')}>"

    def __getstate__(self) -> dict[str, Any]:
        cached = (n for n in vars(self) if isinstance(getattr(type(self), n, 0), cached_property))
        return {name: vars(self)[name] for name in vars(self).keys() - cached}

    @property
    def kind(self) -> Kind:
        return self._kind

    @property
    def alphabet(self) -> tuple[str, ...]:
        return self._symbols

    @property
    def reading(self) -> Reading:
        """How text is read for this model."""
        return self._reading

    @property
    def training(self) -> Training | None:
        return self._training

    @property
    def expected_acceptance(self) -> float | None:
        """The estimated chance that the next item from the training data's source is accepted."""
        return None

    @cached_property
    def known(self) -> ReaderHints:
        """What helps to read the items that it is to judge."""
        return ReaderHints(self.reading, self.kind, frozenset(self.alphabet), judging=True)

    def with_origin(self, reading: Reading, training: Training | None = None) -> Self:
        """A copy that records how its sample was read and, if it does not yet, its training."""
        model = copy.copy(self)
        model._keep(reading)
        model._training = self._training or training
        return model

    def judging_within(self, mark: str | None) -> Self:
        """The same model for the stretches between these marks; with None, for one stretch."""
        if mark == self.reading.within:
            return self
        return self.with_origin(replace(self.reading, within=mark))

    def _keep(self, reading: Reading) -> None:
        if self.kind == "trees":
            reading = replace(reading, within=None)
        # Symbols such as `ts` can only be typed with spaces between them.
        if self.kind == "words" and reading.segment is None and any(map(is_long, self.alphabet)):
            reading = replace(reading, segment="spaces")
        self._reading = reading.lasting()

    def accepts(self, item: ItemLike) -> bool:
        return all(verdict.accepted for verdict in self.check([item], max_violations=0))

    def violations(self, item: ItemLike) -> list[FaultType | UnknownSymbol]:
        """Every reason to reject the item; none if it is accepted."""
        reasons: list[FaultType | UnknownSymbol] = []
        for verdict in self.check([item]):
            reasons += [*map(UnknownSymbol, verdict.unknown), *verdict.violations]
        return reasons

    def score(self, item: ItemLike) -> float | None:
        """0 at best. None if the model grades no items, or this one has an unknown symbol."""
        return only_sentence(list(self.check([item], max_violations=0))).score

    def check(
        self, items: Iterable[ItemLike], max_violations: int | None = None
    ) -> Iterator[Verdict[FaultType]]:
        """A verdict for each item, in order. For many items, far faster than `accepts`."""
        for verdicts in self.check_batches(items, max_violations):
            yield from verdicts

    def check_batches(
        self, items: Iterable[ItemLike], max_violations: int | None = None
    ) -> Iterator[Verdicts[FaultType]]:
        """The same verdicts, a batch at a time."""
        if isinstance(items, str | PathLike) or is_one_item(items):
            raise InputError(
                "check takes a list of items, or files as `subreg.read(name)`. "
                "For one item, use accepts."
            )
        require_not_a_frame(items := as_many(items))
        sample = items if isinstance(items, Sample) else ValueSample(items, Reading(), self.kind)
        sample, done = sample.knowing(self.known), 0
        mark = sample.reading.within if self.kind == "words" else None
        for batch in sample.batches(self.kind):
            if mark and mark in batch.symbols:
                yield self._judge_stretches(batch, mark, max_violations)
            else:
                yield self._judge(batch, max_violations)
            done += len(batch.items)
            progress.info("%s checked", counted(done, self.kind[:-1]))

    def faults(self, item: Item) -> Iterable[str]:
        """Each reason to reject an item whose symbols are all in the alphabet."""
        raise self.lacks("judge items", "faults")

    def grade(self, item: Item) -> float | None:
        """The score of an item whose symbols are all in the alphabet."""
        return None

    def _faults(
        self, batch: Batch, coded: Coded, max_violations: int | None
    ) -> tuple[Mapping[int, Sequence[Any]], set[int]]:
        """The faults of each item by its place in the batch, and the items that have more.

        In `coded` the alphabet counts from 1, and the next number is any other symbol.
        """
        faults, most = {}, None if max_violations is None else max_violations + 1
        for number, item in self._over_the_alphabet(batch):
            faults[number] = [StatedFault(item, str(f)) for f in islice(self.faults(item), most)]
        with_more = {number for number, found in faults.items() if len(found) == most}
        return {number: found[:max_violations] for number, found in faults.items()}, with_more

    def _grades(self, batch: Batch, coded: Coded) -> Mapping[int, float | None]:
        if type(self).grade is Model.grade:
            return {}
        return {number: self.grade(item) for number, item in self._over_the_alphabet(batch)}

    def _over_the_alphabet(self, batch: Batch) -> Iterator[tuple[int, Item]]:
        for number, item in enumerate(batch.items):
            if self.known.symbols.issuperset(item.symbols):
                yield number, item._replace(symbols=tuple(item.symbols))

    def _codes_for(self, batch: Batch) -> Mapping[str, int]:
        """Of the symbols that it can judge, from 1."""
        return self._codes

    def _judge(self, batch: Batch, max_violations: int | None) -> Verdicts[FaultType]:
        codes = self._codes_for(batch)
        coded = batch.coded(codes, other := len(codes) + 1)
        with_unknown = set(
            coded.ends.searchsorted(np.flatnonzero(coded.codes == other), "right").tolist()
        )
        faults, with_more = self._faults(batch, coded, max_violations)
        scores = self._grades(batch, coded)
        notable = {}
        for number in sorted(with_unknown.union(faults, with_more, scores)):
            item, found, unknown = batch.items[number], faults.get(number, ()), tuple[str, ...]()
            if number in with_unknown:
                unknown = tuple(s for s in dict.fromkeys(item.symbols) if s not in codes)
            score = None if unknown else scores.get(number)
            notable[number] = Verdict(item, tuple(found), unknown, number in with_more, score)
        return Verdicts(batch, notable)

    def _judge_stretches(
        self, batch: Batch, mark: str, max_violations: int | None
    ) -> Verdicts[FaultType]:
        parts, owners = all_stretches(batch.items, mark)
        judged = zip(owners, self._judge(Batch(parts, "words"), max_violations), strict=True)
        notable = {
            number: joined_verdict(batch.items[number], mark, [v for _, v in group], max_violations)
            for number, group in groupby(judged, itemgetter(0))
        }
        return Verdicts(batch, {n: v for n, v in notable.items() if v != Verdict(v.item)})

    def table(self) -> Table:
        """The model's contents, for `show`, pages, notebooks and data frames."""
        return Table(repr(self)[1:-1], ["Symbol"], [[symbol] for symbol in self.alphabet])

    def display(self, bounds: Bounds) -> Display:
        return Display(self.table(), bounds)

    def summary(self) -> Iterable[str]:
        """What `learn` says of the model, after what it says of the sample."""
        return ()

    def next_steps(self) -> Iterable[str]:
        """Sentences on what its learner cannot see, and the option that can."""
        return ()

    def summary_fields(self) -> Fields:
        return {}

    def knows(self, symbol: str) -> bool:
        return symbol in self._codes

    def fields(self) -> Fields:
        """What saving keeps beside the alphabet, in JSON's types. `from_fields` gets it back."""
        raise self.lacks("be saved", "fields")

    @classmethod
    def from_fields(cls, alphabet: tuple[str, ...], fields: Fields) -> Self:
        return cls(alphabet, **fields)

    def saved(self) -> tuple[Fields, Fields | None]:
        """The fields of its file, and those of its examples file if it has training items."""
        try:
            return {"fields": json.loads(json.dumps(self.fields(), allow_nan=False))}, None
        except MissingAbility:
            raise
        except (TypeError, ValueError) as error:
            raise InputError(f"{type(self).__name__}.fields must fit JSON: {error}.") from None

    @classmethod
    def restored(cls, saved: Saved) -> "Model[Any]":
        return cls.from_fields(saved.alphabet, saved.fields["fields"])

    def lacks(self, ability: str, method: str) -> MissingAbility:
        return MissingAbility(
            f"this model cannot {ability}: {type(self).__name__} has no method `{method}`."
        )
