"""Exact minimisation over the weights that are not zero.

Once the signs are known J is quadratic, and one linear solve does what would take a first-order
method millions of steps on nearly dependent columns. The solve uses X rather than XᵀX, so it
also serves where the Gram matrix has lost too many digits.
"""

import numpy as np

from solutions.elastic_net.certificate import (
    duality_gap,
    enet_gap,
    least_squares,
    relative_gap,
)
from solutions.elastic_net.formulas import enet_objective
from solutions.proximal import soft_threshold
from solutions.validation import EPSILON, Array

# Up to this many columns, a dense solve in all of them is cheap even when there are few rows.
FEW_COLUMNS = 200


class SupportSystem:
    """The Hessian XᵀX/n + l2·I of some columns, factored by one SVD."""

    def __init__(self, X: Array, l2: float) -> None:
        n, k = X.shape
        self.l2 = l2
        design = X / np.sqrt(n)
        self.scale = np.sqrt(np.square(design).sum(axis=0) + l2)
        if l2 > 0 and k > max(n, FEW_COLUMNS):
            self.scale = np.ones(k)
            _, singular, self.basis = np.linalg.svd(design, full_matrices=False)
            self.curvature = singular**2 + l2
        else:
            stacked = np.vstack([design, np.sqrt(l2) * np.eye(k)]) / self.scale
            _, singular, self.basis = np.linalg.svd(np.linalg.qr(stacked, mode="r"))
            # Along a flat direction the floor gives a long step, which the first zero cuts short.
            self.curvature = np.maximum(singular, 100 * EPSILON) ** 2

    def solve(self, slope: Array, flat_directions: bool = True) -> Array:
        """Return Hessian⁻¹·slope, with or without its part along which J has no curvature."""
        scaled = slope / self.scale
        inside = self.basis @ scaled
        kept = flat_directions | (self.curvature > (200 * EPSILON) ** 2)
        step = (kept * inside / self.curvature) @ self.basis
        if len(inside) < len(scaled):
            outside = scaled - inside @ self.basis
            outside -= (self.basis @ outside) @ self.basis  # once more, or 1/l2 magnifies rounding
            step += outside / self.l2
        return step / self.scale


def polish(X: Array, y: Array, w: Array, lam: float, alpha: float) -> tuple[Array, float]:
    """Minimise J over the support of `w`, dropping weights that reach zero on the way.

    Returns the new weights and their relative duality gap.
    """
    if lam == 0:
        w = least_squares(X, y)
        excess, objective = enet_gap(X, y, w, 0, alpha), enet_objective(X, y, w, 0, alpha)
        return w, relative_gap(excess, objective, y, floor=1e-6)  # the minimum may well be 0
    l1, l2 = lam * alpha, lam * (1 - alpha)
    w = w.copy()
    while True:
        support = np.flatnonzero(w if l1 > 0 else X.any(axis=0))
        columns, old = X[:, support], w[support]
        system = SupportSystem(columns, l2)
        slope = columns.T @ (y - columns @ old) / len(y) - l2 * old - l1 * np.sign(old)
        step = system.solve(slope)
        if l1 == 0 or (np.sign(old + step) == np.sign(old)).all():
            w[support] += step
            break
        w[support] = _step_to_zero(columns, y, old, step, lam, alpha)

    # Rounding in w spoils its residual as a dual point when λ is tiny. Solving twice more, for
    # the residual alone, gives one whose correlations are right to their last digits.
    residual = dual = y - X @ w
    subgradient = l2 * w[support] + l1 * np.sign(w[support])
    for _ in range(2):
        step = system.solve(columns.T @ dual / len(y) - subgradient, flat_directions=False)
        dual, subgradient = dual - columns @ step, subgradient + l2 * step
    correlation = X.T @ dual / len(y)
    nearest = np.where(w == 0, np.clip(correlation, -l1, l1), l2 * w + l1 * np.sign(w))
    rounding = 4 * EPSILON * (np.abs(dual) @ np.abs(X)) / len(y)
    correlation = nearest + soft_threshold(correlation - nearest, rounding)
    penalty_gap = duality_gap(w, correlation, np.mean(dual**2) / 2, lam, alpha)
    gap = (np.sqrt(penalty_gap) + np.sqrt(np.mean((residual - dual) ** 2) / 2)) ** 2
    return w, relative_gap(gap, enet_objective(X, y, w, lam, alpha), y)


def _step_to_zero(X: Array, y: Array, w: Array, step: Array, lam: float, alpha: float) -> Array:
    """Follow `step` until a weight reaches zero, or until many have if that lowers J more."""
    crossing = np.flatnonzero(np.sign(w + step) != np.sign(w))
    lengths = -w[crossing] / step[crossing]
    ordered = np.sort(lengths)
    candidates = []
    for length in ordered[2 ** np.arange(len(ordered).bit_length()) - 1]:
        moved = w + length * step
        moved[crossing[lengths <= length]] = 0.0
        candidates.append(moved)
    return min(candidates, key=lambda moved: enet_objective(X, y, moved, lam, alpha))
