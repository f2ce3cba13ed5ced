"""Part 4: choosing λ by cross-validation."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Choice, Function, Mistake, call, edited, portable

from ..common.regression import integer_problem, random_problem

PREDICT_TRAINING_ERROR = Choice(
    "predict_training_error",
    "Choosing λ by the training error",
    points=0,
    options="abc",
    answer="a",
    mistakes=[
        Mistake(
            "training-error-has-a-dip",
            "That is what to hope for on new rows. On these rows, can a stronger penalty ever "
            "make the data term smaller?",
            "b",
        ),
        Mistake(
            "penalty-helps-the-fit",
            "At the largest λ every weight is 0. How well does that fit the rows?",
            "c",
        ),
    ],
    explanation="A weaker penalty never makes the minimiser's data term larger, so the training "
    "error always favours the smallest λ.",
)


def ridge_fits(X: Any, y: Any, *, strengths: Any) -> Any:
    """A quick stand-in for a path."""
    ridges = np.multiply.outer(strengths, np.eye(X.shape[1]))
    return np.column_stack([np.linalg.solve(X.T @ X + ridge, X.T @ y) for ridge in ridges])


def held_out_errors(fit: Any, X: Any, y: Any, folds: Any) -> np.ndarray:
    masks = [folds == fold for fold in np.unique(folds)]
    return np.array(
        [np.mean((y[out, None] - X[out] @ fit(X[~out], y[~out])) ** 2, axis=0) for out in masks]
    )


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    def fit(count: int) -> Any:
        return portable(ridge_fits, strengths=np.geomspace(20, 0.5, count))

    X, y = random_problem(rng, means=0.5)
    yield Case("equal folds", call(fit(2), X, y + 1, np.arange(12) % 3))
    # As many λ as rows in a fold, where y broadcasts along the wrong axis without an error.
    yield Case("equal folds", call(fit(4), *random_problem(rng, 8), np.arange(8) % 2))
    uneven = np.array([2, 0, 3, 1, *rng.permutation([0, 0, 0, 0, 1, 1, 1, 2, 2])])
    offset = call(fit(3), *random_problem(rng, 13, means=1), uneven)
    yield Case("uneven folds", offset, blame="equal-folds-assumed")
    yield Case("uneven folds", call(fit(1), *random_problem(rng, 13), uneven))
    yield Case("integers", call(fit(2), *integer_problem(rng), np.arange(12) % 3), note="integers")


PLAIN = """
def f(fit, X, y, folds):
    rows = []
    for k in range(folds.max() + 1):
        out = folds == k
        W = fit(X[~out], y[~out])
        r = y[out, None] - X[out] @ W
        rows.append(np.mean(r**2, axis=0))
    return np.array(rows)
"""
MEAN, TRAINED, SCORED = "np.mean(r**2, axis=0)", "X[~out], y[~out]", "y[out, None] - X[out] @ W"

CV_ERRORS = Function(
    "cv_errors",
    "Cross-validation",
    points=6,
    parameters=("fit", "X", "y", "folds"),
    aspects={"equal folds": 3, "uneven folds": 2, "integers": 1},
    cases=_cases,
    reference=held_out_errors,
    mistakes=[
        Mistake(
            "fitted-on-all-rows",
            "The fit has seen the rows on which it is scored. Which rows should it be given?",
            edited(PLAIN, TRAINED, "X, y"),
            edited(PLAIN, TRAINED, "X[out], y[out]"),
        ),
        Mistake(
            "scored-on-training-rows",
            "That includes rows that the fit has seen. On which rows should it be scored?",
            edited(PLAIN, SCORED, "y[~out, None] - X[~out] @ W"),
            edited(PLAIN, SCORED, "y[:, None] - X @ W"),
        ),
        Mistake(
            "folds-swapped",
            "You fit on one fold and score on the rest. Which is the one to hold out?",
            edited(PLAIN, "folds == k", "folds != k"),
            credit=0.3,
        ),
        Mistake(
            "not-the-mean-square",
            "The residuals are right. The error is the mean of their squares over the fold, with "
            "no half and no root.",
            *(edited(PLAIN, MEAN, MEAN + form) for form in (" / 2", " ** 0.5", " * len(r)")),
            edited(PLAIN, MEAN, f"{MEAN} * len(r) / len(y)"),
            edited(PLAIN, MEAN, "np.mean(r, axis=0) ** 2"),
            edited(PLAIN, "r**2", "np.abs(r)"),
            edited(PLAIN, "r**2", "r"),
            edited(PLAIN, MEAN, "np.var(r, axis=0)"),
            edited(PLAIN, MEAN, "np.linalg.norm(r, axis=0)"),
            edited(PLAIN, MEAN, "np.linalg.norm(r, axis=0) / len(r)"),
            *(
                edited(PLAIN, MEAN, f"np.sum(r**2, axis=0) / {count}")
                for count in ("(len(r) - 1)", "(~out).sum()", "r.size", "len(set(folds))")
            ),
            credit=0.4,
        ),
        Mistake(
            "residual-wrong",
            "Check the sign and the brackets: subtract the prediction from y first, and then "
            "square the difference.",
            edited(PLAIN, "- X[out]", "+ X[out]"),
            edited(PLAIN, "X[out] @ W", "(X[out] @ W) ** 2", "r**2", "r"),
            edited(PLAIN, SCORED, "y[out, None] ** 2 - (X[out] @ W) ** 2", "r**2", "r"),
            edited(PLAIN, "y[out, None] - ", ""),
        ),
        Mistake(
            "training-rows-missing",
            "The fit gets only some of the other folds. Give it every row that is not held out.",
            *(edited(PLAIN, TRAINED, f"X[folds {side} k], y[folds {side} k]") for side in "<>"),
        ),
        Mistake(
            "wrong-axis",
            "Each λ needs an error of its own. Which axis of the residuals runs over the rows?",
            edited(PLAIN, "axis=0", "axis=1"),
            edited(PLAIN, ", axis=0", ""),
        ),
        Mistake(
            "y-not-a-column",
            "The predictions have a column for each λ, and y has one axis only. Along which axis "
            "does numpy line it up?",
            edited(PLAIN, "y[out, None]", "y[out]"),
        ),
        Mistake(
            "folds-averaged",
            "Keep a row for each fold: their spread is needed too.",
            edited(PLAIN, "np.array(rows)", "np.mean(rows, axis=0)"),
            credit=0.5,
        ),
        Mistake(
            "folds-miscounted",
            "The folds are numbered from 0, and folds.max() is the last. Do you visit them all?",
            edited(PLAIN, "folds.max() + 1", "folds.max()"),
            edited(PLAIN, "folds.max() + 1", "1, folds.max() + 1"),
            edited(PLAIN, "folds == k", "folds == k + 1"),
            credit=0.5,
        ),
        Mistake(
            "fold-count-wrong",
            "There should be one row for each fold. How many folds are there? Work it out from "
            "the values in `folds`, whose length is the number of rows.",
            *(edited(PLAIN, "folds.max() + 1", count) for count in ("5", "10", "len(folds)")),
            edited(PLAIN, "range(folds.max() + 1)", "folds"),
        ),
        Mistake(
            "one-fold-only",
            "Only one fold's errors are there. Is each stored in a row of its own, inside the "
            "loop, and is `return` outside it?",
            *(edited(PLAIN, "np.array(rows)", f"np.array(rows[{k}])") for k in (0, -1)),
            *(
                edited(PLAIN, "np.array(rows)", f"np.array(rows) * np.eye(len(rows))[:, [{k}]]")
                for k in (0, -1)
            ),
            edited(PLAIN, "np.array(rows)", "np.array([rows[-1]] * len(rows))"),
        ),
        Mistake(
            "indices-as-mask",
            "The wrong rows are picked. `~` gives the other rows only for a mask of True and "
            "False: on row numbers, it and `-` count from the end.",
            edited(PLAIN, "folds == k", "np.flatnonzero(folds == k)"),
            edited(PLAIN, "folds == k", "np.flatnonzero(folds == k)", TRAINED, "X[-out], y[-out]"),
        ),
        Mistake(
            "data-altered",
            "Give `fit` the rows as they are, and predict with its weights alone: no centring, "
            "scaling or intercept.",
            edited(PLAIN, "rows = []", "rows, X, y = [], X - X.mean(axis=0), y - y.mean()"),
            edited(PLAIN, "rows = []", "rows, X = [], (X - X.mean(axis=0)) / X.std(axis=0)"),
            edited(PLAIN, "X[out] @ W", "X[out] @ W - y[~out].mean()"),
        ),
        Mistake(
            "fit-reused",
            "Only the first fold is scored on a fit that has not seen it. Each fold needs a fit "
            "of its own.",
            edited(PLAIN, TRAINED, "X[folds != 0], y[folds != 0]"),
        ),
        Mistake(
            "one-column-for-all",
            "Every λ has the same error. Is entry k computed from column k of the weights?",
            *(edited(PLAIN, "@ W", f"@ W[:, [{k}] * W.shape[1]]") for k in (0, -1)),
            edited(PLAIN, MEAN, "np.full(W.shape[1], np.mean(r**2))"),
        ),
        Mistake(
            "folds-out-of-order",
            "The errors are right, but in the wrong rows. Row i belongs to fold i, wherever that "
            "fold first appears.",
            edited(PLAIN, "range(folds.max() + 1)", "dict.fromkeys(folds)"),
        ),
        Mistake(
            "equal-folds-assumed",
            "That works only for folds of one size, dealt in turn. Take both the rows of a fold "
            "and their number from `folds`.",
            edited(PLAIN, MEAN, "np.sum(r**2, axis=0) / (len(y) / (folds.max() + 1))"),
        ),
        Mistake(
            "own-folds",
            "Which rows belong to fold k? Only `folds` can tell you.",
            edited(PLAIN, "folds == k", "np.sort(folds) == k"),
            edited(PLAIN, "folds == k", "np.arange(len(y)) % (folds.max() + 1) == k"),
        ),
        Mistake(
            "transposed",
            "The errors are right, but each fold should have a row and each λ a column.",
            edited(PLAIN, "np.array(rows)", "np.array(rows).T"),
            credit=0.75,
        ),
        Mistake(
            "integers-truncated",
            "Fractions were cut off. An array with the type of an integer y holds integers too.",
            edited(PLAIN, "np.array(rows)", "np.array(rows).astype(y.dtype)"),
        ),
    ],
    variations=[
        PLAIN,
        """
        def f(fit, X, y, folds):
            table = []
            for k in sorted(set(folds)):
                rows = [i for i in range(len(y)) if folds[i] == k]
                W = fit(np.delete(X, rows, axis=0), np.delete(y, rows))
                table.append([sum((y[i] - X[i] @ w) ** 2 for i in rows) / len(rows) for w in W.T])
            return table
        """,
    ],
    explanation="For each fold, a mask picks the rows to hold out. Fit on the others, predict "
    "for every λ at once with `X[out] @ W`, and subtract from `y[out]` as a column.",
)

EXERCISES = [PREDICT_TRAINING_ERROR, CV_ERRORS]
