"""Part 2, the guarantees: what 1/k and 1/k² mean, and a figure of both."""

from collections.abc import Iterator

import numpy as np

from grader.exercises import Case, Choice, Curves, Figure, Labelled, Mistake, call, edited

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


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    k = np.array([1, 2, 3, 5, 8, 13, 21])
    L, R = round(rng.uniform(2.5, 3.5), 1), round(rng.uniform(1.3, 1.8), 1)
    slow, fast = (rng.uniform(0.3, 0.6, len(k)) / k**power for power in (1, 2))
    drawing = call(k, slow, fast, L, R)
    measured = [(k, slow), (k, fast)]
    bounds = [(k, L * R**2 / (2 * k)), (k, 2 * L * R**2 / (k + 1) ** 2)]
    yield Case("the measured curves", drawing, Curves(measured, "xy", log_required=False))
    yield Case("the bounds", drawing, Curves(bounds, "xy", log_required=False), "bound-miscopied")
    yield Case("logarithmic axes", drawing, Curves(measured[:1], "xy"), "linear-axis")
    yield Case("labels", drawing, Labelled(legend=4))


PLOT = """
def f(k, ista_excess, fista_excess, L, R):
    ax = plt.figure().add_subplot()
    ax.plot(k, ista_excess, label="ISTA")
    ax.plot(k, fista_excess, label="FISTA")
    ax.plot(k, L * R**2 / (2 * k), k, 2 * L * R**2 / (k + 1) ** 2, label="bound")
    ax.set(xscale="log", yscale="log", xlabel="k", ylabel="excess")
    ax.legend()
"""

PLOT_CONVERGENCE = Figure(
    "plot_convergence",
    "Both methods against their bounds",
    points=5,
    parameters=("k", "ista_excess", "fista_excess", "L", "R"),
    aspects={"the measured curves": 1, "the bounds": 2, "logarithmic axes": 1, "labels": 1},
    cases=_cases,
    mistakes=[
        Mistake(
            "linear-axis",
            "A power of k is a straight line only when both axes are logarithmic. Are they?",
            edited(PLOT, 'xscale="log", ', ""),
        ),
        Mistake(
            "bound-miscopied",
            "At least one bound is missing or differs from its formula. Check the squares, the "
            "twos and the brackets round each denominator.",
            edited(PLOT, "/ (2 * k)", "/ 2 * k"),
        ),
        Mistake(
            "k-not-used",
            "The measured curves are drawn against their positions 0, 1, 2, … Pass k as well.",
            edited(PLOT, "k, ista_excess, l", "ista_excess, l", "k, fista_e", "fista_e"),
        ),
        Mistake(
            "missing-labels",
            "Label both axes, give each of the four curves a label, and call `legend`.",
            edited(PLOT, "ax.legend()", ""),
        ),
    ],
    variations=[
        PLOT,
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
