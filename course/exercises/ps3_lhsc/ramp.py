"""A problem on which a path's step, stopping rule and momentum can be read off in a few steps.

The classes are balanced and the one feature is minute. So the intercept rests, every margin stays
far below 1, and F is a straight ramp down which each plain step moves β by the same amount.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Holds, call, portable

ROWS = 200
"""So many that a step which forgets to divide σ² by N is plainly too short."""


def strides_out(one: np.ndarray, ten: np.ndarray, *, stride: float) -> Any:
    """The first step is at least a twelfth of the safe one, unless it runs whole blocks only."""
    return abs(one[1, 0]) > abs(stride) / 12 or not one[1].any() or (one == ten).all()


def keeps_going(one: np.ndarray, ten: np.ndarray, *, stride: float) -> Any:
    """The changes are small, negative or 0, but far above `tol`."""
    return abs(ten[1, 0]) > min(3 * abs(one[1, 0]), 2 * abs(stride)) or not ten[1].any()


def begins_afresh(one: np.ndarray, ten: np.ndarray) -> Any:
    """The second λ goes as far again as the first. With the old t, it goes 1.7 times as far.

    That can be told only of a path that starts from 0 and whose step does not vary.
    """
    (near, far), (first, second) = np.sort(abs(one[1])), np.sort(abs(ten[1]))
    even = abs(far - 2 * near) < 0.01 * near
    return not even or second < 2.3 * first


def ramp_cases(rng: np.random.Generator, step: str, momentum: str) -> Iterator[Case]:
    """The step, the stop and the momentum. The arguments name the aspects they count towards."""
    stride = -round(rng.uniform(4, 6), 1) * 1e-7
    y = np.tile([1, -1], ROWS // 2)
    X, lambdas = stride * y[:, None], np.array([1.1e-5, 1e-5])
    calls = [call(X, y, lambdas, tol=1e-18, max_iter=steps) for steps in (1, 10)]
    note = "a minute feature"
    for aspect, test, blame in (
        (step, portable(strides_out, stride=stride), "step-too-short"),
        (step, portable(keeps_going, stride=stride), "stops-early"),
        (momentum, portable(begins_afresh), "momentum-carried"),
    ):
        yield Case(aspect, calls, Holds(test, (2, 2)), blame, note)
