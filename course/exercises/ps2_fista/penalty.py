"""Part 1, the half with kinks: the penalty's prox, and the λ that leaves no weight."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from grader.exercises import Case, Formula, Function, Mistake, call
from solutions import enet_prox, lambda_max

from .data_term import ROWS
from .writing import returning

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
    "ridge-sign": (
        "A ridge penalty should pull a weight towards 0. Does yours?",
        [(THRESHOLD, "(1 - step * lam * (1 - alpha))"), (THRESHOLD, f"(1 / {DIVISOR})")],
    ),
}


def _whole_prox_slips() -> dict[str, tuple[str, list[str]]]:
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
        "brackets": (
            "Check the brackets: what exactly do you divide by?",
            [
                f"S(v, {THRESHOLD}) / 1 + step * lam * (1 - alpha)",
                f"S(v, {THRESHOLD}) / (1 + step * lam * 1 - alpha)",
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
    mistakes=[Mistake(name, hint, *forms) for name, (hint, forms) in _whole_prox_slips().items()],
    variations=[
        "sign(v) max(|v| − step λ α, 0) / (1 + step λ − step λ α)",
        "S(v/step, lambda alpha) / (1/step + lambda (1 - alpha))",
        f"S(v / {DIVISOR}, {THRESHOLD} / {DIVISOR})",
    ],
    explanation=r"The negative case mirrors the positive one, and for $|v| \le s\lambda\alpha$ "
    r"neither applies, so the minimiser is the kink. Together: "
    r"$S(v, s\lambda\alpha)/(1 + s\lambda(1-\alpha))$.",
)


def _prox_cases(rng: np.random.Generator) -> Iterator[Case]:
    def arguments(alpha: float) -> tuple[np.ndarray, float, float, float]:
        step, lam = round(rng.uniform(0.3, 0.7), 1), round(rng.uniform(1.2, 1.4), 1)
        v = rng.uniform([1.5, -4, 0.02, -0.07], [4, -1.5, 0.07, -0.02]).round(2)
        return np.append(v, 0.0), step, lam, alpha

    for alpha in (0.3, 0.8):
        yield Case("a mixed penalty", call(*arguments(alpha)))
    for alpha in (1.0, 0.0):
        yield Case("the lasso and ridge ends", call(*arguments(alpha)))
    whole = np.array([rng.integers(5, 9), -rng.integers(5, 9), 1, 0])
    yield Case("integers", call(whole, 2, 1, 0.7), note="integers")


_proxes = partial(returning, "v, step, lam, alpha")

PENALTY_PROX = Function(
    "penalty_prox",
    "The prox in numpy",
    points=3,
    parameters=("v", "step", "lam", "alpha"),
    aspects={"a mixed penalty": 3, "the lasso and ridge ends": 1, "integers": 1},
    cases=_prox_cases,
    reference=enet_prox,
    mistakes=[
        *(
            Mistake(name, hint, *_proxes(*forms))
            for name, (hint, forms) in _whole_prox_slips().items()
        ),
        Mistake(
            "numbers-only",
            "Python's `if` and `max` cannot take a whole array. Which numpy function compares "
            "entry by entry?",
            *_proxes(f"np.sign(v) * max(abs(v) - {THRESHOLD}, 0) / {DIVISOR}"),
        ),
        Mistake(
            "max-over-array",
            "np.max gives the largest entry of an array. Which function compares entry by entry?",
            *_proxes(f"np.sign(v) * np.max(np.abs(v) - {THRESHOLD}, 0) / {DIVISOR}"),
        ),
        Mistake(
            "nan-at-zero",
            "What does your way of finding the sign give for an entry that is exactly 0?",
            *_proxes(f"v / np.abs(v) * np.abs(S(v, {THRESHOLD})) / {DIVISOR}"),
            credit=0.5,
        ),
        Mistake(
            "integers-truncated",
            "Fractions were cut off. An array made like an integer array holds integers too.",
            *_proxes(
                f"(S(v, {THRESHOLD}) / {DIVISOR}).astype(v.dtype)",
                f"S(v, {THRESHOLD}).astype(v.dtype) / {DIVISOR}",
            ),
        ),
    ],
    variations=_proxes(
        f"(v - np.clip(v, -{THRESHOLD}, {THRESHOLD})) / {DIVISOR}",
        f"[(max(z - {THRESHOLD}, 0) + min(z + {THRESHOLD}, 0)) / {DIVISOR} for z in v]",
        f"np.vectorize(S)(v / {DIVISOR}, {THRESHOLD} / {DIVISOR})",
    ),
    explanation="The formula of 1.5, with `np.sign` and `np.maximum` acting on every entry.",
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

EXERCISES = [POSITIVE_CASE, PROX_FORMULA, PENALTY_PROX, LAMBDA_MAX_FORMULA]
