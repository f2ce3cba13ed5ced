"""Part 1, in code: `penalty_prox`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from grader.exercises import Case, Function, Mistake, call
from solutions import enet_prox

from .penalty import DIVISOR, THRESHOLD, whole_prox_slips
from .writing import returning


def _prox_cases(rng: np.random.Generator) -> Iterator[Case]:
    def arguments(alpha: float) -> tuple[np.ndarray, float, float, float]:
        step, lam = round(rng.uniform(0.3, 0.7), 1), round(rng.uniform(1.2, 1.4), 1)
        v = rng.uniform([1.5, -4, 0.02, -0.07], [4, -1.5, 0.07, -0.02]).round(2)
        return np.append(v, 0.0), step, lam, alpha

    # The ends come first: each has one part of the penalty alone, so it shows which is at fault.
    for alpha, blame in ((1.0, "lasso-end-wrong"), (0.0, "ridge-end-wrong")):
        yield Case("both ends of α", call(*arguments(alpha)), blame=blame)
    for alpha in (0.3, 0.8):
        yield Case("a mixed penalty", call(*arguments(alpha)), blame="parts-joined-wrongly")
    whole = np.array([rng.integers(5, 9), -rng.integers(5, 9), 1, 0])
    yield Case("integers", call(whole, 2, 1, 0.7), note="integers")


def errs_below_zero(got: Any, expected: Any, arguments: dict[str, Any]) -> Any:
    return np.isclose(got, expected)[arguments["v"] >= 0].all()


def errs_within_threshold(got: Any, expected: Any, arguments: dict[str, Any]) -> Any:
    return np.isclose(got, expected)[expected != 0].all()


SPOTS = {"negative-case-wrong": errs_below_zero, "small-entries-kept": errs_within_threshold}
_proxes = partial(returning, "v, step, lam, alpha")

PENALTY_PROX = Function(
    "penalty_prox",
    "The prox in numpy",
    points=3,
    parameters=("v", "step", "lam", "alpha"),
    aspects={"a mixed penalty": 3, "both ends of α": 1, "integers": 1},
    cases=_prox_cases,
    reference=enet_prox,
    mistakes=[
        *(
            Mistake(name, hint, *_proxes(*forms), spot=SPOTS.get(name))
            for name, (hint, forms) in whole_prox_slips().items()
        ),
        Mistake(
            "lasso-end-wrong",
            "At α = 1 only the soft-threshold is left, and it is already wrong. How far should "
            "each entry move, and which way?",
            *_proxes(f"S(v, step**2 * lam * alpha) / {DIVISOR}"),
        ),
        Mistake(
            "ridge-end-wrong",
            "The lasso is right, but α = 0 is not. Look at what you do for the squared part of "
            "the penalty.",
            *_proxes(f"S(v, {THRESHOLD}) / {DIVISOR} ** 2"),
        ),
        Mistake(
            "parts-joined-wrongly",
            "Each part of the penalty is right alone, but not the two together. Check the share "
            "of λ that each gets, and which acts first.",
            *_proxes(f"S(v, {THRESHOLD} * alpha) / {DIVISOR}"),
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

EXERCISES = [PENALTY_PROX]
