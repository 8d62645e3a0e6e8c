"""Steps grouped by all that a grammar remembers of their past. A group is normalised once."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from subreg.matching.steps import Array, Steps, numbered
from subreg.matching.stepwise import Term
from subreg.maxent.shapes import shapes_of


class Odds(NamedTuple):
    """A state's probabilities are its row of `local` times its row of `distant`, over its total."""

    local: Array
    distant: Array
    totals: Array
    # Expected counts of each next symbol, by context and by pattern.
    by_context: Array
    by_pattern: Array


class States:
    """A state is a context, as the local part has them, and a pattern of terms that apply."""

    def __init__(self, steps: Steps, k: int, sides: Array | None = None) -> None:
        self.steps, self.k = steps, k
        self.step_contexts, self.contexts = steps.contexts(np.ones(steps.size, np.bool_), k - 1)
        if sides is not None:
            shapes, symbols = shapes_of(steps, sides), self.step_contexts
            self.step_contexts, firsts = numbered(shapes * len(self.contexts) + symbols)
            self.contexts = np.column_stack([shapes[firsts], self.contexts[symbols[firsts]]])
        self.step_patterns = np.zeros(len(steps.before), np.int64)
        # The rows of all terms, the term of each row, and each pattern's row of each term.
        self._rows, self._owners = np.zeros((0, steps.size)), np.zeros(0, np.int64)
        self._patterns = np.zeros((1, 0), np.int64)
        self.observed = np.zeros(0)

    def within(self, step_contexts: Array) -> "States":
        """The same with other contexts, which are numbered from 0."""
        self.step_contexts = step_contexts
        self.contexts = np.zeros((step_contexts.max() + 1, 0), np.int64)
        return self

    def add(self, term: Term, exempt: Array | None = None) -> None:
        """It does not apply at the steps that are `exempt`."""
        rows, numbers = term.violating(self.steps)
        if exempt is not None:
            rows, numbers = (
                np.vstack([rows, rows[:1] & False]),
                np.where(exempt, len(rows), numbers),
            )
        self.observed = np.append(
            self.observed, self.steps.counts @ rows[numbers, self.steps.symbols]
        )
        patterns, firsts = numbered(self.step_patterns * len(rows) + numbers)
        earlier = self._patterns[self.step_patterns[firsts]]
        self._patterns = np.column_stack([earlier, len(self._rows) + numbers[firsts]])
        self._owners = np.append(self._owners, [len(self.observed) - 1] * len(rows))
        self.step_patterns, self._rows = patterns, np.vstack([self._rows, rows])
        for name in ("grouped", "_applying", "in_order"):
            vars(self).pop(name, None)

    @cached_property
    def grouped(self) -> tuple[Array, Array, Array, Array]:
        """Each step's state; and each state's context, pattern and count."""
        states, firsts = numbered(self.step_patterns * len(self.contexts) + self.step_contexts)
        counts = np.bincount(states, self.steps.counts)
        return states, self.step_contexts[firsts], self.step_patterns[firsts], counts

    @cached_property
    def in_order(self) -> tuple[tuple[Array, Array, Array], Array]:
        """The steps that count, by state, with their symbols and counts; and the states' bounds."""
        counted = np.flatnonzero(self.steps.counts).astype(np.int32)
        # NumPy sorts numbers of 16 bits in linear time.
        states = self.grouped[0][counted].astype(np.min_scalar_type(len(self.grouped[3])))
        order = counted[np.argsort(states, kind="stable")]
        bounds = np.append(0, np.bincount(states, minlength=len(self.grouped[3])).cumsum())
        return (order, self.steps.symbols[order], self.steps.counts[order]), bounds

    @cached_property
    def _applying(self) -> tuple[Any, Any]:
        """Which rows each pattern has, and the same by row."""
        patterns, terms = np.nonzero(self._rows.sum(axis=1)[self._patterns])
        cells = np.ones(len(terms)), (patterns, self._patterns[patterns, terms])
        applying = csr_array(cells, shape=(len(self._patterns), len(self._rows)))
        return applying, applying.T

    def penalties(self, weights: Array) -> Array:
        """By pattern and next symbol."""
        return np.asarray(self._applying[0] @ (weights[self._owners, None] * self._rows))

    def odds(self, local: Array, weights: Array) -> Odds:
        """`local` has the log odds of each next symbol, by context."""
        from subreg.matching.kernels.counts import normalise

        _, contexts, patterns, counts = self.grouped
        # In place, since new tables of this size cost more than the arithmetic.
        near, far = np.exp(local), self.penalties(-weights)
        np.exp(far, out=far)
        totals, by_context, by_pattern = np.empty(len(counts)), *map(np.zeros_like, (near, far))
        normalise(contexts, patterns, counts, near, far, totals, by_context, by_pattern)
        by_context *= near
        by_pattern *= far
        return Odds(near, far, totals, by_context, by_pattern)

    def expected(self, odds: Odds) -> Array:
        """How often each term would be violated, over the pasts that the steps have."""
        by_row = ((self._applying[1] @ odds.by_pattern) * self._rows).sum(axis=1)
        return np.bincount(self._owners, by_row, len(self.observed))

    def chances(self, odds: Odds) -> tuple[Array, Array]:
        """By step: whether it violates the last term, and the probability that it would."""
        from subreg.matching.kernels.counts import normalise

        states, contexts, patterns, counts = self.grouped
        violating = self._rows[self._patterns[:, -1]]
        sums = np.empty(len(counts)), np.zeros_like(odds.local), np.zeros_like(odds.distant)
        normalise(contexts, patterns, counts, odds.local, odds.distant * violating, *sums)
        return violating[self.step_patterns, self.steps.symbols], (sums[0] / odds.totals)[states]

    def log_probabilities(self, odds: Odds) -> Array:
        """Of each step's own symbol."""
        symbols = self.steps.symbols
        chosen = odds.local[self.step_contexts, symbols] * odds.distant[self.step_patterns, symbols]
        return np.asarray(np.log(np.maximum(chosen / odds.totals[self.grouped[0]], 1e-300)))
