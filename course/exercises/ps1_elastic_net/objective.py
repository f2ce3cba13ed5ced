"""Part 1: what each term of the objective, λ and α do."""

from collections.abc import Iterator

import numpy as np

from grader.exercises import Case, Choice, Function, Mistake, call
from solutions import enet_objective

from ..common.regression import integer_problem, random_problem
from .objective_answers import MISTAKES, VARIATIONS


def objective_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(aspect: str, blame: str, lam: float, alpha: float, n: int, p: int) -> Case:
        X, y = random_problem(rng, n, p, scales=1.5, means=0.5)
        # Unequal sizes, none of them 1 or 2, so that no two norms or powers agree by chance.
        sizes = rng.choice([0.3, 0.4, 0.6, 0.7, 1.2, 1.3, 1.6, 1.7], p, replace=False)
        w = sizes * (-1) ** np.arange(p)
        return Case(aspect, call(X.round(1), (y + 2).round(1), w, lam, alpha), blame=blame)

    def strength() -> float:
        return round(rng.uniform(1.1, 1.9), 1)

    # Each term comes alone before they are mixed, so the first failure shows which is wrong.
    yield case("the data term", "data-term", 0.0, 0.3, 3, 2)
    yield case("the data term", "data-term", 0.0, 0.8, 7, 3)
    yield case("each penalty alone", "lasso-term", strength(), 1.0, 3, 2)
    yield case("each penalty alone", "ridge-term", strength(), 0.0, 3, 2)
    for alpha, n, p in ((0.3, 3, 2), (0.8, 9, 5), (0.15, 7, 4), (0.6, 5, 3)):
        yield case("mixed penalties", "wrong-share", round(strength() * alpha, 2), alpha, n, p)
    yield Case("mixed penalties", call(*integer_problem(rng, 5), np.array([3, -2, 0]), 2, 0.25))


OBJECTIVE = Function(
    "enet_objective",
    "The objective in code",
    points=4,
    parameters=("X", "y", "w", "lam", "alpha"),
    aspects={"the data term": 1, "each penalty alone": 1, "mixed penalties": 2},
    cases=objective_cases,
    reference=enet_objective,
    mistakes=MISTAKES,
    variations=VARIATIONS,
    explanation=r"The data term is half the mean squared residual. Both norms of $w$ are sums, "
    r"only the squared one is halved, and $\lambda$ multiplies both.",
)

KNOBS = Choice(
    "objective_choice",
    "What λ and α do",
    points=2,
    options="abcde",
    answer="bd",
    several=True,
    mistakes=[
        Mistake(
            "alpha-as-strength",
            "α shifts the balance between two penalties. Compare them at a single weight of 10.",
            "abd",
        ),
        Mistake("no-penalty-missed", "Put λ = 0 into J. Where is α then?", "d"),
        Mistake(
            "mean-overlooked",
            "Doubling the rows doubles the sum of squares. What else does it double?",
            "bcd",
        ),
        Mistake(
            "large-lambda-missed",
            "The minimiser's penalty is at most J(0). What does that leave it as λ grows?",
            "b",
        ),
        Mistake(
            "penalty-improves-fit",
            "The data term is the error on the training rows. Can caring less about it lower it?",
            "bde",
        ),
    ],
    variations=["B, D", ["d", "b"]],
    explanation=r"(b) holds because $\lambda = 0$ removes the penalty, and $\alpha$ with it. "
    r"(d) holds because the minimiser's penalty is at most $J(0)$, which does not depend on "
    r"$\lambda$. (a) fails for large weights: $|w| < w^2/2$ once $|w| > 2$. (c) fails because the "
    r"data term is a mean. (e) fails because a larger $\lambda$ can only give up fit for a "
    "smaller penalty; it is the error on *new* data that may improve.",
)

EXERCISES = [OBJECTIVE, KNOBS]
