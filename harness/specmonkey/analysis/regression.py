"""Least squares in which each group of rows has a level of its own.

The levels are taken out by centring, so the work grows with the rows and not with their square.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

ROUNDING = 1e-8


class Regression:
    def __init__(self, terms: Array, labels: NDArray[np.int64]) -> None:
        """Rows of `terms` that have the same label are one group."""
        _, self._group, self._sizes = np.unique(labels, return_inverse=True, return_counts=True)
        self.design = self.centred(terms)
        # Terms are few and well conditioned. Decomposing the tall design itself is far slower.
        squares = np.linalg.pinv(self.design.T @ self.design, rtol=ROUNDING, hermitian=True)
        self.inverse: Array = squares @ self.design.T

    def sums(self, rows: Array) -> Array:
        """A row for each group."""
        order = np.argsort(self._group, kind="stable")
        return np.add.reduceat(rows[order], self._sizes.cumsum() - self._sizes)

    def means(self, rows: Array) -> Array:
        return np.asarray(self.sums(rows) / self._sizes[:, None])

    def centred(self, rows: Array) -> Array:
        return np.asarray(rows - self.means(rows)[self._group])

    def residuals(self, rows: Array) -> Array:
        return self.centred(rows) - self.design @ (self.inverse @ rows)

    @cached_property
    def freedom(self) -> Array:
        """Each row's part of the residual degrees of freedom: one minus its leverage."""
        leverage = 1 / self._sizes[self._group] + (self.design * self.inverse.T).sum(axis=1)
        return np.asarray(1 - leverage)
