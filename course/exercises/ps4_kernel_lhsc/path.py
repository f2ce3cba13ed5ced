"""The path, judged by its fitted values: α is not unique when K is singular."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Close, Function, Holds, call, portable
from solutions.validation import Array

from ..common.paths import ACCELERATION, TINY_TOL, WARM_STARTS, disordered
from . import speed
from .path_mistakes import MISTAKES
from .problems import curved_problem, exact_path, one_way_problem, rbf_problem, singular_problem
from .solvers import VARIATIONS, iterated_path

FITS, ORDER, SCALES, SINGULAR = "one λ", "λ in any order", "any scale", "singular kernels"
MAX_ITER = 2000
TOLERANCE = 0.01


def fits_with_any_intercept(path: Array, *, K: Array, y: Array, fitted: Array) -> Any:
    """While no margin exceeds 1, moving the intercept helps one class as it hurts the other."""
    values = K @ path[1:, 0]
    return np.abs(values - fitted).max() < 0.01 and (y * (path[0, 0] + values)).max() < 1.01


def _converged(aspect: str, K: Array, y: Array, lambdas: Any, **rest: Any) -> Case:
    grid = np.array(lambdas)
    expect = Close(exact_path(K, y, grid), 0, TOLERANCE, through=np.c_[np.ones(len(y)), K])
    return Case(aspect, call(K, y, grid, tol=TINY_TOL, max_iter=MAX_ITER), expect, **rest)


def _first_moves(K: Array, y: Array, lambdas: Array) -> Case:
    """Carries no marks. Two moves need no momentum, and tell apart slips that all diverge."""
    expect = Close(iterated_path(K, y, lambdas, max_iter=2))
    return Case(None, call(K, y, lambdas, tol=TINY_TOL, max_iter=2), expect)


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    def near(*lambdas: float) -> Array:
        return (np.array(lambdas) * rng.uniform(1, 1.25, len(lambdas))).round(3)

    yield _converged(FITS, *rbf_problem(rng), near(0.04))
    # The default tol is loose for a rule that watches the objective.
    K, y = rbf_problem(rng, 2, 3)
    grid = near(0.15)
    loosely = Close(exact_path(K, y, grid), 0, 5 * TOLERANCE, through=np.c_[np.ones(len(y)), K])
    yield Case(FITS, call(K, y, grid), loosely)
    K, y = rbf_problem(rng, 3, 3)
    grid = near(0.4)
    flat = portable(fits_with_any_intercept, K=K, y=y, fitted=K @ exact_path(K, y, grid)[1:, 0])
    yield Case(
        FITS,
        call(K, y, grid, tol=TINY_TOL, max_iter=MAX_ITER),
        Holds(flat, (len(y) + 1, 1)),
        blame="stops-too-soon",
        note="classes of equal size",
    )
    for sign in (-1, 1):
        problem = one_way_problem(rng, sign)
        yield _converged(FITS, *problem, near(0.25), blame="bad-step", note="one row of its class")
    yield _converged(ORDER, *rbf_problem(rng, 2, 4), disordered(near(0.04, 0.1, 0.3, 1)))
    K, y = rbf_problem(rng)
    for scale, lam, size in ((0.15, 0.04, "small"), (3, 1, "large")):
        yield _converged(SCALES, scale * K, y, near(lam), blame="bad-step", note=f"a {size} K")
    yield _converged(SCALES, K, y, near(3), blame="bad-step", note="a large λ")
    yield _converged(
        SCALES, *curved_problem(rng), near(0.04), blame="bad-step", note="one large eigenvalue"
    )
    yield _converged(
        SINGULAR,
        *singular_problem(rng),
        near(0.15),
        blame="singular-kernel",
        note="integers, and K has rank 2",
    )
    yield from speed.cases(rng)
    yield _first_moves(*rbf_problem(rng), near(0.2, 0.02))


STEPS = "steps = 1 / ({})"
MOVE = "move = -np.concatenate([[{}], Q @ (steps * (h @ Q))])"
SHORTER = "A shorter step is safe too, and reaches the same minimiser."
LONGER = "The bound is loose, and with restarts this longer step reaches the same minimiser."
SCHEDULE = "Another momentum schedule, which accelerates too and reaches the same minimiser."
EQUIVALENT = {
    STEPS.format("3 * d / N + 2 * lam"): SHORTER,
    STEPS.format("2 * d / N + 3 * lam"): SHORTER,
    STEPS.format("2 * d + 2 * lam"): SHORTER,
    STEPS.format("2 * d * N + 2 * lam"): SHORTER,
    STEPS.format("d / N + 2 * lam"): LONGER,
    MOVE.format("r.sum() / 3"): SHORTER,
    MOVE.format("r.mean() / 2"): SHORTER,
    MOVE.format("r.sum()"): LONGER,
    MOVE.format("r.sum() * 2"): LONGER,
    "ahead, k = (theta, 1)": SCHEDULE,
    "k = 2 if move @ change < 0 else k + 1": SCHEDULE,
    "k = 1 if move @ change < 0 else k + 2": SCHEDULE,
    "ahead = theta + change": SCHEDULE,
    **{
        f"ahead = theta + {momentum} * change": SCHEDULE
        for momentum in (
            "k / (k + 2)",
            "(k + 1) / (k + 2)",
            "(k - 2) / (k + 2)",
            "(k - 1) / k",
            "(k - 1) / (k + 3)",
        )
    },
}

PATH = Function(
    "kernel_lhsc_path",
    "The path",
    points=20,
    parameters=["K", "y", "lambdas", "tol", "max_iter"],
    aspects={FITS: 6, ORDER: 3, SCALES: 2, SINGULAR: 3, WARM_STARTS: 3, ACCELERATION: 3},
    cases=_cases,
    reference=exact_path,
    uses=["kernel_objective", "kernel_gradient"],
    mistakes=MISTAKES,
    variations=VARIATIONS,
    equivalent=EQUIVALENT,
    explanation="Call `np.linalg.eigh` once. For each $\\lambda$ only the vector of step sizes "
    "changes, and an iteration costs three products of a matrix with a vector. Nothing is divided "
    "by an eigenvalue, so a singular $K$ needs no special care. Each $\\lambda$ starts from the "
    "last result with fresh momentum. The model answer also restarts the momentum whenever it "
    "points against the step, which is optional and saves most of the iterations.",
)
