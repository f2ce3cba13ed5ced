"""Part 1: what each term of the objective, λ and α do."""

from collections.abc import Iterator

import numpy as np

from grader.exercises import Case, Choice, Function, Mistake, call, edited
from solutions import enet_objective

from ..common.regression import integer_problem, random_problem

PLAIN = """
def enet_objective(X, y, w, lam, alpha):
    fit = np.sum((y - X @ w) ** 2) / (2 * len(y))
    size = np.sum(np.abs(w))
    square = np.sum(w ** 2) / 2
    return fit + lam * (alpha * size + (1 - alpha) * square)
"""


def wrong(*edits: str) -> str:
    return edited(PLAIN, *edits)


def objective_cases(rng: np.random.Generator) -> Iterator[Case]:
    def case(aspect: str, lam: float, alpha: float, n: int, p: int) -> Case:
        X, y = random_problem(rng, n, p, scales=1.5, means=0.5)
        w = rng.uniform(0.3, 1.7, p) * (-1) ** np.arange(p)
        return Case(aspect, call(X.round(1), y.round(1), w.round(1), lam, alpha))

    def strength() -> float:
        return round(rng.uniform(1.2, 2.5), 1)

    yield case("the data term", 0.0, 0.3, 4, 2)
    yield case("the data term", 0.0, 0.8, 7, 3)
    yield case("the lasso and ridge", strength(), 1.0, 4, 2)
    yield case("the lasso and ridge", strength(), 0.0, 4, 2)
    yield case("mixed penalties", strength(), 0.3, 4, 2)
    yield case("mixed penalties", strength() / 4, 0.8, 9, 5)
    yield Case("mixed penalties", call(*integer_problem(rng, 5), np.array([3, -2, 0]), 2, 0.25))


OBJECTIVE = Function(
    "enet_objective",
    "The objective in code",
    points=4,
    parameters=("X", "y", "w", "lam", "alpha"),
    aspects={"the data term": 1, "the lasso and ridge": 1, "mixed penalties": 2},
    cases=objective_cases,
    reference=enet_objective,
    mistakes=[
        Mistake(
            "data-term-scale",
            "The squared error is scaled wrongly. What exactly is it divided by in J?",
            *(
                wrong("(2 * len(y))", divisor)
                for divisor in ("2", "len(y)", "1", "2 * len(y)", "(2 * len(w))", "(2 * X.size)")
            ),
            wrong("np.sum((y", "np.mean((y"),
            wrong("(2 * len(y))", "(2 * (len(y) - 1))"),
            credit=0.25,
        ),
        Mistake(
            "norm-not-squared",
            "A norm that J squares is not squared. np.linalg.norm gives the length itself.",
            wrong("np.sum((y - X @ w) ** 2)", "np.linalg.norm(y - X @ w)"),
            wrong("np.sum(w ** 2)", "np.linalg.norm(w)"),
        ),
        Mistake(
            "squared-after-summing",
            "You add the entries up and then square. Which comes first in a squared norm?",
            wrong("np.sum((y - X @ w) ** 2)", "np.sum(y - X @ w) ** 2"),
            wrong("np.sum(w ** 2)", "np.sum(w) ** 2"),
        ),
        Mistake(
            "residual-sign",
            "The data term is not zero for a perfect fit. How do you form the residual?",
            wrong("y - X @ w", "y + X @ w"),
        ),
        Mistake(
            "half-lost",
            "The halves in the penalty are not where J has them. Which term carries one?",
            wrong("np.sum(w ** 2) / 2", "np.sum(w ** 2)"),
            wrong("np.sum(np.abs(w))", "np.sum(np.abs(w)) / 2"),
            credit=0.5,
        ),
        Mistake(
            "wrong-l1-norm",
            "The lasso part is off. It adds up the sizes of all the weights, whatever their signs.",
            *(
                wrong("np.sum(np.abs(w))", size)
                for size in ("np.sum(w)", "abs(np.sum(w))", "np.linalg.norm(w)", "np.abs(w).max()")
            ),
        ),
        Mistake(
            "penalty-averaged",
            "The penalty is averaged. Only the data term is a mean; the norms of w are sums.",
            wrong("np.sum(np.abs", "np.mean(np.abs", "np.sum(w **", "np.mean(w **"),
            wrong("fit + lam", "fit + lam / len(y)"),
        ),
        Mistake(
            "alpha-swapped",
            "The two penalties have changed places. Which one is left at alpha = 1?",
            wrong("alpha * size + (1 - alpha) * square", "(1 - alpha) * size + alpha * square"),
        ),
        Mistake(
            "alpha-ignored",
            "One penalty is there at full strength whatever alpha is. Each has its own share.",
            wrong("alpha * size", "size"),
            wrong("(1 - alpha) * square", "square"),
        ),
        Mistake(
            "brackets",
            "Part of the penalty escapes lam. Check how far your brackets reach.",
            wrong("(alpha * size + (1 - alpha) * square)", "alpha * size + (1 - alpha) * square"),
            wrong("lam * (", "("),
        ),
        Mistake(
            "penalty-missing",
            "That is the data term alone. Where is the penalty?",
            wrong(" + lam * (alpha * size + (1 - alpha) * square)", ""),
        ),
    ],
    variations=[
        """
        def enet_objective(X, y, w, lam, alpha):
            r = X.dot(w) - y
            penalty = alpha * np.linalg.norm(w, 1) + 0.5 * (1 - alpha) * np.linalg.norm(w) ** 2
            return float(0.5 * np.mean(r * r) + lam * penalty)
        """,
        """
        def enet_objective(X, y, w, lam, alpha):
            total = 0
            for row, target in zip(X, y):
                total += (target - sum(a * b for a, b in zip(row, w))) ** 2 / (2 * len(y))
            for weight in w:
                total += lam * alpha * abs(weight) + lam * (1 - alpha) * weight ** 2 / 2
            return total
        """,
    ],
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
