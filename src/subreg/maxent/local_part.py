"""The log odds of each next symbol, from the last k - 1 symbols and the word's shape so far."""

from typing import NamedTuple

import numpy as np

from subreg.matching.steps import Array, Steps
from subreg.maxent.shapes import shapes_after, usual_shapes
from subreg.maxent.states import States


class LocalPart(NamedTuple):
    """A *context* is a row: a shape, if the `sides` are known, and then the last k - 1 symbols."""

    # For each of those symbols, a table by it and the next symbol. For k=1, one row.
    tables: Array
    # The last two entries of a context with a next symbol that was seen after them, as sorted
    # numbers; and what each adds.
    triples: Array
    extras: Array
    # By shape and next symbol. Without `sides` it has no rows.
    by_shape: Array
    sides: Array | None

    def states(self, steps: Steps) -> States:
        return States(steps, len(self.tables) + 1, self.sides)

    def by_context(self, contexts: Array) -> Array:
        size, width = self.tables.shape[-1], len(self.tables)
        if not contexts.shape[1]:
            return np.array(self.tables[0])
        odds: Array = self.tables[np.arange(width), contexts[:, -width:]].sum(axis=1)
        if self.sides is not None:
            odds += self.by_shape[contexts[:, 0]]
        if len(self.triples):
            pairs, which = np.unique(contexts[:, -2:] @ [size, 1], return_inverse=True)
            rows = np.minimum(pairs.searchsorted(self.triples // size), len(pairs) - 1)
            found = pairs[rows] == self.triples // size
            extras = np.zeros((len(pairs), size))
            extras[rows[found], self.triples[found] % size] = self.extras[found]
            odds += extras[which]
        return odds

    def after(self, beginnings: Array) -> Array:
        """For rows of codes, each of which starts with two edges."""
        contexts = beginnings[:, -len(self.tables) :]
        if self.sides is not None:
            contexts = np.column_stack([shapes_after(beginnings, self.sides), contexts])
        different, which = np.unique(contexts, axis=0, return_inverse=True)
        return np.asarray(self.by_context(different)[which.ravel()])

    def by_last_symbol(self) -> Array:
        """Roughly, where nothing else is known of the word."""
        usual = 0 if self.sides is None else self.by_shape[usual_shapes(self.sides)]
        return np.asarray(self.tables[-1] + usual)

    def rounded(self, digits: int) -> "LocalPart":
        return self._replace(
            tables=self.tables.round(digits),
            extras=self.extras.round(digits),
            by_shape=self.by_shape.round(digits),
        )
