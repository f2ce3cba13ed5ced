"""Part 1, the half with kinks: the penalty's prox, and the λ that leaves no weight."""

import numpy as np

from grader.exercises import Formula, Mistake
from solutions import enet_prox, lambda_max

from .data_term import ROWS

VARIABLES = {"v": (-4, 4), "step": (0.1, 1.8), "lam": (0, 3), "alpha": (0, 1)}
THRESHOLD, DIVISOR = "step * lam * alpha", "(1 + step * lam * (1 - alpha))"

# Each hint, and the (threshold, divisor) pairs that earn it, in a formula or in code.
SLIPS = {
    "threshold-not-scaled": (
        "The prox at step s weighs the whole penalty by s. Has the step reached the threshold?",
        [("lam * alpha", DIVISOR), ("lam * alpha", "(1 + lam * (1 - alpha))")],
    ),
    "ridge-not-scaled": (
        "The prox at step s weighs the whole penalty by s. Has the step reached the ridge part?",
        [(THRESHOLD, "(1 + lam * (1 - alpha))")],
    ),
    "no-divisor": (
        "That deals with the absolute value only. What does the squared part of the penalty do?",
        [(THRESHOLD, "1"), ("lam * alpha", "1")],
    ),
    "ridge-factor-two": (
        "The squared part of the penalty comes with a half. What is left after differentiating?",
        [
            (THRESHOLD, "(1 + 2 * step * lam * (1 - alpha))"),
            (THRESHOLD, "(1 + step * lam * (1 - alpha) / 2)"),
        ],
    ),
    "alpha-swapped": (
        "Try α = 1, the lasso. Which part of the penalty should be left?",
        [("step * lam * (1 - alpha)", "(1 + step * lam * alpha)")],
    ),
    "alpha-ignored": (
        "The two parts of the penalty share λ between them. Which share does each get?",
        [
            ("step * lam", DIVISOR),
            ("step * lam", "1"),
            ("step * lam", "(1 + step * lam)"),
            (THRESHOLD, "(1 + step * lam)"),
            (THRESHOLD, "(1 + step * lam * alpha)"),
        ],
    ),
    "step-inverted": (
        "A longer step should let the penalty act more, not less. Multiply your equation through "
        "by s.",
        [
            ("lam * alpha / step", "(1 + lam * (1 - alpha) / step)"),
            ("lam * alpha / step", DIVISOR),
            (THRESHOLD, "(1 / step + lam * (1 - alpha))"),
            ("lam * alpha", "(1 / step + lam * (1 - alpha))"),
        ],
    ),
    "lambda-lost": (
        "With λ = 0 there is no penalty, and the prox should change nothing. Does yours?",
        [("step * alpha", DIVISOR), (THRESHOLD, "(1 + step * (1 - alpha))")],
    ),
    "threshold-factor-two": (
        "The threshold is off by a factor of 2. What is the derivative of (w − v)²/2s?",
        [(f"2 * {THRESHOLD}", DIVISOR), (f"{THRESHOLD} / 2", DIVISOR)],
    ),
    "ridge-sign": (
        "A ridge penalty should pull a weight towards 0. Does yours?",
        [(THRESHOLD, "(1 - step * lam * (1 - alpha))"), (THRESHOLD, f"(1 / {DIVISOR})")],
    ),
}


def whole_prox_slips() -> dict[str, tuple[str, list[str]]]:
    """Hints and expressions, which read the same as formulas and as code."""
    return {
        **{
            name: (hint, [f"S(v, {threshold}) / {divisor}" for threshold, divisor in forms])
            for name, (hint, forms) in SLIPS.items()
        },
        "divided-first": (
            "Look at the order in your positive case: is v shifted first, or divided first?",
            [f"S(v / {DIVISOR}, {THRESHOLD})"],
        ),
        "sign-lost": (
            "The size is right. What should happen to a negative v?",
            [f"np.abs(S(v, {THRESHOLD})) / {DIVISOR}"],
        ),
        "one-side-only": (
            "That is right for positive v. The penalty treats both signs alike: does your prox?",
            [f"np.maximum(v - {THRESHOLD}, 0) / {DIVISOR}", f"(v - {THRESHOLD}) / {DIVISOR}"],
        ),
        "no-dead-zone": (
            "A small v has been pushed through 0 and out on the other side. Where should it stop?",
            [f"(v - np.sign(v) * {THRESHOLD}) / {DIVISOR}"],
        ),
        "hard-threshold": (
            "An entry that survives the threshold must still be moved towards 0 by it.",
            [f"np.where(np.abs(v) > {THRESHOLD}, v, 0) / {DIVISOR}"],
        ),
        "negative-case-wrong": (
            "That is right for positive v only. The negative case is its mirror image: which "
            "way should a negative v move, and is it scaled alike?",
            [
                f"np.where(np.abs(v) > {THRESHOLD}, v - {THRESHOLD}, 0) / {DIVISOR}",
                f"np.where(v < 0, S(v, {THRESHOLD}), S(v, {THRESHOLD}) / {DIVISOR})",
            ],
        ),
        "small-entries-kept": (
            "The large entries are right. Where must a v that is within the threshold end up?",
            [f"np.where(np.abs(v) > {THRESHOLD}, S(v, {THRESHOLD}), v) / {DIVISOR}"],
        ),
        "ridge-by-gradient-step": (
            "That takes a gradient step on the squared part. The prox minimises exactly: collect "
            "the terms in w, and solve for it.",
            [f"S(v, {THRESHOLD}) * (1 - step * lam * (1 - alpha))"],
        ),
        "brackets": (
            "Check the brackets: what exactly do you divide by?",
            [
                f"S(v, {THRESHOLD}) / 1 + step * lam * (1 - alpha)",
                f"S(v, {THRESHOLD}) / (1 + step * lam * 1 - alpha)",
                f"S(v, {THRESHOLD}) / (1 + step * lam) * (1 - alpha)",
            ],
        ),
    }


def _positive_case(v: float, step: float, lam: float, alpha: float) -> tuple[float, bool]:
    value = enet_prox(v, step, lam, alpha)
    return value if value > 0 else np.nan, value > 0


def _kinks(v: float, step: float, lam: float, alpha: float) -> list[dict[str, float]]:
    return [{"v": side * step * lam * alpha} for side in (-1, 0, 1)]


POSITIVE_CASE = Formula(
    "prox_positive_case",
    "The prox where it is positive",
    points=4,
    variables=VARIABLES,
    parts=("value", "condition"),
    reference=_positive_case,
    edges=_kinks,
    mistakes=[
        *(
            Mistake(name, hint, *((f"(v - {cut}) / {by}", f"v > {cut}") for cut, by in forms))
            for name, (hint, forms) in SLIPS.items()
        ),
        Mistake(
            "shifted-outwards",
            "The penalty should pull towards 0. What is the slope of |w| for positive w, and "
            "which sign does it take when you move it across the equation?",
            (f"(v + {THRESHOLD}) / {DIVISOR}", f"v > -{THRESHOLD}"),
        ),
        Mistake(
            "condition-on-v-alone",
            "It is the minimiser that must be positive, not v. When is your value above 0?",
            (f"(v - {THRESHOLD}) / {DIVISOR}", "v > 0"),
        ),
        Mistake(
            "both-sides",
            "That condition lets in a very negative v too. Is your value positive there?",
            (f"(v - {THRESHOLD}) / {DIVISOR}", f"|v| > {THRESHOLD}"),
        ),
    ],
    variations=[
        ("(v/step - λα) / (1/step + λ(1−α))", "v / step >= lambda alpha"),
        (f"S(v, {THRESHOLD}) / {DIVISOR}", f"(v - {THRESHOLD}) / {DIVISOR} > 0"),
    ],
    explanation=r"For $w > 0$ the derivative is $(w - v)/s + \lambda\alpha + \lambda(1-\alpha)w$. "
    r"It vanishes at $w = (v - s\lambda\alpha)/(1 + s\lambda(1-\alpha))$, which is positive "
    r"exactly when $v > s\lambda\alpha$.",
)

PROX_FORMULA = Formula(
    "prox_formula",
    "The whole prox",
    points=3,
    variables=VARIABLES,
    reference=enet_prox,
    edges=_kinks,
    mistakes=[Mistake(name, hint, *forms) for name, (hint, forms) in whole_prox_slips().items()],
    variations=[
        "sign(v) max(|v| − step λ α, 0) / (1 + step λ − step λ α)",
        "S(v/step, lambda alpha) / (1/step + lambda (1 - alpha))",
        f"S(v / {DIVISOR}, {THRESHOLD} / {DIVISOR})",
    ],
    explanation=r"The negative case mirrors the positive one, and for $|v| \le s\lambda\alpha$ "
    r"neither applies, so the minimiser is the kink. Together: "
    r"$S(v, s\lambda\alpha)/(1 + s\lambda(1-\alpha))$.",
)


LAMBDA_MAX_FORMULA = Formula(
    "lambda_max_formula",
    "The λ that leaves no weight",
    points=3,
    variables={"m": (0.5, 30), "n": ROWS, "alpha": (0.05, 1)},
    reference=lambda m, n, alpha: lambda_max([[1]], [m / n], alpha),
    mistakes=[
        Mistake(
            "alpha-ignored",
            "That is the lasso's answer. How much of λ goes into the threshold when α < 1?",
            "m / n",
            "m",
        ),
        Mistake("mean-lost", "Write down the gradient at w = 0. Is it a sum or a mean?", "m/alpha"),
        Mistake(
            "alpha-multiplied",
            "A smaller α weakens the threshold. Should it then take more λ, or less?",
            "m alpha / n",
            "m alpha",
        ),
        Mistake(
            "ridge-share",
            "Which part of the penalty can hold a weight at exactly 0?",
            "m / (n (1 - alpha))",
        ),
        Mistake(
            "factor-two",
            "Start from the gradient, where the 2 and the half have already met.",
            "2 m / (n alpha)",
            "m / (2 n alpha)",
            credit=0.3,
        ),
        Mistake(
            "n-multiplied",
            "Write down the gradient at w = 0. Is it multiplied by n, or divided?",
            "m n / alpha",
        ),
    ],
    variations=["m/n/α", "(1/alpha) |m| / n", r"\frac{m}{n\alpha}"],
    explanation=r"From $w = 0$ the gradient step reaches $v = sX^\top y/n$, and the prox returns "
    r"0 just when each $|v_j| \le s\lambda\alpha$. The step cancels: $\lambda \ge m/(n\alpha)$.",
)

EXERCISES = [POSITIVE_CASE, PROX_FORMULA, LAMBDA_MAX_FORMULA]
