"""The Gaussian penalty on tables of log odds, in a form that an optimiser descends quickly.

Some changes to the tables change no probability: adding a number to a whole row, or moving one from
some rows to others that the same contexts have. Only the penalty settles those, so they are long,
flat valleys. Here they are solved for exactly, and the optimiser sees the least penalty along them.
"""

from typing import Any

import numpy as np

from subreg.matching.steps import Array

# A smaller eigenvalue of a matrix of whole numbers is an error of rounding.
_ZERO = 1e-7


class TablePrior:
    """The precision between two cells is that of their rows times that of their columns."""

    def __init__(self, rows: Array, columns: Array, contexts_by_row: Any) -> None:
        """`contexts_by_row` is a sparse matrix that says which contexts add up each row."""
        spectrum, directions = np.linalg.eigh((contexts_by_row @ contexts_by_row.T).toarray())
        self._of_rows = _projection(rows, directions[:, spectrum < _ZERO])
        self._of_columns = _projection(columns, np.ones((len(columns), 1))).T
        self._rows, self._columns = rows @ self._of_rows, self._of_columns @ columns
        self.stiffness = np.outer(rows.diagonal(), columns.diagonal())

    def settled(self, tables: Array) -> Array:
        """Of all tables that give the same probabilities, those with the least penalty."""
        return np.asarray(self._of_rows @ tables @ self._of_columns)

    def pull(self, tables: Array) -> Array:
        """The slope of the penalty of the `settled` tables."""
        return np.asarray(self._rows @ tables @ self._columns)


def _projection(precision: Array, free: Array) -> Array:
    """The matrix that moves a vector along the `free` columns to where its penalty is least."""
    pulled = free.T @ precision
    return np.asarray(np.eye(len(precision)) - free @ np.linalg.solve(pulled @ free, pulled))
