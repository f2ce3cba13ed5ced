"""Using a fit: scores at new points."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Function, Mistake, call, edited
from solutions import rbfdot

SCORES = """
def f(X, path, X_new, sigma):
    return path[0] + rbf_kernel(X_new, X, sigma) @ path[1:]
"""


def _score_cases(rng: np.random.Generator) -> Iterator[Case]:
    def arguments(rows: int, new: int, columns: int) -> list[Any]:
        X, X_new = (rng.normal(0, 0.9, (size, 2)).round(1) for size in (rows, new))
        shape = (rows + 1, columns)
        path = rng.choice([-1, 1], shape) * rng.uniform(0.6, 2.4, shape).round(1)
        return [X, path, X_new, float(rng.choice([0.2, 0.3, 0.4, 0.6]))]

    for sizes in ((5, 3, 2), (4, 4, 4), (4, 1, 3)):
        yield Case("several λ", call(*arguments(*sizes)))
    yield Case("one λ", call(*arguments(3, 5, 1)))
    *arrays, sigma = arguments(5, 4, 2)
    whole = (np.rint(array).astype(int) for array in arrays)
    yield Case("integer arrays", call(*whole, sigma), note="integers")


KERNEL_SCORES = Function(
    "kernel_scores",
    "New points",
    points=5,
    parameters=["X", "path", "X_new", "sigma"],
    aspects={"several λ": 3, "one λ": 1, "integer arrays": 1},
    cases=_score_cases,
    reference=lambda X, path, X_new, sigma: path[0] + rbfdot(sigma)(X_new, X) @ path[1:],
    uses=["rbf_kernel"],
    mistakes=[
        Mistake(
            "intercept-ignored",
            "Each column is off by a constant. What is in row 0 of the path?",
            edited(SCORES, "path[0] + ", ""),
            credit=0.3,
        ),
        Mistake(
            "intercept-misplaced",
            "Each λ has its own intercept, in row 0 of its column of the path.",
            edited(SCORES, "path[0]", "path[-1]", "path[1:]", "path[:-1]"),
            edited(SCORES, "path[0]", "path[0, 0]"),
            edited(SCORES, "path[0]", "path[1]"),
            edited(SCORES, "path[1:]", "path[:-1]"),
            edited(SCORES, "path[0]", "path[0][:, None]"),
            edited(SCORES, "path[0] + ", "", "path[1:]", "path"),
        ),
        Mistake(
            "intercept-inside",
            "The intercept is added once to each score, after the sum over the training rows.",
            edited(SCORES, "path[0] + ", "", "path[1:]", "(path[0] + path[1:])"),
            edited(SCORES, "path[0]", "len(X) * path[0]"),
            edited(SCORES, "path[0]", "-path[0]"),
        ),
        Mistake(
            "sum-averaged",
            "The bumps are added up, not averaged. Nothing in f(x) is divided by N.",
            edited(SCORES, "path[1:]", "path[1:] / len(X)"),
        ),
        Mistake(
            "labels-returned",
            "Those are the predicted labels. Return the scores, before taking signs.",
            edited(SCORES, "path[0]", "np.sign(path[0]", "path[1:]", "path[1:])"),
            edited(SCORES, "path[0]", "(path[0]", "path[1:]", "path[1:] > 0)"),
            credit=0.5,
        ),
        Mistake(
            "kernel-transposed",
            "The kernel matrix needs a row for each new point and a column for each training "
            "row. Which comes first?",
            edited(SCORES, "(X_new, X,", "(X, X_new,"),
        ),
        Mistake(
            "wrong-points",
            "The kernel must compare the new points with the training rows, not one set with "
            "itself.",
            edited(SCORES, "(X_new, X,", "(X, X,"),
            edited(SCORES, "(X_new, X,", "(X_new, X_new,"),
        ),
        Mistake(
            "wrong-kernel",
            "Prediction must use the kernel of the fit: the RBF kernel, with the σ that is passed.",
            edited(SCORES, "X, sigma) @", "X, 1) @"),
            edited(SCORES, "X, sigma) @", "X, 1 / (2 * sigma**2)) @"),
            edited(SCORES, "X, sigma) @", "X, sigma**2) @"),
            edited(SCORES, "rbf_kernel(X_new, X, sigma)", "X_new @ X.T"),
        ),
        Mistake(
            "one-lambda-only",
            "That covers one λ. Every column of the path needs its column of scores.",
            *(
                edited(SCORES, "path[0]", f"path[0, {k}]", "path[1:]", f"path[1:, {k}]")
                for k in (0, -1)
            ),
        ),
        Mistake(
            "transposed",
            "The values are there, but as rows. Each new point has a row, and each λ a column.",
            edited(SCORES, "path[0]", "(path[0]", "path[1:]", "path[1:]).T"),
            credit=0.6,
        ),
    ],
    variations=[
        "def f(X, path, X_new, sigma):\n"
        "    return np.c_[np.ones(len(X_new)), rbf_kernel(X, X_new, sigma).T] @ path",
        """
        def f(X, path, X_new, sigma):
            def value(x, theta):
                return theta[0] + theta[1:] @ np.exp(-sigma * ((X - x) ** 2).sum(axis=1))
            return [[value(x, theta) for theta in path.T] for x in X_new]
        """,
    ],
    explanation="`rbf_kernel(X_new, X, sigma)` has a row for each new point. Multiply it by "
    "`path[1:]`, and add `path[0]`, which broadcasts down the rows.",
)
