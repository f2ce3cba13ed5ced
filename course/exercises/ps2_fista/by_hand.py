"""Part 2, with pencil and paper: one proximal step, and the first steps with momentum."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from grader.exercises import Mistake, Number
from solutions import enet_gradient, enet_lipschitz, enet_prox, fista, soft_threshold


def _step(X: Any, y: Any, w: Any, step: float, lam: float, alpha: float) -> Any:
    return enet_prox(w - step * enet_gradient(X, y, w), step, lam, alpha)


def _with_gradient(gradient: Callable[..., Any]) -> Callable[..., Any]:
    return lambda X, y, w, step, lam, alpha: enet_prox(
        w - step * gradient(np.array(X), np.array(y), np.array(w)), step, lam, alpha
    )


def _with_prox(prox: Callable[..., Any]) -> Callable[..., Any]:
    """`prox` takes v, the step and the strengths of the penalty's two parts."""
    return lambda X, y, w, step, lam, alpha: prox(
        w - step * enet_gradient(X, y, w), step, lam * alpha, lam * (1 - alpha)
    )


def _draw_step(rng: np.random.Generator) -> dict[str, Any] | None:
    X = rng.integers(-1, 3, (2, 2))
    given: dict[str, Any] = {
        "X": X,
        "y": rng.integers(-5, 6, 2),
        "w": rng.choice([-2, -1, 1, 2], 2),
        "step": rng.choice([0.2, 0.25, 0.4]),
        "lam": rng.choice([1, 2]),
        "alpha": rng.choice([0.25, 0.75]),
    }
    if np.count_nonzero(X) < 3 or given["step"] * enet_lipschitz(X) > 1:
        return None
    return given if np.prod(_step(**given)) < -0.05 else None


STEP_BY_HAND = Number(
    "step_by_hand",
    "One proximal step by hand",
    points=4,
    given=_draw_step,
    parts=("first weight", "second weight"),
    reference=_step,
    mistakes=[
        Mistake(
            "stepped-uphill",
            "That step goes up the data term. Check the sign of the gradient, and of the step.",
            _with_gradient(lambda X, y, w: -enet_gradient(X, y, w)),
        ),
        Mistake(
            "mean-lost",
            "The gradient is an average over the rows, and here there are two.",
            _with_gradient(lambda X, y, w: 2 * enet_gradient(X, y, w)),
            credit=0.3,
        ),
        Mistake(
            "transpose-lost",
            "Entry j of the gradient pairs the residuals with column j of X, not with row j.",
            _with_gradient(lambda X, y, w: X @ (X @ w - y) / 2),
            credit=0.3,
        ),
        Mistake(
            "gradient-step-skipped",
            "The prox acts on the point that the gradient step reaches, not on w itself.",
            _with_gradient(lambda X, y, w: 0 * w),
        ),
        Mistake(
            "prox-skipped",
            "That is where the gradient step lands. The penalty has yet to act.",
            _with_prox(lambda v, s, l1, l2: v),
            credit=0.3,
        ),
        Mistake(
            "threshold-not-scaled",
            "The prox depends on the step size too. Have you used it there?",
            _with_prox(lambda v, s, l1, l2: soft_threshold(v, l1) / (1 + l2)),
            _with_prox(lambda v, s, l1, l2: soft_threshold(v, l1) / (1 + s * l2)),
            credit=0.3,
        ),
        Mistake(
            "ridge-part-wrong",
            "The threshold is right. Look again at what the squared part of the penalty does.",
            _with_prox(lambda v, s, l1, l2: soft_threshold(v, s * l1)),
            _with_prox(lambda v, s, l1, l2: soft_threshold(v, s * l1) / (1 + l2)),
            credit=0.3,
        ),
        Mistake(
            "alpha-swapped",
            "Which part of the penalty does α weigh, and which 1 − α?",
            _with_prox(lambda v, s, l1, l2: soft_threshold(v, s * l2) / (1 + s * l1)),
            credit=0.3,
        ),
    ],
    explanation=r"Find the residuals $Xw - y$, then the gradient $X^\top(Xw - y)/2$, then "
    r"$v = w - s\nabla f(w)$. Shift each entry of $v$ towards 0 by $s\lambda\alpha$ and divide by "
    r"$1 + s\lambda(1-\alpha)$.",
)

# The gradient step lands on (−1.2, 0.2).
STEP_PRACTICE = replace(
    STEP_BY_HAND,
    id="practice_step",
    points=0,
    given={
        "X": [[1, 0], [1, 1]],
        "y": [1.4, -3.2],
        "w": [-1, 1],
        "step": 0.5,
        "lam": 2,
        "alpha": 0.25,
    },
)


def _quadratic(
    a: float, x0: float, step: float, weights: Sequence[float], *, rule: str = ""
) -> list[float]:
    """x₃ and x₄ on a x²/2 with these momentum weights, and perhaps one rule misread."""
    x, y, xs, ys = x0, x0, [], []
    for weight in (*weights, 0):
        new = y - step * a * (x if rule == "gradient at x" else y)
        y, x = new + weight * (new - (y if rule == "momentum from y" else x)), new
        xs.append(x)
        ys.append(y)
    return ys[1:3] if rule == "report y" else xs[2:]


def _third_and_fourth(a: float, x0: float, step: float) -> list[float]:
    return [
        fista(lambda x: a * x, lambda v, s: v, [x0], step, count, "simple")[0] for count in (3, 4)
    ]


def _draw_momentum(rng: np.random.Generator) -> dict[str, Any] | None:
    a, step = rng.integers(1, 5), rng.choice([0.1, 0.2])
    return {"a": a, "x0": 10 * rng.integers(2, 13), "step": step} if a * step < 0.5 else None


def _misread(*weights: float, rule: str = "") -> Callable[..., Any]:
    return lambda **given: _quadratic(**given, weights=weights or (0, 1 / 4, 2 / 5), rule=rule)


MOMENTUM_BY_HAND = Number(
    "momentum_by_hand",
    "Momentum by hand",
    points=4,
    given=_draw_momentum,
    parts=("x3", "x4"),
    reference=_third_and_fourth,
    mistakes=[
        Mistake(
            "no-momentum",
            "Those are plain gradient steps. From which point does the third step start?",
            _misread(0, 0, 0),
        ),
        Mistake(
            "schedule-shifted",
            "The weights are one place out. Put k = 1, 2, 3 into the schedule, and use the kth "
            "weight just after the kth step.",
            _misread(1 / 4, 2 / 5, 1 / 2),
            _misread(0, 0, 1 / 4),
            credit=0.3,
        ),
        Mistake(
            "gradient-at-wrong-point",
            "A step starts at the extrapolated point. Where should the gradient be taken?",
            _misread(rule="gradient at x"),
            credit=0.3,
        ),
        Mistake(
            "momentum-from-wrong-point",
            "Momentum follows the difference of the last two x. Have you subtracted a y?",
            _misread(rule="momentum from y"),
        ),
        Mistake(
            "extrapolated-point-given",
            "Those are the points from which the steps start. Where do the steps end?",
            _misread(rule="report y"),
            credit=0.3,
        ),
        Mistake(
            "momentum-backwards",
            "Momentum carries on the way that x was going. Which x is subtracted from which?",
            _misread(0, -1 / 4, -2 / 5),
        ),
    ],
    explanation=r"Each step multiplies $y_k$ by $q = 1 - sa$. As $m_1 = 0$, $x_1 = qx_0$ and "
    r"$x_2 = qx_1$. Then $x_3 = q\,(x_2 + \tfrac14(x_2 - x_1))$ and "
    r"$x_4 = q\,(x_3 + \tfrac25(x_3 - x_2))$.",
)

MOMENTUM_PRACTICE = replace(
    MOMENTUM_BY_HAND, id="practice_momentum", points=0, given={"a": 1, "x0": 16, "step": 0.5}
)

EXERCISES = [STEP_PRACTICE, STEP_BY_HAND, MOMENTUM_PRACTICE, MOMENTUM_BY_HAND]
