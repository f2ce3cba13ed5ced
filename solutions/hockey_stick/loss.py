"""The leaky hockey stick loss V and the objectives built on it. The penalty has no half."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from solutions.validation import Array, as_shares


def lhs_loss(u: Any) -> Any:
    """V(u) = 1 − u for u ≤ 1 and −log u above, elementwise."""
    return 1.0 - np.minimum(u, 1.0) - np.log(np.maximum(u, 1.0))


def lhs_grad(u: Any) -> Any:
    """V′(u) = −1/max(u, 1), elementwise."""
    return -1.0 / np.maximum(u, 1.0)


def lhs_curvature(u: Array) -> Array:
    """V″(u) = 1/u² above 1 and 0 below, elementwise."""
    return (u > 1) * lhs_grad(u) ** 2


def _mean_loss(design: ArrayLike, y: ArrayLike, coef: Array, weights: ArrayLike | None) -> float:
    margins = np.asarray(y) * (coef[0] + np.asarray(design) @ coef[1:])
    return float(as_shares(weights, len(margins)) @ lhs_loss(margins))


def lhsc_objective(
    X: ArrayLike, y: ArrayLike, coef: ArrayLike, lam: float, weights: ArrayLike | None = None
) -> float:
    """mean V(yᵢ(β₀ + xᵢ·β)) + λ β·β, where `coef` is (β₀, β), of shape (p+1,)."""
    coef = np.asarray(coef, dtype=float)
    return _mean_loss(X, y, coef, weights) + float(lam * coef[1:] @ coef[1:])


def kernel_lhsc_objective(
    K: ArrayLike, y: ArrayLike, coef: ArrayLike, lam: float, weights: ArrayLike | None = None
) -> float:
    """mean V(yᵢ(α₀ + Kᵢ·α)) + λ αᵀKα, where `coef` is (α₀, α), of shape (N+1,)."""
    coef = np.asarray(coef, dtype=float)
    return _mean_loss(K, y, coef, weights) + float(lam * coef[1:] @ np.asarray(K) @ coef[1:])
