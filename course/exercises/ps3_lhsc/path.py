"""Part 3, the solver: an intercept that is not unique, and the accelerated path."""

import numpy as np

from grader.exercises import Function, Mistake, Number, edited

from .path_cases import ASPECTS, exact_path, path_cases
from .path_mistakes import MISTAKES
from .path_source import COUNTED, FROBENIUS, LOOP, MATRIX, PATH, PROX, RESTART, STEP, backtracking


def _interval(x1: float, x2: float, beta: float) -> tuple[float, float, float]:
    """β, and the intercepts between which both margins stay at most 1."""
    return beta, -1 - beta * x2, 1 - beta * x1


def _flat_fit(x1: float, x2: float, lam: float) -> tuple[float, float, float]:
    return _interval(x1, x2, exact_path(np.array([[x1], [x2]]), np.array([1, -1]), [lam])[1, 0])


FLAT_INTERCEPT = Number(
    "intercept_practice",
    "Practice: a flat intercept",
    points=0,
    given={"x1": 1.5, "x2": -0.5, "lam": 2},
    parts=("beta", "lowest intercept", "highest intercept"),
    reference=_flat_fit,
    mistakes=[
        Mistake(
            "factor-two",
            "β is twice too large. The loss is a mean of two rows, and the penalty has no half.",
            lambda x1, x2, lam: _interval(x1, x2, (x1 - x2) / (2 * lam)),
        ),
        Mistake(
            "label-ignored",
            "The second row's label is −1. What is its margin?",
            lambda x1, x2, lam: _interval(x1, x2, (x1 + x2) / (4 * lam)),
        ),
        Mistake(
            "features-ignored",
            "It is the margins that must stay at most 1, and each includes its row's βx.",
            lambda x1, x2, lam: ((x1 - x2) / (4 * lam), -1, 1),
        ),
    ],
    explanation="While both margins are at most 1, $F = 1 - \\beta + 2\\beta^2$, which is least "
    "at $\\beta = 0.25$ and does not involve $\\beta_0$. The margins $\\beta_0 + 0.375$ and "
    "$0.125 - \\beta_0$ stay at most 1 for $-0.875 \\le \\beta_0 \\le 0.625$.",
)

SHORTER_STEP = "A shorter step is safe too, and the path still converges and accelerates."
NO_EARLY_STOP = "It uses all of max_iter, which is slower but gives the same minimisers."

LHSC_PATH = Function(
    "lhsc_fista_path",
    "The path",
    points=20,
    parameters=["X", "y", "lambdas", "tol", "max_iter"],
    aspects=ASPECTS,
    cases=path_cases,
    uses=["lhs_loss", "lhs_grad", "classifier_objective", "classifier_gradient"],
    mistakes=MISTAKES,
    variations=[
        PATH,
        edited(PATH, *COUNTED, *PROX),
        edited(PATH, *RESTART, *FROBENIUS),
        edited(
            PATH,
            "    Z = ",
            "    lambdas, places = np.unique(lambdas, return_inverse=True)\n    Z = ",
            "return fits",
            "print(fits)\n    return fits[:, places].tolist()",
        ),
        edited(PATH, *MATRIX),
        edited(PATH, *MATRIX, *RESTART),
        edited(PATH, *backtracking("step")),
        edited(PATH, *backtracking("2 * step"), *RESTART),
        edited(PATH, "new, t_next", "new, t_next if (_ + 1) % 25 else 1"),
        edited(PATH, STEP, "0.25 / (curvature + 2 * lam)"),
        edited(PATH, "theta = np.zeros(", "theta = np.ones("),
        edited(
            PATH,
            *("theta = np.zeros(", "theta = np.ones("),
            *("new, t_next", "new, t_next if (_ + 1) % 30 else 1"),
        ),
        edited(PATH, "np.zeros(Z.shape[1])", "-np.eye(Z.shape[1])[0]", "= 1 / (", "= 0.5 / ("),
        edited(PATH, "theta = np.zeros(", "theta = np.random.default_rng(3).normal(size="),
        edited(PATH, LOOP, "sorted(enumerate(lambdas), key=lambda pair: -pair[1])"),
        edited(PATH, "np.abs(new - theta).max()", "np.sum((new - theta) ** 2)"),
        edited(PATH, "np.abs(new - theta).max()", "np.linalg.norm(gradient(X, y, new, lam))"),
    ],
    equivalent={
        "step = 1 / (curvature + 3 * lam)": SHORTER_STEP,
        "if np.abs(theta).max() < tol:": NO_EARLY_STOP,
        "if np.abs(theta + previous).max() < tol:": NO_EARLY_STOP,
        "ahead = theta + (theta - previous)": "The limit of both schedules, which converges too.",
        "ahead = theta + k / (k + 4) * (theta - previous)": "Another accelerating schedule.",
    },
    explanation="The objective is smooth, so FISTA needs no prox: it is a gradient step from the "
    "extrapolated point. The singular value is computed once, while the step and the momentum "
    "start afresh at each $\\lambda$ and $\\theta$ carries over. Restarting the momentum when it "
    "points uphill is optional, and saves most of the iterations.",
)

EXERCISES = [FLAT_INTERCEPT, LHSC_PATH]
