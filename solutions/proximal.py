"""The soft-threshold and the FISTA loop that every proximal solver here shares."""

import math
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from solutions.validation import Array, as_count, check_choice

Gradient = Callable[[Array], Array]
Prox = Callable[[Array, Any], Array]
Momentum = Literal["beck-teboulle", "simple", "none"]


def soft_threshold(z: Any, gamma: Any) -> Any:
    """S(z, γ) = sign(z) max(|z| − γ, 0), elementwise on a number or an array."""
    return np.sign(z) * np.maximum(np.abs(z) - gamma, 0.0)


def momentum_weights(momentum: Momentum) -> Iterator[float]:
    """Yield m₁, m₂, …: (tₖ − 1)/tₖ₊₁ for "beck-teboulle", (k − 1)/(k + 2) for "simple", or 0."""
    check_choice(momentum, "momentum", ("beck-teboulle", "simple", "none"))
    t = 1.0
    for k in count(1):
        t_next = (1 + math.sqrt(1 + 4 * t * t)) / 2
        if momentum == "beck-teboulle":
            yield (t - 1) / t_next
        else:
            yield (k - 1) / (k + 2) if momentum == "simple" else 0.0
        t = t_next


def fista_steps(
    grad: Gradient,
    prox: Prox,
    x0: ArrayLike,
    step: float | Array,
    momentum: Momentum = "beck-teboulle",
    restart: bool = False,
) -> Iterator[Array]:
    """Yield FISTA's iterates x₁, x₂, … without end; the caller decides when to stop.

    With y₁ = x₀: xₖ = prox(yₖ − step·grad(yₖ), step) and yₖ₊₁ = xₖ + mₖ(xₖ − xₖ₋₁).
    `step` may hold one size per coordinate. With `restart`, the momentum starts again whenever
    it points uphill, which makes convergence linear on strongly convex problems.
    """
    previous = y = np.array(x0, dtype=float)
    weights = momentum_weights(momentum)
    while True:
        x = prox(y - step * grad(y), step)
        if restart and np.vdot((y - x) / step, x - previous) > 0:
            weights = momentum_weights(momentum)
        y = x + next(weights) * (x - previous)
        previous = x
        yield x


def fista(
    grad: Gradient,
    prox: Prox,
    x0: ArrayLike,
    step: float | Array,
    n_iter: int,
    momentum: Momentum = "beck-teboulle",
    restart: bool = False,
) -> Array:
    """Return the iterate after exactly `n_iter` steps. `momentum="none"` is ISTA."""
    x = np.array(x0, dtype=float)
    iterates = fista_steps(grad, prox, x, step, momentum, restart)
    for _ in range(as_count(n_iter, "n_iter", low=0)):
        x = next(iterates)
    return x
