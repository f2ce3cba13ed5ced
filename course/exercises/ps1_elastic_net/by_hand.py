"""Part 4: the update by hand, at its two ends, and as λ grows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from grader.exercises import Choice, Formula, Mistake, Number
from solutions import enet_update, lambda_max

from .derivation import VARIABLES
from .expressions import function_of
from .updates import BOTTOM, L1, hand_mistakes

Update = Callable[..., Any]

MIXES = (0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8)
"""Values of α for personal numbers. At 0.5 a swapped α would go unnoticed."""


def at_worked_numbers(update: Update) -> list[float]:
    return [update(0.7, 2, 0.5), update(-1.2, 1, 0.25)]


def at_three(update: Update) -> Update:
    return lambda rho1, rho2, rho3, lam, alpha: update(np.array([rho1, rho2, rho3]), lam, alpha)


def draw_three(rng: np.random.Generator) -> dict[str, float]:
    """A dropped weight, a negative one and a positive one, in any order."""
    lam, alpha = rng.choice([1.2, 1.5, 1.6, 2.0, 2.4, 2.5]), rng.choice(MIXES)
    above, below = lam * alpha + rng.uniform(0.8, 2.5, 2)
    inside = lam * alpha * rng.uniform(0.4, 0.75) * rng.choice([-1, 1])
    rho1, rho2, rho3 = rng.permutation([above, -below, inside]).round(1)
    return {"rho1": rho1, "rho2": rho2, "rho3": rho3, "lam": lam, "alpha": alpha}


COMMON = ("divided-first", "no-divisor", "sign-lost", "factor-two")

PRACTICE = Number(
    "update_practice",
    "Two updates",
    points=0,
    parts=("first weight", "second weight"),
    reference=lambda: at_worked_numbers(enet_update),
    mistakes=hand_mistakes(
        at_worked_numbers, *COMMON, "alpha-swapped", "no-dead-zone", "one-side-only", "not-shrunk"
    ),
    variations=["0, -0.95/1.75"],
    explanation=r"In the first, $|\rho| = 0.7$ is under $\lambda\alpha = 1$, so the weight is "
    r"dropped. In the second, $S(-1.2, 0.25) = -0.95$, and $-0.95/1.75 = -0.542857$.",
)

BY_HAND = Number(
    "update_by_hand",
    "The update by hand",
    points=3,
    parts=("w1", "w2", "w3"),
    given=draw_three,
    reference=at_three(enet_update),
    mistakes=hand_mistakes(
        at_three,
        *COMMON,
        "alpha-swapped",
        "alpha-ignored",
        "lambda-lost",
        "ridge-enlarges",
        "data-term-lost",
        "no-dead-zone",
        "one-side-only",
        "not-shrunk",
    ),
    explanation=r"Move each $\rho$ towards zero by $\lambda\alpha$, stopping at zero, and divide "
    r"by $1 + \lambda(1-\alpha)$. One weight is dropped; the others keep the sign of their $\rho$.",
)

ENDS = Formula(
    "lasso_and_ridge_updates",
    "The two ends",
    points=2,
    parts=("lasso update", "ridge update"),
    variables={name: VARIABLES[name] for name in ("rho", "lam")},
    reference=lambda rho, lam: (enet_update(rho, lam, 1), enet_update(rho, lam, 0)),
    edges=lambda rho, lam: [{"rho": lam}, {"rho": -lam}, {"rho": 0}],
    mistakes=[
        Mistake(
            "ends-swapped",
            "The two have changed places. Which penalty is left at α = 1?",
            ("rho / (1 + lam)", "S(rho, lam)"),
        ),
        Mistake(
            "penalty-left-on",
            "Both penalties are still acting. What becomes of the other one at this end?",
            ("S(rho, lam) / (1 + lam)", "S(rho, lam) / (1 + lam)"),
        ),
        Mistake(
            "one-side-only",
            "The lasso update has three cases, and this does not cover them all.",
            *(
                (lasso, "rho / (1 + lam)")
                for lasso in ("rho - lam", "max(rho - lam, 0)", "rho - lam sign(rho)")
            ),
        ),
        Mistake(
            "data-term-lost",
            "At λ = 0 this has no value. Put α = 0 into your whole update again.",
            ("S(rho, lam)", "rho / lam"),
        ),
        Mistake("ridge-lost", "Your ridge update ignores λ. Should it?", ("S(rho, lam)", "rho")),
        Mistake(
            "wrong-threshold",
            "What is the threshold λα at α = 1? It is the second argument of S.",
            *(
                (lasso, "rho / (1 + lam)")
                for lasso in ("rho", "S(rho, 1)", "S(lam, rho)", "S(rho, 2 lam)")
            ),
        ),
        Mistake(
            "zero-threshold",
            "A threshold of 0 removes nothing. What is S(ρ, 0)?",
            ("S(rho, lam)", "0"),
        ),
        Mistake(
            "wrong-divisor",
            "Put α = 0 into the divisor of your whole update again, and keep its brackets.",
            *(
                ("S(rho, lam)", ridge)
                for ridge in ("rho / (1 - lam)", "rho + lam", "rho (1 + lam)", "rho / 2")
            ),
        ),
        Mistake(
            "factor-two",
            "A factor of 2 has crept in. Start from your formula in 3.6.",
            ("S(rho, lam / 2)", "rho / (1 + 2 lam)"),
            ("S(rho, lam)", "rho / (1 + lam / 2)"),
        ),
    ],
    variations=[("sign(ρ) max(|ρ| − λ, 0)", "S(rho, 0) / (lambda + 1)")],
    explanation=r"The lasso gives $S(\rho, \lambda)$ and ridge gives $\rho/(1 + \lambda)$. So "
    r"ridge has no zeros unless $\rho = 0$.",
)

GROWING = Choice(
    "growing_lambda_choice",
    "What a growing λ does",
    points=2,
    options="abcde",
    answer="ae",
    several=True,
    mistakes=[
        Mistake("threshold-missed", "Look at your condition in 3.5. Does it involve λ?", "e"),
        Mistake(
            "shrinks-linearly",
            "λ appears in two places in your update. Is the result a straight line in λ?",
            "abe",
        ),
        Mistake("overshoots", "Once the weight has reached zero, which case applies after?", "ace"),
        Mistake(
            "same-factor",
            "Compare a ρ just outside the zero range with a very large one. Which loses the "
            "greater share of its weight?",
            "ade",
        ),
        Mistake(
            "divisor-missed",
            "Differentiate your value in 3.3 with respect to ρ. Does the slope involve λ?",
            "a",
        ),
    ],
    explanation=r"A growing $\lambda$ has two effects: the threshold $\lambda\alpha$ widens (a), "
    r"and the divisor $1 + \lambda(1-\alpha)$ flattens what is left (e). The divisor also bends "
    r"the curve in $\lambda$, against (b). The weight stops at zero, against (c), and small "
    "weights lose a greater share than large ones, against (d).",
)


def vanishing_lambda(rho: float, alpha: float) -> float:
    """λmax of a problem with one row and one column."""
    return lambda_max([[1.0]], [rho], alpha)


def vanishing(update: Update = enet_update, point: Update = vanishing_lambda) -> Update:
    return lambda rho, alpha, lam: (point(rho, alpha), update(rho, lam, alpha))


def draw_vanishing(rng: np.random.Generator) -> dict[str, float]:
    rho, alpha = -round(rng.uniform(1.5, 4), 1), rng.choice(MIXES[3:])
    lam = round(rng.uniform(0.6, 0.8) * vanishing_lambda(rho, alpha), 1)
    return {"rho": rho, "alpha": alpha, "lam": lam}


SOLVE_FOR_LAMBDA = "Take the edge of your condition in 3.5, and solve it for λ."
WRONG_POINTS = [
    Mistake(
        "alpha-ignored",
        f"That λ would be right for the lasso only. {SOLVE_FOR_LAMBDA}",
        vanishing(point=lambda rho, alpha: abs(rho)),
    ),
    Mistake(
        "alpha-multiplied",
        f"A weaker lasso part should need a larger λ, not a smaller. {SOLVE_FOR_LAMBDA}",
        vanishing(point=lambda rho, alpha: abs(rho) * alpha),
    ),
]
NEGATIVE_LAMBDA = "λ is never negative. Does it matter here which side of zero ρ is on?"
WRONG_PENALTY = "You have used the ridge share of λ. Which penalty makes zeros?"

VANISHING_PRACTICE = Number(
    "vanishing_practice",
    "Where a weight vanishes",
    points=0,
    parts=("vanishing λ", "weight"),
    given={"rho": 1, "alpha": 0.5, "lam": 1.5},
    reference=vanishing(),
    mistakes=[*WRONG_POINTS, *hand_mistakes(vanishing, "no-divisor", "factor-two", "not-shrunk")],
    variations=["2, 1/7"],
    explanation=r"At $\alpha = 0.5$ the weight is zero from $\lambda = 2|\rho| = 2$ on. At "
    r"$\lambda = 1.5$ it is $0.25/1.75 = 1/7$.",
)

VANISHING_FORMULA = Formula(
    "vanishing_formula",
    "The vanishing point",
    points=2,
    variables={name: VARIABLES[name] for name in ("rho", "alpha")},
    reference=vanishing_lambda,
    mistakes=[
        Mistake("negative-lambda", NEGATIVE_LAMBDA, "rho / alpha", "-rho / alpha", credit=0.5),
        Mistake("alpha-swapped", WRONG_PENALTY, "|rho| / (1 - alpha)", "rho / (1 - alpha)"),
        Mistake("alpha-ignored", WRONG_POINTS[0].hint, "|rho|", "rho"),
        Mistake("alpha-multiplied", WRONG_POINTS[1].hint, "|rho| alpha", "rho alpha"),
        Mistake("one-alpha-only", "That holds at α = 0.5 only. Keep α as a letter.", "2 |rho|"),
        Mistake(
            "inverted", f"It is upside down. {SOLVE_FOR_LAMBDA}", "alpha / |rho|", "alpha / rho"
        ),
        Mistake(
            "alpha-subtracted",
            f"α multiplies λ, so it cannot be added or taken away. {SOLVE_FOR_LAMBDA}",
            "|rho| - alpha",
            "|rho| + alpha",
        ),
    ],
    variations=["λ = abs(ρ/α)", "max(rho, -rho) / alpha"],
    explanation=r"The weight is zero when $|\rho| \le \lambda\alpha$, that is from "
    r"$\lambda = |\rho|/\alpha$ on. As $\alpha \to 0$ this runs off to infinity.",
)

VANISHING_BY_HAND = Number(
    "vanishing_by_hand",
    "A vanishing weight by hand",
    points=2,
    parts=("vanishing λ", "weight"),
    given=draw_vanishing,
    reference=vanishing(),
    mistakes=[
        *WRONG_POINTS,
        Mistake(
            "negative-lambda", NEGATIVE_LAMBDA, vanishing(point=lambda rho, alpha: rho / alpha)
        ),
        Mistake(
            "alpha-swapped",
            WRONG_PENALTY,
            vanishing(point=lambda rho, alpha: abs(rho) / (1 - alpha)),
        ),
        Mistake(
            "one-side-only",
            "That is the case for a positive weight. Which way does a negative ρ move?",
            vanishing(function_of(f"(rho - {L1}) / {BOTTOM}", "rho", "lam", "alpha")),
        ),
        *hand_mistakes(vanishing, *COMMON, "not-shrunk", "lambda-lost"),
    ],
    explanation=r"The weight vanishes at $\lambda = |\rho|/\alpha$. Before that, with $\rho < 0$, "
    r"it is $(\rho + \lambda\alpha)/(1 + \lambda(1-\alpha))$.",
)

EXERCISES = [
    PRACTICE,
    BY_HAND,
    ENDS,
    GROWING,
    VANISHING_PRACTICE,
    VANISHING_FORMULA,
    VANISHING_BY_HAND,
]
