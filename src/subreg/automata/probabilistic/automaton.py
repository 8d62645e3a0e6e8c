"""Probabilistic automata as models."""

import math
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subreg.automata.acceptor import Acceptor
from subreg.automata.automaton import Automaton
from subreg.automata.probabilistic.distributions import (
    TOLERANCE,
    WeightedArc,
    build_distribution,
    distribution_of,
    log_probabilities,
    probabilities_of,
)
from subreg.core.batches import Batch
from subreg.core.coded import Coded
from subreg.core.errors import InputError
from subreg.core.model import Fields, Saved, Training
from subreg.core.saved_fields import numbers, require

# A score is always a number. A word with no chance has this for each symbol and for its end.
IMPOSSIBLE_STEP = math.log(sys.float_info.min)


class Smoothing(NamedTuple):
    """What a learned deterministic machine keeps for the steps that its sample never took."""

    # For each state, the chance of a symbol, or an end, that it lacks.
    spare: NDArray[np.float64]
    # For each symbol and then the end, the weight by which it shares in that.
    usual: NDArray[np.float64]
    # For each symbol, the state that it then leads to.
    landings: NDArray[np.int64]


class ProbabilisticAutomaton(Automaton):
    """An automaton whose arcs and endings have probabilities.

    A word's score is the natural log of its probability. A word that leaves the machine is
    rejected, though a learned machine keeps a little probability for it.

    >>> coin = ProbabilisticAutomaton.from_probabilities([(0, "a", 0, 0.5)], {0: 1}, {0: 0.5})
    >>> round(math.exp(coin.score("aa")), 3)
    0.125
    """

    saved_as = "probabilistic-automaton"
    probabilistic = True

    def __init__(
        self,
        machine: Acceptor,
        smoothing: Smoothing | None = None,
        training: Training | None = None,
    ) -> None:
        super().__init__([machine], None, training)
        self._smoothing = smoothing

    @classmethod
    def from_probabilities(
        cls,
        arcs: Iterable[WeightedArc],
        starts: Mapping[Hashable, float],
        finals: Mapping[Hashable, float],
    ) -> "ProbabilisticAutomaton":
        """An arc is (source, symbol, target, probability). Those of the starts add up to 1, and
        so do those of each state's arcs and its ending."""
        return cls(build_distribution(arcs, starts, finals))

    @classmethod
    def from_arcs(cls, *arguments: Any, **keywords: Any) -> Automaton:
        raise InputError("these arcs have no probabilities. Use from_probabilities, or Automaton.")

    def __repr__(self) -> str:
        return "<probabilistic " + super().__repr__()[1:]

    @cached_property
    def distribution(self) -> Acceptor:
        (machine,), smoothing = self.parts, self._smoothing
        if smoothing is None:
            return machine
        entering, moving, stopping = probabilities_of(machine)
        targets = machine.table()
        seen = np.zeros((machine.state_count, len(self.alphabet) + 1))
        seen[machine.sources, machine.symbols], seen[:, -1] = moving, stopping
        lacking = (seen == 0) * smoothing.usual
        lacking /= np.maximum(lacking.sum(axis=1, keepdims=True), sys.float_info.min)
        probabilities = seen * (1 - smoothing.spare[:, None]) + lacking * smoothing.spare[:, None]
        targets = np.where(targets < 0, smoothing.landings, targets)
        arcs = np.column_stack([*np.indices(targets.shape).reshape(2, -1), targets.ravel()])
        starts = np.bincount(machine.starts, entering, machine.state_count)
        return distribution_of(
            self.alphabet, starts, probabilities[:, -1], arcs, probabilities[:, :-1].ravel()
        )

    def summary(self) -> Iterator[str]:
        yield from super().summary()
        yield "`subreg check` scores a word by the natural log of its probability."

    def saved(self) -> tuple[Fields, None]:
        fields = super().saved()[0] | {"chances": probabilities_of(self.parts[0])._asdict()}
        return fields | ({"smoothing": self._smoothing._asdict()} if self._smoothing else {}), None

    @classmethod
    def restored(cls, saved: Saved) -> "ProbabilisticAutomaton":
        (machine,), fields = Automaton.restored(saved).parts, saved.fields
        # The probabilities go by the order of the arcs, which opening must not have changed.
        require(Automaton([machine]).saved()[0]["parts"] == fields["parts"], "parts")
        states, sizes = machine.state_count, (len(machine.starts), len(machine.targets))
        entering, moving, stopping = (
            _shares(fields["chances"], name, size)
            for name, size in zip(("starts", "arcs", "stops"), (*sizes, states), strict=True)
        )
        totals = np.append(stopping + np.bincount(machine.sources, moving, states), entering.sum())
        possible = entering.all() and moving.all() and np.array_equal(stopping > 0, machine.final)
        require(possible and np.allclose(totals, 1, atol=TOLERANCE), "chances")
        machine = machine.with_probabilities(entering, moving, stopping)
        if "smoothing" not in fields:
            return cls(machine)
        smoothing, symbols = fields["smoothing"], len(saved.alphabet)
        spare, usual = _shares(smoothing, "spare", states), _shares(smoothing, "usual", symbols + 1)
        require(machine.deterministic and spare.max() < 1 and usual.all(), "smoothing")
        return cls(
            machine, Smoothing(spare, usual, numbers(smoothing, "landings", 0, states - 1, symbols))
        )

    def _grades(self, batch: Batch, coded: Coded) -> dict[int, float]:
        scores = log_probabilities(self.distribution, Coded((), coded.codes - 1, coded.bounds))
        floor = IMPOSSIBLE_STEP * (np.diff(coded.bounds) + 1)
        return dict(enumerate(np.maximum(scores, floor).tolist()))


def as_automaton(machine: Acceptor) -> Automaton:
    return ProbabilisticAutomaton(machine) if machine.probabilities else Automaton([machine])


def _shares(saved: dict[str, Any], field: str, length: int) -> NDArray[np.float64]:
    found = np.array(saved[field], np.float64)
    require(found.shape == (length,) and ((found >= 0) & (found <= 1)).all(), field)
    return found
