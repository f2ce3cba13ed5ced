"""Part 2: the soft-threshold by hand, as a formula, as a function and as a picture."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Formula, Function, Number, call
from solutions import soft_threshold

from .expressions import code_of, function_of, only, recast
from .picture import FIGURE
from .threshold_answers import CODING_MISTAKES, VARIATIONS, WRONG_FORMULAS, WRONG_THRESHOLDS


def at_three(threshold: Callable[..., Any]) -> Callable[..., Any]:
    return lambda z1, z2, z3, gamma: threshold(np.array([z1, z2, z3]), gamma)


def at_worked_numbers(threshold: Callable[..., Any]) -> Any:
    return threshold(np.array([-0.2, 1.3]), 0.5)


def draw_three(rng: np.random.Generator) -> dict[str, float]:
    """One number above the dead zone, one below and one inside, in any order."""
    gamma = round(rng.uniform(0.4, 1.2), 2)
    above, below = gamma + rng.uniform(0.2, 1.8, 2)
    inside = gamma * rng.uniform(0.2, 0.8) * rng.choice([-1, 1])
    z1, z2, z3 = rng.permutation([above, -below, inside]).round(2)
    return {"z1": z1, "z2": z2, "z3": z3, "gamma": gamma}


PRACTICE = Number(
    "threshold_practice",
    "Two soft-thresholds",
    points=0,
    parts=("S(-0.2, 0.5)", "S(1.3, 0.5)"),
    reference=lambda: at_worked_numbers(soft_threshold),
    mistakes=recast(
        only(WRONG_THRESHOLDS, "no-dead-zone", "hard-threshold", "pushed-outwards", "clipped"),
        lambda text: at_worked_numbers(function_of(text, "z", "gamma")),
    ),
    explanation="$-0.2$ is within $0.5$ of zero, so it stops at $0$. $1.3$ moves down to $0.8$.",
)

BY_HAND = Number(
    "threshold_by_hand",
    "The soft-threshold by hand",
    points=3,
    parts=("S(z1, gamma)", "S(z2, gamma)", "S(z3, gamma)"),
    given=draw_three,
    reference=at_three(soft_threshold),
    mistakes=recast(WRONG_THRESHOLDS, lambda text: at_three(function_of(text, "z", "gamma"))),
    explanation=r"The number within $\gamma$ of zero becomes $0$. Of the other two, the positive "
    r"one loses $\gamma$ and the negative one gains $\gamma$.",
)

FORMULA = Formula(
    "threshold_formula",
    "The soft-threshold as a formula",
    points=2,
    variables={"z": (-3, 3), "gamma": (0.1, 2)},
    reference=soft_threshold,
    edges=lambda z, gamma: [{"z": gamma}, {"z": -gamma}, {"z": 0}],
    banned=("S",),
    mistakes=WRONG_FORMULAS,
    variations=[
        "max(z - gamma, 0) + min(z + gamma, 0)",
        "z - max(-γ, min(z, γ))",
        "z + (|z − γ| − |z + γ|)/2",
        "np.sign(z) * np.maximum(np.abs(z) - gamma, 0)",
        "z - gamma if z > gamma else z + gamma if z < -gamma else 0",
    ],
    explanation=r"The size falls by $\gamma$ but not below zero, and the sign is kept: "
    r"$S(z, \gamma) = \operatorname{sign}(z) \max(|z| - \gamma, 0)$.",
)


def threshold_cases(rng: np.random.Generator) -> Iterator[Case]:
    gamma = round(rng.uniform(0.55, 0.95), 2)

    def spread() -> list[float]:
        """Inside the dead zone first, where np.vectorize picks the type of its whole result."""
        inside = gamma * rng.uniform(0.2, 0.8, 2)
        outside = gamma * np.r_[rng.uniform(1.2, 1.8, 2), rng.uniform(2.2, 5, 2)]
        return (np.r_[inside, outside] * [1, -1, 1, -1, -1, 1]).round(2).tolist()

    yield Case("numbers", call(-1.2, 0.25))
    for z in spread():
        yield Case("numbers", call(z, gamma))
    yield Case("numbers", call(round(rng.uniform(-900, -200), 3), 12.5))

    yield Case("arrays", call(np.array(spread()), gamma))
    yield Case("arrays", call(np.reshape(spread(), (2, 3)), gamma))
    yield Case("arrays", call(np.array(spread()[3]), gamma), note="z is an array with no axes")

    whole = int(rng.integers(2, 9))
    yield Case("integers", call(-whole, gamma))
    yield Case("integers", call(whole + 3, 2))
    yield Case("integers", call(np.array([whole, -1, -whole - 2, 1]), gamma), note="z holds ints")

    for z in (gamma, -gamma):
        yield Case("edge cases", call(z, gamma), blame="wrong-at-boundary")
    yield Case("edge cases", call(0.0, gamma))
    yield Case("edge cases", call(spread()[3], 0.0))
    yield Case("edge cases", call(0.0, 0.0))
    yield Case("edge cases", call(gamma + 1e-4 / 3, gamma))
    yield Case("arrays", call(np.array([-gamma, 0.0, gamma, 3 * gamma]), gamma))


FUNCTION = Function(
    "soft_threshold",
    "The soft-threshold in code",
    points=6,
    parameters=("z", "gamma"),
    aspects={"numbers": 2, "arrays": 2, "integers": 1, "edge cases": 1},
    cases=threshold_cases,
    reference=soft_threshold,
    mistakes=[
        *recast(WRONG_FORMULAS, lambda text: code_of(text, "z", "gamma")),
        *CODING_MISTAKES,
    ],
    variations=VARIATIONS,
    explanation="`np.sign`, `np.abs` and `np.maximum` all work entry by entry, on a number as on "
    "an array, and each returns a new array. Python's own `max` and `if` do not.",
)

EXERCISES = [PRACTICE, BY_HAND, FORMULA, FUNCTION, FIGURE]
