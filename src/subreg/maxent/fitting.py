"""The one objective: the log probability of the words, less Gaussian penalties on all numbers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from subreg.constraints.features import FeatureTable
from subreg.core.log import notes, progress
from subreg.matching.steps import Array, Steps
from subreg.matching.stepwise import Term
from subreg.maxent.states import Odds, States

# Standard deviations before any data: of a constraint's weight, a pair's log odds and a triple's.
WEIGHT_SPREAD = 4.0
PAIR_SPREAD = 2.0
TRIPLE_SPREAD = 0.5
# Two symbols that differ in as many feature values as most do are e⁻² alike.
LIKENESS_DECAY = 2.0
# What each symbol has of its own, even if another has just the same features.
OWN_SHARE = 0.1
# A fit stops after so many iterations, or when a step gains less than this share of the objective.
_USUAL, _CAREFUL = (400, 1e-9), (4_000, 1e-11)
# With very large counts the optimiser can stall, and then gets further by starting anew.
_CAREFUL_ROUNDS = 4
# The slope that may be left, in standard errors: if the optimiser reports success, and if not.
NEAR_OPTIMUM, _NEGLIGIBLE_SLOPE = 1.0, 0.05
LARGEST_NUMBER = 60


class LocalPart(NamedTuple):
    """The log odds of each next symbol, from the last k - 1 symbols alone."""

    # For each of those symbols, a table by it and the next symbol. For k=1, one row.
    tables: Array
    # For k=3: the triples that were seen, as sorted numbers, and what each adds.
    triples: Array
    extras: Array

    def by_context(self, contexts: Array) -> Array:
        size = self.tables.shape[-1]
        if not contexts.shape[1]:
            return np.array(self.tables[0])
        odds: Array = self.tables[np.arange(len(self.tables)), contexts].sum(axis=1)
        if len(self.triples):
            pairs = contexts @ [size, 1]
            rows = np.minimum(pairs.searchsorted(self.triples // size), len(pairs) - 1)
            found = pairs[rows] == self.triples // size
            odds[rows[found], self.triples[found] % size] += self.extras[found]
        return odds


def note_unconverged() -> None:
    notes.warning(
        "The fit did not converge, so weights and scores are only approximate. Very large counts "
        "can cause this: scale them down, or count each word once."
    )


def value_table(features: FeatureTable, alphabet: Sequence[str]) -> Array:
    """By feature value and code."""
    rows = [[False, *(s in having for s in alphabet)] for having in features.values.values()]
    return np.array(rows, np.bool_).reshape(-1, len(alphabet) + 1)


def likeness(values: Array) -> Array:
    """How alike any two codes are, by their `value_table`."""
    shared = values.T.astype(float) @ values
    distances = shared.diagonal()[:, None] + shared.diagonal() - 2 * shared
    alike = np.eye(len(shared))
    if distances[1:, 1:].any():
        alike[1:, 1:] = np.exp(-LIKENESS_DECAY * distances[1:, 1:] / distances[1:, 1:].mean())
    # The 1 gives each row and each column an effect of its own.
    return 1 + alike + OWN_SHARE * np.eye(len(shared))


class Fit:
    """A local part and weighted terms, on some steps. Adding a term keeps what was fitted.

    Before any data, two cells of a table vary together by the product of their rows' and their
    columns' `likeness`, times `PAIR_SPREAD` squared.
    """

    def __init__(self, steps: Steps, k: int, likeness: Array) -> None:
        self.states, size = States(steps, k), steps.size
        contexts = self.states.contexts
        cells = self.states.step_contexts * size + steps.symbols
        self._seen = np.bincount(cells, steps.counts, len(contexts) * size).reshape(-1, size)
        self._columns = np.linalg.inv(likeness)
        self._rows = self._columns if k > 1 else np.ones((1, 1))
        self._owners = contexts.T if k > 1 else np.zeros((1, 1), np.int64)
        self._cells = np.flatnonzero(self._seen * (k > 2))
        triples = (
            contexts[self._cells // size] @ [size, 1] * size if k > 2 else 0
        ) + self._cells % size
        tables = np.zeros((len(self._owners), len(self._rows), size))
        frequencies = np.log(self._seen.sum(axis=0) + 1)
        tables[-1] = frequencies - frequencies.mean()
        self.local = LocalPart(tables, triples, np.zeros(len(triples)))
        self.weights = np.zeros(0)

    def odds(self, weights: Array | None = None) -> Odds:
        """Under its own weights, unless others are given."""
        local = self.local.by_context(self.states.contexts)
        return self.states.odds(local, self.weights if weights is None else weights)

    def add(self, term: Term) -> tuple[float, float]:
        """Its observed count, and its expected count without it."""
        self.states.add(term)
        self.weights = np.append(self.weights, 0.0)
        observed, expected = self.states.observed[-1], self.states.expected(self.odds())[-1]
        self.weights[-1] = np.log((expected + 1) / (observed + 1))
        whole = float(observed).is_integer()
        return int(observed) if whole else round(observed, 6), round(float(expected), 3)

    def refit(self) -> bool:
        """Fit to the optimum, and return whether it was reached."""
        for iterations, tolerance in [_USUAL, *[_CAREFUL] * _CAREFUL_ROUNDS]:
            result = self.improve(iterations, tolerance)
            if abs(result.jac).max() < (NEAR_OPTIMUM if result.success else _NEGLIGIBLE_SLOPE):
                return True
            progress.info("the fit needs more iterations")
        return False

    def improve(self, iterations: int, tolerance: float = _USUAL[1]) -> Any:
        """SciPy's result. The objective is convex. Each number is scaled by its standard error."""
        from scipy.optimize import minimize

        seen = self._gathered(self._seen, -self.states.observed)
        penalty = np.outer(self._rows.diagonal(), self._columns.diagonal()) / PAIR_SPREAD**2
        stiffness = np.broadcast_to(penalty, self.local.tables.shape)
        scale = (abs(seen) + self._packed(stiffness, TRIPLE_SPREAD**-2, 1.0)) ** -0.5

        def loss(scaled: Array) -> tuple[float, Array]:
            numbers = self._take(scaled * scale)
            odds, (tables, _, extras) = self.odds(), self.local
            pull = self._packed(
                self._rows @ tables @ self._columns / PAIR_SPREAD**2,
                extras / TRIPLE_SPREAD**2,
                self.weights / WEIGHT_SPREAD**2,
            )
            value = self.states.grouped[3] @ np.log(odds.totals) + numbers @ (pull / 2 - seen)
            expected = self._gathered(odds.by_context, -self.states.expected(odds))
            return value, (expected - seen + pull) * scale

        start = self._packed(self.local.tables, self.local.extras, self.weights) / scale
        options = {"maxiter": iterations, "ftol": tolerance}
        result = minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
        self._take(result.x * scale)
        return result

    def _gathered(self, by_context: Array, by_term: Array) -> Array:
        """Counts by the number of the model that they bear on."""
        tables, size = np.zeros_like(self.local.tables), by_context.shape[1]
        for table, owners in zip(tables, self._owners, strict=True):
            cells = owners[:, None] * size + np.arange(size)
            table.flat = np.bincount(cells.ravel(), by_context.ravel(), table.size)
        return self._packed(tables, by_context.flat[self._cells], by_term)

    def _packed(self, tables: Array, extras: Array | float, weights: Array | float) -> Array:
        parts = (
            np.broadcast_to(extras, len(self._cells)),
            np.broadcast_to(weights, len(self.weights)),
        )
        return np.concatenate([tables.ravel(), *parts])

    def _take(self, numbers: Array) -> Array:
        shape, size = self.local.tables.shape, self.local.tables.size
        # A line search may try a step that would overflow.
        tables, extras, self.weights = np.split(
            numbers := numbers.clip(-LARGEST_NUMBER, LARGEST_NUMBER),
            [size, size + len(self._cells)],
        )
        self.local = self.local._replace(tables=tables.reshape(shape), extras=extras)
        return numbers
