"""Build the kernel matrix of the training rows, and check that it gives a bounded problem."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from solutions.arrays import cholesky_solver
from solutions.kernels import Kernel
from solutions.validation import Array, Indices, as_matrix

KernelLike = Callable[[Array, Array], ArrayLike] | Literal["precomputed"]


def check_kernel(kern: Any, x: Array) -> None:
    """Require a function of two matrices, or "precomputed" with a square `x`."""
    if isinstance(kern, str) and kern == "precomputed":
        if x.shape[0] != x.shape[1]:
            raise ValueError(
                f'With kern="precomputed", x must be the square kernel matrix, not {x.shape}.'
            )
    elif isinstance(kern, type) or not callable(kern):
        raise ValueError(
            "kern must be a kernel such as rbfdot(sigma=1), with its parentheses, a function "
            f'kern(A, B) that returns the kernel matrix, or "precomputed"; got {kern!r}.'
        )


def evaluate(kern: Callable[[Array, Array], ArrayLike], A: Array, B: Array) -> Array:
    """Call a kernel, and check what it returns."""
    contract = (
        "kern(A, B) must take two matrices and return one value per pair of their rows, "
        f"here of shape {(len(A), len(B))}"
    )
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            matrix = kern(A, B)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{contract}, but it raised: {error}") from error
    if np.shape(matrix) != (len(A), len(B)):
        raise ValueError(f"{contract}, but it returned shape {np.shape(matrix)}.")
    return as_matrix(matrix, "The kernel matrix")


def training_matrix(kern: KernelLike, x: Array, rows: Indices) -> Array:
    """The kernel matrix of some rows of `x`, known to be positive semidefinite."""
    if callable(kern):
        chosen = x[rows]
        matrix = evaluate(kern, chosen, chosen)
    else:
        matrix = x if len(rows) == len(x) else x[np.ix_(rows, rows)]
    if not (isinstance(kern, Kernel) and kern.always_psd):
        _check_symmetric(matrix)
        _check_semidefinite(matrix)
    return matrix if matrix.flags.forc else np.ascontiguousarray(matrix)


def _check_symmetric(matrix: Array) -> None:
    allowed = 1e-10 * np.abs(matrix.diagonal()).max()
    for start in range(0, len(matrix), 128):
        band = slice(start, start + 128)
        if np.abs(matrix[band, start:] - matrix[start:, band].T).max() > allowed:
            raise ValueError(
                "The kernel matrix is not symmetric, so it is not positive semidefinite; "
                "use a kernel with k(x, z) = k(z, x), computed in double precision."
            )


def _check_semidefinite(matrix: Array) -> None:
    """A Cholesky factor exists exactly if no eigenvalue is further below zero than the shift."""
    shifted = matrix.copy()
    shifted.flat[:: len(matrix) + 1] += 1e-11 * abs(matrix.trace()) + 1e-300
    try:
        cholesky_solver(shifted)
    except np.linalg.LinAlgError:
        raise ValueError(
            "The kernel is not positive semidefinite on these data, so the objective is "
            "unbounded below. Use another, such as rbfdot; splinedot needs features of 0 or "
            "more, besseldot an order of at least p/2 − 1, and your own double precision."
        ) from None
