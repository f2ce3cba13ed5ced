"""Numerical building blocks that both models use."""

from collections.abc import Callable

import numpy as np

from solutions.validation import Array, Indices


def centre(values: Array, shares: Array | None = None) -> tuple[Array, Array]:
    """Return centred columns and their means. A constant column becomes exactly zero."""
    if shares is None:
        shares = np.full(len(values), 1 / len(values))
    origin = values[shares.argmax()]
    shifted = values - origin
    mean = shares @ shifted
    shifted -= mean
    return shifted, origin + mean


def cholesky_solver(matrix: Array) -> Callable[[Array], Array]:
    """Factor a symmetric positive definite matrix in place and return `b ↦ matrix⁻¹b`.

    Raises `numpy.linalg.LinAlgError` if it is not positive definite. This calls LAPACK directly,
    since the checks in `cho_factor` and `cho_solve` take longer than a small system does.
    """
    from scipy.linalg.lapack import dpotrf, dpotrs

    factor, failed = dpotrf(column_major(matrix), lower=True, clean=False, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    return lambda right: dpotrs(factor, right, lower=True)[0]


def symmetric_product(matrix: Array, vector: Array) -> Array:
    """matrix·vector, reading one triangle only: twice as fast once memory is the limit."""
    from scipy.linalg.blas import dsymv

    return dsymv(1.0, column_major(matrix), vector, lower=True)


def submatrix(symmetric: Array, rows: Indices) -> Array:
    """symmetric[rows][:, rows], a band at a time: faster than `np.ix_`, with no large temporary."""
    source = column_major(symmetric).T
    matrix = np.empty((len(rows), len(rows)))
    for start in range(0, len(rows), 64):
        band = slice(start, start + 64)
        np.take(source[rows[band]], rows, axis=1, out=matrix[band], mode="clip")
    return matrix


def column_major(symmetric: Array) -> Array:
    """A symmetric matrix in the layout that BLAS takes without a copy."""
    return symmetric.T if symmetric.flags.c_contiguous else symmetric
