"""Using a fit: scores at new points, and a picture of the boundary."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import (
    Case,
    Figure,
    Function,
    Holds,
    Labelled,
    Mistake,
    call,
    edited,
    portable,
)
from solutions import rbfdot
from solutions.validation import Array

from ..common.classification import two_classes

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
            edited(SCORES, "path[0]", "path[0][:, None]"),
            edited(SCORES, "path[0] + ", "", "path[1:]", "path"),
        ),
        Mistake(
            "labels-returned",
            "Those are the predicted labels. Return the scores, before taking signs.",
            edited(SCORES, "path[0]", "np.sign(path[0]", "path[1:]", "path[1:])"),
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

BOUNDARY = """
def f(X, y, across, up, values):
    plt.contour(across, up, values, levels=[0], colors="black")
    for label in (-1, 1):
        plt.scatter(X[y == label, 0], X[y == label, 1])
    plt.xlabel("first feature")
    plt.ylabel("second feature")
"""
CONTOUR = 'plt.contour(across, up, values, levels=[0], colors="black")'


def passes_through(figure: dict[str, Any], *, kind: str, points: Array, within: float) -> Any:
    """Whether the curves together, or any one contour, come that near to each of the points."""
    panels = figure["axes"]
    if kind == "contours":
        drawn = [each["points"] for axes in panels for each in axes["contours"]]
    else:
        drawn = [np.vstack(axes["curves"]) for axes in panels if axes["curves"]]
    return any(
        (np.abs(points[:, None] - each).max(axis=2) <= within).any(axis=1).all() for each in drawn
    )


def _boundary_cases(rng: np.random.Generator) -> Iterator[Case]:
    X, y = two_classes(rng, 5, 4, 2)
    spacing = 0.125
    across, up = np.arange(-3, 3.01, spacing), np.arange(-2, 2.01, spacing)
    centre, radius = rng.uniform([0.6, -0.5], [1.2, -0.2]), rng.uniform(1.1, 1.4)
    squared = (across - centre[0]) ** 2 + (up[:, None] - centre[1]) ** 2
    drawing = call(X, y, across, up, 1.6 * np.exp(-np.log(2) * squared / radius**2) - 0.8)
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    circle = centre + radius * np.c_[np.cos(angles), np.sin(angles)]
    # A cell's width also admits the staircase from a contour of the signs.
    boundary = portable(passes_through, kind="contours", points=circle, within=spacing)
    yield Case("the boundary", drawing, Holds(boundary), blame="boundary-misplaced")
    rows = portable(passes_through, kind="curves", points=X, within=1e-6)
    yield Case("the rows", drawing, Holds(rows), blame="rows-missing")
    yield Case("axis labels", drawing, Labelled())


PLOT_BOUNDARY = Figure(
    "plot_boundary",
    "The decision boundary",
    points=4,
    parameters=["X", "y", "across", "up", "values"],
    aspects={"the boundary": 2, "the rows": 1, "axis labels": 1},
    cases=_boundary_cases,
    mistakes=[
        Mistake(
            "boundary-misplaced",
            "No contour follows the boundary. At which score does the prediction change, "
            "and does `contour` get the grid's coordinates, across before up?",
            edited(BOUNDARY, "levels=[0]", "levels=[0.5]"),
            edited(BOUNDARY, "contour(across, up, ", "contour("),
        ),
        Mistake(
            "rows-missing",
            "Not every row of X is drawn where it lies. Show both classes, labelled −1 and 1, "
            "with column 0 across and column 1 up.",
            edited(BOUNDARY, "(-1, 1)", "(0, 1)"),
        ),
        Mistake(
            "grid-transposed",
            "`contour` takes the horizontal coordinates first, and values with a row for each "
            "height. Does anything need transposing?",
            edited(BOUNDARY, "values, levels", "values.T, levels"),
        ),
        Mistake(
            "missing-labels",
            "Label both axes, so that a reader knows which feature is which.",
            edited(BOUNDARY, 'plt.ylabel("second feature")', ""),
        ),
    ],
    variations=[
        edited(BOUNDARY, CONTOUR, "plt.contourf(*np.meshgrid(across, up), values, [-9, 0, 9])"),
        """
        def f(X, y, across, up, values):
            figure, axes = plt.subplots()
            axes.contour(across, up, values > 0, levels=[0.5])
            axes.scatter(*X.T, c=y)
            axes.set(xlabel="$x_1$", ylabel="$x_2$")
            plt.show()
        """,
    ],
    equivalent={
        "plt.scatter(*X[y != label].T, marker=marker, s=18, label=f'y = {label}')": "The two "
        "classes swap colours, and no legend is asked for."
    },
    explanation="The prediction changes where the score is 0, so the boundary is "
    "`plt.contour(across, up, values, levels=[0])`.",
)
