"""Cross-validation from one kernel matrix."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from grader.exercises import Case, Function, Mistake, call, edited
from solutions.validation import Array

from .problems import exact_path, rbf_problem
from .solvers import iterated_path

CLEARANCE = 0.06
"""How far every held-out score stays from 0, so that any right path gives its sign."""

CROSS_VALIDATION = """
def f(K, y, lambdas, folds):
    wrong = np.zeros(len(lambdas))
    for fold in np.unique(folds):
        test, train = folds == fold, folds != fold
        path = kernel_lhsc_path(K[np.ix_(train, train)], y[train], lambdas)
        values = path[0] + K[np.ix_(test, train)] @ path[1:]
        wrong += (np.sign(values) != y[test, None]).sum(axis=0)
    return wrong / len(y)
"""
FIT = "kernel_lhsc_path(K[np.ix_(train, train)], y[train], lambdas)"


def held_out_values(
    K: Array, y: Array, lambdas: Array, folds: Array, solve: Callable[..., Array] = exact_path
) -> tuple[Array, Array]:
    """For each row and λ, the intercept and Kα of the fit that left out the row's fold."""
    intercepts, values = np.zeros((2, len(y), len(lambdas)))
    for fold in np.unique(folds):
        test, train = folds == fold, folds != fold
        path = solve(K[np.ix_(train, train)], y[train], lambdas)
        intercepts[test], values[test] = path[0], K[np.ix_(test, train)] @ path[1:]
    return intercepts, values


def cv_errors(
    K: Array, y: Array, lambdas: Array, folds: Array, solve: Callable[..., Array] = exact_path
) -> Array:
    intercepts, values = held_out_values(K, y, lambdas, folds, solve)
    return (y[:, None] * (intercepts + values) < 0).mean(axis=0)


def exceeds_one(got: Array, expected: Array, arguments: dict[str, Any]) -> Any:
    return got.max() > 1


def _problem(rng: np.random.Generator, lambdas: Array, sizes: list[int]) -> list[Array]:
    """Every slip changes some error rate. No training set is balanced, or has one class."""
    while True:
        K, y = rbf_problem(rng, 5, 4, separation=1, floor=0.1)
        folds = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        if (np.bincount(folds, y) == y.sum()).any() or np.bincount(folds, y < 0).max() > 2:
            continue
        intercepts, values = held_out_values(K, y, lambdas, folds)
        margins = y[:, None] * (intercepts + values)
        wrong = margins < 0
        rates = wrong.mean(axis=0)
        by_fold = np.array([wrong[folds == fold].mean(axis=0) for fold in range(len(sizes))])
        slips = [by_fold.mean(axis=0)] + [
            (y[:, None] * (values + other) < 0).mean(axis=0) for other in (0, intercepts[:, :1])
        ]
        # Rates are coarse, so two slips could otherwise give the same ones.
        twins = [(margins < 1).mean(axis=0), (wrong | (y < 0)[:, None]).mean(axis=0)]
        if (
            np.abs(margins).min() > CLEARANCE
            and by_fold[[0, -1]].any(axis=1).all()
            and len(set(rates)) == len(lambdas)
            and rates.all()
            and not np.allclose(*twins)
            and not np.isclose(rates.sum(), 1)
            and not any(np.allclose(each, rates) for each in slips + twins)
            and not np.allclose(
                cv_errors(K, y, lambdas, folds, partial(iterated_path, tol=1)), rates
            )
        ):
            return [K, y, lambdas, folds]


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    # With only two λ, one grid each way exposes sorting.
    for aspect, lambdas, sizes in (
        ("three folds", [0.02, 0.5], [2, 3, 4]),
        ("six folds", [0.3, 0.03], [1, 2, 1, 2, 1, 2]),
    ):
        yield Case(aspect, call(*_problem(rng, np.array(lambdas), sizes)))


KERNEL_CV_ERRORS = Function(
    "kernel_cv_errors",
    "Cross-validation",
    points=8,
    parameters=["K", "y", "lambdas", "folds"],
    aspects={"three folds": 1, "six folds": 1},
    cases=_cases,
    reference=cv_errors,
    uses=["kernel_lhsc_path"],
    mistakes=[
        Mistake(
            "folds-averaged",
            "The folds differ in size, so the mean of their error rates is not the share of all "
            "rows. What should you add up, and divide by?",
            edited(CROSS_VALIDATION, ".sum(", ".mean(", "len(y)", "len(set(folds))"),
            credit=0.6,
        ),
        Mistake(
            "not-a-share",
            "The mistakes are counted rightly. What turns a count into a share of all the rows?",
            edited(CROSS_VALIDATION, " / len(y)", ""),
            edited(CROSS_VALIDATION, "len(y)", "len(set(folds))"),
            edited(CROSS_VALIDATION, "wrong /", "100 * wrong /"),
            edited(CROSS_VALIDATION, "len(y)", "test.sum()"),
            edited(CROSS_VALIDATION, "len(y)", "train.sum()"),
            edited(CROSS_VALIDATION, "len(y)", "len(y) / len(set(folds))"),
            credit=0.6,
        ),
        Mistake(
            "rates-added",
            "You add up the folds' error rates. Add up their counts of mistakes, and divide once.",
            edited(CROSS_VALIDATION, ".sum(", ".mean("),
            edited(CROSS_VALIDATION, ".sum(", ".mean(", " / len(y)", ""),
            credit=0.4,
        ),
        Mistake(
            "lambdas-pooled",
            "The mistakes of all the λ are counted together. Along which axis should you add?",
            edited(CROSS_VALIDATION, "axis=0", ""),
            credit=0.3,
        ),
        Mistake(
            "labels-not-a-column",
            "The scores have a column for each λ, and the labels are a flat array, which numpy "
            "lays along the columns. Make the labels a column before you compare.",
            edited(CROSS_VALIDATION, "y[test, None]", "y[test]"),
        ),
        Mistake(
            "rows-counted-again",
            "A share cannot exceed 1. Is each row predicted just once, by the fit to the other "
            "folds, and is the count divided by N?",
            edited(
                CROSS_VALIDATION,
                *("test, train =", "train, test ="),
                # A fold may hold one class, whose fit predicts that class everywhere.
                *(
                    FIT,
                    f"{FIT} if np.ptp(y[train]) else y[train][0] + np.zeros((sum(train) + 1, 2))",
                ),
            ),
            spot=exceeds_one,
        ),
        Mistake(
            "accuracy-returned",
            "That is the share of rows classified correctly.",
            edited(CROSS_VALIDATION, "!= y", "== y"),
            credit=0.6,
        ),
        Mistake(
            "held-out-rows-seen",
            "Those are the errors of a fit that has seen the rows it is tested on. Which rows and "
            "columns of K may the fit use, and which rows do you predict?",
            edited(CROSS_VALIDATION, "folds != fold", "folds >= 0"),
            edited(CROSS_VALIDATION, "folds == fold,", "folds != fold,"),
        ),
        Mistake(
            "intercept-ignored",
            "The held-out scores lack something. Each λ has its own intercept: where is it in the "
            "path?",
            edited(CROSS_VALIDATION, "path[0] + ", ""),
            edited(CROSS_VALIDATION, "path[0]", "path[0, 0]"),
            credit=0.3,
        ),
        Mistake(
            "margin-below-one",
            "You count some rows whose sign is right. Below which margin is a row misclassified?",
            edited(
                CROSS_VALIDATION, "np.sign(values) != y[test, None]", "values * y[test, None] < 1"
            ),
        ),
        Mistake(
            "signs-not-taken",
            "Every row counts as a mistake. Are you comparing a score with a label?",
            edited(CROSS_VALIDATION, "np.sign(values)", "values"),
        ),
        Mistake(
            "labels-zero-one",
            "The labels are −1 and 1. What does a comparison with 0 give you?",
            edited(CROSS_VALIDATION, "np.sign(values)", "(values > 0)"),
        ),
        Mistake(
            "wrong-block",
            "The fit needs training rows against training rows, and prediction needs held-out "
            "rows against training rows. Print the shape of each block that you take from K.",
            # This takes only a diagonal, on which a student's path fails in its first line.
            edited(CROSS_VALIDATION, FIT, "np.linalg.eigh(K[train, train])"),
            edited(CROSS_VALIDATION, "np.ix_(test, train)", "np.ix_(test, test)"),
        ),
        Mistake(
            "fold-skipped",
            "Some folds are never counted. Loop over every number that occurs in `folds`, and add "
            "each fold's mistakes to the total.",
            edited(CROSS_VALIDATION, "np.unique(folds)", "range(folds.max())"),
            edited(CROSS_VALIDATION, "np.unique(folds)", "range(1, folds.max() + 1)"),
            edited(CROSS_VALIDATION, "np.unique(folds)", "range(5)"),
            edited(
                CROSS_VALIDATION,
                *("np.unique(folds)", "range(folds.max())"),
                *("len(y)", "sum(folds < folds.max())"),
            ),
            edited(CROSS_VALIDATION, "wrong +=", "wrong ="),
            edited(CROSS_VALIDATION, "    return", "        return"),
            credit=0.3,
        ),
        Mistake(
            "lambdas-left-sorted",
            "The rates are right, but in the wrong order. Entry k belongs to lambdas[k].",
            edited(CROSS_VALIDATION, "], lambdas)", "], np.sort(lambdas)[::-1])"),
            edited(CROSS_VALIDATION, "], lambdas)", "], np.sort(lambdas))"),
            credit=0.6,
        ),
    ],
    variations=[
        edited(CROSS_VALIDATION, "], lambdas)", "], lambdas, tol=1e-6, max_iter=1000)"),
        """
        def f(K, y, lambdas, folds):
            rates = []
            for lam in lambdas:
                margins = np.zeros(len(y))
                for fold in range(max(folds) + 1):
                    train = np.flatnonzero(folds != fold)
                    theta = kernel_lhsc_path(K[train][:, train], y[train], np.array([lam]))[:, 0]
                    for i in np.flatnonzero(folds == fold):
                        margins[i] = y[i] * (theta[0] + K[train, i] @ theta[1:])
                rates.append(np.mean(margins <= 0))
            return rates
        """,
    ],
    equivalent={
        "path = kernel_lhsc_path(K[np.ix_(train, train)], y[train], lambdas, tol=1e-06, "
        "max_iter=1001)": "One more iteration is allowed, and none of them is needed."
    },
    explanation="For each fold, fit on the block `K[np.ix_(train, train)]` and predict with the "
    "block `K[np.ix_(test, train)]`. Add up the mistakes over the folds and divide by $N$ once, so "
    "that every row counts equally. The kernel is never computed again.",
)
