"""The linear hinge classifier that the notebook sets beside the leaky hockey stick."""

from typing import Any

import numpy as np

GAP = 1e-9
MOST_STEPS = 200


def hinge_loss(u: Any) -> Any:
    return np.maximum(1 - u, 0)


def _fit(rows: np.ndarray, ridge: np.ndarray) -> np.ndarray:
    """Minimises Σξ + θ·(ridge θ)/2 with ξ ≥ 0 and s = rows θ + ξ − 1 ≥ 0, by interior points.

    The multipliers of s and ξ are a and b = 1 − a. Each Newton step aims at a tenth of the
    present mean of the products as and bξ, and eliminates all but θ.
    """
    theta = np.zeros(rows.shape[1])
    positives = np.outer([0.5, 0.5, 1, 2], np.ones(len(rows)))
    for _ in range(MOST_STEPS):
        a, b, s, xi = positives
        gap = np.mean(a * s + b * xi)
        if gap < GAP:
            return theta
        target = gap / 20
        weights = 1 / (s / a + xi / b)
        wanted = target / a - s - target / b + xi
        system = (rows.T * weights) @ rows + np.diag(ridge)
        d_theta = np.linalg.solve(system, (a + weights * wanted) @ rows - ridge * theta)
        d_a = weights * (wanted - rows @ d_theta)
        moves = np.array([d_a, -d_a, (target - s * d_a) / a - s, (target + xi * d_a) / b - xi])
        length = 1 / max(1, 1.05 * (-moves / positives).max())
        theta, positives = theta + length * d_theta, positives + length * moves
    raise ValueError("the hinge classifier did not converge; standardise the columns")


def hinge_path(X: np.ndarray, y: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
    """The (p+1, L) minimisers of mean hinge loss + λ β·β. Row 0 is the intercept."""
    rows = y[:, None] * np.column_stack([np.ones(len(y)), X])
    penalised = np.arange(rows.shape[1]) > 0
    return np.column_stack([_fit(rows, 2 * len(y) * lam * penalised) for lam in lambdas])
