"""Coordinate descent and FISTA for the Elastic Net, in plain numpy."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from solutions.elastic_net.certificate import certify
from solutions.elastic_net.formulas import enet_gradient, enet_lipschitz, enet_prox, enet_update
from solutions.elastic_net.polish import polish
from solutions.proximal import fista_steps
from solutions.validation import Array

# Given a start and λ, yields ever better weights.
Iteration = Callable[[Array, float], Iterator[Array]]


def coordinate_descent(X: Array, y: Array, alpha: float) -> Iteration:
    """Each iteration sweeps over the features, setting each weight to its best value."""
    n = len(y)
    columns = np.ascontiguousarray(X.T)
    mean_square = np.mean(X**2, axis=0)

    def sweeps(start: Array, lam: float) -> Iterator[Array]:
        w = start.copy()
        while True:
            residual = y - X @ w
            # A zero weight with |ρ| ≤ λα would stay zero, so this sweep can pass it by.
            moving = (w != 0) | (np.abs(columns @ residual) / n > lam * alpha)
            for j in np.flatnonzero(moving & (mean_square > 0)):
                rho = columns[j] @ residual / n + mean_square[j] * w[j]
                updated = enet_update(rho, lam, alpha, mean_square[j])
                residual -= (updated - w[j]) * columns[j]
                w[j] = updated
            yield w.copy()

    return sweeps


def accelerated_gradient(X: Array, y: Array, alpha: float) -> Iteration:
    """Each iteration is a FISTA step with restart, as if every column had mean square 1."""
    mean_square = np.mean(X**2, axis=0)
    mean_square[mean_square == 0] = 1.0
    step = 1 / (max(enet_lipschitz(X / np.sqrt(mean_square)), 1.0) * mean_square)

    def steps(start: Array, lam: float) -> Iterator[Array]:
        prox = partial(enet_prox, lam=lam, alpha=alpha)
        return fista_steps(partial(enet_gradient, X, y), prox, start, step, restart=True)

    return steps


# Each algorithm, and how many of its iterations may pass before the weights are polished.
METHODS = {"cd": (coordinate_descent, 20), "fista": (accelerated_gradient, 200)}


def solve(
    X: Array,
    y: Array,
    iteration: Iteration,
    w: Array,
    lam: float,
    alpha: float,
    tol: float,
    max_iter: int,
    patience: int,
) -> tuple[Array, float, int]:
    """Iterate from `w` until the relative gap is under `tol`; return weights, gap and iterations.

    The weights are polished on convergence, and after every `patience` iterations without it.
    """
    used = stalls = 0
    best = np.inf
    while True:
        start, before = w, used
        for w in islice(iteration(start, lam), min(patience, max_iter - used)):
            used += 1
            gap = certify(X, y, w, lam, alpha)
            if gap <= tol:
                break
        if gap <= tol or used - before == patience or lam == 0:
            polished, polished_gap = polish(X, y, w, lam, alpha)
            if polished_gap <= gap or gap > tol:
                w, gap = polished, polished_gap
        # The same signs give the same polished fit, so meeting them again means rounding rules.
        stalls += gap >= best and np.array_equal(np.sign(w), np.sign(start))
        best = min(best, gap)
        if gap <= tol or used == max_iter or stalls == 3:
            return w, gap, used


def plain_path(
    X: Array, y: Array, lambdas: Array, alpha: float, method: str, tol: float, max_iter: int
) -> tuple[Array, Array, int]:
    """Solve each λ from the one before. Returns (p, L) weights, gaps and the iterations used."""
    algorithm, patience = METHODS[method]
    iteration = algorithm(X, y, alpha)
    coef, gap, npass = np.zeros((X.shape[1], len(lambdas))), np.zeros(len(lambdas)), 0
    w = np.zeros(X.shape[1])
    for k, lam in enumerate(lambdas):
        w, gap[k], used = solve(X, y, iteration, w, lam, alpha, tol, max_iter, patience)
        coef[:, k] = w
        npass += used
    return coef, gap, npass
