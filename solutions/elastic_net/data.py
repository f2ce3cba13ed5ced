"""The data of one Elastic Net problem, centred if there is an intercept."""

from functools import cached_property

import numpy as np

from solutions.arrays import centre
from solutions.validation import Array

# With more columns than this, forming all of XᵀX costs more than working on a few at a time.
MAX_GRAM_COLUMNS = 1000
BLOCK_ENTRIES = 2**19


class Data:
    """X and y with their means removed, Xᵀy/n and, if asked for and worthwhile, XᵀX/n."""

    def __init__(self, X: Array, y: Array, fit_intercept: bool, want_gram: bool) -> None:
        self.n, self.p = X.shape
        self._given, self._fit_intercept = X, fit_intercept
        self.y, self.y_mean = centre(y) if fit_intercept else (y, np.zeros(()))
        self.gram: Array | None = None
        if want_gram and self.p <= min(self.n, MAX_GRAM_COLUMNS):
            self.gram, self.correlation, self.x_mean = self._moments()
        else:
            self.correlation, self.x_mean = self.y @ self.X / self.n, self._centred[1]

    @cached_property
    def _centred(self) -> tuple[Array, Array]:
        return centre(self._given) if self._fit_intercept else (self._given, np.zeros(self.p))

    @property
    def X(self) -> Array:
        """The centred matrix. It is a copy, so it is made only if something needs it."""
        return self._centred[0]

    def _moments(self) -> tuple[Array, Array, Array]:
        """XᵀX/n, Xᵀy/n and the column means, with no centred copy of all of X.

        Subtracting mean·meanᵀ afterwards would cancel where a mean is far from zero. So unless a
        sample shows them all to be near, rows are first shifted by its mean, a block at a time.
        """
        X, n, p = self._given, self.n, self.p
        if not self._fit_intercept or X.size <= BLOCK_ENTRIES // 8:
            return self.X.T @ self.X / n, self.y @ self.X / n, self._centred[1]
        sample, shift = centre(X[:: max(1, n // 64)])
        if (np.abs(shift) <= 2 * sample.std(axis=0)).all():
            shift, height = np.zeros(p), n
        else:
            height = max(4 * p, BLOCK_ENTRIES // p)
        gram, total, product = np.zeros((p, p)), np.zeros(p), np.zeros(p)
        for start in range(0, n, height):
            rows = slice(start, start + height)
            block = X[rows] - shift if shift.any() else X[rows]
            gram += block.T @ block
            total += np.ones(len(block)) @ block
            product += self.y[rows] @ block
        mean = total / n
        gram /= n
        gram -= np.outer(mean, mean)
        return gram, product / n - mean * self.y.mean(), shift + mean
