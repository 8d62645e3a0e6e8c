"""Steps grouped by all that a grammar remembers of their past. A group is normalised once."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from subreg.constraints.factors import members
from subreg.constraints.schemas import Schema
from subreg.core.coded import Coded
from subreg.core.errors import LimitExceeded
from subreg.core.limits import MAX_MTSL_WIDTH
from subreg.matching.steps import EDGE, Array, Steps, different_rows, first_steps, numbered


class Term(NamedTuple):
    """A constraint over codes. Its tier has the edge."""

    tier: Array
    # By instance, position and code: whether the code may stand there.
    instances: Array

    @classmethod
    def of(cls, schema: Schema, codes: Mapping[str, int]) -> "Term":
        def mask(symbols: Any) -> Array:
            having = np.zeros(len(codes) + 1, np.bool_)
            having[[EDGE] if symbols is None else [codes[s] for s in members(symbols)]] = True
            return having

        first = schema.instances[0]
        if len(first.factor.positions) > (
            2 if first.factor.relation == "precedence" else MAX_MTSL_WIDTH
        ):
            raise LimitExceeded(
                f"{schema}: weighted takes constraints of up to {MAX_MTSL_WIDTH} positions, or of "
                "2 if they are at any distance, as in `*a … b`. Shorten this one."
            )
        # `*a … b` remembers just whether there was an a.
        tier = first.factor.left if first.factor.relation == "precedence" else first.tier
        instances = [list(map(mask, own.factor.positions)) for own in schema.instances]
        return cls(mask(tier) | mask(None), np.array(instances))

    def mirrored(self) -> "Term":
        """The same constraint on words that are read backwards."""
        return self._replace(instances=self.instances[:, ::-1])

    def completing(self, contexts: Array) -> Array:
        """For each row of last symbols on the tier, the next symbols that would violate it."""
        applies = np.ones((len(self.instances), len(contexts)), np.bool_)
        for place, symbols in enumerate(contexts.T):
            applies &= self.instances[:, place, symbols]
        return np.asarray(applies.T.astype(np.float32) @ self.instances[:, -1] > 0)

    def violating(self, steps: Steps) -> tuple[Array, Array]:
        """Rows of the next symbols that would violate it, and the number of each step's row."""
        which, contexts = steps.contexts(self.tier, self.instances.shape[1] - 1)
        rows, numbers = different_rows(self.completing(contexts))
        return rows, numbers[which]


class Odds(NamedTuple):
    """A state's probabilities are its row of `local` times its row of `distant`, over its total."""

    local: Array
    distant: Array
    totals: Array
    # Expected counts of each next symbol, by context and by pattern.
    by_context: Array
    by_pattern: Array


class States:
    """A state is a context, which is the last k - 1 symbols, and a pattern of terms that apply."""

    def __init__(self, steps: Steps, k: int) -> None:
        self.steps, self.k = steps, k
        self.step_contexts, self.contexts = steps.contexts(np.ones(steps.size, np.bool_), k - 1)
        self.step_patterns = np.zeros(len(steps.before), np.int64)
        # The rows of all terms, the term of each row, and each pattern's row of each term.
        self._rows, self._owners = np.zeros((0, steps.size)), np.zeros(0, np.int64)
        self._patterns = np.zeros((1, 0), np.int64)
        self.observed = np.zeros(0)

    def add(self, term: Term) -> None:
        rows, numbers = term.violating(self.steps)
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
        """The steps state by state, with their symbols and counts; and where each state begins."""
        order = np.argsort(self.grouped[0], kind="stable").astype(np.int32)
        bounds = np.append(0, np.bincount(self.grouped[0]).cumsum())
        return (order, self.steps.symbols[order], self.steps.counts[order]), bounds

    @cached_property
    def _applying(self) -> Any:
        patterns, terms = np.nonzero(self._rows.sum(axis=1)[self._patterns])
        cells = np.ones(len(terms)), (patterns, self._patterns[patterns, terms])
        return csr_array(cells, shape=(len(self._patterns), len(self._rows)))

    def penalties(self, weights: Array) -> Array:
        """By pattern and next symbol."""
        return np.asarray(self._applying @ (weights[self._owners, None] * self._rows))

    def odds(self, local: Array, weights: Array) -> Odds:
        """`local` has the log odds of each next symbol, by context."""
        from subreg.matching.kernels.counts import normalise

        _, contexts, patterns, counts = self.grouped
        near, far = np.exp(local), np.exp(-self.penalties(weights))
        sums = np.empty(len(counts)), np.zeros_like(near), np.zeros_like(far)
        normalise(contexts, patterns, counts, near, far, *sums)
        return Odds(near, far, sums[0], sums[1] * near, sums[2] * far)

    def expected(self, odds: Odds) -> Array:
        """How often each term would be violated, over the pasts that the steps have."""
        by_row = ((self._applying.T @ odds.by_pattern) * self._rows).sum(axis=1)
        return np.bincount(self._owners, by_row, len(self.observed))

    def log_probabilities(self, odds: Odds) -> Array:
        """Of each step's own symbol."""
        symbols = self.steps.symbols
        own = odds.local[self.step_contexts, symbols] * odds.distant[self.step_patterns, symbols]
        return np.asarray(np.log(np.maximum(own / odds.totals[self.grouped[0]], 1e-300)))


def violation_counts(words: Coded, size: int, terms: Iterable[Term]) -> Array:
    """How often each word violates each term."""
    steps, columns = Steps.of(words, size), []
    for term in terms:
        rows, numbers = term.violating(steps)
        columns.append(np.add.reduceat(rows[numbers, steps.symbols], first_steps(words), dtype=int))
    return np.array(columns, int).reshape(-1, len(words)).T
