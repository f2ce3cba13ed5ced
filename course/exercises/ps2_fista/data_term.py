"""Part 1, the smooth half: its gradient, and how fast that can change."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from grader.exercises import Case, Choice, Formula, Function, Mistake, call
from solutions import enet_gradient, enet_lipschitz

from ..common.regression import integer_problem, random_problem
from .writing import returning

ROWS = range(2, 40)

WHY_NOT_DESCENT = Choice(
    "predict_descent",
    "Gradient descent on a kink",
    points=0,
    options="abcd",
    answer="c",
    mistakes=[
        Mistake(
            "lands-on-zero",
            "Take four steps from 0.25. Does a step get any shorter as w nears 0?",
            "a",
        ),
        Mistake(
            "slows-down",
            "That is what happens on w². What is the slope of |w| very close to 0?",
            "b",
        ),
        Mistake("runs-away", "Which way does the step point once w is negative?", "d"),
    ],
    explanation="The iterates are 0.25, 0.15, 0.05, −0.05, 0.05, … The slope of $|w|$ does not "
    "fade near 0, so a fixed step jumps over the kink again and again.",
)

GRADIENT_FORMULA = Formula(
    "gradient_formula",
    "One row's share of the gradient",
    points=3,
    variables={"x": (-3, 3), "y": (-3, 3), "u": (-3, 3), "n": ROWS},
    reference=lambda x, y, u, n: enet_gradient([[x, 1]], [y], [0, u])[0] / n,
    mistakes=[
        Mistake(
            "inner-sign-lost",
            "The size is right. What is the derivative of y − u with respect to u?",
            "x (y - u) / n",
            credit=0.3,
        ),
        Mistake(
            "mean-lost",
            "The data term is an average over the rows. Where has that gone?",
            "x (u - y)",
            "x (y - u)",
        ),
        Mistake(
            "factor-two",
            "Differentiating a square brings down a 2. What does it meet?",
            "2 x (u - y) / n",
            "x (u - y) / (2 n)",
            "2 x (u - y)",
            credit=0.3,
        ),
        Mistake(
            "chain-rule-stopped",
            "That is a derivative with respect to the prediction. How fast does the prediction "
            "change with this weight?",
            "(u - y) / n",
            "(y - u) / n",
        ),
        Mistake(
            "still-squared",
            "The residual is still squared. Differentiate the square first.",
            "x (u - y)^2 / n",
            "x (u - y)^2 / (2 n)",
            "(u - y)^2 / (2 n)",
        ),
        Mistake(
            "u-as-weight",
            "Here u is the row's whole prediction, not a weight: x is inside it already.",
            "x (x u - y) / n",
        ),
    ],
    variations=["-(1/n) x (y - u)", "(x*u - x*y)/n", r"\frac{-2x(y-u)}{2n}"],
    explanation=r"Row $i$ contributes $(y_i - u_i)^2/2n$, and $\partial u_i/\partial w_j = "
    r"x_{ij}$. By the chain rule its share is $x_{ij}(u_i - y_i)/n$.",
)


def _gradient_cases(rng: np.random.Generator) -> Iterator[Case]:
    X, y = random_problem(rng, 4, 2, means=1.0)
    yield Case("tall matrices", call(X.round(1), y.round(1), rng.uniform(1, 3, 2).round(1)))
    yield Case("tall matrices", call(*random_problem(rng, scales=(1, 5, 0.2)), rng.normal(size=3)))
    for n, p in ((3, 3), (2, 5)):
        arrays = rng.normal(size=(n, p)), rng.normal(size=n), rng.normal(size=p)
        yield Case("other shapes", call(*arrays))
    yield Case("integers", call(*integer_problem(rng, 13), rng.integers(4, 9, 3)), note="integers")


_gradients = partial(returning, "X, y, w")

DATA_GRADIENT = Function(
    "data_gradient",
    "The gradient in numpy",
    points=3,
    parameters=("X", "y", "w"),
    aspects={"tall matrices": 1, "other shapes": 1, "integers": 1},
    cases=_gradient_cases,
    reference=enet_gradient,
    mistakes=[
        Mistake(
            "wrong-sign",
            "That points downhill. A gradient points uphill: which way round is the residual?",
            *_gradients("X.T @ (y - X @ w) / len(y)"),
            credit=0.3,
        ),
        Mistake(
            "mean-lost",
            "The data term is an average over the rows. Where has that gone?",
            *_gradients("X.T @ (X @ w - y)", "X.T @ (y - X @ w)"),
        ),
        Mistake(
            "divided-by-columns",
            "The number of features has got into your divisor. What do you average over?",
            *_gradients("X.T @ (X @ w - y) / len(w)", "X.T @ (X @ w - y) / X.size"),
        ),
        Mistake(
            "factor-two",
            "Differentiating a square brings down a 2. What does it meet?",
            *_gradients("2 * X.T @ (X @ w - y) / len(y)", "X.T @ (X @ w - y) / (2 * len(y))"),
            credit=0.3,
        ),
        Mistake(
            "brackets",
            "Only one of your two terms is averaged. Check the brackets.",
            *_gradients("X.T @ X @ w - X.T @ y / len(y)", "X.T @ X @ w / len(y) - X.T @ y"),
        ),
        Mistake(
            "summed-to-one-number",
            "That is one number, and each weight needs its own. The matrix product has already "
            "summed over the rows, so no further sum or mean is needed.",
            *_gradients("np.mean(X.T @ (X @ w - y))", "np.sum(X.T @ (X @ w - y)) / len(y)"),
        ),
        Mistake(
            "residual-wrong",
            "Look at what you multiply by the transpose of X. It should be each row's prediction "
            "less its target.",
            *_gradients(
                *(f"X.T @ ({r}) / len(y)" for r in ("X @ w + y", "X @ w", "-y", "(X @ w - y) ** 2"))
            ),
        ),
        Mistake(
            "chain-rule-stopped",
            "That has one entry for each row. How fast does a row's prediction change with each "
            "weight?",
            *_gradients("(X @ w - y) / len(y)"),
        ),
        Mistake(
            "shapes-mismatched",
            "The shapes do not fit. There is one residual for each row, and there must be one "
            "result for each column: which axis of X do you sum over?",
            *_gradients("X @ (X @ w - y) / len(y)", "X * (X @ w - y) / len(y)"),
        ),
        Mistake(
            "integers-truncated",
            "Fractions were cut off. An array made like an integer array holds integers too.",
            """
            def f(X, y, w):
                g = np.zeros_like(w)
                g[:] = X.T @ (X @ w - y) / len(y)
                return g
            """,
        ),
    ],
    variations=[
        *_gradients(
            "-(y - X.dot(w)).dot(X) / X.shape[0]",
            "np.mean(X * (X @ w - y)[:, None], axis=0)",
            "[sum(x[j] * (x @ w - t) for x, t in zip(X, y)) / len(y) for j in range(len(w))]",
            "(X.T @ X @ w - X.T @ y).reshape(-1, 1) / len(X)",
        )
    ],
    explanation=r"Summing the rows' shares for every $j$ at once gives "
    r"$\nabla f(w) = X^\top(Xw - y)/n$.",
)

LIPSCHITZ_FORMULA = Formula(
    "lipschitz_formula",
    "The Lipschitz constant",
    points=3,
    variables={"sigma": (0.2, 9), "n": ROWS},
    reference=lambda sigma, n: enet_lipschitz([[sigma]]) / n,
    mistakes=[
        Mistake(
            "stretched-once",
            "How many matrices multiply w − w′ in the difference of the gradients? Each of them "
            "can stretch it.",
            "sigma / n",
            "sigma",
            "sigma / sqrt(n)",
            "2 sigma / n",
        ),
        Mistake("mean-lost", "The gradient is an average over the rows. Is L?", "sigma^2"),
        Mistake(
            "factor-two",
            "Start from the gradient, where the 2 and the half have already met.",
            "2 sigma^2 / n",
            "sigma^2 / (2 n)",
            "2 sigma^2",
            credit=0.3,
        ),
        Mistake(
            "step-not-constant",
            "That is the step size. L grows when the columns of X are scaled up.",
            "n / sigma^2",
            "1 / sigma^2",
            credit=0.3,
        ),
        Mistake("mean-squared", "How many times does the gradient divide by n?", "(sigma / n)^2"),
    ],
    variations=["σ²/n", "(sigma/sqrt(n))**2", "1/n * sigma sigma"],
    explanation=r"$\nabla f(w) - \nabla f(w') = X^\top X(w - w')/n$. Each of $X$ and $X^\top$ "
    r"stretches by at most $\sigma$, and both bounds can be met at once, so $L = \sigma^2/n$.",
)

EXERCISES = [WHY_NOT_DESCENT, GRADIENT_FORMULA, DATA_GRADIENT, LIPSCHITZ_FORMULA]
