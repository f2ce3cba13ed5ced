"""The problems on which a classifier's path is tried."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from grader.exercises import Case, Close, Holds, call, portable
from solutions import fista, lhs_grad, lhsc, lhsc_objective, vanilladot

from ..common.classification import two_classes
from ..common.paths import (
    ACCELERATION,
    TINY_TOL,
    WARM_STARTS,
    disordered,
    has_moved,
    retested,
    speed_cases,
)
from .gradient import gradient_at
from .ramp import ramp_cases

MINIMISER, ORDER, SCALE, FLAT, FRESH = (
    "reaching the minimiser",
    "λ in any order",
    "features of any scale",
    "balanced classes",
    "fresh momentum",
)
ASPECTS = {MINIMISER: 6, ORDER: 2, SCALE: 3, FLAT: 1, WARM_STARTS: 3, ACCELERATION: 4, FRESH: 1}

ACCURACY = 0.015
WORST_CONDITION = 12
STEPS = 100
"""At that condition, enough to reach that accuracy with a quarter of the safe step."""
FINAL_MARGIN = 160
"""Where the slow problem's separable rows end. FISTA takes them to about 40 in 100 steps."""


def exact_path(X: np.ndarray, y: np.ndarray, lambdas: Any) -> np.ndarray:
    return lhsc(X, y, vanilladot(), lambdas).alpha


def _is_easy(X: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> bool:
    """Whether the minimiser is well conditioned, counting only rows clear of the knee."""
    Z = np.column_stack([np.ones(len(y)), X])
    margins = y * (Z @ theta)
    curvature = (margins > 1.03) * lhs_grad(margins) ** 2
    hessian = (Z.T * curvature) @ Z / len(y) + np.diag([0] + [2 * lam] * X.shape[1])
    bound = np.linalg.norm(Z, 2) ** 2 / len(y) + 2 * lam
    return bool(bound < WORST_CONDITION * np.linalg.eigvalsh(hessian)[0])


def _easy_case(
    rng: np.random.Generator,
    aspect: str,
    grid: Any,
    shape: tuple[int, ...],
    scale: float,
    steps: int = STEPS,
) -> Case:
    """Unequal classes, so that the intercept is unique. Fewer steps are judged more loosely."""
    while True:
        X, y = two_classes(rng, *shape)
        X, lambdas = (scale * X).round(3), (np.array(grid) * rng.uniform(0.9, 1.1)).round(3)
        path = exact_path(X, y, lambdas)
        if all(_is_easy(X, y, *fit) for fit in zip(path.T, lambdas, strict=True)):
            arguments = call(X, y, lambdas, tol=TINY_TOL, max_iter=steps)
            close = Close(path, 0, ACCURACY * (STEPS / steps) ** 2)
            return Case(aspect, arguments, close, blame="not-the-minimiser")


def _three_to_two(size: Any) -> tuple[np.ndarray, np.ndarray]:
    """A feature of ±size whose sign gives the label at odds of 3 to 2, and those labels.

    Most margins end just above 1, where V is most curved, so too long a step is unstable.
    """
    labels = np.array([1, 1, 1, -1, -1])
    return np.repeat([size, -size], len(labels)), np.r_[labels, -labels]


def _has_the_score(path: np.ndarray, *, size: int, best: float) -> Any:
    """An intercept that starts off centre is still on its way, and shifts the score as much."""
    return abs(size * (path[1, 0] - best)) < 0.03 + 1.5 * min(abs(path[0, 0]), 3)


def _large_feature_cases(rng: np.random.Generator) -> Iterator[Case]:
    """The intercept moves slowly here, so only the scores that the feature gives are compared."""
    size = int(rng.integers(30, 36))
    feature, y = _three_to_two(size)
    X, y, lambdas = feature[:, None], rng.choice([-1, 1]) * y, np.array([1])
    fitted, path = call(X, y, lambdas, tol=1e-11, max_iter=800), exact_path(X, y, lambdas).round(9)
    near = Holds(portable(_has_the_score, size=size, best=float(path[1, 0])), path.shape)
    note = "one large feature, and every array of integers"
    yield Case(SCALE, fitted, Holds(portable(has_moved), path.shape), "integers-truncated", note)
    yield Case(SCALE, fitted, near, "step-too-long", note)
    yield Case(None, fitted, Close(path, 0, 0.03, through=np.array([[0, size]])))


def _balanced_cases(rng: np.random.Generator) -> Iterator[Case]:
    """Every margin stays under 1, so a whole interval of intercepts is optimal."""
    X, y = two_classes(rng, 5, 5, 2)
    lambdas = np.array([rng.uniform(2, 3), rng.uniform(110, 130)]).round(1)
    path = exact_path(X, y, lambdas)

    def objectives(fits: np.ndarray) -> np.ndarray:
        return np.array([lhsc_objective(X, y, *fit) for fit in zip(fits.T, lambdas, strict=True)])

    least = objectives(path)
    fitted = call(X, y, lambdas, tol=TINY_TOL, max_iter=400)
    note = "balanced classes, and one large λ"
    coefficients = Close(path, 0.02, 5e-4, through=np.eye(3)[1:])
    yield Case(FLAT, fitted, coefficients, blame="step-too-long", note=note)
    by_objective = Holds(lambda got: (objectives(got) < least + 1e-3).all(), path.shape)
    yield Case(FLAT, fitted, by_objective, note=note)
    # Here β settles geometrically, unless the gradient is taken behind the extrapolated point.
    settled = call(X, y, lambdas[0] * np.array([2, 3]), tol=1e-18, max_iter=70)
    precisely = portable(_has_settled, best=exact_path(X, y, settled.args[2])[1:])
    yield Case(FLAT, settled, Holds(precisely, (3, 2)), "wrong-point", "balanced classes")
    # The default tol. On the default max_iter a wrong answer would run for seconds.
    first = replace(coefficients, expected=path[:, :1])
    yield Case(FLAT, call(X, y, lambdas[:1], max_iter=STEPS), first)


def _has_settled(path: np.ndarray, *, best: np.ndarray) -> Any:
    """An intercept that starts off centre coasts into the ends of its interval, and jolts β."""
    off_centre = np.abs(path[0]).max() > 0.01
    return np.allclose(path[1:], best, 2e-5, 5e-3 if off_centre else 1e-7)


def clock(path: np.ndarray, *, size: float) -> np.ndarray:
    """Row 1 of the slow problem's path, rescaled so that plain steps advance it evenly."""
    u = size * path[1]
    return np.array([path[0], np.where(u < 1, u, (u**2 + 1) / 2), path[2]])


def _on_the_clock(*paths: np.ndarray, test: Any, reading: Any) -> Any:
    return test.function()(*map(reading.function(), paths))


def goes_further(single: np.ndarray, several: np.ndarray, *, best: float) -> Any:
    """A second λ takes the margin √2 times as far from a warm start, and no further from a cold."""
    alone, left = abs(single[1, 0] - best), np.abs(several[1] - best).min()
    return alone - left > min(0.15 * abs(single[1, 0]), 0.3 * alone)


def _speed_cases(rng: np.random.Generator) -> list[Case]:
    """Feature 1 separates six rows and λ is tiny, so their margin has a long way to go.

    V is nearly flat out there, which makes the way slow for a majorising matrix as well as for
    a scalar step. Feature 2, on other rows, keeps a line search from lengthening the step. The
    margin u moves at the pace 1/u, so acceleration is read from `clock`, not from u.
    """
    size = round(rng.uniform(1.9, 2.1), 2)
    stiff, labels = _three_to_two(1.1 * size)
    y = np.r_[np.repeat([1, -1], 3), labels]
    X = np.column_stack([np.r_[size * y[:6], 0 * stiff], np.r_[np.zeros(6), stiff]])
    curvature = np.mean(X[:, 0] ** 2)
    lam = float(f"{curvature / (2 * FINAL_MARGIN**2):.2g}")
    optimum = exact_path(X, y, [lam])[:, 0]

    def unaccelerated(steps: int) -> np.ndarray:
        def gradient(theta: np.ndarray) -> np.ndarray:
            return gradient_at(X, y, theta, lam)

        return fista(gradient, lambda v, step: v, np.zeros(3), 1 / curvature, steps, "none")

    def cases(reading: Any) -> list[Case]:
        return speed_cases(
            lambda lambdas: (X, y, lambdas),
            lam,
            reading(optimum),
            lambda steps: reading(unaccelerated(steps)),
            through=np.eye(3)[1:2],
            brief=True,
        )

    reading = portable(clock, size=size)
    stops, warm, pace = cases(np.asarray)
    further = portable(goes_further, best=float(optimum[1]))
    timed = cases(reading.function())[-1].expect
    assert isinstance(timed, Holds)
    test = portable(_on_the_clock, test=timed.test, reading=reading)
    return [stops, retested(warm, further), retested(pace, test)]


def path_cases(rng: np.random.Generator) -> Iterator[Case]:
    # A fault that the ramp shows would spoil the other cases too, so it is blamed first.
    stride, stop, fresh = ramp_cases(rng, SCALE, FRESH)
    yield from (stride, stop)
    yield _easy_case(rng, MINIMISER, [0.45, 0.1], (7, 5, 3), 0.65)
    yield _easy_case(rng, MINIMISER, [0.07], (4, 7, 2), 0.6)
    yield _easy_case(rng, ORDER, disordered(np.array([0.06, 0.12, 0.24, 0.5])), (7, 5, 2), 0.6, 60)
    small = _easy_case(rng, SCALE, [0.055], (7, 5, 2), 0.08)
    yield replace(small, blame="step-too-long", note="small features")
    yield from _large_feature_cases(rng)
    yield from _balanced_cases(rng)
    yield from _speed_cases(rng)
    yield fresh
