"""Part 3, in code: `optimality_residual`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Close, Function, Mistake, call, edited
from solutions import enet_gradient

from ..common.regression import exact_weights, integer_problem, random_problem, sparse_problem
from .certificate import AT_REST, HINTS, MOVING, SLIPS, distances


def residual(X: Any, y: Any, w: Any, lam: float, alpha: float) -> float:
    return float(np.linalg.norm(np.where(w, *distances(enet_gradient(X, y, w), w, lam, alpha))))


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    def with_zeros(alpha: float) -> Any:
        """Three zero weights: one that is content, and one pulled each way."""
        X, _ = random_problem(rng, 9, 5)
        w = np.array([rng.uniform(1.2, 2), -rng.uniform(0.3, 0.8), 0, 0, 0]).round(1)
        gradient = rng.uniform([0.3, -2, 1.5, -2.5, 0.05], [1, -1, 2.5, -1.5, 0.15])
        y = X @ (w - np.linalg.solve(X.T @ X / len(X), gradient))
        return call(X, y, w, round(rng.uniform(0.7, 0.9), 2), alpha)

    def without_zeros(lam: float, alpha: float, last: float = 2.0) -> Any:
        """The gradient has the sign of some weights and not of others."""
        X, _ = random_problem(rng)
        w = rng.uniform(0.3, 0.8, 3).round(2) * [1, -1, last]
        y = X @ (w - np.linalg.solve(X.T @ X / len(X), rng.uniform([-4, -3, 1], [-3, -2, 2])))
        return call(X, y, w, lam, alpha)

    # Each case brings in one more term, so the first to fail shows which is at fault.
    yield Case("no zero weights", without_zeros(0.0, 0.5), blame="gradient-length-wrong")
    for alpha in (0.0, 1.0, 0.7):
        yield Case("no zero weights", without_zeros(1.5, alpha), blame="first-formula-wrong")
    for alpha in (0.3, 1.0):
        yield Case("some zero weights", with_zeros(alpha), blame="zeros-wrong")
    yield Case(
        "tiny weights",
        without_zeros(1.5, 0.7, 1e-18),
        blame="small-counted-as-zero",
        note="one weight is tiny, but not 0",
    )
    X, y, lam = sparse_problem(rng, 0.6)
    yield Case(
        "some zero weights",
        call(X, y, exact_weights(X, y, lam, 0.6), lam, 0.6),
        Close(0, atol=1e-5),
        note="w is the minimiser",
    )
    whole = call(*integer_problem(rng, 13), np.array([4, -3, 0]), 2, 0.35)
    yield Case("integers", whole, note="integers")


PLAIN = f"""
def f(X, y, w, lam, alpha):
    g = X.T @ (X @ w - y) / len(y)
    r = np.where(w != 0, {MOVING}, {AT_REST})
    return np.linalg.norm(r)
"""
NORM = "np.linalg.norm(r)"

OPTIMALITY_RESIDUAL = Function(
    "optimality_residual",
    "The optimality residual",
    points=5,
    parameters=("X", "y", "w", "lam", "alpha"),
    aspects={
        "no zero weights": 3,
        "some zero weights": 5,
        "tiny weights": 1,
        "integers": 1,
    },
    cases=_cases,
    reference=residual,
    uses=("data_gradient", "penalty_prox"),
    mistakes=[
        *(
            Mistake(name, HINTS[name], *(edited(PLAIN, MOVING, a, AT_REST, b) for a, b in forms))
            for name, forms in SLIPS.items()
        ),
        Mistake(
            "wrong-norm",
            "The distances are right. The question asks for their Euclidean length.",
            *(
                edited(PLAIN, NORM, form)
                for form in ("np.abs(r).max()", "np.abs(r).sum()", "r @ r", "np.mean(r**2) ** 0.5")
            ),
            *(
                edited(PLAIN, NORM, form)
                for form in (
                    "np.abs(r).sum() ** 0.5",
                    "np.abs(r).mean()",
                    "abs(r.sum())",
                    f"{NORM} / len(y)",
                )
            ),
            credit=0.5,
        ),
        Mistake(
            "vector-returned",
            "Those are the distances, one for each weight. Combine them into one number.",
            *(edited(PLAIN, NORM, form) for form in ("r", "np.abs(r)")),
            credit=0.5,
        ),
        Mistake(
            "cases-mixed-up",
            "Which weights get which formula? A negative weight is not at the kink.",
            *(edited(PLAIN, "w != 0", form) for form in ("w == 0", "w > 0", "False")),
        ),
        Mistake(
            "numbers-only",
            "Read that error. Python's `if`, `max` and `and` take one number at a time: loop over "
            "the weights, or use numpy's entry-by-entry versions, on arrays of one length.",
            edited(PLAIN, "np.maximum(", "max("),
        ),
        Mistake(
            "both-formulas-used",
            "Each weight gets one of your two formulas, and only one. Have you added them?",
            edited(
                PLAIN,
                "r = np.where(w != 0, ",
                "r = np.add(np.abs(",
                f", {AT_REST}",
                f"), {AT_REST}",
            ),
            edited(PLAIN, NORM, f"np.linalg.norm(np.r_[{MOVING}, {AT_REST}])"),
        ),
        Mistake(
            "gradient-length-wrong",
            "At λ = 0 the residual is just the length of the gradient, and that is already wrong. "
            "Check your gradient, that every weight is counted, and how you combine them.",
            edited(PLAIN, NORM, "np.linalg.norm(r[1:])"),
        ),
        Mistake(
            "first-formula-wrong",
            "That is right with no penalty, but not with one, and no weight here is 0. So compare "
            "your code with your first formula of 3.1, term by term.",
            edited(PLAIN, "g + lam", "np.abs(g) + lam"),
        ),
        Mistake(
            "zeros-wrong",
            "That is right until a weight is 0. Compare your code with your second formula of "
            "3.1, and see that it is applied to each zero weight separately.",
            edited(PLAIN, "np.maximum(", "np.max("),
        ),
        Mistake(
            "small-counted-as-zero",
            "A small weight is not at the kink. The prox gives exact zeros, so test for those.",
            edited(PLAIN, "w != 0", "np.abs(w) > 1e-3"),
            edited(PLAIN, "w != 0", "~np.isclose(w, 0)"),
        ),
        Mistake(
            "mean-lost",
            "The gradient is an average over the rows. You can call your own data_gradient.",
            edited(PLAIN, " / len(y)", ""),
            edited(PLAIN, " / len(y)", " / len(w)"),
        ),
        Mistake(
            "step-length",
            "That is the length of a proximal step, which is another measure. Use your two "
            "formulas from the last question.",
            edited(PLAIN, NORM, "np.linalg.norm(w - penalty_prox(w - g, 1, lam, alpha))"),
        ),
        Mistake(
            "integers-truncated",
            "Fractions were cut off. An array made like an integer array holds integers too.",
            edited(PLAIN, NORM, "np.linalg.norm(r.astype(w.dtype))"),
        ),
    ],
    variations=[
        PLAIN,
        edited(PLAIN, AT_REST, "penalty_prox(g, 1, lam * alpha, 1)"),
        """
        def f(X, y, w, lam, alpha):
            total = 0
            for g, weight in zip(data_gradient(X, y, w), w):
                g += lam * (1 - alpha) * weight
                low = g + (lam * alpha if weight > 0 else -lam * alpha)
                high = g + (lam * alpha if weight >= 0 else -lam * alpha)
                total += max(low, -high, 0) ** 2
            return total**0.5
        """,
    ],
    equivalent={
        "off_zero = g + lam * (1 - alpha) * w + lam * alpha / np.sign(w)": "Where this is used, "
        "the sign is 1 or −1, which is its own reciprocal."
    },
    explanation="Compute both formulas of 3.1 for every weight, choose between them with "
    "`np.where(w != 0, ...)`, and take the norm.",
)

EXERCISES = [OPTIMALITY_RESIDUAL]
