"""Newton's method on the Elastic Net's dual, for supports larger than the number of rows.

The dual variable is the residual r, and w = S(Xᵀr/n, l1)/l2. Its systems are n × n however many
features are in use, which is what a small α on wide data needs.
"""

from functools import cached_property

import numpy as np

from solutions.arrays import cholesky_solver
from solutions.proximal import soft_threshold
from solutions.validation import Array, Indices


class DualNewton:
    """Keeps X_A X_Aᵀ and X_A·signs up to date while the support A changes a little at a time."""

    def __init__(self, X: Array, y: Array) -> None:
        self.X, self.y = X, y
        self.signs, self.signed_sum = np.zeros(X.shape[1]), np.zeros(len(y))

    @cached_property
    def kernel(self) -> Array:
        return np.zeros((len(self.y), len(self.y)), order="F")

    def solve(
        self,
        columns: Array,
        chosen: Indices,
        start: Array,
        lambdas: Array,
        alpha: float,
        max_iter: int,
    ) -> tuple[Array, int]:
        """Solve descending λ > 0 at α < 1 on some columns; return weights and iterations."""
        y, n = self.y, len(self.y)
        left_out = np.setdiff1d(np.flatnonzero(self.signs), chosen, assume_unique=True)
        self._set_signs(self.X[:, left_out], left_out, np.zeros(len(left_out)))
        coef, iterations = np.zeros((len(lambdas), len(chosen))), 0
        r = y - columns @ start
        g, signs = r @ columns / n, np.sign(start)
        solved: list[Array] = []
        for k, lam in enumerate(lambdas):
            l1, l2 = lam * alpha, lam * (1 - alpha)
            if k >= 2:
                # The next signs are best guessed by extending the path in a straight line.
                reach = (lam - lambdas[k - 1]) / (lambdas[k - 1] - lambdas[k - 2])
                signs = np.sign(soft_threshold(g + reach * (g - solved[-2]), l1))
            for iteration in range(max_iter):
                iterations += 1
                self._set_signs(columns, chosen, signs)
                try:
                    target = self._residual(l1, l2)
                except np.linalg.LinAlgError:  # l2 is lost in rounding; the certificate will object
                    return coef.T, iterations
                target_g = target @ columns / n
                if np.array_equal(np.sign(soft_threshold(target_g, l1)), signs):
                    r, g = target, target_g
                    break
                length = _backtrack(y, r, g, target - r, target_g - g, l1, l2) if iteration else 1.0
                if length == 0:
                    break
                r, g = r + length * (target - r), g + length * (target_g - g)
                signs = np.sign(soft_threshold(g, l1))
            coef[k] = soft_threshold(g, l1) / l2
            solved.append(g)
        return coef.T, iterations

    def _set_signs(self, columns: Array, chosen: Indices, signs: Array) -> None:
        from scipy.linalg.blas import dsyrk

        changed = np.flatnonzero(signs != self.signs[chosen])
        moved, old, new = columns[:, changed], self.signs[chosen[changed]], signs[changed]
        self.signed_sum += moved @ (new - old)
        for direction, which in ((1.0, old == 0), (-1.0, new == 0)):
            if which.any():
                dsyrk(direction, moved[:, which], 1.0, self.kernel, lower=True, overwrite_c=True)
        self.signs[chosen[changed]] = new

    def _residual(self, l1: float, l2: float) -> Array:
        """The optimal r for the signs held: (X_A X_Aᵀ + n·l2·I) r = n(l2·y + l1·X_A·signs)."""
        n = len(self.y)
        matrix = self.kernel.T.copy()
        matrix.flat[:: n + 1] += n * l2
        return cholesky_solver(matrix)(n * (l2 * self.y + l1 * self.signed_sum))


def _backtrack(
    y: Array, r: Array, g: Array, r_step: Array, g_step: Array, l1: float, l2: float
) -> float:
    """The longest of 1, ½, ¼, … that improves the dual value, or 0 if none does."""

    def negated_dual(length: float) -> float:
        moved, excess = r + length * r_step, soft_threshold(g + length * g_step, l1)
        return moved @ (moved - 2 * y) / len(y) + excess @ excess / l2

    before = negated_dual(0.0)
    return next((0.5**k for k in range(30) if negated_dual(0.5**k) < before), 0.0)
