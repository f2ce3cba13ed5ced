"""The default solver for many features: work on the few that are likely to be in use."""

import numpy as np

from solutions.arrays import submatrix
from solutions.elastic_net.certificate import certify_from_residual
from solutions.elastic_net.data import Data
from solutions.elastic_net.dual_newton import DualNewton
from solutions.validation import Array, Indices

# A working set serves consecutive λ down to this share of the first.
BLOCK_RATIO = 0.65
# It holds at least this many features beyond those in use.
SPARE_FEATURES = 40
# Features whose expected correlation exceeds this share of the threshold are likely to enter.
LIKELY = 0.8


class WorkingSetSolver:
    """Solves blocks of λ on working sets, and keeps each λ's weights and residual."""

    def __init__(self, data: Data, lambdas: Array, alpha: float, tol: float, max_iter: int) -> None:
        self.data, self.lambdas, self.alpha = data, lambdas, alpha
        self.tol, self.max_iter = tol, max_iter
        self.coef = np.zeros((len(lambdas), data.p))
        self.residuals = np.zeros((len(lambdas), data.n))
        self.ever_used = np.zeros(data.p, dtype=bool)
        self.gram, self.dual = MovingGram(data.p), DualNewton(data.X, data.y)
        self.npass = 0

    def solve(self) -> tuple[Array, Array, int]:
        """Return (p, L) weights for the descending λ, relative gaps and the iterations used."""
        lambdas, count = self.lambdas, len(self.lambdas)
        w, g, trend, start = np.zeros(self.data.p), self.data.correlation, 0.0, 0
        while start < count:
            stop = start + int((lambdas[start:] >= BLOCK_RATIO * lambdas[start]).sum())
            drop = lambdas[max(start - 1, 0)] - lambdas[stop - 1]
            reached = self._solve_block(slice(start, stop), w, g + drop * trend)
            trend = (reached - g) / drop if start else 0.0
            w, g, start = self.coef[stop - 1], reached, stop

        # Only each block's last λ has met every feature. One matrix product checks all the others.
        correlations = (self.residuals / self.data.n) @ self.data.X
        gap = self._certify(correlations)
        if (gap <= self.tol).all():
            return self.coef.T, gap, self.npass
        for k in np.flatnonzero(gap > self.tol):
            if (np.abs(correlations[k, self.coef[k] == 0]) > self.alpha * lambdas[k]).any():
                correlations[k] = self._solve_block(slice(k, k + 1), self.coef[k], correlations[k])
        return self.coef.T, self._certify(correlations), self.npass

    def _solve_block(self, block: slice, start: Array, expected: Array) -> Array:
        """Grow a working set until no other feature wants in at the block's last λ.

        `expected` is a guess at Xᵀr/n there. Returns its true value.
        """
        X, y, n = self.data.X, self.data.y, self.data.n
        l1 = self.alpha * self.lambdas[block][-1]
        required = start != 0
        while True:
            chosen = self.gram.held_first(_working_set(required, np.abs(expected), l1))
            columns = X[:, chosen]
            fits = self._solve_on(columns, chosen, start[chosen], self.lambdas[block])
            self.residuals[block] = y - fits.T @ columns.T
            expected = (self.residuals[block][-1] / n) @ X
            required[chosen] = True
            if not (np.abs(expected[~required]) > l1).any():
                self.coef[block, chosen] = fits.T
                self.ever_used[chosen] |= fits.any(axis=1)
                return expected

    def _solve_on(self, columns: Array, chosen: Indices, start: Array, lambdas: Array) -> Array:
        from solutions.elastic_net.active_set import active_set_path

        n, alpha, limit = self.data.n, self.alpha, self.max_iter
        if alpha < 1 and np.count_nonzero(start) > max(n, 50):
            fits, used = self.dual.solve(columns, chosen, start, lambdas, alpha, limit)
        else:
            moments = self.gram.update(columns, chosen), self.data.correlation[chosen]
            fits, used = active_set_path(*moments, start, lambdas, alpha, self.tol, limit)
        self.npass += used
        return fits if np.isfinite(fits).all() else np.zeros_like(fits)

    def _certify(self, correlations: Array) -> Array:
        matter = self.ever_used.copy()
        matter[0] = True  # any feature may be included, and there must be one
        for row, lam in zip(correlations, self.lambdas, strict=True):
            matter |= np.abs(row) > self.alpha * lam
        g, w = correlations[:, matter].T, self.coef[:, matter].T
        return certify_from_residual(self.residuals.T, g, self.data.y, w, self.lambdas, self.alpha)


class MovingGram:
    """XᵀX/n on a working set. Entries shared with the previous set are not computed again."""

    def __init__(self, p: int) -> None:
        self.matrix, self.place = np.zeros((0, 0)), np.full(p, -1)

    def held_first(self, chosen: Indices) -> Indices:
        """The order that `update` needs: the features already held, then the new ones."""
        return chosen[np.argsort(self.place[chosen] < 0, kind="stable")]

    def update(self, columns: Array, chosen: Indices) -> Array:
        places = self.place[chosen]
        held = np.count_nonzero(places >= 0)
        matrix = np.empty((len(chosen), len(chosen)))
        matrix[:held, :held] = submatrix(self.matrix, places[:held])
        old, new, n = columns[:, :held], columns[:, held:], len(columns)
        matrix[held:, held:] = new.T @ new / n
        matrix[held:, :held] = new.T @ old / n
        matrix[:held, held:] = matrix[held:, :held].T
        self.matrix = matrix
        self.place[:] = -1
        self.place[chosen] = np.arange(len(chosen))
        return matrix


def _working_set(required: np.ndarray, urgency: Array, l1: float) -> Indices:
    """The required features, and those of the others that correlate most with the residual."""
    count = np.count_nonzero(required)
    wanting = np.count_nonzero((urgency > LIKELY * l1) & ~required)
    size = count + SPARE_FEATURES + min(wanting, count + SPARE_FEATURES)
    if size >= len(required):
        return np.arange(len(required))
    return np.sort(np.argpartition(np.where(required, -np.inf, -urgency), size)[:size])
