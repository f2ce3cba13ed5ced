"""Part 3: the optimality residual, and what it certifies."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Choice, Close, Formula, Function, Mistake, call, edited
from solutions import enet_gradient, soft_threshold

from ..common.regression import exact_weights, integer_problem, random_problem, sparse_problem

PREDICT_STOPPING = Choice(
    "predict_stopping",
    "What a short step shows",
    points=0,
    options="abcd",
    answer="d",
    mistakes=[
        Mistake(
            "step-as-distance",
            "Picture a long valley with an almost level floor. How long is a step there?",
            "a",
        ),
        Mistake(
            "step-as-excess",
            "J may fall very little at each step, and go on falling for a million steps.",
            "b",
        ),
        Mistake(
            "zeros-settled",
            "A small weight can creep towards 0 for a long time before it gets there.",
            "c",
        ),
    ],
    explanation="A step is short when the slope is gentle or the step size is small. Neither "
    "says how far there is still to go.",
)


def _entries(g: Any, w: Any, lam: float, alpha: float) -> tuple[Any, Any]:
    """The size of the least subgradient, where a weight is not zero and where it is."""
    moving = g + lam * (1 - alpha) * w + lam * alpha * np.sign(w)
    return np.abs(moving), np.abs(soft_threshold(g, lam * alpha))


def residual(X: Any, y: Any, w: Any, lam: float, alpha: float) -> float:
    return float(np.linalg.norm(np.where(w, *_entries(enet_gradient(X, y, w), w, lam, alpha))))


HINTS = {
    "ridge-slope-lost": "Where a weight is not 0, both parts of the penalty have a slope. Have "
    "you counted both?",
    "ridge-factor-two": "The squared part of the penalty comes with a half. What is left after "
    "differentiating?",
    "sign-lost": "What is the slope of |w| where w is negative?",
    "penalty-subtracted": "J is the data term plus the penalty, so their slopes add. Check the "
    "sign between them, and the sign of the gradient.",
    "alpha-swapped": "Try α = 1, the lasso. Which part of the penalty should be left?",
    "alpha-ignored": "The two parts of the penalty share λ between them. Which share does each "
    "get?",
    "kink-ignored": "At a zero weight the penalty offers a whole interval of slopes. How much of "
    "the gradient can it cancel?",
    "negative-distance": "When the interval of slopes contains 0, how far is it from 0?",
    "one-side-only": "At a zero weight, the gradient may be too large in either direction.",
}
MOVING, RESTING = "g + lam * (1 - alpha) * w + lam * alpha * np.sign(w)", "np.abs(g) - lam * alpha"
AT_REST = f"np.maximum({RESTING}, 0)"

# The two expressions of each mistake, which read the same as formulas and as code.
SLIPS = {
    "ridge-slope-lost": [
        ("g + lam * alpha * np.sign(w)", AT_REST),
        ("g + lam * (1 - alpha) * w", AT_REST),
    ],
    "ridge-factor-two": [
        (MOVING.replace("* w +", f"* w {factor} +"), AT_REST) for factor in ("* 2", "/ 2")
    ],
    "sign-lost": [(MOVING.replace("np.sign(w)", form), AT_REST) for form in ("1", "np.abs(w)")],
    "penalty-subtracted": [
        (MOVING.replace("+", "-"), AT_REST),
        (MOVING.replace("w +", "w -"), AT_REST),
    ],
    "alpha-swapped": [
        (
            "g + lam * alpha * w + lam * (1 - alpha) * np.sign(w)",
            "np.maximum(np.abs(g) - lam * (1 - alpha), 0)",
        )
    ],
    "alpha-ignored": [
        ("g + lam * w + lam * np.sign(w)", "np.maximum(np.abs(g) - lam, 0)"),
        ("g + lam * np.sign(w)", "np.maximum(np.abs(g) - lam, 0)"),
        (MOVING, "np.maximum(np.abs(g) - lam, 0)"),
    ],
    "kink-ignored": [(MOVING, "np.abs(g)"), (MOVING, "0 * g")],
    "negative-distance": [(MOVING, RESTING), (MOVING, f"np.abs({RESTING})")],
    "one-side-only": [(MOVING, "np.maximum(g - lam * alpha, 0)")],
}

RESIDUAL_FORMULAS = Formula(
    "residual_formulas",
    "The distance from 0, weight by weight",
    points=4,
    variables={"g": (-3, 3), "w": (-2, 2), "lam": (0, 3), "alpha": (0, 1)},
    parts=("distance where w is not 0", "distance where w is 0"),
    reference=_entries,
    edges=lambda g, w, lam, alpha: [{"g": lam * alpha}, {"g": -lam * alpha}],
    mistakes=[
        *(
            Mistake(name, HINTS[name], *((f"abs({moving})", resting) for moving, resting in forms))
            for name, forms in SLIPS.items()
        ),
        Mistake(
            "signed-distance",
            "The size is right, but a distance is never negative.",
            (MOVING, AT_REST),
            (MOVING, "S(g, lam alpha)"),
            credit=0.5,
        ),
    ],
    variations=[
        ("|g + λ(α sign(w) + (1−α) w)|", "|S(g, λα)|"),
        (
            "abs(g sign(w) + lam alpha + lam (1 - alpha) |w|)",
            "max(0, g - lam alpha, -g - lam alpha)",
        ),
    ],
    explanation=r"Away from 0 there is one slope, and the distance is "
    r"$|g + \lambda(1-\alpha)w + \lambda\alpha\operatorname{sign} w|$. At 0 the slopes fill "
    r"$[g - \lambda\alpha, g + \lambda\alpha]$, whose distance from 0 is "
    r"$\max(|g| - \lambda\alpha, 0)$.",
)


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    def with_zeros(alpha: float) -> Any:
        """Three zero weights: one that is content, and one pulled each way."""
        X, _ = random_problem(rng, 9, 5)
        w = np.array([rng.uniform(1.2, 2), -rng.uniform(0.3, 0.8), 0, 0, 0]).round(1)
        gradient = rng.uniform([0.3, -2, 1.5, -2.5, 0.05], [1, -1, 2.5, -1.5, 0.15])
        y = X @ (w - np.linalg.solve(X.T @ X / len(X), gradient))
        return call(X, y, w, round(rng.uniform(0.7, 0.9), 2), alpha)

    for alpha in (0.3, 1.0):
        yield Case("weights of both signs and zeros", with_zeros(alpha))
    dense = rng.uniform(0.2, 0.8, 3).round(2) * [1, -1, 1e-3]
    for alpha in (0.7, 0.0):
        yield Case("no zero weights", call(*random_problem(rng), dense, 1.5, alpha))
    X, y, lam = sparse_problem(rng, 0.6)
    yield Case(
        "weights of both signs and zeros",
        call(X, y, exact_weights(X, y, lam, 0.6), lam, 0.6),
        Close(0, atol=1e-5),
        note="w is the minimiser",
    )
    whole = call(*integer_problem(rng, 13), np.array([4, -3, 0]), 1, 0.35)
    yield Case("integers", whole, note="integers")


PLAIN = f"""
def f(X, y, w, lam, alpha):
    g = X.T @ (X @ w - y) / len(y)
    r = np.where(w != 0, {MOVING}, {AT_REST})
    return np.linalg.norm(r)
"""
NORM = "np.linalg.norm(r)"

OPTIMALITY_RESIDUAL = Function(
    "optimality_residual",
    "The optimality residual",
    points=5,
    parameters=("X", "y", "w", "lam", "alpha"),
    aspects={"weights of both signs and zeros": 3, "no zero weights": 1, "integers": 1},
    cases=_cases,
    reference=residual,
    uses=("data_gradient", "penalty_prox"),
    mistakes=[
        *(
            Mistake(name, HINTS[name], *(edited(PLAIN, MOVING, a, AT_REST, b) for a, b in forms))
            for name, forms in SLIPS.items()
        ),
        Mistake(
            "wrong-norm",
            "The distances are right. The question asks for their Euclidean length.",
            *(
                edited(PLAIN, NORM, form)
                for form in ("np.abs(r).max()", "np.abs(r).sum()", "r @ r", "np.mean(r**2) ** 0.5")
            ),
            credit=0.5,
        ),
        Mistake(
            "vector-returned",
            "Those are the distances, one for each weight. Combine them into one number.",
            *(edited(PLAIN, NORM, form) for form in ("r", "np.abs(r)")),
            credit=0.5,
        ),
        Mistake(
            "cases-mixed-up",
            "Which weights get which formula? A negative weight is not at the kink.",
            *(edited(PLAIN, "w != 0", form) for form in ("w == 0", "w > 0", "False")),
        ),
        Mistake(
            "small-counted-as-zero",
            "A small weight is not at the kink. The prox gives exact zeros, so test for those.",
            edited(PLAIN, "w != 0", "np.abs(w) > 1e-3"),
        ),
        Mistake(
            "mean-lost",
            "The gradient is an average over the rows. You can call your own data_gradient.",
            edited(PLAIN, " / len(y)", ""),
        ),
        Mistake(
            "step-length",
            "That is the length of a proximal step, which is another measure. Use your two "
            "formulas from the last question.",
            edited(PLAIN, NORM, "np.linalg.norm(w - penalty_prox(w - g, 1, lam, alpha))"),
        ),
        Mistake(
            "integers-truncated",
            "Fractions were cut off. An array made like an integer array holds integers too.",
            edited(PLAIN, NORM, "np.linalg.norm(r.astype(w.dtype))"),
        ),
    ],
    variations=[
        PLAIN,
        edited(PLAIN, "w != 0", "~np.isclose(w, 0)", AT_REST, "penalty_prox(g, 1, lam * alpha, 1)"),
        """
        def f(X, y, w, lam, alpha):
            total = 0
            for g, weight in zip(data_gradient(X, y, w), w):
                g += lam * (1 - alpha) * weight
                low = g + (lam * alpha if weight > 0 else -lam * alpha)
                high = g + (lam * alpha if weight >= 0 else -lam * alpha)
                total += max(low, -high, 0) ** 2
            return total**0.5
        """,
    ],
    equivalent={
        "off_zero = g + lam * (1 - alpha) * w + lam * alpha / np.sign(w)": "Where this is used, "
        "the sign is 1 or −1, which is its own reciprocal."
    },
    explanation="Compute both formulas of 3.1 for every weight, choose between them with "
    "`np.where(w != 0, ...)`, and take the norm.",
)

CERTIFICATE_FORMULA = Formula(
    "certificate_formula",
    "What the residual certifies",
    points=3,
    variables={"r": (0.05, 3), "lam": (0.1, 3), "alpha": (0, 0.95)},
    reference=lambda r, lam, alpha: r**2 / (2 * lam * (1 - alpha)),
    mistakes=[
        Mistake(
            "factor-two",
            "Put your best d back into both terms. How much of the first does the second cancel?",
            "r^2 / (lam (1 - alpha))",
            "r^2 / (4 lam (1 - alpha))",
            "2 r^2 / (lam (1 - alpha))",
            "3 r^2 / (2 lam (1 - alpha))",
            credit=0.3,
        ),
        Mistake(
            "maximiser-not-maximum",
            "That is a value of d. What is the right-hand side worth there?",
            "r / (lam (1 - alpha))",
            "r / (2 lam (1 - alpha))",
            "2 r / (lam (1 - alpha))",
        ),
        Mistake(
            "wrong-curvature",
            "Which part of the penalty curves, and what is its share of λ?",
            "r^2 / (2 lam alpha)",
            "r^2 / (2 lam)",
        ),
        Mistake(
            "curvature-multiplied",
            "More curvature keeps the minimiser closer. Should it raise the bound or lower it? "
            "Check the brackets round your denominator too.",
            "r^2 lam (1 - alpha) / 2",
            "r^2 / (2 lam) * (1 - alpha)",
        ),
        Mistake(
            "wrong-sign",
            "J(w) is never below the minimum, so a bound on the excess cannot be negative.",
            "-r^2 / (2 lam (1 - alpha))",
            credit=0.3,
        ),
    ],
    variations=["0.5 r² / (λ − λα)", "(r/(lam (1-alpha)))^2 * lam (1 - alpha) / 2"],
    explanation=r"With $\mu = \lambda(1-\alpha)$, the parabola $rd - \mu d^2/2$ peaks at "
    r"$d = r/\mu$, where it is $r^2/2\mu$.",
)

EXERCISES = [PREDICT_STOPPING, RESIDUAL_FORMULAS, OPTIMALITY_RESIDUAL, CERTIFICATE_FORMULA]
