"""A small assignment on means and variances, with one exercise of each kind."""

from collections.abc import Iterator

import numpy as np

from grader.exercises import (
    Assignment,
    Case,
    Choice,
    Curves,
    Figure,
    Formula,
    Function,
    Labelled,
    Mistake,
    Number,
    Written,
    call,
)


def two_numbers(rng: np.random.Generator) -> dict[str, int]:
    return {"a": int(rng.integers(1, 10)), "b": int(rng.integers(11, 30))}


def samples(rng: np.random.Generator) -> Iterator[Case]:
    for size in (3, 6):
        yield Case("decimals", call(rng.normal(2, 3, size).round(2)))
    # An odd total, so that the mean is not whole.
    yield Case("integers", call(np.append(2 * rng.integers(1, 50, 3), 1)))


def pictures(rng: np.random.Generator) -> Iterator[Case]:
    x = rng.normal(5, 2, 6).round(2)
    drawing = call(x)
    yield Case("the points", drawing, Curves([(np.arange(6), x - x.mean())]))
    yield Case("the labels", drawing, Labelled())


LABELS = "plt.xlabel('i'); plt.ylabel('d')"

ASSIGNMENT = Assignment(
    title="Warm-up: mean and variance",
    withheld=["scipy.optimize"],
    exercises=[
        Number(
            "mean_practice",
            "The mean of 2 and 7",
            points=0,
            given={"a": 2, "b": 7},
            reference=lambda a, b: np.mean([a, b]),
            mistakes=[Mistake("sum", "That is their sum.", lambda a, b: a + b)],
        ),
        Number(
            "variance_by_hand",
            "A variance by hand",
            points=2,
            given=two_numbers,
            reference=lambda a, b: np.var([a, b]),
            mistakes=[
                Mistake(
                    "n-minus-one",
                    "Which divisor does this notebook use?",
                    lambda a, b: np.var([a, b], ddof=1),
                    credit=0.5,
                ),
                Mistake(
                    "deviation", "That is the standard deviation.", lambda a, b: np.std([a, b])
                ),
            ],
        ),
        Choice(
            "shift_effect",
            "Adding a constant",
            points=1,
            options="abc",
            answer="b",
            mistakes=[
                Mistake("spread-moves", "The mean moves too. What of the deviations?", "a", "c")
            ],
            variations=["B", "(b)"],
        ),
        Formula(
            "distance_formula",
            "Distance in standard deviations",
            points=2,
            variables={"x": (-5, 5), "mu": (-2, 2), "v": (0.1, 4)},
            reference=lambda x, mu, v: abs(x - mu) / np.sqrt(v),
            edges=lambda x, mu, v: [{"x": mu}],
            mistakes=[Mistake("no-root", "v is a variance: check the units.", "|x - mu| / v")],
            variations=["sqrt((x − μ)² / v)"],
        ),
        Function(
            "average",
            "The mean",
            points=3,
            parameters=["x"],
            reference=np.mean,
            aspects={"decimals": 2, "integers": 1},
            cases=samples,
            mistakes=[
                Mistake("sum", "What should the total be divided by?", "def f(x): return x.sum()"),
                Mistake("floor", "`//` rounds down.", "def f(x): return x.sum() // len(x)"),
            ],
            variations=["def f(x): return sum(value / len(x) for value in x)"],
        ),
        Function(
            "variance",
            "The variance",
            points=4,
            parameters=["x"],
            reference=np.var,
            uses=["average"],
            aspects={"decimals": 2, "integers": 1},
            cases=samples,
            mistakes=[
                Mistake(
                    "n-minus-one",
                    "Which divisor does this notebook use?",
                    "def f(x): return x.var(ddof=1)",
                    credit=0.5,
                ),
                Mistake("not-centred", "Squares of what?", "def f(x): return average(x**2)"),
            ],
            variations=["def f(x): return average(x**2) - average(x) ** 2"],
        ),
        Figure(
            "plot_deviations",
            "The deviations, drawn",
            points=3,
            parameters=["x"],
            uses=["average"],
            aspects={"the points": 2, "the labels": 1},
            cases=pictures,
            mistakes=[
                Mistake(
                    "not-centred",
                    "These are the values themselves.",
                    f"def f(x): plt.plot(x); {LABELS}",
                )
            ],
            variations=[f"def f(x): plt.scatter(range(len(x)), x - x.mean()); {LABELS}"],
        ),
        Written(
            "why_squares",
            "Why the deviations are squared",
            points=5,
            rubric=[
                (3, "Shows that the deviations sum to 0."),
                (2, "Says that squares cannot cancel."),
            ],
        ),
    ],
)
