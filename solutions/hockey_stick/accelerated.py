"""FISTA with restart for the LHSC, on centred and orthogonal features."""

from collections.abc import Iterator

import numpy as np

from solutions.hockey_stick.loss import lhs_grad
from solutions.hockey_stick.problem import FeatureProblem, Solution, Stopping
from solutions.proximal import fista_steps
from solutions.validation import Array

# The stopping rule costs several iterations, so it is tried only this often.
CHECK_EVERY = 5


def lhsc_steps(problem: FeatureProblem, start: Array, lam: float, floor: float) -> Iterator[Array]:
    """FISTA's iterates, for a problem whose margins all stay at or above `floor`, or for floor 1.

    There V′(u) = −1/max(u, floor) is 1/floor²-Lipschitz. The features are orthogonal, so each
    coefficient may step by floor² over its feature's mean square.
    """
    Z, signed_shares = problem.design, problem.shares * problem.y

    def grad(coef: Array) -> Array:
        pull = signed_shares * lhs_grad(problem.margins(coef) / floor) / floor
        return np.concatenate([[pull.sum()], pull @ Z])

    def prox(v: Array, step: Array) -> Array:
        return v / (1 + 2 * ridge * step)

    ridge = np.concatenate([[0.0], np.full(Z.shape[1], lam)])
    step = floor**2 / np.concatenate([[1.0], problem.mean_square])
    return fista_steps(grad, prox, start, step, restart=True)


def fista_solve(problem: FeatureProblem, start: Array, lam: float, stop: Stopping) -> Solution:
    """Iterate until the step is under `eps` and the duality gap under `tol`."""
    coef, floor = start, 1.0
    iterates = lhsc_steps(problem, coef, lam, floor)
    certified_at = np.inf
    for iteration in range(1, stop.maxit + 1):
        previous, coef = coef, next(iterates)
        if iteration % CHECK_EVERY and iteration < stop.maxit:
            continue
        if stop.is_small(coef - previous, coef) and (gap := problem.gap(coef, lam)) <= stop.tol:
            # Decision values are only as exact as √gap, so go on while more digits come cheaply.
            certified_at = min(certified_at, iteration)
            if gap <= 1e-4 * stop.tol or iteration >= min(2 * certified_at, stop.maxit):
                return Solution(coef, gap, iteration, converged=True)
        # On separable data a small λ makes every margin huge and the loss nearly flat.
        least = max(1.0, problem.margins(coef).min())
        if not floor <= least <= 4 * floor:
            floor = max(1.0, least / 2)
            iterates = lhsc_steps(problem, coef, lam, floor)
    return Solution(coef, problem.gap(coef, lam), stop.maxit, converged=False)
