"""Automata as models: they judge words, and say where a word leaves them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from subreg.automata.acceptor import Acceptor, common_alphabet
from subreg.automata.building import Arc, build_acceptor
from subreg.automata.following import exits
from subreg.automata.words import Words
from subreg.core.batches import Batch, Codes
from subreg.core.items import Item
from subreg.core.model import Model, Training
from subreg.core.reading import Reading
from subreg.core.symbols import counted


@dataclass(frozen=True)
class Exit:
    """Where a word leaves a machine."""

    item: Item
    # The position of the symbol that has no arc; the word's length if it ends too soon.
    at: int
    # The symbols that could have come there, and whether the word could have ended there.
    expected: tuple[str, ...]
    may_end: bool


class Automaton(Model[Exit]):
    """A finite acceptor over symbols of any length.

    It has several `parts`, all of which must accept, if their product would be too large.

    >>> machine = Automaton.from_arcs([(0, "ts", 1), (1, "a", 0)], starts=[0], finals=[0])
    >>> machine.accepts("ts a ts a"), machine.violations("ts ts")[0].expected
    (True, ('a',))
    """

    def __init__(
        self,
        parts: Sequence[Acceptor],
        reading: Reading | None = None,
        training: Training | None = None,
    ) -> None:
        """`parts` must be trimmed."""
        alphabet = common_alphabet(parts)
        super().__init__("words", alphabet, reading or Reading())
        self._parts = tuple(part.over(alphabet) for part in parts)
        self._training = training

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
    def training(self) -> Training | None:
        return self._training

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

    def _faults(
        self, batch: Batch, codes: Codes, max_violations: int | None
    ) -> tuple[dict[int, list[Exit]], set[int]]:
        words = Words(self.alphabet, codes - np.int16(1), np.concatenate([[0], batch.ends]))
        earliest: dict[int, tuple[int, list[bool]]] = {}
        for part in self.parts:
            expected = np.zeros((len(words), len(self.alphabet) + 1), np.bool_)
            positions = exits(part, words, expected)
            for number in np.flatnonzero(positions >= 0).tolist():
                at, allowed = int(positions[number]), expected[number].tolist()
                other_at, other_allowed = earliest.setdefault(number, (at, allowed))
                if at == other_at and allowed is not other_allowed:
                    allowed = [a and b for a, b in zip(allowed, other_allowed, strict=True)]
                if at <= other_at:
                    earliest[number] = (at, allowed)
        if max_violations == 0:
            return {}, set(earliest)
        return {
            n: [Exit(batch.items[n], at, tuple(compress(self.alphabet, allowed)), allowed[-1])]
            for n, (at, allowed) in earliest.items()
        }, set()
