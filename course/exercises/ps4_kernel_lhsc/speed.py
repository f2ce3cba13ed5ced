"""Warm starts and acceleration, seen on problems that are equally slow in every geometry.

An ill-conditioned K will not do, since one eigendecomposition undoes that. Here K has one
direction z that matters, on rows whose margins stay below 1, where V is straight. The only
curvature along z is then the penalty's, while any safe step allows for V's as well.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from grader.exercises import Case, Holds, call, portable
from grader.student.calls import Call
from solutions.validation import Array

from ..common.paths import ACCELERATION, TINY_TOL, WARM_STARTS, has_moved, retested, speed_cases
from .problems import exact_path


@dataclass
class Slow:
    K: Array
    y: Array
    lam: float
    optimum: Array
    along: Array
    """The row that turns coefficients into the share of the way that they have come along z."""
    pace: float
    """The share of the remaining way that the longest safe step covers."""

    def arguments(self, lambdas: Array) -> tuple[Array, Array, Array]:
        return self.K, self.y, lambdas

    def run(self, iterations: int) -> Call:
        return call(*self.arguments(np.array([self.lam])), tol=TINY_TOL, max_iter=iterations)

    def cases(self, aspect: str) -> list[Case]:
        # The notebook's steps are half the longest safe ones.
        def unaccelerated(steps: int) -> Array:
            return self.optimum * (1 - (1 - self.pace / 2) ** steps)

        shared = speed_cases(self.arguments, self.lam, self.optimum, unaccelerated, self.along)
        return [case for case in shared if case.aspect == aspect]


def slow_problem(
    rng: np.random.Generator, labels: list[int], z: list[int], pace: float, reach: float
) -> Slow:
    """`z` is orthogonal to the labels and to 1, until a slight tilt makes Kα about `reach` z."""
    size, order = len(labels), rng.permutation(len(labels))
    y, direction = np.array(labels)[order], np.array(z)[order]
    # With this eigenvalue, z and the intercept have one Lipschitz constant in plain FISTA too.
    eigenvalue = np.sqrt(size)
    tilted = direction + pace * reach * rng.uniform(0.9, 1) * y * np.abs(direction)
    # The small ridge keeps K invertible, so that a failure on singular matrices costs only once.
    K = eigenvalue * np.outer(tilted, tilted) / (tilted @ tilted) + 1e-5 * np.eye(size)
    lam = pace * eigenvalue / (2 * size)
    optimum, along = exact_path(K, y, [lam])[:, 0], np.r_[0, tilted @ K]
    return Slow(K, y, lam, optimum, along[None] / (along @ optimum), pace)


def speeds_up(*paths: Array, at_once: Any, along: Array, pace: float) -> Any:
    """`paths` are after 2, 6, 10 and 100 iterations.

    From a start other than 0, the first ten may go on settling the other directions. Then the
    later ones must be longer than those, or than twice the longest safe step.
    """
    safe_steps = -np.log(abs(1 - along @ np.hstack(paths))[0]) / pace
    first, second, later = np.diff(safe_steps) / (4, 4, 90)
    return at_once.function()(*paths) or later > min(1.5 * max(abs(first), abs(second)), 2)


def beats_a_line_search(*paths: Array, along: list[Array], paces: list[float]) -> Any:
    """A line search races through the smooth problem even without momentum, but not the stiff.

    `paths` are after 1, 2, 6 and 100 iterations on the first, and 201 on the second. There a plain
    line search averages under 6 safe steps if its step only shrinks, and under 12 if it can grow.
    With momentum, one that can grow averages over 19. Restarts lower that, but the first six
    steps then still outrun the growth of the first two.
    """
    if abs(paths[0][0, 0]) > 0.01:  # all of this presumes a start at 0
        return True
    one, two, six, hundred, stiff = (
        -np.log(abs(1 - row @ path).item()) / pace
        for row, path, pace in zip(along, paths, paces, strict=True)
    )
    if two - one > 4.5:
        return stiff / 201 > 6 or (six - two) / 4 > 1.3 * (two - one)
    growth = np.clip((two - one) / one, 1, 10)
    outruns = six - two > 1.4 * (two - one) * sum(growth**k for k in range(1, 5))
    return hundred / 100 < 20 or stiff / 201 > 15 or outruns


def builds_on_the_last(single: Array, several: Array, *, along: Array) -> Any:
    """Four warm starts leave about the fourth power of what one leaves.

    A ratio alone would be met by a cold line search, whose luck varies from one λ to the next.
    """
    alone, *others = np.abs(1 - along @ np.hstack([single, several]))[0]
    return min(others) < max(min(0.97 * alone, alone**1.3), 5e-4)


def keeps_count(early: Array, late: Array, *, along: Array) -> Any:
    """At the pace of `early`, 70 steps hold one restart. Settling to 1e-7 takes several."""
    left_early, left_late = np.abs(1 - along @ np.hstack([early, late]))[0]
    return left_early < 0.15 or left_late > 1e-7


def cases(rng: np.random.Generator) -> Iterator[Case]:
    # Balanced classes leave the intercept at rest, so that nothing sets off a restart.
    smooth = slow_problem(rng, [1, 1, -1, -1], [1, -1, 1, -1], pace=8e-4, reach=0.85)
    # Here the intercept settles where V is curved, which keeps a line search's steps short.
    stiff = slow_problem(rng, [1, 1, 1, -1, -1], [0, 0, 0, 1, -1], pace=5e-4, reach=2.1)

    stops, warm = stiff.cases(WARM_STARTS)
    (gathers_pace,) = smooth.cases(ACCELERATION)
    assert isinstance(stops.calls, list)
    longest = stops.calls[0]
    yield Case(
        WARM_STARTS,
        longest,
        Holds(portable(has_moved), (len(stiff.optimum), 1)),
        blame="last-iterate-lost",
        note="too few iterations to converge",
    )
    assert isinstance(gathers_pace.expect, Holds)
    test = portable(
        speeds_up, at_once=gathers_pace.expect.test, along=smooth.along, pace=smooth.pace
    )
    yield retested(gathers_pace, test)
    assert isinstance(gathers_pace.calls, list)
    two, six, _, hundred = gathers_pace.calls
    problems = [smooth] * 4 + [stiff]
    test = portable(
        beats_a_line_search,
        along=[each.along for each in problems],
        paces=[each.pace for each in problems],
    )
    yield replace(
        gathers_pace,
        calls=[smooth.run(1), two, six, hundred, longest],
        expect=Holds(test, [(len(each.optimum), 1) for each in problems]),
    )

    yield from (stops, retested(warm, portable(builds_on_the_last, along=stiff.along)))

    brisk = slow_problem(rng, [1, 1, -1, -1], [1, -1, 1, -1], pace=1e-2, reach=0.8)
    yield Case(
        WARM_STARTS,
        [brisk.run(30), brisk.run(70)],
        Holds(portable(keeps_count, along=brisk.along), (len(brisk.optimum), 1)),
        blame="count-restarted",
        note="too few iterations to converge",
    )
