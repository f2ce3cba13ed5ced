"""Part 3: the coordinate update from the subgradient, one checked formula for each step."""

from collections.abc import Callable

import numpy as np

from grader.exercises import Formula, Mistake, Number
from solutions import enet_update

from .signed_cases import case_mistakes
from .updates import BOTTOM, L1, L2, ODD_RIDGES, ODD_THRESHOLDS, TOP, rarer_updates, wrong_updates

# α stays off 0 and 1, where a right answer that divides by α or 1 − α has no value.
PENALTY = {"lam": (0.1, 3.0), "alpha": (0.05, 0.95)}
VARIABLES = {"rho": (-3.0, 3.0), **PENALTY}


def kinks(rho: float, lam: float, alpha: float, **others: float) -> list[dict[str, float]]:
    return [{"rho": lam * alpha}, {"rho": -lam * alpha}, {"rho": 0}]


def across_the_dead_zone(rho: float, lam: float, alpha: float) -> list[dict[str, float]]:
    """A condition is only true or false, so it takes many points to tell its widths apart."""
    return [{"rho": share * lam * alpha} for share in (1, -1, 0, 0.3, -0.45, 0.55, -0.7, 0.9)]


def smooth_slope(w: float, rho: float, lam: float, alpha: float) -> float:
    """With the lasso part removed, what is left is a parabola about the ridge update."""
    ridge = lam * (1 - alpha)
    return (w - enet_update(rho, ridge, 0)) / enet_update(1, ridge, 0)


SMOOTH = Formula(
    "smooth_derivative",
    "The smooth part",
    points=3,
    variables={"w": (-2, 2), **VARIABLES},
    reference=smooth_slope,
    mistakes=[
        Mistake(
            "chain-rule-sign",
            "A sign in the data term is wrong. What is the derivative of r − x w with respect "
            "to w?",
            f"rho - w + {L2} w",
            f"rho + w + {L2} w",
            f"-rho - w + {L2} w",
            credit=1 / 3,
        ),
        Mistake(
            "data-term-lost",
            "The data term's slope should change with w. Expand the square: what happens to "
            "the part in w²?",
            f"-rho + {L2} w",
            f"rho + {L2} w",
            f"1 - rho + {L2} w",
        ),
        Mistake(
            "data-term-power",
            "The data term has a wrong power of w. It expands into a constant, a part in w and "
            "a part in w²: what is the derivative of each?",
            f"-rho w + {L2} w",
            f"w - rho w + {L2} w",
            f"w^2 - rho + {L2} w",
            f"w^2 / 2 - rho + {L2} w",
        ),
        Mistake(
            "brackets",
            "The ridge term is grouped wrongly. Which brackets have gone missing?",
            "w - rho + lam - alpha w",
            "w - rho + (lam - alpha) w",
        ),
        Mistake(
            "solved-for-w",
            "That is where the slope is zero. The question asks for the slope itself.",
            f"rho / {BOTTOM}",
        ),
        Mistake("rho-lost", "Your slope ignores ρ. Where is the cross term?", f"w + {L2} w"),
        Mistake("ridge-lost", "That is the data term alone. What else is in g?", "w - rho"),
        Mistake(
            "factor-two",
            "A factor of 2 is off. What does differentiating a square do to the half before it?",
            f"w - rho + 2 {L2} w",
            f"w - rho + {L2} w / 2",
            f"2 (w - rho) + {L2} w",
            f"w - 2 rho + {L2} w",
            f"2 w - rho + {L2} w",
            f"w / 2 - rho + {L2} w",
            f"w - rho / 2 + {L2} w",
            f"(w - rho) / 2 + {L2} w",
            credit=1 / 3,
        ),
        Mistake(
            "kink-included",
            "The lasso term has slipped in. It belongs to h, and waits until the next step.",
            f"w - rho + {L2} w + {L1} sign(w)",
            f"w - rho + {L2} w + {L1}",
            credit=1 / 3,
        ),
        Mistake(
            "ridge-share",
            "The ridge term has the wrong coefficient. What multiplies w² in g?",
            f"w - rho + {L1} w",
            "w - rho + lam w",
            "w - rho + (1 - alpha) w",
            f"w - rho - {L2} w",
            *(f"w - rho + {ridge} w" for ridge in ODD_RIDGES),
        ),
        Mistake(
            "ridge-power",
            "The ridge term has the wrong power of w. What is the derivative of w²?",
            f"w - rho + {L2}",
            f"w - rho + {L2} w^2",
            f"w - rho + {L2} w^2 / 2",
            f"w - rho + {L2} |w|",
        ),
        Mistake(
            "not-differentiated",
            "That is g itself, up to a constant. Now differentiate it.",
            f"w^2 / 2 - rho w + {L2} w^2 / 2",
            f"(w - rho)^2 / 2 + {L2} w^2 / 2",
        ),
    ],
    variations=["(1 + λ(1 − α)) w − ρ", "-(rho - w) + lambda*w - lambda*alpha*w"],
    explanation=r"Expanding, the data term is $\|r\|^2/2n - \rho w + w^2/2$. "
    r"So $g'(w) = -\rho + (1 + \lambda(1-\alpha))\,w$.",
)

SLOPES_PRACTICE = Number(
    "subdifferential_practice",
    "The slopes at a corner",
    points=0,
    parts=("lowest slope", "highest slope"),
    reference=lambda: np.sign([-1, 1]),
    mistakes=[
        Mistake(
            "single-slope",
            "A flat line does stay below |w|, but so do some tilted ones. How far can you tilt?",
            (0, 0),
        ),
        Mistake("one-side-only", "Can the line tilt the other way too?", (0, 1), (-1, 0)),
    ],
    explanation=r"The line $s w$ stays below $|w|$ on both sides exactly when $-1 \le s \le 1$.",
)

SLOPES = Formula(
    "subdifferential_at_zero",
    "The corner",
    points=2,
    parts=("lower end", "upper end"),
    variables=PENALTY,
    reference=lambda lam, alpha: (-lam * alpha, lam * alpha),
    mistakes=[
        Mistake(
            "unscaled",
            "That is the interval for |w| alone. What does the factor before it do to slopes?",
            ("-1", "1"),
        ),
        Mistake(
            "wrong-share",
            "The width is off. What exactly multiplies |w| in h?",
            *((f"-{end}", end) for end in ("lam", "alpha", L2, f"{L1} / 2", f"2 {L1}")),
        ),
        Mistake(
            "one-side-only",
            "A line can tilt both ways at this corner. What is the slope of h on each side?",
            ("0", L1),
            (f"-{L1}", "0"),
        ),
        Mistake(
            "single-slope",
            "np.sign(0) is 0, but a corner has many slopes. How far can the line tilt?",
            ("0", "0"),
        ),
    ],
    variations=["[-λα, λα]", ("-alpha*lambda", "alpha lam")],
    explanation=r"Scaling a function scales its slopes, so "
    r"$\partial h(0) = [-\lambda\alpha, \lambda\alpha]$.",
)


def signed_case(sign: int) -> Callable[..., tuple[float, bool]]:
    """The weight, asked for only where it has this sign, and whether it has."""

    def reference(rho: float, lam: float, alpha: float) -> tuple[float, bool]:
        w = enet_update(rho, lam, alpha)
        return (w, True) if sign * w > 0 else (np.nan, False)

    return reference


POSITIVE = Formula(
    "positive_case",
    "A positive weight",
    points=3,
    parts=("value", "condition"),
    variables=VARIABLES,
    reference=signed_case(1),
    edges=kinks,
    mistakes=case_mistakes(1),
    variations=[
        ("w = (ρ − λα)/(1 + λ − λα)", "ρ − λα > 0"),
        (f"{TOP} / {BOTTOM}", "lam <= rho / alpha"),
    ],
    explanation=r"For $w > 0$ the slope of $h$ is $\lambda\alpha$, so $g'(w) + \lambda\alpha = 0$ "
    r"gives $w = (\rho - \lambda\alpha)/(1 + \lambda(1-\alpha))$. That is positive exactly when "
    r"$\rho > \lambda\alpha$.",
)

NEGATIVE = Formula(
    "negative_case",
    "A negative weight",
    points=3,
    parts=("value", "condition"),
    variables=VARIABLES,
    reference=signed_case(-1),
    edges=kinks,
    mistakes=case_mistakes(-1),
    variations=[
        (f"-(|rho| - {L1}) / {BOTTOM}", "rho + lam alpha < 0"),
        ("(ρ + λα)/(1 + λ(1 − α))", "rho < 0 and |rho| ≥ λα"),
    ],
    explanation=r"Now the slope of $h$ is $-\lambda\alpha$, so $w = (\rho + \lambda\alpha)/"
    r"(1 + \lambda(1-\alpha))$. That is negative exactly when $\rho < -\lambda\alpha$.",
)

ZERO = Formula(
    "zero_case",
    "A weight of exactly zero",
    points=2,
    parts=("condition",),
    variables=VARIABLES,
    reference=lambda rho, lam, alpha: bool(enet_update(rho, lam, alpha) == 0),
    edges=across_the_dead_zone,
    mistakes=[
        Mistake(
            "one-side-only",
            "That bounds ρ on one side only. The interval of slopes has two ends.",
            f"rho <= {L1}",
            f"rho >= -{L1}",
            f"0 <= rho <= {L1}",
            f"-{L1} <= rho <= 0",
        ),
        Mistake(
            "single-point",
            "That leaves no range of ρ. Any slope in your interval from 3.2 will do, from its "
            "lower end up to its upper.",
            "rho = 0",
            f"|rho| = {L1}",
            f"rho = {L1}",
        ),
        Mistake(
            "wrong-share",
            "The range has the wrong width. Compare it with your interval from 3.2.",
            *(f"|rho| <= {end}" for end in ("lam", "alpha", L2, *ODD_THRESHOLDS)),
            *(f"|rho| <= {factor} {L1}" for factor in ("0.5", "2")),
        ),
        Mistake(
            "ridge-in-threshold",
            "The ridge term has entered your condition. What is its slope at w = 0?",
            f"|rho| <= {L1} {BOTTOM}",
            f"|rho| <= {L1} / {BOTTOM}",
        ),
        Mistake("reversed", "That is where the weight is not zero.", f"|rho| > {L1}"),
        Mistake(
            "or-for-and",
            "Every ρ meets that condition. Must one of your bounds hold, or both?",
            f"rho <= {L1} or rho >= -{L1}",
        ),
    ],
    variations=["-λα ≤ ρ ≤ λα", "rho^2 < (lam alpha)^2", f"rho >= -{L1} and rho <= {L1}"],
    explanation=r"$g'(0) = -\rho$, so $0$ lies in $-\rho + [-\lambda\alpha, \lambda\alpha]$ "
    r"exactly when $|\rho| \le \lambda\alpha$: the range that the other two cases leave.",
)

UPDATE = Formula(
    "update_formula",
    "The whole update",
    points=4,
    variables=VARIABLES,
    reference=enet_update,
    edges=kinks,
    mistakes=[
        *wrong_updates(),
        *rarer_updates(),
        Mistake(
            "nan-at-zero",
            "It has no value at ρ = 0. What are you dividing by there?",
            f"rho / |rho| * max(|rho| - {L1}, 0) / {BOTTOM}",
            credit=0.75,
        ),
    ],
    variations=[
        "sign(ρ) max(|ρ| − λα, 0) / (1 + λ(1 − α))",
        "np.sign(rho)*np.maximum(np.abs(rho) - lam*alpha, 0)/(1 + lam - lam*alpha)",
        f"(max(rho - {L1}, 0) + min(rho + {L1}, 0)) / {BOTTOM}",
        f"S(rho / {BOTTOM}, {L1} / {BOTTOM})",
        r"\frac{S(\rho, \lambda\alpha)}{1 + \lambda(1 - \alpha)}",
    ],
    explanation=r"The three numerators are the three pieces of a soft-threshold: "
    r"$w = S(\rho, \lambda\alpha)/(1 + \lambda(1-\alpha))$. The lasso part thresholds, and then "
    "the ridge part divides.",
)

EXERCISES = [SMOOTH, SLOPES_PRACTICE, SLOPES, POSITIVE, NEGATIVE, ZERO, UPDATE]
