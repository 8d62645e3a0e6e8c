"""Automata as models: they judge words, and say where a word leaves them."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from typing import Any, Self

import numpy as np

from subreg.automata.acceptor import Acceptor, common_alphabet
from subreg.automata.building import Arc, build_acceptor
from subreg.automata.determinisation import determinised
from subreg.automata.display import MachineDisplay, extent, state_lines
from subreg.automata.membership import exits, expectations
from subreg.automata.transduction import Transducer, input_of
from subreg.core.batches import Batch
from subreg.core.coded import CODE, Coded
from subreg.core.displays import Bounds
from subreg.core.errors import InputError
from subreg.core.items import Item
from subreg.core.limits import DEFAULT_MAX_STATES
from subreg.core.model import Fields, Model, Saved, Training
from subreg.core.reading import Reading
from subreg.core.saved_fields import numbers, require
from subreg.core.symbols import counted, quoted, shortened, spaced
from subreg.core.text.item_text import marked_text
from subreg.core.verdicts import Fault

_MAX_EXPECTED, _MAX_ARCS, _MAX_PARTS = 200, 40, 8


@dataclass(frozen=True)
class Exit(Fault):
    """Where a word leaves a machine."""

    item: Item
    # The position of the symbol that has no arc; the word's length if it ends too soon.
    at: int
    # The symbols that could have come there, and whether the word could have ended there.
    expected: tuple[str, ...]
    may_end: bool

    @property
    def places(self) -> tuple[int]:
        return (self.at,)

    def in_word(self, word: Item, span: range, mark: str) -> Self:
        return replace(self, item=word, at=span.start + self.at)

    def brief(self) -> str:
        where = "the end" if self.at == len(self.item.symbols) else f"symbol {self.at + 1}"
        return f"at {where}, expected: {self._expected_text()}"

    def lines(self) -> Iterator[str]:
        if self.at == len(self.item.symbols):
            yield "ends too soon"
        else:
            yield f"leaves the machine at symbol {self.at + 1}: {marked_text(self.item, self.at)}"
        yield f"  expected: {self._expected_text()}"

    def as_json(self) -> dict[str, Any]:
        symbol = next(iter(self.item.symbols[self.at : self.at + 1]), None)
        return {"at": self.at, "symbol": symbol, "expected": self.expected, "may_end": self.may_end}

    def _expected_text(self) -> str:
        options = list(map(quoted, self.expected[:_MAX_EXPECTED]))
        if more := len(self.expected) - len(options):
            options.append(f"and {more:,} more symbols")
        if self.may_end:
            options.append("the end of the word")
        return ", ".join(options) or "nothing that all of the machine allows"


class Automaton(Model[Exit]):
    """A finite acceptor over symbols of any length.

    It has several `parts`, all of which must accept, if their product would be too large.

    >>> machine = Automaton.from_arcs([(0, "ts", 1), (1, "a", 0)], starts=[0], finals=[0])
    >>> machine.accepts("ts a ts a"), machine.violations("ts ts")[0].expected
    (True, ('a',))
    """

    saved_as = "automaton"

    def __init__(
        self,
        parts: Sequence[Acceptor],
        reading: Reading | None = None,
        training: Training | None = None,
    ) -> None:
        """`parts` must be trimmed."""
        alphabet = common_alphabet(parts)
        super().__init__(alphabet, "words", reading, training)
        self._parts = tuple(part.over(alphabet) for part in parts)

    @classmethod
    def from_arcs(
        cls, arcs: Iterable[Arc], starts: Iterable[Hashable], finals: Iterable[Hashable]
    ) -> "Automaton":
        """An arc is (source, symbol, target); None is the empty symbol. Dead states are trimmed."""
        return cls([build_acceptor(arcs, starts, finals)])

    @property
    def parts(self) -> tuple[Acceptor, ...]:
        return self._parts

    @property
    def state_count(self) -> int:
        return sum(part.state_count for part in self.parts)

    @property
    def arc_count(self) -> int:
        return sum(len(part.targets) for part in self.parts)

    def __repr__(self) -> str:
        return (
            f"<automaton: {counted(self.state_count, 'state')}, {counted(self.arc_count, 'arc')}>"
        )

    @cached_property
    def _followed(self) -> list[Acceptor]:
        """With one start each, since every word would have to try them all."""
        return [part.with_one_start() if len(part.starts) > 1 else part for part in self.parts]

    def automaton(self, max_states: int = DEFAULT_MAX_STATES) -> "Automaton":
        return self

    def apply(self, inputs: str | Sequence[str]) -> list[tuple[str, ...]]:
        """As a transducer: the accepted words that have these inputs, such as "w0 w1 w0".

        A symbol's input is what stands before its last dot, or after its stress mark.
        """
        names = inputs.split() if isinstance(inputs, str) else list(inputs)
        for name in sorted(set(names) - set(self.inputs)):
            raise InputError(
                f"the machine has no input `{shortened(name)}`. Write these, with spaces between: "
                f"{shortened(spaced(self.inputs))}."
            )
        return self._transducer.apply(names)

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(sorted(set(map(input_of, self.alphabet))))

    @cached_property
    def _transducer(self) -> Transducer:
        return Transducer(determinised(self.parts, DEFAULT_MAX_STATES))

    def display(self, bounds: Bounds) -> MachineDisplay:
        return MachineDisplay(self.parts, bounds)

    def summary(self) -> Iterator[str]:
        yield ""
        if len(self.parts) > 1:
            yield "The model is two machines that must both accept, since their product is large."
        for part in self.parts:
            yield f"The machine has {extent(part)}."
            if len(part.targets) <= _MAX_ARCS:
                yield from state_lines(part, None)

    def summary_fields(self) -> Fields:
        return {"states": self.state_count, "arcs": self.arc_count}

    def saved(self) -> tuple[Fields, None]:
        parts = [
            {
                "states": part.state_count,
                "starts": part.starts.tolist(),
                "finals": part.finals(),
                "sources": part.sources.tolist(),
                "symbols": (part.symbols + 1).tolist(),
                "targets": part.targets.tolist(),
            }
            for part in self.parts
        ]
        return {"parts": parts}, None

    @classmethod
    def restored(cls, saved: Saved) -> "Automaton":
        require(0 < len(saved.fields["parts"]) <= _MAX_PARTS, "parts")
        return cls([_part(part, saved.alphabet) for part in saved.fields["parts"]])

    def _faults(
        self, batch: Batch, coded: Coded, max_violations: int | None
    ) -> tuple[dict[int, list[Exit]], set[int]]:
        words = Coded(self.alphabet, coded.codes - 1, coded.bounds)
        if max_violations == 0:
            rejected = np.any([exits(part, words) >= 0 for part in self._followed], axis=0)
            return {}, set(np.flatnonzero(rejected).tolist())

        # Many words leave at the same states, and share one answer.
        @cache
        def allowed(*by_part: bytes) -> tuple[tuple[str, ...], bool]:
            codes = reduce(np.intersect1d, (np.frombuffer(part, CODE) for part in by_part))
            places = np.sort(codes).tolist()
            may_end = places[-1:] == [len(self.alphabet)]
            return tuple(map(self.alphabet.__getitem__, places[: len(places) - may_end])), may_end

        earliest: dict[int, tuple[int, list[bytes]]] = {}
        kept: dict[bytes, bytes] = {}
        for part in self._followed:
            for number, at, expected in expectations(part, words):
                if number not in earliest or at < earliest[number][0]:
                    earliest[number] = at, []
                if at == earliest[number][0]:
                    earliest[number][1].append(kept.setdefault(expected, expected))
        return {
            number: [Exit(batch.items[number], at, *allowed(*by_part))]
            for number, (at, by_part) in earliest.items()
        }, set()


def _part(saved: dict[str, Any], alphabet: tuple[str, ...]) -> Acceptor:
    states, arcs = saved["states"], len(saved["sources"])
    # Each state of a trimmed machine is a start or a target.
    require(type(states) is int and 0 <= states <= arcs + len(saved["starts"]), "states")
    starts, finals = (numbers(saved, name, 0, states - 1) for name in ("starts", "finals"))
    sources, targets = (
        numbers(saved, name, 0, states - 1, arcs) for name in ("sources", "targets")
    )
    symbols = numbers(saved, "symbols", 1, len(alphabet), arcs) - 1
    final = np.zeros(states, np.bool_)
    final[finals] = True
    return Acceptor.of(alphabet, starts.tolist(), final, sources, symbols, targets).trimmed()
