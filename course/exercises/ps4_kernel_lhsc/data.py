"""The data that the notebook loads."""

from typing import Any

import numpy as np

from solutions import kernel_lhsc_objective, lhsc, load_breast_cancer, rbfdot, vanilladot
from solutions.validation import Array

from ..common.classification import bupa
from .objective import gradient_at
from .problems import exact_path
from .validation import cv_errors

FOLDS = 5


def _stratified_folds(rng: np.random.Generator, y: Array) -> Array:
    folds = np.zeros(len(y), int)
    folds[np.lexsort([rng.random(len(y)), y])] = np.arange(len(y)) % FOLDS
    return folds


def _arcs(rng: np.random.Generator, negatives: int, positives: int) -> list[Array]:
    """Two interlocking arcs, with noise: X, y and each row's place along its arc."""
    y = np.repeat([-1, 1], [negatives, positives])
    angle = rng.uniform(0, np.pi, len(y))
    arcs = y[:, None] * np.c_[np.cos(angle) - 0.5, np.sin(angle) - 0.25]
    return [arcs + rng.normal(0, 0.25, arcs.shape), y, angle]


def moons() -> dict[str, Any]:
    """The classes differ in size, in every training set too, so that each intercept is unique."""
    rng = np.random.default_rng(4)
    X, y, angle = _arcs(rng, 40, 60)
    folds = _stratified_folds(rng, y)
    X_test, y_test, _ = _arcs(rng, 400, 600)
    # Neighbours along an arc become neighbours in the picture of K.
    order = np.lexsort([angle, y])
    return {
        "X": X[order],
        "y": y[order],
        "folds": folds[order],
        "X_test": X_test,
        "y_test": y_test,
    }


def race(sigma: float = 1, lam: float = 1e-3) -> dict[str, Any]:
    """How far above the minimum FISTA is on the moons, with one step size for every direction."""
    data = moons()
    K, y = rbfdot(sigma)(data["X"]), data["y"]
    minimum = kernel_lhsc_objective(K, y, exact_path(K, y, [lam])[:, 0], lam)
    curvature = np.linalg.norm(np.c_[np.ones(len(y)), K], 2) ** 2 / len(y)
    step = 1 / (curvature + 2 * lam * np.linalg.norm(K, 2))
    counts = np.unique(np.geomspace(1, 1000, 25).round().astype(int))
    theta = ahead = np.zeros(len(y) + 1)
    excess = []
    for k in range(1, counts[-1] + 1):
        previous, theta = theta, ahead - step * gradient_at(K, y, ahead, lam)
        ahead = theta + (k - 1) / (k + 2) * (theta - previous)
        if k in counts:
            excess.append(kernel_lhsc_objective(K, y, theta, lam) - minimum)
    return {
        "sigma": sigma,
        "lam": lam,
        "minimum": float(minimum),
        "counts": counts,
        "excess": np.array(excess),
    }


def few_biopsies(lam: float = 0.1) -> dict[str, Any]:
    """Fewer rows than features, and the linear fit found without any kernel."""
    data = load_breast_cancer().scaled()
    rows = np.r_[np.flatnonzero(data.y < 0)[:12], np.flatnonzero(data.y > 0)[:8]]
    X, y = data.X[rows], data.y[rows]
    # Repeating the rows changes no mean, and makes the solver work on the features.
    theta = lhsc(np.tile(X, (2, 1)), np.tile(y, 2), vanilladot(), [lam], tol=1e-12).alpha[:, 0]
    return {"X": X, "y": y, "lam": lam, "beta": theta[1:], "credit": data.credit}


def bupa_with_results() -> dict[str, Any]:
    data = bupa()
    K, y, lambdas = rbfdot(sigma=1)(data["X"]), data["y"], data["lambdas"]
    fits = zip(exact_path(K, y, lambdas).T, lambdas, strict=True)
    return data | {
        "minima": np.array([kernel_lhsc_objective(K, y, *each) for each in fits]),
        "held_out_errors": cv_errors(K, y, lambdas, _stratified_folds(np.random.default_rng(0), y)),
    }
