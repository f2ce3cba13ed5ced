"""Part 2, the guarantees: what 1/k and 1/k² mean, and a figure of both."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import (
    Case,
    Choice,
    Curves,
    Figure,
    Holds,
    Labelled,
    Mistake,
    call,
    edited,
    portable,
)

PREDICT_RATES = Choice(
    "predict_rates",
    "What the bounds promise",
    points=0,
    options="abcd",
    answer="b",
    mistakes=[
        Mistake(
            "square-read-as-double",
            "If k grows 50 times, by what factor does 1/k² fall?",
            "a",
        ),
        Mistake("squared-not-rooted", "Which of 1/k and 1/k² falls faster as k grows?", "c"),
        Mistake(
            "rate-read-as-geometric",
            "That would need a bound that falls by a fixed factor at each step. Do these?",
            "d",
        ),
    ],
    explanation="To divide $1/k$ by 100, multiply $k$ by 100. To divide $1/k^2$ by 100, multiply "
    "$k$ by 10.",
)


# Legend entries that plainly name one method, and not the other.
SAYS_FISTA = r"^(?!.*\bista).*fista"
SAYS_ISTA = r"^(?!.*(f.?ista|fast|accel|momentum|nesterov)).*\bista"


def shares_one_plot(figure: Any) -> bool:
    counts = [len(axes["curves"]) for axes in figure["axes"]]
    return bool(max(counts, default=0) >= min(4, sum(counts)))


def labels_fit_axes(figure: Any) -> bool:
    """Any wording passes, unless each axis plainly has the other's label."""

    def meaning(label: str) -> int:
        text = label.lower().strip("$ ")
        steps = text == "k" or "step" in text or "iteration" in text
        return steps - any(word in text for word in ("excess", "objective", "error", "gap", "j("))

    return not any(meaning(axes["xlabel"]) < 0 < meaning(axes["ylabel"]) for axes in figure["axes"])


def names_differ(figure: Any) -> bool:
    """Two curves may both be called "bound", since their colours can say whose."""
    legends = (
        [name for name in axes["legend"] if "ista" in name.lower()] for axes in figure["axes"]
    )
    return all(len(set(names)) == len(names) for names in legends)


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    k = np.array([1, 2, 5, 12, 20])
    L, R = round(rng.uniform(2.5, 3.5), 1), round(rng.uniform(1.3, 1.8), 1)
    slow, fast = ((rng.uniform(0.3, 0.6, len(k)) / k**power).round(4) for power in (1, 2))
    drawing = call(k, slow, fast, L, R)
    measured = [(k, slow), (k, fast)]
    bounds = [(k, L * R**2 / (2 * k)), (k, 2 * L * R**2 / (k + 1) ** 2)]
    yield Case("the measured curves", drawing, Curves(measured, "xy", False), "measurements-wrong")
    for bound, blame in zip(bounds, ("ista-bound-wrong", "fista-bound-wrong"), strict=True):
        yield Case("the bounds", drawing, Curves([bound], "xy", False), blame)
    for curve, bound, other in zip(measured, bounds, (SAYS_FISTA, SAYS_ISTA), strict=True):
        named = Curves([curve], "xy", False, not_named=f"{other}|bound$")
        yield Case("the measured curves", drawing, named, "names-swapped")
        yield Case("the bounds", drawing, Curves([bound], "xy", False, other), "names-swapped")
    yield Case("logarithmic axes", drawing, Curves(measured[:1], "xy"), "linear-axis")
    yield Case("one labelled plot", drawing, Holds(portable(shares_one_plot)), "separate-plots")
    yield Case("one labelled plot", drawing, Labelled(), "axis-unlabelled")
    yield Case("one labelled plot", drawing, Labelled(legend=4), "legend-incomplete")
    yield Case("one labelled plot", drawing, Holds(portable(labels_fit_axes)), "labels-swapped")
    yield Case("one labelled plot", drawing, Holds(portable(names_differ)), "name-repeated")


PLOT = """
def f(k, ista_excess, fista_excess, L, R):
    ax = plt.figure().add_subplot()
    ax.plot(k, ista_excess, label="ISTA")
    ax.plot(k, fista_excess, label="FISTA")
    ax.plot(k, L * R**2 / (2 * k), k, 2 * L * R**2 / (k + 1) ** 2, label="bound")
    ax.set(xscale="log", yscale="log", xlabel="k", ylabel="excess")
    ax.legend()
"""

MISCOPIED = (
    "is missing or differs from its formula. Check the squares, the 2 and the brackets round "
    "the denominator, and draw it at the k that you were given."
)

PLOT_CONVERGENCE = Figure(
    "plot_convergence",
    "Both methods against their bounds",
    points=5,
    parameters=("k", "ista_excess", "fista_excess", "L", "R"),
    aspects={
        "the measured curves": 1,
        "the bounds": 2,
        "logarithmic axes": 1,
        "one labelled plot": 1,
    },
    cases=_cases,
    mistakes=[
        Mistake(
            "linear-axis",
            "A power of k is a straight line only when both axes are logarithmic. Are they?",
            edited(PLOT, 'xscale="log", ', ""),
        ),
        Mistake(
            "measurements-wrong",
            "A measured curve is missing or altered. Draw ista_excess and fista_excess as they "
            "are, upwards, with k across. On logarithmic axes, take no logarithms yourself.",
            edited(PLOT, "k, fista_excess, l", "k, ista_excess, l"),
        ),
        Mistake(
            "ista-bound-wrong",
            f"ISTA's bound {MISCOPIED}",
            edited(PLOT, "/ (2 * k)", "/ 2 * k"),
        ),
        Mistake(
            "fista-bound-wrong",
            f"FISTA's bound {MISCOPIED}",
            edited(PLOT, "(k + 1)", "k"),
        ),
        Mistake(
            "both-bounds-wrong",
            "Both bounds are missing or differ from their formulas. Look at what they share: L, "
            "the square of R, and the k that you were given.",
            edited(PLOT, "k, L * R**2", "k, L * R", "2 * L * R**2", "2 * L * R"),
            edited(PLOT, "ax.plot(k, L", "# ax.plot(k, L"),
        ),
        Mistake(
            "k-not-used",
            "The measured curves are drawn against their positions 0, 1, 2, … Pass k as well.",
            edited(PLOT, "k, ista_excess, l", "ista_excess, l", "k, fista_e", "fista_e"),
        ),
        Mistake(
            "separate-plots",
            "The curves are spread over several plots. Put all four on one pair of axes.",
            edited(PLOT, "ax.plot(k, fista", "plt.figure().add_subplot().plot(k, fista"),
        ),
        Mistake(
            "axis-unlabelled",
            "An axis has no label. Say what runs across, and what runs upwards.",
            edited(PLOT, ', ylabel="excess"', ""),
        ),
        Mistake(
            "legend-incomplete",
            "The legend must name four curves. Give each a label, and call `legend` after "
            "drawing them all.",
            edited(PLOT, "ax.legend()", ""),
        ),
        Mistake(
            "labels-swapped",
            "Each axis has the other's label. Which one counts the steps?",
            edited(PLOT, 'xlabel="k", ylabel="excess"', 'xlabel="excess", ylabel="k"'),
        ),
        Mistake(
            "names-swapped",
            "The curves are right, but the legend gives one of them another's name. Check each "
            "label against what it is drawn from.",
            edited(
                PLOT, "ax.legend()", 'ax.legend(["ISTA", "FISTA", "FISTA bound", "ISTA bound"])'
            ),
            edited(
                PLOT, "ax.legend()", 'ax.legend(["ISTA", "ISTA bound", "FISTA", "FISTA bound"])'
            ),
            credit=0.7,
        ),
        Mistake(
            "name-repeated",
            "Two curves have the same name in the legend. Which is which?",
            edited(PLOT, '"FISTA"', '"ISTA"'),
            edited(PLOT, '"bound"', '"ISTA bound"'),
            credit=0.7,
        ),
    ],
    variations=[
        PLOT,
        edited(PLOT, '"FISTA"', '"Fast ISTA"', '"ISTA"', '"ISTA (slower than FISTA)"'),
        """
        def f(k, ista_excess, fista_excess, L, R):
            curves = [ista_excess, L * R * R / k / 2, fista_excess, 2 * L * (R / (1 + k)) ** 2]
            for name, curve in zip(["ISTA", "1/k", "FISTA", "1/k²"], curves):
                plt.scatter(np.log10(k), np.log10(curve), label=name)
            plt.xlabel("log k")
            plt.ylabel("log excess")
            plt.legend()
            plt.show()
        """,
    ],
    explanation="On logarithmic axes the bounds have slopes −1 and (soon) −2. They are worst "
    "cases over all convex problems; this one is strongly convex, so both methods end up falling "
    "faster than any power of $k$.",
)

EXERCISES = [PREDICT_RATES, PLOT_CONVERGENCE]
