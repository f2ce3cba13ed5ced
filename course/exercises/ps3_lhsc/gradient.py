"""Part 3, up to the solver: the objective, its gradient and a safe step."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from grader.exercises import Case, Formula, Function, Mistake, Number, call, edited
from solutions import lhs_grad, lhsc_objective

from ..common.classification import two_classes
from .slips import FUNCTION_SLIPS, GRADIENT, GRADIENT_SLIPS, OBJECTIVE, OBJECTIVE_SLIPS, mistakes_in

ASPECTS = {"λ = 0": 2, "λ > 0": 3, "integer arrays": 1}


def gradient_at(X: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float) -> np.ndarray:
    pull = y * lhs_grad(y * (theta[0] + X @ theta[1:])) / len(y)
    return np.r_[pull.sum(), pull @ X + 2 * lam * theta[1:]]


def _point(
    rng: np.random.Generator, *shape: int, digits: int = 2, mean: float = -np.inf
) -> list[np.ndarray]:
    """X, y and a θ with no zeros, at which margins lie below 0, up to 1, and well above it.

    The margins' mean exceeds `mean`.
    """
    while True:
        X, y = two_classes(rng, *shape)
        X, size = X.round(digits), X.shape[1] + 1
        theta = (rng.choice([-1, 1], size) * rng.uniform(0.6, 2.4, size)).round(digits)
        margins = y * (theta[0] + X @ theta[1:])
        if {0, 2, 4} <= set(np.digitize(margins, [-0.2, 0.2, 1.01, 1.5])) and margins.mean() > mean:
            return [X, y, theta]


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    """The loss alone comes first, so that the penalty is blamed only when the loss is right."""
    yield Case("λ = 0", call(*_point(rng, 3, 5, 2, mean=1.2), 0.0), blame="loss-wrong")
    for shape in ((5, 3, 3), (2, 4, 1), (3, 2, 6)):
        lam = round(rng.uniform(0.15, 0.45), 2)
        yield Case("λ > 0", call(*_point(rng, *shape), lam), blame="penalty-wrong")
    whole = [array.astype(int) for array in _point(rng, 4, 3, 2, digits=0)]
    yield Case("integer arrays", call(*whole, 3), note="all integers")


OBJECTIVE_FUNCTION = Function(
    "classifier_objective",
    "The objective in code",
    points=4,
    parameters=["X", "y", "theta", "lam"],
    aspects=ASPECTS,
    cases=_cases,
    reference=lhsc_objective,
    uses=["lhs_loss"],
    mistakes=mistakes_in(OBJECTIVE, OBJECTIVE_SLIPS),
    variations=[
        """
        def f(X, y, theta, lam):
            total = 0
            for row, label in zip(X, y):
                total += lhs_loss(label * (theta[0] + sum(row * theta[1:])))
            return total / len(y) + lam * np.linalg.norm(theta[1:]) ** 2
        """,
        """
        def f(X, y, theta, lam):
            u = y[:, None] * np.c_[np.ones(len(y)), X] @ theta[:, None]
            return np.where(u > 1, -np.log(u), 1 - u).mean(axis=0) + lam * sum(theta[1:] ** 2)
        """,
    ],
    explanation="Form the margins `y * (theta[0] + X @ theta[1:])`, take the mean of their "
    "losses, and add `lam` times the sum of squares of `theta[1:]`, without the intercept.",
)

PARTIALS = Formula(
    "partial_formulas",
    "The partial derivatives",
    points=4,
    variables={"d": (-1, -0.1), "y": [-1, 1], "x": (-3, 3), "lam": (0.1, 3), "beta": (-3, 3)},
    parts=("intercept's derivative", "coefficient's derivative"),
    reference=lambda d, y, x, lam, beta: (d * y, d * y * x + 2 * lam * beta),
    mistakes=[
        Mistake(
            "label-dropped",
            "The chain rule needs the derivative of the whole margin. What multiplies the score?",
            ("d", "d x + 2 lam beta"),
        ),
        Mistake(
            "loss-sign",
            "d is the slope of V, and is negative already. Where did your minus sign come from?",
            ("-d y", "-d y x + 2 lam beta"),
        ),
        Mistake(
            "ridge-factor",
            "This penalty has no half in front. Differentiate the square again.",
            ("d y", "d y x + lam beta"),
        ),
        Mistake(
            "penalty-missing",
            "The coefficient appears in the penalty as well as in the margin.",
            ("d y", "d y x"),
        ),
        Mistake(
            "intercept-penalised",
            "Does the intercept appear in the penalty?",
            ("d y + 2 lam beta", "d y x + 2 lam beta"),
        ),
        Mistake(
            "feature-dropped",
            "What multiplies this coefficient inside the margin?",
            ("d y", "d y + 2 lam beta"),
            ("d y", "d y beta + 2 lam beta"),
            ("d y", "d y x beta + 2 lam beta"),
        ),
        Mistake(
            "penalty-wrong",
            "The loss term is right. Differentiate λ times the square of this coefficient again.",
            ("d y", "d y x + lam beta^2"),
            ("d y", "d y x + 2 lam"),
            ("d y", "d y x + 2 beta"),
            ("d y", "d y x - 2 lam beta"),
        ),
    ],
    variations=[("y_i d_i", "2λβ_j + y_i x_ij d_i"), ("d/y", "2*(lambda*beta + x*y*d/2)")],
    explanation="The margin changes at the rate $y_i$ with $\\beta_0$ and $y_i x_{ij}$ with "
    "$\\beta_j$, so the chain rule gives $d\\,y$ and $d\\,y\\,x$. The penalty adds "
    "$2\\lambda\\beta_j$ to the second and nothing to the first.",
)


def _on_two_rows(gradient: str | Callable[..., Any]) -> Callable[..., Any]:
    """A gradient function, or its source, as an answer to the hand computation."""
    names: dict[str, Any] = {"np": np, "lhs_grad": lhs_grad, "gradient": gradient}
    if isinstance(gradient, str):
        exec(gradient, names)
    return lambda x1, x2, beta0, beta, lam: names["gradient"](
        np.array([[x1], [x2]]), np.array([1, -1]), np.array([beta0, beta], float), lam
    )


def _two_rows(rng: np.random.Generator) -> dict[str, float] | None:
    """The first row's margin is a round number above 1, and the second's is below 1."""
    beta0, beta = rng.choice([-1, -0.5, 0.5, 1, 1.5]), rng.choice([-2, -0.5, 0.5, 2])
    x1, x2 = (rng.choice([2, 2.5, 4, 5]) - beta0) / beta, rng.choice([-3, -2, -0.5, 0.5, 2, 3])
    if not 1.2 < beta0 + beta * x2 < 4:
        return None
    return {"x1": x1, "x2": x2, "beta0": beta0, "beta": beta, "lam": rng.integers(1, 10) / 10}


# With two rows, halving the penalty and dividing it by N give the same numbers.
_HINTS_BY_HAND = {
    "ridge-factor": "The penalty's share of the gradient is half what it should be. This penalty "
    "has no half in front, and is not divided by the number of rows."
}

BY_HAND = Number(
    "gradient_by_hand",
    "A gradient by hand",
    points=3,
    given=_two_rows,
    parts=("intercept's derivative", "coefficient's derivative"),
    reference=_on_two_rows(gradient_at),
    mistakes=[
        Mistake(each.name, _HINTS_BY_HAND.get(each.name, each.hint), _on_two_rows(each.answers[0]))
        for each in mistakes_in(GRADIENT, GRADIENT_SLIPS)
        if each.name not in ("intercept-last", "penalty-sign", "intercept-ignored")
    ],
    explanation="The first margin $u_1 = \\beta_0 + \\beta x_1$ exceeds 1, so its slope is "
    "$-1/u_1$. The second is negative, so its slope is $-1$. With the labels, the derivatives are "
    "$(1 - 1/u_1)/2$ and $(x_2 - x_1/u_1)/2 + 2\\lambda\\beta$.",
)
PRACTICE = replace(
    BY_HAND,
    id="gradient_practice",
    title="Practice: a gradient",
    points=0,
    given={"x1": 1.5, "x2": 0.5, "beta0": 1, "beta": 2, "lam": 0.1},
)


def is_wrong_in_entry_0(got: np.ndarray, expected: np.ndarray, arguments: dict[str, Any]) -> Any:
    return np.allclose(got[1:], expected[1:]) and arguments["theta"].dtype.kind == "f"


GRADIENT_FUNCTION = replace(
    OBJECTIVE_FUNCTION,
    id="classifier_gradient",
    title="The gradient in code",
    points=5,
    reference=gradient_at,
    uses=["lhs_loss", "lhs_grad", "classifier_objective"],
    mistakes=[
        *mistakes_in(GRADIENT, [*GRADIENT_SLIPS, *FUNCTION_SLIPS]),
        Mistake(
            "intercept-entry",
            "Only entry 0, the derivative for the intercept, is wrong. It is the mean over the "
            "rows of your first formula in 3.2.",
            edited(GRADIENT, "pull.sum()", "0"),
            edited(GRADIENT, "pull.sum()", "-pull.sum()"),
            spot=is_wrong_in_entry_0,
        ),
        Mistake(
            "penalty-wrong",
            "The loss's share of the gradient is right and the penalty's is not. Differentiate λ "
            "times the sum of squares with respect to one coefficient.",
            edited(GRADIENT, "2 * lam * beta", "lam * beta**2"),
            edited(GRADIENT, "2 * lam * beta", "2 * lam * beta.sum()"),
        ),
        Mistake(
            "loss-wrong",
            "The loss's share of the gradient is off, even with no penalty. Each entry is a mean "
            "over the rows of a formula from 3.2, with the slope of V taken at that row's margin.",
            edited(GRADIENT, "X.T @ pull", "g0"),
        ),
        Mistake(
            "integers-truncated",
            "The fractions have been cut off. An array made like theta holds integers if theta "
            "does.",
            edited(GRADIENT, "return np.r_[g0, g]", "return np.r_[g0, g].astype(theta.dtype)"),
            credit=0.6,
        ),
        Mistake(
            "intercept-left-out",
            "The result has one entry too few. Entry 0 is the derivative for the intercept.",
            edited(GRADIENT, "np.r_[g0, g]", "g"),
        ),
        Mistake(
            "argument-changed",
            "You alter theta itself, perhaps to leave the intercept out of the penalty. Work on a "
            "copy.",
            edited(GRADIENT, "return ", "theta[0] = 0\n    return "),
        ),
    ],
    variations=[
        """
        def f(X, y, theta, lam):
            total = [0] + [2 * lam * b for b in theta[1:]]
            for row, label in zip(X, y):
                z = [1, *row]
                slope = lhs_grad(label * np.dot(z, theta))
                total = [t + slope * label * entry / len(y) for t, entry in zip(total, z)]
            return total
        """,
        """
        def f(X, y, theta, lam):
            A = y[:, None] * np.c_[np.ones(len(y)), X]
            ridge = np.diag([0] + [2 * lam] * X.shape[1])
            return (ridge @ theta - (A.T / np.maximum(A @ theta, 1)).mean(axis=1))[:, None]
        """,
    ],
    explanation="Let `pull = y * lhs_grad(margins) / N`. The derivative for the intercept is "
    "`pull.sum()`, and those for $\\beta$ are `X.T @ pull + 2 * lam * theta[1:]`.",
)

STEP = Formula(
    "step_formula",
    "A safe step",
    points=3,
    variables={"sigma": (2, 12), "N": range(3, 40), "lam": (0.05, 3)},
    reference=lambda sigma, N, lam: 1 / (sigma**2 / N + 2 * lam),
    mistakes=[
        Mistake(
            "constant-not-step",
            "That is the Lipschitz constant. The question asks for the step.",
            "sigma^2/N + 2 lam",
            credit=0.5,
        ),
        Mistake(
            "ridge-factor",
            "This penalty has no half in front. What is its second derivative?",
            "1/(sigma^2/N + lam)",
        ),
        Mistake("penalty-missing", "The penalty adds curvature too.", "N/sigma^2"),
        Mistake(
            "sum-not-mean",
            "The loss is a mean over the rows. Where has N gone?",
            "1/(sigma^2 + 2 lam)",
        ),
        Mistake("penalty-averaged", "Only the loss is divided by N.", "N/(sigma^2 + 2 lam)"),
        Mistake(
            "sigma-not-squared",
            "σ is a singular value of Z. How is it related to the eigenvalues of ZᵀZ?",
            "1/(sigma/N + 2 lam)",
        ),
        Mistake(
            "curvature-constant",
            "Check your bound on the curvature of V: it is your M from 1.5, at k = 1.",
            "1/(sigma^2/(4 N) + 2 lam)",
            "1/(2 sigma^2/N + 2 lam)",
            "1/(sigma^2/(2 N) + 2 lam)",
        ),
        Mistake(
            "reciprocals-added",
            "The reciprocal of a sum is not the sum of the reciprocals. Check your brackets.",
            "N/sigma^2 + 1/(2 lam)",
            "1/sigma^2/N + 2 lam",
            "N/sigma^2 + 2 lam",
        ),
    ],
    variations=["N/(σ² + 2Nλ)", "(sigma**2/n + 2*lambda)^-1"],
    explanation="The Hessian is $Z^\\top D Z/N$ plus $2\\lambda$ on the diagonal for $\\beta$, "
    "where $D$ is diagonal with entries $V''(u_i)$ between 0 and 1. The two largest eigenvalues "
    "are at most $\\sigma^2/N$ and $2\\lambda$, so $s = 1/(\\sigma^2/N + 2\\lambda)$ is safe.",
)

EXERCISES = [OBJECTIVE_FUNCTION, PARTIALS, PRACTICE, BY_HAND, GRADIENT_FUNCTION, STEP]
