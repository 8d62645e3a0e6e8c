"""The one objective: the log probability of the words, less Gaussian penalties on all numbers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from subreg.constraints.features import FeatureTable
from subreg.core.log import notes, progress
from subreg.matching.steps import Array, Steps
from subreg.matching.stepwise import Term
from subreg.maxent.local_part import LocalPart
from subreg.maxent.priors import TablePrior
from subreg.maxent.shapes import SHAPES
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
NEAR_OPTIMUM, _NEGLIGIBLE_SLOPE = 1.0, 0.1
LARGEST_NUMBER = 60
_SCALING_ROUNDS = 2


def note_unconverged() -> None:
    notes.warning(
        "The fit did not converge, so weights and scores are only approximate. Very large counts "
        "can cause this: scale them down, or count each word once."
    )


def value_table(features: FeatureTable, alphabet: Sequence[str]) -> Array:
    """By feature value and code."""
    codes = {symbol: code for code, symbol in enumerate(alphabet, 1)}
    table = np.zeros((len(features.values), len(alphabet) + 1), np.bool_)
    for row, having in zip(table, features.values.values(), strict=True):
        row[list(map(codes.__getitem__, having & codes.keys()))] = True
    return table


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
    columns' `likeness`, times `PAIR_SPREAD` squared. Shapes are not alike.
    """

    def __init__(self, steps: Steps, k: int, likeness: Array, sides: Array | None = None) -> None:
        # Only learning needs it, and its import would slow every use of a saved model.
        from scipy.linalg import block_diag

        self.states, size = States(steps, k, sides), steps.size
        contexts = self.states.contexts
        cells = self.states.step_contexts * size + steps.symbols
        self._seen = np.bincount(cells, steps.counts, len(contexts) * size).reshape(-1, size)
        columns = np.linalg.inv(likeness)
        rows = columns if k > 1 else np.ones((1, 1))
        tables = np.zeros((max(k - 1, 1), len(rows), size))
        frequencies = np.log(self._seen.sum(axis=0) + 1)
        tables[-1] = frequencies - frequencies.mean()
        by_shape = np.zeros((0 if sides is None else SHAPES, size))
        # The rows of all the tables stand one under another, and each context has one of each.
        owners = contexts[:, 1 - k :].T if k > 1 else np.zeros((1, 1), np.int64)
        parts = [_summing(each, len(rows)) for each in owners]
        if sides is not None:
            parts.append(_summing(contexts[:, 0], SHAPES))
        all_rows = block_diag(*[rows] * len(tables), np.eye(len(by_shape)))
        self._prior = TablePrior(all_rows / PAIR_SPREAD**2, columns, vstack(parts))
        triples, self._cells = np.zeros((2, 0), np.int64)
        self._table_cells = tables.size + by_shape.size
        if contexts.shape[1] > 1:
            pairs, which = np.unique(contexts[:, -2:] @ [size, 1], return_inverse=True)
            parts.append(_summing(which, len(pairs)))
            self._cells = np.flatnonzero(parts[-1] @ self._seen)
            triples = pairs[self._cells // size] * size + self._cells % size
        self._by_row = vstack(parts, format="csr")
        self.local = LocalPart(tables, triples, np.zeros(len(triples)), by_shape, sides)
        self.weights = np.zeros(0)

    def odds(self, weights: Array | None = None) -> Odds:
        """Under its own weights, unless others are given."""
        local = self.local.by_context(self.states.contexts)
        return self.states.odds(local, self.weights if weights is None else weights)

    def add(self, term: Term) -> tuple[float, float, tuple[Array, Array]]:
        """Its observed count, its expected count without it, and both of those by step."""
        self.states.add(term)
        self.weights = np.append(self.weights, 0.0)
        by_step = self.states.chances(self.odds())
        observed, expected = self.states.observed[-1], self.states.steps.counts @ by_step[1]
        self.weights[-1] = np.log((expected + 1) / (observed + 1))
        whole = float(observed).is_integer()
        return int(observed) if whole else round(observed, 6), round(float(expected), 3), by_step

    def rescale(self) -> None:
        """A rough fit, by iterative scaling of the last weight and of the symbols' frequencies."""
        seen, observed = self._seen.sum(axis=0), self.states.observed[-1]
        for _ in range(_SCALING_ROUNDS):
            odds = self.odds()
            self.weights[-1] += np.log((self.states.expected(odds)[-1] + 1) / (observed + 1))
            self.local.tables[-1] += np.log((seen + 1) / (odds.by_context.sum(axis=0) + 1))

    def refit(self, for_counts: bool = False) -> bool:
        """Fit to the optimum, and return whether it was reached.

        A fit that is only `for_counts` may stop while the odds of unseen pairs are still off.
        """
        for iterations, tolerance in [_USUAL, *[_CAREFUL] * _CAREFUL_ROUNDS]:
            result = self.improve(iterations, tolerance, _NEGLIGIBLE_SLOPE if for_counts else 0)
            if abs(result.jac).max() < (NEAR_OPTIMUM if result.success else _NEGLIGIBLE_SLOPE):
                return True
            progress.info("the fit needs more iterations")
        return False

    def improve(self, iterations: int, tolerance: float = _USUAL[1], slope: float = 0) -> Any:
        """SciPy's result. The objective is convex. Each number is scaled by its standard error."""
        from scipy.optimize import minimize

        seen = self._gathered(self._seen, -self.states.observed)
        stiffness = _packed(
            self._prior.stiffness,
            np.full(len(self._cells), TRIPLE_SPREAD**-2),
            np.ones(len(self.weights)),
        )
        scale = (abs(seen) + stiffness) ** -0.5

        def loss(scaled: Array) -> tuple[float, Array]:
            numbers = self._take(scaled * scale)
            odds = self.odds()
            pull = _packed(
                self._prior.pull(self._tables()),
                self.local.extras / TRIPLE_SPREAD**2,
                self.weights / WEIGHT_SPREAD**2,
            )
            value = self.states.grouped[3] @ np.log(odds.totals) + numbers @ (pull / 2 - seen)
            expected = self._gathered(odds.by_context, -self.states.expected(odds))
            return value, (expected - seen + pull) * scale

        start = _packed(self._tables(), self.local.extras, self.weights)
        options = {"maxiter": iterations, "ftol": tolerance, "gtol": slope}
        result = minimize(loss, start / scale, jac=True, method="L-BFGS-B", options=options)
        self._take(result.x * scale)
        self._take(_packed(self._prior.settled(self._tables()), self.local.extras, self.weights))
        return result

    def _tables(self) -> Array:
        return np.vstack([*self.local.tables, self.local.by_shape])

    def _gathered(self, by_context: Array, by_term: Array) -> Array:
        """Counts by the number of the model that they bear on."""
        in_tables, by_pair = np.split((self._by_row @ by_context).ravel(), [self._table_cells])
        return _packed(in_tables, by_pair[self._cells], by_term)

    def _take(self, numbers: Array) -> Array:
        local = self.local
        ends = np.cumsum([local.tables.size, local.by_shape.size, len(local.extras)])
        # A line search may try a step that would overflow.
        numbers = numbers.clip(-LARGEST_NUMBER, LARGEST_NUMBER)
        tables, by_shape, extras, self.weights = np.split(numbers, ends)
        self.local = local._replace(
            tables=tables.reshape(local.tables.shape),
            by_shape=by_shape.reshape(local.by_shape.shape),
            extras=extras,
        )
        return numbers


def _summing(owners: Array, count: int) -> Any:
    """The matrix that adds each row to the row of its owner."""
    cells = np.ones(len(owners)), (owners, np.arange(len(owners)))
    return csr_array(cells, shape=(count, len(owners)))


def _packed(*parts: Array) -> Array:
    return np.concatenate([part.ravel() for part in parts])
