"""The picture of the decision boundary."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Figure, Holds, Labelled, Mistake, call, edited, portable
from solutions.validation import Array

from ..common.classification import two_classes

CONTOUR = 'plt.contour(across, up, values, levels=[0], colors="black")'
BOUNDARY = f"""
def f(X, y, across, up, values):
    {CONTOUR}
    for label in (-1, 1):
        plt.scatter(X[y == label, 0], X[y == label, 1])
    plt.xlabel("first feature")
    plt.ylabel("second feature")
"""


def has_a_contour(figure: dict[str, Any]) -> Any:
    return any(axes["contours"] for axes in figure["axes"])


def traces(figure: dict[str, Any], *, points: Array, within: float, clearly: bool) -> Any:
    """Whether a contour comes that near to each of the points.

    To do so `clearly`, it has at most two others of its kind, such as margins, or is drawn again
    on top of them. Lines have one level and shaded bands two, so neither hides the other.
    """
    for axes in figure["axes"]:
        for kind in (1, 2):
            drawn = [c for c in axes["contours"] if len(c["levels"]) == kind and len(c["points"])]
            near = [
                tuple(each["levels"])
                for each in drawn
                if (np.abs(points[:, None] - each["points"]).max(axis=2) <= within).any(1).all()
            ]
            stands_out = len(drawn) - len(near) <= 2 or len(set(near)) < len(near)
            if near and (stands_out or not clearly):
                return True
    return False


def shows(figure: dict[str, Any], *, rows: Array, unless: Array | None = None) -> Any:
    """Whether all the rows are drawn. With `unless`, it fails only where those points are drawn."""
    drawn = np.vstack([np.empty((0, 2)), *(c for axes in figure["axes"] for c in axes["curves"])])
    shown, other = (
        (np.abs(points[:, None] - drawn).max(axis=2) <= 1e-6).any(axis=1).all()
        for points in (rows, rows if unless is None else unless)
    )
    return shown or (unless is not None and not other)


def is_one_picture(figure: dict[str, Any]) -> Any:
    """A part that is missing altogether has lost its marks already."""
    parts = np.array([[bool(axes["curves"]), bool(axes["contours"])] for axes in figure["axes"]])
    return parts.size and (parts.all(axis=1).any() or not parts.any(axis=0).all())


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    X, y = two_classes(rng, 5, 4, 2)
    spacing = 0.125
    across, up = np.arange(-3, 3.01, spacing), np.arange(-2, 2.01, spacing)
    centre, radius = rng.uniform([0.6, -0.5], [1.2, -0.2]), rng.uniform(1.1, 1.4)
    squared = (across - centre[0]) ** 2 + (up[:, None] - centre[1]) ** 2
    drawing = call(X, y, across, up, 1.6 * np.exp(-np.log(2) * squared / radius**2) - 0.8)
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    circle = centre + radius * np.c_[np.cos(angles), np.sin(angles)]

    def case(aspect: str, blame: str, test: Any, **fixed: Any) -> Case:
        return Case(aspect, drawing, Holds(portable(test, **fixed)), blame)

    yield case("the boundary", "contour-missing", has_a_contour)
    for blame, clearly in (("boundary-misplaced", False), ("many-contours", True)):
        # A cell's width also admits the staircase from a contour of the signs.
        yield case("the boundary", blame, traces, points=circle, within=spacing, clearly=clearly)
    yield case("the rows", "columns-swapped", shows, rows=X, unless=X[:, ::-1])
    yield case("the rows", "one-class-only", shows, rows=X, unless=X[y == 1])
    yield case("the rows", "rows-missing", shows, rows=X)
    yield case("the layout", "separate-axes", is_one_picture)
    yield Case("the layout", drawing, Labelled())


PLOT_BOUNDARY = Figure(
    "plot_boundary",
    "The decision boundary",
    points=4,
    parameters=["X", "y", "across", "up", "values"],
    aspects={"the boundary": 2, "the rows": 1, "the layout": 1},
    cases=_cases,
    mistakes=[
        Mistake(
            "contour-missing",
            "There is no contour. Draw the boundary with `plt.contour`, from the grid and its "
            "scores.",
            edited(BOUNDARY, CONTOUR, ""),
        ),
        Mistake(
            "boundary-misplaced",
            "No contour follows the boundary. At which score does the prediction change, "
            "and does `contour` get the grid's coordinates, across before up?",
            edited(BOUNDARY, "levels=[0]", "levels=[0.5]"),
        ),
        Mistake(
            "many-contours",
            "The boundary is just one level among many, and no line picks it out. Give "
            "`plt.contour` a list of `levels` with the one score at which the prediction changes.",
            edited(BOUNDARY, "levels=[0], ", ""),
        ),
        Mistake(
            "columns-swapped",
            "The rows are drawn with their features swapped. Column 0 goes across, and column 1 "
            "up.",
            edited(BOUNDARY, "label, 0], X[y == label, 1]", "label, 1], X[y == label, 0]"),
        ),
        Mistake(
            "one-class-only",
            "The rows labelled 1 are there, but not the others. The other label is −1, not 0.",
            edited(BOUNDARY, "(-1, 1)", "(0, 1)"),
        ),
        Mistake(
            "rows-missing",
            "Not every row of X is drawn where it lies. Show both classes, with column 0 across "
            "and column 1 up.",
            edited(BOUNDARY, "X[y == label, 0], X[y == label, 1]", "X[0], X[1]"),
        ),
        Mistake(
            "grid-transposed",
            "Check the arguments of `contour`: the horizontal coordinates, the vertical ones, and "
            "values with a row for each height. They need no transposing.",
            edited(BOUNDARY, "values, levels", "values.T, levels"),
        ),
        Mistake(
            "separate-axes",
            "The boundary and the rows are in separate pictures. Draw both in one set of axes, "
            "before any `plt.show()`.",
            edited(BOUNDARY, CONTOUR, f"{CONTOUR}; plt.show()"),
        ),
        Mistake(
            "missing-labels",
            "Label both axes, before any `plt.show()`, so that a reader knows which feature is "
            "which.",
            edited(BOUNDARY, 'plt.ylabel("second feature")', ""),
        ),
    ],
    variations=[
        edited(BOUNDARY, CONTOUR, "plt.contourf(*np.meshgrid(across, up), values, [-9, 0, 9])"),
        edited(BOUNDARY, CONTOUR, "plt.contour(across, up, np.sign(values))"),
        edited(BOUNDARY, CONTOUR, f"plt.contour(across, up, values, alpha=0.2); {CONTOUR}"),
        edited(BOUNDARY, CONTOUR, f"plt.colorbar(plt.contourf(across, up, values)); {CONTOUR}"),
        edited(BOUNDARY, "[0], colors", '[-0.5, 0, 0.5], linestyles=[":", "-", ":"], colors'),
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
