"""Parts 2 and 3 on paper: row weights, the gradient, the minimiser and the step sizes."""

from dataclasses import replace
from typing import Any

import numpy as np

from grader.exercises import Choice, Formula, Mistake, Number
from solutions import lhs_grad

ROWS = range(3, 13)


def _two_rows(rng: np.random.Generator) -> dict[str, Any]:
    x1, x2 = rng.integers(-2, 4, (2, 3))
    return {"x1": x1, "x2": x2, "alpha": rng.choice([-1.5, -0.5, 0.5, 1.5, 2], 2, replace=False)}


def _weighing(
    first: Any = lambda X, alpha: (alpha @ X)[0],
    value: Any = lambda K, alpha: K[0] @ alpha,
    penalty: Any = lambda K, alpha: alpha @ K @ alpha,
) -> Any:
    """The three numbers, with any of them worked out in another way."""

    def answer(x1: list[int], x2: list[int], alpha: list[float]) -> tuple[float, ...]:
        X, weights = np.array([x1, x2]), np.array(alpha)
        return first(X, weights), value(X @ X.T, weights), penalty(X @ X.T, weights)

    return answer


WEIGHTS_BY_HAND = Number(
    "weights_by_hand",
    "From α to β by hand",
    points=4,
    given=_two_rows,
    parts=("first entry of β", "x₁·β", "β·β"),
    reference=_weighing(),
    mistakes=[
        Mistake(
            "row-for-column",
            "β is a weighted sum of the rows, so its first entry uses the first entry of each row.",
            _weighing(first=lambda X, alpha: X[0, :2] @ alpha),
            _weighing(first=lambda X, alpha: X[0, 0] * alpha[0]),
        ),
        Mistake(
            "other-row-forgotten",
            "The second row is part of β too. What is its inner product with the first?",
            _weighing(value=lambda K, alpha: K[0, 0] * alpha[0]),
        ),
        Mistake(
            "penalty-without-kernel",
            "That is α·α, or the squared length of Kα. Neither is the squared length of β.",
            _weighing(penalty=lambda K, alpha: alpha @ alpha),
            _weighing(penalty=lambda K, alpha: alpha @ K @ K @ alpha),
        ),
        Mistake(
            "cross-term",
            "Expand the square of a sum of two rows. How often does their inner product appear?",
            _weighing(penalty=lambda K, alpha: alpha @ np.triu(K) @ alpha),
            _weighing(penalty=lambda K, alpha: np.diag(K) @ alpha**2),
        ),
        Mistake(
            "length-not-squared",
            "That is the length of β. The question asks for β·β.",
            _weighing(penalty=lambda K, alpha: np.sqrt(alpha @ K @ alpha)),
        ),
    ],
    explanation="Form $\\beta = \\alpha_1 x_1 + \\alpha_2 x_2$ and read off all three. Through "
    "$K$, the last two are $K_{11}\\alpha_1 + K_{12}\\alpha_2$ and "
    "$K_{11}\\alpha_1^2 + 2K_{12}\\alpha_1\\alpha_2 + K_{22}\\alpha_2^2$.",
)
WEIGHTS_PRACTICE = replace(
    WEIGHTS_BY_HAND,
    id="weights_practice",
    title="Practice: from α to β",
    points=0,
    given={"x1": [1, 0, 2], "x2": [3, 1, -1], "alpha": [2, -1]},
)


def _slip(r: str, penalty: str = "2 lam alpha") -> tuple[str, str]:
    return r, f"{r} + {penalty}"


R = "-y/(N max(u, 1))"
GRADIENT = Formula(
    "gradient_formulas",
    "The gradient",
    points=5,
    variables={"y": [-1, 1], "u": (-2, 4), "N": ROWS, "lam": (0.1, 3), "alpha": (-2, 2)},
    parts=("r", "h"),
    reference=lambda y, u, N, lam, alpha: y * lhs_grad(u) / N + np.array([0, 2 * lam * alpha]),
    edges=lambda **point: [{"u": 1}],
    mistakes=[
        Mistake(
            "label-dropped",
            "The chain rule needs the derivative of the whole margin. What multiplies the score?",
            _slip("-1/(N max(u, 1))"),
        ),
        Mistake(
            "sum-not-mean",
            "The loss is a mean over the rows, and the penalty is not. What is divided by N?",
            _slip("-y/max(u, 1)"),
            _slip(R, "2 lam alpha/N"),
        ),
        Mistake(
            "loss-sign",
            "V falls as the margin grows. Follow the sign of its slope through the chain rule.",
            _slip("y/(N max(u, 1))"),
        ),
        Mistake(
            "one-piece-only",
            "The slope of V has two pieces, and your formula must hold on both sides of u = 1.",
            _slip("-y/(N u)"),
            _slip("-y/N"),
            _slip("-y/(N min(u, 1))"),
        ),
        Mistake(
            "label-twice",
            "u is the margin already, with its label inside. The chain rule brings out one y, "
            "in the loss's share alone.",
            _slip("-y/(N max(y u, 1))"),
            _slip(R, "2 lam y alpha"),
        ),
        Mistake(
            "brackets",
            "Check your brackets: a/b c is read as a/b times c. Look at how it was read.",
            _slip("-y/N * max(u, 1)"),
            _slip("-y/max(u, 1) * N"),
        ),
        Mistake(
            "ridge-factor",
            "This penalty has no half in front, and α appears in it twice. Differentiate it again.",
            _slip(R, "lam alpha"),
        ),
        Mistake("penalty-missing", "α appears in the penalty as well as in the margins.", (R, R)),
        Mistake(
            "penalty-wrong",
            "The loss's share is right. Differentiate the penalty again, and then take out K.",
            *(_slip(R, each) for each in ("2 lam", "2 alpha", "lam alpha^2", "(-2 lam alpha)")),
        ),
        Mistake(
            "loss-missing",
            "α appears in the margins as well as in the penalty.",
            (R, "2 lam alpha"),
        ),
    ],
    variations=[
        ("-y_i/max(1, u_i)/n", "2λα_i - y_i/(N max(u_i, 1))"),
        _slip("-1/(y N max(u, 1))"),
        ("-y/N if u <= 1 else -y/(N u)", "(2 N lam alpha - y/max(u, 1))/N"),
    ],
    explanation="The margin $u_i$ changes at the rate $y_i$ with $\\alpha_0$ and $y_i K_{ij}$ with "
    "$\\alpha_j$. So $r_i = y_i V'(u_i)/N = -y_i/(N \\max(u_i, 1))$, and the loss has the gradient "
    "$K^\\top r = Kr$ in $\\alpha$. The penalty adds $2\\lambda K\\alpha$, so "
    "$h = r + 2\\lambda\\alpha$.",
)

MINIMISER = Choice(
    "minimiser_choice",
    "What the minimiser looks like",
    points=4,
    options="abcde",
    answer="bd",
    several=True,
    mistakes=[
        Mistake(
            "support-vectors",
            "A weight vanishes only where the loss is flat. Is V flat anywhere?",
            "abd",
        ),
        Mistake(
            "sign-missed",
            "Solve hᵢ = 0 for αᵢ, and look at the sign of each factor.",
            "d",
        ),
        Mistake(
            "outliers-weigh-more",
            "Compare the slope of V at a margin of −1 with its slope at −10.",
            "bcd",
        ),
        Mistake(
            "intercept-condition-missed",
            "The derivative for the intercept is 0 too. Add up the equations hᵢ = 0.",
            "b",
        ),
        Mistake(
            "margins-held-fixed",
            "Your expression for αᵢ contains the margin. Does that stay the same when λ changes?",
            "bde",
        ),
    ],
    explanation="$h = 0$ gives $\\alpha_i = y_i/(2N\\lambda \\max(u_i, 1))$. So every weight has "
    "its label's sign (b) and none is 0: there are no support vectors. All rows with $u_i \\le 1$ "
    "have the same $|\\alpha_i|$, however badly they are classified. Since "
    "$\\alpha = -r/2\\lambda$ and $\\sum_i r_i = 0$, the weights sum to 0 (d). Changing $\\lambda$ "
    "changes the margins too, so the weights do not simply scale.",
)

BOUND = Formula(
    "bound_formula",
    "The bound along one eigenvector",
    points=3,
    variables={"c": (-2, 2), "d": (0.1, 5), "h": (-2, 2), "N": ROWS, "lam": (0.1, 3)},
    reference=lambda c, d, h, N, lam: c * d * h + c**2 * (d**2 / N + lam * d),
    mistakes=[
        Mistake(
            "kernel-dropped",
            "Each of the three terms has K in it, and K multiplies q by d. Has each got its d?",
            "c h + c^2 (d^2/N + lam d)",
            "c d h + c^2 (d^2/N + lam)",
            "c h + c^2 (d/N + lam)",
        ),
        Mistake(
            "eigenvalue-power",
            "Count the factors of K in each quadratic term. A squared length counts its vector "
            "twice.",
            "c d h + c^2 (d/N + lam d)",
            "c d h + c^2 (d^2/N + lam d^2)",
        ),
        Mistake(
            "move-not-squared",
            "Count the factors of δ in each term: each brings one c.",
            "c d h + c (d^2/N + lam d)",
            "c d h + c^2 d^2/N + lam c d",
            "c d h + c d^2/N + lam c^2 d",
            "d h + c^2 (d^2/N + lam d)",
        ),
        Mistake(
            "constant-factor",
            "Compare the constants in front of the two quadratic terms with those in B.",
            "c d h + c^2 (d^2/(2 N) + lam d)",
            "c d h + c^2 (d^2 + lam d)",
            "c d h + c^2 (d^2/N + 2 lam d)",
            "c d h + c^2 (d^2 + lam d)/N",
        ),
        Mistake(
            "term-missing",
            "Three terms of B are left when δ₀ = 0. Which have you lost?",
            "c^2 (d^2/N + lam d)",
            "c d h + c^2 d^2/N",
            "c d h + lam c^2 d",
        ),
    ],
    variations=["cd(h + c(d/N + λ))", "h*d*c + (c*d)**2/n + lambda*d*c**2"],
    explanation="$K\\delta = cd\\,q$ and $q$ has length 1, so the three terms are $cdh$, "
    "$c^2 d^2/N$ and $\\lambda c^2 d$.",
)

STEP = "1/(2 d/N + 2 lam)"
STEPS = Formula(
    "step_formulas",
    "A step size for each eigenvector",
    points=4,
    variables={"d": (0, 5), "N": ROWS, "lam": (0.1, 3)},
    edges=lambda **point: [{"d": 0}],
    parts=("intercept's step", "eigenvector's step"),
    reference=lambda d, N, lam: (1 / 2, 1 / (2 * d / N + 2 * lam)),
    mistakes=[
        Mistake(
            "square-differentiated",
            "A factor is lost when you minimise. What is the derivative of a square?",
            ("1", "1/(d/N + lam)"),
            ("1/2", "1/(2 d/N + lam)"),
            ("1/2", "1/(d/N + 2 lam)"),
        ),
        Mistake(
            "eigenvalue-not-cancelled",
            "The term that is linear in c has a factor d too. What cancels?",
            ("1/2", "1/(2 d^2/N + 2 lam d)"),
            ("1/2", "d/(2 d/N + 2 lam)"),
        ),
        Mistake(
            "undefined-at-zero",
            "That is right for d > 0, but gives 0/0 at d = 0, as your solver would. What cancels?",
            ("1/2", "d/(2 d^2/N + 2 lam d)"),
            credit=0.75,
        ),
        Mistake(
            "wrong-sign",
            "The minus sign is already in the question, so a step size is positive.",
            ("-1/2", f"-{STEP}"),
        ),
        Mistake(
            "inverted",
            "That is the curvature. The more the bound curves, the shorter the step should be.",
            ("2", "2 d/N + 2 lam"),
        ),
        Mistake(
            "sum-not-mean",
            "Look at which term of B is divided by N, and which are not.",
            ("1/(2 N)", "1/(2 d + 2 lam)"),
            ("N/2", "N/(2 d + 2 lam)"),
        ),
        Mistake(
            "penalty-missing",
            "The penalty curves the bound too. Where has λ gone?",
            ("1/2", "N/(2 d)"),
        ),
        Mistake(
            "intercept-penalised", "Does λ multiply δ₀ anywhere in B?", ("1/(2 + 2 lam)", STEP)
        ),
    ],
    variations=[("0.5", "N/(2(d + Nλ))"), ("2^-1", "1/2/(d/n + lambda)")],
    explanation="$\\delta_0 \\sum_i r_i + \\delta_0^2$ is least at $\\delta_0 = -\\frac12 "
    "\\sum_i r_i$. Setting the derivative of $cdh + c^2(d^2/N + \\lambda d)$ to 0 and cancelling "
    "$d$ gives $s = 1/(2d/N + 2\\lambda)$, which stays finite at $d = 0$.",
)
