"""The ways to get the coordinate update wrong, wherever it is asked for."""

from collections.abc import Callable
from typing import Any

from grader.exercises import Mistake

from .expressions import function_of, only, recast

L1, L2 = "lam * alpha", "lam * (1 - alpha)"
TOP, BOTTOM = f"S(rho, {L1})", f"(1 + {L2})"


def wrong_updates(c: str = "1") -> list[Mistake]:
    """As expressions that read both as formulas and as code, for a column of mean square `c`."""
    bottom = f"({c} + {L2})"
    return [
        Mistake(
            "divided-first",
            "The steps are in the wrong order, which changes when the weight is dropped. For "
            "which ρ did you find it to be zero?",
            f"S(rho / {bottom}, {L1})",
            credit=0.25,
        ),
        Mistake(
            "no-divisor",
            "The ridge part of the penalty has had no effect. Where did it enter when you "
            "solved for w?",
            f"{TOP} / {c}",
        ),
        Mistake(
            "alpha-swapped",
            "The shares of the two penalties are mixed up. Which penalty is left at α = 1, and "
            "which one makes zeros?",
            f"S(rho, {L2}) / ({c} + {L1})",
            f"{TOP} / ({c} + {L1})",
            f"S(rho, {L2}) / {bottom}",
        ),
        Mistake(
            "alpha-ignored",
            "A penalty acts at the full strength λ. What share of λ does each one get?",
            f"S(rho, lam) / ({c} + lam)",
            f"S(rho, lam) / {bottom}",
            f"{TOP} / ({c} + lam)",
        ),
        Mistake(
            "lambda-lost",
            "λ is missing from one of the penalties. What should be left of them at λ = 0?",
            f"S(rho, alpha) / {bottom}",
            f"{TOP} / ({c} + 1 - alpha)",
        ),
        Mistake(
            "factor-two",
            "A factor of 2 has crept in or dropped out. Which terms of J carry a half, and what "
            "does differentiating a square do to it?",
            f"{TOP} / ({c} + 2 * {L2})",
            f"{TOP} / ({c} + {L2} / 2)",
            f"S(rho, {L1} / 2) / {bottom}",
            f"S(rho, {L1} / 2) / ({c} + {L2} / 2)",
            f"S(rho, 2 * {L1}) / {bottom}",
            credit=0.25,
        ),
        Mistake(
            "brackets",
            "The pieces are there, but grouped wrongly. Check what each pair of brackets holds.",
            f"{TOP} / {c} + {L2}",
            f"{TOP} / ({c} + lam * 1 - alpha)",
            f"{TOP} / ({c} + lam) * (1 - alpha)",
            f"{TOP} / (({c} + lam) * (1 - alpha))",
            f"np.sign(rho) * np.maximum(abs(rho) - {L1} / {bottom}, 0) / {c}",
            credit=0.25,
        ),
        Mistake(
            "ridge-enlarges",
            "Your ridge penalty makes the weight larger. Which way should a penalty push?",
            f"{TOP} * {bottom}",
            f"{TOP} / ({c} - {L2})",
        ),
        Mistake(
            "data-term-lost",
            "At λ = 0 this has no value. What does the data term add to the coefficient of w?",
            f"{TOP} / ({L2})",
        ),
        Mistake(
            "sign-lost",
            "The size is right. What should happen to the sign?",
            f"np.maximum(abs(rho) - {L1}, 0) / {bottom}",
            credit=0.25,
        ),
        Mistake(
            "no-dead-zone",
            "The weight has been carried past zero. Which case applies when ρ is small?",
            f"np.sign(rho) * (abs(rho) - {L1}) / {bottom}",
            credit=0.25,
        ),
        Mistake(
            "one-side-only",
            "That treats every ρ as if it were positive. What changes when it is negative?",
            f"np.maximum(rho - {L1}, 0) / {bottom}",
            f"(rho - {L1}) / {bottom}",
            f"(rho - {L1}) * (abs(rho) > {L1}) / {bottom}",
        ),
        Mistake(
            "not-shrunk",
            "The lasso part of the penalty takes nothing off this weight. Should it not?",
            f"rho * (abs(rho) > {L1}) / {bottom}",
            f"rho / {bottom}",
        ),
    ]


ODD_THRESHOLDS = ("lam + alpha", "lam / alpha", "lam - alpha", "1")
ODD_RIDGES = ("lam * (1 + alpha)", "lam * (1 - alpha / 2)", "lam * (1 - alpha) ** 2", "alpha")


def rarer_updates(c: str = "1") -> list[Mistake]:
    """More of them, which would coincide with the others at the numbers of a hand computation."""
    bottom = f"({c} + {L2})"
    return [
        Mistake(
            "arguments-swapped",
            "Check the order of the soft-threshold's arguments. Which one is the threshold?",
            f"S({L1}, rho) / {bottom}",
        ),
        Mistake(
            "wrong-threshold",
            "The divisor is right, but the threshold is not. Compare it with your condition in "
            "3.5.",
            *(f"S(rho, {threshold}) / {bottom}" for threshold in ODD_THRESHOLDS),
        ),
        Mistake(
            "wrong-divisor",
            "The threshold is right, but the divisor is not. What multiplies w in your "
            "derivative from 3.1?",
            *(f"{TOP} / ({c} + {ridge})" for ridge in ODD_RIDGES),
            f"{TOP} / {bottom} ** 2",
            f"{TOP} * (1 - {L2}) / {c}",
            f"{TOP} / {c} - {L2}",
        ),
        Mistake(
            "lasso-only",
            "That is the update for α = 1. Where does the mix come in?",
            f"S(rho, lam) / {c}",
        ),
        Mistake(
            "alpha-outside",
            "α scales the result, but in J it scales only the penalties. Where does it meet λ?",
            f"alpha * S(rho, lam) / {bottom}",
            f"alpha * S(rho, lam) / {c} + (1 - alpha) * rho / ({c} + lam)",
        ),
        Mistake(
            "shrunk-twice",
            "λα comes off twice. The soft-threshold takes it off already.",
            f"S(rho - {L1}, {L1}) / {bottom}",
        ),
        Mistake(
            "pushed-outwards",
            "The lasso part moves this weight away from zero. Which way should a penalty push?",
            f"(rho + {L1}) / {bottom}",
            f"(rho + np.sign(rho) * {L1}) / {bottom}",
            f"(rho + np.sign(rho) * {L1}) * (abs(rho) > {L1}) / {bottom}",
        ),
        Mistake(
            "wrong-sign",
            "The size is right, but a weight should have the sign of its ρ.",
            f"-{TOP} / {bottom}",
        ),
    ]


def hand_mistakes(apply: Callable[[Callable[..., Any]], Any], *names: str) -> list[Mistake]:
    """The named mistakes, where `apply` turns an `update(rho, lam, alpha)` into an answer."""
    return recast(
        only(wrong_updates(), *names), lambda text: apply(function_of(text, "rho", "lam", "alpha"))
    )
