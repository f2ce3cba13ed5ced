"""J(w) = (1/2n)‖y − Xw‖² + λ(α‖w‖₁ + (1−α)/2 ‖w‖²), and the formulas that follow from it.

X is (n, p), y is (n,) and w is (p,). None of these centres the data unless it says so.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from solutions.arrays import centre
from solutions.proximal import soft_threshold
from solutions.validation import Array, as_matrix, as_number, as_vector


def enet_penalty(w: Array, lam: Any, alpha: float) -> Any:
    """λ(α‖w‖₁ + (1−α)/2 ‖w‖²). A (p, L) `w` with L values of λ gives one value per column."""
    return lam * (alpha * np.abs(w).sum(axis=0) + (1 - alpha) / 2 * (w * w).sum(axis=0))


def enet_objective(
    X: ArrayLike, y: ArrayLike, w: ArrayLike, lam: float, alpha: float, intercept: float = 0.0
) -> float:
    """J(w), with an optional unpenalised intercept."""
    weights = np.asarray(w, dtype=float)
    residual = np.asarray(y) - intercept - np.asarray(X) @ weights
    return float(np.mean(residual**2) / 2 + enet_penalty(weights, lam, alpha))


def enet_update(rho: Any, lam: float, alpha: float, mean_square: Any = 1.0) -> Any:
    """The best wⱼ with the others fixed: S(ρ, λα) / (c + λ(1−α)), where c = ‖xⱼ‖²/n."""
    return soft_threshold(rho, lam * alpha) / (mean_square + lam * (1 - alpha))


def enet_prox(v: Any, step: Any, lam: float, alpha: float) -> Any:
    """The penalty's prox at step s: S(v, sλα) / (1 + sλ(1−α))."""
    return enet_update(v, step * lam, alpha)


def enet_gradient(X: ArrayLike, y: ArrayLike, w: ArrayLike) -> Array:
    """The gradient of the data term alone: Xᵀ(Xw − y)/n."""
    matrix = np.asarray(X, dtype=float)
    return matrix.T @ (matrix @ np.asarray(w) - np.asarray(y)) / len(matrix)


def enet_lipschitz(X: ArrayLike) -> float:
    """The Lipschitz constant of that gradient: σmax(X)²/n."""
    matrix = as_matrix(X, "X")
    return float(np.linalg.norm(matrix, 2) ** 2 / len(matrix))


def lambda_max(
    X: ArrayLike, y: ArrayLike, alpha: float = 1.0, fit_intercept: bool = False
) -> float:
    """‖Xᵀy‖∞ / (nα), from which on every weight is zero. α counts as at least 0.001."""
    matrix = as_matrix(X, "X")
    target = as_vector(y, "y", len(matrix))
    if fit_intercept:
        matrix, target = centre(matrix)[0], centre(target)[0]
    return lambda_max_from(matrix.T @ target / len(matrix), as_number(alpha, "alpha", 0, 1))


def lambda_max_from(correlation: Array, alpha: float) -> float:
    """λmax from Xᵀy/n. Ridge has none, hence the floor on α."""
    return float(np.abs(correlation).max() / max(alpha, 1e-3))
