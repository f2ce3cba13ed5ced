"""Right paths in each geometry, as source text: the audit's variations, and the mistakes' bases."""

from typing import Any

import numpy as np

from grader.exercises import edited

EIGEN = """
def kernel_lhsc_path(K, y, lambdas, tol=1e-8, max_iter=100000):
    N = len(y)
    d, Q = np.linalg.eigh(K)
    theta = np.zeros(N + 1)
    path = np.zeros((N + 1, len(lambdas)))
    for column, lam in enumerate(lambdas):
        steps = 1 / (2 * d / N + 2 * lam)
        ahead, k = theta, 0
        for _ in range(max_iter):
            u = y * (ahead[0] + K @ ahead[1:])
            r = -y / np.maximum(u, 1) / N
            h = r + 2 * lam * ahead[1:]
            new = ahead - np.append(r.sum() / 2, Q @ (steps * (Q.T @ h)))
            change, theta = new - theta, new
            if np.abs(change).max() < tol:
                break
            k = 1 if (ahead - new) @ change > 0 else k + 1
            ahead = new + (k - 1) / (k + 2) * change
        path[:, column] = theta
    return path
"""
"""The notebook's method: a step size for each eigenvector, with restart."""


def iterated_path(*arguments: Any, **options: Any) -> np.ndarray:
    """What that method returns, for cases that depend on where it is stopped."""
    names: dict[str, Any] = {"np": np}
    exec(EIGEN, names)
    return names["kernel_lhsc_path"](*arguments, **options)


PREPARATION = "d, Q = np.linalg.eigh(K)"
STEPS = "steps = 1 / (2 * d / N + 2 * lam)"
MOVE = "np.append(r.sum() / 2, Q @ (steps * (Q.T @ h)))"
MOMENTUM = "(k - 1) / (k + 2)"
RESTART = "1 if (ahead - new) @ change > 0 else k + 1"
STOP = "np.abs(change).max() < tol"
START = "ahead, k = theta, 0"
GRID = "enumerate(lambdas)"
ONES = "np.c_[np.ones(N), K]"

SCALAR_STEP = edited(
    EIGEN,
    *(PREPARATION, f"top, wide = np.linalg.norm(K, 2), np.linalg.norm({ONES}, 2)"),
    *(STEPS, "L = wide**2 / N + 2 * lam * top"),
    *(MOVE, "np.append(r.sum(), K @ h) / L"),
)
"""Plain FISTA on (α₀, α)."""

FEATURES = edited(
    EIGEN,
    *(PREPARATION, f"{PREPARATION}; Q, d = Q[:, d > 1e-10], d[d > 1e-10]; Z = Q * np.sqrt(d)"),
    *("np.zeros(N + 1)", "np.zeros(len(d) + 1)"),
    *(STEPS, "L = np.linalg.norm(np.c_[np.ones(N), Z], 2) ** 2 / N + 2 * lam"),
    *("K @ ahead", "Z @ ahead"),
    *("h = r + ", "h = r @ Z + "),
    *(MOVE, "np.append(r.sum(), h) / L"),
    *("column] = theta", "column] = np.append(theta[0], Q @ (theta[1:] / np.sqrt(d)))"),
)
"""The linear classifier on the features Q√D."""

MAJORISED = edited(
    EIGEN,
    *(PREPARATION, f"A = {ONES}"),
    *(STEPS, "inverse = np.linalg.pinv(A.T @ A / N + 2 * lam * np.pad(K, (1, 0)), 1e-12)"),
    *(MOVE, "inverse @ np.append(r.sum(), K @ h)"),
)
"""Minimises the tightest quadratic bound, intercept included."""

BACKTRACKING = """
def kernel_lhsc_path(K, y, lambdas, tol=1e-8, max_iter=100000):
    def objective(theta, lam):
        u = y * (theta[0] + K @ theta[1:])
        return np.where(u <= 1, 1 - u, -np.log(u)).mean() + lam * theta[1:] @ K @ theta[1:]

    theta, columns = np.zeros(len(y) + 1), []
    for lam in lambdas:
        ahead, t, L = theta, 1, 1.0
        for _ in range(max_iter):
            r = -y / np.maximum(y * (ahead[0] + K @ ahead[1:]), 1) / len(y)
            g, here = np.append(r.sum(), K @ (r + 2 * lam * ahead[1:])), objective(ahead, lam)
            while objective(ahead - g / L, lam) > here - g @ g / (2 * L) + 1e-15:
                L *= 2
            previous, theta = theta, ahead - g / L
            if g @ g < tol:
                break
            t, before = (1 + np.sqrt(1 + 4 * t * t)) / 2, t
            ahead = theta + (before - 1) / t * (theta - previous)
        columns.append(theta)
    return np.array(columns).T
"""
LINE_SEARCH = edited(BACKTRACKING, "while objective", "L *= 0.8\n            while objective")
"""Backtracking whose step may grow again."""

VARIATIONS = [
    EIGEN,
    SCALAR_STEP,
    FEATURES,
    MAJORISED,
    BACKTRACKING,
    LINE_SEARCH,
    edited(EIGEN, RESTART, "k + 1"),
    edited(EIGEN, RESTART, "k + 1", STOP, "change @ change < tol"),
    edited(EIGEN, RESTART, "k % 50 + 1", STOP, "np.abs(h).max() + abs(r.sum()) < tol"),
    edited(EIGEN, GRID, "sorted(enumerate(lambdas), key=lambda pair: -pair[1])"),
    edited(EIGEN, "np.zeros(N + 1)", "np.r_[y.mean(), np.zeros(N)]; print(d)"),
    edited(EIGEN, "K @ ahead[1:]", "np.array([sum(row * ahead[1:]) for row in K])"),
    edited(SCALAR_STEP, "(K, 2)", "(K)", "K], 2)", "K])", RESTART, "k + 1"),
    edited(FEATURES, "Z], 2)", "Z])"),
    edited(EIGEN, "np.zeros(N + 1)", "np.ones(N + 1)", MOVE, f"{MOVE} / 2", RESTART, "k + 1"),
]
