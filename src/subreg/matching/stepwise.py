"""Where words violate a constraint, step by step, and which next symbols would."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from subreg.constraints.constraint import Constraint
from subreg.constraints.factors import members
from subreg.core.coded import Coded
from subreg.core.errors import LimitExceeded
from subreg.core.limits import MAX_MTSL_WIDTH
from subreg.matching.steps import EDGE, Array, Steps, different_rows, first_steps


class Term(NamedTuple):
    """A constraint over codes. Its tier has the edge."""

    tier: Array
    # By instance, position and code: whether the code may stand there.
    instances: Array

    @classmethod
    def of(cls, constraint: Constraint, codes: Mapping[str, int]) -> "Term":
        """A symbol that has no code cannot occur, and is left out."""

        def mask(symbols: Any) -> Array:
            having = np.zeros(len(codes) + 1, np.bool_)
            known = (
                [EDGE] if symbols is None else [codes[s] for s in members(symbols) if s in codes]
            )
            having[known] = True
            return having

        first = constraint.instances[0]
        if len(first.positions) > (2 if first.factor.relation == "precedence" else MAX_MTSL_WIDTH):
            raise LimitExceeded(
                f"{constraint}: weighted takes constraints of up to {MAX_MTSL_WIDTH} positions, "
                "or of 2 if they are at any distance, as in `*a … b`. Shorten this one."
            )
        # `*a … b` remembers just whether there was an a.
        tier = first.factor.left if first.factor.relation == "precedence" else first.tier
        instances = [list(map(mask, each.positions)) for each in constraint.instances]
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


def violation_counts(words: Coded, size: int, terms: Iterable[Term]) -> Array:
    """How often each word violates each term."""
    steps, columns = Steps.of(words, size), []
    for term in terms:
        rows, numbers = term.violating(steps)
        columns.append(np.add.reduceat(rows[numbers, steps.symbols], first_steps(words), dtype=int))
    return np.array(columns, int).reshape(-1, len(words)).T
