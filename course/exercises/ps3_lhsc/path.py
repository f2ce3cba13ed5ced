"""Part 3, the solver: an intercept that is not unique, and the accelerated path."""

from typing import Any

import numpy as np

from grader.exercises import Function, Mistake, Number, edited

from ..common.paths import path_mistakes
from .path_cases import ASPECTS, exact_path, path_cases
from .slips import GRADIENT, GRADIENT_SLIPS, mistakes_in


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

PATH = (
    GRADIENT
    + """
def path(X, y, lambdas, tol=1e-8, max_iter=100000):
    Z = np.c_[np.ones(len(y)), X]
    curvature = np.linalg.norm(Z, 2) ** 2 / len(y)
    fits = np.zeros((Z.shape[1], len(lambdas)))
    theta = np.zeros(Z.shape[1])
    for k, lam in enumerate(lambdas):
        step = 1 / (curvature + 2 * lam)
        ahead, t = theta, 1
        for _ in range(max_iter):
            new = ahead - step * gradient(X, y, ahead, lam)
            t_next = (1 + (1 + 4 * t * t) ** 0.5) / 2
            ahead = new + (t - 1) / t_next * (new - theta)
            change = np.abs(new - theta).max()
            theta, t = new, t_next
            if change < tol:
                break
        fits[:, k] = theta
    return fits
"""
)
MOMENTUM, STEP, START = "(t - 1) / t_next", "1 / (curvature + 2 * lam)", "ahead, t = theta, 1"
DESCENT = "new = ahead - step * gradient(X, y, ahead, lam)"
LOOP = "enumerate(lambdas)"


def _lines(*lines: str) -> str:
    return "\n            ".join(lines)


def _in_the_prox(divisor: str) -> tuple[str, ...]:
    descent = _lines(DESCENT.replace("lam", "0"), f"new[1:] /= {divisor}")
    return DESCENT, descent, STEP, "1 / curvature"


def _backtracking(first_try: str) -> tuple[str, ...]:
    search = _lines(
        f"slope, step = gradient(X, y, ahead, lam), {first_try}",
        "def F(v): return lhs_loss(y * (Z @ v)).mean() + lam * v[1:] @ v[1:]",
        "while F(ahead - step * slope) > F(ahead) - step / 2 * slope @ slope + 1e-14:",
        "    step /= 2",
        "new = ahead - step * slope",
    )
    return DESCENT, search, STEP, "1.0"


PLAIN = (MOMENTUM, "0")
COLD = (START, "theta = 0 * theta\n        " + START)
PROX = _in_the_prox("1 + 2 * step * lam")
FROBENIUS = ("norm(Z, 2)", "norm(Z)")
RESTART = ("t_next = ", _lines("if (ahead - new) @ (new - theta) > 0:", "    t = 1", "t_next = "))
MATRIX = (
    STEP,
    "np.linalg.inv(Z.T @ Z / len(y) + np.diag([0] + [2 * lam] * X.shape[1]))",
    "step * gradient",
    "step @ gradient",
)
# A wrong path need not be run to twelve digits to show its mistake.
QUICK = edited(PATH, *RESTART, "change < tol", "change < max(tol, 1e-6)")


def _wrong(*edits: str) -> str:
    return edited(QUICK, *edits)


def has_no_intercept(got: np.ndarray, expected: np.ndarray, arguments: dict[str, Any]) -> Any:
    return got[1:].any() and not got[0].any()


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
    mistakes=[
        *path_mistakes(
            cold=[_wrong(*COLD), _wrong(*COLD, *MATRIX)],
            unaccelerated=[
                _wrong(*PLAIN),
                _wrong(*PLAIN, *MATRIX),
                _wrong("new, t_next", "new, 1"),
            ],
            unbounded=[_wrong("range(max_iter)", "range(100000)", "1e-6", "1e-9")],
            left_sorted=[
                _wrong(LOOP, "enumerate(np.sort(lambdas)[::-1])"),
                _wrong(LOOP, "enumerate(np.sort(lambdas))"),
            ],
            aliased=[_wrong("fits[:, k] = theta", "fits[:] = theta[:, None]")],
            transposed=[_wrong("return fits", "return fits.T")],
            diverging=[_wrong("ahead - step", "ahead + step"), _wrong(STEP, "curvature + 2 * lam")],
        ),
        *mistakes_in(QUICK, [slip for slip in GRADIENT_SLIPS if slip[0] != "intercept-last"]),
        Mistake(
            "intercept-last",
            "The intercept is in the last row. It belongs in row 0.",
            _wrong("return fits", "return np.roll(fits, -1, axis=0)"),
            credit=0.75,
        ),
        Mistake(
            "intercept-left-out",
            "The result has one row too few. Row 0 should hold the intercept.",
            _wrong("return fits", "return fits[1:]"),
            credit=0.4,
        ),
        Mistake(
            "intercept-not-fitted",
            "The intercept stays at 0. It is not penalised, but it still takes gradient steps.",
            _wrong("pull.sum()", "0"),
            spot=has_no_intercept,
        ),
        Mistake(
            "features-changed",
            "These are the fits for centred or rescaled columns. Fit X as it is given.",
            _wrong("    Z = ", "    X = X - X.mean(axis=0)\n    Z = "),
            _wrong("    Z = ", "    X = (X - X.mean(axis=0)) / X.std(axis=0)\n    Z = "),
        ),
        Mistake(
            "prox-not-scaled",
            "The penalty is felt at the wrong strength. Does your shrinking of β allow for the "
            "length of the step?",
            _wrong(*_in_the_prox("1 + 2 * lam")),
            _wrong(*_in_the_prox("1 + 2 * lam")[:2]),
        ),
        Mistake(
            "step-too-long",
            "The fit does not settle on this problem, so look at the step. Is it computed from "
            "the data, with the column of ones included, and afresh for each λ?",
            _wrong("norm(Z, 2)", "norm(X, 2)"),
            _wrong("norm(Z, 2) ** 2", "norm(Z, 2)"),
            _wrong(STEP, "1 / curvature"),
            _wrong(STEP, "1 / (curvature + lam)"),
            _wrong(*PROX[:2], STEP, "0.05"),
        ),
        Mistake(
            "step-too-short",
            "The fit is still on its way when the steps run out. Is your step computed from the "
            "data, as in 3.5?",
            _wrong(STEP, "0.01"),
            _wrong(STEP, "0.001"),
        ),
        Mistake(
            "stops-early",
            "The fit is left before it has settled. Does your test use tol, and the largest "
            "absolute change of any entry?",
            _wrong("np.abs(new - theta)", "(new - theta)"),
            _wrong("(new - theta).max()", "(new - theta).min()"),
            _wrong("1e-6", "1e-3"),
        ),
        Mistake(
            "slope-wrong",
            "The slope of the loss is not that of V. Call your lhs_grad, once it passes its check.",
            _wrong("lhs_grad(u)", "np.where(u <= 1, -1, 1 / u)"),
            _wrong("lhs_grad(u)", "np.where(u <= 0, -1, -1 / u)"),
        ),
        Mistake(
            "lambda-stuck",
            "Every column is fitted with the first λ. Which λ does your gradient receive?",
            _wrong("ahead, lam)", "ahead, lambdas[0])"),
        ),
        Mistake(
            "integers-truncated",
            "The fractions have been cut off. An array made like X or lambdas holds integers if "
            "they do.",
            _wrong("len(lambdas)))", "len(lambdas)), X.dtype)"),
        ),
        Mistake(
            "not-the-minimiser",
            "That is not the minimiser of F. Evaluate classifier_gradient at one of your columns: "
            "it should be almost 0. Is that the gradient which your steps follow, to the end?",
            _wrong("lhs_grad(u)", "-1 / (1 + np.exp(u))"),
        ),
        Mistake(
            "stops-at-once",
            "Each λ gets one step only. Is the change measured before the old iterate is "
            "overwritten, and is the test the right way round?",
            _wrong("change < max(tol, 1e-6)", "True"),
        ),
        Mistake(
            "first-fit-only",
            "Only the first λ is fitted. Is your `return` inside the loop over λ?",
            _wrong("    return fits", "        return fits"),
        ),
    ],
    variations=[
        PATH,
        edited(PATH, MOMENTUM, "_ / (_ + 3)", *PROX),
        edited(PATH, *RESTART, *FROBENIUS),
        edited(PATH, *MATRIX),
        edited(PATH, *MATRIX, *RESTART),
        edited(PATH, *_backtracking("step")),
        edited(PATH, *_backtracking("2 * step"), *RESTART),
        edited(PATH, "new, t_next", "new, t_next if (_ + 1) % 25 else 1"),
        edited(PATH, STEP, "0.25 / (curvature + 2 * lam)"),
        edited(PATH, "theta = np.zeros(", "theta = np.ones("),
        edited(PATH, "theta = np.zeros(", "theta = np.random.default_rng(3).normal(size="),
        edited(PATH, LOOP, "sorted(enumerate(lambdas), key=lambda pair: -pair[1])"),
        edited(PATH, "np.abs(new - theta).max()", "np.sum((new - theta) ** 2)"),
        edited(PATH, "np.abs(new - theta).max()", "np.linalg.norm(gradient(X, y, new, lam))"),
    ],
    equivalent={
        "curvature = np.linalg.norm(Z, 2) ** 2": SHORTER_STEP,
        "curvature = np.linalg.norm(Z, 2) ** 3 / len(y)": SHORTER_STEP,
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
