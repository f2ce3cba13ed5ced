"""`lhsc`: the public entry to the leaky hockey stick solvers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from solutions.hockey_stick.loss import lhs_curvature, lhs_grad
from solutions.hockey_stick.problem import FeatureProblem
from solutions.kernels import vanilladot
from solutions.paths import report_failures
from solutions.validation import Array, as_labels, as_lambdas, as_matrix, as_shares


@dataclass(frozen=True, eq=False)
class LhscPath:
    alpha: Array
    lambdas: Array
    gap: Array
    npass: int
    jerr: int
    info: dict[str, Any]
    beta: Array | None
    x: Array

    def predict(self, x_new: ArrayLike, type: str = "class") -> Array:
        rows, kern = as_matrix(x_new, "x_new"), self.info["kern"]
        if self.beta is not None:
            link = rows @ self.beta + self.alpha[0]
        else:
            link = (kern(rows, self.x) if callable(kern) else rows) @ self.alpha[1:] + self.alpha[0]
        return link if type == "link" else np.where(link > 0, 1.0, -1.0)


def lhsc(
    x: ArrayLike,
    y: ArrayLike,
    kern: Any,
    lambdas: ArrayLike,
    eps: float = 1e-5,
    maxit: int = 100_000,
    weights: ArrayLike | None = None,
    method: str = "auto",
    *,
    tol: float = 1e-8,
) -> LhscPath:
    """Fit the classifier at each λ. With `kern="precomputed"`, `x` is the kernel matrix."""
    x = as_matrix(x, "x")
    y, shares, grid = as_labels(y, len(x)), as_shares(weights, len(x)), as_lambdas(lambdas)
    linear = isinstance(kern, vanilladot)
    if linear and len(x) >= x.shape[1]:
        features, basis = x, np.eye(x.shape[1])
    else:
        spectrum, vectors = np.linalg.eigh(kern(x, x) if callable(kern) else x)
        kept = spectrum > 1e-15 * spectrum[-1]
        root = np.sqrt(spectrum[kept])
        features, basis = vectors[:, kept] * root, vectors[:, kept] / root
    problem = FeatureProblem(features, y, shares)
    design = np.column_stack([np.ones(len(y)), features])
    coef, npass = problem.start(), 0
    alpha, gap = np.zeros((len(basis) + 1, len(grid))), np.zeros(len(grid))
    for k in np.argsort(-grid):
        ridge = 2 * grid[k] * (np.arange(len(coef)) > 0)
        for _ in range(min(int(maxit), 500)):
            npass += 1
            margins = y * (design @ coef)
            gradient = (shares * y * lhs_grad(margins)) @ design + ridge * coef
            hessian = (design.T * shares * (lhs_curvature(margins) + 1e-10)) @ design
            step = np.linalg.solve(hessian + np.diag(ridge), -gradient)
            before = problem.objective(coef, grid[k])
            while problem.objective(coef + step, grid[k]) > before + 1e-14:
                step /= 2
            coef = coef + step
            gap[k] = problem.gap(coef, grid[k])
            if gap[k] <= tol and np.abs(step).max() < eps:
                break
        alpha[0, k], alpha[1:, k] = coef[0], basis @ coef[1:]
    beta = (alpha[1:] if len(x) >= x.shape[1] else x.T @ alpha[1:]) if linear else None
    jerr = report_failures(gap <= tol, grid, gap, "maxit")
    return LhscPath(
        alpha, grid, gap, npass, jerr, {"eps": eps, "maxit": maxit, "kern": kern}, beta, x
    )
