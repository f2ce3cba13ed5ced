"""Part 5: the update in code, for a column of any scale, and coordinate descent."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Choice, Close, Formula, Function, Holds, Mistake, call, portable
from solutions import enet_update, lambda_max

from ..common.regression import exact_weights, integer_problem, random_problem, sparse_problem
from . import descent_answers
from .derivation import VARIABLES, kinks
from .expressions import code_of, recast
from .updates import L1, L2, TOP, wrong_updates

UPDATE_PARAMETERS = ("rho", "lam", "alpha")


def update_cases(rng: np.random.Generator) -> Iterator[Case]:
    def three_cases(aspect: str, lam: float, alpha: float) -> Iterator[Case]:
        above, below = lam * alpha + rng.uniform(0.5, 2, 2)
        inside = lam * alpha * rng.uniform(0.5, 0.9) * rng.choice([-1, 1])
        for rho in (above, -below, inside):
            yield Case(aspect, call(round(float(rho), 2), lam, alpha))

    def strength() -> float:
        return round(rng.uniform(1.2, 1.9), 1)

    yield from three_cases("mixed penalties", strength(), 0.25)
    yield from three_cases("mixed penalties", strength() / 2, 0.8)
    for rho in (1.5, -1.5, 1.75, -3):
        yield Case("mixed penalties", call(rho, 2, 0.75))
    yield from three_cases("the lasso", strength(), 1)
    yield from three_cases("ridge and no penalty", strength(), 0)
    yield from three_cases("ridge and no penalty", 0, 0.3)


UPDATE = Function(
    "enet_update",
    "The update in code",
    points=5,
    parameters=UPDATE_PARAMETERS,
    aspects={"mixed penalties": 3, "the lasso": 1, "ridge and no penalty": 1},
    cases=update_cases,
    reference=enet_update,
    uses=("soft_threshold",),
    mistakes=recast(
        [
            *wrong_updates(),
            Mistake(
                "arguments-swapped",
                "Check the order of the arguments that you give soft_threshold.",
                f"S({L1}, rho) / (1 + {L2})",
            ),
            Mistake(
                "floor-division",
                "The result is rounded down to a whole number. Have you written // for /?",
                f"{TOP} // (1 + {L2})",
            ),
            Mistake(
                "nan-at-zero",
                "It has no value at ρ = 0. What are you dividing by there?",
                f"rho / abs(rho) * max(abs(rho) - {L1}, 0) / (1 + {L2})",
                f"rho / np.abs(rho) * max(abs(rho) - {L1}, 0) / (1 + {L2})",
            ),
        ],
        lambda text: code_of(text, *UPDATE_PARAMETERS),
    ),
    variations=[
        """
        def enet_update(rho, lam, alpha):
            if abs(rho) <= lam * alpha:
                return 0
            pull = lam * alpha if rho > 0 else -lam * alpha
            return (rho - pull) / (1 + lam - lam * alpha)
        """,
        """
        def enet_update(rho, lam, alpha, c=1.0):
            shrink = 1 / (c + lam * (1 - alpha))
            return np.array(soft_threshold(shrink * rho, shrink * lam * alpha))
        """,
    ],
    explanation=r"Threshold at $\lambda\alpha$ first, then divide by $1 + \lambda(1-\alpha)$.",
)

SCALED = Formula(
    "scaled_update_formula",
    "A column of any scale",
    points=4,
    variables={**VARIABLES, "c": (0.2, 4)},
    reference=lambda rho, lam, alpha, c: enet_update(rho, lam, alpha, c),
    edges=kinks,
    mistakes=[
        Mistake(
            "scale-ignored",
            "That is the update for c = 1. Where did you use ‖x‖²/n = 1 in 3.1?",
            f"{TOP} / (1 + {L2})",
        ),
        Mistake(
            "penalty-scaled",
            "c has reached the penalty too. Which term of J involves the column at all?",
            f"{TOP} / (c (1 + {L2}))",
            f"S(rho / c, {L1}) / (1 + {L2})",
            f"S(rho, c {L1}) / (c + {L2})",
            f"S(rho, {L1} / c) / (c + {L2})",
            f"{TOP} / (1 + c {L2})",
        ),
        Mistake(
            "scale-power",
            "c is in the right place with the wrong power. It is a mean square already.",
            *(f"{TOP} / ({c} + {L2})" for c in ("c^2", "sqrt(c)", "1 / c")),
            credit=0.25,
        ),
        Mistake(
            "rho-scaled",
            "ρ is defined as before, with the column already inside it. Does it need c?",
            f"S(c rho, {L1}) / (c + {L2})",
            f"S(rho / c, {L1}) / (c + {L2})",
        ),
        Mistake(
            "scale-added",
            "At c = 1 this should be your formula from 3.6. Is it?",
            f"{TOP} / (1 + c + {L2})",
        ),
        *wrong_updates("c"),
    ],
    variations=[
        "sign(ρ) max(|ρ| − λα, 0) / (c + λ − λα)",
        f"S(rho / c, {L1} / c) / (1 + {L2} / c)",
    ],
    explanation=r"The data term is now $\|r\|^2/2n - \rho w + c\,w^2/2$, and nothing else changes: "
    r"$w = S(\rho, \lambda\alpha)/(c + \lambda(1-\alpha))$.",
)

TIGHT = 1e-12
"""With this `tol`, a rule on the step, the objective or the gap ends well inside ACCURACY."""
ACCURACY = 5e-4
SWEEPS = 400


def solved(
    aspect: str, X: np.ndarray, y: np.ndarray, lam: float, alpha: float, **details: Any
) -> Case:
    expect = Close(exact_weights(X, y, lam, alpha), 0, ACCURACY, exact_zeros=aspect == ZEROS)
    sweeps = details.pop("max_iter", SWEEPS)
    return Case(aspect, call(X, y, lam, alpha, tol=TIGHT, max_iter=sweeps), expect, **details)


def allied_columns(rng: np.random.Generator, p: int, correlation: float) -> np.ndarray:
    """Standardised columns whose correlations are all positive."""
    X, _ = random_problem(rng, p=p, correlation=correlation)
    return X * np.sign(X[:, 0] @ X)


def short_of(w: np.ndarray, minimiser: np.ndarray) -> bool:
    return bool(np.abs(w - minimiser).max() > 1e-6)


STANDARD, SCALED_COLUMNS, ZEROS = "standardised columns", "any scale and mean", "exact zeros"
CORRELATED, INPUTS, STOPPING = "correlated columns", "integers and other shapes", "stopping"


def descent_cases(rng: np.random.Generator) -> Iterator[Case]:
    # The dropped feature takes each place in turn, as a stopping rule may watch one place only.
    for aspect, alpha, order in (
        (STANDARD, 0.3, [0, 2, 1]),
        (STANDARD, 0.8, [1, 2, 0]),
        (ZEROS, 1.0, [0, 1, 2]),
        (ZEROS, 0.6, [2, 0, 1]),
    ):
        X, y, lam = sparse_problem(rng, alpha, (0.15, 0.4))
        yield solved(aspect, X[:, order], y, lam, alpha, note="standardised columns")
    X, y = random_problem(rng, p=2)
    yield solved(ZEROS, X, y, round(1.5 * lambda_max(X, y, 0.7), 1), 0.7, note="a large lam")
    yield solved(STANDARD, X, y, round(rng.uniform(1.2, 1.8), 1), 0.0)
    yield Case(STANDARD, call(X, y, 0.8, 0.2), Close(exact_weights(X, y, 0.8, 0.2), 0, 5e-3))

    X, y, lam = sparse_problem(rng, 0.7, scales=[2.0, 0.7, 1.3])
    yield solved(SCALED_COLUMNS, X[:, [0, 2, 1]], y, lam, 0.7, note="columns of different scales")
    X, y = random_problem(rng, scales=[0.6, 2.0, 1.0], means=[0.4, -1.0, 0.5])
    yield solved(SCALED_COLUMNS, X, y + 1, 0.3, 0.4, note="columns and y whose means are not 0")
    # A c that is too small, if it also adds the own term back, shows only by overshooting.
    X, y = random_problem(rng, p=2, scales=[0.5, 1.0], means=[1.5, 0.0])
    yield solved(SCALED_COLUMNS, X, y + 2, 0.2, 0.7, note="a column with a large mean")

    # Updating all of these at once diverges, and every weight falls in the first sweep.
    X = allied_columns(rng, 3, 0.75)
    yield solved(CORRELATED, X, -X @ rng.uniform(0.5, 1, 3), 0.1, 0.4, note="correlated columns")
    # One column is orthogonal to y, so it is dropped at first and has to come back.
    X = allied_columns(rng, 2, 0.5)
    y = X @ [-0.5, 1] * rng.uniform(1.5, 2.5)
    for columns in (X, X[:, ::-1]):
        yield solved(CORRELATED, columns, y, 0.2, 0.7, note="correlated columns")

    yield solved(INPUTS, *integer_problem(rng), 1, 0.4, note="X and y hold integers")
    X, y = random_problem(rng, p=4)
    yield solved(INPUTS, X[:3], y[:3], 0.9, 0.1)
    yield solved(INPUTS, X[:, :1], y, 0.3, 0.6)

    # The minimiser lies along a narrow valley, where a sweep removes only 4% of the error.
    X = allied_columns(rng, 2, 0.98)
    y = X @ (rng.uniform(0.35, 0.45, 2) * [1, -1])
    slow = "nearly equal columns, which need hundreds of sweeps"
    yield solved(STOPPING, X, y, 0.001, 0.6, max_iter=1500, note=slow, blame="stops-early")
    yield Case(
        STOPPING,
        call(X, y, 0.001, 0.6, tol=TIGHT, max_iter=3),
        Holds(portable(short_of, minimiser=exact_weights(X, y, 0.001, 0.6)), shape=(2,)),
        blame="max-iter-ignored",
    )


DESCENT = Function(
    "enet_cd",
    "Coordinate descent",
    points=15,
    parameters=("X", "y", "lam", "alpha", "tol", "max_iter"),
    aspects={STANDARD: 3, ZEROS: 2, SCALED_COLUMNS: 5, CORRELATED: 2, INPUTS: 1, STOPPING: 2},
    cases=descent_cases,
    uses=("enet_objective", "soft_threshold", "enet_update"),
    mistakes=descent_answers.MISTAKES,
    variations=descent_answers.VARIATIONS,
    equivalent=dict.fromkeys(
        ["if np.max(np.abs(w)) < tol:", "if np.max(np.abs(w + before)) < tol:"],
        "It uses all its sweeps and returns the same minimiser. Stopping sooner is not marked.",
    ),
    explanation=r"For each $j$ in turn, add column $j$'s own contribution back into the residual, "
    r"form $\rho$, and apply the update from 5.2 with $c = \|x_j\|^2/n$. The stopping rule needs "
    "a *copy* of the weights from before the sweep. Keeping one residual up to date, in place of "
    "recomputing it, cuts a sweep from $O(np^2)$ to $O(np)$.",
)

PATH = Choice(
    "path_choice",
    "Reading the path",
    points=2,
    options="abcd",
    answer="c",
    mistakes=[
        Mistake(
            "blames-convergence",
            "Try a smaller tol in the cell that draws the path. Does the picture change?",
            "a",
        ),
        Mistake(
            "blames-ridge",
            "Move the slider to α = 1, where there is no ridge part. Is every path steady now?",
            "b",
        ),
        Mistake(
            "blames-local-minima",
            "J is a sum of convex functions. Can it have separate local minima?",
            "d",
        ),
    ],
    explanation=r"A weight shrinks steadily only while its $\rho$ is held fixed. Here $\rho$ "
    "depends on all the other weights: as a correlated feature is shrunk, what it used to explain "
    "returns to the residual, and another feature may take it up.",
)

EXERCISES = [UPDATE, SCALED, DESCENT, PATH]
