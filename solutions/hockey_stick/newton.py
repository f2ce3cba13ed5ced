"""Newton's method with a line search for the LHSC, in either form of the problem."""

from collections.abc import Callable

import numpy as np

from solutions.arrays import cholesky_solver
from solutions.hockey_stick.loss import lhs_curvature, lhs_grad
from solutions.hockey_stick.problem import FeatureProblem, Problem, Solution, Stopping
from solutions.validation import Array

# Given the coefficients, the margins and λ, returns a step and the change that it makes in f.
Direction = Callable[[Array, Array, float], tuple[Array, Array]]

# After this many checks at which the gap has not halved, rounding is taken to be the limit.
MAX_STALLS = 6
# Up to this many features, factoring the Hessian is faster than conjugate gradients.
FEW_FEATURES = 150


def newton_solve(
    problem: Problem, direction: Direction, start: Array, lam: float, stop: Stopping
) -> Solution:
    """Iterate until the step is under `eps` and the duality gap under `tol`."""
    coef, values = start, problem.values(start)
    lowest = best_gap = np.inf
    stalls = 0
    for iteration in range(1, stop.maxit + 1):
        margins = problem.margins(coef, values)
        try:
            step, change = direction(coef, margins, lam)
        except np.linalg.LinAlgError:
            break
        penalty_slope = 2 * lam * problem.inner(coef, step, change)
        penalty_curvature = 2 * lam * problem.inner(step, step, change)
        length = _line_search(
            problem.shares, margins, problem.margins(step, change), penalty_slope, penalty_curvature
        )
        if length > 0:
            coef, values = coef + length * step, values + length * change

        objective = problem.objective(coef, lam, values)
        small = stop.is_small(length * step, coef)
        flat = not objective < lowest - 1e-15
        lowest = min(lowest, objective)
        if small or flat:
            values = problem.values(coef)
            gap = problem.gap(coef, lam, values)
            stalls += flat and not gap < best_gap / 2
            best_gap = min(best_gap, gap)
            if (small and gap <= stop.tol) or stalls == MAX_STALLS:
                return Solution(coef, gap, iteration, converged=gap <= stop.tol)
    return Solution(coef, problem.gap(coef, lam), iteration, converged=False)


def _line_search(
    shares: Array, margins: Array, change: Array, penalty_slope: float, penalty_curvature: float
) -> float:
    """A length near the minimum along the step, found from slopes, which rounding spares longer."""
    weighted = shares * change

    def slope(t: float) -> float:
        return weighted @ lhs_grad(margins + t * change) + penalty_slope + t * penalty_curvature

    initial = slope(0.0)
    if not initial < -1e-17:  # nothing to gain, but a flat step still makes α exact
        return float(abs(slope(1.0)) < 1e-14)
    low, high, t = 0.0, np.inf, 1.0
    for _ in range(100):
        current = slope(t)
        # By convexity the second condition proves that the objective has fallen.
        if abs(current) <= -0.05 * initial and (current <= 0 or slope(t / 2) <= -current):
            return t
        low, high = (t, high) if current < 0 else (low, t)
        curvature = float(weighted @ (change * lhs_curvature(margins + t * change)))
        curvature += penalty_curvature
        t = t - current / curvature if curvature > 0 else np.nan
        if not low < t < min(high, 1e3):
            t = (low + high) / 2 if high < np.inf else 2 * low
    return low


class FeatureDirection:
    """Newton steps on features, from the (p+1)-square Hessian."""

    def __init__(self, problem: FeatureProblem) -> None:
        self.problem = problem
        self.design = np.column_stack([np.ones(len(problem.y)), problem.design])
        self.iterative = problem.design.shape[1] > FEW_FEATURES

    def __call__(self, coef: Array, margins: Array, lam: float) -> tuple[Array, Array]:
        problem, Z = self.problem, self.design
        ridge = np.concatenate([[0.0], np.full(len(coef) - 1, 2 * lam)])
        downhill = problem.pull(margins) @ Z - ridge * coef
        # A trace of curvature on the straight part of V keeps the Hessian invertible.
        curvature = problem.shares * np.where(margins > 1, lhs_curvature(margins), 1e-12)
        step = self._iterate(curvature, ridge, downhill) if self.iterative else None
        if step is None:
            self.iterative = False  # smaller λ would only be harder
            scaled = np.sqrt(curvature)[:, None] * Z
            hessian = scaled.T @ scaled
            np.fill_diagonal(hessian, hessian.diagonal() * (1 + 1e-13) + ridge)
            step = cholesky_solver(hessian)(downhill)
        return step, problem.values(step)

    def _iterate(self, curvature: Array, ridge: Array, downhill: Array) -> Array | None:
        """Conjugate gradients, for about as long as a factorisation would take."""
        from scipy.sparse.linalg import LinearOperator, cg

        Z, size = self.design, len(ridge)
        scale = np.sqrt(curvature.sum() * np.append(1.0, self.problem.mean_square) + ridge)

        def product(v: Array) -> Array:
            return ((curvature * (Z @ (v / scale))) @ Z + ridge * v / scale) / scale

        hessian = LinearOperator((size, size), product, dtype=float)
        step, failed = cg(hessian, downhill / scale, rtol=1e-2, maxiter=size // 10)
        return None if failed else step / scale
