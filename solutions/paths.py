"""What both models share about walking a λ grid and reporting how it went."""

import math
import warnings
from collections.abc import Iterator

import numpy as np

from solutions.validation import EPSILON, Array, Indices


class ConvergenceWarning(UserWarning):
    """Some λ did not reach the requested accuracy. Its fit is kept, with its gap."""


def descending_route(
    lambdas: Array, top: float = 1.0, ratio: float = math.inf
) -> tuple[Array, Indices]:
    """Return the λ values to solve, largest first, and where each given λ lies among them.

    A warm start only helps from nearby, so wherever the grid drops by more than `ratio` below
    `top`, stepping stones are put in. Repeated values are solved once.
    """
    route = np.unique(lambdas)[::-1]
    if top / ratio > route[-1]:
        route = np.unique(np.concatenate([route, *_stepping_stones(route, top, ratio)]))[::-1]
    return route, np.searchsorted(-route, -lambdas)


def _stepping_stones(route: Array, top: float, ratio: float) -> Iterator[Array]:
    ends = np.clip(route, top * EPSILON, top)
    starts = np.append(top, ends[:-1])
    for k in np.flatnonzero((starts > ratio * ends) & (route > 0)):
        count = math.ceil(math.log(starts[k] / ends[k], ratio))
        yield starts[k] * (ends[k] / starts[k]) ** (np.arange(1, count) / count)


def report_failures(converged: np.ndarray, lambdas: Array, gap: Array, limit_name: str) -> int:
    """Warn about any λ that did not converge, and return `jerr`: how many there are."""
    failed = np.flatnonzero(~converged)
    if failed.size:
        worst = failed[np.argmax(gap[failed])]
        warnings.warn(
            f"{failed.size} of {lambdas.size} lambdas did not converge; the largest duality gap "
            f"is {gap[worst]:.2g}, at lambda = {lambdas[worst]:.3g}. Raise {limit_name}, "
            "standardise the columns or use larger lambdas.",
            ConvergenceWarning,
            stacklevel=3,
        )
    return failed.size
