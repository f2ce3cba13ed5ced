"""The problems on which `enet_fista_path` is tried."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from grader.exercises import Case, Close, Holds, call, portable
from solutions import enet_gradient, enet_lipschitz, enet_objective, enet_prox, fista, lambda_max

from ..common.paths import (
    ACCELERATION,
    BUDGET,
    TINY_TOL,
    WARM_STARTS,
    disordered,
    has_moved,
    speed_cases,
)
from ..common.regression import exact_path, integer_problem, random_problem

STOPPING = "when to stop"
ASPECTS = {
    "mixed penalties": 3,
    "both ends of α": 2,
    "awkward data": 2,
    "λ in any order": 1,
    "duplicate columns": 1,
    WARM_STARTS: 3,
    ACCELERATION: 3,
    STOPPING: 2,
}
AMPLE = {"tol": TINY_TOL, "max_iter": 600}


def reaches_minimum(path: Any, *, X: Any, y: Any, lam: float, least: float) -> Any:
    w = path[:, 0]
    return np.mean((y - X @ w) ** 2) / 2 + lam * np.abs(w).sum() < least + 1e-7


def is_near(path: Any, *, expected: Any) -> Any:
    return np.abs(path - expected).max() < 1e-2 * np.abs(expected).max()


def has_settled(path: Any, *, expected: Any) -> Any:
    """A fit that is far off fails `is_near`, and need not lose marks twice."""
    return not 2e-6 < np.abs(path - expected).max() / np.abs(expected).max() < 1e-2


def differ(one: Any, other: Any) -> Any:
    return (one != other).any()


def counts_steps(*paths: Any, optimum: Any, stride: float, overruns: Any) -> Any:
    """`paths` had budgets of 2, 6 and 10, and one plain step covers `stride`.

    Four more blocks go as far as dozens of steps, and each four less far than the last. A line
    search that lengthens its steps may go as far, but gathers pace. Blocks cut to the count that
    is left gather pace too, so they are known by `overruns`, where a budget of 6 takes them.
    """
    if any(np.allclose(paths[1][:, 0], each, 1e-6, 0) for each in overruns):
        return False
    first, second = -np.diff(np.linalg.norm(np.hstack(paths) - optimum[:, None], axis=0))
    return not (first > 30 * stride and 0 < second < first)


def _stopping_cases(speed: list[Case], optimum: Any, counted: Any) -> Iterator[Case]:
    """These look again at the results of the `speed` cases, and add no call."""
    made = [run for case in speed if isinstance(case.calls, list) for run in case.calls]
    runs = {run.kwargs["max_iter"]: run for run in made if len(run.args[2]) == 1}
    longest, column = runs[max(runs)], (len(optimum), 1)
    for calls, test, blame in (
        ([longest], portable(has_moved), "unfinished-fit-dropped"),
        ([runs[BUDGET], longest], portable(differ), "budget-unused"),
        ([runs[2], runs[6], runs[10]], counted, "blocks-counted"),
    ):
        yield Case(STOPPING, calls, Holds(test, column), blame, "too few steps to converge")


def _grid(X: Any, y: Any, alpha: float, shares: list[float]) -> np.ndarray:
    return np.array([float(f"{share * lambda_max(X, y, alpha):.2g}") for share in shares])


def _converged(aspect: str, X: Any, y: Any, lambdas: Any, alpha: float, note: str = "") -> Case:
    expected = exact_path(X, y, lambdas, alpha)
    close = Close(expected, rtol=0, atol=2e-3 * np.abs(expected).max())
    return Case(aspect, call(X, y, np.asarray(lambdas), alpha, **AMPLE), close, note=note)


def _speed_cases(rng: np.random.Generator) -> list[Case]:
    """Four nearly equal columns, and a minimiser far along a direction 2,000 times flatter.

    The columns have one scale, and least squares is as far from the minimiser as 0 is, so
    neither rescaling nor another start changes the pace.
    """
    rows, top, flat, alpha = 8, 0.9, 0.9 / 2000, 0.99999
    directions = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]]) / 2
    basis = np.linalg.qr(rng.normal(size=(rows, 4)))[0]
    X = basis * np.sqrt(rows * np.array([top, flat, flat, flat])) @ directions
    optimum, lam = 2 * directions[1] * rng.uniform(9990, 10010, 4), 4.0
    slope = lam * (alpha * np.sign(optimum) + (1 - alpha) * optimum)
    y = X @ (optimum + np.linalg.solve(X.T @ X / rows, slope))
    grad, prox = partial(enet_gradient, X, y), partial(enet_prox, lam=lam, alpha=alpha)
    step = 1 / enet_lipschitz(X)
    unaccelerated = partial(fista, grad, prox, np.zeros(4), step, momentum="none")
    speed = speed_cases(lambda lambdas: (X, y, lambdas, alpha), lam, optimum, unaccelerated)
    stride = float(np.linalg.norm(unaccelerated(3) - unaccelerated(2)))
    overruns = np.zeros((2, 4))
    for block in range(6, 0, -1):
        overruns[0] = fista(grad, prox, overruns[0], step, block)
        overruns[1] = fista(grad, prox, overruns[1], step, block, "simple")
    counted = portable(counts_steps, optimum=optimum, stride=stride, overruns=overruns)
    return [*_stopping_cases(speed, optimum, counted), *speed]


def cases(rng: np.random.Generator) -> Iterator[Case]:
    X, y = random_problem(rng, 12, 4)
    yield _converged("mixed penalties", X, y, _grid(X, y, 0.7, [1.3, 0.4, 0.06]), 0.7)
    X, y = random_problem(rng)
    yield _converged("both ends of α", X, y, _grid(X, y, 1, [0.5, 0.1]), 1.0)
    yield _converged("both ends of α", X, y, [6.0, 0.3], 0.0)

    aspect = "awkward data"
    X, y = random_problem(rng, scales=(14, 10, 12), means=(4, -5, 3))
    yield _converged(aspect, X, y + 10, _grid(X, y, 0.3, [0.1]), 0.3, "large, uncentred columns")
    X, y = random_problem(rng, 8, 6, correlation=0.7)
    X, y = X[:4], y[:4]
    mix = lambda_max(X, y) / (lambda_max(X, y) + enet_lipschitz(X))
    yield _converged(aspect, X, y, _grid(X, y, mix, [0.2]), mix, "more features than rows")
    yield _converged(aspect, *integer_problem(rng), [2, 1], 0.5, "integers")

    X, y = random_problem(rng)
    shuffled = disordered(_grid(X, y, 0.4, [0.03, 0.1, 0.25, 0.5]))
    yield _converged("λ in any order", X, y, shuffled, 0.4)

    X, y = random_problem(rng)
    X = X[:, [0, 1, 0]]
    lambdas = _grid(X, y, 1, [0.15])
    least = enet_objective(X, y, exact_path(X, y, lambdas, 1)[:, 0], lambdas[0], 1)
    yield Case(
        "duplicate columns",
        call(X, y, lambdas, 1.0, **AMPLE),
        Holds(portable(reaches_minimum, X=X, y=y, lam=lambdas[0], least=least), (3, 1)),
        note="two equal columns, so any minimiser will do",
    )

    X, y = random_problem(rng, correlation=0.1)
    lambdas = _grid(X, y, 0.5, [0.2])
    expected = exact_path(X, y, lambdas, 0.5)
    yield Case("mixed penalties", call(X, y, lambdas, 0.5), Close(expected, rtol=0, atol=3e-3))

    # A step that is n times too short converges in the end, but not here.
    X, y = random_problem(rng, 500, correlation=0.1, scales=6.0)
    lambdas = _grid(X, y, 0.9, [0.05])
    # Squared, so that a rule on the squared step does not stop short of `has_settled`.
    easy = call(X, y, lambdas, 0.9, tol=TINY_TOL**2, max_iter=BUDGET)
    expected, note = exact_path(X, y, lambdas, 0.9), "an easy problem with many rows"
    near, settled = (
        Holds(portable(test, expected=expected), (3, 1)) for test in (is_near, has_settled)
    )
    yield Case(aspect, easy, near, "step-too-short", note)
    yield from _speed_cases(rng)
    # With the gradient taken at the iterate, the error falls only as a power of the step count.
    yield Case("mixed penalties", easy, settled, "gradient-at-wrong-point", note)
