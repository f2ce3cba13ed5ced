"""Part 2: the score that minimises the expected loss."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from grader.exercises import Choice, Formula, Mistake, Number
from solutions import lhs_grad, lhs_loss

from .hinge import hinge_loss


def best_score(eta: float) -> float:
    """The odds of the likelier label, with that label's sign."""
    return eta / (1 - eta) if eta > 0.5 else -(1 - eta) / eta


def _risk_slopes(eta: float, f: float) -> list[float]:
    slope = eta * lhs_grad(f) - (1 - eta) * lhs_grad(-f)
    return [slope if inside else np.nan for inside in (f < -1, -1 <= f <= 1, f > 1)]


LEFT, MIDDLE, RIGHT = "-eta - (1 - eta)/f", "1 - 2 eta", "-eta/f + 1 - eta"

RISK_SLOPES = Formula(
    "risk_slope_formulas",
    "The slope of the expected loss",
    points=6,
    variables={"eta": (0.05, 0.95), "f": (-3, 3)},
    parts=("left slope", "middle slope", "right slope"),
    reference=_risk_slopes,
    mistakes=[
        Mistake(
            "chain-rule-sign",
            "V(−f) is a function of a function. What does the inner one, −f, contribute?",
            ("-eta + (1 - eta)/f", "-1", "-eta/f - (1 - eta)"),
        ),
        Mistake(
            "weights-swapped",
            "η is the probability of the label 1. Which of the two losses does that label pay?",
            ("-(1 - eta) - eta/f", "2 eta - 1", "-(1 - eta)/f + eta"),
        ),
        Mistake(
            "plain-hinge",
            "One of the two terms has gone, as it would with the hinge loss. Is V flat beyond 1?",
            ("-eta", MIDDLE, "1 - eta"),
        ),
        Mistake(
            "log-sign",
            "Check the sign of the term that comes from the logarithm.",
            ("-eta + (1 - eta)/f", MIDDLE, "eta/f + 1 - eta"),
        ),
        Mistake(
            "same-piece-twice",
            "The margins f and −f cannot both exceed 1. Which piece of V does each of them use?",
            ("-1/f", MIDDLE, "-1/f"),
        ),
        Mistake(
            "not-differentiated",
            "That is the expected loss itself. Now differentiate it with respect to f.",
            (
                "eta (1 - f) - (1 - eta) log(-f)",
                "1 + f - 2 eta f",
                "-eta log(f) + (1 - eta)(1 + f)",
            ),
        ),
        Mistake(
            "regions-swapped",
            "That is the slope on the other side. Which of f and −f exceeds 1 in this region?",
            (RIGHT, MIDDLE, LEFT),
        ),
    ],
    variations=[
        ("(1 - η)/|f| - η", "-η + (1 - η)", "(f - η f - η)/f"),
        ("-eta/max(f, 1) + (1 - eta)/max(-f, 1)",) * 3,
    ],
    explanation="$R'(f) = \\eta V'(f) - (1 - \\eta) V'(-f)$. For $f < -1$ only $-f$ is on the "
    "curved piece, which gives $-\\eta - (1 - \\eta)/f$. In the middle both margins are on the "
    "line, which gives $1 - 2\\eta$. For $f > 1$ it is $-\\eta/f + 1 - \\eta$.",
)

BELOW, ABOVE = "-(1 - eta)/eta", "eta/(1 - eta)"

MINIMISER = Formula(
    "best_score_formulas",
    "The best score",
    points=4,
    variables={"eta": (0.03, 0.97)},
    parts=("score below one half", "score above one half"),
    reference=lambda eta: [best_score(eta) if side else np.nan for side in (eta < 0.5, eta > 0.5)],
    mistakes=[
        Mistake(
            "sign-lost",
            "The size is right. In which of the three regions did you find this zero?",
            ("(1 - eta)/eta", ABOVE),
            ("(1 - eta)/eta", "-eta/(1 - eta)"),
        ),
        Mistake(
            "inverted",
            "That lies between −1 and 1, where the slope is not zero. Solve for f, not for 1/f.",
            ("-eta/(1 - eta)", "(1 - eta)/eta"),
        ),
        Mistake(
            "wrong-region",
            "That solves the equation of a region in which it does not lie. Which way does the "
            "middle slope send you for this η?",
            (ABOVE, BELOW),
        ),
        Mistake(
            "log-odds",
            "That is the best score for the logistic loss. Set your own slope from 2.1 to zero.",
            ("log(eta/(1 - eta))",) * 2,
        ),
        Mistake(
            "plain-hinge",
            "That is the best score for the hinge loss. Is your slope from 2.1 zero there?",
            ("-1", "1"),
        ),
        Mistake(
            "squared-loss",
            "That is the mean label, which is best for the squared loss. Use your slope from 2.1.",
            ("2 eta - 1",) * 2,
        ),
    ],
    variations=[
        ("1 - 1/η", "1/(1 - η) - 1"),
        ("sign(2 eta - 1) max(eta, 1 - eta)/min(eta, 1 - eta)",) * 2,
    ],
    explanation="For $\\eta > 1/2$ the middle slope is negative, so the minimum lies to the right, "
    "where $-\\eta/f + 1 - \\eta = 0$ gives $f^* = \\eta/(1 - \\eta) > 1$. For $\\eta < 1/2$ it "
    "lies to the left, at $f^* = -(1 - \\eta)/\\eta < -1$.",
)


def _score_and_risk(
    score: Callable[[float], float] = best_score,
    loss: Callable[..., Any] = lhs_loss,
    weight: Callable[[float], float] = float,
) -> Callable[..., Any]:
    def answer(eta: float) -> tuple[float, float]:
        f, share = score(eta), weight(eta)
        return f, share * loss(f) + (1 - share) * loss(-f)

    return answer


BY_HAND = Number(
    "best_score_by_hand",
    "The best score by hand",
    points=3,
    given=lambda rng: {"eta": int(rng.integers(12, 81)) / 200},
    parts=("best score", "expected loss"),
    reference=_score_and_risk(),
    mistakes=[
        Mistake(
            "sign-lost",
            "The size of the score is right. Which label is the likelier one here?",
            _score_and_risk(lambda eta: -best_score(eta)),
        ),
        Mistake(
            "wrong-region",
            "Your score lies between −1 and 1, where the slope is not zero. Which of your two "
            "formulas from 2.2 applies to this η?",
            _score_and_risk(lambda eta: 1 / best_score(eta)),
            _score_and_risk(lambda eta: -1 / best_score(eta)),
        ),
        Mistake(
            "log-odds",
            "That is the best score for the logistic loss. Use your formula from 2.2.",
            _score_and_risk(lambda eta: np.log(eta / (1 - eta))),
        ),
        Mistake(
            "weights-swapped",
            "η is the probability of the label 1. Which of the two losses does it multiply?",
            _score_and_risk(weight=lambda eta: 1 - eta),
        ),
        Mistake(
            "plain-hinge",
            "The likelier label's margin exceeds 1. Is its loss 0?",
            _score_and_risk(loss=hinge_loss),
        ),
        Mistake(
            "log-sign",
            "A margin above 1 lowers the expected loss. Check the sign of the logarithm.",
            _score_and_risk(loss=lambda u: abs(lhs_loss(u))),
        ),
        Mistake(
            "log-base",
            "That is a logarithm to another base. Use the natural one.",
            _score_and_risk(loss=lambda u: lhs_loss(u) / (np.log(10) if u > 1 else 1)),
            credit=0.5,
        ),
    ],
    explanation="Let $q$ be the larger of $\\eta$ and $1 - \\eta$. The best score has size "
    "$q/(1 - q)$ and the sign of the likelier label. That label pays $-\\log(q/(1 - q))$ and the "
    "other pays $1/(1 - q)$, so $R(f^*) = 1 - q \\log(q/(1 - q))$.",
)
PRACTICE = replace(
    BY_HAND, id="best_score_practice", title="Practice: a best score", points=0, given={"eta": 0.8}
)

SIGN = Choice(
    "best_score_choice",
    "What the best score knows",
    points=2,
    options="abcd",
    answer="b",
    mistakes=[
        Mistake(
            "like-the-hinge",
            "That describes the hinge loss. Does your best score stay the same as η moves from "
            "0.6 to 0.9?",
            "a",
        ),
        Mistake(
            "continuous-at-half",
            "Try η = 0.49 and η = 0.51 in your formulas. Are the two scores close to 0?",
            "c",
        ),
        Mistake(
            "sign-biased",
            "Try η = 0.49 and η = 0.51 in your formulas. Where does the sign change?",
            "d",
        ),
    ],
    explanation="$f^*$ is above 1 for $\\eta > 1/2$ and below $-1$ for $\\eta < 1/2$, so it has "
    "the Bayes sign. Its size is the odds of the likelier label, from which $\\eta$ follows. It "
    "jumps at $\\eta = 1/2$, where every score from $-1$ to 1 is equally good.",
)

EXERCISES = [RISK_SLOPES, MINIMISER, PRACTICE, BY_HAND, SIGN]
