"""Part 1: the loss, its derivative and its smoothness."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from grader.exercises import Choice, Formula, Mistake, Number
from solutions import lhs_grad, lhs_loss

from ..common.hockey_stick import LHS_GRAD, LHS_LOSS
from .figure import FIGURE
from .hinge import hinge_loss

LABELS = np.array([1, -1, -1])

PREDICTION = Choice(
    "loss_prediction",
    "Predict: who rewards confidence?",
    points=0,
    options="abcd",
    answer="c",
    mistakes=[
        Mistake("hinge-falls", "What is the hinge loss at u = 10, and can it go any lower?", "a"),
        Mistake(
            "logistic-falls",
            "The logistic loss does keep falling. How much of it is left to lose at u = 10?",
            "b",
        ),
        Mistake("none-falls", "Work out V(10) and V(100). Does V stop at 0?", "d"),
    ],
    explanation="At $u = 10$ the hinge loss is 0 and the logistic loss is 0.00005, and neither "
    "can go below 0. $V$ falls by $\\log 10 \\approx 2.3$, as it does for every further factor "
    "of ten.",
)


def _losses(loss: Callable[..., Any], labels: Any = LABELS) -> Callable[..., Any]:
    return lambda f1, f2, f3: loss(labels * np.array([f1, f2, f3]))


def _with_curve(curve: Callable[..., Any], knee: float = 1) -> Callable[..., Any]:
    return _losses(lambda u: np.where(u <= knee, 1 - u, curve(abs(u))))


def _scores(rng: np.random.Generator) -> dict[str, float]:
    ranges = {"f1": (0.15, 0.65), "f2": (0.2, 2.9), "f3": (-9, -1.5)}
    return {name: round(rng.uniform(*bounds), 2) for name, bounds in ranges.items()}


BY_HAND = Number(
    "loss_by_hand",
    "Three losses by hand",
    points=3,
    given=_scores,
    parts=("row 1", "row 2", "row 3"),
    reference=_losses(lhs_loss),
    mistakes=[
        Mistake(
            "label-ignored",
            "V is applied to the margin, not to the score. Where does the label come in?",
            _losses(lhs_loss, labels=1),
        ),
        Mistake(
            "margins-given",
            "Those are the margins. Now put each one through V.",
            _losses(lambda u: u),
        ),
        Mistake(
            "plain-hinge",
            "The hinge loss stops at 0. Does V, once the margin passes 1?",
            _losses(hinge_loss),
        ),
        Mistake(
            "log-sign",
            "A margin above 1 is rewarded, not punished. Check the sign of the curved piece.",
            _with_curve(np.log),
        ),
        Mistake(
            "log-base",
            "That is a logarithm to another base. Which key on your calculator is the natural one?",
            _with_curve(lambda u: -np.log10(u)),
            credit=0.5,
        ),
        Mistake(
            "switch-at-zero",
            "A positive margin is not yet on the curved piece. Where does that piece begin?",
            _with_curve(lambda u: -np.log(u), knee=0),
        ),
        Mistake(
            "one-piece-only",
            "You used the straight piece for all three rows. Is every margin at most 1?",
            _losses(lambda u: 1 - u),
        ),
    ],
    explanation="The margins are $f_1$, $-f_2$ and $-f_3$. The first two are below 1, so their "
    "losses are $1 - f_1$ and $1 + f_2$. The third is above 1, and its loss is $-\\log(-f_3)$.",
)
PRACTICE = replace(
    BY_HAND,
    id="loss_practice",
    title="Practice: three losses",
    points=0,
    given={"f1": 0.25, "f2": 2, "f3": -4},
)

SLOPES = Formula(
    "slope_formulas",
    "The derivative",
    points=2,
    variables={"u": (-3, 5)},
    parts=("slope below 1", "slope above 1"),
    reference=lambda u: (lhs_grad(u) if u < 1 else np.nan, lhs_grad(u) if u > 1 else np.nan),
    mistakes=[
        Mistake(
            "wrong-sign",
            "V falls everywhere. What sign must its slope have?",
            ("1", "1/u"),
            ("-1", "1/u"),
            ("1", "-1/u"),
        ),
        Mistake(
            "plain-hinge", "The hinge loss is flat beyond u = 1. Is V flat there?", ("-1", "0")
        ),
        Mistake(
            "not-differentiated",
            "That is the loss itself, or a part of it. The question asks for its slope.",
            ("1 - u", "-log(u)"),
            ("-u", "-1/u"),
        ),
        Mistake(
            "differentiated-twice",
            "That looks like a second derivative. Differentiate each piece once.",
            ("-1", "1/u^2"),
            ("-1", "-1/u^2"),
        ),
        Mistake(
            "log-base",
            "The logarithm is the natural one, so no constant comes out of it.",
            ("-1", "-1/(u log(10))"),
        ),
    ],
    variations=[("-1/max(u, 1)", "-1/max(1, u)"), (-1, "-u^-1"), ("−1", "−1/|u|")],
    explanation="The line $1 - u$ has slope $-1$, and $-\\log u$ has slope $-1/u$.",
)

KNEE = Formula(
    "knee_formulas",
    "A smooth join",
    points=3,
    variables={"k": (0.2, 4)},
    parts=("a", "b", "M"),
    # The curve's tangent at k, and its curvature there, which is the largest that it has.
    reference=lambda k: (1 - np.log(k), 1 / k, 1 / k**2),
    mistakes=[
        Mistake(
            "knee-at-one",
            "That is the answer for k = 1 only. Match the two pieces at a general k.",
            ("1", "1", "1"),
        ),
        Mistake(
            "slopes-not-matched",
            "With that line the values agree at k, but the slopes do not. Match the slopes first.",
            ("k - log(k)", "1/k", "1/k^2"),
        ),
        Mistake(
            "height-at-knee",
            "a is the height of the line at u = 0, not at u = k. Write out a − bk.",
            ("-log(k)", "1/k", "1/k^2"),
        ),
        Mistake(
            "line-sign",
            "The line is a − bu, with the minus sign already written. What is its slope?",
            ("-1 - log(k)", "-1/k", "1/k^2"),
        ),
        Mistake(
            "log-sign",
            "Check the sign of the curved piece when you set the two values equal at k.",
            ("1 + log(k)", "1/k", "1/k^2"),
            ("log(k) - 1", "1/k", "1/k^2"),
        ),
        Mistake(
            "slope-bound",
            "That bounds the slope itself. M bounds how fast the slope changes.",
            ("1 - log(k)", "1/k", "1/k"),
        ),
        Mistake(
            "curvature-sign",
            "M bounds an absolute value, so it cannot be negative.",
            ("1 - log(k)", "1/k", "-1/k^2"),
        ),
        Mistake(
            "curvature-wrong",
            "Differentiate the curved piece exactly twice, and see where the result is largest.",
            ("1 - log(k)", "1/k", "2/k^3"),
            ("1 - log(k)", "1/k", "k^2"),
            ("1 - log(k)", "1/k", "0"),
        ),
    ],
    variations=[("log(e/k)", "k^-1", "(1/k)^2"), ("1 + ln(1/k)", "1/k", "1/(k k)")],
    explanation="Equal slopes at $k$ give $b = 1/k$. Equal values give $a - 1 = -\\log k$. The "
    "second derivative is 0 on the line and $1/u^2$ on the curve, so it never exceeds $1/k^2$, "
    "and comes as close to that as you like just right of the knee. At $k = 1$, $a = b = M = 1$.",
)

EXERCISES = [
    PREDICTION,
    PRACTICE,
    BY_HAND,
    replace(LHS_LOSS, points=5),
    FIGURE,
    SLOPES,
    KNEE,
    replace(LHS_GRAD, points=5, uses=["lhs_loss"]),
]
