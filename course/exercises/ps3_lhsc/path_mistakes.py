"""The mistakes of a classifier's path, each as edits to a right one."""

from typing import Any

import numpy as np

from grader.exercises import Mistake, edited

from ..common.paths import path_mistakes
from .path_source import (
    COLD,
    COUNTED,
    LOOP,
    MATRIX,
    PATH,
    PLAIN,
    PROX,
    RESTART,
    START,
    STEP,
    in_the_prox,
)
from .slips import GRADIENT_SLIPS, mistakes_in

# A wrong path need not be run to twelve digits to show its mistake.
QUICK = edited(PATH, "change < tol", "change < max(tol, 1e-8)")
CARRIED = (START, "ahead = theta", "    for k, lam", "    t = 1\n    for k, lam")


def _wrong(*edits: str) -> str:
    return edited(QUICK, *edits)


def has_no_intercept(got: np.ndarray, expected: np.ndarray, arguments: dict[str, Any]) -> Any:
    """With balanced classes, an intercept of 0 may be right."""
    return arguments["y"].sum() != 0 and got[1:].any() and not got[0].any()


MISTAKES = [
    *path_mistakes(
        cold=[_wrong(*COLD), _wrong(*COLD, *MATRIX)],
        unaccelerated=[
            _wrong(*PLAIN),
            _wrong(*PLAIN, *MATRIX),
            _wrong("ahead = new +", "ahead = new -"),
            _wrong("new, t_next", "new, 1"),
            _wrong("t_next * (new - theta)", "t_next * (new - ahead)"),
        ],
        unbounded=[_wrong("range(max_iter)", "range(100000)", *RESTART, *MATRIX)],
        left_sorted=[
            _wrong(LOOP, "enumerate(np.sort(lambdas)[::-1])"),
            _wrong(LOOP, "enumerate(np.sort(lambdas))"),
            *(
                _wrong(
                    LOOP,
                    f"enumerate(lambdas[{order}])",
                    "return fits",
                    f"return fits[:, {order}]",
                )
                for order in ("np.argsort(lambdas)", "np.argsort(-lambdas)")
            ),
            _wrong("return fits", "return fits[:, ::-1]"),
        ],
        aliased=[
            _wrong("fits[:, k] = theta", "fits[:] = theta[:, None]"),
            _wrong("ahead, lam)", "ahead, lambdas[0])"),
        ],
        transposed=[_wrong("return fits", "return fits.T")],
        diverging=[_wrong("ahead - step", "ahead + step"), _wrong(STEP, "curvature + 2 * lam")],
    ),
    *mistakes_in(QUICK, [slip for slip in GRADIENT_SLIPS if slip[0] != "intercept-last"]),
    Mistake(
        "intercept-last",
        "The intercept is in the last row. It belongs in row 0.",
        _wrong("return fits", "return np.roll(fits, -1, axis=0)"),
        credit=0.75,
    ),
    Mistake(
        "intercept-left-out",
        "The result has one row too few. Row 0 should hold the intercept.",
        _wrong("return fits", "return fits[1:]"),
        credit=0.4,
    ),
    Mistake(
        "intercept-not-fitted",
        "The intercept stays at 0. It is not penalised, but it still takes gradient steps.",
        _wrong("pull.sum()", "0"),
        spot=has_no_intercept,
    ),
    Mistake(
        "features-changed",
        "These are the fits for centred or rescaled columns. Fit X as it is given.",
        _wrong("    Z = ", "    X = X - X.mean(axis=0)\n    Z = "),
        _wrong("    Z = ", "    X = (X - X.mean(axis=0)) / X.std(axis=0)\n    Z = "),
    ),
    Mistake(
        "prox-not-scaled",
        "The penalty is felt at the wrong strength. Does your shrinking of β allow for the "
        "length of the step?",
        _wrong(*in_the_prox("1 + 2 * lam")),
        _wrong(*in_the_prox("1 + 2 * lam")[:2]),
    ),
    Mistake(
        "step-too-long",
        "The fit does not settle on this problem, so look at the step. Is it computed from "
        "the data, with the column of ones included, and afresh for each λ?",
        _wrong("norm(Z, 2)", "norm(X, 2)"),
        _wrong("norm(Z, 2) ** 2", "norm(Z, 2)"),
        _wrong(STEP, "1 / curvature"),
        _wrong(STEP, "1 / (curvature + lam)"),
        _wrong(*PROX[:2], STEP, "0.05"),
        _wrong(STEP, "0.1"),
        _wrong(STEP, "1"),
    ),
    Mistake(
        "step-too-short",
        "Your steps are much shorter than they may be. Compute the step from the data, as in "
        "3.5: check the power of σ, and the division by N.",
        _wrong("** 2 / len(y)", "** 2"),
        _wrong(STEP, "1 / (curvature + 2 * lam) / len(y)"),
        _wrong(STEP, "0.01"),
        _wrong(STEP, "0.001"),
    ),
    Mistake(
        "stops-early",
        "The fit is left before it has settled. Does your test use tol, and the largest "
        "absolute change of any entry?",
        _wrong("np.abs(new - theta)", "(new - theta)"),
        _wrong("(new - theta).max()", "(new - theta).min()"),
        _wrong("1e-8)", "1e-3)"),
        _wrong("1e-8)", "1e-6)"),
        _wrong("np.abs(new - theta).max()", "abs(new[0] - theta[0])"),
    ),
    Mistake(
        "slope-wrong",
        "The slope of the loss is not that of V. Call your lhs_grad, once it passes its check.",
        _wrong("lhs_grad(u)", "np.where(u <= 1, -1, 1 / u)"),
        _wrong("lhs_grad(u)", "np.where(u <= 0, -1, -1 / u)"),
    ),
    Mistake(
        "later-fits-skipped",
        "Some λ get too few steps, or none. Does each have max_iter steps of its own, and "
        "its own test for stopping?",
        _wrong(
            "range(max_iter)", "steps", "    for k", "    steps = iter(range(max_iter))\n    for k"
        ),
        _wrong("range(max_iter)", "range(0 if k else max_iter)"),
    ),
    Mistake(
        "last-iterate-lost",
        "Some fits are lost. Store the last iterate inside the loop over λ, whether or not it "
        "has met tol.",
        _wrong("    fits[:, k] = theta", "fits[:, k] = theta"),
        _wrong("break\n        fits[:, k] = theta", "fits[:, k] = theta\n                break"),
        _wrong("break\n", "break\n        else:\n            raise RuntimeError\n"),
    ),
    Mistake(
        "wrong-point",
        "The iterates do not settle at the minimiser. Each step should start at the "
        "extrapolated point v, and use the gradient at v too.",
        _wrong("y, ahead, lam)", "y, theta, lam)"),
        _wrong("y, ahead, lam)", "y, theta, lam)", *COUNTED),
        _wrong("new = ahead -", "new = theta -"),
    ),
    Mistake(
        "momentum-carried",
        "A later λ sets off with the momentum of the one before. Set t back to 1, and v to "
        "the warm start, at each λ.",
        _wrong(*CARRIED),
        _wrong(START, "pass", "    for k, lam", f"    {START}\n    for k, lam"),
    ),
    Mistake(
        "last-fit-only",
        "That is one fit, not a path. Return a column for every λ.",
        _wrong("return fits", "return theta"),
    ),
    Mistake(
        "integers-truncated",
        "The fractions have been cut off. An array made like X or lambdas holds integers if "
        "they do.",
        _wrong("len(lambdas)))", "len(lambdas)), X.dtype)"),
    ),
    Mistake(
        "not-the-minimiser",
        "That is not the minimiser of F. Evaluate classifier_gradient at one of your columns: "
        "it should be almost 0. Do your steps follow that gradient, with the step of 3.5, and "
        "are θ, v and t all updated each time?",
        _wrong("lhs_grad(u)", "-1 / (1 + np.exp(u))"),
    ),
    Mistake(
        "stops-at-once",
        "Each λ gets one step only. Is the change measured before the old iterate is "
        "overwritten? Is the test the right way round, and is v built on the new iterate?",
        _wrong("change < max(tol, 1e-8)", "True"),
    ),
    Mistake(
        "first-fit-only",
        "Only the first λ is fitted. Is your `return` inside the loop over λ?",
        _wrong("    return fits", "        return fits"),
    ),
]
