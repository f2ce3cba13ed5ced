"""`enet_path`: the public entry to the Elastic Net solvers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from solutions.elastic_net.formulas import centre, lambda_max_from
from solutions.elastic_net.plain import plain_path
from solutions.paths import descending_route, report_failures
from solutions.validation import (
    Array,
    as_count,
    as_lambdas,
    as_matrix,
    as_number,
    as_vector,
    check_choice,
)


@dataclass(frozen=True, eq=False)
class EnetPath:
    """Elastic Net fits. Column or entry k belongs to `lambdas[k]`."""

    lambdas: Array
    coef: Array
    intercept: Array
    gap: Array
    alpha: float
    npass: int
    jerr: int

    def predict(self, X_new: ArrayLike) -> Array:
        """Return (m, L) predictions."""
        return as_matrix(X_new, "X_new", len(self.coef)) @ self.coef + self.intercept


def enet_path(
    X: ArrayLike,
    y: ArrayLike,
    lambdas: ArrayLike | None = None,
    alpha: float = 0.5,
    fit_intercept: bool = True,
    method: str = "auto",
    *,
    tol: float = 1e-8,
    max_iter: int = 10_000,
    n_lambdas: int = 100,
    lambda_min_ratio: float | None = None,
) -> EnetPath:
    """Minimise (1/2n)‖y − b − Xw‖² + λ(α‖w‖₁ + (1−α)/2 ‖w‖²) for each λ."""
    X = as_matrix(X, "X")
    y = as_vector(y, "y", len(X))
    alpha = as_number(alpha, "alpha", 0, 1)
    check_choice(method, "method", ("auto", "cd", "fista"))
    n, p = X.shape
    x_mean, y_mean = np.zeros(p), np.zeros(())
    if fit_intercept:
        (X, x_mean), (y, y_mean) = centre(X), centre(y)
    top = lambda_max_from(X.T @ y / n, alpha) or 1.0
    if lambdas is None:
        lambdas = top * (lambda_min_ratio or (1e-3 if n > p else 1e-2)) ** np.linspace(
            0, 1, n_lambdas
        )
    grid = as_lambdas(lambdas)
    route, position = descending_route(grid, top, 3.0 if p >= n and alpha > 0 else 1e20)
    coef, gap, counts = plain_path(
        X,
        y,
        route,
        alpha,
        "cd" if method == "auto" else method,
        tol,
        as_count(max_iter, "max_iter"),
    )
    coef, gap = coef[:, position], gap[position]
    jerr = report_failures(gap <= tol, grid, gap, "max_iter")
    return EnetPath(grid, coef, y_mean - x_mean @ coef, gap, alpha, int(counts.sum()), jerr)
