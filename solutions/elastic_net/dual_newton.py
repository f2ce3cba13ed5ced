"""Newton's method on the Elastic Net's dual, for supports larger than the number of rows.

The dual variable is the residual r, and w = S(Xᵀr/n, l1)/l2. Its systems are n × n however many
features are in use, which is what a small α on wide data needs.
"""

import numpy as np

from solutions.arrays import cholesky_solver
from solutions.proximal import soft_threshold
from solutions.validation import Array


def dual_newton_path(
    X: Array, y: Array, start: Array, lambdas: Array, alpha: float, max_iter: int
) -> tuple[Array, int]:
    """Solve descending λ > 0 at α < 1. Returns (p, L) weights and the iterations used."""
    n, p = X.shape
    columns = np.ascontiguousarray(X.T)
    coef, iterations = np.zeros((len(lambdas), p)), 0
    r = y - start @ columns
    g = columns @ r / n
    signs = np.sign(start)
    system = SupportKernel(columns)
    solved: list[tuple[Array, Array]] = []
    for k, lam in enumerate(lambdas):
        l1, l2 = lam * alpha, lam * (1 - alpha)
        if k >= 2:
            # The signs at the next λ are best guessed by extending the path in a straight line.
            reach = (lam - lambdas[k - 1]) / (lambdas[k - 1] - lambdas[k - 2])
            r, g = (now + reach * (now - old) for old, now in zip(*solved[-2:], strict=True))
            signs = np.sign(soft_threshold(g, l1))
        for iteration in range(max_iter):
            iterations += 1
            try:
                target = system.residual(y, signs, l1, l2)
            except np.linalg.LinAlgError:  # l2 is lost in rounding; the certificate will object
                return coef.T, iterations
            target_g = columns @ target / n
            if np.array_equal(np.sign(soft_threshold(target_g, l1)), signs):
                r, g = target, target_g
                break
            length = _backtrack(y, r, g, target - r, target_g - g, l1, l2) if iteration else 1.0
            if length == 0:
                break
            r, g = r + length * (target - r), g + length * (target_g - g)
            signs = np.sign(soft_threshold(g, l1))
        coef[k] = soft_threshold(g, l1) / l2
        solved.append((r, g))
    return coef.T, iterations


class SupportKernel:
    """X_A X_Aᵀ and X_A·signs for a support A that changes a little at a time."""

    def __init__(self, columns: Array) -> None:
        p, n = columns.shape
        self.columns = columns
        self.signs, self.kernel, self.signed_sum = np.zeros(p), np.zeros((n, n)), np.zeros(n)

    def residual(self, y: Array, signs: Array, l1: float, l2: float) -> Array:
        """The optimal r for these signs: (X_A X_Aᵀ + n·l2·I) r = n(l2·y + l1·X_A·signs)."""
        from scipy.linalg.blas import dsyrk

        changed = np.flatnonzero(signs != self.signs)
        moved = self.columns[changed]
        self.signed_sum += (signs - self.signs)[changed] @ moved
        joined = (np.abs(signs) - np.abs(self.signs))[changed]
        for direction in (1.0, -1.0):
            if (rows := moved[joined == direction]).size:
                dsyrk(direction, rows.T, 1.0, self.kernel.T, lower=True, overwrite_c=True)
        self.signs = signs
        n = len(y)
        matrix = self.kernel.copy()
        matrix.flat[:: n + 1] += n * l2
        return cholesky_solver(matrix)(n * (l2 * y + l1 * self.signed_sum))


def _backtrack(
    y: Array, r: Array, g: Array, r_step: Array, g_step: Array, l1: float, l2: float
) -> float:
    """The longest of 1, ½, ¼, … that improves the dual value, or 0 if none does."""

    def negated_dual(length: float) -> float:
        moved, excess = r + length * r_step, soft_threshold(g + length * g_step, l1)
        return moved @ (moved - 2 * y) / len(y) + excess @ excess / l2

    before = negated_dual(0.0)
    return next((0.5**k for k in range(30) if negated_dual(0.5**k) < before), 0.0)
