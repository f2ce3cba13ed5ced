"""The Elastic Net's duality gap: an upper bound on J(w) − min J."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from solutions.elastic_net.formulas import enet_objective, enet_penalty
from solutions.validation import EPSILON, Array, as_matrix, as_number, as_vector


def duality_gap(w: Array, correlation: Array, loss: Any, lam: Any, alpha: float) -> Any:
    """J(w) minus the dual value at its residual r, given Xᵀr/n and the loss ‖r‖²/2n.

    With h the penalty, the gap at the dual point s·r is (1−s)²·loss + h(w) + h*(sg) − s g·w,
    where g = Xᵀr/n. This takes the better of s = 1 and the s that makes ‖sg‖∞ ≤ λα, at which
    h* is zero. It works on one fit, or on (p, L) arrays with one fit per column.
    """
    l1, l2 = lam * alpha, lam * (1 - alpha)
    size = np.abs(correlation)
    penalty = enet_penalty(w, lam, alpha)
    alignment = (w * correlation).sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        scale = np.fmin(1.0, l1 / size.max(axis=0))
        gap = (1 - scale) ** 2 * loss + penalty - scale * alignment
        if alpha < 1:
            conjugate = np.square(np.maximum(size - l1, 0.0)).sum(axis=0) / (2 * l2)
            gap = np.fmin(gap, penalty + conjugate - alignment)
    return np.maximum(gap, 0.0)


def relative_gap(gap: Any, objective: Any, y: Array, floor: float = EPSILON) -> Any:
    """The gap as a share of J(w), or of floor·J(0) when the fit is all but perfect."""
    return gap / np.maximum(objective, max(floor * float(y @ y) / (2 * len(y)), 1e-300))


def certify(X: Array, y: Array, w: Array, lam: Any, alpha: float) -> Any:
    """The relative gap of one fit, or of one per column of `w`."""
    residual = (y - (X @ w).T).T
    return certify_from_residual(residual, X.T @ residual / len(y), y, w, lam, alpha)


def certify_from_residual(
    residual: Array, correlation: Array, y: Array, w: Array, lam: Any, alpha: float
) -> Any:
    """As `certify`, given r and Xᵀr/n. Features with w = 0 and |xᵀr|/n ≤ λα may be left out."""
    loss = np.square(residual).sum(axis=0) / (2 * len(y))
    gap = duality_gap(w, correlation, loss, lam, alpha)
    return relative_gap(gap, loss + enet_penalty(w, lam, alpha), y)


def certify_from_gram(
    gram: Array, correlation: Array, y: Array, w: Array, lambdas: Array, alpha: float
) -> Array:
    """As `certify`, from XᵀX/n and Xᵀy/n alone; infinite where those leave too few digits."""
    mean_square = y @ y / len(y)
    remaining = correlation[:, None] - gram @ w
    loss = (mean_square - correlation @ w - (w * remaining).sum(axis=0)) / 2
    objective = loss + enet_penalty(w, lambdas, alpha)
    gap = relative_gap(duality_gap(w, remaining, loss, lambdas, alpha), objective, y)
    cancelled = mean_square + (np.sqrt(gram.diagonal()) @ np.abs(w)) ** 2
    return np.where(objective >= 1e-6 * cancelled, gap, np.inf)


def least_squares(X: Array, y: Array) -> Array:
    """A minimiser at λ = 0. Columns are scaled first, so that small ones are not taken for zero."""
    norms = np.linalg.norm(X, axis=0)
    used = norms > 0
    w = np.zeros(X.shape[1])
    w[used] = np.linalg.lstsq(X[:, used] / norms[used], y, rcond=None)[0] / norms[used]
    return w


def enet_gap(X: ArrayLike, y: ArrayLike, w: ArrayLike, lam: float, alpha: float) -> float:
    """The absolute duality gap of `w`, with no intercept; at λ = 0, J(w) − min J."""
    X = as_matrix(X, "X")
    y = as_vector(y, "y", len(X))
    w = as_vector(w, "w", X.shape[1])
    lam, alpha = as_number(lam, "lam"), as_number(alpha, "alpha", 0, 1)
    residual = y - X @ w
    if lam == 0:
        return float(np.mean((X @ least_squares(X, residual)) ** 2) / 2)
    loss = enet_objective(X, y, w, 0.0, alpha)
    return float(duality_gap(w, X.T @ residual / len(y), loss, lam, alpha))
