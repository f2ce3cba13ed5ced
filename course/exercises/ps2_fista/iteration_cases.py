"""The problems on which `ista` and `fista` are tried.

The cases grow one step at a time, so the first to fail says at which step an answer goes wrong.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from grader.exercises import Case, Close, call, portable
from grader.student.calls import invoke
from solutions import fista
from solutions.proximal import Momentum


# Students can read these, so none of them is the Elastic Net's.
def quadratic_gradient(x: Any, *, curvature: Any, centre: Any) -> Any:
    return curvature @ (x - centre)


def no_penalty(v: Any, step: float) -> Any:
    return 1.0 * v


def length_prox(v: Any, step: float, *, strength: float) -> Any:
    """For the penalty strength·‖x‖₂."""
    return v * max(0.0, 1 - step * strength / (np.linalg.norm(v) or 1.0))


def price_prox(v: Any, step: float, *, price: float) -> Any:
    """For the penalty price·Σx, with x ≥ 0."""
    return np.maximum(v - step * price, 0.0)


def cases(schedules: tuple[Momentum, ...], rng: np.random.Generator) -> Iterator[Case]:
    def case(aspect: str, prox: Any, n_iter: int, scale: float = 1, **remarks: Any) -> Case:
        rotation = np.linalg.qr(rng.normal(size=(3, 3)))[0]
        grad = portable(
            quadratic_gradient,
            curvature=rotation * [2, 0.7, 0.04] @ rotation.T,
            centre=scale * rng.uniform([5, -6, 9], [7, -4, 12]),
        )
        x0 = scale * rng.integers([1, 2, 1], [4, 6, 4])
        x0 = x0 if aspect == "an integer start" else x0 + scale * rng.uniform(0, 1, 3).round(1)
        arguments = call(grad, prox, x0, round(rng.uniform(0.2, 0.45), 2), n_iter)
        first, *others = (invoke(partial(fista, momentum=m), arguments).value for m in schedules)
        return Case(aspect, arguments, Close(first, 0, 1e-8 * scale, others), **remarks)

    smooth = portable(no_penalty)
    length = portable(length_prox, strength=round(rng.uniform(0.2, 0.4), 2))
    price = portable(price_prox, price=round(rng.uniform(0.1, 0.3), 2))
    yield case("the first two steps", length, 1, blame="first-step-wrong")
    yield case("the first two steps", length, 2, blame="second-step-wrong")
    third = "later-steps-wrong" if schedules == ("none",) else "third-step-wrong"
    yield case("later steps", length, 3, blame=third)
    for prox, n_iter in ((price, 6), (length, 60)):
        yield case("later steps", prox, n_iter, blame="later-steps-wrong")
    yield case("no penalty", smooth, 4, note="a prox that changes nothing")
    yield case("an integer start", length, 5, note="x0 holds integers", blame="integers-truncated")
    yield case("no penalty", smooth, 9, 1e-12, note="very small numbers", blame="stops-early")
