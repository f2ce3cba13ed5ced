"""Part 3: the optimality residual, and what it certifies."""

from typing import Any

import numpy as np

from grader.exercises import Choice, Formula, Mistake
from solutions import soft_threshold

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


def distances(g: Any, w: Any, lam: float, alpha: float) -> tuple[Any, Any]:
    """The size of the least subgradient, where a weight is not zero and where it is."""
    moving = g + lam * (1 - alpha) * w + lam * alpha * np.sign(w)
    return np.abs(moving), np.abs(soft_threshold(g, lam * alpha))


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
    "sign-of-gradient": "The slope of |w| depends on the weight alone. Whose sign do you take?",
    "lambda-lost": "With λ = 0 the penalty has no slope at all. Does λ multiply every part of it?",
    "penalty-not-differentiated": "You need the slope of each part of the penalty. Have you "
    "differentiated both, with respect to w?",
    "interval-widened": "At a zero weight the penalty's slopes can cancel some of the gradient. "
    "Should the distance be more than |g|, or less?",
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
        (MOVING.replace("(1 - alpha) * ", ""), AT_REST),
        (MOVING.replace("lam * alpha", "lam"), AT_REST),
    ],
    "kink-ignored": [(MOVING, "np.abs(g)"), (MOVING, "0 * g")],
    "negative-distance": [
        (MOVING, RESTING),
        (MOVING, f"np.abs({RESTING})"),
        (MOVING, f"np.minimum({RESTING}, 0)"),
    ],
    "one-side-only": [(MOVING, "np.maximum(g - lam * alpha, 0)")],
    "sign-of-gradient": [(MOVING.replace("sign(w)", "sign(g)"), AT_REST)],
    "lambda-lost": [
        (MOVING.replace("lam * (1", "(1"), AT_REST),
        (MOVING.replace("lam * alpha", "alpha"), AT_REST),
        (MOVING, AT_REST.replace("lam * alpha", "alpha")),
    ],
    "penalty-not-differentiated": [
        (MOVING.replace("np.sign(w)", "w"), AT_REST),
        (MOVING.replace("* w +", "* w**2 / 2 +"), AT_REST),
        (MOVING.replace("* w +", "+"), AT_REST),
    ],
    "interval-widened": [(MOVING, "np.abs(g) + lam * alpha"), (MOVING, "np.abs(g + lam * alpha)")],
}

RESIDUAL_FORMULAS = Formula(
    "residual_formulas",
    "The distance from 0, weight by weight",
    points=4,
    variables={"g": (-3, 3), "w": (-2, 2), "lam": (0, 3), "alpha": (0, 1)},
    parts=("distance where w is not 0", "distance where w is 0"),
    reference=distances,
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

EXERCISES = [PREDICT_STOPPING, RESIDUAL_FORMULAS, CERTIFICATE_FORMULA]
