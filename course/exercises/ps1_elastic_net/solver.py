"""Part 5: the update in code, for a column of any scale, and coordinate descent."""

from collections.abc import Iterator

import numpy as np

from grader.exercises import Case, Choice, Formula, Function, Mistake, call
from solutions import enet_update

from . import descent_answers, descent_mistakes
from .derivation import VARIABLES, kinks
from .descent_cases import ASPECTS, descent_cases
from .expressions import code_of, recast
from .updates import BOTTOM, L1, L2, TOP, rarer_updates, wrong_updates

UPDATE_PARAMETERS = ("rho", "lam", "alpha")


def update_cases(rng: np.random.Generator) -> Iterator[Case]:
    def drawn(aspect: str, lam: float, alpha: float, places: slice) -> Iterator[Case]:
        above, below = lam * alpha + rng.uniform(0.5, 2, 2)
        inside = lam * alpha * rng.uniform(0.5, 0.9)
        for rho in [above, -below, inside, -inside, 1.1 * lam * alpha][places]:
            yield Case(aspect, call(round(float(rho), 2), lam, alpha))

    def strength() -> float:
        return round(rng.uniform(1.2, 1.9), 1)

    for lam, alpha in ((strength(), 0.25), (strength() / 2, 0.8), (2 * strength(), 0.4)):
        yield from drawn("mixed penalties", lam, alpha, slice(None))
    for rho in (1.5, -1.5, 0, -3):
        yield Case("mixed penalties", call(rho, 2, 0.75))
    # Unrelated slips agree at the two ends, so many cases there would pass one off as another.
    yield from drawn("the lasso", strength(), 1, slice(1, 3))
    yield from drawn("a threshold of zero", strength(), 0, slice(1, 2))
    yield from drawn("a threshold of zero", 0, 0.3, slice(0, 1))


UPDATE = Function(
    "enet_update",
    "The update in code",
    points=5,
    parameters=UPDATE_PARAMETERS,
    aspects={"mixed penalties": 3, "the lasso": 1, "a threshold of zero": 1},
    cases=update_cases,
    reference=enet_update,
    uses=("soft_threshold",),
    mistakes=recast(
        [
            *wrong_updates(),
            *rarer_updates(),
            Mistake(
                "wrong-condition",
                "Your values are right, but not the ranges of ρ in which you use them. Compare "
                "each test with your conditions from 3.3 to 3.5.",
                *(
                    f"(rho - {L1} if rho > {high} else rho + {L1} if rho < {low} else 0) / {BOTTOM}"
                    for low, high in (
                        ("-lam", "lam"),
                        ("-alpha", "alpha"),
                        (L1, L1),
                        ("0", L1),
                        ("np.inf", L1),
                    )
                ),
            ),
            Mistake(
                "one-case-undivided",
                "Only one sign of ρ is divided. What does the ridge part do to the other?",
                *(f"{TOP} / ({BOTTOM} if rho {side} 0 else 1)" for side in "<>"),
            ),
            Mistake(
                "small-values-kept",
                "A small ρ should give a weight of exactly zero. What does that case return?",
                *(f"{TOP} / {BOTTOM} or {kept}" for kept in ("rho", f"rho / {BOTTOM}")),
            ),
            Mistake(
                "min-for-max",
                "A small ρ survives and a large one vanishes. Should it not be the other way?",
                f"np.sign(rho) * min(abs(rho) - {L1}, 0) / {BOTTOM}",
            ),
            Mistake(
                "divides-by-alpha",
                "α may be 0, which is ridge. Can you write the test without dividing by it?",
                f"0 if abs(rho) / alpha <= lam else {TOP} / {BOTTOM}",
            ),
            Mistake(
                "rounded",
                "The result is rounded. Return it with all its digits.",
                *(f"round({TOP} / {BOTTOM}, {digits})" for digits in (2, 3, 4)),
            ),
            Mistake(
                "maths-notation",
                "Look at how that line is spelt. Unlike a formula in quotes, Python needs a * in "
                "every product.",
                f"{TOP} / (1 + lam(1 - alpha))",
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
            f"{TOP} / (1 + {L2} / c)",
            f"{TOP} / (c + {L2} / c)",
            f"S(rho, c {L1}) / {BOTTOM}",
            f"S(rho, {L1} / c) / {BOTTOM}",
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
            f"S(c rho, {L1}) / {BOTTOM}",
            f"S(rho / sqrt(c), {L1}) / {BOTTOM}",
        ),
        Mistake(
            "update-rescaled",
            "Rescaling the finished update will not do. Go back to 3.1: which term held c = 1?",
            f"c {TOP} / {BOTTOM}",
            f"{TOP} / (sqrt(c) {BOTTOM})",
        ),
        Mistake(
            "scale-factor",
            "c is in the right place, but off by a factor of 2. Differentiate c w²/2 again.",
            *(f"{TOP} / ({c} + {L2})" for c in ("2 c", "c / 2")),
        ),
        Mistake(
            "scale-added",
            "At c = 1 this should be your formula from 3.6. Is it?",
            f"{TOP} / (1 + c + {L2})",
        ),
        *wrong_updates("c"),
        *rarer_updates("c"),
    ],
    variations=[
        "sign(ρ) max(|ρ| − λα, 0) / (c + λ − λα)",
        f"S(rho / c, {L1} / c) / (1 + {L2} / c)",
    ],
    explanation=r"The data term is now $\|r\|^2/2n - \rho w + c\,w^2/2$, and nothing else changes: "
    r"$w = S(\rho, \lambda\alpha)/(c + \lambda(1-\alpha))$.",
)

DESCENT = Function(
    "enet_cd",
    "Coordinate descent",
    points=15,
    parameters=("X", "y", "lam", "alpha", "tol", "max_iter"),
    aspects=ASPECTS,
    cases=descent_cases,
    uses=("enet_objective", "soft_threshold", "enet_update"),
    mistakes=descent_mistakes.MISTAKES,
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
