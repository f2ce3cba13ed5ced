"""`enet_path`: the public entry to the Elastic Net solvers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from solutions.elastic_net.data import Data
from solutions.elastic_net.fast import fast_path
from solutions.elastic_net.formulas import lambda_max_from
from solutions.elastic_net.plain import plain_path
from solutions.paths import descending_route, report_failures
from solutions.validation import (
    Array,
    as_count,
    as_lambdas,
    as_matrix,
    as_new_rows,
    as_number,
    as_vector,
    check_choice,
    column_names,
)

MANY_FEATURES = 1000


@dataclass(frozen=True, eq=False)
class EnetPath:
    """Elastic Net fits. Column or entry k belongs to `lambdas[k]`.

    Attributes:
        coef: (p, L) weights.
        gap: (L,) duality gaps, each divided by its objective.
        npass: Iterations, summed over the path.
        jerr: How many λ did not converge, so 0 if all is well.
    """

    lambdas: Array
    coef: Array
    intercept: Array
    gap: Array
    alpha: float
    npass: int
    jerr: int
    feature_names: tuple[str, ...] | None = None

    def predict(self, X_new: ArrayLike) -> Array:
        """Return (m, L) predictions."""
        return as_new_rows(X_new, len(self.coef), self.feature_names) @ self.coef + self.intercept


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
    """Minimise (1/2n)‖y − b − Xw‖² + λ(α‖w‖₁ + (1−α)/2 ‖w‖²) for each λ, with warm starts.

    Args:
        X: (n, p) features, used as they are: nothing is standardised.
        y: (n,) targets.
        lambdas: Strengths, in any order. By default `n_lambdas` values fall geometrically from
            λmax to `lambda_min_ratio` times it: 0.001 if n > p, else 0.01.
        alpha: The mix: 1 is the lasso and 0 is ridge.
        fit_intercept: Whether there is an unpenalised b.
        method: "auto" is a compiled active-set method. "cd" and "fista" are plain numpy.
        tol: A λ is solved once its duality gap is at most this share of its objective.
        max_iter: Iterations per λ. Running out sets `jerr`, warns and keeps the fit.
    """
    names, X = column_names(X), as_matrix(X, "X")
    y = as_vector(y, "y", len(X))
    alpha = as_number(alpha, "alpha", 0, 1)
    tol, max_iter = as_number(tol, "tol", above=True), as_count(max_iter, "max_iter")
    check_choice(method, "method", ("auto", "cd", "fista"))

    data = Data(X, y, fit_intercept, want_gram=method == "auto")
    top = lambda_max_from(data.correlation, alpha) or 1.0
    if lambdas is None:
        if lambda_min_ratio is None:
            lambda_min_ratio = 1e-3 if data.n > data.p else 1e-2
        ratio = as_number(lambda_min_ratio, "lambda_min_ratio", 0, 1, above=True)
        lambdas = top * ratio ** np.linspace(0, 1, as_count(n_lambdas, "n_lambdas"))
    grid = as_lambdas(lambdas)

    # With many features, a long jump in λ would let in far more of them than belong.
    needs_stones = alpha > 0 and data.p >= min(data.n // 2, MANY_FEATURES)
    route, position = descending_route(grid, top, 2.0 if needs_stones else np.inf)
    if method == "auto":
        coef, gap, npass = fast_path(data, route, alpha, tol, max_iter)
    else:
        coef, gap, npass = plain_path(data.X, data.y, route, alpha, method, tol, max_iter)
    if not np.array_equal(route, grid):
        coef, gap = coef[:, position], gap[position]
    jerr = report_failures(gap <= tol, grid, gap, "max_iter")
    return EnetPath(grid, coef, data.y_mean - data.x_mean @ coef, gap, alpha, npass, jerr, names)
