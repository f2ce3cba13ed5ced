"""What the three FISTA paths share: tests of how they iterate, and their common mistakes.

A converged path shows neither warm starts nor acceleration, but a path that runs out of
iterations does. The tests measure distances to a known minimiser, so no objective, which may be
the answer to another exercise, reaches the students.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from grader.exercises import Case, Holds, Mistake, call, portable
from grader.exercises.code import Code
from solutions.validation import Array

WARM_STARTS = "warm starts"
ACCELERATION = "acceleration"
TINY_TOL = 1e-14

BUDGET = 100
"""A multiple of the usual block lengths, for paths that test for convergence between blocks."""
NEARLY_EQUAL = 1 + 1e-4 * np.arange(4)[::-1]
"""Distinct, since a right path may drop repeated values of λ."""


def stops_when_told(late: Array, early: Array, *, optimum: Array, through: Array) -> Any:
    left, whole_way = (np.linalg.norm(through @ way) for way in (early - optimum, optimum))
    return left > 1e-5 * whole_way and (late != early).any()


def has_moved(path: Array) -> Any:
    return path.any()


def starts_warm(single: Array, several: Array, *, optimum: Array, through: Array) -> Any:
    """Cold starts give a ratio of 1. Warm ones, even without momentum, give 0.9 or less."""
    left = np.linalg.norm(through @ (np.hstack([single, several]) - optimum), axis=0)
    return left[1:].min() < 0.97 * left[0]


def accelerates(*paths: Array, optimum: Array, through: Array, plain: Array) -> Any:
    """`paths` are the results of 2, 6, 10 and 100 iterations; `plain` of 140 and 400 plain ones.

    Without momentum no step is longer than the one before, whatever the step size. With it,
    steps 7 to 10 go 1.6 times as far as steps 3 to 6.
    """
    left = np.linalg.norm(through @ (np.hstack([*paths, plain]) - optimum), axis=0)
    after_2, after_6, after_10, after_100, ahead, far_ahead = left
    first, second = after_2 - after_6, after_6 - after_10
    if first == 0:
        # It runs whole blocks only. Blocks of ten go 1.9 times as far as plain steps.
        return after_100 < ahead
    gathers_pace = 1.2 * first < second < min(2.5 * first, (after_10 - after_100) / 5)
    return gathers_pace or after_100 < far_ahead


def speed_cases(
    arguments: Callable[[Array], Sequence[Any]],
    lam: float,
    optimum: Array,
    unaccelerated: Callable[[int], Array],
    through: Array | None = None,
    *,
    brief: bool = False,
) -> list[Case]:
    """The cases of the aspects WARM_STARTS and ACCELERATION. List them after all the others.

    The problem must be slow: 100 plain steps should cover 4% to 10% of the way to the minimiser,
    at a nearly even pace, and the way should be long beside a random start.

    Args:
        arguments: From a grid of λ, the path's positional arguments before `tol`.
        lam: The λ to solve for.
        optimum: The minimiser there, as one column of the path.
        unaccelerated: From a count, the result of that many steps from zero without momentum.
        through: A matrix applied before measuring, to compare fitted values.
        brief: Spend 320 iterations, not 720. Then 100 plain steps from a warm start must cover
            over 3% of what is left, and a path may not run whole blocks of more than 50.
    """
    size = len(optimum)
    column = (size, 1)
    goal = {"optimum": optimum[:, None], "through": np.eye(size) if through is None else through}
    plain = np.column_stack([unaccelerated(140), unaccelerated(400)])
    singles = [
        call(*arguments(np.array([lam])), tol=TINY_TOL, max_iter=steps)
        for steps in (2, 6, 10, BUDGET)
    ]
    # Even whole blocks of 200 go further on this budget than on the smallest.
    longer = call(*arguments(np.array([lam])), tol=TINY_TOL, max_iter=201)
    grid = lam * NEARLY_EQUAL[-2 if brief else 0 :]
    several = call(*arguments(grid), tol=TINY_TOL, max_iter=BUDGET)
    return [
        Case(
            WARM_STARTS,
            [singles[-1] if brief else longer, singles[0]],
            Holds(portable(stops_when_told, **goal), column),
            blame="max-iter-ignored",
            note="far too few iterations to converge",
        ),
        Case(
            WARM_STARTS,
            [singles[-1], several],
            Holds(portable(starts_warm, **goal), [column, (size, len(grid))]),
            blame="cold-starts",
            note="nearly equal λ, and too few iterations for any one of them",
        ),
        Case(
            ACCELERATION,
            singles,
            Holds(portable(accelerates, plain=plain, **goal), column),
            blame="no-acceleration",
            note="a badly conditioned problem",
        ),
    ]


def retested(case: Case, test: Any) -> Case:
    """One of the `speed_cases`, with the same calls and shapes but another test."""
    assert isinstance(case.expect, Holds)
    return replace(case, expect=replace(case.expect, test=test))


def disordered(lambdas: Array) -> Array:
    """Four increasing values, in an order that neither sorting nor sorting twice restores."""
    return np.asarray(lambdas)[[1, 2, 0, 3]]


def has_columns_out_of_order(got: Array, expected: Array, arguments: dict[str, Any]) -> Any:
    apart = np.abs(got[:, :, None] - expected[:, None, :]).max(axis=0)
    same = apart <= 1e-3 * np.abs(expected).max()
    return same.any(axis=0).all() and same.any(axis=1).all() and not same.diagonal().all()


def has_equal_columns(got: Array, expected: Array, arguments: dict[str, Any]) -> Any:
    return got.shape[1] > 1 and got.any() and (got == got[:, :1]).all()


def has_blown_up(got: Array, expected: Array, arguments: dict[str, Any]) -> Any:
    return np.abs(got).max() > 1e3 * (1 + np.abs(expected).max())


def path_mistakes(
    *,
    cold: Sequence[Code],
    unaccelerated: Sequence[Code],
    unbounded: Sequence[Code],
    left_sorted: Sequence[Code],
    aliased: Sequence[Code],
    transposed: Sequence[Code],
    diverging: Sequence[Code],
) -> list[Mistake]:
    """The mistakes that any path can make, each from the answers that make it.

    An `unbounded` answer ignores `max_iter`. Give it a looser stop of its own to keep it quick.
    """
    return [
        Mistake(
            "cold-starts",
            "The later λ got no nearer than one λ does alone. Where does each λ begin, and does "
            "each get max_iter iterations of its own?",
            *cold,
        ),
        Mistake(
            "no-acceleration",
            "That is the pace of plain gradient steps. Is each step taken from the extrapolated "
            "point, ahead of the new iterate, and does the momentum get the chance to build up? "
            "If you restart it, check which way round the test goes.",
            *unaccelerated,
        ),
        Mistake(
            "max-iter-ignored",
            "A much larger max_iter gives the same result. Is it max_iter that bounds the "
            "iterations at each λ?",
            *unbounded,
        ),
        Mistake(
            "lambdas-left-sorted",
            "The fits are right, but in the wrong columns. Column k belongs to lambdas[k]: if "
            "you sort, where must each result go back?",
            *left_sorted,
            credit=0.75,
            spot=has_columns_out_of_order,
        ),
        Mistake(
            "columns-aliased",
            "Every column is the same. Are you storing one array again and again, and then "
            "changing it in place? Or is one λ used throughout?",
            *aliased,
            credit=0.5,
            spot=has_equal_columns,
        ),
        Mistake(
            "transposed",
            "The fits are there, but as rows. Each λ should have a column.",
            *transposed,
            credit=0.75,
        ),
        Mistake(
            "diverges",
            "The iteration diverges. Does each step go downhill, along the vector that its step "
            "size was derived for? Is it no longer than that safe size?",
            *diverging,
            spot=has_blown_up,
        ),
    ]
