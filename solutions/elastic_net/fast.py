"""The default Elastic Net solver: choose a route by the problem's shape, then certify every λ."""

import numpy as np

from solutions.elastic_net.certificate import certify, certify_from_gram
from solutions.elastic_net.data import Data
from solutions.elastic_net.formulas import enet_objective
from solutions.elastic_net.plain import coordinate_descent, solve
from solutions.elastic_net.polish import polish
from solutions.elastic_net.working_sets import WorkingSetSolver
from solutions.validation import Array

# A Newton-type method that needs more iterations than this at one λ is lost in rounding.
MAX_NEWTON_STEPS = 100


def fast_path(
    data: Data, lambdas: Array, alpha: float, tol: float, max_iter: int
) -> tuple[Array, Array, int]:
    """Solve descending λ. Returns (p, L) weights, relative gaps and the iterations used."""
    positive = lambdas[lambdas > 0]
    limit = min(max_iter, MAX_NEWTON_STEPS)
    with np.errstate(all="ignore"):  # an overflow shows in the gap, and is then repaired
        if positive.size == 0:
            coef, gap, npass = np.zeros((data.p, 0)), np.zeros(0), 0
        elif alpha == 0:
            coef, gap, npass = _ridge(data, positive)
        elif data.gram is not None:
            from solutions.elastic_net.active_set import active_set_path

            moments = data.gram, data.correlation
            coef, npass = active_set_path(*moments, np.zeros(data.p), positive, alpha, tol, limit)
            gap = certify_from_gram(*moments, data.y, coef, positive, alpha)
        else:
            coef, gap, npass = WorkingSetSolver(data, positive, alpha, tol, limit).solve()
        if not (gap <= tol).all():
            npass += _repair(data, coef, gap, positive, alpha, tol, max_iter - limit)
    if positive.size < lambdas.size:
        w, excess = polish(data.X, data.y, np.zeros(data.p), 0.0, alpha)
        coef, gap, npass = np.column_stack([coef, w]), np.append(gap, excess), npass + 1
    return coef, gap, npass


def _ridge(data: Data, lambdas: Array) -> tuple[Array, Array, int]:
    """Every ridge fit from one eigendecomposition of XᵀX/n or XXᵀ/n, whichever is smaller."""

    def solve_shifted(matrix: Array, right: Array) -> Array:
        spectrum, vectors = np.linalg.eigh(matrix)
        return vectors @ ((right @ vectors)[:, None] / (np.abs(spectrum)[:, None] + lambdas))

    if data.p > data.n:
        coef = data.X.T @ solve_shifted(data.X @ data.X.T / data.n, data.y / data.n)
        return coef, certify(data.X, data.y, coef, lambdas, 0.0), 1
    gram = data.X.T @ data.X / data.n if data.gram is None else data.gram
    coef = solve_shifted(gram, data.correlation)
    coef[gram.diagonal() == 0] = 0.0
    return coef, certify_from_gram(gram, data.correlation, data.y, coef, lambdas, 0.0), 1


def _repair(
    data: Data, coef: Array, gap: Array, lambdas: Array, alpha: float, tol: float, max_iter: int
) -> int:
    """Finish in place, from X itself, each λ that is not certified. Returns the iterations used."""
    X, y = data.X, data.y
    doubtful = np.flatnonzero(~(gap <= tol))
    gap[doubtful] = certify(X, y, coef[:, doubtful], lambdas[doubtful], alpha)
    if max_iter == 0:
        return 0
    sweeps, npass = coordinate_descent(X, y, alpha), 0
    for k in np.flatnonzero(~(gap <= tol)):
        lam = lambdas[k]
        starts = (coef[:, k - 1] if k else np.zeros(data.p)), coef[:, k]
        start = min(starts, key=lambda w: enet_objective(X, y, w, lam, alpha))
        coef[:, k], gap[k], used = solve(X, y, sweeps, start, lam, alpha, tol, max_iter, patience=1)
        npass += used
    return npass
