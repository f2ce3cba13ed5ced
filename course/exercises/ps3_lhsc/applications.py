"""Part 4: the BUPA example and a real diagnosis, beside a hinge classifier."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Choice, Function, Mistake, Number, call, edited
from solutions import load_breast_cancer, load_bupa

from ..common.classification import EXAMPLE_LAMBDAS, bupa, two_classes
from .hinge import hinge_path
from .population import best_score


def _biopsies() -> dict[str, Any]:
    """Every third row is held out, and all are scaled by the training rows' statistics."""
    data = load_breast_cancer()
    held_out = np.arange(len(data.y)) % 3 == 2
    train = data.X[~held_out]
    X = (data.X - train.mean(axis=0)) / train.std(axis=0, ddof=1)
    return {
        "X": X[~held_out],
        "y": data.y[~held_out],
        "X_test": X[held_out],
        "y_test": data.y[held_out],
        "names": list(data.feature_names),
        "lambdas": EXAMPLE_LAMBDAS,
        "credit": data.credit,
    }


def data_sets() -> dict[str, dict[str, Any]]:
    return {
        name: data | {"hinge_path": hinge_path(data["X"], data["y"], data["lambdas"])}
        for name, data in {"bupa": bupa(), "biopsies": _biopsies()}.items()
    }


def _error_rates(X: np.ndarray, y: np.ndarray, path: np.ndarray) -> np.ndarray:
    return np.mean(y[:, None] * (path[0] + X @ path[1:]) < 0, axis=0)


def _scored(rng: np.random.Generator, fits: int, *shape: int, whole: bool = False) -> list[Any]:
    """X, y and a path with no score of 0, and no error rate of 0, 1 or one half."""
    while True:
        X, y = two_classes(rng, *shape)
        path = rng.normal(size=(X.shape[1] + 1, fits)).round(2)
        if whole:
            X, path = np.rint(3 * X).astype(int), np.rint(3 * path).astype(int)
        scores, rates = path[0] + X @ path[1:], _error_rates(X, y, path)
        if np.abs(scores).min() > 1e-3 and not np.isin(rates, [0, 0.5, 1]).any():
            return [X, y, path]


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    yield Case("several fits", call(*_scored(rng, 6, 24, 17, 3)))
    yield Case("several fits", call(*_scored(rng, 9, 4, 5, 2)), note="as many fits as rows")
    yield Case("a single fit", call(*_scored(rng, 1, 40, 61, 2)))
    yield Case("integer arrays", call(*_scored(rng, 3, 12, 9, 2, whole=True)), note="all integers")


RATES = """
def error_rates(X, y, path):
    scores = path[0] + X @ path[1:]
    predicted = np.where(scores > 0, 1, -1)
    return np.mean(predicted != y[:, None], axis=0)
"""

ERROR_RATES = Function(
    "error_rates",
    "Error rates along a path",
    points=4,
    parameters=["X", "y", "path"],
    aspects={"several fits": 4, "a single fit": 1, "integer arrays": 1},
    cases=_cases,
    reference=_error_rates,
    mistakes=[
        Mistake(
            "accuracy",
            "That is the share of rows that are classified correctly.",
            edited(RATES, "!=", "=="),
            credit=0.5,
        ),
        Mistake(
            "not-a-fraction",
            "An error rate is a fraction of the rows, between 0 and 1: no count or percentage.",
            edited(RATES, "np.mean", "np.sum"),
            edited(RATES, "np.mean", "100 * np.mean"),
            credit=0.5,
        ),
        Mistake(
            "intercept-ignored",
            "Your scores leave out the intercept. Which row of the path holds it?",
            edited(RATES, "path[0] + ", ""),
        ),
        Mistake(
            "intercept-last",
            "You treat the last row of the path as the intercept. It comes first.",
            edited(RATES, "path[0] + X @ path[1:]", "path[-1] + X @ path[:-1]"),
        ),
        Mistake(
            "wrong-threshold",
            "A prediction changes where the score changes sign. A row with a small positive "
            "margin has a loss, but is it an error?",
            edited(RATES, "> 0", "> 0.5"),
            edited(RATES, "> 0", "> 1"),
            edited(RATES, "predicted != y[:, None]", "y[:, None] * scores < 1"),
        ),
        Mistake(
            "not-labels",
            "You compare y with something other than labels. Are your predictions −1 and 1?",
            edited(RATES, "np.where(scores > 0, 1, -1)", "scores > 0"),
            edited(RATES, "predicted !=", "scores !="),
            edited(RATES, "np.where(scores > 0, 1, -1)", "np.round(scores)"),
        ),
        Mistake(
            "wrong-axis",
            "There should be one rate for each column of the path. Which axis runs over the rows "
            "of X?",
            edited(RATES, "axis=0", "axis=1"),
            edited(RATES, ", axis=0", ""),
        ),
        Mistake(
            "wrong-divisor",
            "The counts of errors are right. Divide them by the number of rows of X.",
            *(
                edited(RATES, "np.mean", "np.sum", "axis=0)", f"axis=0) / {count}")
                for count in ("path.shape[1]", "len(path)", "X.shape[1]", "(len(y) - 1)")
            ),
        ),
        Mistake(
            "difference-not-count",
            "A wrong prediction differs from its label by 2 or −2, but is one error. Count the "
            "rows where the two differ.",
            edited(RATES, "predicted != y[:, None]", "abs(predicted - y[:, None])"),
            edited(RATES, "predicted != y[:, None]", "(predicted - y[:, None]) ** 2"),
            edited(RATES, "predicted != y[:, None]", "predicted - y[:, None]"),
        ),
        Mistake(
            "one-class-only",
            "You count one kind of error only. A row of either label can be misclassified.",
            edited(RATES, "!=", ">"),
            edited(RATES, "!=", "<"),
        ),
        Mistake(
            "labels-unused",
            "That is the share of rows with one prediction. Where do the labels come in?",
            edited(RATES, "predicted != y[:, None]", "scores < 0"),
            edited(RATES, "predicted != y[:, None]", "scores > 0"),
        ),
        Mistake(
            "intercept-misplaced",
            "Each fit has its own intercept, which is part of the score that the label multiplies.",
            edited(RATES, "path[0] +", "path[0, 0] +"),
            edited(RATES, "path[0] +", "y[:, None] * path[0] +"),
        ),
        Mistake(
            "labels-broadcast",
            "The labels are lined up with the fits, not with the rows of X. Compare the shapes of "
            "y and of your predictions.",
            edited(RATES, "y[:, None]", "y"),
        ),
    ],
    variations=[
        edited(RATES, "np.where(scores > 0, 1, -1)", "np.sign(scores)"),
        """
        def error_rates(X, y, path):
            return [
                sum((theta[0] + row @ theta[1:] >= 0) != (label == 1) for row, label in zip(X, y))
                / len(y)
                for theta in path.T
            ]
        """,
    ],
    explanation="`path[0] + X @ path[1:]` holds one column of scores for each fit. A row is "
    "misclassified when its label times its score is negative; take the mean down each column.",
)

_SHARE = float(np.mean(load_bupa().y > 0))

LIMIT = Number(
    "intercept_prediction",
    "Predict: the intercept under a heavy penalty",
    points=0,
    reference=lambda: best_score(_SHARE),
    mistakes=[
        Mistake("intercept-penalised", "The penalty does not touch the intercept.", 0),
        Mistake(
            "mean-label",
            "That is what least squares would give. With every row sharing one score, F is the "
            "expected loss of part 2. What is η?",
            2 * _SHARE - 1,
        ),
        Mistake("share-given", "That is η. Which score is best for it?", _SHARE),
        Mistake(
            "log-odds",
            "That is what logistic regression would give. Use your formula from 2.2.",
            np.log(best_score(_SHARE)),
        ),
        Mistake("plain-hinge", "That is what the hinge loss would give. Use 2.2.", 1),
        Mistake(
            "wrong-region",
            "Which label is the commoner one, and so which formula from 2.2 applies?",
            1 / best_score(_SHARE),
            -1 / best_score(_SHARE),
        ),
    ],
    explanation="With $\\beta = 0$ the objective is $R(\\beta_0)$ at $\\eta = 200/345$, so the "
    "intercept is the odds $200/145 \\approx 1.379$.",
)

PLATEAU = Choice(
    "plateau_choice",
    "The plateau",
    points=3,
    options="abcd",
    answer="d",
    mistakes=[
        Mistake(
            "exact-zeros",
            "A squared penalty shrinks without selecting. Print the coefficients at λ = 0.1: are "
            "they 0?",
            "a",
        ),
        Mistake(
            "intercept-penalised",
            "Look at the printed intercepts. Does the penalty touch them?",
            "b",
        ),
        Mistake(
            "not-converged",
            "The hinge classifier was solved by another method, and has the same plateau. Which "
            "count of rows, out of 345, gives 0.420?",
            "c",
        ),
    ],
    explanation="From $\\lambda = 0.1$ up, $x \\cdot \\beta$ is too small to outweigh the "
    "intercept in any row, so every prediction is 1 and the errors are the 145 rows labelled "
    "$-1$: $145/345 = 0.420$. The coefficients are small but not zero.",
)

COMPARISON = Choice(
    "comparison_choice",
    "What the comparison shows",
    points=3,
    options="abcd",
    answer="a",
    mistakes=[
        Mistake(
            "noise-as-evidence",
            "Turn the two lowest rates into counts of biopsies. Would a difference of that size "
            "survive another split?",
            "b",
        ),
        Mistake(
            "margins-as-accuracy",
            "Multiplying θ by 10 makes every margin ten times as large. Do predictions change?",
            "c",
        ),
        Mistake(
            "tuned-on-test",
            "That λ would be chosen by looking at the test rows. Are they still unseen data?",
            "d",
        ),
    ],
    explanation="At their best the two classifiers miss 3 and 5 of 189 biopsies, and a difference "
    "of two rows in one split says little. Larger margins are not better predictions, since "
    "scaling $\\theta$ changes no sign. The lowest point of a test curve is optimistic, because "
    "the test rows were used to find it.",
)

EXERCISES = [ERROR_RATES, LIMIT, PLATEAU, COMPARISON]
