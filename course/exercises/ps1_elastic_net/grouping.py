"""Part 6: how the Elastic Net shares weight between columns that are alike."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.exercises import Choice, Formula, Mistake, Number
from solutions import enet_penalty, enet_update

from ..common.regression import exact_weights
from .by_hand import MIXES
from .derivation import VARIABLES, kinks
from .expressions import function_of, only, recast
from .updates import L1, L2, TOP, rarer_updates, wrong_updates


def shortest_split() -> np.ndarray:
    """Least squares returns the shortest of the solutions of w₁ + w₂ = 1."""
    return np.linalg.lstsq(np.ones((1, 2)), np.ones(1), rcond=None)[0]


TIE_PRACTICE = Number(
    "tie_practice",
    "Breaking a tie",
    points=0,
    parts=("w1", "w2"),
    reference=shortest_split,
    mistakes=[
        Mistake(
            "all-on-one",
            "That has a sum of squares of 1. Move a little to the other weight: does it fall?",
            (1, 0),
            (0, 1),
        ),
        Mistake("constraint-ignored", "The two weights must still add up to 1.", (0, 0), (1, 1)),
    ],
    explanation=r"With $w_2 = 1 - w_1$, the sum $w_1^2 + (1 - w_1)^2$ is least at $w_1 = 0.5$.",
)


def penalty(lam: float, alpha: float, *weights: float) -> float:
    return enet_penalty(np.array(weights), lam, alpha)


def saving(w1: float, w2: float, lam: float, alpha: float) -> float:
    """The fit is unchanged, so J falls by as much as the penalty does."""
    return penalty(lam, alpha, w1, w2) - 2 * penalty(lam, alpha, (w1 + w2) / 2)


def saving_times(factor: str) -> Callable[..., Any]:
    scale = function_of(factor, "lam", "alpha")
    return lambda w1, w2, lam, alpha: saving(w1, w2, lam, alpha) * scale(lam, alpha)


def draw_split(rng: np.random.Generator) -> dict[str, float]:
    return {
        "w1": round(rng.uniform(1.8, 3), 1),
        "w2": round(rng.uniform(0.1, 0.8), 1),
        "lam": rng.choice([0.4, 0.8, 1.5, 2.5, 3.0]),
        "alpha": rng.choice(MIXES),
    }


TIE_BY_HAND = Number(
    "tie_by_hand",
    "What an even split saves",
    points=2,
    given=draw_split,
    reference=saving,
    mistakes=[
        Mistake(
            "half-lost",
            "That is twice too much. What stands before ‖w‖² in J?",
            saving_times("2"),
            credit=0.5,
        ),
        Mistake(
            "alpha-swapped",
            "You have used the lasso's share of λ. Which part of the penalty changes?",
            saving_times("alpha / (1 - alpha)"),
        ),
        Mistake(
            "coefficient-lost",
            "You have the change in ‖w‖², but not all of what multiplies it in J.",
            saving_times(f"2 / ({L2})"),
            saving_times("1 / lam"),
            saving_times("1 / (1 - alpha)"),
        ),
        Mistake(
            "halved-twice",
            "You have half of the saving. How many halves stand before ‖w‖², and how many "
            "weights change?",
            saving_times("1 / 2"),
        ),
        Mistake(
            "one-weight-after",
            "After the change there are still two weights, and each pays its penalty.",
            lambda w1, w2, lam, alpha: (
                saving(w1, w2, lam, alpha) + penalty(lam * (1 - alpha), 0, (w1 + w2) / 2)
            ),
            lambda w1, w2, lam, alpha: (
                saving(w1, w2, lam, alpha) + penalty(lam, alpha, (w1 + w2) / 2)
            ),
        ),
        Mistake(
            "not-a-difference",
            "You have the penalty on one pair of weights. The question asks how much it falls.",
            lambda w1, w2, lam, alpha: penalty(lam, alpha, w1, w2),
            lambda w1, w2, lam, alpha: 2 * penalty(lam, alpha, (w1 + w2) / 2),
        ),
        Mistake(
            "wrong-sign",
            "The size is right. The question asks for J before minus J after.",
            saving_times("-1"),
            credit=0.5,
        ),
        Mistake(
            "penalty-unchanged",
            "The fit stays the same, but does every part of the penalty?",
            saving_times("0"),
        ),
    ],
    explanation=r"The fit depends on $w_1 + w_2$ only, and so does $|w_1| + |w_2|$ while the signs "
    r"agree. $w_1^2 + w_2^2$ falls by $(w_1 - w_2)^2/2$, so $J$ falls by "
    r"$\lambda(1-\alpha)(w_1 - w_2)^2/4$. The lasso saves nothing.",
)


def shared_weight(rho: float, lam: float, alpha: float) -> float:
    return enet_update(rho, lam, alpha, mean_square=2)


WRONG_SHARES = [
    Mistake(
        "halved",
        "That is half of what one column alone would get. But two halves pay less ridge penalty "
        "than one whole, so is the best total still the same?",
        f"{TOP} / (1 + {L2}) / 2",
    ),
    Mistake(
        "twin-ignored",
        "That is what one column would get alone. How much of y has its twin explained already?",
        f"{TOP} / (1 + {L2})",
    ),
    Mistake(
        "total-given",
        "That is the two weights together. The question asks for each one.",
        f"2 {TOP} / (2 + {L2})",
        credit=0.5,
    ),
    Mistake(
        "penalty-counted-once",
        "Both weights are penalised. How many times does each penalty term appear in J?",
        f"S(2 rho, {L1}) / (4 + {L2})",
        f"S(2 rho, {L1}) / (4 + 2 {L2})",
        f"{TOP} / (2 + {L2} / 2)",
    ),
    Mistake(
        "rho-halved",
        "You have shared ρ out before minimising. Put w₁ = w₂ = w into J, and differentiate.",
        f"S(rho / 2, {L1}) / (1 + {L2})",
    ),
]
# A doubled ridge term gives the halved weight, so `factor-two` has no place here.
SLIPS = only(wrong_updates("2"), "no-divisor", "alpha-swapped", "sign-lost", "one-side-only")


def miscounted() -> Mistake:
    """Every other way to put a 2 or a 4 on the four terms, taking each ratio between them once."""
    named = [text for mistake in WRONG_SHARES for text in mistake.answers]
    seen = [function_of(text, "rho", "lam", "alpha")(3, 0.7, 0.3) for text in named]
    forms = []
    for cross, lasso, square, ridge in itertools.product((1, 2), (1, 2), (1, 2, 4), (1, 2)):
        text = f"S({cross} rho, {lasso} {L1}) / ({square} + {ridge} {L2})"
        value = function_of(text, "rho", "lam", "alpha")(3, 0.7, 0.3)
        if not np.isclose(value, [shared_weight(3, 0.7, 0.3), *seen]).any():
            seen.append(value)
            forms.append(text)
    return Mistake(
        "miscounted",
        "A factor of 2 is misplaced. With both weights equal to w, what is the prediction, and "
        "what are ‖w‖₁ and ‖w‖²?",
        *forms,
    )


def by_hand(mistakes: list[Mistake]) -> list[Mistake]:
    def answer(text: str) -> Callable[..., Any]:
        value = function_of(text, "rho", "lam", "alpha")
        return lambda rho, lam, alpha: value(rho, lam, alpha)

    return recast(mistakes, answer)


TWINS_PRACTICE = Number(
    "twins_practice",
    "Two identical columns",
    points=0,
    given={"rho": 0.8, "lam": 1, "alpha": 0.5},
    reference=lambda rho, lam, alpha: exact_weights([[1, 1]], [rho], lam, alpha)[0],
    mistakes=by_hand([*WRONG_SHARES, *only(SLIPS, "no-divisor")]),
    explanation=r"Each weight is $S(0.8, 0.5)/(2 + 0.5) = 0.12$. Halving the one-column value "
    r"$0.2$ gives $0.1$, which is wrong: with $y = 0.8x$, $J$ is $0.285$ there and $0.284$ at "
    "$0.12$.",
)

TWINS_FORMULA = Formula(
    "twins_formula",
    "The shared weight",
    points=4,
    variables=VARIABLES,
    reference=shared_weight,
    edges=kinks,
    mistakes=[
        *WRONG_SHARES,
        *SLIPS,
        *only(wrong_updates("2"), "divided-first", "no-dead-zone", "alpha-ignored", "not-shrunk"),
        *only(wrong_updates("2"), "lambda-lost", "ridge-enlarges", "brackets"),
        *rarer_updates("2"),
        miscounted(),
    ],
    variations=["S(2ρ, 2λα) / (4 + 2λ(1 − α))", f"S(rho / 2, {L1} / 2) / (1 + {L2} / 2)"],
    explanation=r"With both weights equal to $w$, $J$ is a constant plus $-2\rho w + 2w^2 + "
    r"2\lambda\alpha|w| + \lambda(1-\alpha)w^2$. Half of that is the problem of 5.2 with $c = 2$, "
    r"so $w = S(\rho, \lambda\alpha)/(2 + \lambda(1-\alpha))$.",
)


def draw_twins(rng: np.random.Generator) -> dict[str, float]:
    lam, alpha = rng.choice([0.8, 1.2, 1.5, 2.0, 2.5]), rng.choice(MIXES)
    return {"rho": round(lam * alpha + rng.uniform(1, 3), 1), "lam": lam, "alpha": alpha}


TWINS_BY_HAND = Number(
    "twins_by_hand",
    "The shared weight by hand",
    points=2,
    given=draw_twins,
    reference=shared_weight,
    mistakes=by_hand([*WRONG_SHARES, *only(SLIPS, "no-divisor", "alpha-swapped")]),
    explanation=r"Each weight is $(\rho - \lambda\alpha)/(2 + \lambda(1-\alpha))$, which is more "
    "than half of what one column would get alone.",
)

EXPERIMENT = Choice(
    "grouping_choice",
    "Reading the experiment",
    points=2,
    options="abcde",
    answer="bc",
    several=True,
    mistakes=[
        Mistake(
            "lasso-always-picks-one",
            "Count the lasso's points that lie on neither axis. Are there none?",
            "abc",
        ),
        Mistake(
            "steady-sum-missed",
            "The lasso's points lie along a line. What is nearly constant on that line?",
            "c",
        ),
        Mistake("grouping-missed", "Compare how far each cloud strays from the diagonal.", "b"),
        Mistake(
            "equal-when-correlated",
            "Are the Elastic Net's points exactly on the diagonal? The columns do differ.",
            "bcd",
        ),
        Mistake(
            "ridge-spoils-sparsity",
            "Read the second title: how often is the noise feature's weight exactly zero?",
            "bce",
        ),
    ],
    explanation="The data fix the sum of the two weights well and their difference poorly. The "
    "lasso leaves the difference to the noise, so its points spread along a line; it may drop "
    "one feature, but need not. The ridge part pulls the two weights together, though they are "
    "sure to be equal only for identical columns, and the lasso part still drops the noise.",
)

EXERCISES = [TIE_PRACTICE, TIE_BY_HAND, TWINS_PRACTICE, TWINS_FORMULA, TWINS_BY_HAND, EXPERIMENT]
