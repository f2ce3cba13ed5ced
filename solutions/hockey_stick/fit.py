"""`lhsc`: the public entry to the leaky hockey stick solvers."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from solutions.hockey_stick.kernel_matrix import KernelLike, check_kernel, evaluate, training_matrix
from solutions.hockey_stick.problem import Stopping
from solutions.hockey_stick.routes import MATRICES_NEEDED, kernel_path, linear_path
from solutions.kernels import vanilladot
from solutions.memory import require_room
from solutions.paths import descending_route, report_failures
from solutions.validation import (
    Array,
    as_count,
    as_labels,
    as_lambdas,
    as_matrix,
    as_new_rows,
    as_number,
    as_shares,
    check_choice,
    column_names,
)

# New rows are predicted in blocks whose kernel matrix has about this many entries.
PREDICT_BLOCK_ENTRIES = 2**22


@dataclass(frozen=True, eq=False)
class LhscPath:
    """LHSC fits. Column or entry k belongs to `lambdas[k]`.

    Attributes:
        alpha: Row 0 is the intercept. The rest is β for a linear fit with N ≥ p, else α.
        beta: The (p, L) slopes of a linear fit of any shape; None for other kernels.
        gap: (L,) absolute duality gaps.
        npass: Iterations, summed over the path.
        jerr: How many λ did not converge, so 0 if all is well.
        info: `eps`, `maxit`, `kern`, and `wt` (scaled to mean 1) if there were weights.
        call: The call that made the fit, as text.
        x: The training rows, where prediction needs them.
    """

    lambdas: Array
    alpha: Array
    beta: Array | None
    gap: Array
    npass: int
    jerr: int
    info: dict[str, Any]
    call: str
    x: Array | None = field(repr=False)
    feature_names: tuple[str, ...] | None = None

    def predict(self, x_new: ArrayLike, type: str = "class") -> Array:
        """Return (m, L) labels, or decision values for `type="link"`.

        After a precomputed fit, `x_new` is the (m, N) kernel matrix against the training rows.
        """
        check_choice(type, "type", ("class", "link"))
        if self.x is None:
            slopes = self.alpha[1:] if self.beta is None else self.beta
            link = as_new_rows(x_new, len(slopes), self.feature_names) @ slopes
        else:
            rows = as_new_rows(x_new, self.x.shape[1], self.feature_names)
            height = max(1, PREDICT_BLOCK_ENTRIES // len(self.x))
            blocks = (rows[start : start + height] for start in range(0, len(rows), height))
            kern = self.info["kern"]
            link = np.vstack([evaluate(kern, block, self.x) @ self.alpha[1:] for block in blocks])
        link += self.alpha[0]
        return link if type == "link" else np.where(link > 0, 1, -1)


def lhsc(
    x: ArrayLike,
    y: ArrayLike,
    kern: KernelLike,
    lambdas: ArrayLike,
    eps: float = 1e-5,
    maxit: int = 100_000,
    weights: ArrayLike | None = None,
    method: str = "auto",
    *,
    tol: float = 1e-8,
) -> LhscPath:
    """Minimise mean wᵢV(yᵢ(α₀ + Kᵢ·α)) + λ αᵀKα for each λ, with warm starts.

    With `vanilladot()` that is mean wᵢV(yᵢ(β₀ + xᵢ·β)) + λ β·β. The penalty has no half.

    Args:
        x: (N, p) features, used as they are, or the (N, N) kernel matrix.
        y: (N,) labels, −1 and 1.
        kern: A built-in kernel, any function `kern(A, B)`, or "precomputed".
        lambdas: Strengths, in any order.
        eps: A λ is solved once no coefficient moves by this much (times the largest, if that
            exceeds 1) and the duality gap is at most `tol`.
        maxit: Iterations per λ. Running out sets `jerr`, warns and keeps the fit.
        weights: (N,) non-negative weights w, scaled here to mean 1.
        method: "auto" is Newton's method. "fista" is FISTA with restart.
        tol: The absolute duality gap to reach.
    """
    names, x = column_names(x), as_matrix(x, "x")
    n, p = x.shape
    check_kernel(kern, x)
    y, shares, grid = as_labels(y, n), as_shares(weights, n), as_lambdas(lambdas)
    check_choice(method, "method", MATRICES_NEEDED)
    stop = Stopping(
        as_number(eps, "eps", above=True),
        as_number(tol, "tol", above=True),
        as_count(maxit, "maxit"),
    )
    rows = np.flatnonzero(shares)
    if np.ptp(y[rows]) == 0:
        raise ValueError(
            "y has only one class among the rows with weight, so the objective is unbounded "
            "below; include rows labelled -1 and rows labelled 1."
        )

    route, position = descending_route(grid)
    linear = type(kern) is vanilladot
    on_rows = not linear or n < p
    if linear:
        path = linear_path(x[rows], y[rows], shares[rows], route, method, stop, on_rows)
    else:
        already_held = not callable(kern) and len(rows) == n
        copies = MATRICES_NEEDED["fista" if route[-1] == 0 else method] - already_held
        require_room(len(rows), len(rows), copies)
        K = training_matrix(kern, x, rows)
        path = kernel_path(K, y[rows], shares[rows], route, method, stop)

    solutions = [path.solutions[k] for k in position]
    alpha = np.zeros((1 + (n if on_rows else p), len(grid)))
    filled = np.append(0, rows + 1) if on_rows else slice(None)
    alpha[filled] = np.column_stack([one.coef for one in solutions])
    gap = np.array([one.gap for one in solutions])
    info = {"eps": stop.eps, "maxit": stop.maxit, "kern": kern}
    if weights is not None:
        info["wt"] = n * shares
    return LhscPath(
        lambdas=grid,
        alpha=alpha,
        beta=None if path.beta is None else path.beta[:, position],
        gap=gap,
        npass=sum(one.iterations for one in path.solutions),
        jerr=report_failures(np.array([one.converged for one in solutions]), grid, gap, "maxit"),
        info=info,
        call=(
            f"lhsc(x=<{n}×{p}>, y=<{n}>, kern={kern!r}, lambdas=<{len(grid)}>, eps={stop.eps:g}, "
            f"maxit={stop.maxit}, weights={None if weights is None else f'<{n}>'}, "
            f"method={method!r}, tol={stop.tol:g})"
        ),
        x=x.copy() if callable(kern) and not linear else None,
        feature_names=names if callable(kern) else None,
    )
