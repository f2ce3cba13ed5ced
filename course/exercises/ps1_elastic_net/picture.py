"""The figure of part 2: one soft-threshold curve for each γ."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Curves, Figure, Holds, Labelled, Mistake, call, edited, portable
from solutions import soft_threshold

PICTURE = """
def plot_threshold(z, gammas):
    for gamma in gammas:
        plt.plot(z, soft_threshold(z, gamma), label=f"gamma = {gamma}")
    plt.xlabel("z")
    plt.ylabel("S(z, gamma)")
    plt.legend()
"""


def wrong(*edits: str) -> str:
    return edited(PICTURE, *edits)


def has_curves_over(figure: dict[str, Any], z: np.ndarray, count: int) -> bool:
    """Whether at least `count` different curves have these horizontal coordinates."""
    heights = {
        tuple(curve[:, 1])
        for axes in figure["axes"]
        for curve in axes["curves"]
        if len(curve) == len(z) and np.allclose(np.sort(curve[:, 0]), z)
    }
    return len(heights) >= count


def labels_in_place(figure: dict[str, Any]) -> bool:
    """Any wording will do, short of calling the vertical axis z."""
    return all(axes["ylabel"].strip("$ ") != "z" for axes in figure["axes"])


def labels_with_curves(figure: dict[str, Any]) -> bool:
    """False if the only panels with an axis label are empty."""
    labelled = [axes for axes in figure["axes"] if axes["xlabel"] or axes["ylabel"]]
    return not labelled or any(axes["curves"] for axes in labelled)


def names_each(figure: dict[str, Any], gammas: list[float]) -> bool:
    """Whether each γ, to one decimal place or better, has an entry that gives no other."""
    import re

    named = set()
    for axes in figure["axes"]:
        for text in axes["legend"] + axes["texts"]:
            numbers = np.array(re.findall(r"\d*\.?\d+", text), dtype=float)
            # Whole numbers beside a decimal are subscripts or counters.
            numbers = numbers[numbers % 1 > 0] if (numbers % 1).any() else numbers
            found = [gamma for gamma in gammas if (np.abs(numbers - gamma) < 0.051).any()]
            named.update(found if len(found) == 1 else [])
    return len(named) == len(gammas)


def names_fit(figure: dict[str, Any], gammas: list[float], tops: list[float]) -> bool:
    """False if a curve, known by its highest point, is named with another curve's γ only."""
    import re

    for axes in figure["axes"]:
        for curve, name in zip(axes["curves"], axes["names"], strict=True):
            numbers = np.array(re.findall(r"\d*\.\d+", name), dtype=float)
            said = np.array([(np.abs(numbers - gamma) < 0.051).any() for gamma in gammas])
            drawn = np.isclose(curve[:, 1].max(initial=0), tops)
            if said.any() and drawn.any() and not (said & drawn).any():
                return False
    return True


def picture_cases(rng: np.random.Generator) -> Iterator[Case]:
    z = np.linspace(-rng.uniform(2.5, 3.5), rng.uniform(2.5, 3.5), 25)
    # Clear of the demonstration's thresholds and of whole numbers, which a slip may use instead.
    gammas = [round(low + rng.uniform(0, 0.25), 2) for low in (0.15, 0.65, 1.65)]
    drawing = call(z, gammas)
    curves = Curves([(z, soft_threshold(z, gamma)) for gamma in gammas])
    tops = [float(soft_threshold(z[-1], gamma)) for gamma in gammas]
    # From the coarsest requirement to the finest, so that the first to fail names the fault.
    for aspect, blame, expect in (
        ("the curves", "own-points", Holds(portable(has_curves_over, z=z, count=1))),
        ("the curves", "curves-missing", Holds(portable(has_curves_over, z=z, count=3))),
        ("the curves", "wrong-heights", curves),
        ("the labels", "shown-too-soon", Holds(portable(labels_with_curves))),
        ("the labels", "missing-labels", Labelled()),
        ("the labels", "labels-swapped", Holds(portable(labels_in_place))),
        ("the labels", "missing-legend", Labelled(legend=len(gammas))),
        ("the labels", "legend-without-gamma", Holds(portable(names_each, gammas=gammas))),
        ("the labels", "legend-mixed-up", Holds(portable(names_fit, gammas=gammas, tops=tops))),
    ):
        yield Case(aspect, drawing, expect, blame=blame)


MISTAKES = [
    Mistake(
        "axes-swapped",
        "The axes are swapped. Which quantity should run along the bottom?",
        wrong("z, soft_threshold(z, gamma)", "soft_threshold(z, gamma), z"),
    ),
    Mistake(
        "plotted-against-index",
        "The horizontal axis counts 0, 1, 2, … What did you give plot for that axis?",
        wrong("plot(z, ", "plot("),
    ),
    Mistake(
        "own-points",
        "The curves are not drawn at the points of z. Do you replace z, or make a grid of your "
        "own?",
        wrong("    for", "    z = np.linspace(-3, 3, 100)\n    for"),
        wrong("        plt.plot", "        z = soft_threshold(z, gamma)\n        plt.plot"),
    ),
    Mistake(
        "curves-missing",
        "Not every threshold has a curve. Is the plotting inside a loop over all of gammas?",
        *(wrong("in gammas", f"in gammas[{part}]") for part in (":1", "-1:", "1:", ":-1")),
    ),
    Mistake(
        "one-gamma-throughout",
        "The curves lie on top of each other. Does each use its own gamma?",
        *(wrong("(z, gamma), ", f"(z, {gamma}), ") for gamma in ("1", "gammas[0]", "gammas[-1]")),
    ),
    Mistake(
        "own-thresholds",
        "Those are soft-thresholds, but not at the values in gammas. What does your loop run over?",
        wrong("in gammas", "in [0, 0.5, 1.5]"),
        wrong("in gammas", "in range(3)"),
        wrong("(z, gamma), ", "(z, gammas.index(gamma)), "),
    ),
    Mistake(
        "thresholds-accumulate",
        "Only the first curve is right. Does each start from z, or from the curve before it?",
        wrong("(z, gamma), ", "(z, sum(gammas[: gammas.index(gamma) + 1])), "),
    ),
    Mistake(
        "arguments-swapped",
        "Check the order of the arguments that you give soft_threshold.",
        wrong("(z, gamma), ", "(gamma, z), "),
    ),
    Mistake(
        "wrong-heights",
        "The horizontal axis is right, but the heights are not S(z, gamma). Can you call your "
        "soft_threshold for them?",
        wrong("soft_threshold(z, gamma)", "z * (abs(z) > gamma)"),
    ),
    Mistake(
        "shown-too-soon",
        "The labels have gone to an empty figure. After plt.show() or plt.figure(), pyplot starts "
        "a new one.",
        wrong("    plt.xlabel", "    plt.show()\n    plt.xlabel"),
    ),
    Mistake(
        "legend-mixed-up",
        "The legend gives a curve another curve's γ. Label each one as you draw it.",
        wrong("legend()", "legend(gammas[::-1])"),
    ),
    Mistake(
        "missing-labels",
        "An axis has no label. Call both xlabel and ylabel.",
        wrong(PICTURE[PICTURE.index("    plt.xlabel") :].rstrip(), ""),
        wrong('    plt.ylabel("S(z, gamma)")\n', ""),
    ),
    Mistake(
        "labels-swapped",
        "The labels are on the wrong axes. Which one does z run along?",
        wrong('xlabel("z")', 'ylabel("z")', 'ylabel("S', 'xlabel("S'),
    ),
    Mistake(
        "missing-legend",
        "The legend does not list every curve. Give each one a label, and call legend() once "
        "they are all in the same figure.",
        wrong("    plt.legend()", ""),
    ),
    Mistake(
        "legend-without-gamma",
        "The legend does not give each curve's own γ. Build each label from its gamma; a string "
        "fills in {gamma} only if it starts with f.",
        wrong('f"gamma', '"gamma'),
        wrong("{gamma}", "{gammas}"),
        wrong("legend()", 'legend(["0", "0.5", "1.5"])'),
    ),
]

FIGURE = Figure(
    "plot_threshold",
    "The soft-threshold as a picture",
    points=3,
    parameters=("z", "gammas"),
    aspects={"the curves": 2, "the labels": 1},
    cases=picture_cases,
    uses=("soft_threshold",),
    mistakes=MISTAKES,
    variations=[
        """
        def plot_threshold(z, gammas):
            figure, axes = plt.subplots()
            axes.axhline(0, color="grey")
            axes.plot(z, z, ":")
            for gamma in reversed(gammas):
                axes.scatter(z, z - np.clip(z, -gamma, gamma), label=str(gamma))
            axes.set(xlabel="input", ylabel="output")
            axes.legend(title="threshold")
            plt.show()
            return figure
        """,
        edited(PICTURE, "gamma = {gamma}", "$S_1(z, {gamma:.1f})$"),
        edited(PICTURE, "legend()", "legend(gammas)"),
    ],
    explanation=r"Each curve is flat on $[-\gamma, \gamma]$ and has slope 1 outside, with no jump.",
)
