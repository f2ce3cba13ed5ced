"""The problems on which coordinate descent is marked."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Close, Holds, call, portable
from solutions import lambda_max

from ..common.regression import exact_weights, integer_problem, random_problem, sparse_problem

TIGHT = 1e-12
"""With this `tol`, a rule on the step, the objective or the gap ends well inside ACCURACY."""
ACCURACY = 5e-4
SWEEPS = 150


def solved(
    aspect: str | None, X: np.ndarray, y: np.ndarray, lam: float, alpha: float, **details: Any
) -> Case:
    # The relative part lets a slip be recognised while it is on its way to infinity.
    expect = Close(exact_weights(X, y, lam, alpha), 1e-9, ACCURACY, exact_zeros=aspect == ZEROS)
    sweeps = details.pop("max_iter", SWEEPS)
    details.setdefault("blame", "wrong-scale" if aspect == SCALED_COLUMNS else None)
    return Case(aspect, call(X, y, lam, alpha, tol=TIGHT, max_iter=sweeps), expect, **details)


def allied_columns(rng: np.random.Generator, p: int, correlation: float) -> np.ndarray:
    """Standardised columns whose correlations are all positive."""
    X, _ = random_problem(rng, p=p, correlation=correlation)
    return X * np.sign(X[:, 0] @ X)


def short_of(w: np.ndarray, minimiser: np.ndarray) -> bool:
    """On the way there: any start and any order will do, but zeros are not an attempt."""
    return bool(w.any() and np.abs(w - minimiser).max() > 1e-4)


STANDARD, SCALED_COLUMNS, ZEROS = "standardised columns", "unstandardised columns", "exact zeros"
CORRELATED, INPUTS, STOPPING = "correlated columns", "unusual inputs", "stopping"
ASPECTS = {STANDARD: 3, ZEROS: 2, SCALED_COLUMNS: 5, CORRELATED: 2, INPUTS: 1, STOPPING: 2}


def descent_cases(rng: np.random.Generator) -> Iterator[Case]:
    # The dropped feature takes each place in turn, as a stopping rule may watch one place only.
    for aspect, alpha, order in (
        (STANDARD, 0.3, [0, 2, 1]),
        (STANDARD, 0.8, [1, 2, 0]),
        (ZEROS, 1.0, [0, 1, 2]),
        (ZEROS, 0.6, [2, 0, 1]),
    ):
        X, y, lam = sparse_problem(rng, alpha, (0.15, 0.4))
        yield solved(aspect, X[:, order], y, lam, alpha, note="standardised columns")
    X, y = random_problem(rng, p=2)
    yield solved(ZEROS, X, y, round(1.5 * lambda_max(X, y, 0.7), 1), 0.7, note="a large lam")
    yield solved(STANDARD, X, y, round(rng.uniform(1.2, 1.8), 1), 0.0)
    yield Case(STANDARD, call(X, y, 0.8, 0.2), Close(exact_weights(X, y, 0.8, 0.2), 0, 5e-3))

    X, y, lam = sparse_problem(rng, 0.7, scales=[2.0, 0.7, 1.3])
    yield solved(SCALED_COLUMNS, X[:, [0, 2, 1]], y, lam, 0.7, note="columns of different scales")
    X, y = random_problem(rng, scales=[0.6, 2.0, 1.0], means=[0.4, -1.0, 0.5])
    yield solved(SCALED_COLUMNS, X, y + 1, 0.3, 0.4, note="columns and y whose means are not 0")
    # A c that is too small, if it also adds the own term back, shows only by overshooting.
    X, y = random_problem(rng, p=2, scales=[0.5, 1.0], means=[1.5, 0.0])
    yield solved(SCALED_COLUMNS, X, y + 2, 0.2, 0.7, note="a column with a large mean")

    # Updating all of these at once diverges, and every weight falls in the first sweep.
    X = allied_columns(rng, 3, 0.75)
    yield solved(CORRELATED, X, -X @ rng.uniform(0.5, 1, 3), 0.1, 0.4, note="correlated columns")
    # One column is orthogonal to y, so it is dropped at first and has to come back.
    X = allied_columns(rng, 2, 0.5)
    y = X @ [-0.5, 1] * rng.uniform(1.5, 2.5)
    for columns in (X, X[:, ::-1]):
        yield solved(CORRELATED, columns, y, 0.2, 0.7, note="correlated columns")
    # And the reverse: a column that only stands in for the other, until that one has its weight.
    for columns in (X, X[:, ::-1]):
        yield solved(ZEROS, columns, 2 * X[:, 1], 0.2, 0.9, note="correlated columns")

    yield solved(INPUTS, *integer_problem(rng), 1, 0.4, note="X and y hold integers")
    X, y = random_problem(rng, p=4)
    yield solved(INPUTS, X[:3], y[:3], 0.9, 0.1)
    yield solved(INPUTS, X[:, :1], y, 0.3, 0.6)
    # One column is solved by its first update, so every stopping rule reaches this accuracy.
    # The weight's later digits show any rounding, up to seven decimals.
    X, square = X[:, :1], np.mean(X[:, 0] ** 2)
    weight = rng.integers(1951, 1970) * 1e-6 + 4.5e-7
    y = X[:, 0] * (weight * (square + 0.0004) + 0.0006) / square
    faint = Close(exact_weights(X, y, 0.001, 0.6), 0, 2e-8)
    yield Case(
        ZEROS,
        call(X, y, 0.001, 0.6, tol=TIGHT, max_iter=SWEEPS),
        faint,
        blame="rounded",
        note="a weight that is small but not zero",
    )

    # Slips that diverge all end alike, but two sweeps tell them apart.
    X, y = random_problem(rng, scales=[1.5, 0.8, 1.2], means=0.3)
    yield solved(None, X, y, 0.4, 0.7, max_iter=2)

    # From zero, the first sweep gives (size, −size): changes that cancel if they are added up.
    X, size = allied_columns(rng, 2, 0.5), rng.uniform(0.5, 1)
    gram, first = X.T @ X / len(X), np.array([size, -size])
    pull = (np.tril(gram) + 0.3 * np.eye(2)) @ first + 0.2 * np.sign(first)
    yield solved(STOPPING, X, X @ np.linalg.solve(gram, pull), 0.5, 0.4, blame="stops-early")

    # The minimiser lies along a narrow valley, where a sweep removes only 4% of the error.
    X = allied_columns(rng, 2, 0.98)
    y = X @ (rng.uniform(0.35, 0.45, 2) * [1, -1])
    slow = "nearly equal columns, which need hundreds of sweeps"
    yield solved(STOPPING, X, y, 0.001, 0.6, max_iter=600, note=slow, blame="stops-early")
    yield Case(
        STOPPING,
        call(X, y, 0.001, 0.6, tol=TIGHT, max_iter=3),
        Holds(portable(short_of, minimiser=exact_weights(X, y, 0.001, 0.6)), shape=(2,)),
        blame="max-iter-ignored",
    )
