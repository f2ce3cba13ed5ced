"""The default Elastic Net solver: choose a route by the problem's shape, then certify every λ."""

import numpy as np

from solutions.elastic_net.certificate import certify, certify_from_gram, certify_from_residual
from solutions.elastic_net.data import Data
from solutions.elastic_net.dual_newton import dual_newton_path
from solutions.elastic_net.formulas import enet_objective
from solutions.elastic_net.plain import coordinate_descent, solve
from solutions.validation import Array, Indices

# A Newton-type method that needs more iterations than this at one λ is lost in rounding.
MAX_NEWTON_STEPS = 100
# A working set serves consecutive λ down to this share of the first.
BLOCK_RATIO = 0.65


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
            coef, gap, npass = _by_working_sets(data, positive, alpha, tol, limit)
        if positive.size < lambdas.size:
            coef, gap = np.column_stack([coef, np.zeros(data.p)]), np.append(gap, np.inf)
        if not (gap <= tol).all():
            npass += _repair(data, coef, gap, lambdas, alpha, tol, max_iter)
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


def _by_working_sets(
    data: Data, lambdas: Array, alpha: float, tol: float, max_iter: int
) -> tuple[Array, Array, int]:
    """Solve a block of λ on a few likely features, and check the rest by one matrix product.

    The fits before the first λ at which another feature wants in are kept. The next block starts
    there, with that feature included.
    """
    from solutions.elastic_net.active_set import active_set_path

    X, y, n = data.X, data.y, data.n
    coef, gap = np.zeros((len(lambdas), data.p)), np.zeros(len(lambdas))
    w, urgency = np.zeros(data.p), np.abs(data.correlation)
    required = np.zeros(data.p, dtype=bool)
    done = npass = 0
    while done < len(lambdas):
        block = lambdas[done:][lambdas[done:] >= BLOCK_RATIO * lambdas[done]]
        chosen = _working_set(required | (w != 0), urgency, alpha * block[-1])
        columns = X[:, chosen]
        if alpha < 1 and len(chosen) > max(4 * n, 300):
            fits, used = dual_newton_path(columns, y, w[chosen], block, alpha, max_iter)
        else:
            gram, correlation = columns.T @ columns / n, data.correlation[chosen]
            fits, used = active_set_path(gram, correlation, w[chosen], block, alpha, tol, max_iter)
        npass += used

        residuals = y - fits.T @ columns.T
        correlations = (residuals / n) @ X
        pull = np.abs(correlations) / block[:, None]
        pull[:, chosen] = 0.0
        missed = pull.max(axis=1) > alpha
        kept = int(missed.argmax()) if missed.any() else len(block)
        coef[done : done + len(block), chosen] = fits.T
        coef[done + kept : done + len(block)] = 0.0
        gap[done : done + len(block)] = certify_from_residual(
            residuals.T, correlations[:, chosen].T, y, fits, block, alpha
        )
        done += kept
        latest = min(kept, len(block) - 1)
        w[chosen] = np.nan_to_num(fits[:, latest])
        urgency = np.abs(correlations[-1])
        required[:] = False
        if kept < len(block):
            # Without progress the set only grows, so the loop ends.
            required[chosen] = True if kept == 0 else fits.any(axis=1)
            required[pull[kept].argmax()] = True
            urgency = np.maximum(urgency, pull.max(axis=0) * block[-1])
    return coef.T, gap, npass


def _working_set(required: Array, urgency: Array, l1: float) -> Indices:
    """The required features, and those of the others that correlate most with the residual."""
    count = np.count_nonzero(required)
    wanting = np.count_nonzero(urgency[~required] > l1)
    size = count + 50 + min(wanting, count + 50)
    if size >= len(required):
        return np.arange(len(required))
    return np.sort(np.argpartition(np.where(required, -np.inf, -urgency), size)[:size])


def _repair(
    data: Data, coef: Array, gap: Array, lambdas: Array, alpha: float, tol: float, max_iter: int
) -> int:
    """Finish in place, from X itself, each λ that is not certified. Returns the iterations used."""
    X, y = data.X, data.y
    doubtful = np.flatnonzero(~(gap <= tol))
    gap[doubtful] = certify(X, y, coef[:, doubtful], lambdas[doubtful], alpha)
    sweeps, npass = coordinate_descent(X, y, alpha), 0
    for k in np.flatnonzero(~(gap <= tol)):
        lam = lambdas[k]
        starts = (coef[:, k - 1] if k else np.zeros(data.p)), coef[:, k]
        start = min(starts, key=lambda w: enet_objective(X, y, w, lam, alpha))
        coef[:, k], gap[k], used = solve(X, y, sweeps, start, lam, alpha, tol, max_iter, patience=1)
        npass += used
    return npass
