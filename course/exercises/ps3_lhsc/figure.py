"""Part 1's figure: the three losses side by side."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Curves, Figure, Holds, Labelled, Mistake, call, edited, portable
from solutions import lhs_loss

from .hinge import hinge_loss

PLOT = """
def plot_losses(u):
    plt.plot(u, lhs_loss(u), label="V")
    plt.plot(u, np.maximum(1 - u, 0), label="hinge")
    plt.plot(u, np.log(1 + np.exp(-u)), label="logistic")
    plt.xlabel("margin")
    plt.ylabel("loss")
    plt.legend()
"""


def uses_the_margins(figure: dict[str, Any], *, u: np.ndarray) -> bool:
    across = [np.sort(curve[:, 0]) for axes in figure["axes"] for curve in axes["curves"]]
    return any(x.shape == u.shape and np.allclose(x, u) for x in across)


def has_one_panel(figure: dict[str, Any]) -> bool:
    """Further panels, such as a close-up, do no harm if one of them has all three curves."""
    counts = [len(axes["curves"]) for axes in figure["axes"] if axes["curves"]]
    return len(counts) == 1 or max(counts, default=0) >= 3


def is_named_truly(figure: dict[str, Any], *, u: np.ndarray) -> bool:
    """The three losses differ in sign at the largest margin. A name is false only if plainly so."""
    others = {-1: ("logistic", "hinge"), 0: ("logistic", "leaky"), 1: ("hinge", "leaky")}
    for axes in figure["axes"]:
        ends = [
            (int(np.sign(np.nan_to_num(curve[curve[:, 0].argmax(), 1]))), name.lower())
            for curve, name in zip(axes["curves"], axes["names"], strict=True)
            if len(curve) == len(u)
        ]
        # With a curve wrong or added, its sign no longer tells which loss it is.
        if sorted(sign for sign, _ in ends) == [-1, 0, 1] and any(
            name.startswith(others[sign]) for sign, name in ends
        ):
            return False
    return True


def _plot_cases(rng: np.random.Generator) -> Iterator[Case]:
    u = np.linspace(rng.uniform(-3, -2), rng.uniform(4, 6), 41)
    drawn = call(u)
    yield Case("V", drawn, Holds(portable(uses_the_margins, u=u)), "own-grid")
    yield Case("V", drawn, Curves([(u, lhs_loss(u))]), "leaky-wrong")
    yield Case("the hinge loss", drawn, Curves([(u, hinge_loss(u))]), "hinge-wrong")
    yield Case("the logistic loss", drawn, Curves([(u, np.logaddexp(0, -u))]), "logistic-wrong")
    yield Case("the layout", drawn, Holds(portable(has_one_panel)), "separate-axes")
    yield Case("the layout", drawn, Labelled())
    yield Case("the layout", drawn, Labelled(legend=3))
    yield Case("the layout", drawn, Holds(portable(is_named_truly, u=u)), "names-swapped")


FIGURE = Figure(
    "plot_losses",
    "Three losses in one picture",
    points=4,
    parameters=["u"],
    aspects=dict.fromkeys(["V", "the hinge loss", "the logistic loss", "the layout"], 1),
    cases=_plot_cases,
    uses=["lhs_loss"],
    mistakes=[
        Mistake(
            "own-grid",
            "The curves are not drawn at the margins that were passed in. Use u as it comes.",
            edited(PLOT, "(u):", "(u):\n    u = np.linspace(-3, 5, 200)"),
        ),
        Mistake(
            "against-position",
            "The horizontal axis counts 0, 1, 2, … and does not show the margin. What does "
            "plt.plot do when it is given one array?",
            PLOT.replace("plot(u, ", "plot("),
        ),
        Mistake(
            "hinge-wrong",
            "The hinge curve is missing or off. It should follow V down to u = 1, then stay at 0.",
            edited(PLOT, "np.maximum(1 - u, 0)", "1 - u"),
            edited(PLOT, "np.maximum", "np.minimum"),
            edited(PLOT, "1 - u", "-u"),
        ),
        Mistake(
            "logistic-wrong",
            "The logistic curve is missing or off. It should fall towards 0 as the margin grows: "
            "check the brackets, the sign in the exponent, and that you took the logarithm.",
            edited(PLOT, "exp(-u)", "exp(u)"),
            edited(PLOT, "np.log(1", "1 / (1"),
        ),
        Mistake(
            "log-base",
            "The logistic curve is off by a constant factor. Use the natural logarithm.",
            edited(PLOT, "np.log(", "np.log2("),
            edited(PLOT, "np.log(", "np.log10("),
        ),
        Mistake(
            "leaky-wrong",
            "The curve of V is missing or off. Draw lhs_loss(u) against u.",
            edited(PLOT, "lhs_loss(u)", "-lhs_loss(u)"),
        ),
        Mistake(
            "axes-swapped",
            "The margin belongs on the horizontal axis. Which argument of plt.plot is that?",
            re.sub(r"plot\(u, (.*), label", r"plot(\1, u, label", PLOT),
        ),
        Mistake(
            "not-elementwise",
            "Each curve needs one value for each margin. `max`, `np.max` and `if` do not work "
            "entry by entry, but `np.maximum` does.",
            edited(PLOT, "np.maximum", "np.max"),
        ),
        Mistake(
            "separate-axes",
            "The curves are in separate panels or figures. Draw all three in one set of axes.",
            PLOT.replace("plt.plot(", "plt.figure()\n    plt.plot("),
        ),
        Mistake(
            "missing-labels",
            "An axis has no label. Label both axes, and add the legend, before any plt.show().",
            edited(PLOT, 'plt.ylabel("loss")', ""),
        ),
        Mistake(
            "names-swapped",
            "The curves are right, but the legend gives one the name of another. Which loss goes "
            "below 0, and which has a corner?",
            edited(PLOT, '"hinge"', '"logistic loss"', '"logistic")', '"hinge loss")'),
            edited(PLOT, "plt.legend()", 'plt.legend(["hinge", "leaky", "logistic"])'),
        ),
        Mistake(
            "missing-legend",
            "The legend is missing, or does not name all three curves. Give each curve a label, "
            "and call plt.legend() after the last one is drawn.",
            edited(PLOT, "plt.legend()", ""),
            edited(PLOT, ', label="hinge"', ""),
        ),
    ],
    variations=[
        edited(PLOT, "plt.legend()", "plt.axhline(0)\n    plt.legend()\n    plt.show()"),
        """
        def plot_losses(u):
            figure, axes = plt.subplots()
            for values in (np.logaddexp(0, -u), np.clip(1 - u, 0, None), lhs_loss(u)):
                axes.scatter(u, values)
            axes.set(xlabel="u", ylabel="loss", ylim=(-2, 4))
            axes.legend(["logistic", "hinge", "leaky hockey stick"])
            return figure
        """,
    ],
    explanation="$V$ and the hinge loss coincide up to $u = 1$. There the hinge has a corner and "
    "stays at 0, while $V$ bends smoothly and goes on down. The logistic loss levels off above 0.",
)
