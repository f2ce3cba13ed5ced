"""Part 2: from β to α, the kernel objective and its gradient."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from grader.exercises import Case, Function, Mistake, call, edited
from solutions import kernel_lhsc_objective, lhs_grad, rbfdot
from solutions.validation import Array

from ..common.classification import two_classes

OBJECTIVE = """
def f(K, y, theta, lam):
    alpha = theta[1:]
    u = y * (theta[0] + K @ alpha)
    return np.mean(np.where(u <= 1, 1 - u, -np.log(u))) + lam * alpha @ K @ alpha
"""
GRADIENT = """
def f(K, y, theta, lam):
    alpha = theta[1:]
    u = y * (theta[0] + K @ alpha)
    r = y * np.where(u <= 1, -1, -1 / u) / len(y)
    g = K @ r + 2 * lam * K @ alpha
    return np.append(r.sum(), g)
"""
LOSS, SLOPE = "np.where(u <= 1, 1 - u, -np.log(u))", "np.where(u <= 1, -1, -1 / u)"
PENALTY = "alpha @ K @ alpha"

HINTS = {
    "label-dropped": "The label multiplies the whole score, intercept included, and the "
    "chain rule brings it out again in any derivative.",
    "intercept-ignored": "The intercept plays no part. Every row's score includes it.",
    "intercept-misplaced": "The intercept is entry 0, of N + 1 entries in all.",
    "intercept-penalised": "The intercept is being penalised. Which entries of theta does the "
    "penalty cover?",
    "sum-not-mean": "The loss is a mean over the rows, and the penalty is not. Check what you "
    "divide by N.",
    "wrong-count": "The mean is over the N rows. What do you divide by? theta has N + 1 entries.",
    "labels-in-weights": "You multiply each weight by its label, as in a support vector machine. "
    "Here α carries its own sign, and a score is α₀ + (Kα)ᵢ.",
    "penalty-sign": "The penalty's share has the wrong sign. It is added to the loss.",
    "penalty-power": "The penalty is λ times αᵀKα as it stands, with no further square or root.",
    "elementwise-product": "`*` multiplies entry by entry. Which of your products with K should "
    "be a matrix product, `@`?",
    "not-row-by-row": "Each row's own margin decides which piece of V it is on. `np.max` and "
    "`np.mean` make one number of them all; `np.maximum` and `np.where` work row by row.",
    "pieces-overwritten": "Your second mask is taken from values that the first has already "
    "changed. Write the pieces into a new array.",
    "intercept-from-h": "The entry for the intercept is wrong, and the rest are right. It is the "
    "sum of r alone, with no K and nothing from the penalty.",
    "ridge-factor": "The penalty's share is off by a factor of 2. This penalty has no half in "
    "front.",
    "penalty-without-kernel": "The penalty stands for β·β, not for α·α or the squared fit. How "
    "many factors of K does it have?",
    "penalty-missing": "The penalty is missing, or λ is missing from it.",
    "plain-hinge": "Rows with a margin above 1 contribute nothing, as with the hinge loss. Is V "
    "flat there?",
    "wrong-piece": "One piece of V is not as stated, or the pieces meet at the wrong margin. Try "
    "a margin of 0.5 and one of 2 by hand.",
    "nan-from-mask": "Multiplying by a mask does not switch a piece off: 0 times NaN or infinity "
    "is NaN. Select between the pieces instead.",
    "kernel-dropped": "Each α enters every row's margin through K, so the chain rule brings K "
    "into the loss's share too.",
    "loss-sign": "The loss's share has the wrong sign. The slope of V is negative already.",
    "h-for-gradient": "From entry 1 on that is the vector h. What turns h into the gradient?",
    "integers-truncated": "The fractions have been cut off. An array made like theta, or like "
    "the margins, holds integers if they do.",
}
CREDITS = {
    **dict.fromkeys(["intercept-penalised", "ridge-factor", "nan-from-mask"], 0.5),
    **dict.fromkeys(["wrong-count", "intercept-from-h"], 0.5),
    **dict.fromkeys(["intercept-misplaced", "sum-not-mean", "penalty-without-kernel"], 0.3),
    **{"h-for-gradient": 0.4, "integers-truncated": 0.6},
}
MARGIN_SLIPS: dict[str, list[tuple[str, ...]]] = {
    "label-dropped": [("u = y * (", "u = ("), ("y * (theta[0] + K", "theta[0] + y * (K")],
    "intercept-ignored": [("theta[0] + K", "K")],
    "labels-in-weights": [("K @ alpha)", "K @ (y * alpha))")],
    "intercept-misplaced": [("theta[1:]", "theta[:-1]", "theta[0]", "theta[-1]")],
}


def _mistakes(source: str, slips: dict[str, list[tuple[str, ...]]]) -> list[Mistake]:
    return [
        Mistake(
            name,
            hint,
            *(edited(source, *edits) for edits in forms),
            credit=CREDITS.get(name, 0),
        )
        for name, hint in HINTS.items()
        if (forms := MARGIN_SLIPS.get(name, []) + slips.get(name, []))
    ]


def _point(rng: np.random.Generator, positives: int, negatives: int, *, whole: bool) -> list[Array]:
    """K, y and coefficients with no zeros, whose margins lie on both sides of 0 and of 1."""
    while True:
        X, y = two_classes(rng, positives, negatives, 2)
        theta = rng.choice([-1, 1], len(y) + 1) * rng.uniform(0.6, 2.4, len(y) + 1).round(1)
        K = rbfdot(0.4)(X)
        if whole:
            X, theta = np.rint(X).astype(int), np.rint(theta).astype(int)
            K = X @ X.T
        margins = y * (theta[0] + K @ theta[1:])
        if {0, 2, 4} <= set(np.digitize(margins, [-0.2, -0.1 if whole else 0.2, 0.9, 1.3])):
            return [K, y, theta]


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    for sizes in ((3, 2), (2, 5)):
        lam = round(rng.uniform(0.15, 0.45), 2)
        yield Case("loss and penalty", call(*_point(rng, *sizes, whole=False), lam))
    yield Case("the loss alone", call(*_point(rng, 4, 2, whole=False), 0.0))
    for lam in (3, round(rng.uniform(0.15, 0.45), 2)):
        yield Case("integer arrays", call(*_point(rng, 3, 4, whole=True), lam), note="integers")


def gradient_at(K: Array, y: Array, theta: Array, lam: float) -> Any:
    r = y * lhs_grad(y * (theta[0] + K @ theta[1:])) / len(y)
    return np.append(r.sum(), K @ (r + 2 * lam * theta[1:]))


KERNEL_OBJECTIVE = Function(
    "kernel_objective",
    "The objective in code",
    points=5,
    parameters=["K", "y", "theta", "lam"],
    aspects={"the loss alone": 2, "loss and penalty": 3, "integer arrays": 1},
    cases=_cases,
    reference=kernel_lhsc_objective,
    mistakes=_mistakes(
        OBJECTIVE,
        {
            "intercept-penalised": [("+ lam", "+ lam * theta[0] ** 2 + lam")],
            "sum-not-mean": [("np.mean", "np.sum"), ("lam * ", "lam / len(y) * ")],
            "wrong-count": [
                ("np.mean(", f"len(y) / (len(y) {off}) * np.mean(") for off in ("+ 1", "- 1")
            ],
            "penalty-sign": [("+ lam", "- lam")],
            "penalty-power": [
                (PENALTY, f"({PENALTY}) ** 2"),
                (PENALTY, f"np.sqrt({PENALTY})"),
                ("lam * ", "lam**2 * "),
            ],
            "elementwise-product": [
                (PENALTY, "np.sum(alpha * K * alpha)"),
                ("K @ alpha)", "K * alpha)"),
            ],
            "not-row-by-row": [("    return", "    u = u.mean()\n    return"), (LOSS, "1 - u")],
            "pieces-overwritten": [
                (LOSS, "np.where((v := np.where(u <= 1, 1 - u, u)) > 1, -np.log(v), v)"),
                (LOSS, "np.where((v := np.where(u > 1, -np.log(u), u)) <= 1, 1 - v, v)"),
            ],
            "integers-truncated": [(LOSS, f"{LOSS}.astype(u.dtype)")],
            "ridge-factor": [("lam * ", "lam / 2 * "), ("lam * ", "2 * lam * ")],
            "penalty-without-kernel": [("@ K @", "@"), ("@ K @", "@ K @ K @")],
            "penalty-missing": [("lam * ", "0 * "), ("lam * ", "")],
            "plain-hinge": [(LOSS, "np.maximum(1 - u, 0)")],
            "wrong-piece": [
                ("-np.log", "np.log"),
                ("np.log", "np.log10"),
                ("np.log", "np.log2"),
                ("u <= 1", "u <= 0"),
                ("1 - u,", "u - 1,"),
                ("1 - u,", "-u,"),
                ("1 - u,", "0,"),
                ("-np.log", "1 - np.log"),
                ("u <= 1", "abs(u) <= 1", "log(u)", "log(abs(u))"),
                (LOSS, SLOPE),
            ],
            "nan-from-mask": [(LOSS, "(u <= 1) * (1 - u) - (u > 1) * np.log(u)")],
        },
    ),
    variations=[
        OBJECTIVE,
        """
        def V(u):
            return 1 - u if u <= 1 else -np.log(u)
        def f(K, y, theta, lam):
            total = 0
            for row, label, alpha in zip(K, y, theta[1:]):
                value = sum(row * theta[1:])
                total += V(label * (theta[0] + value)) / len(y) + lam * alpha * value
            return np.array([total])
        """,
    ],
    explanation="Compute `K @ alpha` once: with the intercept and the labels it gives the margins, "
    "and its inner product with `alpha` is the penalty. Only the loss is averaged.",
)

KERNEL_GRADIENT = replace(
    KERNEL_OBJECTIVE,
    id="kernel_gradient",
    title="The gradient in code",
    points=6,
    reference=gradient_at,
    uses=["kernel_objective"],
    mistakes=_mistakes(
        GRADIENT,
        {
            "label-dropped": [("r = y * ", "r = "), ("r.sum()", "r @ y")],
            "intercept-ignored": [("r.sum()", "0")],
            "intercept-misplaced": [
                ("r.sum(), ", "[], "),
                ("r.sum(), g", "g, r.sum()"),
            ],
            "intercept-penalised": [("r.sum()", "r.sum() + 2 * lam * theta[0]")],
            "sum-not-mean": [
                (" / len(y)", ""),
                ("r.sum()", "r.mean()"),
                (" / len(y)", " / len(y) ** 2"),
                (" / len(y)", "", "r.sum()", "r.mean()"),
                (" / len(y)", "", ", g)", ", g) / len(y)"),
                ("r.sum()", "r.sum() * len(y)"),
                ("2 * lam", "2 * lam / len(y)"),
            ],
            "wrong-count": [("len(y)", "len(theta)"), ("len(y)", "(len(y) - 1)")],
            "penalty-sign": [("+ 2 * lam", "- 2 * lam")],
            "elementwise-product": [("K @ r", "K.sum(axis=1) * r")],
            "not-row-by-row": [
                (SLOPE, "-1 / max(u.max(), 1)"),
                (SLOPE, "-1 / max(u.mean(), 1)"),
            ],
            "intercept-from-h": [
                ("r.sum()", "(r + 2 * lam * alpha).sum()"),
                ("r.sum()", "g.sum()"),
                ("r.sum()", "(K @ r).sum()"),
            ],
            "ridge-factor": [("2 * lam", "lam"), ("2 * lam", "4 * lam")],
            "penalty-without-kernel": [("lam * K @", "lam *"), ("lam * K @", "lam * K @ K @")],
            "penalty-missing": [("2 * lam", "0"), ("2 * lam", "2")],
            "plain-hinge": [("-1 / u", "0")],
            "wrong-piece": [
                ("-1 / u", "1 / u"),
                ("-1 / u", "-1 / u**2"),
                ("u <= 1", "u <= 0"),
                (SLOPE, LOSS),
                (SLOPE, "-1"),
                (SLOPE, "-1 / u"),
                (SLOPE, "-1 / np.minimum(u, 1)"),
                (SLOPE, "-np.maximum(u, 1)"),
                (SLOPE, "-1 / np.maximum(abs(u), 1)"),
            ],
            "nan-from-mask": [(SLOPE, "(-1 * (u <= 1) - (u > 1) / u)")],
            "kernel-dropped": [("K @ r", "r")],
            "loss-sign": [("r = y", "r = -y")],
            "h-for-gradient": [("K @ r + 2 * lam * K @", "r + 2 * lam *")],
            "integers-truncated": [
                (", g)", ", g).astype(theta.dtype)"),
                (SLOPE, f"{SLOPE}.astype(u.dtype)"),
            ],
        },
    ),
    variations=[
        GRADIENT,
        """
        def f(K, y, theta, lam):
            total = np.append(0, 2 * lam * K.T @ theta[1:])
            for row, label in zip(K, y):
                z = label * np.array([1, *row])
                total = total - z / max(z @ theta, 1) / len(y)
            return total[:, None]
        """,
    ],
    explanation="With `r = -y / np.maximum(u, 1) / N`, entry 0 is `r.sum()` and the rest is "
    "`K @ (r + 2 * lam * alpha)`.",
)
