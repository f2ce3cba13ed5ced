"""Turn what a user passes into float arrays, or raise a ValueError that says what to change."""

import math
from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

EPSILON = float(np.finfo(float).eps)


def as_floats(values: ArrayLike, name: str) -> Array:
    """Return finite float64 values, without a copy if they already are."""
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is a sparse matrix; pass {name}.toarray() instead.")
    if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries; drop or fill them first.")
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold real numbers, in rows of equal length ({error}); "
            "encode any text and fill any missing values first."
        ) from error
    # One BLAS pass finds NaN, infinity and values whose squares overflow, with no temporary.
    flat = array.ravel(order="K")
    if not math.isfinite(np.vdot(flat, flat)):
        if np.isfinite(flat).all():
            raise ValueError(f"{name} has values too large to square; rescale it.")
        raise ValueError(f"{name} contains NaN or infinity; drop or fill those entries first.")
    return array


def as_matrix(values: ArrayLike, name: str, n_columns: int | None = None) -> Array:
    """Return a non-empty matrix with one row per observation."""
    matrix = as_floats(values, name)
    if matrix.ndim != 2 or matrix.size == 0:
        raise ValueError(
            f"{name} must be a non-empty 2-D array with one row per observation, but has shape "
            f"{matrix.shape}; use reshape(-1, 1) for one feature or reshape(1, -1) for one row."
        )
    if n_columns is not None and matrix.shape[1] != n_columns:
        raise ValueError(
            f"{name} has {matrix.shape[1]} columns, but {n_columns} are expected; "
            "pass the same features in the same order."
        )
    return matrix


def column_names(values: Any) -> tuple[str, ...] | None:
    """A data frame's column names, if they are all text."""
    names = tuple(getattr(values, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def as_new_rows(values: ArrayLike, n_columns: int, names: tuple[str, ...] | None) -> Array:
    """Return rows to predict, which must have the columns of the training data."""
    rows = as_matrix(values, "The new data", n_columns)
    if names and column_names(values) not in (None, names):
        raise ValueError(
            f"The new data have the columns {column_names(values)}, but the fit used {names}; "
            "pass the same features in the same order."
        )
    return rows


def as_vector(values: ArrayLike, name: str, n_rows: int) -> Array:
    """Return one value per observation. A single column counts as a vector."""
    vector = as_floats(values, name)
    if vector.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(
            f"{name} has shape {vector.shape}, but the data have {n_rows} rows; "
            "pass one value per row."
        )
    return vector.ravel()


def as_labels(values: ArrayLike, n_rows: int) -> Array:
    """Return labels that are all −1 or 1."""
    labels = as_vector(values, "y", n_rows)
    if (np.abs(labels) != 1).any():
        raise ValueError(
            f"Labels must be -1 and 1, but y holds {np.unique(labels)[:5].tolist()}; "
            "recode them, as in np.where(y == positive_class, 1, -1)."
        )
    return labels


def as_shares(weights: ArrayLike | None, n_rows: int) -> Array:
    """Return each row's share of the loss: its weight, scaled so that the shares sum to 1."""
    if weights is None:
        return np.full(n_rows, 1 / n_rows)
    vector = as_vector(weights, "weights", n_rows)
    if vector.min() < 0 or vector.max() == 0:
        raise ValueError("weights must be non-negative and not all zero; fix them or pass None.")
    return vector / vector.sum()


def as_lambdas(values: ArrayLike) -> Array:
    """Return a copy of one or more penalty strengths, in the order given."""
    lambdas = np.array(as_floats(values, "lambdas"), ndmin=1)
    if lambdas.ndim != 1 or lambdas.size == 0:
        raise ValueError(
            f"lambdas has shape {lambdas.shape}; pass one number or a flat, non-empty list."
        )
    if lambdas.min() < 0:
        raise ValueError(f"lambdas holds {lambdas.min():g}; every lambda must be 0 or more.")
    return lambdas


def as_number(
    value: Any, name: str, low: float = 0.0, high: float = math.inf, *, above: bool = False
) -> float:
    """Return a finite number in [low, high], or in (low, high] if `above`."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    number = float(value) if isinstance(value, Real) else math.nan
    if not (math.isfinite(number) and low <= number <= high) or (above and number == low):
        lower = f"above {low:g}" if above else f"at least {low:g}"
        upper = f" and at most {high:g}" if high < math.inf else ""
        raise ValueError(f"{name} must be a finite number {lower}{upper}, not {value!r}.")
    return number


def as_count(value: Any, name: str, low: int = 1) -> int:
    """Return a whole number of at least `low`. Floats such as 1e5 count."""
    number = as_number(value, name, low)
    if not number.is_integer():
        raise ValueError(f"{name} must be a whole number, not {value!r}.")
    return int(number)


def check_choice(value: Any, name: str, choices: Collection[str]) -> None:
    """Require one of a few named options."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
